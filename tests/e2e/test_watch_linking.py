"""`watch` changes nothing about how a program finds OpenCL, and says so where it cannot follow."""

import json
import os
import re
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from machine import wait_for
from test_watch import PROGRAMS, alone, watch

LOADER = subprocess.check_output(["cc", "-print-file-name=libOpenCL.so.1"], text=True).strip()

# Runs the scene "launches" in each module, with the driver that follows its name.
HOST = """
import ctypes, os, sys
for module, driver in zip(sys.argv[2::2], sys.argv[3::2]):
    os.environ["OCL_ICD_VENDORS"] = driver
    ctypes.CDLL(module, mode=getattr(os, sys.argv[1])).run(2, (ctypes.c_char_p * 2)(b"", b"launches"))
"""


def compile_c(machine, name, source, *flags):
    if isinstance(source, str):
        (machine.folder / "source.c").write_text(source)
        source = "source.c"
    subprocess.run(["cc", "-w", source, "-o", name, *flags, "-ldl", "-lpthread"], cwd=machine.folder, check=True)
    return str(machine.folder / name)


def module(machine, name, *flags):
    return compile_c(machine, name, PROGRAMS / "scenes.c", "-shared", "-fPIC", "-Dmain=run", *flags)


def report_of(machine):
    return json.loads((machine.folder / "needs.json").read_text())


def launches_by_device(seen):
    names = {target["id"]: target["name"] for target in seen["targets"]}
    return [(names[kernel["device"]], kernel["launches"]) for kernel in seen["kernels"]]


def test_a_weak_symbol_stays_undefined(machine):
    source = "extern int clGetPlatformIDs() __attribute__((weak)); int main() { return clGetPlatformIDs != 0; }"
    _, seen = watch(machine.add("pocl"), "--", compile_c(machine, "weak", source))
    assert (seen["exit_status"], seen["processes"]) == (0, 0)


def test_each_module_keeps_its_own_loader_and_both_are_watched(machine):
    wheel = machine.folder / "libOpenCL-b.so"
    wheel.write_bytes(Path(LOADER).read_bytes().replace(b"libOpenCL.so.1\0", b"libOpenCL-b.so\0"))
    first = module(machine, "first.so", LOADER)
    second = module(machine, "second.so", wheel, f"-Wl,-rpath,{machine.folder}")
    modules = [first, "libpocl.so.2", second, "libRusticlOpenCL.so.1"]
    _, seen = watch(machine.add("pocl", "rusticl"), "--", sys.executable, "-c", HOST, "RTLD_LOCAL", *modules)
    [(one, one_count), (other, other_count)] = launches_by_device(seen)
    assert "llvmpipe" not in one and "llvmpipe" in other
    assert (one_count, other_count, report_of(machine)["complete"]) == (1, 1, True)


@pytest.mark.parametrize("mode, flags", [("RTLD_DEEPBIND", []), ("RTLD_GLOBAL", ["-fno-plt", "-Wl,-z,now,-z,relro"])])
def test_a_module_is_watched_however_it_binds(machine, mode, flags):
    scenes = module(machine, "scenes.so", LOADER, *flags)
    _, seen = watch(machine.add("pocl"), "--", sys.executable, "-c", HOST, mode, scenes, "libpocl.so.2")
    assert [kernel["launches"] for kernel in seen["kernels"]] == [1]


@pytest.mark.parametrize("hash_style", ["gnu", "sysv"])
def test_a_wrapper_gets_only_the_programs_calls_and_its_loader_is_watched(machine, hash_style):
    names = sorted(set(re.findall(r"CL\((cl\w+)\)", (PROGRAMS / "scenes.c").read_text())))
    functions = "-DFUNCTIONS=" + " ".join(f"FORWARD({name})" for name in names)
    flags = ["-shared", "-fPIC", functions, f"-Wl,--hash-style={hash_style}"]
    wrapper = compile_c(machine, "libwrapper.so", PROGRAMS / "wrapper.c", *flags)
    command = [compile_c(machine, "wrapped", PROGRAMS / "scenes.c", wrapper), "needs"]
    done, seen = watch(machine.add("pocl"), "--", *command)
    assert done.stdout == alone(machine, *command).stdout and "clBuildProgram" in done.stdout
    assert [(kernel["needs"]["subject"], kernel["launches"]) for kernel in seen["kernels"]] == [("blend", 2)]
    assert report_of(machine)["complete"]


def test_a_function_of_opencl_3_1_is_watched(machine):
    source = "int clGetPlatformIDs() { return 0; } int clGetKernelSuggestedLocalWorkSize() { return -48; }"
    library = compile_c(machine, "libOpenCL.so.1", source, "-shared", "-fPIC", "-Wl,--hash-style=sysv")
    script = f"import ctypes; ctypes.CDLL({library!r}).clGetKernelSuggestedLocalWorkSize(*[None] * 6)"
    _, seen = watch(machine, "--", sys.executable, "-c", script)
    [failed] = seen["failed_calls"]
    assert (failed["call"], failed["code"]) == ("clGetKernelSuggestedLocalWorkSize", -48)


@pytest.mark.parametrize("library, flags", [("libpocl.so.2", []), ("libOpenCL.so.1", ["-pg", "-rdynamic"])])
def test_a_library_that_cannot_be_followed_makes_the_report_incomplete(machine, library, flags):
    source = f'#include <dlfcn.h>\nint main() {{ return dlopen("{library}", RTLD_NOW) == 0; }}'
    done, _ = watch(machine.add("pocl"), "--", compile_c(machine, "opener", source, *flags))
    assert not report_of(machine)["complete"] and "cannot follow" in " ".join(done.stderr.split())


def test_an_extension_that_launches_kernels_makes_the_report_incomplete(machine):
    source = "int clGetPlatformIDs() { return 0; } void *clGetExtensionFunctionAddress() { return clGetPlatformIDs; }"
    library = compile_c(machine, "libOpenCL.so.1", source, "-shared", "-fPIC")
    for name, complete in [("clGetGLContextInfoKHR", True), ("clCommandNDRangeKernelKHR", False)]:
        script = f"import ctypes; ctypes.CDLL({library!r}).clGetExtensionFunctionAddress(b{name!r})"
        done, _ = watch(machine, "--", sys.executable, "-c", script)
        assert (report_of(machine)["complete"], name not in done.stderr) == (complete, complete)


# Prints who sent each SIGUSR1 that came before the SIGUSR2.
COUNTER = """
import os, signal, sys
if sys.argv[1] == "own-group":
    os.setpgid(0, 0)
awaited = [signal.SIGUSR1, signal.SIGUSR2]
signal.pthread_sigmask(signal.SIG_BLOCK, awaited)
print("ready", flush=True)
while (got := signal.sigwaitinfo(awaited)).si_signo == signal.SIGUSR1:
    print("clprobe" if got.si_pid == os.getppid() else "sender", flush=True)
"""


@pytest.mark.parametrize("group, sender", [("same-group", "sender"), ("own-group", "clprobe")])
def test_a_signal_to_the_whole_group_reaches_the_command_once(machine, group, sender):
    process = machine.start("watch", "--", sys.executable, "-c", COUNTER, group, start_new_session=True)
    assert process.stdout.readline() == "ready\n"
    process.send_signal(signal.SIGSTOP)  # or a second signal could merge with the first
    os.killpg(process.pid, signal.SIGUSR1)
    first = process.stdout.readline() if group == "same-group" else ""
    process.send_signal(signal.SIGCONT)
    process.send_signal(signal.SIGUSR2)
    assert first + process.stdout.read() == sender + "\n"
    assert process.wait() == 0


def test_the_record_is_removed_when_clprobe_is_killed(machine):
    scratch = machine.folder / "scratch"
    scratch.mkdir()
    machine.env["TMPDIR"] = str(scratch)
    process = machine.start("watch", "--", "sh", "-c", "echo ready; exec sleep 600")
    assert process.stdout.readline() == "ready\n" and list(scratch.iterdir())
    process.kill()
    process.communicate()
    wait_for(lambda: not list(scratch.iterdir()))
