"""The probes `algorithms` and `generated-kernels`, and the workarounds that are tried on what fails."""

import json
import re

import pytest
from machine import by_probe, cases_of, cue, device, devices_of
from marks import with_driver
from saved_reports import words
from test_fuzz import WRONG_FMA, on_oclgrind

BOTH = ("--probe", "algorithms,generated-kernels")
CBS = "POCL_WORK_GROUP_METHOD=cbs"


def results_of(machine, *arguments):
    [only] = devices_of(machine.report("audit", *arguments))
    return {name: case["result"] for name, case in cases_of(only).items()}


def test_every_case_is_legal_and_deep_adds_to_the_same_set(machine):
    log = machine.folder / "oclgrind.log"
    on_oclgrind(machine).env.update(OCLGRIND_DATA_RACES="1", OCLGRIND_LOG=str(log))
    usual = results_of(machine, *BOTH)
    deep = results_of(machine, *BOTH, "--deep", "--seed", 5)
    assert len(usual) == 37 and usual.items() < deep.items() and len(deep) > 180
    assert {result for name, result in deep.items() if name.startswith("algorithms/")} == {"works"}
    assert set(deep.values()) == {"works", "unsupported"} and log.read_text() == ""
    assert results_of(machine, "--probe", "algorithms/rotate-float-64")["algorithms/rotate-float-64"] == "works"


def test_every_case_notices_work_items_that_are_mixed_up(machine):
    on_oclgrind(machine, "-Dget_local_id(axis)=(get_local_id(axis)/2)", "-Dget_global_id(axis)=(get_global_id(axis)/2)")
    machine.env["OCLGRIND_MAX_ERRORS"] = "0"
    results = results_of(machine, *BOTH)
    assert {name for name, result in results.items() if result not in ("broken", "unsupported")} == set()


@pytest.mark.parametrize(
    ("driver", "case", "cures"),
    [
        with_driver("pocl", "threshold", {"-cl-opt-disable": False, CBS: False}),
        with_driver("pocl7", "reverse", {"-cl-opt-disable": False, CBS: True}),
        with_driver("intel", "fft-butterflies", {"-cl-opt-disable": True, "CL_CONFIG_USE_VECTORIZER=False": False}),
    ],
)
def test_a_real_miscompilation_fails_the_gate_with_only_what_cured_it(machine, driver, case, cures):
    name = f"algorithms/{case}"
    text = words(machine.add(driver).run("check", "--probe", name, "-o", "report.json", status=1).stdout)
    [only] = devices_of(json.loads((machine.folder / "report.json").read_text()))
    assert {each["change"]: each["cured"] for each in cases_of(only)[name]["workarounds"]} == cures
    assert {change for change in cures if f"{change} cured it." in text} == {one for one in cures if cures[one]}
    assert "[[waive]]" in text and "--save-baseline" in text


@pytest.mark.parametrize("driver", [with_driver("pocl7")])
def test_the_verdict_says_how_often_and_the_cure_holds(machine, driver):
    chosen = ("--probe", "algorithms/reverse,algorithms/threshold,algorithms/transpose,algorithms/series-sum")
    verdict = f"Kernels with barriers can give wrong results (2 of 3 tried). {CBS} cured both."
    assert verdict in words(machine.add(driver).run(*chosen).stdout)
    machine.env.update([CBS.split("=")])
    assert "broken" not in results_of(machine, *chosen).values()


def test_another_drivers_switches_are_not_tried(machine):
    machine.add_liar(device(faults=[cue("wrong-data", matching="series_sum")]))
    table = machine.run("--probe", "algorithms/series-sum", "-o", "report.json").stdout
    assert "Ordinary kernels can give wrong results (1 of 1 tried). No cure was found" in words(table)
    [only] = devices_of(json.loads((machine.folder / "report.json").read_text()))
    assert cases_of(only)["algorithms/series-sum"]["workarounds"] == [{"change": "-cl-opt-disable", "cured": False}]


def test_repro_and_the_bug_report_reduce_a_kernel_where_its_driver_is(machine):
    def kernel_lines(program):
        return len(re.findall(r'^ +".*\\n";?$', program, re.M))

    on_oclgrind(machine, WRONG_FMA).run("--probe", "generated-kernels", "-o", "report.json")
    [only] = devices_of(json.loads((machine.folder / "report.json").read_text()))
    assert by_probe(only["features"])["generated-kernels"]["result"] == "broken"
    repro = ("repro", "report.json", "--probe", "generated-kernels")
    reduced = machine.run(*repro).stdout
    assert 0 < kernel_lines(reduced) <= 25 and "fma(" in reduced
    assert machine.report("show", "report.json", "--finding", "generated-kernels")["reproducer"] == reduced

    (machine.vendors / "oclgrind.icd").unlink()
    whole = machine.run(*repro)
    assert "not reduced" in whole.stderr and kernel_lines(whole.stdout) > kernel_lines(reduced)
