"""`clprobe kernel --for` and `--target`: devices that are not here."""

import json
import shutil
import sys
from pathlib import Path

import pytest
from machine import KIB, wait_for
from stacks import on_gpu
from test_kernel import ARRAY, OLD_AMD, PLAIN, array_of, causes, check, in_groups_of, write
from test_kernel_causes import SPIRV, only

needs_clang = pytest.mark.skipif(
    not (shutil.which("clang-15") and list(Path("/usr/lib").glob("*/amdgcn/bitcode"))),
    reason="clang-15 or rocm-device-libs is absent",
)

PASTE = """\
Number of platforms                               1
  Platform Name                                   Elsewhere
Number of devices                                 2
  Device Name                                     Small
  Device Version                                  OpenCL 1.2
  Device OpenCL C Version                         OpenCL C 1.2
  Max work group size                             128
  Local memory size                               32768 (32KiB)
  Device Extensions                               cl_khr_byte_addressable_store

  Device Name                                     Large
  Device Version                                  OpenCL 2.0
  Device OpenCL C Version                         OpenCL C 2.0
  Max work group size                             256
  Local memory size                               65536 (64KiB)
  Device Extensions                               cl_khr_fp64
"""
FP64 = "__kernel void wide(__global double *out) { *out = 1; }\n"


def for_paste(machine, text=PASTE):
    return "--for", write(machine, text, "paste.txt")


def fake_compiler(machine, body):
    """A stand-in for ocloc that builds the trivial kernel, and runs `body` for any other."""
    path = machine.folder / "fake ocloc"
    path.write_text(f"""#!{sys.executable}
import json, os, sys, time
if sys.argv[1] == "ids":
    sys.exit(print("Matched ids:", "9.1.9"))
after = dict(zip(sys.argv, sys.argv[1:]))
if "control" not in open(after["-file"]).read():
    {body}
open(after["-out_dir"] + "/out", "w").write("---\\nkernels:\\n  - name: k\\n")
""")
    path.chmod(0o755)
    return "--target", "kbl", "--compiler", str(path)


@pytest.mark.parametrize("driver", ["pocl", "rusticl"])
def test_a_declared_local_array_is_certain_whatever_the_local_driver_says(machine, driver):
    result = check(machine.add(driver), ARRAY, *array_of("local", 48 * KIB), *for_paste(machine), status=1)
    assert causes(result) == {"local-memory": "error", "minimum-local-memory": "warning"}
    assert only(result, "local-memory")["devices"] == ["0:0"]
    assert [(each["name"], each["build"]) for each in result["devices"]] == [("Small", "estimated"), ("Large", "estimated")]
    usage = result["devices"][0]["kernels"][0]["local_bytes"]
    assert (usage["value"], usage["estimate"], usage["certain"]) == (48 * KIB, True, True)


def test_a_pasted_device_is_held_to_the_group_and_the_extensions(machine):
    machine.add("pocl")
    write(machine, f"#ifdef cl_khr_fp64\n#define HAVE_FP64\n#endif\n#ifdef HAVE_FP64\n{FP64}#endif\n", "guarded.cl")
    write(machine, "#ifdef cl_khr_fp64\n#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n#endif\n" + FP64, "bare.cl")
    result = check(machine, in_groups_of(256), "guarded.cl", "bare.cl", *for_paste(machine), status=1)
    errors = [(each["file"], each["cause"], each["devices"]) for each in result["problems"] if each["severity"] == "error"]
    assert errors == [("k.cl", "work-group", ["0:0"]), ("bare.cl", "extension", ["0:0"])]
    machine.run("kernel", "k.cl", "bare.cl", *for_paste(machine), "-d", "large")


def test_a_file_that_does_not_build_here(machine):
    machine.add("rusticl")
    assert causes(check(machine, PLAIN.replace("1;", "oops;"), *for_paste(machine), status=1))["build"] == "error"
    result = check(machine, FP64, *for_paste(machine), "-d", "large")
    assert "for want of cl_khr_fp64" in only(result, "inconclusive")["message"]
    assert causes(check(machine, FP64, *for_paste(machine), "-d", "small", status=1))["extension"] == "error"


def test_a_figure_that_the_paste_lacks_is_no_fit(machine):
    paste = for_paste(machine, PASTE.replace("  Max work group size                             128\n", ""))
    result = check(machine.add("pocl"), in_groups_of(256), *paste, "-d", "small")
    assert "CL_DEVICE_MAX_WORK_GROUP_SIZE" in only(result, "unknown-limit")["message"]


def test_without_any_compiler(machine):
    assert "--for needs a compiler" in machine.run("kernel", write(machine, PLAIN), *for_paste(machine), status=3).stdout


@needs_clang
def test_clang_builds_for_an_amd_gpu_without_a_driver(machine):
    write(machine, in_groups_of(1024), "wide.cl")
    result = check(machine, ARRAY, "wide.cl", *array_of("private", 4 * KIB), "--target", "gfx906")
    array, wide = (each["kernels"][0] for each in result["devices"])
    assert 4 * KIB <= array["private_bytes"]["value"] < 5 * KIB and array["parameter_bytes"]["value"] == 12
    assert array["figures"]["registers"] > 0 and array["figures"]["spills"] == 0
    assert wide["largest_group"] == 1024 and not result["failed"]

    result = check(machine, OLD_AMD, "--options", "-Werror", "--target", "gfx906", status=1)
    assert causes(result) == {"werror": "error", "max-constant-size": "warning"}
    assert [(each["file"], each["line"]) for each in result["diagnostics"]] == [("k.cl", 2)]
    result = check(machine, ARRAY, *array_of("private", 256 * KIB), "--target", "gfx906", status=1)
    assert "likely cause is the private array" in only(result, "build")["message"]
    assert causes(check(machine, in_groups_of(256), "--target", "gfx906", *for_paste(machine), status=1))["work-group"] == "error"
    result = check(machine, "uint absent(void);\n" + PLAIN.replace("1;", "absent();"), "--target", "gfx906", status=1)
    assert "... is not defined" in only(result, "build")["message"] and "absent" not in str(result)
    assert "absent is not defined" in " ".join(machine.run("kernel", "k.cl", "--target", "gfx906", status=1).stdout.split())
    assert "knows that GPU" in machine.run("kernel", "k.cl", "--target", "gfx1", status=2).stderr
    assert "only OpenCL C" in machine.run("kernel", write(machine, SPIRV), "--target", "gfx906", status=2).stderr


def test_ocloc_takes_more_local_memory_than_the_gpu_has(machine):
    result = check(on_gpu(machine, "hd620"), ARRAY, *array_of("local", 128 * KIB), "--target", "kbl", status=1)
    [kernel] = result["devices"][0]["kernels"]
    assert causes(result) == {"local-memory": "error"}
    assert kernel["local_bytes"]["value"] == 128 * KIB and kernel["figures"]["simd_width"] in (8, 16, 32)


@pytest.mark.parametrize(("target", "package"), [("gfx906", "rocm-device-libs"), ("dg2", "intel-opencl-icd")])
def test_a_missing_compiler_names_its_package(machine, target, package):
    machine.env["PATH"] = str(machine.folder)
    assert package in machine.run("kernel", write(machine, PLAIN), "--target", target, status=2).stderr


def test_options_reach_the_compiler_as_text_and_no_file_is_left(machine):
    (machine.folder / "scratch").mkdir()
    machine.env["TMPDIR"] = str(machine.folder / "scratch")
    compiler = fake_compiler(machine, 'json.dump(after["-options"], open("options.json", "w"))')
    check(machine, PLAIN, *compiler, "--options", "-DA=$HOME;`b`")
    assert json.loads((machine.folder / "options.json").read_text()).startswith("-DA=$HOME;`b` ")
    assert list((machine.folder / "scratch").iterdir()) == []


def test_a_compiler_that_crashes_or_hangs(machine):
    assert causes(check(machine, PLAIN, *fake_compiler(machine, "os.abort()"), status=1)) == {"compiler-crash": "error"}
    compiler = fake_compiler(machine, 'open("pid", "w").write(str(os.getpid())); time.sleep(600)')
    assert "took over" in only(check(machine, PLAIN, *compiler, "--timeout", "0.4"), "inconclusive")["message"]
    wait_for(lambda: not Path("/proc", (machine.folder / "pid").read_text()).exists())
