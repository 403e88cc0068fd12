"""JUnit XML, and what `check` writes under GitHub Actions."""

import json
from xml.etree import ElementTree

from saved_reports import Saved, check, clprobe  # noqa: F401

HOSTILE = '<b a="1">]]>&\x1b[31m\x00|`\\| 50%0A,\n::add-mask::x ##[error]y'
WAIVER = '[[waive]]\nfinding = "limit-fails"\nsubject = "local-static"\nreason = "see /home/ada/why"'


def troubled(name="Acme GPU"):
    report = Saved().plus_gpu(name).inconclusive("work-group").failing("local-static", 64)
    return report.failing("local-memory", 64, log="/home/ada/k.cl: " + "x" * 60 + " " + HOSTILE)


def on_github(tmp_path):
    return {"GITHUB_ACTIONS": "true", "GITHUB_STEP_SUMMARY": str(tmp_path / "summary.md")}


def test_junit_has_a_case_for_each_device_and_check(check, tmp_path):
    report = troubled()
    result = check(report, "--junit", tmp_path / "junit.xml", policy=WAIVER)
    root = ElementTree.parse(tmp_path / "junit.xml").getroot()
    cases = {(case.get("classname"), case.get("name")): case[0].tag for case in root.iter("testcase")}
    assert len(cases) == int(root.get("tests")) == len(json.loads(result.stdout)["gate"]["checks"])
    for device in report.devices:
        for probe in device["limits"] + device["features"]:
            assert (f"{device['id']} {device['name']}", f"probe {probe['probe']}") in cases
    gpu = {name: tag for (place, name), tag in cases.items() if place == "0:1 Acme GPU"}
    assert [gpu[f"probe {probe}"] for probe in ("local-memory", "work-group", "local-static", "samplers")] == [
        "failure",
        "error",
        "skipped",
        "system-out",
    ]
    assert (root.get("failures"), root.get("errors")) == ("1", "1")
    assert set(root.attrib) == {"name", "tests", "failures", "errors"}  # all of which Jenkins's schema allows
    assert sum(int(suite.get("skipped")) for suite in root) == list(cases.values()).count("skipped")


def test_junit_is_red_without_a_device(check, tmp_path):
    assert check(Saved().without_devices(), "--junit", tmp_path / "junit.xml").returncode == 3
    failures = ElementTree.parse(tmp_path / "junit.xml").iter("failure")
    assert "nothing-to-check" in [failure.get("type") for failure in failures]


def test_github_gets_annotations_and_a_summary(clprobe, tmp_path):
    (tmp_path / "summary.md").write_text("Earlier step\n")
    result = clprobe("check", troubled().save(tmp_path / "r.json"), env=on_github(tmp_path))
    commands = [line for line in result.stdout.splitlines() if line.startswith("::")]
    assert sorted(line.split()[0] for line in commands) == ["::error", "::error", "::warning"]
    assert "limit-fails (local-memory) on 0%3A1 Acme GPU::" in "".join(commands)
    summary = (tmp_path / "summary.md").read_text()
    assert summary.startswith("Earlier step\n") and "The gate failed: 2 failed, 1 undecided" in summary


def test_the_worst_annotations_come_first(check, tmp_path):
    before, after = Saved().plus_gpu("Kept").plus_gpu("Lost"), Saved().plus_gpu("Kept")
    before.devices[0]["properties"]["CL_DEVICE_EXTENSIONS"] += "".join(f" cl_x_{n}" for n in range(12))
    after.inconclusive("samplers").failing("work-group", 64, "error").failing("local-memory", 64)
    lines = check(after, baseline=before, env=on_github(tmp_path)).stderr.splitlines()
    findings = [line.split()[3] for line in lines if line.startswith("::")]
    assert findings[:3] == ["device-lost", "limit-fails", "extension-lost"]
    assert findings[-2:] == ["limit-refused", "probe-inconclusive"]


def test_annotations_keep_out_of_json_and_out_of_other_ci(check, tmp_path):
    result = check(troubled(), env=on_github(tmp_path))
    assert json.loads(result.stdout)["gate"]["verdict"] == "failed" and "::error " in result.stderr
    assert "::error " not in check(troubled(), env={"GITHUB_ACTIONS": ""}).stderr


def test_hostile_text_stays_text(clprobe, tmp_path):
    report = troubled(HOSTILE)
    report.device["id"] = "::stop-commands::x"
    result = clprobe(
        "check", report.save(tmp_path / "r.json"), "--junit", tmp_path / "junit.xml", env=on_github(tmp_path)
    )
    suites = [suite.get("name") for suite in ElementTree.parse(tmp_path / "junit.xml").iter("testsuite")]
    assert '<b a="1">]]>&\\x1b[31m\\x00|' in suites[-1]

    assert "\x1b" not in result.stdout and "##[" not in result.stdout and "50%250A" in result.stdout
    commands = [line.strip() for line in result.stdout.splitlines() if line.strip().startswith("::")]
    assert len(commands) == 3 and all(line.startswith(("::error t", "::warning t")) for line in commands)

    rows = [line for line in (tmp_path / "summary.md").read_text().splitlines() if line.startswith("|")]
    assert {row.replace("\\|", "").count("|") for row in rows} == {5}
    assert not any("<b " in row.replace("\\<", "") for row in rows)


def test_markdown_and_html_tell_the_verdict(clprobe, tmp_path):
    for page in ("out.md", "out.html"):
        clprobe("check", Saved().save(tmp_path / "r.json"), "-d", "gpu", "-o", page)
        assert "The gate has no device to check" in (tmp_path / page).read_text()


def test_everything_is_redacted_unless_asked(check, tmp_path):
    for options, kept in (([], False), (["--keep-identifiers"], True)):
        result = check(troubled(), "--junit", tmp_path / "junit.xml", *options, policy=WAIVER, env=on_github(tmp_path))
        files = [(tmp_path / name).read_text() for name in ("junit.xml", "summary.md")]
        for text in (result.stdout, result.stderr, *files):
            assert ("/home/ada" in text) == kept
