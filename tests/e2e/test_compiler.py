"""The compiler probes, on real compilers and on one with planted faults."""

import os

import pytest
from machine import by_probe, cue, device, devices_of, findings_of

BUILD_FAILURE = -11


def refusing(text):
    return device(faults=[cue("error", at="build", matching=text, code=BUILD_FAILURE)])


def test_what_pocl_offers(machine):
    [only] = devices_of(machine.add("pocl").report("audit", "--probe", "compiler"))
    features = by_probe(only["features"])
    others = {probe: each["result"] for probe, each in features.items() if each["result"] != "works"}
    assert others == {
        "max-constant-size": "ignored",
        "intel-sub-group-size": "ignored",
        "amdgpu-group-size": "ignored",
        "cpp-templates": "rejected",
        "algorithms": "broken",
        "generated-kernels": "broken",
    }
    assert features["packed"]["details"]["effect"] == "seen"
    assert features["noinline"]["details"]["effect"] == "not-checked"
    assert features["cl-std"]["details"] == {"CL1.1": "works", "CL1.2": "works", "CL3.0": "works"}
    grave = {each["subject"] for each in only["findings"] if each["subject"] in features and each["severity"] != "note"}
    assert grave == {"algorithms", "generated-kernels"}


@pytest.mark.parametrize(
    ("driver", "werror", "made_up"),
    [("pocl", "fails", "fails"), ("rusticl", "fails", "fails"), ("oclgrind", "builds", "warns")],
)
def test_max_constant_size_is_treated_like_a_made_up_attribute(machine, driver, werror, made_up):
    result, _ = machine.add(driver).probe("max-constant-size")
    assert result["result"] == "ignored"
    assert (result["details"]["werror"], result["details"]["made_up_attribute"]) == (werror, made_up)


def test_a_compiler_that_knows_max_constant_size(machine):
    machine.add_liar(device(rewrite={"max_constant_size(65536)": "unused"}))
    result, only = machine.probe("max-constant-size")
    assert (result["result"], result["details"]["werror"]) == ("works", "builds")
    assert not findings_of(only, subject="max-constant-size")


def test_silence_proves_nothing_where_a_made_up_attribute_passes_too(machine):
    machine.add_liar(device(rewrite={"max_constant_size(65536)": "unused", "clprobe_made_up": "unused"}))
    result, _ = machine.probe("max-constant-size")
    assert (result["result"], result["details"]["made_up_attribute"]) == ("ignored", "silent")


def test_a_refusal_of_werror_itself_is_not_blamed_on_the_attribute(machine):
    machine.add_liar(refusing("-Werror"))
    result, _ = machine.probe("vec-type-hint")
    assert (result["result"], result["details"]["werror"]) == ("works", "unknown")


def test_a_compiler_that_keeps_werror_for_later_builds_is_not_blamed_for_those(machine):
    later = cue("error", at="build", code=BUILD_FAILURE)
    machine.add_liar(device(faults=[cue("none", at="build", matching="-Werror", then=later)]))
    machine.command = ["taskset", "-c", str(min(os.sched_getaffinity(0))), *machine.command]  # one worker for all
    [only] = devices_of(machine.report("audit", "--probe", "vec-type-hint,algorithms/series-sum"))
    assert by_probe(only["features"])["algorithms"]["result"] == "works"


def test_a_compiler_that_builds_nothing_says_nothing_of_an_attribute(machine):
    machine.add_liar(refusing("kernel"))
    assert machine.probe("noinline")[0]["result"] == "inconclusive"


@pytest.mark.parametrize(
    ("probe", "text", "expected"),
    [
        ("max-constant-size", "max_constant_size", "rejected"),
        ("reqd-work-group-size", "reqd_work_group_size", "broken"),
        ("vec-type-hint", "vec_type_hint", "broken"),
        ("noinline", "noinline", "rejected"),
        ("always-inline", "always_inline", "rejected"),
        ("opencl-unroll-hint", "opencl_unroll_hint", "rejected"),
        ("intel-sub-group-size", "intel_reqd_sub_group_size", "rejected"),
        ("amdgpu-group-size", "amdgpu_flat_work_group_size", "rejected"),
        ("overloadable", "overloadable", "rejected"),
        ("_Generic", "_Generic", "rejected"),
        ("cl-std", "-cl-std=CL1.1", "broken"),
        ("restrict", "restrict", "broken"),
        ("static", "static", "broken"),
        ("inline", "inline", "rejected"),
    ],
)
def test_a_refusal_is_a_fault_only_of_what_is_standard(machine, probe, text, expected):
    machine.add_liar(refusing(text))
    result, only = machine.probe(probe)
    assert (result["result"], result["failure"]["call"]) == (expected, "clBuildProgram")
    if expected == "rejected":
        assert {each["severity"] for each in findings_of(only, subject=probe)} <= {"note"}


@pytest.mark.parametrize(
    ("probe", "rewrite", "expected"),
    [
        ("reqd-work-group-size", {"reqd_work_group_size": "work_group_size_hint"}, "ignored"),
        ("noinline", {"noinline": "unheard_of"}, "ignored"),
        ("aligned", {"__attribute__((aligned(16)))": ""}, "broken"),
        ("packed", {"__attribute__((packed))": ""}, "broken"),
        ("intel-sub-group-size", {"out = get_max_sub_group_size()": "out = get_local_size(0)"}, "ignored"),
        ("intel-sub-group-size", {"narrow(__global uint *out) {": "narrow(__global uint *out) { *out = 8; return;", "wide(__global uint *out) {": "wide(__global uint *out) { *out = 16; return;"}, "works"),
        ("_Generic", {"IF(T, b))": "IF(T, a))"}, "rejected"),
        ("cl-std", {"*version = __OPENCL_C_VERSION__": "*version = 120"}, "ignored"),
        ("generic-macro", {"blend_float16(a, b)": "blend_float16(a, a)"}, "broken"),
        ("generic-define", {"T2 b) {\n  return a * b + a": "T2 b) {\n  return a * b"}, "broken"),
        ("overloadable", {"r_.z": "r_.x"}, "rejected"),
    ],
)
def test_what_builds_is_still_checked(machine, probe, rewrite, expected):
    machine.add_liar(device(rewrite=rewrite))
    assert machine.probe(probe)[0]["result"] == expected


def test_a_compiler_that_dies_on_templates_only_rejects_them(machine):
    machine.add_liar(device(faults=[cue("crash", at="build", matching="template")]))
    result, only = machine.probe("cpp-templates")
    assert (result["result"], result["failure"]["kind"]) == ("rejected", "crash")
    assert not findings_of(only, subject="cpp-templates")


def test_static_is_not_demanded_before_it_was_standard(machine):
    old = refusing("static") | {"info": device({"CL_DEVICE_OPENCL_C_VERSION": "OpenCL C 1.1 "})["info"]}
    machine.add_liar(old)
    assert machine.probe("static")[0]["result"] == "rejected"


def test_inline_that_fails_only_without_optimisation(machine):
    machine.add_liar(refusing("-cl-opt-disable"))
    result, _ = machine.probe("inline")
    assert (result["result"], result["details"]["unoptimised"]) == ("works", "fails")
    assert "static inline" in result["reason"]


def test_an_attribute_works_where_its_effect_shows(machine):
    machine.add_liar(device(kernel_info={"CL_KERNEL_WORK_GROUP_SIZE": 192}))
    result, _ = machine.probe("amdgpu-group-size")
    assert (result["result"], result["details"]["effect"]) == ("works", "seen")


def test_the_note_on_max_constant_size_has_a_guard_that_builds(machine):
    _, only = machine.add("rusticl").probe("max-constant-size")
    [note] = findings_of(only, "max-constant-size-unknown")
    assert note["severity"] == "note" and "-Werror" in note["message"]
    guard = "\n".join(note["advice"].split("`")[1::2])
    source = guard + "\n__kernel void k(__constant int *c MAX_CONSTANT_SIZE(64), __global int *o) { *o = *c; }"
    machine.run("kernel", "-", "--options", "-Werror", input=source)
    machine.run("kernel", "-", "--options", "-Werror -DLEGACY_AMD", input=source, status=1)


def test_one_note_says_which_generic_ways_work_on_all_devices(machine):
    machine.add_liar(device(), refusing("overloadable"))
    report = machine.report("audit", "--probe", "generic-macro,overloadable")
    [note] = findings_of(report, "generic-functions")
    assert note["message"].endswith("all 2 devices: generic-macro. overloadable does not work on 0:1.")
