"""Cases in `check` and `diff`. Each is judged, waived and compared on its own."""

import json
from xml.etree import ElementTree

import pytest
from saved_reports import Saved, check, clprobe, outcome  # noqa: F401

EDGE = {"result": "broken", "impact": "edge"}
EDITED = {"result": "broken", "revision": 2000}


def mine(a, b=None):
    return Saved().with_cases("mine", a=a, **({} if b is None else {"b": b}))


def blocking(result):
    checks = json.loads(result.stdout)["gate"]["checks"]
    return sorted({c["subject"] for c in checks if c["status"] in ("failed", "undecided")})


def waiver(subject, finding="feature-broken"):
    return f'[[waive]]\nfinding = "{finding}"\nsubject = "{subject}"\nreason = "r"\n'


# The baseline, the report, the exit code and the subjects that do not pass; then diff's losses and gains.
AGAINST = {
    "a known case": (("broken", "works"), ("broken", "works"), 0, [], []),
    "a new case beside a known one": (("broken", "works"), ("broken", EDGE), 1, ["mine", "mine/b"], ["-mine/b"]),
    "one mended, one broken": (
        ("broken", "works"), ("works", "broken"), 1, ["mine", "mine/b"], ["+mine/a", "-mine/b"],
    ),
    "a case that is gone from the device": (
        ("works", "works"), ("works", "unsupported"), 1, ["mine", "mine/b"], ["-mine/b"],
    ),
    "advertised now, and broken": (("broken", "unsupported"), ("broken", "broken"), 1, ["mine", "mine/b"], ["-mine/b"]),
    "undecided beside a known one": (("broken", "works"), ("broken", "inconclusive"), 4, ["mine", "mine/b"], []),
    "always undecided": (("works", "inconclusive"), ("works", "inconclusive"), 0, [], []),
    "not run now": (("works", "works"), ("works", "not-run"), 4, ["probes"], []),
    "the broken case was not run now": (("works", "broken"), ("works", "not-run"), 4, ["probes"], []),
    "not run in the baseline": (("works", "not-run"), ("works", "broken"), 1, ["mine", "mine/b"], []),
    "added since, and broken": (("works",), ("works", "broken"), 1, ["mine", "mine/b"], []),
    "added since": (("works",), ("works", "works"), 0, [], []),
    "a newer case hides no loss": (("works",), ("broken", "works"), 1, ["mine", "mine/a"], ["-mine", "-mine/a"]),
    "changed since": (("works", "works"), ("works", EDITED), 1, ["mine", "mine/b"], ["-mine", "-mine/b"]),
    "broken, and changed since": (("works", "broken"), ("works", EDITED), 0, [], []),
    "a changed case hides no loss": (
        ("works", "works"), ("broken", EDITED), 1, ["mine", "mine/a", "mine/b"], ["-mine", "-mine/a", "-mine/b"],
    ),
    "deleted since": (("works", "works"), ("works",), 4, ["probes"], []),
    "broken, and deleted since": (("works", "broken"), ("works",), 4, ["probes"], []),
}  # fmt: skip


@pytest.mark.parametrize("case", AGAINST)
def test_against_a_baseline(check, clprobe, case):
    then, now, code, subjects, changes = AGAINST[case]
    result = check(mine(*now), baseline=mine(*then))
    assert (result.returncode, blocking(result)) == (code, subjects)

    result = clprobe("diff", "baseline.json", "report.json", "--json")
    [device] = json.loads(result.stdout)["devices"]
    marks = {"loss": "-", "gain": "+"}
    found = [marks[c["kind"]] + c["subject"] for c in device["changes"] if c["kind"] in marks and c["aspect"] == "feature"]
    assert (result.returncode, found) == (1 if changes else 0, changes)


def test_a_users_probe_cannot_drop_out_or_slip_in(check):
    assert outcome(check(Saved(), baseline=mine("works"))) == (4, ["baseline-not-compared"])
    assert outcome(check(mine("broken"), baseline=Saved())) == (1, ["feature-broken"])


def test_each_case_has_its_own_impact(check):
    assert outcome(check(mine("works", EDGE))) == (0, [])
    assert blocking(check(mine("works", EDGE), "--fail-on", "warning")) == ["mine", "mine/b"]
    assert blocking(check(mine("broken", EDGE))) == ["mine", "mine/a"]
    for undecided in ("inconclusive", {"result": "not-run", "stopped_by": "card-fault"}):
        assert outcome(check(mine(EDGE, undecided))) == (4, ["probe-inconclusive"])


def test_a_cases_id_narrows_a_saved_report(check):
    old = Saved("pocl-3.1")  # of image-transfers, only copies and fills of buffer images are broken
    strict = ("--fail-on", "error", "--probe")
    assert "image-transfers/fill-buffer" in blocking(check(old, *strict, "image-transfers/fill-buffer"))
    assert "image-transfers" not in blocking(check(old, *strict, "image-transfers/fill-2d"))
    need = '[[require]]\nfeatures = ["image-transfers/copy-2d"]'
    assert outcome(check(old, policy=need)) == (0, [])
    assert outcome(check(old, "--skip", "image-transfers/copy-2d", policy=need)) == (4, ["requirement-untested"])


def test_a_waiver_takes_a_case_or_its_whole_probe(check):
    both = mine("broken", "broken")
    result = check(both, policy=waiver("mine/a"))
    assert blocking(result) == ["mine", "mine/b"]
    assert 'subject = "mine/b"' in result.stderr and 'subject = "mine/a"' not in result.stderr
    assert outcome(check(both, policy=waiver("mine/a") + waiver("mine/b"))) == (0, [])
    assert outcome(check(both, policy=waiver("mine"))) == (0, [])
    lost = waiver("mine/b") + waiver("mine/b", "feature-lost")
    assert outcome(check(mine("works", "broken"), baseline=mine("works", "works"), policy=lost)) == (0, [])


def test_the_narrowest_severity_decides(check):
    policy = '[severity]\nfeature-broken = "error"\nmine = "note"\n"mine/b" = "warning"'
    assert blocking(check(mine("broken", EDGE), policy=policy)) == ["mine", "mine/b"]


@pytest.mark.parametrize(
    ("b", "need", "code"),
    [
        (EDGE, "mine/a", 0),
        (EDGE, "mine/b", 1),
        (EDGE, "mine", 1),
        ("unsupported", "mine/b", 1),
        ("not-run", "mine/b", 4),
        ("not-run", "mine", 4),
        ("works", "mine/c", 2),
    ],
)
def test_requirements(check, b, need, code):
    assert check(mine("works", b), policy=f'[[require]]\nfeatures = ["{need}"]').returncode == code


def test_init_waives_the_case_and_not_its_probe(clprobe, check, tmp_path):
    policy = clprobe("check", "--init", mine("broken", "works").save(tmp_path / "r.json")).stdout
    assert outcome(check(mine("broken", "works"), policy=policy)) == (0, [])
    assert blocking(check(mine("broken", "broken"), policy=policy)) == ["mine", "mine/b"]


def test_junit_has_each_case(check, tmp_path):
    report = Saved().with_cases("mine", a="works", b="broken", c="not-run", d="inconclusive")
    check(report, "--junit", tmp_path / "junit.xml")
    tags = {case.get("name"): case[0].tag for case in ElementTree.parse(tmp_path / "junit.xml").iter("testcase")}
    names = ["mine", "mine/a", "mine/b", "mine/c", "mine/d"]
    assert [tags[f"probe {name}"] for name in names] == ["failure", "system-out", "failure", "skipped", "error"]


def test_a_report_from_before_cases_serves_as_a_baseline(check, clprobe):
    def today(**changed):
        report = Saved("pocl-3.1").with_result("local-memory", probe_revision=123456)
        transfers = dict.fromkeys(["write-2d", "copy-2d", "fill-2d", "write-buffer"], "works")
        transfers["copy-buffer"] = EDGE | {"failure": {"kind": "error"}}
        transfers["fill-buffer"] = EDGE | {"failure": {"kind": "crash"}}
        report.with_cases("image-transfers", **transfers | changed)
        # The old probe called a legal answer broken.
        return report.with_cases("kernel-queries", **dict.fromkeys(["local-array", "local-argument", "private-array"], "works"))

    old = Saved("pocl-3.1")
    assert outcome(check(today(), baseline=old)) == (0, [])
    assert clprobe("diff", "baseline.json", "report.json").returncode == 0
    assert blocking(check(today(**{"copy-2d": "broken"}), baseline=old)) == ["image-transfers", "image-transfers/copy-2d"]
    assert outcome(check(today().failing("local-memory", 64), baseline=old)) == (1, ["limit-fails"])
