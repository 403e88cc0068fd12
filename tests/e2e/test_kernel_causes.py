"""`clprobe kernel` on whole projects, and the causes that it names."""

import json
import random
import struct

import pytest
from machine import KIB, cue, device, devices_of
from marks import with_driver
from stacks import on_gpu
from test_kernel import ARRAY, OLD_AMD, PLAIN, array_of, causes, check, in_groups_of, write

TWO_KERNELS = PLAIN + PLAIN.replace("plain", "heavy")
LARGE_STRUCT = """\
typedef struct { uint words[2048]; } Block;
__kernel void by_value(__global uint *out, Block block) { *out = block.words[7]; }
"""
# __kernel void k(__global uint *out) {}, in SPIR-V 1.0 with 64-bit addresses.
SPIRV = struct.pack(
    "<45I", 0x07230203, 0x10000, 0, 8, 0, 0x20011, 4, 0x20011, 6, 0x3000E, 2, 2, 0x4000F, 6, 5, ord("k"), 0x30003, 3,
    102000, 0x20013, 1, 0x40015, 2, 32, 0, 0x40020, 3, 5, 2, 0x40021, 4, 1, 3, 0x50036, 1, 5, 0, 4, 0x30037, 3, 6,
    0x200F8, 7, 0x100FD, 0x10038,
)


def table_of(words):
    values = ",".join(str(random.Random(i).getrandbits(31)) for i in range(words))
    return f"__constant uint table[] = {{{values}}};\n" + PLAIN.replace("1;", f"table[*out % {words}];")


def only(result, cause):
    [problem] = [each for each in result["problems"] if each["cause"] == cause]
    return problem


def test_several_files_with_headers_and_macros(machine):
    machine.add("oclgrind", "rusticl")  # the first takes no notice of #line
    write(machine, '#pragma once\n#include "deep.h"\ntypedef uint word;\n', "my headers/types.h")
    write(machine, "\n#warning deep\n", "more/deep.h")
    write(machine, '#include "types.h"\n#include <types.h>\n' + PLAIN.replace("1;", "(word)SUM(N, FLAG);"), "a.cl")
    write(machine, '#include "types.h"\n' + PLAIN.replace("1;", "oops;"), "b.cl")
    arguments = "a.cl", "b.cl", "-Imy headers", "-I", "more", "-D", "SUM(a, b)=((a) + (b))", "-DN=2", "-DFLAG"
    table = machine.run("kernel", *arguments, "-o", "out.json", status=1).stdout
    assert table.count(" error: ") == table.count("b.cl:2:50: error: use of undeclared identifier") == 1
    assert "deep.h:2:2: warning: deep" in table and "1 of 2 failed to build" in table
    result = json.loads((machine.folder / "out.json").read_text())["kernel"]
    assert result["files"] == ["a.cl", "b.cl"]
    assert [(each["file"], each["build"]) for each in result["devices"]] == [("a.cl", "built")] * 2 + [("b.cl", "failed")] * 2
    assert [(each["cause"], each["file"], len(each["devices"])) for each in result["problems"]] == [("build", "b.cl", 2)]


def test_an_error_is_not_lost_after_many_warnings(machine):
    source = "".join(f"#warning {i} {'w' * 200}\n" for i in range(300)) + "#error the last\n"
    first = check(machine.add("rusticl"), source, status=1)["diagnostics"][0]
    assert (first["severity"], first["line"]) == ("error", 301)


def test_many_kernels_are_summed_up(machine):
    source = "".join(in_groups_of(2).replace("plain", f"k{i}") for i in range(12))
    table = machine.add("pocl").run("kernel", write(machine, source), "-o", "out.json").stdout
    assert "the worst figures of 12 kernels" in table and table.count("kernel-minimum-work-group") == 1
    assert machine.run("show", "out.json", "--full").stdout.count("\nkernel k") == 12


@pytest.mark.parametrize("driver", [with_driver("intel")])
def test_spirv_builds_where_it_is_taken(machine, driver):
    result = check(machine.add(driver, "pocl"), SPIRV, status=1, name="k.spv")
    assert [[kernel["name"] for kernel in each["kernels"]] for each in result["devices"]] == [["k"], []]
    assert causes(result) == {"spir-v": "error"}


@pytest.mark.parametrize("driver", [with_driver("intel")])
def test_a_built_in_of_a_newer_language(machine, driver):
    source = PLAIN.replace("1;", "dot_acc_sat((uchar4)(*out), (uchar4)(2), 3u);")
    result = check(machine.add(driver), source, status=1)
    assert "builds only with -cl-std=CL3.0" in only(result, "build")["message"]
    assert result["devices"][0]["builds_with"] == "-cl-std=CL3.0"


def test_a_missing_extension_is_named_and_a_typing_error_is_not_laid_at_one(machine):
    write(machine, "__kernel void k(__global double *out) { *out = 1; }\n", "wide.cl")
    result = check(machine.add("rusticl"), PLAIN.replace("1;", "doubled;"), "wide.cl", status=1)
    assert [each["message"] for each in result["problems"]] == [
        "The file does not build.",
        "The file does not build. It needs cl_khr_fp64, which the device lacks.",
    ]


@pytest.mark.parametrize("fault", [cue("error", code=-48), cue("crash")])
def test_a_kernel_that_cannot_be_created_costs_only_itself(machine, fault):
    machine.add_liar(device(faults=[fault | {"at": "create-kernel", "matching": "heavy"}]))
    result = check(machine, TWO_KERNELS, status=1)
    assert causes(result) == {"create": "error"} and only(result, "create")["subject"] == "heavy"
    [built] = result["devices"]
    kernels = {each["name"]: each for each in built["kernels"]}
    assert built["build"] == "built" and kernels["heavy"]["failure"]["call"] == "clCreateKernel"
    assert kernels["plain"]["local_bytes"]["value"] == 0 and kernels["plain"]["largest_group"] > 0


def test_a_private_array_is_the_likely_cause_of_a_refused_kernel(machine):
    machine.add_liar(device(faults=[cue("error", at="create-kernel", matching="array", code=-5)]))
    result = check(machine, ARRAY, *array_of("private", 256 * KIB), status=1)
    assert causes(result) == {"create": "error", "large-private-memory": "warning"}
    assert "likely cause is the private array data of array, 256 KiB" in only(result, "create")["message"]


def test_arguments_are_sized_with_or_without_the_drivers_help(machine):
    result = check(machine.add("pocl", "rusticl", "clover"), LARGE_STRUCT, status=1)
    assert causes(result) == {"parameter-size": "error"}
    assert [each["kernels"][0]["parameter_bytes"]["value"] for each in result["devices"]] == [8200] * 3


def test_images_and_samplers_are_counted(machine):
    limits = {"CL_DEVICE_MAX_READ_IMAGE_ARGS": 1, "CL_DEVICE_MAX_WRITE_IMAGE_ARGS": 1, "CL_DEVICE_MAX_SAMPLERS": 1}
    machine.add_liar(device(limits))
    source = """\
__constant sampler_t used = CLK_FILTER_NEAREST, unused = CLK_FILTER_LINEAR;
__kernel void mix2(image2d_t a, __read_only image3d_t b, __write_only image2d_t out, sampler_t given) {
  write_imagef(out, (int2)(0), read_imagef(a, used, (int2)(0)) + read_imagef(b, given, (int4)(0)));
}
"""
    result = check(machine, source, status=1)
    assert causes(result) == {"image-args": "error", "samplers": "warning"}
    [kernel] = result["devices"][0]["kernels"]
    assert [kernel[key]["value"] for key in ("read_images", "write_images", "samplers")] == [2, 1, 2]


def test_only_the_tables_that_a_kernel_uses_count(machine):
    machine.add_liar(device({"CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE": 1024 * KIB}))
    unused = "__constant uint spare[9000] = {1};\n#ifdef ABSENT\n__constant uint table[9] = {1};\n#endif\n"
    result = check(machine, unused + table_of(20000), "--options", "-w -Werror")
    assert result["devices"][0]["constant_bytes"]["value"] == 80000
    assert "Only 64 KiB is portable" in only(result, "minimum-constant-data")["message"]


def test_what_the_audit_found_broken_is_told_to_a_source_that_uses_it(machine):
    report = machine.add("pocl").report("info")
    broken = {"result": "broken", "impact": "edge", "reason": "expected 1, got 2"}
    cases = [{"id": f"atomics-32/{name}", **broken} for name in ("global-add", "global-max")]
    devices_of(report)[0]["features"] = [{"probe": "atomics-32", "result": "broken", "cases": cases}]
    source = "#ifdef ABSENT\n#define ADD atomic_max\n#else\n#define ADD atomic_add\n#endif\n" + PLAIN.replace("1;", "ADD(out, 1);")
    result = check(machine, source, "--report", write(machine, json.dumps(report), "audit.json"))
    assert causes(result) == {"broken-feature": "note"}
    assert only(result, "broken-feature")["message"] == (
        "A hint only: it uses atomic_add, as does the case atomics-32/global-add, which failed in the audit: "
        "expected 1, got 2. Nothing shows that your code meets that fault.")


def test_the_hd_620_reports_gigabytes_and_fails_on_a_table(machine):
    [error] = [each for each in check(on_gpu(machine, "hd620"), table_of(70000), status=1)["problems"] if each["severity"] == "error"]
    assert "likely cause is its __constant table data, 280,000 bytes" in error["message"]
    assert "reports a constant buffer of 4 GiB" in error["message"]


def test_the_a770_refuses_a_kernel_for_its_private_array(machine):
    result = check(on_gpu(machine, "a770"), ARRAY, *array_of("private", 256 * KIB), status=1)
    assert result["devices"][0]["build"] == "built" and "private array" in only(result, "create")["message"]


def test_rocm_takes_a_required_group_of_1024_and_not_max_constant_size(machine):
    assert causes(check(on_gpu(machine, "gfx906"), in_groups_of(1024))) == {}
    assert causes(check(machine, in_groups_of(64, 32), status=1)) == {"work-group": "error"}
    result = check(machine, OLD_AMD, "--options", "-Werror", status=1)
    assert causes(result) == {"werror": "error", "max-constant-size": "warning"}
