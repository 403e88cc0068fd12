"""One cause makes one finding, whose severity follows the specification, and whose impact follows what failed."""

import json

import pytest
from machine import GIB, GPU, ROOT, cases_of, cue, device, devices_of, fault, findings_of

# What the release before this one saw of NVIDIA's driver.
NVIDIA = ROOT / "tests/fixtures/038a815/nvidia-deep.json"


def causes_of(owner):
    return {finding["cause"]: finding for finding in owner["findings"] if finding["cause"]}


def grade(finding):
    return finding["severity"], finding["impact"], finding["harm"]


def audited(machine, cases, *more):
    machine.run("--probe", cases, "-o", "report.json", *more)
    [only] = devices_of(json.loads((machine.folder / "report.json").read_text()))
    return only


def shown(machine, change=lambda only: None):
    report = json.loads(NVIDIA.read_text())
    change(devices_of(report)[0])
    (machine.folder / "old.json").write_text(json.dumps(report))
    [only] = devices_of(machine.report("show", "old.json"))
    return only


def test_an_old_report_gets_one_finding_for_each_cause(machine):
    only = shown(machine)
    causes = causes_of(only)
    broken = [name for name, case in cases_of(only).items() if case["result"] == "broken"]
    assert sorted(name for finding in only["findings"] for name in finding["cases"]) == sorted(broken)
    expected = {
        "nan-in-saturated-conversions": (50, "note", "edge", "wrong-data"),
        "signs-of-zeros": (6, "warning", "edge", "wrong-data"),
        "lgamma_r-wrong-data-minor": (2, "warning", "common", "wrong-data"),
        "normalize-wrong-data": (8, "error", "edge", "wrong-data"),
        "clGetImageInfo-wrong-answer-minor": (1, "warning", "edge", "other"),
        "clEnqueueFillBuffer-large-buffer-wrong-data": (1, "error", "edge", "wrong-data"),
        "clCreateSamplerWithProperties-NULL-crash": (1, "error", "edge", "crash"),
    }
    assert {name: (len(causes[name]["cases"]), *grade(causes[name])) for name in expected} == expected
    assert causes["signs-of-zeros"]["title"] == "tanpi, fract and sign: a zero has the wrong sign"
    assert " to " not in cases_of(only)["geometry/normalize-2-float"]["expected"]
    advice = [finding["advice"] for finding in findings_of(only, "feature-broken")]
    assert len(set(advice)) == len(advice) > 10
    assert not any(grade(finding)[:2] == ("error", "cosmetic") for finding in only["findings"])


def test_the_version_that_a_device_claims_decides_the_severity(machine):
    only = shown(machine, lambda old: old["properties"].update(CL_DEVICE_VERSION="OpenCL 3.1 CUDA"))
    assert causes_of(only)["nan-in-saturated-conversions"]["severity"] == "warning"


def test_a_waiver_of_any_probe_still_covers_its_own_cases_of_a_shared_cause(machine):
    (machine.folder / "policy.toml").write_text(
        '[[waive]]\nfinding = "feature-broken"\nsubject = "common-functions"\nreason = "known"\n')
    gate = machine.report("check", NVIDIA, "--policy", "policy.toml", "--fail-on", "warning", status=1)["gate"]
    waived = {check["subject"] for check in gate["checks"] if check["status"] == "waived"}
    assert waived == {"common-functions/sign-float", "common-functions/sign-double"}


def test_a_bug_report_links_to_its_clause_and_says_what_the_conformance_tests_do(machine):
    page = machine.run("show", NVIDIA, "--finding", "nan-in-saturated-conversions", "--format", "markdown").stdout
    assert "https://registry.khronos.org/OpenCL/specs/unified/html/OpenCL_C.html#out-of-range-behavior" in page
    assert "the conformance tests accept any integer" in page and "These cases fail alike" in page


SPOILT = {
    # A wrong sign at an ordinary input comes before the worse fault.
    "float r = trunc(a)": "float r = a == 1000 ? 7 : trunc(a) + 0.0f",
    "float r = fabs(a)": "float r = a < 0 ? -a : a",
    "float r = ceil(a)": "float r = ceil(a) + 0.0f",
    "float r = floor(a)": "float r = isinf(a) ? 0 : floor(a)",
    "r = native_sqrt(a)": "r = native_sqrt(a) * 2",
    "r = mix(a, b, c)": "r = mix(b, a, c)",
    "float r = erf(a)": "float r = erf(a) * (1 + isinf(a) * FLT_EPSILON)",
    "r = normalize((float2)(a, b)).s1": "r = a == 0 && b == 0 ? NAN : normalize((float2)(a, b)).s1",
}


def test_what_failed_in_a_function_decides_how_much_it_weighs(machine):
    machine.add_liar(device(rewrite=SPOILT))
    cases = [f"float-arithmetic/{name}-float" for name in ("trunc", "fabs", "ceil", "floor")]
    cases += ["fast-math/native_sqrt-float", "common-functions/mix-double", "exponentials/erf-float"]
    only = audited(machine, ",".join([*cases, "geometry/normalize-2-float"]))
    causes = causes_of(only)
    assert {name: grade(finding)[:2] for name, finding in causes.items()} == {
        "trunc-wrong-data": ("error", "common"),
        "floor-wrong-data": ("error", "edge"),
        "normalize-wrong-data": ("error", "common"),
        "signs-of-zeros": ("warning", "edge"),
        "inexact-special-results": ("warning", "edge"),
        "native_sqrt-wrong-data-minor": ("warning", "common"),
        "mix-wrong-data-minor": ("warning", "common"),
    }
    assert causes["signs-of-zeros"]["cases"] == ["float-arithmetic/ceil-float", "float-arithmetic/fabs-float"]
    assert "normalize((float2)(0, 0)).s1: expected 0, got nan." in causes["normalize-wrong-data"]["message"]
    bug = json.loads(machine.run("show", "report.json", "--finding", "trunc-wrong-data", "--json").stdout)
    assert (bug["where"], bug["expected"], bug["seen"]) == ("trunc(1000)", "1000", "7")
    failure = cases_of(only)["float-arithmetic/trunc-float"]["failure"]
    assert failure["element"] == failure["mismatches"][1]["element"], "the reproducer repeats that call"


def test_a_wild_native_function_is_a_warning_in_the_default_audit(machine):
    machine.add_liar(device(rewrite={"native_exp(x)": "native_exp(y)"}))
    [finding] = findings_of(audited(machine, "everyday-math/plain"), "feature-broken")
    assert finding["severity"] == "warning" and "native_exp" in finding["title"]


def test_ordinary_kernels_that_die_as_a_feature_does_join_its_finding(machine):
    machine.add_liar(device(faults=[cue("crash", at="build", matching="atomic_", say="no atomics here")]))
    [finding] = findings_of(audited(machine, "atomics-32/global-add,algorithms/histogram"), "feature-broken")
    assert (finding["subject"], finding["cases"]) == ("atomics-32", ["atomics-32/global-add", "algorithms/histogram"])


@pytest.mark.parametrize("missing, impact", [(1, "edge"), (2**20, "common")])
def test_a_limit_that_falls_short_by_a_hair_is_edge(machine, missing, impact):
    def fall_short(old):
        [limit] = [each for each in old["limits"] if each["probe"] == "image-buffer"]
        figure = limit["reported"]
        limit.update(verdict="below", works=figure - missing, failure={"kind": "crash", "size": figure - missing + 1})

    assert [finding["impact"] for finding in findings_of(shown(machine, fall_short), "limit-fails")] == [impact]


def test_private_memory_far_above_a_kernels_array_is_noted(machine):
    machine.add_liar(device(kernel_info={"CL_KERNEL_PRIVATE_MEM_SIZE": GIB}))
    assert findings_of(audited(machine, "kernel-queries/private-array"), "unreliable-kernel-query")


@pytest.mark.parametrize("info, result", [({"CL_DEVICE_TYPE": GPU}, "not-run"), ({}, "unsupported")])
def test_the_default_audit_asks_a_gpu_for_the_large_fill(machine, info, result):
    figures = {"CL_DEVICE_MAX_MEM_ALLOC_SIZE": 8 * GIB, "CL_DEVICE_AVAILABLE": False}
    machine.add_liar(device({**figures, **info}))
    [only] = devices_of(machine.report())
    fills = {name: case["result"] for name, case in cases_of(only).items() if name.startswith("large-fills/")}
    assert fills == {"large-fills/past-64-kib": "not-run", "large-fills/over-4-gib": result}


def test_a_reproducer_has_only_the_macros_that_its_case_uses(machine):
    def broken(old):
        cases = [{"id": f"sub-group-functions/{name}", "result": "broken", "failure": {"kind": "crash"}}
                 for name in ("vote", "broadcast")]
        old["features"] = [{"probe": "sub-group-functions", "result": "broken", "cases": cases}]

    shown(machine, broken)
    vote, broadcast = (machine.run("repro", "old.json", "--probe", f"sub-group-functions/{name}").stdout
                       for name in ("vote", "broadcast"))
    assert "#define COUNT" in vote and "_TYPES" not in vote and "IF_" not in vote
    assert "#define IF_1" in broadcast and "#define CORE_TYPES" in broadcast and "NARROW_TYPES" not in broadcast


def test_a_dump_does_not_push_out_the_drivers_message(machine):
    dump = "too many operands:\n@table = [" + "i32 7, " * 100_000 + "i32 8]\n"
    machine.add_liar(device(faults=[fault("crash", matching="constant_buffer", say=dump)]))
    machine.run("--probe", "constant-buffer", "-o", "report.json")
    log = machine.report("show", "report.json", "--finding", "constant-buffer")["log"]
    assert "too many operands:\n@table = [i32 7" in log and log.endswith("i32 8]")
