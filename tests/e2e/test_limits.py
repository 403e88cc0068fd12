"""Planted limits, found through the real loader and the real executable."""

import struct

import pytest
from machine import GIB, GPU, KIB, MIB, by_probe, cue, device, devices_of, fault, findings_of

SMALL_IMAGES = {f"CL_DEVICE_MAX_{kind}": 4 for kind in ("READ_IMAGE_ARGS", "WRITE_IMAGE_ARGS", "SAMPLERS")}

# The probe, what the lying driver measures, and the largest size that it lets work.
PLANTED = [
    ("constant-buffer", "constant-buffer", 100_000),
    ("constant-args", "constant-args", 7),
    ("constant-program", "array", 16 * KIB - 4),
    ("local-memory", "local-memory", 20_004),
    ("local-static", "array", 32 * KIB - 4),
    ("work-group", "work-group", 255),
    ("work-item-x", "work-item-x", 255),
    ("work-item-y", "work-item-y", 255),
    ("work-item-z", "work-item-z", 255),
    ("parameter-size", "parameter-size", 1020),
    ("image2d-width", "image2d-width", 5001),
    ("image2d-height", "image2d-height", 4097),
    ("image3d-width", "image3d-width", 2047),
    ("image3d-height", "image3d-height", 1000),
    ("image3d-depth", "image3d-depth", 300),
    ("image-array", "image-array", 2000),
    ("image-buffer", "image-buffer", 1_000_001),
    ("read-images", "read-images", 3),
    ("write-images", "write-images", 3),
    ("samplers", "samplers", 3),
]
MODEST = {
    **SMALL_IMAGES,
    "CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE": 256 * KIB,
    "CL_DEVICE_LOCAL_MEM_SIZE": 32 * KIB,
    "CL_DEVICE_MAX_WORK_GROUP_SIZE": 256,
    "CL_DEVICE_MAX_WORK_ITEM_SIZES": [256, 256, 256],
    "CL_DEVICE_MAX_MEM_ALLOC_SIZE": GIB,
}


def verdict_finding(owner, probe):
    [finding] = findings_of(owner, subject=probe)
    return finding["id"], finding["severity"]


@pytest.mark.parametrize("probe, measure, works", PLANTED)
def test_every_probe_finds_planted_wrong_data(machine, probe, measure, works):
    figures = {**MODEST, "CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE": 16 * KIB} if measure == "array" else MODEST
    machine.add_liar(device(figures, [fault("wrong-data", measure, works)]))
    limit, owner = machine.probe(probe)
    assert (limit["verdict"], limit["works"], limit["exact"]) == ("below", works, True)
    assert limit["failure"]["kind"] == "wrong-data"
    assert limit["failure"]["size"] == works + (4 if limit["unit"] == "bytes" else 1)
    unpromised = probe == "constant-program"
    assert verdict_finding(owner, probe) == (("limit-not-promised", "warning") if unpromised else ("limit-fails", "error"))


@pytest.mark.parametrize(
    "probe, measure, works",
    [("private-memory", "array", 256), ("private-memory-group", "array", 64), ("constant-total", "constant-total", 5000)],
)
def test_limits_without_a_query_are_measured(machine, probe, measure, works):
    machine.add_liar(device(MODEST, [fault("error", measure, works)]))
    limit, _ = machine.probe(probe, "--beyond")
    assert (limit["verdict"], limit["reported"], limit["works"]) == ("measured", None, works)
    assert "--beyond" in machine.run("--probe", probe, status=2).stderr


@pytest.mark.parametrize("probe", ["allocation", "total-memory"])
def test_memory_is_found_to_one_percent(machine, probe):
    machine.add_liar(device({**MODEST, "CL_DEVICE_GLOBAL_MEM_SIZE": 2 * GIB}, [fault("error", probe, 700_000_000, code=-4)]))
    limit, owner = machine.probe(probe, "--beyond", "--memory-budget", "1G")
    assert limit["verdict"] == "below"
    assert 693_000_000 <= limit["works"] <= 700_000_000
    assert verdict_finding(owner, probe)[1] == "note"


def test_an_allocation_under_an_eighth_is_a_warning(machine):
    machine.add_liar(device(MODEST, [fault("error", "allocation", 100 * MIB, at="create", code=-4)]))
    assert verdict_finding(machine.probe("allocation")[1], "allocation") == ("memory-unavailable", "warning")


def test_a_global_variable_that_does_not_build_is_broken(machine):
    feature = struct.pack("I64s", 3 << 22, b"__opencl_c_program_scope_global_variables")
    claims = {"CL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE": 64 * KIB, "CL_DEVICE_OPENCL_C_FEATURES": feature}
    machine.add_liar(device(claims, [fault("error", at="build", matching="global_variable", code=-11)]))
    limit, owner = machine.probe("global-variable")
    assert (limit["verdict"], limit["works"], limit["failure"]["call"]) == ("broken", None, "clBuildProgram")
    assert verdict_finding(owner, "global-variable") == ("limit-broken", "error")


@pytest.mark.parametrize(
    "action, kind, severity",
    [("error", "error", "warning"), ("crash", "crash", "error"), ("exit", "crash", "error"), ("garble", "crash", "error"),
     ("hang", "hang", "error"), ("skip", "wrong-data", "error")],
)
def test_each_kind_of_failure_is_named(machine, action, kind, severity):
    machine.add_liar(device(MODEST, [fault(action, "local-memory", 32 * KIB - 4, say="last words\n")]))
    limit, owner = machine.probe("local-memory", "--timeout", "1")
    assert (limit["works"], limit["failure"]["kind"]) == (32 * KIB - 4, kind)
    assert verdict_finding(owner, "local-memory")[1] == severity
    if kind != "wrong-data":
        assert limit["failure"]["call"] == "clEnqueueNDRangeKernel"
    if action != "garble":
        assert "last words" in limit["failure"]["log"]


@pytest.mark.parametrize(
    "planted",
    [fault("kill", "local-memory", 1000), fault("hang"), fault("hang", at="build"),
     fault("crash", "local-memory", 1000, once="struck"), fault("error", "local-memory", 1000, code=-6)],
    ids=["killed from outside", "the control stalls", "a slow build", "a crash that does not repeat", "no host memory"],
)
def test_what_is_not_the_drivers_proven_fault_is_inconclusive(machine, planted):
    machine.add_liar(device(MODEST, [planted]))
    limit, owner = machine.probe("local-memory", "--timeout", "0.3" if planted.get("at") else "2")
    assert (limit["verdict"], limit["failure"]) == ("inconclusive", None)
    assert verdict_finding(owner, "local-memory") == ("probe-inconclusive", "note")


@pytest.mark.parametrize("action, severity", [("error", "note"), ("crash", "warning")])
def test_failing_above_the_kernels_own_limit_is_not_an_error(machine, action, severity):
    machine.add_liar(device(MODEST, [fault(action, "work-group", 64)], {"CL_KERNEL_WORK_GROUP_SIZE": 64}))
    limit, owner = machine.probe("work-group")
    assert (limit["reported"], limit["promised"], limit["works"]) == (256, 64, 64)
    assert verdict_finding(owner, "work-group") == ("limit-not-promised", severity)


@pytest.mark.parametrize("fails_above", [None, 1_500_000_000])
def test_the_laptop(machine, fails_above):
    def claiming(name, size, faults=()):
        figures = {"CL_DEVICE_GLOBAL_MEM_SIZE": 8 * GIB, "CL_DEVICE_MAX_MEM_ALLOC_SIZE": 2 * GIB}
        return device({"CL_DEVICE_NAME": name, "CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE": size, **figures}, faults)

    faults = [fault("wrong-data", "constant-buffer", fails_above)] if fails_above else []
    machine.add_liar(claiming("GeForce 940MX", 64 * KIB), name="discrete")
    machine.add_liar(claiming("HD Graphics 620", 2 * GIB, faults), claiming("Core i7", 128 * KIB), name="integrated")
    report = machine.report("--probe", "constant-buffer", "--memory-budget", "2GiB")
    found = {each["name"]: each for each in devices_of(report)}

    for name, size in (("GeForce 940MX", 64 * KIB), ("Core i7", 128 * KIB)):
        assert [(limit["verdict"], limit["works"]) for limit in found[name]["limits"]] == [("verified", size)]
        assert not findings_of(found[name], "huge-constant-buffer")
    [limit] = found["HD Graphics 620"]["limits"]
    [huge] = findings_of(found["HD Graphics 620"], "huge-constant-buffer")
    expected = ("below", fails_above, "warning") if fails_above else ("verified", 2 * GIB, "note")
    assert (limit["verdict"], limit["works"], huge["severity"]) == expected
    assert limit["coverage"] == "sampled"


def test_an_untried_huge_constant_buffer_is_a_warning_and_a_partly_tried_one_a_note(machine):
    machine.add_liar(device({"CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE": 256 * MIB}))
    [untried] = findings_of(machine.probe("smoke")[1], "huge-constant-buffer")
    [tried] = findings_of(machine.probe("constant-buffer", "--memory-budget", "3M")[1], "huge-constant-buffer")
    assert (untried["severity"], tried["severity"]) == ("warning", "note")
    assert "up to 3 MiB" in tried["message"]


@pytest.mark.parametrize("action", ["crash", "hang", "lose-context"])
def test_a_fault_on_a_gpu_ends_its_trials_and_leaves_a_bracket(machine, action):
    machine.add_liar(device({**MODEST, "CL_DEVICE_TYPE": GPU}, [fault(action, "constant-buffer", 100_000)]))
    machine.env["POCL_DEVICES"] = "basic"  # it compiles in the enqueue, which gets longer than a GPU's wait
    [gpu] = devices_of(machine.report("--probe", "limits", "--timeout", "2"))
    limits = by_probe(gpu["limits"])
    limit = limits["constant-buffer"]
    assert (limit["verdict"], limit["exact"], limit["stopped_by"]) == ("inconclusive", False, "card-fault")
    assert limit["works"] <= 100_000 < limit["failure"]["size"]
    assert (limits["samplers"]["verdict"], limits["samplers"]["stopped_by"]) == ("inconclusive", "card-fault")
    assert findings_of(gpu, "trials-stopped")
    assert [finding["severity"] for finding in findings_of(gpu, "device-fault", "constant-buffer")] == ["error"]

    launches = machine.launches()
    assert [launch["action"] for launch in launches] == [""] * (len(launches) - 1) + [action]
    sizes = [launch["measures"]["constant-buffer"] for launch in launches if launch["kernel"] == "constant_buffer"]
    assert sizes == sorted(sizes)


def test_beyond_warns_and_goes_on_past_faults_and_figures(machine):
    machine.add_liar(device({**MODEST, "CL_DEVICE_TYPE": GPU}, [fault("crash", "local-memory", 40_000)]))
    assert "crash a driver" in machine.run("--beyond", "--probe", "smoke").stderr
    limit, owner = machine.probe("local-memory", "--beyond")
    assert (limit["verdict"], limit["works"], limit["exact"]) == ("above", 40_000, True)
    assert {finding["severity"] for finding in findings_of(owner, subject="local-memory")} == {"note"}
    past = [launch["pid"] for launch in machine.launches() if launch["measures"].get("local-memory", 0) > 32 * KIB]
    assert len(past) == len(set(past))


def test_nothing_is_launched_past_a_reported_limit(machine):
    shape = {"CL_DEVICE_MAX_WORK_GROUP_SIZE": 512, "CL_DEVICE_MAX_WORK_ITEM_SIZES": [128, 1024, 2]}
    machine.add_liar(device(shape))
    [only] = devices_of(machine.report("--probe", "work-group,work-item-x,work-item-y,work-item-z"))
    assert [(limit["verdict"], limit["works"]) for limit in only["limits"]] == [
        ("verified", 512), ("verified", 128), ("partial", 512), ("verified", 2)]
    for launch in machine.launches():
        assert launch["measures"]["work-group"] <= 512 and launch["measures"]["work-item-x"] <= 128


@pytest.mark.parametrize("arguments", [[], ["--skip", "features,compiler"]], ids=["with smoke", "without"])
def test_kernels_that_silently_do_nothing_verify_nothing(machine, arguments):
    machine.add_liar(device(MODEST, [fault("skip")]))
    [only] = devices_of(machine.report(*arguments))
    assert {limit["verdict"] for limit in only["limits"]} == {"unsupported", "broken" if arguments else "inconclusive"}
    assert "works" not in {feature["result"] for feature in only["features"]}
    assert len(findings_of(only, "feature-broken")) == (0 if arguments else 1)


def test_absurd_figures_end_as_partial(machine):
    absurd = {
        "CL_DEVICE_TYPE": GPU,
        "CL_DEVICE_MAX_WORK_GROUP_SIZE": 1 << 31,
        "CL_DEVICE_MAX_WORK_ITEM_SIZES": [1 << 31] * 3,
        "CL_DEVICE_GLOBAL_MEM_SIZE": 1 << 40,
        "CL_DEVICE_MAX_MEM_ALLOC_SIZE": 1 << 40,
        "CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE": (1 << 64) - 1,
    }
    machine.add_liar(device(absurd))
    probes = "work-group,work-item-z,allocation,constant-buffer"
    [only] = devices_of(machine.report("--probe", probes, "--memory-budget", "256M"))
    assert [limit["verdict"] for limit in only["limits"]] == ["partial"] * 4


def test_thorough_finds_one_bad_word_that_sampling_misses(machine):
    bad_word = {"out[i] = table[POSITION(i)];": "out[i] = POSITION(i) == 1234567 ? 0 : table[POSITION(i)];"}
    machine.add_liar(device({"CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE": 9 * MIB}, rewrite=bad_word))
    sampled, _ = machine.probe("constant-buffer")
    thorough, _ = machine.probe("constant-buffer", "--thorough")
    assert (sampled["verdict"], sampled["coverage"]) == ("verified", "sampled")
    assert (thorough["verdict"], thorough["coverage"], thorough["works"]) == ("below", "full", 4 * 1234567)


def test_a_wrapped_address_is_found_by_sampling(machine):
    wrap = {"table[POSITION(i)]": "table[POSITION(i) & 0xfffff]"}
    machine.add_liar(device({"CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE": 64 * MIB}, rewrite=wrap))
    assert machine.probe("constant-buffer")[0]["works"] == 4 * MIB


def test_a_device_without_a_compiler_or_a_context_is_not_accused(machine):
    machine.add_liar(device({"CL_DEVICE_COMPILER_AVAILABLE": False}), device(on_context=cue("error", code=-2)))
    for each in devices_of(machine.report("--probe", "smoke,allocation")):
        assert each["limits"][0]["verdict"] == each["features"][0]["result"] == "inconclusive"
