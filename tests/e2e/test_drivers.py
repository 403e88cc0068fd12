"""Finding drivers, and outliving them."""

import json
import os
import pty
import signal
import subprocess
from pathlib import Path

import pytest
from machine import CLPROBE, cue, device, devices_of, fault, findings_of, wait_for

QUICK = ("--probe", "smoke")


def group_members(group):
    """The live processes of a process group."""
    members = []
    for stat in Path("/proc").glob("[0-9]*/stat"):
        try:
            state, _, its_group = stat.read_text().rpartition(")")[2].split()[:3]
        except OSError:
            continue
        members += [stat] if int(its_group) == group and state != "Z" else []
    return members


@pytest.mark.parametrize(
    "cues, status, words",
    [
        ({"on_load": cue("crash")}, "crash", ["SIGSEGV", "loading"]),
        ({"on_list": cue("crash")}, "crash", ["SIGSEGV", "clGetPlatformIDs"]),
        ({"on_devices": cue("exit")}, "crash", ["exit status 0"]),
        ({"on_list": cue("hang")}, "hang", ["clGetPlatformIDs"]),
    ],
)
def test_a_dying_driver_is_named_and_the_others_are_audited(machine, cues, status, words):
    library = machine.add("pocl").add_liar(**{when: {**what, "say": "\x1b[2Jfarewell"} for when, what in cues.items()})
    done = machine.run(*QUICK, "--timeout", "1", "--json", "--keep-identifiers")
    report = json.loads(done.stdout)
    [driver] = [each for each in report["drivers"] if each["library"] == library]
    assert driver["status"] == status and all(word in driver["detail"] for word in words)
    assert "farewell" in driver["log"] and done.stderr == ""
    assert [finding["severity"] for finding in findings_of(report, subject=library)] == ["error"]
    assert [each["features"][0]["result"] for each in devices_of(report)] == ["works"]
    assert "\x1b" not in machine.run(*QUICK, "--timeout", "1").stdout


@pytest.mark.parametrize("library, cause", [("libgone.so.1", "cannot open shared object"), ("libm.so.6", "not an OpenCL driver"), ("", "names no library")])
def test_a_driver_that_does_not_load_is_a_warning_with_its_cause(machine, library, cause):
    machine.add_icd("bad", library)
    report = machine.report(*QUICK, status=3)
    assert [driver["status"] for driver in report["drivers"]] == ["load-failed"]
    [finding] = findings_of(report, "driver-load-failed")
    assert finding["severity"] == "warning" and cause in finding["message"]


@pytest.mark.parametrize("query", ["CL_PLATFORM_NAME", "CL_PLATFORM_VERSION"])
def test_a_platform_query_that_crashes_costs_only_its_value(machine, query):
    machine.add("pocl").add_liar(info={query: cue("crash")})
    report = machine.report(*QUICK)
    assert [each["features"][0]["result"] for each in devices_of(report)] == ["works"] * 2
    assert [failed["property"] for platform in report["platforms"] for failed in platform["failed_queries"]] == [query]


def test_a_drivers_chatter_never_reaches_our_streams(machine):
    machine.add_liar(device(faults=[fault("none", say="chatter\n" * 20000)]), on_load=cue("none", say="chatter"))
    done = machine.run(*QUICK)
    assert "chatter" not in done.stdout + done.stderr and "smoke" in done.stdout


def test_drivers_are_found_as_either_loader_finds_them(machine):
    library = machine.add_liar()
    icd = machine.vendors / "liar.icd"
    (machine.folder / "empty").mkdir()
    for variables in (
        {"OCL_ICD_VENDORS": str(icd)},
        {"OCL_ICD_VENDORS": library},
        {"OCL_ICD_VENDORS": "", "OPENCL_VENDOR_PATH": str(machine.vendors)},
        {"OCL_ICD_VENDORS": "empty", "OCL_ICD_FILENAMES": f"{library}:{library}"},
    ):
        machine.env.update(variables)
        report = machine.report("info")
        assert [len(platform["devices"]) for platform in report["platforms"]] == [1], variables


@pytest.mark.parametrize("text", ["libpocl.so.2\r\n", "\ufefflibpocl.so.2\n", "libpocl.so.2 \n\n"])
def test_an_icd_file_that_loaders_misread_is_audited_and_explained(machine, text):
    (machine.vendors / "pocl.icd").write_bytes(text.encode())
    report = machine.report(*QUICK)
    assert [each["features"][0]["result"] for each in devices_of(report)] == ["works"]
    assert "ICD file holds more" in findings_of(report, "driver-ignored")[0]["message"]


@pytest.mark.parametrize("on_rival, severity", [(cue("crash"), "error"), (cue("error", code=-1), "warning")])
def test_two_drivers_that_clash_are_named_and_both_audited(machine, on_rival, severity):
    rival = machine.add_liar(name="rival")
    machine.add_liar(name="bystander")
    victim = machine.add_liar(name="victim", rival=rival, on_rival=on_rival)
    report = machine.report(*QUICK, "--keep-identifiers")
    assert [each["features"][0]["result"] for each in devices_of(report)] == ["works"] * 3
    [finding] = findings_of(report, "driver-conflict", victim)
    assert finding["severity"] == severity and rival in finding["message"]
    assert not any("bystander" in each["message"] for each in findings_of(report, "driver-conflict"))


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_no_worker_outlives_clprobe_and_an_interrupt_keeps_what_is_known(machine, stop):
    machine.add_liar(device(faults=[fault("fork-and-hang", "local-memory", 1000)]))
    process = machine.start("--probe", "allocation,local-memory,work-group", "--fresh-workers", "--memory-budget", "1M", "--timeout", "100", "--json")
    wait_for(lambda: any(launch["action"] for launch in machine.launches()))
    worker = machine.launches()[-1]["pid"]
    wait_for(lambda: len(group_members(worker)) == 2)
    assert Path(f"/proc/{worker}/oom_score_adj").read_text() == "1000\n"
    process.send_signal(stop)
    output, _ = process.communicate(timeout=60)
    wait_for(lambda: not group_members(worker))
    if stop != signal.SIGKILL:
        report = json.loads(output)
        assert (process.returncode, report["complete"]) == (130, False)
        assert [limit["verdict"] for limit in devices_of(report)[0]["limits"]] == ["partial", "inconclusive"]


def test_verbose_names_a_trial_before_it_starts(machine):
    machine.add_liar(device(faults=[fault("hang", "local-memory", 64)]))
    process = machine.start("--probe", "local-memory", "-v", "--timeout", "100")
    wait_for(lambda: any(launch["action"] for launch in machine.launches()))
    process.kill()
    assert "local-memory at" in (last := process.communicate()[1].splitlines()[-1]) and last.endswith("running")


@pytest.mark.parametrize("no_colour", ["", "1"])
def test_a_terminal_gets_progress_and_colour_unless_told_not_to(machine, no_colour):
    machine.add("pocl").env.update(TERM="xterm", NO_COLOR=no_colour)
    ours, theirs = pty.openpty()
    assert machine.start(*QUICK, stdout=theirs, stderr=theirs).wait(timeout=120) == 0
    os.write(theirs, b"END")
    shown = b""
    while not shown.endswith(b"END"):
        shown += os.read(ours, 65536)
    assert b"[0/1] smoke on 0:0" in shown
    assert (b"\x1b[32m" in shown) == (no_colour == "")


def test_the_executable_leaves_the_cxx_library_to_the_drivers():
    needed = subprocess.run(["readelf", "-d", CLPROBE], capture_output=True, text=True, check=True).stdout
    assert "libc.so" in needed and not any(name in needed for name in ("stdc++", "fmt", "spdlog", "OpenCL", "toml"))


@pytest.mark.parametrize(
    "arguments, words",
    [(["--probe", "local-memroy"], "local-memory"), (["--timeout", "0"], "--timeout"), (["--memory-budget", "lots"], "not a size"),
     (["adit"], "audit"), (["--frobnicate"], "--frobnicate"), (["-o", "no/such/folder.json"], "cannot write")],
)
def test_bad_usage_exits_2_and_names_the_cause(machine, arguments, words):
    done = machine.run(*arguments, status=2)
    assert words in done.stderr and done.stdout == ""


def test_a_loader_other_than_ocl_icd_is_not_taken_to_read_the_vendor_path(machine):
    """This stand-in, like ROCm's loader, also needs a slash at the end of the vendors folder."""
    (machine.folder / "loader.c").write_text(r"""
        #include <dlfcn.h>
        #include <stdlib.h>
        #include <string.h>
        #include <sys/stat.h>
        static void *real(const char *name) { return dlsym(dlopen(REAL, RTLD_LAZY | RTLD_DEEPBIND), name); }
        int clGetPlatformIDs(unsigned room, void *ids, unsigned *count) {
          const char *folder = getenv("OCL_ICD_VENDORS");
          struct stat about;
          if (!folder || (!stat(folder, &about) && S_ISDIR(about.st_mode) && folder[strlen(folder) - 1] != '/')) return -1001;
          return ((int (*)())real("clGetPlatformIDs"))(room, ids, count);
        }
        #define FORWARD(name) int name(long a, long b, long c, long d, long e) { return ((int (*)())real(#name))(a, b, c, d, e); }
        FORWARD(clGetPlatformInfo) FORWARD(clGetDeviceIDs) FORWARD(clGetDeviceInfo)
    """)
    real = subprocess.run(["cc", "-print-file-name=libOpenCL.so.1"], capture_output=True, text=True, check=True).stdout.strip()
    subprocess.run(["cc", "-w", "-shared", "-fPIC", f'-DREAL="{real}"', "loader.c", "-o", "libOpenCL.so.1"], cwd=machine.folder, check=True)
    machine.add("pocl").env["LD_LIBRARY_PATH"] = str(machine.folder)
    report = machine.report("info")
    assert "needs a slash" in report["remarks"][0] and report["drivers"][0]["conflict"] is None

    machine.env["OPENCL_VENDOR_PATH"] = machine.env.pop("OCL_ICD_VENDORS")
    assert not any(file.startswith(str(machine.vendors)) for file in machine.report("info", status=None)["host"]["icd_files"])
