"""A baseline accepts the faults that it recorded and no others, and steers the run that is checked against it."""

import json

import pytest
from machine import GIB, GPU, MIB, by_probe, device, devices_of, fault
from saved_reports import Saved, check, clprobe, findings_with, outcome  # noqa: F401


def broken(kind, *subjects, **more):
    failure = {"kind": kind, "mismatches": [{"subject": subject} for subject in subjects], **more}
    report = Saved().with_cases("mine", a="broken")
    report.result("mine")["cases"][0]["failure"] = failure
    return report


def wrong(*subjects, **more):
    return broken("wrong-data", *subjects, **more)


def hole(kind, **above):
    """Groups of 7 fail. `above` tells how sizes such as at_64 fare: a kind of failure, or None."""
    tried = [{"size": int(key[3:]), "failure": how and {"kind": how}} for key, how in above.items()]
    return Saved().failing("work-group", 6, kind, size=7).with_result("work-group", above_failure=tried)


def first_only(*subjects):
    return wrong(*subjects, may_omit_subjects=True)


# The baseline, the report, and whether that is worse.
FAILURES = {
    "the same subjects": (wrong("sqrt", "sin"), wrong("sqrt", "sin"), False),
    "fewer subjects": (wrong("sqrt", "sin"), wrong("sin"), False),
    "one more subject": (wrong("sqrt"), wrong("sin", "sqrt"), True),
    "another subject": (wrong("NaN inputs"), wrong("ordinary inputs"), True),
    "an error that became wrong data": (broken("error", code=-5), wrong(""), True),
    "wrong data that became an error": (wrong("sqrt"), broken("error", code=-11), True),
    "a crash in another call": (broken("crash", call="clFinish"), broken("crash", call="clFlush"), False),
    "an old short baseline": (first_only(), wrong("sin", "sqrt"), False),
    "another kind than in an old short baseline": (first_only(), broken("crash"), True),
    "later subjects than an old report's": (first_only("sin"), wrong("sin", "sqrt"), False),
    "an earlier subject than an old report's": (first_only("sqrt"), wrong("sin", "sqrt"), True),
    "a subject divided since an old report": (first_only("fill"), wrong("fill, size"), False),
    "the same hole": (hole("wrong-data", at_64=None), hole("wrong-data", at_64=None), False),
    "a crash above a hole": (hole("wrong-data", at_64=None), hole("wrong-data", at_64="crash"), True),
    "a second hole": (hole("crash", at_64=None), hole("crash", at_64="crash"), True),
    "a refusal above a hole": (hole("crash", at_64=None), hole("crash", at_64="error"), True),
    "a hole that now crashes": (hole("wrong-data"), hole("crash"), True),
    "above where an old baseline looked": (hole("crash"), hole("crash", at_64="crash"), False),
}


@pytest.mark.parametrize("name", FAILURES)
def test_the_gate_and_diff_tell_one_failure_from_another(check, clprobe, name):  # noqa: F811
    then, now, is_worse = FAILURES[name]
    assert check(now, baseline=then).returncode == is_worse
    [compared] = json.loads(clprobe("diff", "baseline.json", "report.json", "--json").stdout)["devices"]
    assert any(change["kind"] == "loss" for change in compared["changes"]) == is_worse


@pytest.mark.parametrize("name", ["one more subject", "later subjects than an old report's", "a second hole"])
def test_a_short_baseline_keeps_what_tells_them_apart(check, clprobe, tmp_path, name):  # noqa: F811
    then, now, is_worse = FAILURES[name]
    clprobe("check", then.save(tmp_path / "long.json"), "--save-baseline", "short.json")
    assert check(now, "--baseline", "short.json").returncode == is_worse
    assert not any(line.strip().startswith(('{"subject"', '{"size"')) for line in open(tmp_path / "short.json"))


def test_the_new_subject_is_named(check, clprobe):  # noqa: F811
    result = check(wrong("sin", "sqrt"), baseline=wrong("sqrt"))
    assert "case mine/a: wrong-data in sin, was wrong-data in sqrt" in " ".join(result.stderr.split())
    result = clprobe("diff", "--devices", "baseline.json", "report.json", "--json")
    [row] = json.loads(result.stdout)["differences"]
    assert row["values"] == ["broken: wrong-data in sqrt", "broken: wrong-data in sin, sqrt"]


def built_in(probe, **cases):
    report = Saved().with_cases(probe, **cases)
    report.json["options"]["user_probes"] = []
    return report


def test_a_fault_that_is_only_a_note_may_not_become_a_crash(check):  # noqa: F811
    crashing = built_in("limit-errors", image={"result": "broken", "failure": {"kind": "crash"}})
    assert outcome(check(crashing, baseline=built_in("limit-errors", image="broken"))) == (1, ["feature-lost"])


@pytest.mark.parametrize("known", ["works", "unsupported", "inconclusive"])
def test_only_a_built_in_case_is_excused_for_being_new(check, known):  # noqa: F811
    result = check(built_in("fp64", sum=known, later="broken"), baseline=built_in("fp64", sum=known))
    assert result.returncode == 0 and findings_with(result, "new-probe") == ["feature-broken"]
    note = "broken, was inconclusive" if known == "inconclusive" else "compare for: fp64/later. Save it again"
    assert note in " ".join(result.stderr.split())


def test_what_was_not_asked_for_is_not_called_new(machine):
    machine.add("pocl")
    machine.run("check", "--probe", "fp-fma/float", "--save-baseline", "b.json")
    assert "not-in-baseline" not in machine.run("check", "--probe", "fp-fma/float", "--baseline", "b.json").stdout


@pytest.mark.parametrize("probe, code", [("fp64", 4), ("generated-kernels", 0)])
def test_only_a_generated_case_may_be_gone(check, probe, code):  # noqa: F811
    baseline = built_in(probe, sum="works", gone="works", also="broken")
    assert check(built_in(probe, sum="works"), baseline=baseline).returncode == code


def test_a_generated_kernel_may_get_other_outputs_wrong(check):  # noqa: F811
    def failing_in(output):
        failure = {"kind": "wrong-data", "mismatches": [{"subject": output}]}
        return built_in("generated-kernels", one={"result": "broken", "failure": failure})

    assert outcome(check(failing_in("second"), baseline=failing_in("first"))) == (0, [])


def test_a_deep_result_may_not_go_missing(check):  # noqa: F811
    baseline = built_in("float-arithmetic", **{"fabs-float": "works"})
    assert outcome(check(Saved(), baseline=baseline)) == (4, ["baseline-not-compared"])
    assert outcome(check(Saved(), "--skip", "float-arithmetic", baseline=baseline)) == (0, [])


@pytest.mark.parametrize("given, budget", [((), 8 * MIB), (("--memory-budget", "16MiB"), 16 * MIB)])
def test_a_check_takes_the_baselines_budget_and_depth(machine, given, budget):
    machine.add("pocl")
    machine.run("check", "--probe", "allocation", "--deep", "--memory-budget", "8MiB", "--save-baseline", "b.json")
    report = machine.report("check", "--probe", "allocation", "--baseline", "b.json", *given)
    assert (report["options"]["memory_budget"], report["options"]["deep"]) == (budget, True)
    assert budget / 2 <= devices_of(report)[0]["limits"][0]["works"] <= budget


def test_a_baseline_without_a_budget_fixes_one(machine):
    machine.add("pocl")
    saved = json.loads(machine.run("check", "--probe", "samplers", "--save-baseline", "-").stdout)
    cap = saved["options"]["host_memory_budget"]
    assert cap.bit_count() == 1 and MIB < cap < 4096 * GIB
    saved["options"].update(host_memory_budget=8 * MIB, probes=["samplers", "allocation"])
    (machine.folder / "b.json").write_text(json.dumps(saved))
    report = machine.report("check", "--probe", "allocation", "--baseline", "b.json")
    assert 4 * MIB <= devices_of(report)[0]["limits"][0]["works"] <= 8 * MIB


@pytest.mark.parametrize("crash", [fault("crash", "constant-buffer", 4096), fault("crash", matching="long_loop")])
def test_what_stopped_the_card_runs_last(machine, crash):
    others = ["local-memory", "work-group", "many-groups", "barrier"]
    options = ("--probe", ",".join(["constant-buffer", "long-loop", *others]), "--timeout", "60")
    machine.add_liar(device({"CL_DEVICE_TYPE": GPU, "CL_DEVICE_MAX_WORK_GROUP_SIZE": 64}, [crash]))
    assert "stopped a GPU" in machine.run("check", *options, "--save-baseline", "b.json").stderr
    machine.run("check", *options, "--baseline", "b.json", "-o", "report.json")
    [only] = devices_of(json.loads((machine.folder / "report.json").read_text()))
    again = machine.run("check", "report.json", "--save-baseline", "-")
    assert again.stderr == "" and json.loads(again.stdout)["options"]["run_last"]
    results = by_probe(only["limits"] + only["features"])
    assert [results[probe]["stopped_by"] for probe in others] == ["none"] * len(others)
    assert machine.launches()[-1]["action"] == "crash"
