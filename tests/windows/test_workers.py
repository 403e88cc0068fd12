"""Planted faults: each is laid at the right door, and no worker is left behind."""

import json
import os
import signal

import pytest
from windows_machine import BUILD, devices_of, results_of, wait_until

WORKS = 16 * 1024


@pytest.mark.parametrize(
    "cue, detail",
    [
        ({"action": "crash"}, "STATUS_ACCESS_VIOLATION, 0xC0000005"),
        ({"action": "exit", "code": 0}, "exit status 0"),
        ({"action": "exit", "code": 1}, "exit status 1"),
    ],
)
def test_a_crash_in_a_launch_is_named(windows, cue, detail):
    windows.add_mock(on_launch={**cue, "say": "on stdout\r\n", "cry": "on stderr\r\n"})
    result = windows.probe("smoke")
    failure = result["failure"]
    assert (result["result"], failure["kind"], failure["call"]) == ("broken", "crash", "clEnqueueNDRangeKernel")
    assert failure["detail"] == detail
    assert sorted(failure["log"].strip().split("\n")) == ["on stderr", "on stdout"]


def test_a_crash_on_a_thread_of_the_drivers_is_named(windows):
    windows.add_mock(on_list={"action": "crash-in-thread"})
    driver = windows.report("info")["drivers"][0]
    assert driver["status"] == "crash" and "STATUS_ACCESS_VIOLATION" in driver["detail"]


def test_the_search_finds_where_the_crashes_begin(windows):
    windows.add_mock(on_launch={"action": "crash", "above": WORKS})
    result = windows.probe("local-memory")
    assert (result["verdict"], result["works"], result["failure"]["kind"]) == ("below", WORKS, "crash")


def test_a_hang_in_a_launch_is_ended_with_the_drivers_helpers(windows):
    [device] = devices_of(windows.report("info"))
    windows.add_mock(on_launch={"action": "hang", "above": device["properties"]["CL_DEVICE_LOCAL_MEM_SIZE"] - 4})
    failure = windows.probe("local-memory", "--timeout", "2")["failure"]
    assert (failure["kind"], failure["call"]) == ("hang", "clEnqueueNDRangeKernel")
    wait_until(lambda: windows.processes() == [])


def test_a_driver_that_may_be_compiling_is_not_said_to_hang(windows):
    windows.add_mock(on_launch={"action": "spin"})
    result = windows.probe("smoke", "--timeout", "1")
    assert result["result"] == "inconclusive" and "still busy" in result["reason"]


def test_a_kill_from_outside_accuses_nobody(windows):
    windows.add_mock(on_launch={"action": "kill"})
    result = windows.probe("smoke")
    assert result["result"] == "inconclusive" and "from outside" in result["reason"]


def test_memory_is_measured_in_bytes(windows):
    measured = json.loads(windows.wine(BUILD / "tests/windows/measure.exe").stdout)
    assert measured["touched"] <= measured["resident"] < 2 * measured["touched"]
    assert measured["touched"] < measured["available"] <= os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
    assert 1 <= measured["cores"] <= os.cpu_count()


@pytest.mark.parametrize("action, expected", [("print", "works"), ("misprint", "broken"), ("none", "inconclusive")])
def test_what_a_driver_prints_is_read(windows, action, expected):
    windows.add_mock(on_launch={"action": action})
    assert windows.probe("printf")["result"] == expected


def start_hanging(windows):
    windows.add_mock(on_launch={"action": "hang"})
    process = windows.start("-d", "mock", "--probe", "smoke", "--timeout", "600", "--json")
    wait_until((windows.folder / "hanging").exists)
    wait_until(lambda: len(windows.processes()) >= 3)  # clprobe, its worker and the driver's helper
    return process


def test_ctrl_c_leaves_a_partial_report(windows):
    process = start_hanging(windows)
    process.send_signal(signal.SIGINT)
    report = json.loads(process.communicate(timeout=120)[0])
    assert (process.returncode, report["complete"]) == (130, False)
    assert results_of(devices_of(report)[0])["smoke"]["result"] == "inconclusive"
    wait_until(lambda: windows.processes() == [])


def test_no_worker_outlives_a_killed_clprobe(windows):
    process = start_hanging(windows)
    process.kill()
    process.communicate(timeout=120)
    wait_until(lambda: windows.processes() == [])


def test_the_workers_argument_is_not_for_users(windows):
    assert "own use" in windows.run("--worker", status=2).stderr
