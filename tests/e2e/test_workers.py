"""Which worker a trial runs in, and that sharing workers changes no verdict."""

import os

import pytest
from machine import CPU, GIB, GPU, KIB, by_probe, cue, device, devices_of, fault, wait_for

SMALL = {"CL_DEVICE_LOCAL_MEM_SIZE": 32 * KIB, "CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE": 64 * KIB}
PROBES = "smoke,local-memory,constant-buffer,work-item-x,long-loop"
CARD = {"CL_DEVICE_TYPE": GPU, "CL_DEVICE_HOST_UNIFIED_MEMORY": False, "CL_DEVICE_GLOBAL_MEM_SIZE": 8 * GIB}

needs_two_lanes = pytest.mark.skipif(len(os.sched_getaffinity(0)) < 2, reason="one core gets one lane")


def verdicts(report):
    [only] = devices_of(report)
    limits = {limit["probe"]: (limit["verdict"], limit["works"]) for limit in only["limits"]}
    return limits | {feature["probe"]: feature["result"] for feature in only["features"]}


def test_a_refusal_is_repeated_in_a_fresh_worker_which_then_finds_the_boundary(machine):
    machine.add_liar(device(SMALL, [fault("error", "local-memory", 32 * KIB - 4)]))
    limit, _ = machine.probe("local-memory")
    assert (limit["verdict"], limit["works"], limit["exact"]) == ("below", 32 * KIB - 4, True)
    by_worker = {}
    for launch in machine.launches():
        by_worker.setdefault(launch["pid"], []).append(launch["action"])
    first, second = by_worker.values()
    assert first[-1] == second[0] == second[-1] == "error"
    assert second[:9] == ["error", ""] * 4 + ["error"]  # each repeat follows a control that passed
    assert set(second[9:-1]) == {""}


@pytest.mark.parametrize("kind", [CPU, GPU], ids=["cpu", "gpu"])
@pytest.mark.parametrize("after_effect", ["error", "wrong-data"])
def test_what_a_refusal_does_to_its_worker_is_blamed_on_no_other_trial(machine, kind, after_effect):
    spoiling = fault("error", "local-memory", 20_000, then=cue(after_effect))
    machine.add_liar(device({**SMALL, "CL_DEVICE_TYPE": kind}, [spoiling]))
    shared = verdicts(machine.report("--probe", PROBES))
    assert shared.pop("local-memory") == ("below", 20_000)
    assert {result if isinstance(result, str) else result[0] for result in shared.values()} == {"works", "verified"}


def test_fresh_workers_give_each_trial_its_own_and_the_same_verdicts(machine):
    machine.add_liar(device(SMALL, [fault("error", "local-memory", 32 * KIB - 4)]))
    fresh = verdicts(machine.report("--probe", PROBES, "--fresh-workers"))
    workers = [launch["pid"] for launch in machine.launches()]
    assert len(workers) == len(set(workers)) > 5
    assert verdicts(machine.report("--probe", PROBES)) == fresh


def test_a_gpu_that_takes_one_context_at_a_time_gets_its_verdicts(machine):
    faults = [fault("error", "local-memory", 32 * KIB - 4)]
    machine.add_liar(device({**SMALL, "CL_DEVICE_TYPE": GPU}, faults, one_context=str(machine.folder / "lock")))
    [gpu] = devices_of(machine.report("--probe", PROBES))
    assert by_probe(gpu["limits"])["local-memory"]["works"] == 32 * KIB - 4
    assert {limit["verdict"] for limit in gpu["limits"]} == {"verified", "below"}
    assert {feature["result"] for feature in gpu["features"]} == {"works"}


def test_one_gpu_is_audited_while_another_stalls(machine):
    machine.add_liar(device(CARD, [fault("hang")]), device(CARD))
    with machine.start("--probe", "smoke", "--timeout", "1000") as process:
        try:
            wait_for(lambda: len(machine.launches()) == 2)
            assert sorted(launch["action"] for launch in machine.launches()) == ["", "hang"]
        finally:
            process.kill()


@needs_two_lanes
def test_a_host_case_that_is_still_building_keeps_no_other_from_the_gpu(machine):
    machine.add_liar(device(CARD, [fault("hang", at="build", matching="void add(")]))
    with machine.start("--probe", "callbacks/build,algorithms/reverse", "--timeout", "1000") as process:
        try:
            wait_for(machine.launches)
            assert {launch["kernel"] for launch in machine.launches()} == {"run_reverse"}
            assert process.poll() is None
        finally:
            process.kill()


@needs_two_lanes
@pytest.mark.parametrize("other, its_source", [("kernel-calls/task", "add_given"), ("algorithms/reverse", "reverse")])
def test_nothing_is_launched_on_a_gpu_beside_or_after_a_launch_that_hangs(machine, other, its_source):
    slow_build = fault("slow", at="build", matching=its_source, milliseconds=1500)
    machine.add_liar(device({**SMALL, **CARD}, [fault("hang", matching="constant_buffer"), slow_build]))
    machine.report("--probe", f"constant-buffer,{other}", "--timeout", "4")
    assert machine.launches()[-1]["action"] == "hang"


@needs_two_lanes
def test_limits_with_one_program_share_a_worker(machine):
    machine.add_liar(device(SMALL))
    machine.report("--probe", "image3d-width,image3d-height,image3d-depth")
    assert len({launch["pid"] for launch in machine.launches()}) == 1


@needs_two_lanes
def test_a_probe_that_found_the_memory_taken_is_run_again_alone(machine):
    machine.add_liar(device(SMALL, [fault("error", "constant-buffer", 1000, code=-4, once="struck")]))
    assert verdicts(machine.report("--probe", PROBES))["constant-buffer"] == ("verified", 64 * KIB)
    assert [launch["action"] for launch in machine.launches()].count("error") == 1


def test_a_gpu_without_room_for_a_word_has_not_lost_its_context(machine):
    full = fault("error", "constant-buffer", 20_000, code=-4, then=cue("error", at="create", code=-4))
    machine.add_liar(device({**SMALL, "CL_DEVICE_TYPE": GPU}, [full]))
    found = verdicts(machine.report("--probe", PROBES))
    assert (found["constant-buffer"], found["long-loop"]) == (("below", 20_000), "works")
