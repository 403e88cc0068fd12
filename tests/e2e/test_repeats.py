"""How many workers it takes to prove a failure, and that saving them accuses no case wrongly."""

import os

import pytest
from machine import cases_of, cue, device, devices_of, fault

KERNELS = ["stencil", "hash-rounds", "series-sum"]
MANY_TRIALS = "constant-buffer,local-memory,image2d-width,image2d-height"


def audit_on_one_core(machine, probes):
    machine.command = ["taskset", "-c", str(min(os.sched_getaffinity(0))), *machine.command]
    [only] = devices_of(machine.report("--probe", probes))
    return {name: case["result"] for name, case in cases_of(only).items()}


def results_with(machine, *faults):
    machine.add_liar(device(faults=faults))
    results = audit_on_one_core(machine, ",".join(f"algorithms/{name}" for name in KERNELS))
    return [results[f"algorithms/{name}"] for name in KERNELS]


def kernels_by_worker(machine):
    by_worker = {}
    for launch in machine.launches():
        by_worker.setdefault(launch["pid"], []).append(launch["kernel"])
    return list(by_worker.values())


def test_one_fresh_worker_proves_all_wrong_kernels_from_last_to_first_and_tries_the_workaround(machine):
    assert results_with(machine, cue("wrong-data", matching="run_")) == ["broken"] * 3
    shared, fresh = kernels_by_worker(machine)
    proofs = [launch for kernel in reversed(shared) for launch in [kernel] + ["smoke", kernel] * 4]
    assert len(shared) == 3 and fresh == proofs + shared


def test_a_kernel_whose_wrong_values_differ_there_gets_a_worker_of_its_own(machine):
    later = fault("skip", "launch", 9, matching="run_stencil")
    wrong = [cue("wrong-data", matching=name) for name in ("run_stencil", "run_series_sum")]
    assert results_with(machine, later, *wrong) == ["broken", "works", "broken"]
    assert [kernels[0] for kernels in kernels_by_worker(machine)] == ["run_stencil", "run_series_sum", "run_stencil"]


@pytest.mark.parametrize("guilty", [0, 1])
def test_a_wrong_kernel_that_spoils_its_worker_is_the_only_one_blamed(machine, guilty):
    spoiling = cue("wrong-data", matching=KERNELS[guilty].replace("-", "_"), then=cue("wrong-data"))
    assert results_with(machine, spoiling) == ["broken" if i == guilty else "works" for i in range(3)]


@pytest.mark.parametrize(
    "before, faults, crashes",
    [(MANY_TRIALS, [], 3), ("smoke", [], 6), (MANY_TRIALS, [fault("error", "local-memory", 1000, once="struck")], 6)],
    ids=["steady", "little known", "has been flaky"],
)
def test_a_crash_is_repeated_less_often_only_on_a_device_that_has_been_steady(machine, before, faults, crashes):
    machine.add_liar(device(faults=[cue("crash", matching="long_loop"), *faults]))
    assert audit_on_one_core(machine, f"{before},long-loop")["long-loop/100000"] == "broken"
    assert [launch["action"] for launch in machine.launches()].count("crash") == crashes
