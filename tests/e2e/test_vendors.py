"""Intel's and AMD's GPU drivers. Queries, builds and refusals are theirs, and data is a CPU driver's."""

import json
import os

import pytest
from machine import CONDA, DRIVERS, MIB, ROOT, by_probe, cases_of, devices_of, findings_of
from stacks import AMD, INTEL, TWIN_FAILED, on_gpu

INVENTORIES = ROOT / "tests/fixtures/vendors"
PATIENT = ("--timeout", "120")  # the twin compiles while the GPU is waited for

whole = pytest.mark.skipif("CLPROBE_WHOLE_AUDITS" not in os.environ, reason="scripts/vendor-drivers runs it")


def warnings_of(report):
    findings = [each for owner in (report, *devices_of(report)) for each in owner["findings"]]
    return {(each["id"], each["subject"]) for each in findings if each["severity"] != "note"}


def expected_warnings(gpu):
    few_images = {("below-minimum", "CL_DEVICE_MAX_WRITE_IMAGE_ARGS")} if gpu in AMD else set()
    return {("huge-constant-buffer", "CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE"), *few_images}


def record(report, path):
    """Writes the driver's answers alone, one to a line."""
    def answers(owner):
        kept = {name: value for name, value in owner["properties"].items() if "UID" not in name}
        return ",\n".join(f"{json.dumps(name)}: {json.dumps(value)}" for name, value in kept.items())

    [platform] = report["platforms"]
    [gpu] = platform["devices"]
    path.write_text(
        f'{{"schema_version": 1, "platforms": [{{"name": {json.dumps(platform["name"])}, "properties": {{\n{answers(platform)}\n'
        f'}}, "devices": [{{"id": "0:0", "name": {json.dumps(gpu["name"])}, "properties": {{\n{answers(gpu)}\n}}}}]}}]}}\n'
    )


@pytest.mark.parametrize("gpu", INTEL + AMD)
def test_a_recorded_inventory_is_not_accused(machine, gpu):
    report = machine.report("show", INVENTORIES / f"{gpu}.json")
    assert warnings_of(report) == expected_warnings(gpu)
    assert "cl_khr_fp16" in devices_of(report)[0]["properties"]["CL_DEVICE_EXTENSIONS"].split()


def without_libva(answer):
    """Intel's driver lists this extension only where libva is installed."""
    extension = "cl_intel_va_api_media_sharing"
    if isinstance(answer, list):
        return [each for each in answer if extension not in str(each)]
    return answer.replace(f"{extension} ", "") if isinstance(answer, str) else answer


@pytest.mark.parametrize("gpu", INTEL + AMD)
def test_the_driver_answers_as_recorded(machine, gpu):
    report = on_gpu(machine, gpu).report("info", "--keep-identifiers")
    path = INVENTORIES / f"{gpu}.json"
    if "CLPROBE_RECORD" in os.environ:
        record(report, path)
    assert warnings_of(report) == expected_warnings(gpu)

    now, then = (devices_of(each)[0]["properties"] for each in (report, json.loads(path.read_text())))
    if now["CL_DRIVER_VERSION"] != then["CL_DRIVER_VERSION"]:
        pytest.skip("Debian has another version now: CLPROBE_RECORD=1 records it")
    steady = [name for name in then if not any(word in name for word in ("MEM_", "MEMORY", "BUFFER", "PIPE", "VARIABLE", "OFFSET"))]
    assert {name: without_libva(now.get(name)) for name in steady} == {name: without_libva(then[name]) for name in steady}


def audit(machine, *arguments):
    machine.run(*PATIENT, *arguments, "-o", "report.json")
    [gpu] = devices_of(json.loads((machine.folder / "report.json").read_text()))
    return by_probe(gpu["limits"] + gpu["features"]), gpu


def test_the_hd_620_takes_a_constant_buffer_as_large_as_the_budget(machine):
    results, gpu = audit(on_gpu(machine, "hd620", "pocl"), "--probe", "constant-buffer,max-constant-size", "--memory-budget", "256M")
    assert (results["constant-buffer"]["verdict"], results["constant-buffer"]["works"]) == ("partial", 256 * MIB)
    assert [each["severity"] for each in findings_of(gpu, "huge-constant-buffer")] == ["note"]
    assert results["max-constant-size"]["details"]["werror"] == "fails"


def test_a_busy_intel_card_passes_the_gate(machine):
    on_gpu(machine, "hd620", "pocl").env["STAND_IN_FREE_BYTES"] = str(600 * MIB)
    [gpu] = devices_of(machine.report("check", *PATIENT, "--probe", "constant-buffer", "--memory-budget", "1G"))
    [limit] = gpu["limits"]
    assert (limit["verdict"], limit["failure"]["code"]) == ("below", -6)
    assert 593 * MIB <= limit["works"] <= 600 * MIB and limit["failure"]["size"] - limit["works"] > MIB
    assert [each["severity"] for each in findings_of(gpu, "memory-unavailable")] == ["note"]


def test_rocm_takes_its_largest_groups_and_knows_the_unroll_hint(machine):
    results, _ = audit(on_gpu(machine, "gfx906", "pocl"), "--probe", "work-item-x,work-item-z,opencl-unroll-hint,max-constant-size")
    for probe in ("work-item-x", "work-item-z"):
        assert [results[probe][key] for key in ("verdict", "works", "promised")] == ["verified", 1024, 256]
    assert (results["opencl-unroll-hint"]["result"], results["opencl-unroll-hint"]["details"]["werror"]) == ("works", "builds")
    assert (results["max-constant-size"]["result"], results["max-constant-size"]["details"]["werror"]) == ("ignored", "fails")


def test_rocm_takes_as_many_images_as_pointers(machine):
    on_gpu(machine, "gfx906", "pocl").env["AMD_OCL_BUILD_OPTIONS"] = "-cl-std=CL2.0"
    results, _ = audit(machine, "--probe", "read-images")
    assert (results["read-images"]["works"], results["read-images"]["stopped_by"]) == (127, "other-limit")


# The layer hands the driver one of the twin's addresses in these. Without a twin, it accepts the calls.
UNTRANSLATED = {"buffer-details/several-maps", "svm-commands/migrate", "svm-commands/indirect"}
# The drivers' own faults, which a later version may have mended. docs/vendors.md describes each.
REFUSED = {"hd620": {"extension-functions/split-barrier", "kernel-calls/clone"}, **dict.fromkeys(AMD, {"image-copies/within-one", "svm-commands/map-part"})}


@whole
@pytest.mark.parametrize("gpu", INTEL + AMD)
def test_every_advertised_case_builds_and_no_call_is_refused(machine, gpu):
    if "intel" not in DRIVERS:
        pytest.skip("only Intel's CPU runtime has the halves that these GPUs have: scripts/conda-drivers installs it")
    on_gpu(machine, gpu, "intel")
    if gpu == "hd620":  # or the driver would load a C++ library that is too old for its twin
        machine.env["LD_LIBRARY_PATH"] = str(CONDA / "intel/lib")
    machine.env["AMD_OCL_BUILD_OPTIONS"] = "-cl-std=CL2.0"  # or Debian's ROCm has no image functions
    # Intel's compiler takes minutes over the large tables of constant-program, and the other crashes the twin.
    results, only = audit(machine, "--deep", "--skip", "constant-program,sub-group-functions/ballot_bit_count", "--memory-budget", "128M")
    assert [name for name, case in cases_of(only).items() if "still busy" in case["reason"]] == []
    cases = cases_of(only)
    tried = {**by_probe(only["limits"]), **{name: case for name, case in cases.items() if case["result"] == "broken"}}
    failures = {name: each["failure"] for name, each in tried.items() if each.get("failure")}
    refused = {name for name, failure in failures.items() if failure["kind"] == "error" and failure["code"] != TWIN_FAILED}
    assert refused - UNTRANSLATED - REFUSED.get(gpu, set()) == set()
    assert results["smoke"]["result"] == "works" and not findings_of(only, "trials-stopped")


@whole
@pytest.mark.parametrize("gpu", INTEL + AMD)
def test_every_benchmark_builds_and_is_launched(machine, gpu):
    report = on_gpu(machine, gpu, "pocl").report("bench", *PATIENT, "--sample-time", "0", "--memory-budget", "3MiB")
    experiments = [each for benchmark in devices_of(report)[0]["benchmarks"] for each in benchmark["experiments"]]
    assert len(experiments) == 9 and all(each["measurements"] for each in experiments)
