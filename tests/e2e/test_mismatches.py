"""A failure is data: it has every subject that came out wrong, and a finding has its parts apart."""

import json
import subprocess

import pytest
from machine import ROOT, cases_of, device, devices_of, fault, findings_of

TWO_OUTPUTS = """// probe: own
// case: three
// names: sum product difference
// global: 1
// out: int 5 7
// out: int 9
__kernel void three(__global int *a, __global int *b) { a[0] = 4, a[1] = 7, b[0] = 8; }
"""


def failure_of(machine, name, *more):
    [only] = devices_of(machine.report("--probe", name, *more))
    return cases_of(only)[name]["failure"]


def subjects(failure):
    return {each["subject"] for each in failure["mismatches"]}


def test_each_named_value_that_is_wrong_has_a_mismatch(machine):
    machine.add("pocl")
    (machine.folder / "own.cl").write_text(TWO_OUTPUTS)
    failure = failure_of(machine, "own/three", "--probe-file", "own.cl")
    found = [(each["subject"], each["expected"], each["seen"]) for each in failure["mismatches"]]
    assert found == [("sum", "5", "4"), ("difference", "9", "8")]
    assert failure["detail"] == "sum: expected 5, got 4; also wrong: difference"


@pytest.mark.parametrize("seed", ["1", "77"])
@pytest.mark.parametrize("otherwise, classes", [("fabs(a)", {"NaN"}), ("a == 2.5f ? 0 : fabs(a)", {"NaN", "ordinary"})])
def test_one_class_of_input_hides_no_other(machine, otherwise, classes, seed):
    machine.add_liar(device(rewrite={"float r = fabs(a)": f"float r = isnan(a) ? 0 : {otherwise}"}))
    failure = failure_of(machine, "float-arithmetic/fabs-float", "--seed", seed)
    assert subjects(failure) == {f"{name} inputs" for name in classes} | {"NaN constants"}
    assert failure["mismatches"][0]["place"] == "fabs(nan)"


def test_a_drivers_last_words_are_apart_from_the_message(machine):
    machine.add_liar(device(faults=[fault("crash", matching="long_loop", say="Its last output: a trap")]))
    [only] = devices_of(machine.report("--probe", "long-loop"))
    [finding] = findings_of(only, "feature-broken")
    assert finding["output"].startswith("Its last output: a trap") and "a trap" not in finding["message"]


@pytest.mark.parametrize("name", ["CL_PLATFORM_PROFILE", "Liar/CL_PLATFORM_PROFILE"])
def test_a_finding_on_a_platform_names_it_and_has_a_reproducer(machine, name):
    machine.add_liar(name="Liar", info={"CL_PLATFORM_PROFILE": "HALF_PROFILE"})
    machine.run("info", "-o", "report.json")
    bug = json.loads(machine.run("show", "report.json", "--finding", name, "--json").stdout)
    assert bug["platform"].startswith("Liar") and bug["clause"] == "API specification, section 4.1"
    machine.run("repro", "report.json", "--finding", name, "-o", "repro.c")
    subprocess.run(["cc", "repro.c", "-lOpenCL"], cwd=machine.folder, check=True)
    done = subprocess.run(["./a.out"], cwd=machine.folder, env=machine.env, capture_output=True, text=True)
    assert done.returncode == 1 and "HALF_PROFILE" in done.stdout


def test_a_report_of_the_last_release_gets_mismatches_from_its_sentences(machine):
    stored = ROOT / "tests/fixtures/038a815/wrong-results.json"
    [before] = devices_of(json.loads(stored.read_text()))
    [after] = devices_of(machine.report("show", stored))
    failures = {name: case["failure"] for name, case in cases_of(after).items() if case["failure"]}
    assert {name: subjects(failure) for name, failure in failures.items()} == {
        "float-arithmetic/fabs-float": {"signs of zeros"},
        "fp64/sum": {""},
        "long-loop/100000": {"count"},
    }
    for name, failure in failures.items():
        old, [first] = cases_of(before)[name], failure["mismatches"]
        assert (first["expected"], first["seen"]) == (old["expected"], old["seen"])
        assert failure["may_omit_subjects"] and failure["detail"] == old["failure"]["detail"]


def test_the_search_looks_above_a_hole(machine):
    faults = [fault("error", "work-group", 6, up_to=7, code=-54), fault("crash", "work-group", 64, up_to=65)]
    machine.add_liar(device({"CL_DEVICE_MAX_WORK_GROUP_SIZE": 128}, faults))
    limit, only = machine.probe("work-group")
    above = {each["size"]: each["failure"] and each["failure"]["kind"] for each in limit["above_failure"]}
    assert (limit["works"], above) == (6, {32: None, 65: "crash", 128: None})
    assert [finding["severity"] for finding in findings_of(only, "limit-fails")] == ["error"]
