"""`check` on saved reports: exit codes, policies and waivers."""

import json
import tomllib

import pytest
from machine import GIB, KIB, MIB, ROOT
from saved_reports import Saved, check, clprobe, outcome, words  # noqa: F401


def test_a_healthy_report_passes(check):
    assert outcome(check(Saved())) == (0, [])


def test_a_huge_constant_buffer_fails_only_while_untried(check):
    holds = Saved().with_huge_constant_buffer()
    assert outcome(check(holds)) == (0, [])
    failure = (1, ["huge-constant-buffer"])
    assert outcome(check(holds, policy='severity.huge-constant-buffer = "error"')) == failure
    assert outcome(check(holds, "--skip", "constant-buffer")) == failure
    untried = holds.without_probes()
    assert outcome(check(untried)) == failure
    assert outcome(check(untried, "--fail-on", "error")) == (0, [])


def test_plain_check_only_counts_what_ordinary_programs_do_not_meet(check):
    report = Saved().with_cosmetic_error().with_properties(CL_DEVICE_PRINTF_BUFFER_SIZE=KIB)
    result = check(report)
    assert outcome(result) == (0, [])
    assert "Findings of lesser impact: 1 edge, 1 cosmetic." in words(result.stderr)
    both = (1, ["below-minimum", "inconsistent-values"])
    assert outcome(check(report, "--fail-on", "warning")) == both
    assert outcome(check(report, "--fail-on", "error")) == (1, ["below-minimum"])
    assert outcome(check(report, policy='severity.below-minimum = "warning"')) == (1, ["below-minimum"])


def test_a_waiver_of_a_lesser_finding_is_used_and_expires(check):
    report = Saved().with_cosmetic_error()
    waiver = 'severity.waiver-unused = "error"\n[[waive]]\nfinding = "inconsistent-values"\nreason = "r"\n'
    assert outcome(check(report, policy=waiver)) == (0, [])
    assert outcome(check(report, policy=waiver + "until = 2001-02-03")) == (1, ["inconsistent-values"])


def contradicting(probe, **fields):
    return (lambda r: r.with_result(probe, **fields), [], 4, "result-contradictory")


CANNOT_PASS = {
    "verified, and smaller than reported": contradicting("work-group", works=4),
    "verified, with no size": contradicting("work-group", works=None),
    "verified, with a failure": contradicting("work-group", failure={"kind": "crash", "size": 64}),
    "above, and not larger": contradicting("work-group", verdict="above"),
    "below, with no failure": contradicting("work-group", verdict="below", works=4),
    "partial, with a failure": contradicting("work-group", verdict="partial", works=4, failure={"kind": "hang"}),
    "works, with a failure": contradicting("fp64", failure={"kind": "crash"}),
    "works, with a broken case": contradicting("fp64", cases=[{"id": "fp64/a", "result": "broken"}]),
    "works, with no case run": contradicting("fp64", cases=[{"id": "fp64/a", "result": "not-run"}]),
    "a feature that was not run": contradicting("fp64", result="not-run"),
    "no device": (lambda r: r.without_devices(), [], 3, "nothing-to-check"),
    "no gpu": (lambda r: r, ["-d", "gpu"], 3, "nothing-to-check"),
    "a crashed driver": (lambda r: r.with_driver("libx.so", "crash"), [], 1, "driver-crash"),
    "a crashed driver beside -d": (lambda r: r.with_driver("libx.so", "crash"), ["-d", "cpu"], 1, "driver-crash"),
    "a driver status from the future": (lambda r: r.with_driver("libx.so", "melted"), [], 4, "report-incomplete"),
    "incomplete": (lambda r: r.with_fields(complete=False), [], 4, "report-incomplete"),
    "inconclusive": (lambda r: r.inconclusive("work-group"), [], 4, "probe-inconclusive"),
    "a verdict from the future": (lambda r: r.with_result("work-group", verdict="odd"), [], 4, "probe-inconclusive"),
    "failed and undecided": (lambda r: r.inconclusive("work-group").failing("local-memory", 64), [], 1, "limit-fails"),
    "--probe that the file lacks": (lambda r: r.without_probes(), ["--probe", "work-group"], 4, "requirement-untested"),
}


@pytest.mark.parametrize("case", CANNOT_PASS)
def test_it_never_passes_by_accident(check, case):
    spoil, options, code, finding = CANNOT_PASS[case]
    status, findings = outcome(check(spoil(Saved()), *options))
    assert status == code and finding in findings


def test_no_policy_excuses_an_absent_device_or_a_cut_off_report(check):
    for finding, report, code in (
        ("nothing-to-check", Saved().without_devices(), 3),
        ("report-incomplete", Saved().with_fields(complete=False), 4),
    ):
        policy = f'severity.{finding} = "note"\n[[waive]]\nfinding = "{finding}"\nreason = "r"'
        assert check(report, policy=policy).returncode == code


def test_bad_usage_exits_2_and_loses_nothing(clprobe, tmp_path):
    report = Saved().save(tmp_path / "report.json")
    text = report.read_text()
    (tmp_path / "empty").write_text("")
    (tmp_path / "cut.json").write_text(text[: len(text) // 2])
    (tmp_path / "typo.toml").write_text("[[require]]\nlimits = { constant-bufer = 4 }\n")
    cases = [
        ([tmp_path / "empty"], "empty"),
        ([tmp_path / "cut.json"], "cut.json"),
        ([""], "empty"),
        ([report, "--policy", ""], "empty"),
        ([report, "--baseline", ""], "empty"),
        ([report, "--policy", tmp_path / "empty"], "the policy is empty"),
        (
            [report, "--policy", tmp_path / "typo.toml"],
            "line 2: 'constant-bufer' is not a limit probe; the nearest is 'constant-buffer'",
        ),
        ([report, "--baseline", Saved().without_devices().save(tmp_path / "none.json")], "no device"),
        (["--baseline", report, "-o", report], "will not write"),
        ([report, "--junit", tmp_path / "." / "report.json"], "will not write"),
        ([report, "--junit", tmp_path / "absent" / "junit.xml"], "cannot write"),
        (["-", "--baseline", "-"], "standard input"),
        ([report, "--fail-on", "never"], "is not note, warning or error"),
        ([report, "--init", "-o", tmp_path / "typo.toml"], "replaces no file"),
    ]
    for arguments, complaint in cases:
        result = clprobe("check", *arguments)
        assert (result.returncode, result.stdout) == (2, ""), arguments
        assert complaint in result.stderr, arguments
    assert report.read_text() == text


def trying(report, held):
    report.json["options"]["required_sizes"] = {"work-group": [200]}
    return report.with_result("work-group", required_sizes_held=held)


def rounded(report):
    report.device["rounded"] = {"CL_DEVICE_LOCAL_MEM_SIZE": KIB}
    return report.holding("local-memory", 32 * KIB).without_probes()


REQUIREMENTS = {
    "met": (
        lambda r: r,
        'limits = { constant-buffer = "64k", work-group = 256 }\nopencl = "1.2"\nextensions = ["cl_khr_fp64"]',
        0,
    ),
    "met exactly": (lambda r: r.holding("local-memory", 32 * KIB), "limits.local-memory = 32768", 0),
    "one byte more than reported": (lambda r: r.holding("local-memory", 32 * KIB), "limits.local-memory = 32769", 1),
    "claimed, but short": (
        lambda r: r.failing("constant-program", 65532, "error"),
        'limits.constant-program = "64k"',
        1,
    ),
    "within the budget": (lambda r: r.stopped("allocation", 64 * MIB), 'limits.allocation = "64M"', 0),
    "above the budget": (lambda r: r.stopped("allocation", 64 * MIB), 'limits.allocation = "65M"', 4),
    "above the budget and the claim": (lambda r: r.stopped("allocation", 64 * MIB), 'limits.allocation = "9T"', 1),
    "claimed, not tried": (lambda r: r.without_probes(), "limits.work-group = 256", 4),
    "not even claimed": (lambda r: r.without_probes(), "limits.work-group = 1_000_000", 1),
    "verified at a smaller size": (lambda r: r.with_result("work-group", works=4), "limits.work-group = 4", 4),
    "its own trial worked": (lambda r: trying(r, held=[200]), "limits.work-group = 200", 0),
    "its own trial was undecided": (lambda r: trying(r, held=[]), "limits.work-group = 200", 4),
    "a claim at its cap": (lambda r: r.holding("constant-buffer", MIB), 'reported_at_most.constant-buffer = "1M"', 0),
    "a claim over its cap": (
        lambda r: r.with_huge_constant_buffer(),
        'reported_at_most = { constant-buffer = "1 GiB" }',
        1,
    ),
    "a capped claim, untried": (lambda r: r.without_probes(), "reported_at_most.work-item-z = 4095", 1),
    "a capped claim of another type": (
        lambda r: r.with_properties(CL_DEVICE_MAX_SAMPLERS="many"),
        "reported_at_most.samplers = 16",
        4,
    ),
    "a cap within the rounding": (rounded, "reported_at_most.local-memory = 32800", 4),
    "a cap under the rounding": (rounded, 'reported_at_most.local-memory = "31k"', 1),
    "a size within the rounding": (rounded, "limits.local-memory = 32800", 4),
    "a size over the rounding": (rounded, 'limits.local-memory = "33k"', 1),
    "only with --beyond": (lambda r: r, "limits.private-memory = 64", 4),
    "a feature that works": (lambda r: r, 'features = ["smoke"]', 0),
    "a feature that is not there": (lambda r: r.with_result("smoke", result="unsupported"), 'features = ["smoke"]', 1),
    "a feature not tried": (lambda r: r.without_probes("smoke"), 'features = ["smoke"]', 4),
    "a missing extension": (lambda r: r, 'extensions = ["cl_khr_fp46"]', 1),
    "a later version": (lambda r: r, 'opencl = "3.1"', 1),
    "no such device": (lambda r: r, 'device = "gpu"', 1),
    "only the device named": (
        lambda r: r.plus_gpu().holding("local-memory", 4 * MIB),
        'device = "gpu"\nlimits.local-memory = "4M"',
        0,
    ),
    "every device": (lambda r: r.plus_gpu().holding("local-memory", 4 * MIB), 'limits.local-memory = "4M"', 1),
}


@pytest.mark.parametrize("case", REQUIREMENTS)
def test_requirements(check, case):
    change, requirement, code = REQUIREMENTS[case]
    status, findings = outcome(check(change(Saved()), "--fail-on", "error", policy="[[require]]\n" + requirement))
    assert status == code
    assert all(finding.startswith(("require", "result-")) for finding in findings)


def test_a_size_above_the_budget_names_the_option(check):
    result = check(Saved().stopped("allocation", 64 * MIB), policy='[[require]]\nlimits.allocation = "128M"')
    assert "--memory-budget" in result.stderr


def test_narrowing_cannot_dodge_a_requirement(check):
    policy = '[[require]]\ndevice = "gpu"\nlimits.work-group = 256'
    report = Saved().plus_gpu()
    assert outcome(check(report, "-d", "cpu", policy=policy)) == (1, ["required-device-missing"])
    assert outcome(check(report, "--skip", "work-group", policy=policy)) == (4, ["requirement-untested"])


def test_a_waiver_is_narrow_and_visible(check):
    report = Saved().failing("local-memory", 64).plus_gpu().failing("local-static", 64)
    waiver = '[[waive]]\nfinding = "limit-fails"\nreason = "We use less"\n'
    assert outcome(check(report, policy=waiver + 'device = "acme"')) == (1, ["limit-fails"])
    assert outcome(check(report, policy=waiver + 'subject = "local-memory"')) == (1, ["limit-fails"])
    result = check(report, policy=waiver + "until = 9999-01-01")
    assert result.returncode == 0
    assert result.stderr.count("Reason: We use less") == 3


def test_unused_and_expired_waivers_are_reported(check):
    waiver = '[[waive]]\nfinding = "limit-fails"\nreason = "r"\n'
    unused = check(Saved(), policy="\n" + waiver)
    assert unused.returncode == 0 and "The waiver on line 2 of the policy is unused" in unused.stderr
    assert outcome(check(Saved(), policy='severity.waiver-unused = "error"\n' + waiver)) == (1, ["waiver-unused"])
    expired = check(Saved().failing("local-memory", 64), policy=waiver + "until = 2001-02-03")
    assert outcome(expired) == (1, ["limit-fails"]) and "expired on 2001-02-03" in expired.stderr


@pytest.mark.parametrize("name", ["Acme GPU", "a \"b\" \\ 'c' # d", "x\n[[waive]]\x1b[31m", "cpu", ""])
def test_the_last_lines_say_what_failed_where_and_how_to_accept_it(clprobe, check, tmp_path, name):
    report = Saved().plus_gpu(name).failing("local-memory", 64)
    lines = clprobe("check", report.save(tmp_path / "r.json")).stdout.splitlines()
    ending = "\n".join(lines[-4:])
    assert "limit-fails (local-memory) on 0:1" in ending and "--policy" in ending and "--baseline" in ending
    start = [line.strip() for line in lines].index("[[waive]]")
    assert outcome(check(report, policy="\n".join(lines[start : start + 5]))) == (0, [])


def test_init_writes_a_policy_that_passes_today_and_bites_later(clprobe, check, tmp_path):
    def machine():
        return Saved().plus_gpu('G"\\\n[severity]').holding("allocation", 4 * GIB)

    policy = clprobe("check", "--init", machine().save(tmp_path / "r.json")).stdout
    assert len(tomllib.loads(policy)["require"]) == 2
    assert outcome(check(machine(), policy=policy)) == (0, [])
    assert outcome(check(machine().stopped("allocation", 3 * GIB), policy=policy)) == (0, [])
    assert outcome(check(machine().holding("work-group", 64), policy=policy)) == (1, ["requirement-not-met"])
    assert outcome(check(Saved(), policy=policy)) == (1, ["required-device-missing"])


def test_init_waives_what_fails_today_and_nothing_else(clprobe, check, tmp_path):
    def machine():
        return Saved().failing("local-memory", 64).inconclusive("samplers").with_driver("stale.so", "load-failed")

    policy = clprobe("check", "--init", machine().save(tmp_path / "r.json")).stdout
    assert len(tomllib.loads(policy)["waive"]) == 3
    assert outcome(check(machine(), policy=policy)) == (0, [])
    assert outcome(check(machine().failing("local-memory", 60), policy=policy)) == (1, ["requirement-not-met"])
    assert "limit-fails" in outcome(check(machine().failing("local-static", 64), policy=policy))[1]


def test_init_does_not_waive_a_dead_device(clprobe, check, tmp_path):
    dead = Saved().with_result("smoke", result="broken")
    result = clprobe("check", "--init", dead.save(tmp_path / "r.json"))
    assert "no kernel was seen to work on 0:0" in result.stderr
    assert outcome(check(dead, policy=result.stdout)) == (1, ["feature-broken"])


def test_a_policy_of_100_000_dotted_keys_is_refused(check):
    nested = "a = [\n" + ("{" + "a." * 400 + "a = [\n") * 40
    for policy in ("a." * 100_000 + "a = 1", "".join(f"k{n}.a = 1\n" for n in range(100_000)), nested):
        result = check(Saved(), policy=policy)
        assert result.returncode == 2 and ("too many dotted keys" in result.stderr or "nested" in result.stderr)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_policy_saved_on_windows_reads_the_same(clprobe, tmp_path, encoding):
    (tmp_path / "p.toml").write_bytes('[[require]]\r\nopencl = "3.1"\r\n'.encode(encoding))
    result = clprobe("check", Saved().save(tmp_path / "r.json"), "--policy", tmp_path / "p.toml", "--json")
    assert outcome(result) == (1, ["requirement-not-met"])


def test_the_json_is_the_report_and_serves_as_a_baseline(check, tmp_path):
    report = Saved().failing("local-memory", 64)
    result = check(report)
    document = json.loads(result.stdout)
    assert document["platforms"][0]["devices"][0]["properties"] == report.device["properties"]
    assert (document["gate"]["verdict"], document["gate"]["exit_code"]) == ("failed", 1)
    assert "limit-fails (local-memory)" in words(result.stderr)
    (tmp_path / "b.json").write_text(result.stdout)
    assert outcome(check(report, "--baseline", tmp_path / "b.json")) == (0, [])


def test_the_manuals_policy_is_valid_and_can_be_met(check):
    policy = (ROOT / "docs/gate.md").read_text().split("```toml")[1].split("```")[0]
    report = Saved().plus_gpu().holding("constant-buffer", MIB)
    assert outcome(check(report, policy=policy)) == (1, ["requirement-not-met"])
    report.json["platforms"][0]["properties"]["CL_PLATFORM_EXTENSIONS"] += " cl_khr_fp16"
    assert "requirement-not-met" not in outcome(check(report, policy=policy))[1]
    assert "requirement-untested" in outcome(check(report.without_probes("fp64"), policy=policy))[1]
