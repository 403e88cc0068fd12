"""`fuzz`, mostly on Oclgrind, which is quick and checks what a kernel does.

Without its optimiser Oclgrind gets every generated kernel right, and a macro plants a miscompilation.
"""

import json
import signal
import subprocess

import pytest
from machine import GPU, cue, device, devices_of, findings_of, wait_for
from test_real_drivers import check_schema

WRONG_FMA = "-Dfma(a,b,c)=((a)*(b)-(c))"


def on_oclgrind(machine, *options):
    machine.add("oclgrind").env["OCLGRIND_BUILD_OPTIONS"] = " ".join(("-cl-opt-disable", *options))
    return machine


def fuzzed(report):
    [only] = report["fuzz"]["devices"]
    return only


def kernels_launched(machine):
    return [each["kernel"] for each in machine.launches() if each["kernel"].startswith("random_")]


def test_oclgrind_sees_no_race_and_no_other_answer(machine):
    log = machine.folder / "oclgrind.log"
    on_oclgrind(machine).env.update(OCLGRIND_DATA_RACES="1", OCLGRIND_LOG=str(log))
    result = fuzzed(machine.report("fuzz", "--seed", 11, "--kernels", 300, "--time", 3000))
    # It has no sub-groups.
    assert result["passed"] > 270
    assert (result["failed"], result["undecided"], result["faults"]) == (0, 0, [])
    assert log.read_text() == ""


def test_that_check_sees_kernels_without_their_barriers(machine):
    log = machine.folder / "oclgrind.log"
    on_oclgrind(machine, "-Dbarrier(fences)=").env.update(OCLGRIND_DATA_RACES="1", OCLGRIND_LOG=str(log))
    machine.env["OCLGRIND_MAX_ERRORS"] = "1"
    _, only = machine.probe("generated-kernels", "--skip", "smoke")
    assert findings_of(only, "feature-broken", "generated-kernels")
    process = machine.start("fuzz", "--time", 3000)
    wait_for(lambda: "data race" in log.read_text(errors="replace"))
    process.terminate()
    process.communicate()


def test_a_planted_miscompilation_is_reduced_and_kept(machine):
    on_oclgrind(machine, WRONG_FMA)
    table = machine.run("fuzz", "--kernels", 40, "--time", 3000, "--keep", "my faults", "-o", "fuzz.json", status=1)
    report = json.loads((machine.folder / "fuzz.json").read_text())
    check_schema(report)
    result = fuzzed(report)
    assert all("fma" in each["shape"] and len(each["source"].splitlines()) <= 25 for each in result["faults"])
    assert sum(each["kernels"] for each in result["faults"]) == result["failed"] > len(result["faults"])
    kept = sorted(path.name for path in (machine.folder / "my faults").iterdir())
    assert kept == sorted(each["probe"] + ".cl" for each in result["faults"])
    assert machine.run("show", "fuzz.json").stdout == table.stdout

    fault = result["faults"][0]
    with_file = ("--probe-file", fault["file"])
    assert f"--probe-file '{fault['file']}'" in table.stdout
    machine.run("check", *with_file, "--probe", fault["probe"], "-o", "again.json", status=1)
    bug = machine.run("show", "again.json", *with_file, "--finding", fault["probe"]).stdout
    assert "wrong results" in bug and "fma(" in bug
    assert machine.run("repro", "fuzz.json", *with_file, "--probe", fault["probe"], "-o", "repro.c").stderr == ""
    subprocess.run(["cc", "repro.c", "-lOpenCL"], cwd=machine.folder, check=True)

    def reproducer():
        return subprocess.run(["./a.out"], cwd=machine.folder, env=machine.env, capture_output=True, check=False)

    assert reproducer().returncode == 1
    on_oclgrind(machine)
    assert reproducer().returncode == 0
    [mended] = devices_of(machine.report("audit", *with_file, "--probe", fault["probe"]))
    assert [each["result"] for each in mended["features"]] == ["works"]


def test_ctrl_c_keeps_what_was_found(machine):
    temporary = machine.folder / "tmp"
    temporary.mkdir()
    on_oclgrind(machine, WRONG_FMA).env["TMPDIR"] = str(temporary)
    process = machine.start("fuzz", "--time", 3000, "--keep", "kept", "--json")
    wait_for(lambda: list(machine.folder.glob("kept/fuzz-*.cl")))
    process.send_signal(signal.SIGINT)
    report = json.loads(process.communicate()[0])
    assert (process.returncode, report["complete"]) == (130, False)
    files = {machine.folder / each["file"] for each in fuzzed(report)["faults"]}
    assert files == set(machine.folder.glob("kept/*")) and not list(temporary.iterdir())


def test_a_crash_on_a_gpu_ends_its_trials_and_is_kept_whole(machine):
    machine.add_liar(device({"CL_DEVICE_TYPE": GPU}, [cue("crash", matching="random_")]))
    report = machine.report("fuzz", "--time", 3000, "--kernels", 8, "--batch", 8, "--keep", "kept", status=1)
    [fault] = fuzzed(report)["faults"]
    assert kernels_launched(machine) == [fault["probe"].replace("fuzz-", "random_")]
    assert findings_of(devices_of(report)[0], "device-fault", fault["probe"])

    # The next search finds the same kernel, and spares what the user has added to its file.
    kept = machine.folder / fault["file"]
    edited = kept.read_text() + "// Reported to the vendor\n"
    kept.write_text(edited)
    [again] = fuzzed(machine.report("fuzz", "--time", 3000, "--kernels", 1, "--keep", "kept", status=1))["faults"]
    assert again["file"] == fault["file"] and kept.read_text() == edited


def test_a_failure_that_does_not_repeat_is_no_fault(machine):
    once = cue("wrong-data", matching="random_", once=str(machine.folder / "struck"))
    machine.add_liar(device(faults=[once]))
    result = fuzzed(machine.report("fuzz", "--time", 3000, "--kernels", 2))
    assert (result["passed"], result["failed"], result["undecided"], result["faults"]) == (1, 0, 1, [])


def test_seeds_name_different_kernels_and_leave_the_cache_alone(machine):
    machine.add_liar()
    machine.env["XDG_CACHE_HOME"] = str(machine.folder / "cache")
    for seed in (1, 2, 1):
        machine.run("fuzz", "--time", 3000, "--kernels", 1, "--seed", seed)
    first, second, first_again = kernels_launched(machine)
    assert first == first_again != second
    assert list(machine.folder.glob("cache/pocl/kcache")) and not list(machine.folder.glob("cache/**/random_*"))


def test_a_device_on_which_nothing_was_tried_does_not_pass(machine):
    machine.add_liar(device({"CL_DEVICE_COMPILER_AVAILABLE": False}))
    assert "No kernel was tried" in machine.run("fuzz", status=3).stdout


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("--time", "soon"), "not a number of seconds"),
        (("--kernels", "0"), "from 1 to"),
        (("--keep", "file/faults"), "cannot make the folder file/faults"),
    ],
)
def test_bad_usage_is_refused_before_the_search(machine, arguments, cause):
    (machine.folder / "file").write_text("")
    assert cause in machine.run("fuzz", *arguments, status=2).stderr
