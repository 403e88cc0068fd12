"""`clprobe bench` on real drivers. Nothing here depends on how long a kernel takes."""

import json
import re

import pytest
from machine import BUILD, GPU, MIB, Machine, by_probe, device, devices_of, fault

# No deadline may drop an experiment, however long this machine takes to compile it.
QUICK = ("--sample-time", "0", "--memory-budget", "3MiB", "--timeout", "1000")

CONCLUSIONS = {
    "memory-spaces": [
        "local-memory", "constant-argument", "caches", "constant-table", "argument-scatter",
        "table-scatter", "global-bandwidth", "private-size", "private-index",
    ],
    "function-calls": ["function", "always-inline", "noinline", "const-restrict"],
    "vector-widths": ["arithmetic-width", "load-width"],
}

# The start of the names of each benchmark's timed kernels.
TIMED = {
    "memory-spaces": ["chase_", "read_", "stream_", "private_"],
    "function-calls": ["call_"],
    "vector-widths": ["arithmetic_", "stream_"],
}


def bench(machine, probe, *more):
    [only] = devices_of(machine.report("bench", "--probe", probe, *QUICK, *more))
    [benchmark] = only["benchmarks"]
    return benchmark, only


def clock_that_works(owner):
    return "device" if by_probe(owner["features"])["profiling-timer"]["result"] == "works" else "host"


@pytest.fixture(scope="module")
def benched(tmp_path_factory):
    """One whole run, through a driver that tells no lies but keeps a journal."""
    machine = Machine(tmp_path_factory.mktemp("bench"), BUILD / "driver-cache")
    machine.add_liar()
    table = machine.run("bench", *QUICK, "-o", "bench.json").stdout
    return machine, table, json.loads((machine.folder / "bench.json").read_text())


def test_a_whole_run_is_measured_saved_and_shown(benched):
    machine, table, report = benched
    [only] = devices_of(report)
    assert {b["probe"]: [c["id"] for c in b["conclusions"]] for b in only["benchmarks"]} == CONCLUSIONS
    experiments = [each for benchmark in only["benchmarks"] for each in benchmark["experiments"]]
    for measurement in (each for experiment in experiments for each in experiment["measurements"]):
        value, samples = measurement["value"], measurement["samples"]
        assert min(samples) <= value["low"] <= value["median"] <= value["high"] <= max(samples)
        assert measurement["comparison"] is None or measurement["comparison"]["control"]["median"] > 0
    assert {benchmark["clock"] for benchmark in only["benchmarks"]} == {clock_that_works(only)}
    assert max(each["measures"].get("total-memory", 0) for each in machine.launches()) <= 3 * MIB

    assert max(map(len, table.splitlines())) <= 100
    assert machine.run("show", "bench.json").stdout == table
    page = machine.run("show", "bench.json", "--format", "html").stdout
    curves = [each for each in experiments if each["measurements"][0]["size"]]
    assert page.count("<svg") == len(curves) == 3
    assert page.count('class="bar ') == sum(len(each["measurements"]) for each in experiments if each not in curves)
    assert "| float16 |" in machine.run("show", "bench.json", "--format", "markdown").stdout


def test_a_ratio_is_that_of_the_medians_in_the_table(machine):
    contrast = {"baseline": "slow", "speedup": {"median": 2, "low": 1.5, "high": 4}, "difference": "faster"}
    bars = [{"variant": "slow", "value": {"median": 10}},
            {"variant": "quick", "value": {"median": 30}, "comparison": contrast}]
    benchmarks = [{"experiments": [{"unit": "GB/s", "measurements": bars}]}]
    saved = {"schema_version": 1, "platforms": [{"devices": [{"id": "0:0", "benchmarks": benchmarks}]}]}
    assert "3.00x faster than slow" in machine.run("show", "-", input=json.dumps(saved)).stdout


def test_text_and_numbers_from_a_file_stay_harmless(benched):
    machine, _, report = benched
    report = json.loads(json.dumps(report))
    markup = "<img src=x>\x1b[2J" * 20
    for benchmark in devices_of(report)[0]["benchmarks"]:
        benchmark["probe"] = markup
        benchmark["conclusions"][0].update(id=markup, message=markup, advice=markup)
        for experiment in benchmark["experiments"]:
            experiment.update(title=markup, unit=markup)
            experiment["measurements"][0].update(variant=markup, value={"median": -1, "low": 0, "high": 1e308})
    (machine.folder / "odd.json").write_text(json.dumps(report))
    for form in ("table", "markdown", "html"):
        shown = machine.run("show", "odd.json", "--format", form).stdout
        assert "\x1b" not in shown
        if form == "table":
            assert max(map(len, shown.splitlines())) <= 100
        else:
            assert not re.search(r"(?<!\\)<img", shown)


def test_a_slow_device_gets_shorter_curves_and_every_conclusion(machine):
    """Its timer fails, so the host's clock sees each launch take as long as a loaded machine would."""
    machine.add_liar(device(faults=[fault("slow", matching="chase_", milliseconds=25)], timer_divisor=1000))
    benchmark, _ = bench(machine, "memory-spaces")
    assert len({each["size"] for each in benchmark["experiments"][0]["measurements"]}) == 1
    assert [each["id"] for each in benchmark["conclusions"]] == CONCLUSIONS["memory-spaces"]


@pytest.mark.parametrize("action", ["skip", "wrong-data"])
@pytest.mark.parametrize("probe", TIMED)
def test_kernels_that_do_not_do_their_work_give_no_conclusion(machine, probe, action):
    # Wrong data shows in what is read after the last launch, which is often the check's own.
    kernels = TIMED[probe] + (["check_results"] if action == "wrong-data" else [])
    machine.add_liar(device(faults=[fault(action, matching=name) for name in kernels]))
    benchmark, only = bench(machine, probe)
    assert benchmark["conclusions"] == []
    assert {each["failure"]["kind"] for each in benchmark["experiments"]} == {"wrong-data"}
    assert not any(each["measurements"] for each in benchmark["experiments"])
    assert not [each for each in only["findings"] if each["subject"] == probe]


def test_a_loop_cut_short_costs_only_its_own_conclusion(machine):
    machine.add_liar(device(rewrite={"++step) { TIMES##repeats": "step += 2) { TIMES##repeats"}))
    benchmark, _ = bench(machine, "vector-widths")
    assert benchmark["experiments"][0]["failure"]["kind"] == "wrong-data"
    assert [each["id"] for each in benchmark["conclusions"]] == ["load-width"]


def test_a_crash_on_a_gpu_ends_its_trials(machine):
    machine.add_liar(device(info={"CL_DEVICE_TYPE": GPU}, faults=[fault("crash", matching="arithmetic_")]))
    benchmark, _ = bench(machine, "vector-widths")
    crashed, after = benchmark["experiments"]
    assert crashed["failure"]["kind"] == "crash"
    assert "stopped after a fault" in after["reason"]
    assert machine.launches()[-1]["action"] == "crash"


def test_rusticl_is_timed_by_a_clock_that_works(machine):
    benchmark, only = bench(machine.add("rusticl"), "function-calls")
    assert benchmark["clock"] == clock_that_works(only)
    assert len(benchmark["conclusions"]) == 4


def test_too_small_a_budget_launches_no_benchmark(machine):
    machine.add_liar()
    table = machine.run("bench", "--memory-budget", "1MiB").stdout
    assert "the memory budget or the allocation limit is too small" in table
    assert "No conclusions." in table
    assert "check_results" not in {each["kernel"] for each in machine.launches()}


@pytest.mark.parametrize(
    ("arguments", "status", "text"),
    [
        (["--probe", "fp64"], 2, "is not a benchmark"),
        (["--probe", "function-calls", "--skip", "function-calls"], 2, "no benchmark to run"),
        (["--sample-time", "-1"], 2, "is not a number of seconds"),
        ([], 3, "No OpenCL device"),
    ],
)
def test_nothing_to_run(machine, arguments, status, text):
    done = machine.run("bench", *arguments, status=status)
    assert text in done.stdout + done.stderr
