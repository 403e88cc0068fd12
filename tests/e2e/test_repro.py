"""`clprobe repro`: its programs compile, show a planted fault, and pass once it is gone."""

import json
import subprocess

import pytest
from machine import KIB, MIB, device, devices_of, fault
from test_limits import MODEST

HOSTILE_NAME = 'GPU "x" */ \\ ??/ %s\n#error \x1b[0m \u00e9'


def run_repro(machine, probe):
    source = machine.run("repro", "report.json", "--probe", probe).stdout
    (machine.folder / "repro.c").write_text(source)
    strict = ["-std=c99", "-pedantic", "-Wall", "-Wextra", "-Werror", "-Wno-overlength-strings"]
    subprocess.run(["cc", *strict, "repro.c", "-lOpenCL"], cwd=machine.folder, check=True)
    return subprocess.run(["./a.out"], cwd=machine.folder, env=machine.env, capture_output=True, text=True, check=False)


def save(machine, report):
    (machine.folder / "report.json").write_text(json.dumps(report))


@pytest.mark.parametrize("action, shown", [("error", "got -5"), ("wrong-data", "got 0x"), ("crash", "Segmentation"), ("exit", "exit status 0")])
def test_it_shows_the_fault_until_the_driver_is_mended(machine, action, shown):
    figures = {**MODEST, "CL_DEVICE_NAME": HOSTILE_NAME}
    machine.add("pocl").add_liar(device(figures, [fault(action, "local-memory", 32 * KIB - 4)]))
    machine.run("-d", "liar", "--probe", "local-memory", "-o", "report.json")
    faulty = run_repro(machine, "local-memory")
    assert faulty.returncode == 1
    assert faulty.stdout.splitlines()[:3] == [
        "local-memory at 32,764 bytes, which worked:", "  passed", "local-memory at 32 KiB, which failed:"]
    assert shown in faulty.stdout
    assert len((machine.folder / "repro.c").read_text().splitlines()) < 260

    machine.add_liar(device(figures))
    assert run_repro(machine, "local-memory").returncode == 0
    machine.add_liar(device({"CL_DEVICE_NAME": "another"}))
    assert run_repro(machine, "local-memory").returncode == 2


@pytest.mark.parametrize("group, arguments", [("limits", []), ("features", []), ("allocation", ["--thorough"])])
def test_every_probes_program_passes_on_a_healthy_driver(machine, group, arguments):
    """A trial that passed is written into the report as a failure; its program must still pass."""
    machine.add_liar(device(MODEST))
    report = machine.report("--probe", group, "--memory-budget", "9M", *arguments)
    [only] = devices_of(report)
    passed = [each for each in only["limits"] + only["features"] if each.get("works") or each.get("result") == "works"]
    for result in passed:
        result["failure"] = {"kind": "error", "size": result.get("works")}
        if "works" in result:
            result["works"] = None
        else:
            result["failed_case"] = result["reason"].removeprefix("checked: ").split("; ")[-1]
    save(machine, report)
    assert passed
    for result in passed:
        done = run_repro(machine, result["probe"])
        assert (done.returncode, done.stdout.count("passed")) == (0, 1), done.stdout


@pytest.mark.parametrize(
    "change, words",
    [({"probe_revision": 999}, "revision 999"), ({"works": 1 << 60}, "never tries"), ({"works": 1}, "never tries"), ({"failure": None}, "no failed trial")],
)
def test_a_report_that_cannot_give_the_same_trial_is_refused(machine, change, words):
    machine.add_liar(device({"CL_DEVICE_LOCAL_MEM_SIZE": MIB // 32}, [fault("error", "local-memory", MIB // 32 - 4)]))
    report = machine.report("--probe", "local-memory")
    devices_of(report)[0]["limits"][0].update(change)
    save(machine, report)
    assert words in machine.run("repro", "report.json", "--probe", "local-memory", status=2).stderr
