"""`watch`: a program runs as it would without it, and its needs and its death are told."""

import json
import os
import signal
import subprocess
import sys
import tomllib

import jsonschema
import pytest
from machine import CLPROBE, GIB, GPU, KIB, ROOT, device, devices_of, fault, wait_for
from test_real_drivers import closed

PROGRAMS = ROOT / "tests/watch"
SCHEMA = closed(json.loads((ROOT / "docs/report.schema.json").read_text()))
PASTE = """Platform Name                                   Example
Number of devices                                 1
  Device Name                                     Small Card
  Device Version                                  OpenCL 1.2
  Device Type                                     GPU
  Max constant buffer size                        65536 (64KiB)
  Device Extensions                               cl_khr_icd
"""


@pytest.fixture(scope="session")
def scenes(tmp_path_factory):
    """tests/watch/scenes.c, as a program that links the loader and as one that opens it."""
    folder = tmp_path_factory.mktemp("scenes")
    for name, flag in {"linked": "-l:libOpenCL.so.1", "opened": "-DOPENED"}.items():
        subprocess.run(["cc", PROGRAMS / "scenes.c", "-o", folder / name, flag, "-ldl", "-lpthread"], check=True)
    return folder


def watch(machine, *words, status=0, **more):
    """The finished process, and the `watch` of the report that it left in needs.json."""
    done = machine.run("watch", "-o", "needs.json", *words, status=status, **more)
    report = json.loads((machine.folder / "needs.json").read_text())
    jsonschema.validate(report, SCHEMA)
    return done, report["watch"]


def alone(machine, *command):
    return subprocess.run(command, env=machine.env, cwd=machine.folder, capture_output=True, text=True, check=False)


def amounts(owner):
    return {need["resource"]: need["amount"] for need in owner["needs"]["amounts"]}


def words(text):
    return " ".join(text.split())


def test_arguments_streams_and_status_pass_through(machine):
    script = 'cat; printf "%s|" "$@"; echo own >&2; exit 7'
    done, seen = watch(machine, "--", "sh", "-c", script, "sh", "a b", "", "--", "--help", status=7, input="in\n")
    assert done.stdout == "in\na b||--|--help|"
    assert done.stderr.startswith("own\n") and "No OpenCL call was seen" in done.stderr
    assert (seen["command"], seen["exit_status"], seen["processes"], seen["targets"]) == ("sh", 7, 0, [])


def test_no_call_is_never_a_fit(machine):
    (machine.folder / "paste.txt").write_text(PASTE)
    done, seen = watch(machine, "--for", "paste.txt", "--", "true")
    assert [target["fit"] for target in seen["targets"]] == ["undecided"]
    assert "fits" not in done.stderr
    assert "no device" in machine.run("check", "--init", "needs.json", status=3).stderr


def test_the_command_inherits_what_clprobe_did(machine, scenes):
    machine.env["TMPDIR"] = str(machine.vendors)
    script = "grep -E '^Sig(Blk|Ign)' /proc/self/status; ls /proc/self/fd"
    for start in ["exec", "trap '' PIPE HUP; exec <&-; exec"]:
        plain = alone(machine, "sh", "-c", f'{start} "$@"', "sh", "sh", "-c", script)
        watched = alone(machine, "sh", "-c", f'{start} "$@"', "sh", CLPROBE, "watch", "--", "sh", "-c", script)
        assert watched.stdout == plain.stdout != ""
    assert machine.run("watch", "--", scenes / "opened", "lookups").stdout == "0\n1\n1\n1\n"
    assert list(machine.vendors.iterdir()) == []


def test_a_signal_to_clprobe_reaches_the_command(machine):
    script = "trap 'echo got; exit 5' USR1; echo ready; while :; do sleep 0.05; done"
    process = machine.start("watch", "--", "sh", "-c", script)
    assert process.stdout.readline() == "ready\n"
    process.send_signal(signal.SIGUSR1)
    assert (process.communicate()[0], process.returncode) == ("got\n", 5)


@pytest.mark.parametrize("arguments, message", [
    ([], "needs a command after --"),
    (["true"], "put -- before the command"),
    (["--", "./absent"], "cannot run ./absent: No such file"),
    (["--for", "absent.txt", "--", "touch", "ran"], "cannot read absent.txt"),
    (["-o", "no/folder.json", "--", "touch", "ran"], "no/folder.json"),
    (["-d", "gpu", "--", "touch", "ran"], "the command chooses its own"),
])
def test_bad_usage_is_refused_before_the_command_runs(machine, arguments, message):
    assert message in machine.run("watch", *arguments, status=2).stderr
    assert not (machine.folder / "ran").exists()


@pytest.mark.parametrize("program", ["linked", "opened"])
def test_needs_are_recorded(machine, scenes, program):
    done, seen = watch(machine.add("pocl"), "--", scenes / program, "needs")
    assert done.stdout == alone(machine, scenes / program, "needs").stdout == "44\n-49\n-49\n-49\n0\n"
    [kernel] = seen["kernels"]
    assert (kernel["needs"]["subject"], kernel["launches"]) == ("blend", 2)
    assert amounts(kernel) == {"constant-buffer": 100000, "constant-args": 2, "local-memory": 1024 + 2048,
                               "parameter-size": 4 * 8 + 16, "work-group": 16, "work-item-x": 16}
    assert kernel["not_known"] == ["private-memory"]  # PoCL gives every kernel the same figure
    assert [(one["name"], one["kind"]) for one in kernel["arguments"]] == [
        ("out", "global"), ("small", "constant"), ("table", "constant"), ("scratch", "local"), ("step", "value")]
    assert kernel["shapes"] == [{"global": [16], "local": [16]}, {"global": [4096], "local": [16]}]
    [used] = seen["devices"]
    assert amounts(used) == {"allocation": 1000000, "total-memory": 1256000, "image2d-width": 300, "image2d-height": 20}
    assert [image["format"] for image in used["needs"]["images"]] == ["CL_RGBA/CL_FLOAT"]
    good, bad = seen["builds"]
    assert (good["options"], good["built"], bad["built"]) == ("-cl-std=CL1.2", True, False)
    assert (good["needs"]["language"], good["needs"]["extensions"]) == ("CL1.2", ["cl_khr_fp64"])
    argument, build = seen["failed_calls"]
    assert [argument[key] for key in ("call", "code", "count", "kernel", "argument")] == ["clSetKernelArg", -49, 3, "blend", 9]
    assert build["call"] == "clBuildProgram" and "undeclared identifier '...'" in build["log"] and "no_such_name" in done.stderr
    assert [target["fit"] for target in seen["targets"]] == ["fits"] and seen["stops"] == []
    assert [problem["id"] for problem in seen["problems"]] == ["kernel-minimum-constant-buffer"]
    assert "a secret" not in json.dumps(seen)


def test_the_record_is_a_report(machine, scenes):
    (machine.add("pocl").folder / "paste.txt").write_text(PASTE)
    machine.run("watch", "-o", "before.json", "--", scenes / "linked", "needs")
    done, seen = watch(machine, "--for", "paste.txt", "--source", "--", scenes / "linked", "needs")
    assert "a secret" in seen["builds"][0]["source"]
    card = seen["targets"][1]
    assert (card["id"], card["fit"]) == ("Small Card", "does-not-fit")
    assert "work-group" in card["not_checked"] and "local-memory" not in card["not_checked"]  # 3 KiB is promised
    on_card = {problem["id"]: problem for problem in seen["problems"] if "Small Card" in problem["devices"]}
    assert "100,000 bytes in one __constant buffer in argument 2 (table)" in on_card["kernel-constant-buffer"]["message"]
    assert any("cl_khr_fp64" in problem["message"] for problem in on_card.values())

    assert machine.run("show", "needs.json").stdout in done.stderr
    assert machine.report("show", "needs.json")["watch"] == seen
    machine.run("diff", "needs.json", "needs.json")
    assert "kernel-constant-buffer (blend): error, was absent" in machine.run("diff", "before.json", "needs.json", status=1).stdout

    machine.run("check", "--init", "needs.json", "-o", "clprobe.toml")
    [required] = tomllib.loads((machine.folder / "clprobe.toml").read_text())["require"]
    assert (required["opencl"], required["extensions"]) == ("1.2", ["cl_khr_fp64"])
    assert (required["limits"]["constant-buffer"], required["limits"]["local-memory"]) == (100000, "3 KiB")
    assert "constant-buffer" in machine.run("check", "--policy", "clprobe.toml", "paste.txt", status=1).stdout


def test_a_constant_argument_is_found_by_a_second_build_or_said_to_be_unknown(machine, scenes):
    _, seen = watch(machine.add("pocl"), "--", scenes / "linked", "hidden")
    from_source, from_binary = seen["kernels"]
    assert (amounts(from_source)["constant-buffer"], amounts(from_source)["private-memory"]) == (5000, 2000)
    assert amounts(seen["builds"][0]) == {"constant-data": 12}
    assert seen["builds"][0]["needs"]["extensions"] == ["cl_khr_fp64"]
    assert "constant-buffer" in from_binary["not_known"]
    assert [build["options"] for build in seen["builds"]] == ["-DSPACE=...", "-w"]
    assert [target["fit"] for target in seen["targets"]] == ["undecided"]


def test_threads_and_children_are_followed_and_the_record_does_not_grow(machine, scenes):
    machine.add("pocl")
    script = f'{scenes}/linked threads 1 && {scenes}/opened threads 400 && stat -c %s "$CLPROBE_WATCH"/*'
    done, seen = watch(machine, "--", "sh", "-c", script)
    assert seen["processes"] == 4 and len(set(done.stdout.split())) == 1
    assert [kernel["launches"] for kernel in seen["kernels"]] == [5 * 401]
    assert amounts(seen["devices"][0])["total-memory"] <= 16
    assert [(call["call"], call["count"]) for call in seen["failed_calls"]] == [("clGetDeviceInfo", 2)]


def test_a_device_that_only_the_program_finds_is_judged_all_the_same(machine, scenes):
    _, seen = watch(machine, "--", "env", "OCL_ICD_VENDORS=libpocl.so.2", scenes / "linked", "launches")
    [found] = devices_of(json.loads((machine.folder / "needs.json").read_text()))
    assert found["properties"]["CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE"] >= 64 * KIB
    assert [(target["id"], target["fit"]) for target in seen["targets"]] == [(found["id"], "fits")]


def test_a_pyopencl_segfault_is_laid_at_its_kernel_and_argument(machine):
    pytest.importorskip("pyopencl")
    machine.add_liar(device({"CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE": 2 * GIB}, [fault("crash", "constant-buffer", 64 * KIB)]))
    command = ["--timeout", "120", "--", sys.executable, PROGRAMS / "refract.py"]
    done, seen = watch(machine, *command, status=-signal.SIGSEGV)
    assert done.stdout == "499776.0\n"
    [stop] = seen["stops"]
    assert [(call["call"], call["kernel"]) for call in stop["calls"]] == [("clEnqueueNDRangeKernel", "refract")]
    [suspect] = stop["suspects"]
    assert (suspect["likelihood"], suspect["kernel"], suspect["need"]["amount"]) == ("likely", "refract", 200000)
    assert suspect["need"]["detail"] == "in argument 1 (table)"
    assert [target["fit"] for target in seen["targets"]] == ["does-not-fit"]
    manual = words((ROOT / "docs/watch.md").read_text())
    assert words(done.stderr[done.stderr.index("was killed"):done.stderr.index("Not seen to finish")]) in manual
    assert done.stderr.count("To do:") == 1

    # The report holds the probe's result, so that it need not be run again.
    (machine.folder / "needs.json").rename(machine.folder / "audit.json")
    done, again = watch(machine, "--report", "audit.json", *command, status=-signal.SIGSEGV)
    assert again["stops"][0]["suspects"] == [suspect] and "To check" not in done.stderr


def test_a_limit_that_its_probe_clears_is_no_suspect(machine):
    pytest.importorskip("pyopencl")
    machine.add_liar(device(faults=[fault("crash", "constant-buffer", 64 * KIB, matching="refract")]))
    done, seen = watch(machine, "--timeout", "120", "--", sys.executable, PROGRAMS / "refract.py", status=-signal.SIGSEGV)
    assert seen["stops"][0]["suspects"] == [] and "ran the audit of constant-buffer" in done.stderr


def test_a_crash_in_a_binary_gets_no_guess(machine, scenes):
    silent = fault("error", at="call", matching="clGetKernelArgInfo", code=-19)
    machine.add_liar(device(faults=[fault("crash", "launch", 1), silent]))
    done, seen = watch(machine, "--sync", "--", scenes / "linked", "hidden", status=-signal.SIGSEGV)
    assert seen["stops"][0]["suspects"] == [] and "none found" not in done.stderr
    assert "No cause is known. Without the source of `hidden`" in words(done.stderr)


def test_a_probe_that_stopped_at_a_cards_first_crash_makes_the_cause_likely(machine):
    pytest.importorskip("pyopencl")
    claims = {"CL_DEVICE_TYPE": GPU, "CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE": 2 * GIB}
    machine.add_liar(device(claims, [fault("crash", "constant-buffer", 64 * KIB)]))
    _, seen = watch(machine, "--timeout", "120", "--", sys.executable, PROGRAMS / "refract.py", status=-signal.SIGSEGV)
    [suspect] = seen["stops"][0]["suspects"]
    assert suspect["likelihood"] == "likely" and "at 65,540 bytes, the driver crashed" in suspect["message"]
    assert suspect["advice"] == "Stay within 64 KiB, which the audit saw work."


def test_a_kill_leaves_the_unfinished_launches_and_accuses_no_limit(machine, scenes):
    done, seen = watch(machine.add("pocl"), "--", scenes / "linked", "two", 9, status=-signal.SIGKILL)
    [stop] = seen["stops"]
    assert [launch["kernel"] for launch in stop["launches"]] == ["count", "blend"]
    assert (seen["signal"], stop["calls"], stop["suspects"]) == ("SIGKILL", [], [])
    assert [target["fit"] for target in seen["targets"]] == ["undecided"]
    assert "--sync" in done.stderr and "No limit is suspect" in done.stderr and "none found" not in done.stderr


def test_sync_pins_a_late_fault_on_its_kernel(machine, scenes):
    machine.add_liar(device(faults=[fault("lose-context", matching="blend", then=fault("lose-context"))]))
    _, seen = watch(machine, "--", scenes / "linked", "two", status=1)
    assert [(call["call"], call["unfinished"]) for call in seen["failed_calls"]] == [("clFinish", 2)]
    _, seen = watch(machine, "--sync", "--", scenes / "linked", "two", status=1)
    assert [seen["failed_calls"][0][key] for key in ("call", "kernel", "unfinished")] == ["clFinish", "blend", 1]


def test_sync_does_not_wait_for_a_user_event_and_an_event_shows_the_end(machine, scenes):
    done, seen = watch(machine.add("pocl"), "--sync", "--", scenes / "linked", "gated", status=-signal.SIGKILL)
    assert seen["stops"] == [] and "No OpenCL call or launch was under way" in done.stderr


def test_a_hang_is_named_while_it_lasts(machine, scenes):
    script = f"trap '' TERM; exec {scenes}/linked gated 0"
    with open(machine.folder / "log", "w") as log:
        process = machine.add("pocl").start("watch", "--", "sh", "-c", script, stderr=log)
    try:
        assert process.stdout.readline() == "waiting\n"
        process.terminate()
        wait_for(lambda: "kill -KILL" in (machine.folder / "log").read_text())
        said = (machine.folder / "log").read_text()
        assert "still in clWaitForEvents, with count unfinished" in said
        os.kill(int(said.split("kill -KILL")[1].split()[0]), signal.SIGKILL)
        assert process.wait(120) == -signal.SIGKILL
    finally:
        process.kill()
    said = (machine.folder / "log").read_text()
    assert "interrupted by SIGTERM, and was killed by SIGKILL" in said and "It was in clWaitForEvents" in said
