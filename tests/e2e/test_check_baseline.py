"""`check --baseline`: what is accepted, what got worse, and what must not count."""

import json

import pytest
from machine import CUSTOM, GIB, KIB, MIB
from saved_reports import Saved, check, clprobe, findings_with, outcome  # noqa: F401


def same(report):
    return report


def skipping(probe):
    def change(report):
        report.json["options"]["skip"] = [probe]
        return report.without_probes(probe)

    return change


def nothing_decided(report):
    for limit in report.device["limits"]:
        report.inconclusive(limit["probe"])
    for feature in report.device["features"]:
        feature["result"] = "inconclusive"
    return report


def crashing(report):
    return report.failing("local-memory", 64)


def revised(report):
    return report.with_result("local-memory", probe_revision=77)


def eight_gib(report):
    return report.holding("allocation", 8 * GIB)


def refusing(report, works):
    return report.failing("allocation", works, "error", call="clEnqueueWriteBuffer", code=-4)


def stopping(report, works):
    failure = {"kind": "crash", "size": works * 2}
    return report.with_result("local-memory", verdict="inconclusive", stopped_by="card-fault", works=works, failure=failure)


def overclaiming(report):
    return report.with_result("local-memory", works=4)


def dead(report):
    return nothing_decided(report).with_result("smoke", result="broken", failure={"kind": "wrong-data"})


def dead_limits(report):
    report.device.update(features=[], limits=[report.result("work-group")])
    return report.with_result("work-group", verdict="broken", works=None, failure={"kind": "wrong-data", "size": 1})


# How the baseline and then the report depart from the recording, and what that amounts to.
CASES = {
    "unchanged": (same, same, 0, []),
    "a known fault": (crashing, crashing, 0, []),
    "a mended fault": (crashing, same, 0, []),
    "a new fault": (same, crashing, 1, ["limit-fails"]),
    "a known fault at a smaller size": (crashing, lambda r: r.failing("local-memory", 60), 1, ["limit-shrank"]),
    "a known id with a new subject": (
        crashing,
        lambda r: crashing(r).failing("local-static", 64),
        1,
        ["limit-fails"],
    ),
    "a note that became a crash": (
        lambda r: r.failing("constant-program", 64, "error"),
        lambda r: r.failing("constant-program", 64),
        1,
        ["limit-not-promised"],
    ),
    "the fault is on the other device": (
        lambda r: r.plus_gpu().failing("local-memory", 64),
        lambda r: crashing(r).plus_gpu(),
        1,
        ["limit-fails"],
    ),
    "a lower figure that holds": (same, lambda r: r.holding("work-group", 64), 1, ["limit-shrank"]),
    "a lower figure, untried": (
        lambda r: r.without_probes(),
        lambda r: r.holding("local-memory", 32 * KIB).without_probes(),
        1,
        ["figure-lowered"],
    ),
    "a lost extension": (same, lambda r: r.without_extension("cl_khr_spir"), 1, ["extension-lost"]),
    "a gained extension": (lambda r: r.without_extension("cl_khr_spir"), same, 0, []),
    "a lost feature": (same, lambda r: r.with_result("smoke", result="unsupported"), 1, ["feature-lost"]),
    "a lost device": (lambda r: r.plus_gpu(), same, 1, ["device-lost"]),
    "one of two twins": (lambda r: r.plus_gpu().plus_gpu(), lambda r: r.plus_gpu(), 1, ["device-lost"]),
    "a new device": (same, lambda r: r.plus_gpu(), 0, []),
    "a new device with a fault": (same, lambda r: crashing(r.plus_gpu()), 1, ["limit-fails"]),
    "no device left": (same, lambda r: r.without_devices(), 3, None),
    "a driver that crashed then too": (
        lambda r: r.with_driver("x.so", "crash"),
        lambda r: r.with_driver("x.so", "crash"),
        1,
        ["driver-crash"],
    ),
    "a stale ICD, redacted in the baseline": (
        lambda r: r.with_driver("~/x.so", "load-failed"),
        lambda r: r.with_driver("/home/ada/x.so", "load-failed"),
        0,
        [],
    ),
    "memory drifts": (lambda r: r.holding("allocation", 4 * GIB), lambda r: r.holding("allocation", 3800 * MIB), 0, []),
    "memory halves": (
        lambda r: r.holding("allocation", 4 * GIB),
        lambda r: r.holding("allocation", 2 * GIB),
        1,
        ["limit-shrank"],
    ),
    "less free memory": (
        lambda r: r.holding("allocation", 4 * GIB),
        lambda r: r.holding("allocation", 4 * GIB).stopped("allocation", GIB),
        4,
        ["limit-not-reached"],
    ),
    "two budgets": (lambda r: r.stopped("allocation", GIB), lambda r: r.stopped("allocation", 64 * MIB), 0, []),
    "memory that others may hold": (eight_gib, lambda r: refusing(eight_gib(r), 1200 * MIB), 4, ["limit-not-reached"]),
    "under an eighth of the memory": (
        eight_gib,
        lambda r: refusing(eight_gib(r), 512 * MIB),
        1,
        ["limit-not-reached", "memory-unavailable"],
    ),
    "as short of memory as before": (
        lambda r: refusing(eight_gib(r), 4 * GIB),
        lambda r: refusing(eight_gib(r), 3900 * MIB),
        0,
        [],
    ),
    "shorter of memory than before": (
        lambda r: refusing(eight_gib(r), 4 * GIB),
        lambda r: refusing(eight_gib(r), 2 * GIB),
        4,
        ["limit-not-reached"],
    ),
    "short of memory within the baseline's budget": (
        lambda r: eight_gib(r).stopped("allocation", 4 * GIB),
        lambda r: refusing(eight_gib(r), 2 * GIB),
        4,
        ["limit-not-reached"],
    ),
    "a mere note, within the baseline's budget": (
        lambda r: r.stopped("constant-program", 64 * KIB),
        lambda r: r.failing("constant-program", KIB, "error"),
        1,
        ["limit-shrank"],
    ),
    "a bracket that reaches under a known boundary": (
        crashing,
        lambda r: crashing(r).with_result("local-memory", works=16, exact=False, failure={"kind": "crash", "size": KIB}),
        4,
        ["limit-not-reached"],
    ),
    "a card that stops as before": (lambda r: stopping(r, KIB), lambda r: stopping(r, KIB), 0, []),
    "a card that stops sooner": (lambda r: stopping(r, KIB), lambda r: stopping(r, 16), 4, ["probe-inconclusive"]),
    "a report that contradicts itself": (same, overclaiming, 4, ["result-contradictory"]),
    "a baseline that contradicts itself": (overclaiming, same, 4, ["result-contradictory"]),
    "both contradict themselves": (overclaiming, overclaiming, 4, ["result-contradictory"]),
    "a device that was dead then too": (dead, dead, 1, ["feature-broken", "probe-inconclusive"]),
    "a dead device, without the smoke test": (dead_limits, dead_limits, 1, ["limit-broken"]),
    "a new cosmetic finding": (same, lambda r: r.with_cosmetic_error(), 1, ["inconsistent-values"]),
    "a known cosmetic finding": (lambda r: r.with_cosmetic_error(), lambda r: r.with_cosmetic_error(), 0, []),
    "newly inconclusive": (same, lambda r: r.inconclusive("work-group"), 4, ["probe-inconclusive"]),
    "always inconclusive": (lambda r: r.inconclusive("work-group"), lambda r: r.inconclusive("work-group"), 0, []),
    "nothing was ever decided": (nothing_decided, nothing_decided, 4, ["probe-inconclusive"]),
    "a report that skipped a probe": (same, skipping("work-group"), 4, ["baseline-not-compared"]),
    "a report without probes": (same, lambda r: r.without_probes(), 4, ["baseline-not-compared"]),
    "an interrupted report": (
        lambda r: r.plus_gpu(),
        lambda r: r.with_fields(complete=False),
        4,
        ["baseline-not-compared", "report-incomplete"],
    ),
    "an interrupted baseline": (lambda r: r.with_fields(complete=False), same, 4, ["report-incomplete"]),
    "a baseline that skipped the probe": (skipping("local-memory"), crashing, 1, ["limit-fails"]),
    "a baseline without probes": (lambda r: r.without_probes(), crashing, 1, ["limit-fails"]),
    "a probe newer than the baseline": (lambda r: r.without_probes("local-memory"), crashing, 0, []),
    "a probe revised since": (revised, crashing, 1, ["limit-fails"]),
    "a known fault of a probe revised since": (lambda r: crashing(revised(r)), crashing, 0, []),
    "a probe retired since": (lambda r: r.with_result("local-memory", probe="retired"), same, 0, []),
}


@pytest.mark.parametrize("case", CASES)
def test_against_a_baseline(check, case):
    then, now, code, findings = CASES[case]
    status, found = outcome(check(now(Saved()), baseline=then(Saved())))
    assert status == code
    assert findings is None or found == findings


def test_a_severity_that_the_policy_raises_outweighs_the_baseline(check):
    huge, policy = Saved().with_huge_constant_buffer(), 'severity.huge-constant-buffer = "error"'
    assert outcome(check(huge, baseline=huge, policy=policy)) == (1, ["huge-constant-buffer"])
    for level in ("warning", "error"):  # neither raises an error
        known = crashing(Saved())
        assert outcome(check(known, baseline=known, policy=f'severity.limit-fails = "{level}"')) == (0, [])


def test_narrowing_does_not_hide_a_dead_device(check):
    for report, code in ((dead(Saved()), 1), (Saved().inconclusive("work-group"), 0)):
        assert check(report, "--probe", "work-group", baseline=report).returncode == code


def shortened(clprobe, tmp_path, report):
    result = clprobe("check", report.save(tmp_path / "long.json"), "--save-baseline", "-")
    assert result.returncode == 0, result.stderr
    return result.stdout


@pytest.mark.parametrize(
    "case",
    ["a known fault", "a note that became a crash", "a lost extension", "one of two twins", "memory drifts",
     "a baseline that skipped the probe", "a probe revised since", "a stale ICD, redacted in the baseline",
     "shorter of memory than before", "a card that stops as before", "a known cosmetic finding"],
)  # fmt: skip
def test_a_short_baseline_gives_the_same_verdict(check, clprobe, tmp_path, case):
    then, now, code, findings = CASES[case]
    short = Saved()
    short.json = json.loads(shortened(clprobe, tmp_path, then(Saved())))
    assert outcome(check(now(Saved()), baseline=short)) == (code, findings)


def test_a_short_baseline_is_short_and_the_same_from_run_to_run(clprobe, tmp_path):
    text = shortened(clprobe, tmp_path, Saved("pocl-7.1"))
    assert text.count("\n") < 500
    again = Saved("pocl-7.1").with_properties(CL_DEVICE_MAX_CLOCK_FREQUENCY=1234, CL_DEVICE_PCI_BUS_ID_NV=2)
    again.with_result("work-group", seconds=9.0, trials=7, seed=5).stopped("allocation", 9 * GIB)
    again.json["host"]["variables"]["OCL_ICD_VENDORS"] = "/tmp/elsewhere"
    assert shortened(clprobe, tmp_path, again) == text
    (tmp_path / "short.json").write_text(text)
    assert clprobe("diff", "long.json", "short.json").returncode == 0


def test_a_short_baseline_keeps_what_a_finding_rests_on(check, clprobe, tmp_path):
    report = Saved().with_properties(CL_DEVICE_MAX_CLOCK_FREQUENCY=0)
    report.device["properties"]["CL_DEVICE_EXTENSIONS_WITH_VERSION"].pop()
    report.device["image_formats"] = [{"image_type": "CL_MEM_OBJECT_IMAGE2D", "access": "", "formats": ["CL_DEPTH/CL_FLOAT"]}]
    report.json["host"]["variables"]["GPU_MAX_ALLOC_PERCENT"] = "100"
    short = Saved()
    short.json = json.loads(shortened(clprobe, tmp_path, report))
    result = check(report, "--fail-on", "note", baseline=short)
    assert outcome(result) == (0, [])
    found = {"placeholder-figure", "inconsistent-values", "feature-mismatch", "obsolete-variable"}
    assert found <= set(findings_with(result, "in-baseline"))


def test_no_baseline_is_saved_of_an_incomplete_report_or_without_a_device(clprobe, tmp_path):
    for report, code in ((Saved().with_fields(complete=False), 2), (Saved().without_devices(), 3)):
        assert clprobe("check", report.save(tmp_path / "r.json"), "--save-baseline", "b.json").returncode == code
        assert not (tmp_path / "b.json").exists()


def test_todays_rules_are_applied_to_the_baseline(check):
    old = crashing(Saved())
    old.device["findings"] = []
    assert "limit-fails" in findings_with(check(crashing(Saved()), baseline=old), "in-baseline")


def test_the_findings_of_a_newer_probe_stay_visible(check):
    result = check(crashing(Saved()), baseline=Saved().without_probes("local-memory"))
    assert findings_with(result, "new-probe") == ["limit-fails"]
    assert "The baseline has no result to compare for: local-memory" in result.stderr


def test_a_baseline_excuses_no_requirement(check):
    result = check(crashing(Saved()), baseline=crashing(Saved()), policy='[[require]]\nlimits.local-memory = "1k"')
    assert outcome(result) == (1, ["requirement-not-met"])


def test_options_narrow_both_sides(check):
    both = Saved().with_huge_constant_buffer().plus_gpu()
    assert outcome(check(both, "-d", "gpu", "--probe", "work-group", baseline=both)) == (0, [])
    assert outcome(check(Saved(), "-d", "cpu", "--skip", "limits", baseline=Saved().plus_gpu())) == (0, [])
    assert outcome(check(both, "-d", "gpu", baseline=Saved().plus_gpu().plus_gpu("Other")))[1].count("device-lost") == 1
    assert outcome(check(Saved().plus_gpu(), "-d", "gpu", baseline=Saved())) == (4, ["baseline-not-compared"])


def test_a_device_cannot_slip_past_d_by_changing_its_type(check):
    now = Saved().plus_gpu("A").plus_gpu("B").with_properties(CL_DEVICE_TYPE=CUSTOM)
    result = check(now, "-d", "gpu", baseline=Saved().plus_gpu("A").plus_gpu("B"))
    assert outcome(result) == (4, ["baseline-not-compared"])


def test_a_file_that_was_narrowed_earlier_is_undecided(check):
    narrowed = Saved()
    narrowed.json = json.loads(check(Saved().plus_gpu(), "-d", "cpu").stdout)
    assert outcome(check(narrowed, baseline=Saved().plus_gpu())) == (4, ["baseline-not-compared"])
    assert outcome(check(narrowed, policy="[[require]]\nlimits.work-group = 1")) == (4, ["requirement-untested"])
    assert outcome(check(narrowed, "-d", "cpu", baseline=Saved().plus_gpu())) == (0, [])


def test_a_lost_device_can_be_waived_by_its_name(check):
    waiver = '[[waive]]\nfinding = "device-lost"\ndevice = "Acme"\nreason = "sold"'
    assert outcome(check(Saved(), baseline=Saved().plus_gpu(), policy=waiver)) == (0, [])


def test_pocl_is_followed_from_3_1_to_7_1(check):
    old, new = Saved("pocl-3.1"), Saved("pocl-7.1")
    assert old.device["name"] != new.device["name"]
    checks = json.loads(check(new, baseline=old).stdout)["gate"]["checks"]
    losses = {(c["finding"], c["subject"]) for c in checks if c["kind"] == "baseline" and c["status"] == "failed"}
    assert losses == {("extension-lost", "cl_khr_spir")}
