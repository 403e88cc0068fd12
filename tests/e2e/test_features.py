"""Each feature probe, against a fault of the kind that it is there to find."""

import struct

import pytest
from machine import GIB, device, fault, findings_of

POCL_EXTENSIONS = "cl_khr_fp64 cl_khr_int64_base_atomics cl_khr_3d_image_writes"


def spoilt(old, new):
    return device(rewrite={old: new})


PLANTED = {
    "smoke": device(faults=[fault("wrong-data")]),
    "fp64": spoilt("IN(0) * IN(1)", "(double)((float)IN(0) * (float)IN(1))"),
    "fp-denormals": spoilt("IN(0) + IN(2)", "isnormal(IN(0)) ? IN(0) + IN(2) : 0"),
    "fp-fma": spoilt("fma(IN(0), IN(1), IN(2))", "rint(IN(0) * IN(1)) + IN(2)"),
    "fp-rounding": spoilt("CONVERT(rtz", "CONVERT(rte"),
    "atomics-32": spoilt("atomic_max(&out[1], mine)", "out[1] = mine"),
    "atomics-64": spoilt("atom_add(out, (ulong)", "atomic_add((__global uint *)out, "),
    "images": spoilt("nearest, at)", "nearest, at.yx)"),
    "image3d-writes": spoilt("i / 32, 0)", "0, 0)"),
    "image-queries": spoilt("get_image_width(image)", "1"),
    "image-transfers": device(faults=[fault("wrong-data", at="read-image")]),
    "printf": device(faults=[fault("skip", matching="print")]),
    "svm": device(faults=[fault("skip")]),
    "sub-buffer-alignment": device({"CL_DEVICE_MEM_BASE_ADDR_ALIGN": 32}),
    "profiling-timer": device(timer_divisor=42),
    "long-loop": spoilt("i < rounds", "i < min(rounds, 65535U)"),
    "large-global-id": spoilt("size_t id = ", "size_t id = (int)"),
    "many-groups": spoilt("out[get_group_id(0)]", "out[get_group_id(0) % 65536]"),
    "barrier": spoilt("barrier(CLK_LOCAL_MEM_FENCE);", ""),
    "feature-macros": device({"CL_DEVICE_EXTENSIONS": "cl_khr_icd"}),
}
# What PoCL 3.1 does not have, and the lying driver claims all the same.
CLAIMED = {
    "fp16": {"CL_DEVICE_EXTENSIONS": POCL_EXTENSIONS + " cl_khr_fp16"},
    "sub-groups": {"CL_DEVICE_EXTENSIONS": POCL_EXTENSIONS + " cl_khr_subgroups"},
    "generic-address-space": {"CL_DEVICE_GENERIC_ADDRESS_SPACE_SUPPORT": True},
    "integer-dot-product": {"CL_DEVICE_EXTENSIONS": "cl_khr_integer_dot_product", 0x1073: struct.pack("Q", 3)},
    "spir-v": {"CL_DEVICE_IL_VERSION": "SPIR-V_1.0"},
}


@pytest.mark.parametrize("probe", PLANTED)
def test_a_planted_fault_breaks_the_feature(machine, probe):
    machine.add_liar(PLANTED[probe])
    feature, owner = machine.probe(probe)
    assert feature["result"] == "broken"
    assert feature["failure"]["call"] != "clBuildProgram", feature["failure"]["log"]
    assert [finding["severity"] for finding in findings_of(owner, "feature-broken", probe)] == ["error"]


@pytest.mark.parametrize("probe", CLAIMED)
def test_a_feature_that_is_only_claimed_is_broken(machine, probe):
    machine.add_liar(device(CLAIMED[probe], [fault("skip")]))
    assert machine.probe(probe)[0]["result"] == "broken"


def test_what_is_not_advertised_is_not_tried(machine):
    machine.add_liar(device({"CL_DEVICE_EXTENSIONS": "", "CL_DEVICE_IMAGE_SUPPORT": False}))
    for probe in ("fp64", "atomics-64", "images", "image-transfers"):
        assert machine.probe(probe)[0]["result"] == "unsupported"
    assert machine.launches() == []


def test_wrong_kernel_queries_are_a_note(machine):
    machine.add_liar(device(kernel_info={"CL_KERNEL_LOCAL_MEM_SIZE": 0, "CL_KERNEL_PRIVATE_MEM_SIZE": 4096}))
    feature, owner = machine.probe("kernel-queries")
    assert "a local array" in feature["reason"] and "private" not in feature["reason"]
    assert [finding["severity"] for finding in findings_of(owner, subject="kernel-queries")] == ["note"]


@pytest.mark.parametrize("code, result", [(-61, "works"), (-5, "broken")])
def test_an_object_past_a_limit_is_never_launched_and_its_error_code_is_a_note(machine, code, result):
    figures = {"CL_DEVICE_MAX_MEM_ALLOC_SIZE": GIB, "CL_DEVICE_IMAGE_SUPPORT": False}
    machine.add_liar(device(figures, [fault("error", "allocation", GIB, at="create", code=code)]))
    feature, owner = machine.probe("limit-errors")
    assert feature["result"] == result and machine.launches() == []
    assert [finding["severity"] for finding in findings_of(owner, subject="limit-errors")] == ["note"] * (result == "broken")


def test_a_failure_that_does_not_repeat_is_inconclusive(machine):
    machine.add_liar(device(faults=[fault("crash", once="struck")]))
    assert machine.probe("long-loop")[0]["result"] == "inconclusive"
