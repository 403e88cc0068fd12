"""`watch` finds out for itself what went wrong, and replaces no file of the program's."""

import json
import signal
import subprocess

import pytest
from machine import GPU, ROOT, device, devices_of, fault
from test_watch import watch, words

DEEP = """
__kernel void k(__global int *out) {
  int rows[8192];
  for (int i = 0; i < 8192; i++) rows[i] = out[i % 7] + i;
  barrier(CLK_LOCAL_MEM_FENCE);
  out[get_global_id(0)] = rows[out[1] & 8191];
}
"""
PLAIN = "__kernel void k(__global int *out) { out[0] = 1; }"


@pytest.fixture(scope="module")
def launcher(tmp_path_factory):
    program = tmp_path_factory.mktemp("launcher") / "launcher"
    subprocess.run(["cc", ROOT / "tests/watch/launcher.c", "-o", program, "-l:libOpenCL.so.1"], check=True)
    return program


def probes_run(machine):
    report = json.loads((machine.folder / "needs.json").read_text())
    return [limit["probe"] for one in devices_of(report) for limit in one.get("limits", [])]


@pytest.mark.slow
def test_a_thread_stack_that_overflows_is_confirmed_and_told_first_and_once(machine, launcher):
    machine.add("pocl").command[:0] = ["prlimit", f"--stack={1 << 20}"]
    done, seen = watch(machine, "--timeout", 600, "--", launcher, DEEP, 2048, 1, 0, status=-signal.SIGSEGV)
    [suspect] = seen["stops"][0]["suspects"]
    assert (suspect["likelihood"], suspect["need"]["resource"]) == ("likely", "private-memory")
    assert "thread stack" in suspect["message"] and "Launch it in groups of 16 or fewer" in suspect["advice"]
    assert probes_run(machine) == ["private-memory-group"]
    said = words(done.stderr)
    assert "SIGSEGV. Why it stopped likely cause: private-memory in k" in said and said.count("To do:") == 1
    watch(machine, "--", launcher, DEEP, 16, 1, 0)


def test_no_probe_past_a_limit_is_run_on_a_gpu(machine, launcher):
    machine.add_liar(device({"CL_DEVICE_TYPE": GPU}, [fault("crash")]))
    done, seen = watch(machine, "--", launcher, DEEP, 2048, 1, 0, status=-signal.SIGSEGV)
    assert [one["likelihood"] for one in seen["stops"][0]["suspects"]] == ["possible"]
    assert len(machine.launches()) == 1 and "thread stack" not in words(done.stderr)


@pytest.mark.parametrize("options", [[], ["--record", "run.zip"]])
@pytest.mark.parametrize("kept, told", [(999, []), (1200, ["events"])])
def test_objects_that_pile_up_are_told(machine, launcher, options, kept, told):
    _, seen = watch(machine.add("pocl"), *options, "--", launcher, PLAIN, 1, 1500, kept)
    assert [problem["subject"] for problem in seen["problems"]] == told
    for problem in seen["problems"]:
        assert problem["id"] == "kernel-unreleased-objects"
        assert problem["message"] == "The program made 1,500 events, and 1,200 were never released."


def test_a_driver_that_loads_only_outside_the_program_is_explained(machine, launcher):
    """The program brings an older version of a library that the driver needs."""
    def make(name, *options):
        subprocess.run(["cc", "-shared", "-fPIC", "-o", name, *options], cwd=machine.folder, check=True)

    (machine.folder / "part.c").write_text("int part;")
    (machine.folder / "driver.c").write_text("extern int part; int *used = &part;")
    for version in ("OLD", "NEW"):
        (machine.folder / "versions").write_text(version + " { part; };")
        make(f"{version}.so", "part.c", "-Wl,--version-script=versions,-soname,libpart.so")
    (machine.folder / "NEW.so").rename(machine.folder / "libpart.so")
    make("driver.so", "driver.c", "libpart.so", "-Wl,-rpath,$ORIGIN,--no-as-needed", "-l:libpocl.so.2")
    machine.add_icd("driver", machine.folder / "driver.so")

    watch(machine, "--", launcher, PLAIN, 1, 1, 0)
    script = 'LD_PRELOAD="$LD_PRELOAD:./OLD.so" exec "$@"'
    done, seen = watch(machine, "--", "sh", "-c", script, "sh", launcher, PLAIN, 1, 1, 0, status=1)
    [failed] = seen["failed_calls"]
    assert failed["call"] == "clGetPlatformIDs" and "version `NEW' not found" in failed["log"]
    assert "clprobe finds Portable Computing Language" in words(done.stderr)
    assert "version `NEW' not found" in words(done.stderr)


def test_a_loader_that_looks_elsewhere_is_explained(machine, launcher):
    (machine.add("pocl").folder / "empty").mkdir()
    done, seen = watch(machine, "--", "env", "OCL_ICD_VENDORS=empty", launcher, PLAIN, 1, 1, 0, status=1)
    assert [call["log"] for call in seen["failed_calls"]] == ["libpocl.so.2: it loads\n"]
    assert "does not look for it" in words(done.stderr)


@pytest.mark.parametrize("name", ["x.txt", "x", "x.md", "x.html", "x.log"])
def test_only_an_earlier_report_is_replaced(machine, name):
    machine.run("watch", "-o", name, "--", "false", status=1)
    machine.run("watch", "-o", name, "--", "true")
    assert "status 0" in (machine.folder / name).read_text()
    (machine.folder / name).write_text("1 2 3\n")
    assert "it is no report" in machine.run("watch", "-o", name, "--", "touch", "ran", status=2).stderr
    assert (machine.folder / name).read_text() == "1 2 3\n" and not (machine.folder / "ran").exists()


def test_a_file_that_the_program_writes_stays_and_the_report_goes_beside_it(machine):
    (machine.folder / "app").write_text("echo results > x.json")
    (machine.folder / "x-2.json").write_text("older")
    done = machine.run("watch", "-o", "x.json", "--", "sh", "app", status=2)
    assert [(machine.folder / name).read_text() for name in ("x.json", "x-2.json")] == ["results\n", "older"]
    assert "x-3.json" in done.stderr and machine.report("show", "x-3.json", status=None)["watch"]["exit_status"] == 0
