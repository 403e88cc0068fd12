"""What it takes to accuse a driver, and what is never held against one."""

import json
import os
import resource
import struct
import subprocess

import pytest
from machine import CPU, GPU, KIB, cue, device, devices_of, fault, findings_of
from test_limits import MODEST


def named(name, faults=(), **more):
    return device({**MODEST, "CL_DEVICE_NAME": name}, faults, **more)


def on_bus(bus, faults=()):
    figures = {"CL_DEVICE_NAME": "twin", "CL_DEVICE_EXTENSIONS": "cl_khr_pci_bus_info", 0x410F: struct.pack("4I", 0, bus, 0, 0)}
    return device({**MODEST, **figures}, faults)


@pytest.mark.parametrize("devices", [(named("alive"), named("dead", [fault("skip")])), (on_bus(1), on_bus(2, [fault("skip")]))], ids=["by name", "twins"])
def test_results_land_on_their_device_whatever_order_each_process_lists(machine, devices):
    machine.add_liar(*devices, rotate="order")
    found = devices_of(machine.report("--probe", "smoke,local-memory,work-group", "--fresh-workers"))
    assert len(found) == 2
    for each in found:
        dead = each["name"] == "dead" or each["properties"].get("CL_DEVICE_PCI_BUS_INFO_KHR") == [0, 2, 0, 0]
        assert each["features"][0]["result"] == ("broken" if dead else "works")
        assert {limit["verdict"] for limit in each["limits"]} == {"inconclusive" if dead else "verified"}


@pytest.mark.parametrize("second", ["another", "first"])
def test_a_device_that_vanishes_does_not_get_its_neighbours_results(machine, second):
    """The first launch takes the first device away."""
    machine.add_liar(named("first", [fault("none", once="gone")], gone_with="gone"), named(second))
    gone, left = devices_of(machine.report("--probe", "smoke,local-memory", "--fresh-workers"))
    assert gone["limits"][0]["verdict"] == "inconclusive" and "no longer lists" in gone["limits"][0]["reason"]
    assert left["limits"][0]["verdict"] == ("verified" if second == "another" else "inconclusive")


@pytest.mark.parametrize("seed", range(4))
def test_a_device_whose_launches_fail_at_random_is_unstable_and_no_limit_is_blamed(machine, seed):
    machine.add_liar(device(MODEST, [fault("error", chance=0.3, seed=seed)]))
    probes = "work-group,work-item-x,work-item-y,local-memory,constant-buffer,allocation"
    # On one core there is one worker at a time, so the dice fall the same way in every run.
    done = machine.run("--probe", probes, "--json", preexec_fn=lambda: os.sched_setaffinity(0, [min(os.sched_getaffinity(0))]))
    [only] = devices_of(json.loads(done.stdout))
    assert {limit["verdict"] for limit in only["limits"]} <= {"verified", "inconclusive"}
    assert [finding["severity"] for finding in findings_of(only, "device-unstable")] == ["error"]


def test_a_device_that_stops_working_is_not_a_limit(machine):
    machine.add_liar(device(MODEST, [fault("none", matching="smoke", once="alive"), fault("error")]))
    [only] = devices_of(machine.report("--probe", "smoke,local-memory"))
    assert (only["limits"][0]["verdict"], only["limits"][0]["stopped_by"]) == ("inconclusive", "unstable")


@pytest.mark.parametrize("kind", [GPU, CPU], ids=["gpu", "cpu"])
def test_a_crash_on_a_workers_third_launch_is_not_laid_at_the_limit(machine, kind):
    machine.add_liar(device({**MODEST, "CL_DEVICE_TYPE": kind}, [fault("crash", "launch", 2, up_to=3)]))
    limit, owner = machine.probe("constant-buffer")
    assert limit["verdict"] == "inconclusive" and not findings_of(owner, "limit-fails")
    assert len(findings_of(owner, "device-fault")) == (kind == GPU)


@pytest.mark.parametrize("kind", [GPU, CPU], ids=["gpu", "cpu"])
def test_a_stopped_worker_has_not_hung(machine, kind):
    machine.add_liar(device({**MODEST, "CL_DEVICE_TYPE": kind}, [fault("stop", "local-memory", 1000)]))
    limit, _ = machine.probe("local-memory", "--timeout", "2")
    assert (limit["verdict"], limit["failure"]) == ("inconclusive", None) and "stopped from outside" in limit["reason"]


@pytest.mark.parametrize("files", [8, 12, 16, 24])
def test_too_few_open_files_are_not_the_drivers_fault(machine, files):
    def limited():
        resource.setrlimit(resource.RLIMIT_NOFILE, (files, files))

    report = json.loads(machine.add("pocl", "rusticl").run("--probe", "smoke,local-memory", "--json", status=None, preexec_fn=limited).stdout)
    assert {driver["status"] for driver in report["drivers"]} == {"ok"} and not any(driver["conflict"] for driver in report["drivers"])
    for each in devices_of(report):
        assert each["features"][0]["result"] != "broken" and each["limits"][0]["failure"] is None


@pytest.mark.parametrize("refused", ["queue", "buffer"])
def test_where_nothing_of_any_size_works_no_program_can_use_the_device(machine, refused):
    machine.add_liar(device(faults=[cue("error", at="create", matching=refused, code=-6)]))
    smoke, owner = machine.probe("smoke")
    [finding] = findings_of(owner, "feature-broken")
    assert smoke["result"] == "broken" and "No program can use" in finding["message"] and finding["impact"] == "common"


def test_a_refusal_hides_no_crash_further_up(machine):
    machine.add_liar(device(MODEST, [fault("crash", "local-memory", 30 * KIB), fault("error", "local-memory", 20_000)]))
    limit, owner = machine.probe("local-memory")
    assert (limit["works"], limit["failure"]["size"], limit["failure"]["kind"]) == (20_000, 20_004, "error")
    assert limit["worst_failure"]["kind"] == "crash"
    assert [(finding["id"], "crashed" in finding["message"]) for finding in findings_of(owner, subject="local-memory")] == [("limit-fails", True)]


def test_a_resource_code_means_busy_only_for_memory(machine):
    machine.add_liar(device(MODEST, [fault("error", "work-group", 200, code=-4)]))
    assert [finding["id"] for finding in findings_of(machine.probe("work-group")[1], subject="work-group")] == ["limit-refused"]


def test_a_trial_has_a_deadline_as_a_whole(machine):
    """Each of its buffers takes a third of the time that one call may."""
    machine.add_liar(device({"CL_DEVICE_MAX_CONSTANT_ARGS": 100}, [cue("slow", at="create", matching="buffer", milliseconds=1000)]))
    limit, _ = machine.probe("constant-args", "--timeout", "0.25")
    assert limit["verdict"] in ("partial", "inconclusive") and limit["failure"] is None


def test_a_gpu_is_not_launched_past_its_parameter_size(machine):
    figures = {"CL_DEVICE_TYPE": GPU, "CL_DEVICE_MAX_PARAMETER_SIZE": 160, "CL_DEVICE_MAX_READ_IMAGE_ARGS": 20}
    machine.add_liar(device(figures))
    limit, _ = machine.probe("read-images")
    assert (limit["verdict"], limit["works"], limit["stopped_by"]) == ("partial", 19, "other-limit")


def test_the_report_has_active_layers_and_the_variables_set_for_workers(machine):
    (machine.folder / "layer.c").write_text("""
        #include <string.h>
        int clGetLayerInfo(unsigned code, size_t room, void *value, size_t *size) { return *(unsigned *)value = 100, 0; }
        int clInitLayer(unsigned count, const void *next, unsigned *own_count, const void **own) { return *own_count = count, *own = next, 0; }
    """)
    subprocess.run(["cc", "-shared", "-fPIC", "layer.c", "-o", "liblayer.so"], cwd=machine.folder, check=True)
    machine.add("pocl").env["OPENCL_LAYERS"] = f"{machine.folder}/liblayer.so:{machine.folder}/absent.so"
    machine.env.pop("CUDA_DEVICE_MAX_CONNECTIONS", None)
    done = machine.run("--probe", "work-group,local-memory", "--json", "-v")
    host = json.loads(done.stdout)["host"]
    assert [layer.rsplit("/")[-1] for layer in host["layers"]] == ["liblayer.so"]
    assert host["worker_variables"] == ({"CUDA_DEVICE_MAX_CONNECTIONS": "1"} if " workers" in done.stderr else {})
