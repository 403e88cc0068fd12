"""`replay`: who is blamed for a result that differs, and who is not."""

import json
import math
import struct
import subprocess

import jsonschema
import pytest
from machine import GPU, ROOT, device, fault, findings_of
from made_recordings import ACME, Launch, Memory, floats, ints, output, packed, write_recording
from marks import with_driver
from recordings import recorded  # noqa: F401

# No load on the machine may decide how much Oclgrind gets through.
PATIENT = ("--trusted", "--timeout", "600")
STATUS = {"agrees": 0, "driver-fault": 1, "program-fault": 1, "differs": 4, "not-compared": 4}
IDS = range(16)


def kernel(parameters, body, head=""):
    return f"{head}__kernel void k({parameters}) {{\n  int i = get_global_id(0);\n  {body}\n}}\n"


def tripling(results, **more):
    source = kernel("__global int *out, __global const int *in", "out[i] = 3 * in[i]; // a secret")
    return Launch(source, [output(ints(results)), Memory(ints(IDS))], **more)


RIGHT = [3 * i for i in IDS]
WRONG = [*RIGHT[:4], 13, *RIGHT[5:]]


@pytest.fixture
def judge(machine):
    """Replays launches, on Rusticl unless the machine has a driver, and returns the first kernel's result."""
    def run(verdict, *launches, options=(), **more):
        if not any(machine.vendors.iterdir()):
            machine.add("rusticl")
        write_recording(machine.folder / "run.zip", *launches, **more)
        done = machine.run("replay", "run.zip", *PATIENT, *options, "-o", "report.json", status=None)
        run.said = " ".join(done.stdout.split())
        assert done.returncode == STATUS[verdict], done.stdout + done.stderr
        run.report = json.loads((machine.folder / "report.json").read_text())
        result = run.report["replay"]["kernels"][0]
        assert result["verdict"] == verdict, done.stdout
        return result

    return run


def hide_oclgrind(machine):
    """Rusticl needs no program, so it works without a PATH."""
    machine.env["PATH"] = str(machine.folder)


def test_right_results_agree(judge):
    result = judge("agrees", tripling(RIGHT))
    assert sorted(name.split()[0] for name in result["witnesses"]) == ["Acme", "Oclgrind", "Rusticl"]
    assert (result["work_items_checked"], result["work_items"]) == (16, 16)
    assert not [each for each in judge.report["findings"] if each["id"].startswith("replay-")]


def test_a_device_that_is_absent_is_judged_by_its_recorded_results(machine, judge):
    result = judge("driver-fault", tripling(RIGHT), tripling(WRONG, more={"number": 2}))
    assert (result["odd_one"], result["launch"], result["repeated"]) == ("Acme 2.5 (recorded)", 2, False)
    assert [seen["value"] for seen in result["difference"]["values"]] == ["13", "12"]
    assert "k, launch 2: argument 0 (out), element 4 is 13 on Acme 2.5 (recorded), and 12 on" in judge.said
    [finding] = findings_of(judge.report, "replay-driver-fault", "k")
    assert finding["severity"] == "error"

    jsonschema.validate(judge.report, json.loads((ROOT / "docs/report.schema.json").read_text()))
    assert "secret" not in json.dumps(judge.report)
    assert "element 4 is 13" in " ".join(machine.run("show", "report.json").stdout.split())
    assert "Give the recording" in machine.run("repro", "report.json", "--finding", "k", status=2).stderr


def test_oclgrind_alone_accuses_no_driver(machine, judge):
    machine.add("oclgrind")
    assert "only witness" in judge("differs", tripling(WRONG))["reason"]


def test_without_oclgrind_no_driver_is_accused(machine, judge):
    hide_oclgrind(machine)
    assert "Install Oclgrind" in judge("differs", tripling(WRONG))["advice"]


def test_one_driver_is_compared_with_its_unoptimised_build(machine, judge):
    hide_oclgrind(machine)
    mesa = {"platform": {"CL_PLATFORM_NAME": "Clover", "CL_PLATFORM_VENDOR": "Mesa"}, "properties": {}}
    result = judge("agrees", tripling(RIGHT), device=mesa)
    assert any(name.endswith("unoptimised") for name in result["witnesses"])
    assert "Install Oclgrind" in judge.said


def test_with_no_device_and_no_oclgrind_it_exits_3(machine):
    hide_oclgrind(machine)
    write_recording(machine.folder / "run.zip", tripling(RIGHT))
    [result] = machine.report("replay", "run.zip", *PATIENT, status=3)["replay"]["kernels"]
    assert result["verdict"] == "not-compared"


def test_a_kernel_that_was_not_wholly_recorded_does_not_agree(judge):
    result = judge("not-compared", tripling(RIGHT), unsaved=[{"kernel": "k", "reason": "it came as a binary"}])
    assert "it came as a binary" in result["reason"]


def test_a_launch_that_the_recorded_driver_refused_is_told_of(judge):
    judge("agrees", tripling(RIGHT, finished=False, more={"error": -54}))
    assert "warning k, launch 1: on Acme 2.5 (recorded), clEnqueueNDRangeKernel returned CL_INVALID_WORK" in judge.said


def test_a_driver_at_hand_is_repeated_cured_and_reproduced(machine, judge):
    machine.add_liar(device(rewrite={"3 * in": "5 * in"}), info={"CL_PLATFORM_VENDOR": "Liar"})
    result = judge("driver-fault", tripling(RIGHT))
    assert result["odd_one"].startswith("liar") and result["repeated"]
    assert result["workarounds"] == [{"change": "-cl-opt-disable", "cured": False}]

    bug = machine.report("show", "run.zip", "--finding", "k", "--trusted")
    assert bug["expected"].startswith("3 in argument 0 (out), element 1") and bug["seen"].startswith("5")
    assert bug["system"].endswith("; " + machine.report("info")["host"]["loader"])
    done = machine.run("show", "run.zip", "--finding", "k", "--trusted", "-o", "bug.md")
    assert "int main" in (machine.folder / "bug.md").read_text() and "int main" not in done.stdout
    machine.run("repro", "run.zip", "--finding", "replay-driver-fault", "--trusted", "-o", "repro.c")
    assert (machine.folder / "repro.c").read_text() == bug["reproducer"]
    subprocess.run(["cc", "-std=c99", "-Wall", "-Werror", "repro.c", "-lOpenCL"], cwd=machine.folder, check=True)
    machine.add("rusticl")
    for part, status in ("liar", 1), ("rusticl", 0):
        assert subprocess.run(["./a.out", part], cwd=machine.folder, env=machine.env, check=False).returncode == status


def test_a_wrong_result_that_does_not_repeat_is_no_fault(machine, judge):
    machine.add("rusticl")
    [platform] = machine.report("info")["platforms"]
    same = {"platform": platform["properties"], "properties": platform["devices"][0]["properties"]}
    assert "gets it right here" in judge("differs", tripling(WRONG), device=same)["reason"]


def liar_as_recorded(machine):
    [platform] = [each for each in machine.report("info")["platforms"] if each["name"] == "liar"]
    return {"platform": platform["properties"], "properties": platform["devices"][0]["properties"]}


def test_a_crash_is_the_drivers_only_if_it_comes_again(machine, judge):
    machine.add("rusticl")
    result = judge("differs", tripling(RIGHT, finished=False), signal="SIGSEGV")
    assert "died of SIGSEGV" in judge.said and "machine that has that driver" in result["advice"]

    machine.add_liar(device(faults=[fault("crash")]), info={"CL_PLATFORM_VENDOR": "Liar"})
    result = judge("driver-fault", tripling(RIGHT, finished=False), signal="SIGSEGV", device=liar_as_recorded(machine))
    assert (result["failure"]["kind"], result["repeated"]) == ("crash", True)


@pytest.mark.parametrize("declaration, words, verdict", [
    ("int big[WORDS];", 128, "driver-fault"),
    ("int big[WORDS];", 20_000, "differs"),
    ("struct { int words[WORDS]; } all;\n#define big all.words\n", 20_000, "differs"),
])
def test_a_crash_with_much_private_memory_is_not_laid_to_the_driver(machine, judge, declaration, words, verdict):
    machine.add("rusticl").add_liar(device(faults=[fault("crash")]), info={"CL_PLATFORM_VENDOR": "Liar"})
    source = kernel("__global int *out, __global const int *in",
                    f"{declaration}\n  for (int j = 0; j < 16; j++) big[in[j]] = 3 * j;\n  out[i] = big[in[i]];")
    launch = Launch(source, [output(ints(RIGHT)), Memory(ints(IDS))], options=f"-DWORDS={words}", finished=False)
    judge(verdict, launch, signal="SIGSEGV", device=liar_as_recorded(machine))
    assert ("of private memory" in judge.said) == (verdict == "differs")


def test_a_crash_on_every_driver_is_not_taken_for_a_timeout(machine, judge):
    hide_oclgrind(machine)
    machine.add_liar(device(faults=[fault("crash", at="call", matching="clEnqueueNDRangeKernel")]))
    result = judge("differs", tripling(RIGHT, finished=False), signal="SIGSEGV")
    assert "points at the kernel" in result["reason"] and "Install Oclgrind" in result["advice"]


def test_a_driver_that_is_switched_off_is_named_as_a_witness(machine, judge):
    machine.add("pocl").add("rusticl").env["RUSTICL_ENABLE"] = "none"
    judge("agrees", tripling(RIGHT))
    assert "There could be another witness" in judge.said and "Set RUSTICL_ENABLE" in judge.said


def test_a_gpu_gets_no_invalid_kernel_and_no_launch_after_a_fault(machine, judge):
    machine.add_liar(device({"CL_DEVICE_TYPE": GPU}, [fault("crash")]), info={"CL_PLATFORM_VENDOR": "Liar"})
    wild = Launch(kernel("__global int *out", "out[i + 1] = 1;"), [output(ints(IDS))])
    judge("program-fault", wild)
    assert machine.launches() == []
    judge("agrees", tripling(RIGHT), tripling(RIGHT))
    assert len(machine.launches()) == 1
    assert "warning k, launch 1: on liar" in judge.said
    hide_oclgrind(machine)
    judge("differs", tripling(RIGHT), tripling(RIGHT))


ROTATE = kernel("__global int *out", """__local int ring[64];
  ring[i] = out[i];
  barrier(CLK_LOCAL_MEM_FENCE);
  int held = ring[63 - i];
  barrier(CLK_LOCAL_MEM_FENCE);
  ring[i] = held;
  barrier(CLK_LOCAL_MEM_FENCE);
  out[i] = ring[i];""")


@pytest.mark.parametrize("driver, verdict", [with_driver("pocl7", "driver-fault"), with_driver("intel", "agrees")])
def test_a_good_recording_tests_the_next_driver(machine, judge, driver, verdict):
    machine.add(driver)
    result = judge(verdict, Launch(ROTATE, [Memory(ints(range(64)), ints(range(63, -1, -1)))], 64, 64))
    assert ("POCL_WORK_GROUP_METHOD=cbs cures it" in judge.said) == (verdict == "driver-fault"), result


@pytest.mark.parametrize("body, said", [
    ("out[i] = in[i + 1];", "line 3: reads 4 bytes past the end of argument 1 (in)."),
    ("out[i - 2] = 1;", "line 3: writes 4 bytes, 8 bytes before the start of argument 0 (out)."),
    ("out[i] = in[i * 1000];", "line 3: reads 4 bytes, "),
    ("int own[2] = {0};\n  own[i] = 1;\n  out[i] = own[1];", "line 4: writes 4 bytes outside its private memory."),
    ("in[i] = 1;", "line 3: writes to argument 1 (in), which was made with CL_MEM_READ_ONLY."),
])
def test_an_invalid_access_is_the_programs_fault(judge, body, said):
    source = kernel("__global int *out, __global int *in", body, "__constant int table[2] = {1, 2}; ")
    # After a sound launch, which has used up some of Oclgrind's addresses.
    judge("program-fault", tripling(RIGHT), Launch(source, [output(ints(IDS)), Memory(ints(IDS), access=4)]))
    assert f"k, {said}" in judge.said


def test_a_race_is_a_fault_only_if_some_order_changes_the_result(machine, judge):
    machine.add("oclgrind")
    shift = kernel("__global int *cells", "if (i < 15) cells[i] = cells[i + 1];")
    result = judge("program-fault", Launch(shift, [Memory(ints(IDS), ints([*IDS[1:], 15]))]))
    assert (result["defect"]["kind"], result["defect"]["line"]) == ("race", 3)
    assert result["defect"]["argument"] == {"index": 0, "name": "cells"}

    result = judge("agrees", Launch(shift, [Memory(ints([7] * 16))]))
    assert [each["severity"] for each in findings_of(judge.report, "replay-latent-fault")] == ["warning"]


def test_a_divergent_barrier_is_the_programs_fault_where_results_differ(machine, judge):
    machine.add("oclgrind")
    source = kernel("__global int *out", "if (i < 8) barrier(CLK_LOCAL_MEM_FENCE);\n  out[i] = 3 * i;")
    assert judge("program-fault", Launch(source, [output(ints(WRONG))]))["defect"]["kind"] == "divergent-barrier"


def single(value):
    return struct.unpack("f", struct.pack("f", value))[0]


TENTHS = [single(0.1 * (i + 1)) for i in IDS]
PAIR = "typedef struct { char tag; float value; } Pair;\n"
PIXELS = {"type": 0x10F1, "channel_order": 0x10B5, "channel_type": 0x10DE, "width": 2, "height": 1}


def writing(parameters, body, results, *more, head="", **options):
    return Launch(kernel(parameters, body, head), [output(results), *more], **options)


# What a sound device may give, and what replay says of it.
LEGAL = {
    "ulps": ("agrees", "", writing(
        "__global float *out", "out[i] = sin((float)i);", floats(math.sin(i) * (1 + 4e-7) for i in IDS))),
    "contraction": ("agrees", "other rounding", writing(
        "__global float *out, __global float *in, __global float *squares", "float p = in[i] * in[i];\n"
        "  out[i] = p - squares[i];", floats(x * x - single(x * x) for x in TENTHS),
        Memory(floats(TENTHS)), Memory(floats(x * x for x in TENTHS)))),
    "pixels": ("agrees", "", writing(
        "__global uchar *out", "out[i] = 100 + i * 0.3f;", bytes(101 + int(i * 0.3) for i in IDS))),
    "floats-as-bytes": ("agrees", "", writing(
        "__global uchar *out", "((__global float *)out)[i] = exp((float)i);",
        floats(math.exp(i) * (1 + 4e-7) for i in IDS))),
    "threshold": ("agrees", "other rounding", writing(
        "__global int *out, float two", "out[i] = 100 * (int)exp2(two);", ints([300] * 16), floats([2]))),
    "padding": ("agrees", "", writing(
        "__global Pair *out", "Pair p;\n  p.tag = 1;\n  p.value = i;\n  out[i] = p;",
        b"".join(b"\1xyz" + floats([i]) for i in IDS), head=PAIR)),
    "fourth-of-three": ("agrees", "", writing(
        "__global int3 *out", "out[i] = (int3)(i);", b"".join(ints([i, i, i, 99]) for i in IDS))),
    "unread-struct": ("differs", "padding", writing(
        "__global Pair *out", "out[i].tag = 1;", b"\1xyz\0\0\0\0" * 16,
        head="typedef struct { char tag; int value[sizeof(char)]; } Pair;\n")),
    "native": ("differs", "native_sin", writing("__global float *out", "out[i] = native_sin(i + 1e6f);", floats(IDS))),
    "relaxed": ("differs", "-cl-fast-relaxed-math", writing(
        "__global float *out", "out[i] = i * 0.5f;", floats(IDS), options="-cl-fast-relaxed-math -cl-nv-verbose")),
    "quotient": ("differs", "tipped a comparison", writing(
        "__global int *out, float seven", "out[i] = 100 + 100 * (int)(i / seven);",
        ints(100 + 100 * (i // 7) - 100 * (i == 7) for i in IDS), floats([7]))),
    "atomics": ("differs", "atomic_inc", writing(
        "__global int *out, __global int *next", "out[atomic_inc(next)] = i;", ints([*IDS[8:], *IDS[:8]]),
        Memory(ints([0]), ints([16])))),
    "unwritten-private": ("differs", "never written", writing(
        "__global int *out", "int x[2];\n  x[0] = 0;\n  out[i] = x[i & 1];", ints([0, 77] * 8))),
    "unwritten-local": ("differs", "never written", writing(
        "__global int *out, __local int *x", "out[i] = x[i];", ints([77] * 16), {"kind": "local", "size": 64})),
    "cast-out-of-range": ("differs", "range", writing(
        "__global int *out, float huge", "out[i] = (int)huge;", ints([2**31 - 1] * 16), floats([1e20]))),
    "convert-out-of-range": ("differs", "range", writing(
        "__global uchar *out, float big", "out[i] = convert_uchar(big);", bytes([255] * 16), floats([300]))),
    "mul24": ("differs", "mul24", writing(
        "__global int *out, int wide", "out[i] = mul24(wide, 3);", ints([3] * 16), ints([2**24 + 1]))),
    "max-of-nan": ("differs", "NaN", writing(
        "__global float *out, float x", "out[i] = max(x, 1.0f);", floats([math.nan] * 16), floats([math.nan]))),
    "denormal": ("differs", "denormal", writing(
        "__global float *out, float x", "float tiny = x * x;\n  out[i] = tiny > 0 ? 5 : 9;", floats([9] * 16),
        floats([1e-20]))),
    "hidden-variable": ("differs", "global variable", writing(
        "__global int *out", "out[i] = total;", ints([40] * 16), options="-cl-std=CL2.0",
        head="#define STATE(name) __global int name = 0\nSTATE(total);\n")),
    "overflow": ("differs", "signed overflow", writing(
        "__global int *out, int most", "out[i] = most + 1 > most ? 50 : 0;", ints([50] * 16), ints([2**31 - 1]))),
    "macro": ("differs", "__NV_CL_C_VERSION", writing(
        "__global int *out", "out[i] = WIDTH;", ints([32] * 16),
        head="#ifdef __NV_CL_C_VERSION\n#define WARPS\n#endif\n"
        "#ifdef WARPS\n#define WIDTH 32\n#else\n#define WIDTH 1\n#endif\n")),
    "sub-groups": ("differs", "get_sub_group_size", writing(
        "__global int *out", "out[i] = WIDTH;", ints([16] * 16),
        head="#ifdef WIDE\n#define WIDTH get_sub_group_size()\n#else\n#define WIDTH 1\n#endif\n")),
    "groups": ("differs", "size of its groups", writing(
        "__global int *out", "out[i] = get_local_size(0);", ints([2] * 16), group=0)),
    "filter": ("differs", "filters an image", writing(
        "__global float *out, __read_only image2d_t in, sampler_t how",
        "out[i] = read_imagef(in, how, (float2)(0.51f, 0.5f)).x;", floats([0.75] * 16),
        Memory(floats([0] * 4 + [100] * 4), access=4, image=PIXELS),
        {"kind": "sampler", "sampler": {"addressing": 0x1131, "filter": 0x1141}})),
}


@pytest.mark.parametrize("name", LEGAL)
def test_a_legal_difference_is_no_fault(machine, judge, name):
    """With only Oclgrind at hand, a kernel that gave no cause for doubt would get another reason."""
    verdict, reason, launch = LEGAL[name]
    machine.add("oclgrind")
    assert reason in judge(verdict, launch)["reason"]


# The same kinds of kernel, with a result that nothing excuses.
INEXCUSABLE = {
    "float": writing("__global float *out", "out[i] = sin((float)i);", floats(math.cos(i) for i in IDS)),
    "bounds": writing(
        "__global float4 *out, float x", "out[i] = clamp(max((float4)(x), 1.0f), 0.0f, min(9.0f, x)) + min(i, 0);",
        floats([7] * 64), floats([3])),
    "member": writing("__global Pair *out", "out[i].value = i;", b"".join(floats([0, -i]) for i in IDS), head=PAIR),
    "complex": writing(
        "__global real *out", "out[i] = i;", floats(-i for i in IDS),
        head="#if COMPLEX\ntypedef struct { float x; float y; } real;\n#else\ntypedef float real;\n#endif\n"),
    "lost-updates": writing("__global int *out", "if (i) atomic_add(out, 2);", ints([28])),
    "pragma-only": writing(
        "__global int *out", "out[i] = 3 * i;", ints(WRONG),
        head="#ifndef __GUARD_H\n#define __GUARD_H\n#if __OPENCL_C_VERSION__ < 120\n"
        "#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n#endif\n#endif\n"),
    "other-kernel": writing(
        "__global int *out", "out[i] = 3 * i;", ints(WRONG),
        head="__kernel void other(__global float *x) { x[atomic_inc((__global int *)x)] = native_sin(1.f); }\n"),
    "image": Launch(
        kernel("__write_only image2d_t out", "write_imagef(out, (int2)(i, 0), (float4)(i + 1));"),
        [Memory(bytes(32), floats([1] * 8), access=2, image=PIXELS)], 2, 2),
}


@pytest.mark.parametrize("name", INEXCUSABLE)
def test_no_excuse_hides_a_wrong_result(machine, judge, name):
    judge("driver-fault", INEXCUSABLE[name])
    machine.run("repro", "run.zip", "--finding", "k", "--trusted", "-o", "repro.c")
    subprocess.run(["cc", "-std=c99", "-Wall", "-Werror", "repro.c", "-lOpenCL"], cwd=machine.folder, check=True)
    assert subprocess.run(["./a.out", "rusticl"], cwd=machine.folder, env=machine.env, check=False).returncode == 0


def test_a_device_that_lacks_an_extension_may_take_another_branch(judge):
    head = "#ifdef cl_khr_int64_base_atomics\n#define WIDTH 64\n#else\n#define WIDTH 32\n#endif\n"
    able = {**ACME, "properties": {"CL_DEVICE_EXTENSIONS": "cl_khr_int64_base_atomics"}}
    result = judge("differs", writing("__global int *out", "out[i] = WIDTH;", ints([64] * 16), head=head), device=able)
    assert result["odd_one"].startswith("Rusticl") and "cl_khr_int64_base_atomics" in result["reason"]


def test_a_launch_that_oclgrind_cannot_finish_is_checked_in_part(machine):
    machine.add("rusticl")
    items = 1 << 16
    slow = kernel("__global uint *out, int turns", "uint x = i;\n  for (int j = 0; j < (i & 1023 ? turns : 0); j++) "
                  "x = x * 3 + 1;\n  out[i] = i + 1 + (x == 7 && turns < 0);")
    right = packed("I", range(1, items + 1))
    write_recording(machine.folder / "run.zip", Launch(slow, [output(right), ints([60000])], items, 1))
    [result] = machine.report("replay", "run.zip", "--trusted", "--timeout", "60")["replay"]["kernels"]
    assert (result["verdict"], result["work_items_checked"], result["work_items"]) == ("agrees", 2, items)


def test_an_edited_source_runs_on_the_recorded_data(machine, judge):
    broken = Launch(kernel("__global int *out", "out[i + 1] = i;"), [output(ints(IDS))])
    (machine.folder / "step.h").write_text("#define STEP 0\n")
    fix = kernel("__global int *out", "out[i + STEP] = 9;", '#include "step.h"\n')
    (machine.folder / "fix.cl").write_text(fix, encoding="utf-8-sig", newline="\r\n")
    judge("agrees", broken, tripling(RIGHT, kernel="other"), options=("--kernel", "k", "--source", "fix.cl"))
    assert [each["name"] for each in judge.report["replay"]["kernels"]] == ["k"]

    (machine.folder / "step.h").write_text("#define STEP 1\n")
    judge("program-fault", broken, options=("--source", "fix.cl"))
    assert "k, line 4 of fix.cl: writes 4 bytes past the end" in judge.said

    (machine.folder / "step.h").write_text("#define STEP )\n")
    judge("not-compared", broken, options=("--source", "fix.cl"))
    assert "its compiler refuses the program" in judge.said


def test_mistakes_are_named(machine):
    write_recording(machine.folder / "run.zip", tripling(RIGHT), tripling(RIGHT, kernel="other"))
    (machine.folder / "fix.cl").write_text("int x;")
    for arguments, said in [
        (("--kernel", "absent"), "no kernel 'absent'; it has k, other"),
        (("--source", "fix.cl"), "--source needs --kernel"),
        (("--kernel", "k", "--source", "absent.cl"), "absent.cl"),
        (("-o", "run.zip"), "run.zip"),
    ]:
        assert said in machine.run("replay", "run.zip", *PATIENT, *arguments, status=2).stderr
    assert "clprobe replay" in machine.run("show", "run.zip", status=2).stderr


def test_the_first_format_still_replays(machine):
    machine.add("pocl")
    [fixture] = (ROOT / "tests/fixtures").glob("*/*.zip")
    kernels = machine.report("replay", fixture, *PATIENT)["replay"]["kernels"]
    assert kernels and {each["verdict"] for each in kernels} == {"agrees"}


def test_watch_replays_what_it_records(machine, recorded):  # noqa: F811
    machine.add("pocl")
    done = machine.run("watch", "--replay", "--timeout", "600", "-o", "report.json", "--", recorded, "small")
    assert "agrees add" in " ".join(done.stderr.split())
    report = json.loads((machine.folder / "report.json").read_text())
    assert report["watch"]["exit_status"] == 0 and report["replay"]["kernels"][0]["compared"] == 2
    assert sorted(path.name for path in machine.folder.iterdir()) == ["report.json", "vendors"]


ALGORITHMS = """
import numpy, pyopencl, pyopencl.array as array
queue = pyopencl.CommandQueue(pyopencl.Context(pyopencl.get_platforms()[0].get_devices()))
values = array.to_device(queue, numpy.linspace(0.1, 7, 300, dtype="f"))
print(array.sum(values * values).get(), array.cumsum(values.astype("i")).get()[-1])
"""


def test_a_library_that_is_right_is_not_accused(machine):
    machine.add("pocl")
    machine.run("watch", "--record", "run.zip", "--", "/usr/bin/python3", "-c", ALGORITHMS)
    (machine.vendors / "pocl.icd").unlink()
    report = machine.add("rusticl").report("replay", "run.zip", *PATIENT)
    assert len(report["replay"]["kernels"]) >= 6
    assert {each["verdict"] for each in report["replay"]["kernels"]} == {"agrees"}
    assert [each["subject"] for each in findings_of(report, "replay-latent-fault")] == ["scan_lev1"]
