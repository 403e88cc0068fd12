"""A machine that is short of something, or crowded, gets no driver accused."""

import json
import os
import resource
import subprocess

import pytest
from machine import CLPROBE, GIB, GPU, MIB, cue, device, devices_of, fault, findings_of
from marks import needs_address_space

QUICK = ("--probe", "smoke,local-memory")


def capped(which, size):
    return lambda: resource.setrlimit(which, (size, size))


def accusations(report):
    owners = [report, *devices_of(report)]
    prefixes = ("driver-", "feature-broken", "limit-")
    return [each for owner in owners for each in owner["findings"] if each["id"].startswith(prefixes)]


@needs_address_space
@pytest.mark.parametrize("driver", ["pocl", "rusticl"])
@pytest.mark.parametrize(
    "which, size",
    [(resource.RLIMIT_AS, size * MIB) for size in (200, 300, 500, 3000)] + [(resource.RLIMIT_DATA, 60 * MIB)],
)
def test_a_memory_limit_is_never_held_against_the_driver(machine, driver, which, size):
    arguments = ("--probe", "smoke,allocation", "--memory-budget", "100G", "--json")
    done = machine.add(driver).run(*arguments, preexec_fn=capped(which, size), status=None)
    report = json.loads(done.stdout)
    assert accusations(report) == []
    assert (done.returncode, report["complete"]) in ((0, True), (3, False))


@needs_address_space
@pytest.mark.parametrize("action, words", [("crash", "SIGSEGV"), ("error", "no platform")])
def test_a_driver_lost_under_a_memory_limit_is_told_of_and_leaves_the_report_incomplete(machine, action, words):
    machine.add_liar(on_list=cue(action))
    report = json.loads(machine.run("info", "--json", preexec_fn=capped(resource.RLIMIT_AS, 8 * GIB), status=3).stdout)
    [remark] = report["remarks"]
    assert "limited to 8 GiB" in remark and words in remark
    assert not report["complete"] and accusations(report) == []


def on_a_small_disk(machine, options, *arguments):
    """Runs clprobe with its home and its caches on a disk of their own, of which 4 KiB are taken."""
    disk = machine.folder / "disk"
    disk.mkdir()
    machine.env.update(HOME=str(disk), TMPDIR=str(disk), XDG_CACHE_HOME=str(disk))
    mount = ["unshare", "-rm", "sh", "-c", 'mount -t tmpfs -o "$0" none "$HOME" && { echo >"$HOME/file"; exec "$@"; }', options]
    if subprocess.run([*mount, "true"], env=machine.env, capture_output=True, check=False).returncode != 0:
        pytest.skip("this user may not mount a file system")
    return json.loads(subprocess.run([*mount, CLPROBE, "--json", *arguments], env=machine.env, capture_output=True, check=True).stdout)


@pytest.mark.parametrize("driver", ["pocl", "rusticl"])
def test_a_full_disk_is_named_and_not_held_against_the_driver(machine, driver):
    report = on_a_small_disk(machine.add(driver), "size=4k", *QUICK)
    [smoke] = devices_of(report)[0]["features"]
    assert smoke["result"] == "inconclusive" and "is full" in smoke["reason"]
    assert accusations(report) == []


def test_a_read_only_disk_excuses_no_fault(machine):
    machine.add_liar(device(faults=[fault("crash")]))
    machine.env["POCL_CACHE_DIR"] = machine.env["XDG_CACHE_HOME"]
    [only] = devices_of(on_a_small_disk(machine, "ro,size=4k", *QUICK))
    assert only["features"][0]["result"] == "broken"


def test_it_needs_no_writable_home_or_temporary_folder(machine):
    machine.add("oclgrind").env.update(HOME="/proc/none", TMPDIR="/proc/none", XDG_CACHE_HOME="/proc/none")
    assert machine.probe("smoke")[0]["result"] == "works"


def test_a_closed_stdout_is_an_error_and_the_file_is_still_written(machine):
    done = machine.add("oclgrind").run(*QUICK, "-o", "report.json", preexec_fn=lambda: os.close(1), status=2)
    assert "standard output" in done.stderr
    assert devices_of(json.loads((machine.folder / "report.json").read_text()))[0]["limits"][0]["verdict"] == "verified"


def test_a_reader_that_has_had_enough_gets_no_complaint(machine):
    reader, writer = os.pipe()
    os.close(reader)
    with machine.start("explain", stdout=writer) as process:
        os.close(writer)
        assert (process.stderr.read(), process.wait()) == ("", 2)


def test_64_gpus_each_get_their_own_verdict(machine):
    gpu = {"CL_DEVICE_TYPE": GPU, "CL_DEVICE_HOST_UNIFIED_MEMORY": False, "CL_DEVICE_GLOBAL_MEM_SIZE": 8 * GIB}
    machine.add_liar(*(device(gpu, [fault("crash")] if number % 20 == 7 else []) for number in range(64)))
    devices = devices_of(machine.report("--probe", "smoke"))
    assert [each["id"] for each in devices] == [f"0:{number}" for number in range(64)]
    assert [each["id"] for each in devices if each["features"][0]["result"] != "works"] == ["0:7", "0:27", "0:47"]
    assert [each["id"] for each in devices if findings_of(each, "device-fault")] == ["0:7", "0:27", "0:47"]


def test_two_audits_at_once_agree_and_leave_one_whole_report(machine):
    machine.add_liar(device(faults=[fault("error", "local-memory", 20_000)]))
    both = [machine.start(*QUICK, "-o", "report.json") for _ in range(2)]
    assert [("20,000" in each.communicate()[0], each.returncode) for each in both] == [(True, 0)] * 2
    assert devices_of(json.loads((machine.folder / "report.json").read_text()))[0]["limits"][0]["works"] == 20_000
    assert not list(machine.folder.glob(".clprobe-*"))
