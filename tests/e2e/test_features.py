"""Each feature probe, against a fault of the kind that it is there to find."""

import pytest
from machine import DRIVERS, GIB, by_probe, cases_of, cue, device, devices_of, fault, findings_of
from marks import with_driver


def spoilt(old, new):
    return device(rewrite={old: new})


def skipping(call):
    return device(faults=[cue("skip", at="call", matching=call)])


# The probe, the fault, and exactly the cases that it must break.
ON_POCL = [
    ("smoke", device(faults=[fault("wrong-data")]), "copy"),
    ("fp64", spoilt("= a * b", "= (float)a * (float)b"), "product"),
    ("fp64", spoilt("= a + b", "= (float)a + (float)b"), "sum"),
    ("fp-denormals", spoilt("= a + b", "= isnormal(a) ? a + b : 0"), "float-sum double-sum"),
    ("fp-fma", spoilt("fma(a, b, c)", "rint(a * b) + c"), "float double"),
    ("fp-rounding", spoilt("convert_float_rtz", "convert_float_rte"), "float-rtz"),
    ("atomics-32", spoilt("atomic_max(most,", "atomic_min(most,"), "global-max"),
    ("atomics-32", spoilt("atomic_add(sum,", "atomic_xchg(sum,"), "global-add local-add"),
    ("atomics-64", spoilt("atom_add(sum, ", "atomic_add((__global uint *)sum, "), "global-add"),
    ("images", spoilt("nearest, at)", "nearest, at.yx)"), "copy-2d"),
    ("image3d-writes", spoilt("i / 32, 0)", "0, 0)"), "write"),
    ("printf", spoilt("%x", "%o"), "one-line"),
    ("svm", device(faults=[fault("skip", matching="copy_up")]), "coarse-grained fine-grained"),
    ("sub-buffer-alignment", device({"CL_DEVICE_MEM_BASE_ADDR_ALIGN": 32}), "read"),
    ("profiling-timer", device(timer_divisor=42000), "interval"),
    ("profiling-timer", device(late_end=10**13), "duration"),
    ("long-loop", spoilt("i < rounds", "i < min(rounds, 65535U)"), "100000"),
    ("large-global-id", spoilt("] = get_global_id", "] = (uint)get_global_id"), "offset-2-32"),
    ("large-global-id", spoilt("] = get_global_id", "] = (int)get_global_id"), "offset-2-31 offset-2-32"),
    ("many-groups", spoilt("out[get_group_id(0)]", "out[get_group_id(0) % 65536]"), "70000"),
    ("barrier", spoilt("barrier(CLK_LOCAL_MEM_FENCE);", ""), "largest-group"),
    ("feature-macros", device({"CL_DEVICE_EXTENSIONS": "cl_khr_icd"}), "fp64-extension"),
]
# What PoCL 3.1 does not have. The lying driver then forwards to another.
ON_NEWER_DRIVERS = [
    with_driver("intel", "fp16", spoilt("= a * b", "= a * a"), "product"),
    with_driver("intel", "sub-groups", spoilt("scan_exclusive_add", "scan_inclusive_add"), "scan"),
    with_driver("intel", "sub-groups", spoilt("+ 5, 0)", "+ 5, 1)"), "broadcast"),
    with_driver("intel", "sub-groups", spoilt("reduce_add", "reduce_max"), "reduce"),
    with_driver("intel", "generic-address-space", spoilt("*anywhere = value;", ""), "private local global"),
    with_driver("intel", "integer-dot-product", spoilt("packed_uu_uint(", "packed_ss_int("), "packed"),
    with_driver("intel", "integer-dot-product", spoilt("dot(a, b)", "dot(a, b.wzyx)"), "uchar4"),
    with_driver("intel", "spir-v", device(faults=[fault("skip", matching="k")]), "core"),
]


def broken_cases(feature):
    return sorted(case["id"].split("/")[1] for case in feature["cases"] if case["result"] == "broken")


@pytest.mark.parametrize("driver, probe, planted, cases", [("pocl", *row) for row in ON_POCL] + ON_NEWER_DRIVERS)
def test_a_planted_fault_breaks_its_cases_and_no_others(machine, driver, probe, planted, cases):
    machine.add_liar(planted, behind=DRIVERS[driver][0])
    feature, owner = machine.probe(probe)
    assert (feature["result"], broken_cases(feature)) == ("broken", sorted(cases.split()))
    for case in feature["cases"]:
        assert bool(case["expected"]) == bool(case["seen"]) == (case["result"] == "broken")
    assert feature["failure"]["call"] != "clBuildProgram", feature["failure"]["log"]
    assert {finding["severity"] for finding in findings_of(owner, "feature-broken", probe)} == {"error"}


@pytest.mark.parametrize(
    "driver, probes",
    [with_driver("intel", "fp16,sub-groups,generic-address-space,integer-dot-product,spir-v,intel-sub-group-size,global-variable"),
     with_driver("pocl7", "sub-groups,generic-address-space,spir-v")],
)
def test_what_debians_drivers_lack_works_on_newer_ones(machine, driver, probes):
    [only] = devices_of(machine.add(driver).report("--probe", probes))
    results = {each["probe"]: each.get("result", each.get("verdict")) for each in only["features"] + only["limits"]}
    assert results == {probe: "verified" if probe == "global-variable" else "works" for probe in probes.split(",")}


@pytest.mark.parametrize("driver", [with_driver("intel")])
@pytest.mark.parametrize("version, case", [("OpenCL 3.0 ", "spir-v/core"), ("OpenCL 2.0 ", "spir-v/extension")])
def test_spirv_goes_in_by_the_call_that_the_version_has(machine, driver, version, case):
    machine.add_liar(device({"CL_DEVICE_VERSION": version}), behind=DRIVERS[driver][0])
    _, owner = machine.probe("spir-v")
    assert {name: each["result"] for name, each in cases_of(owner).items() if each["result"] != "unsupported"} == {case: "works"}


@pytest.mark.parametrize(
    "planted, case",
    [(skipping("WriteImage"), "image-transfers/write-2d"), (skipping("CopyImage"), "image-transfers/copy-2d"),
     (skipping("FillImage"), "image-transfers/fill-2d"), (spoilt("get_image_width(image)", "1"), "image-queries/width-2d")],
)
def test_a_known_broken_case_hides_no_new_one(machine, planted, case):
    """PoCL 3.1 fails both probes on buffer images."""
    machine.add_liar(planted)
    feature, owner = machine.probe(case.split("/")[0])
    broken = {each["id"]: each["impact"] for each in feature["cases"] if each["result"] == "broken"}
    assert [name for name, impact in broken.items() if impact == "common"] == [case] and "edge" in broken.values()
    assert [each["cases"][0] for each in findings_of(owner, "feature-broken") if each["impact"] == "common"] == [case]


def test_what_is_not_advertised_is_not_tried(machine):
    machine.add_liar(device({"CL_DEVICE_EXTENSIONS": "", "CL_DEVICE_IMAGE_SUPPORT": False}))
    [only] = devices_of(machine.report("--probe", "fp64,atomics-64,images,image-transfers"))
    assert {each["result"] for each in only["features"] + list(cases_of(only).values())} == {"unsupported"}
    assert machine.launches() == []


@pytest.mark.parametrize(
    "figures, probe, unsupported",
    [({"CL_DEVICE_PROFILE": "EMBEDDED_PROFILE", "CL_DEVICE_EXTENSIONS": "cl_khr_global_int32_extended_atomics cl_khr_local_int32_base_atomics"},
      "atomics-32", ["global-add", "local-add"]),
     ({"CL_DEVICE_OPENCL_C_VERSION": "OpenCL C 1.0 "}, "generic-macro", ["float3"])],
)
def test_a_case_is_not_demanded_of_a_device_that_need_not_have_it(machine, figures, probe, unsupported):
    machine.add_liar(device(figures))
    feature, _ = machine.probe(probe)
    assert feature["result"] == "works"
    assert [case["id"].split("/")[1] for case in feature["cases"] if case["result"] != "works"] == unsupported


@pytest.mark.parametrize("local, private, broken", [(0, 4096, ["local-argument", "local-array"]), (1024, 0, [])])
def test_only_too_little_local_memory_is_a_wrong_answer_and_a_note(machine, local, private, broken):
    machine.add_liar(device(kernel_info={"CL_KERNEL_LOCAL_MEM_SIZE": local, "CL_KERNEL_PRIVATE_MEM_SIZE": private}))
    feature, owner = machine.probe("kernel-queries")
    assert broken_cases(feature) == broken
    assert [finding["severity"] for finding in findings_of(owner, subject="kernel-queries")] == ["note"] * bool(broken)


def test_a_private_size_must_be_answered(machine):
    machine.add_liar(device(kernel_info={"CL_KERNEL_PRIVATE_MEM_SIZE": cue("error", code=-30)}))
    assert broken_cases(machine.probe("kernel-queries")[0]) == ["private-array"]


@pytest.mark.parametrize("code, result", [(-61, "works"), (-5, "broken")])
def test_an_object_past_a_limit_is_never_launched_and_its_error_code_is_a_note(machine, code, result):
    figures = {"CL_DEVICE_MAX_MEM_ALLOC_SIZE": GIB, "CL_DEVICE_IMAGE_SUPPORT": False}
    machine.add_liar(device(figures, [fault("error", "allocation", GIB, at="create", code=code)]))
    feature, owner = machine.probe("limit-errors")
    assert feature["result"] == result and {launch["kernel"] for launch in machine.launches()} <= {"smoke"}
    assert [finding["severity"] for finding in findings_of(owner, subject="limit-errors")] == ["note"] * (result == "broken")


def test_cases_and_their_images_keep_to_the_memory_budget(machine):
    machine.add_liar()
    [only] = devices_of(machine.report("--probe", "images,many-groups,long-loop", "--memory-budget", "300"))
    results = {probe: (each["result"], each["stopped_by"]) for probe, each in by_probe(only["features"]).items()}
    too_large = ("inconclusive", "memory-budget")
    assert results == {"images": too_large, "many-groups": too_large, "long-loop": ("works", "none")}
    assert [launch["kernel"] for launch in machine.launches()] == ["long_loop"]


def test_a_stuck_low_bit_shows(machine):
    machine.add_liar(spoilt("= in[get_global_id(0)];", "= in[get_global_id(0)] | 1;"))
    assert machine.probe("smoke")[0]["result"] == "broken"
