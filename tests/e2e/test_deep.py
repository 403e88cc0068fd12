"""The everyday kernels and those of --deep: against planted faults, and against real ones."""

import json
import os
import pty
import subprocess

import pytest
from machine import DRIVERS, GPU, KIB, by_probe, cases_of, cue, device, devices_of, fault, findings_of
from marks import with_driver


def results(machine, cases, *more):
    machine.run("--probe", ",".join(cases), "-o", "report.json", *more)
    [only] = devices_of(json.loads((machine.folder / "report.json").read_text()))
    return {name: case for name, case in cases_of(only).items() if name in cases}, only


# A case of each probe, and a rewrite of its kernel that must break it.
PLANTED = {
    "pocl": {
        "group-shapes/3x5": ("(PLACE(1) +", "(get_local_id(1) +"),
        "limits-together/group-and-local": ("scratch[i] = mark + i", "scratch[i % 4096] = mark + i"),
        "everyday-math/plain": ("powr(y, x)", "INFINITY"),
        "everyday-kernels/struct-argument": ("settings.height[1]", "settings.height[0]"),
        "atomic-operations/global": ("atomic_add(atoms, id)", "atomic_add(atoms, id == 700 ? 0 : id)"),
        "atomic-extensions/extended-global-long": ("atom_or(", "atom_xor("),
        "c11-atomics/local-int": ("atomic_fetch_min_explicit", "atomic_fetch_max_explicit"),
        "vector-loads/shuffle-int": ("shuffle2(in[0], in[1],", "shuffle2(in[0], in[0],"),
        "half-storage/vstore_half_rtp-float": ("vstore_half_rtp(in", "vstore_half_rtz(in"),
        "async-copies/strided-int": ("in, 4, 3, 0)", "in, 4, 2, 0)"),
        "structs/returned": ("copy.inner.middle", "copy.small"),
        "pointers/private-table": ("locals[n][n]", "locals[0][n]"),
        "idioms/series-int": ("first + step * i", "first + step * (i + 1)"),
        "partly-constant/short": ("= abs_diff(low, highest) ==", "= (low - highest) =="),
        "vectors/swizzle": ("a.wzyx", "a.wzxy"),
        "language-constants/float-limits": ("FLT_EPSILON", "FLT_EPSILON / 2"),
        "control-flow/switch": ("sum += 1000;", "sum += 1000; break;"),
        "work-item-functions/dimension-0": ("get_global_offset(d)", "0"),
        "extensions/cl_khr_int64_base_atomics": ("DEFINED(cl_khr_int64_base_atomics)", "DEFINED(cl_no_such)"),
        "trigonometry/atan-float": ("r = atan(a)", "r = atan(a) * (1 + 8 * FLT_EPSILON)"),
        "trigonometry-pi/asinpi-float": ("r = asinpi(a)", "r = asinpi(a) + 0.0f"),
        "exponentials/log1p-double": ("r = log1p(a)", "r = log(1 + a)"),
        "powers/powr-float": ("r = powr(a, b)", "r = pow(a, b)"),
        "float-arithmetic/fmax-float": ("r = fmax(a, b)", "r = a > b ? a : b"),
        "two-results/frexp-exponent-float": ("(frexp(a, &t), t)", "(frexp(a, &t), t - 1)"),
        "fast-math/half_sqrt-float": ("r = half_sqrt(a)", "r = half_sqrt(a) * 1.002f"),
        "common-functions/step-float": ("r = step(a, b)", "r = step(b, a)"),
        "geometry/length-3-float": ("length((float3)(a, b, c))", "sqrt(a * a + b * b + c * c)"),
        "relational/isless-float": ("r = isless(a, b)", "r = !isgreaterequal(a, b)"),
        "integer-functions/hadd-int": ("r = hadd(a, b)", "r = (a + b) >> 1"),
        "integer-operators/shift-right-long": ("r = a >> b", "r = a >> (b & 31)"),
        "convert-to-integer/convert_int_rte-float": ("_rte(a)", "_rte(round(a))"),
        "convert-saturated/convert_uchar_sat-int": ("_sat(a)", "_sat(a & 0x7fffffff)"),
        "convert-to-float/convert_float_rtn-uint": ("_rtn(a)", "_rtp(a)"),
    },
    "intel": {
        "sub-group-functions/scan_exclusive_max": ("sub_group_scan_exclusive_max(", "sub_group_scan_inclusive_max("),
        "sub-group-functions/shuffle_xor": ("sub_group_shuffle_xor(", "sub_group_that_is_missing("),
        "sub-group-counts/required-3": ("count = get_num_sub_groups()", "count = get_local_size(0) / get_max_sub_group_size()"),
        "sub-group-blocks/ushort": ("out[at + lanes] = pair.y", "out[at + lanes] = pair.x"),
        "work-group-functions/add-int": ("work_group_reduce_add", "work_group_reduce_max"),
        "extension-functions/clock_read_device": ("clock_read_device()", "clock_that_is_missing()"),
        "bit-fields/bit_reverse-uint": ("r = bit_reverse(a)", "r = bit_reverse(a) >> 1"),
        "dot-products/dot_acc_sat_4x8packed_uu_uint-uint": ("r = dot_acc_sat_4x8packed_uu_uint(a, b, c)", "r = dot_4x8packed_uu_uint(a, b) + c"),
    },
}


@pytest.mark.parametrize("driver", ["pocl", with_driver("intel")])
def test_a_case_of_each_probe_works_and_then_finds_its_planted_fault(machine, driver):
    planted = PLANTED[driver]
    machine.add_liar(behind=DRIVERS[driver][0])
    healthy, _ = results(machine, planted)
    assert {name: case["result"] for name, case in healthy.items()} == dict.fromkeys(planted, "works")

    machine.add_liar(device(rewrite=dict(planted.values())), behind=DRIVERS[driver][0])
    faulty, owner = results(machine, planted)
    assert {name: case["result"] for name, case in faulty.items()} == dict.fromkeys(planted, "broken")
    unbuilt = {name for name, case in faulty.items() if case["failure"]["call"] == "clBuildProgram"}
    assert unbuilt == {name for name, (_, new) in planted.items() if "missing" in new}
    assert sorted(name for finding in findings_of(owner, "feature-broken") for name in finding["cases"]) == sorted(planted)


def test_a_fault_under_one_option_is_laid_at_that_option(machine):
    unlinked = {"*floats++ = half_exp2(y)": "\n#ifdef __FAST_RELAXED_MATH__\n*floats++ = fast_exp2(y)\n#else\n*floats++ = half_exp2(y)\n#endif\n"}
    machine.add_liar(device(rewrite=unlinked))
    feature, _ = machine.probe("everyday-math")
    assert {case["id"]: case["result"] for case in feature["cases"] if case["result"] != "works"} == {"everyday-math/relaxed": "broken"}


# Faults of the versions in Debian 12 and in scripts/conda-drivers.
REAL = [
    ("pocl", "3.1", "integer-functions/abs-int trigonometry-pi/cospi-float trigonometry-pi/atanpi-double c11-atomics/all_devices partly-constant/int"),
    ("rusticl", "22.3", "integer-functions/mad_sat-long trigonometry-pi/tanpi-float common-functions/sign-float float-arithmetic/fma-float "
     "pointers/constant-table structs/padded-argument structs/by-value"),
    ("oclgrind", "21.10", "integer-functions/mad_sat-long trigonometry-pi/sinpi-float pointers/constant-table idioms/series-int"),
    with_driver("intel", "2026", "integer-functions/mad_sat-long convert-saturated/convert_uint_sat-float geometry/normalize-4-float "
                "work-group-functions/work_group_all"),
    with_driver("pocl7", "7.1", "sub-group-functions/broadcast_first sub-group-functions/eq_mask sub-group-functions/intel_broadcast-short "
                "exponentials/exp-float sub-group-counts/required-3"),
]


@pytest.mark.parametrize("driver, version, cases", REAL)
def test_real_faults_are_found_and_each_has_a_program_that_shows_it(machine, driver, version, cases):
    found, owner = results(machine.add(driver), cases.split())
    if version not in owner["properties"]["CL_DRIVER_VERSION"]:
        pytest.skip(f"the faults of this version of {driver} are not on record")
    assert {name: case["result"] for name, case in found.items()} == dict.fromkeys(cases.split(), "broken")
    for name in found:
        machine.run("repro", "report.json", "--probe", name, "-o", "repro.c")
        subprocess.run(["cc", "repro.c", "-lOpenCL"], cwd=machine.folder, check=True)
        done = subprocess.run(["./a.out"], cwd=machine.folder, env=machine.env, capture_output=True, text=True, check=False)
        assert done.returncode == 1 and "expected" in done.stdout, name


def test_a_wrong_result_names_its_call_and_its_program_passes_once_that_is_mended(machine):
    name = "float-arithmetic/fabs-float"
    machine.add_liar(device(rewrite={"r = fabs(a)": "r = a < 0 ? -a : a"}))
    found, _ = results(machine, [name])
    assert found[name]["reason"] == "fabs(-0): expected 0, got -0"
    machine.run("repro", "report.json", "--probe", name, "-o", "repro.c")
    subprocess.run(["cc", "-std=c99", "-Wall", "-Werror", "repro.c", "-lOpenCL"], cwd=machine.folder, check=True)
    assert subprocess.run(["./a.out"], cwd=machine.folder, env=machine.env, capture_output=True, check=False).returncode == 1
    machine.add_liar()
    assert subprocess.run(["./a.out"], cwd=machine.folder, env=machine.env, capture_output=True, check=False).returncode == 0


@pytest.mark.parametrize("config, result", [(0x6, "works"), (0x7, "broken")], ids=["flushes", "claims denormals"])
def test_only_a_device_that_claims_denormals_must_keep_them(machine, config, result):
    flushed = {"r = a * b;": "r = a * b; r = fabs(r) < FLT_MIN ? r * 0 : r;"}
    machine.add_liar(device({"CL_DEVICE_SINGLE_FP_CONFIG": config}, rewrite=flushed))
    found, _ = results(machine, ["float-arithmetic/multiply-float"])
    assert [case["result"] for case in found.values()] == [result]


def test_a_kernel_that_never_ends_after_its_warm_up_is_a_hang_on_a_cpu_too(machine):
    name = "control-flow/barrier-in-uneven-loop"
    endless = {"for (int round = 0; round < 2 + uneven * me; round++) {": "while (uneven) atomic_inc(out); for (int round = 0; round < 2; round++) {"}
    machine.add_liar(device(rewrite=endless))
    found, _ = results(machine, [name], "--timeout", "5")
    assert (found[name]["result"], found[name]["failure"]["kind"]) == ("broken", "hang")


def test_deep_probes_run_with_the_flag_or_by_name_and_each_case_cites_a_clause(machine):
    machine.add_liar(device({"CL_DEVICE_AVAILABLE": False}))

    def probes(*arguments):
        return {each["probe"]: each for each in devices_of(machine.report(*arguments))[0]["features"]}

    plain, deep = probes(), probes("--deep")
    assert "everyday-math" in plain and "structs" in deep.keys() - plain.keys() - probes("--probe", "features").keys()
    assert list(probes("--probe", "structs")) == ["structs"]
    cases = [case for probe in deep.values() for case in probe["cases"]]
    assert len(cases) > 1500 and all(case["clause"] for case in cases)


def test_a_case_waits_for_its_prerequisite_and_one_cause_is_one_finding(machine):
    machine.add_liar(device(faults=[cue("crash", at="build", matching="atomic_")]))
    [only] = devices_of(machine.report("--probe", "atomics-32/global-add,atomic-operations"))
    held = cases_of(only)["atomic-operations/local"]
    assert held["result"] == "not-run" and "atomics-32/global-add" in held["reason"]
    assert [finding["subject"] for finding in only["findings"] if finding["id"] in ("feature-broken", "probe-inconclusive")] == ["atomics-32"]


def test_on_a_gpu_a_risky_case_comes_after_all_others(machine):
    machine.add_liar(device({"CL_DEVICE_TYPE": GPU}, [fault("crash", matching="constant_table")]))
    found, owner = results(machine, ["pointers/constant-table", "pointers/in-struct", "control-flow/switch", "geometry/dot-1-float"], "--timeout", "120")
    assert found.pop("pointers/constant-table")["stopped_by"] == "card-fault"
    assert {case["result"] for case in found.values()} == {"works"}
    assert [finding["impact"] for finding in findings_of(owner, "device-fault")] == ["edge"]


def test_the_report_counts_the_extensions_that_were_tried(machine):
    machine.add_liar(device({"CL_DEVICE_EXTENSIONS": "cl_khr_fp64 cl_khr_3d_image_writes cl_made_up"}))
    table = machine.run("--probe", "extensions,fp64", "-o", "report.json").stdout
    assert "tried 1 of 3; only the macro of cl_khr_3d_image_writes; nothing of cl_made_up" in " ".join(table.split())
    [only] = devices_of(json.loads((machine.folder / "report.json").read_text()))
    assert by_probe(only["features"])["extensions"]["details"]["tried"] == "cl_khr_fp64"


@pytest.mark.parametrize(
    "probe, above, up_to, works",
    [("constant-buffer", 4 * KIB, 8 * KIB, 4 * KIB), ("image2d-width", 256, 257, 256), ("work-group", 64, 100, 64)],
)
def test_a_size_that_fails_under_one_that_works_is_found(machine, probe, above, up_to, works):
    machine.add_liar(device(faults=[fault("wrong-data", probe, above, up_to=up_to)]))
    limit, _ = machine.probe(probe)
    assert (limit["verdict"], limit["works"]) == ("below", works)


def test_a_terminal_shows_results_before_the_end(machine):
    machine.add("pocl").env["TERM"] = "xterm"
    reader, writer = pty.openpty()
    with machine.start("--probe", "smoke,local-memory", stderr=writer) as process:
        process.communicate()
    os.set_blocking(reader, False)
    shown = os.read(reader, 65536).decode()
    os.close(reader)
    os.close(writer)
    assert "smoke: works" in shown and "local-memory: verified, up to" in shown and shown.endswith("\x1b[K")


def test_a_users_probe_can_repeat_a_case_name_its_results_and_allow_an_error(machine):
    (machine.add("pocl").folder / "own.cl").write_text(
        "// probe: own\n// case: $NAME\n// for: NAME WANT = near 0.334 | far 0.4\n// global: 1\n// within: 0.01\n"
        "// names: one third\n// out: float 1 $WANT\n__kernel void k(__global float *out) { out[0] = 1, out[1] = 1 / 3.0f; }\n"
    )
    found, _ = results(machine, ["own/near", "own/far"], "--probe-file", "own.cl")
    assert found["own/near"]["result"] == "works"
    assert found["own/far"]["reason"].startswith("third: expected 0.396")
