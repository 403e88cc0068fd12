"""`clprobe repro`: its programs are plain C, make the worker's calls, show a fault, and pass once it is gone."""

import json
import re
import struct
import subprocess

import pytest
from machine import DRIVERS, GIB, KIB, MIB, cases_of, cue, device, devices_of, fault
from marks import with_driver
from test_limits import MODEST

HOSTILE_NAME = 'GPU "x" */ \\ ??/ %s\n#error \x1b[0m $CALLS \u00e9'
STRICT = ["-std=c99", "-pedantic", "-Wall", "-Wextra", "-Werror"]


def write_repro(machine, name, option="--probe", *more):
    source = machine.run("repro", "report.json", option, name, *more).stdout
    (machine.folder / "repro.c").write_text(source)
    return source


def build_and_run(machine, *arguments):
    subprocess.run(["cc", *STRICT, "repro.c", "-lOpenCL"], cwd=machine.folder, check=True)
    return subprocess.run(["./a.out", *arguments], cwd=machine.folder, env=machine.env, capture_output=True, text=True, errors="replace", check=False)


def run_repro(machine, name, *more):
    write_repro(machine, name, *more)
    return build_and_run(machine)


def has_two_statements(line):
    code = re.sub(r'"(\\.|[^"\\])*"|//.*|^ \* .*|/\*.*|for \(.*\) \{', "", line)
    return bool(re.search(r"; *[^ \\]", code))


def save(machine, report):
    (machine.folder / "report.json").write_text(json.dumps(report))


@pytest.mark.parametrize(
    "action, shown",
    [("error", "got -5"), ("wrong-data", "got 0x"), ("crash", "signal 11"), ("exit", "exit status 0"), ("hang", "signal 14"), ("lose-context", "got -5")],
)
def test_it_shows_the_fault_until_the_driver_is_mended(machine, action, shown):
    figures = {**MODEST, "CL_DEVICE_NAME": HOSTILE_NAME}
    machine.add("pocl").add_liar(device(figures, [fault(action, "local-memory", 32 * KIB - 4)]))
    report = machine.report("-d", "liar", "--probe", "local-memory", "--timeout", "1" if action == "hang" else "60")
    report["options"]["timeout"] = 0.1 if action == "hang" else 60
    save(machine, report)
    faulty = run_repro(machine, "local-memory")
    assert faulty.returncode == 1 and shown in faulty.stdout
    assert f"| {HOSTILE_NAME} | liar | driver " in faulty.stdout

    report["options"]["timeout"] = 60
    save(machine, report)
    machine.add_liar(device(figures))
    assert run_repro(machine, "local-memory").returncode == 0
    machine.add_liar(device(figures), info={"CL_PLATFORM_NAME": "another driver"})
    absent = build_and_run(machine)
    assert absent.returncode == 2 and f"| {HOSTILE_NAME} | another driver | driver " in absent.stdout
    assert "| Portable Computing Language | driver " in absent.stdout
    assert build_and_run(machine, "another driver").returncode == 0


@pytest.mark.parametrize("on_pci", [False, True])
def test_it_tells_identical_cards_apart(machine, on_pci):
    def card(bus, faults=()):
        where = {"CL_DEVICE_EXTENSIONS": "cl_khr_pci_bus_info", 0x410F: struct.pack("4I", 0, bus, 0, 0)}
        return device(where if on_pci else {}, faults)

    good, bad = card(1), card(2, [fault("skip", matching="long_loop")])
    machine.add_liar(good, bad)
    machine.run("-d", "0:1", "--probe", "long-loop", "-o", "report.json")
    if on_pci:
        machine.add_liar(bad, good)
    done = run_repro(machine, "long-loop/100000")
    assert done.returncode == 1 and done.stdout.startswith("On 0:0 " if on_pci else "On 0:1 ")


def worker_calls(machine):
    """The recorded calls of each process, in order. The recording starts again."""
    path = machine.folder / "calls.txt"
    by_process = {}
    for line in path.read_text().splitlines():
        process, call = line.split(" ", 1)
        by_process.setdefault(process, []).append(call)
    path.unlink()
    return list(by_process.values())


def as_failed(report, failure):
    """Every case and limit that ran, written into the report as a failure."""
    [only] = devices_of(report)
    for case in cases_of(only).values():
        if case["result"] != "unsupported":
            case["failure"] = failure
    for limit in only["limits"]:
        limit["failure"] = {**failure, "size": limit["works"]} if limit["works"] else None
    return report


@pytest.mark.parametrize(
    "driver, probes",
    [("pocl", "features"), ("pocl", "compiler"), ("pocl", "powers/sqrt-double,integer-functions/clz-char,half-storage/vstore_half-float"), with_driver("intel", "fp16,fp-denormals,fp-fma,fp-rounding,cl-std,sub-groups,generic-address-space,integer-dot-product,spir-v")],
)
def test_every_cases_program_makes_the_workers_calls_and_ends_as_the_case_did(machine, driver, probes):
    machine.add_liar(calls=str(machine.folder / "calls.txt"), behind=DRIVERS[driver][0])
    report = machine.report("--probe", probes, "--fresh-workers")
    made_by_workers = worker_calls(machine)
    results = {name: case["result"] for name, case in cases_of(devices_of(report)[0]).items() if case["result"] not in ("unsupported", "not-run")}
    assert len(results) >= 2
    # As if from another version of the driver, so that `repro` reduces no generated kernel on this one.
    devices_of(report)[0]["properties"]["CL_DRIVER_VERSION"] = "another"
    save(machine, as_failed(report, {"kind": "crash"}))
    for name, result in results.items():
        done = run_repro(machine, name)
        assert done.returncode == (0 if result in ("works", "ignored") else 1), (name, done.stdout)
        [calls] = worker_calls(machine)
        # After a failed call, a worker goes on to see whether its context still works.
        assert calls in [made[: len(calls)] if result == "broken" else made for made in made_by_workers], name


@pytest.mark.parametrize("arguments", [["--probe", "limits"], ["--probe", "allocation,local-static", "--thorough"], ["--probe", "constant-total,total-memory", "--beyond"]])
def test_every_limits_program_makes_the_workers_calls_and_passes_on_a_healthy_driver(machine, arguments):
    machine.add_liar(device(MODEST), calls=str(machine.folder / "calls.txt"))
    report = machine.report(*arguments, "--memory-budget", "9M", "--fresh-workers")
    made_by_workers = worker_calls(machine)
    save(machine, as_failed(report, {"kind": "crash"}))
    tried = [limit["probe"] for limit in devices_of(report)[0]["limits"] if limit["works"]]
    assert len(tried) >= 2
    for name in tried:
        done = run_repro(machine, name)
        assert (done.returncode, done.stdout.splitlines()[-1]) == (0, "passed"), (name, done.stdout)
        [calls] = worker_calls(machine)
        assert calls in made_by_workers, name


@pytest.mark.parametrize("failure", [{"kind": "crash"}, {"kind": "error", "call": "clBuildProgram"}])
def test_every_program_is_plain_c_even_on_a_large_card_with_a_twin(machine, failure):
    """No trial runs: the device says that it is not available. Every case gets a program, advertised or not."""
    large = {"CL_DEVICE_AVAILABLE": False, "CL_DEVICE_MAX_MEM_ALLOC_SIZE": 35 * GIB, "CL_DEVICE_GLOBAL_MEM_SIZE": 140 * GIB,
             "CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE": 4 * GIB, "CL_DEVICE_MAX_READ_IMAGE_ARGS": 480, "CL_DEVICE_MAX_SAMPLERS": 480,
             "CL_DEVICE_MAX_CONSTANT_ARGS": 1023, "CL_DEVICE_MAX_PARAMETER_SIZE": 32 * KIB - 4, "CL_DEVICE_IMAGE_MAX_BUFFER_SIZE": 2 * GIB}
    machine.add_liar(device(large), device(large))
    everyday = cases_of(devices_of(machine.report("-d", "0:1"))[0])
    report = machine.report("-d", "0:1", "--beyond", "--deep")
    [only] = devices_of(report)
    sizes = {"constant-program": MIB - 4, "private-memory": MIB - 4, "private-memory-group": MIB - 4, "constant-total": 8 * GIB - 4, "total-memory": 130 * GIB - 4}
    limits = [limit for limit in only["limits"] if limit["verdict"] != "unsupported"]
    for limit in limits:
        limit["failure"] = {**failure, "size": sizes.get(limit["probe"], limit["reported"])}
    for case in cases_of(only).values():
        case["failure"] = failure
        assert case["clause"], case["id"]
    # Deep cases are many and alike, so the first and the last of each probe stand for the rest.
    for feature in only["features"]:
        feature["cases"] = [case for case in feature["cases"] if case["id"] in everyday or case in (feature["cases"][0], feature["cases"][-1])]
    save(machine, report)
    names = [*cases_of(only), *(limit["probe"] for limit in limits)]
    assert len(names) > 150
    for number, name in enumerate(names):
        program = write_repro(machine, name)
        assert [line for line in program.splitlines() if len(line) > 100 or has_two_statements(line)] == [], name
        (machine.folder / "repro.c").rename(machine.folder / f"{number}.c")
    # With -Wall and -Werror, a function or a variable that the program does not need is an error too.
    subprocess.run(["cc", *STRICT, "-S", *(f"{number}.c" for number in range(len(names)))], cwd=machine.folder, check=True)


@pytest.mark.parametrize(
    "lie, subject, shown",
    [({"CL_DEVICE_MAX_WRITE_IMAGE_ARGS": 2}, "CL_DEVICE_MAX_WRITE_IMAGE_ARGS", "2\n"), ({"CL_DEVICE_VERSION": "banana"}, "CL_DEVICE_VERSION", "banana\n"),
     ({"CL_DEVICE_LOCAL_MEM_SIZE": cue("error", code=-30)}, "CL_DEVICE_LOCAL_MEM_SIZE", "got -30"),
     ({"CL_DEVICE_LOCAL_MEM_SIZE": struct.pack("I", 65536)}, "CL_DEVICE_LOCAL_MEM_SIZE", "expected 8 bytes, got 4"),
     ({"CL_DEVICE_LOCAL_MEM_SIZE": cue("crash")}, "CL_DEVICE_LOCAL_MEM_SIZE", "signal 11")],
)
def test_a_finding_about_a_query_has_a_program_too(machine, lie, subject, shown):
    machine.add_liar(device(lie))
    machine.run("info", "-o", "report.json")
    faulty = run_repro(machine, subject, "--finding")
    assert faulty.returncode == 1 and shown in faulty.stdout
    machine.add_liar(device())
    assert build_and_run(machine).returncode == 0


@pytest.mark.parametrize(
    "change, status, words",
    [({"probe_revision": 999}, 0, "has changed"), ({"failure": {"kind": "error", "size": 1 << 60}}, 2, "never tries"),
     ({"failure": {"kind": "error", "size": 1}}, 2, "never tries"), ({"failure": None, "verdict": "partial"}, 2, "no failed trial")],
)
def test_a_report_that_cannot_give_the_same_trial_says_so(machine, change, status, words):
    machine.add_liar(device({"CL_DEVICE_LOCAL_MEM_SIZE": MIB // 32}, [fault("error", "local-memory", MIB // 32 - 4)]))
    report = machine.report("--probe", "local-memory")
    devices_of(report)[0]["limits"][0].update(change)
    save(machine, report)
    assert words in machine.run("repro", "report.json", "--probe", "local-memory", status=status).stderr
