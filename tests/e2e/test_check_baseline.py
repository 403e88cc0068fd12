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


# How the baseline and then the report depart from the recording, and what that amounts to.
CASES = {
    "unchanged": (same, same, 0, []),
    "a known fault": (crashing, crashing, 0, []),
    "a mended fault": (crashing, same, 0, []),
    "a new fault": (same, crashing, 1, ["limit-fails", "limit-shrank"]),
    "a known fault at a smaller size": (crashing, lambda r: r.failing("local-memory", 60), 1, ["limit-shrank"]),
    "a known id with a new subject": (
        crashing,
        lambda r: crashing(r).failing("local-static", 64),
        1,
        ["limit-fails", "limit-shrank"],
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
        ["limit-fails", "limit-shrank"],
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
        0,
        [],
    ),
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
    "a probe revised since": (lambda r: r.with_result("local-memory", probe_revision=0), crashing, 0, []),
    "a probe retired since": (lambda r: r.with_result("local-memory", probe="retired"), same, 0, []),
}


@pytest.mark.parametrize("case", CASES)
def test_against_a_baseline(check, case):
    then, now, code, findings = CASES[case]
    status, found = outcome(check(now(Saved()), baseline=then(Saved())))
    assert status == code
    assert findings is None or found == findings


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
