"""`clprobe kernel`, on real compilers and on devices with planted limits and faults."""

import json

import pytest
from machine import KIB, cue, device, devices_of

BUILD_FAILURE = -11
PLAIN = "__kernel void plain(__global uint *out) { *out = 1; }\n"
OLD_AMD = """\
// A table.
__kernel void lookup(__constant uint *table __attribute__((max_constant_size(65536))),
                     __global uint *out) { *out = table[*out]; }
"""
# With -DSPACE and -DBYTES.
ARRAY = """\
__kernel void array(__global uint *data, uint count) {
  SPACE uint words[BYTES / 4];
  for (uint i = 0; i < count; i++) words[data[i] % (BYTES / 4)] = i;
  barrier(CLK_LOCAL_MEM_FENCE);
  data[get_global_id(0)] = words[data[0] % (BYTES / 4)];
}
"""


def array_of(space, size):
    return "--options", f"-DSPACE=__{space} -DBYTES={size}"


def in_groups_of(x, y=1, z=1):
    return PLAIN.replace("void", f"__attribute__((reqd_work_group_size({x}, {y}, {z}))) void")


def write(machine, source, name="k.cl"):
    path = machine.folder / name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(source if isinstance(source, bytes) else source.encode())
    return name


def check(machine, source, *arguments, status=0, name="k.cl"):
    return machine.report("kernel", write(machine, source, name), *arguments, status=status)["kernel"]


def causes(result):
    return {problem["cause"]: problem["severity"] for problem in result["problems"]}


def on(result, platform):
    [found] = [each for each in result["devices"] if each["platform"].startswith(platform)]
    return found


def audit_with(machine, *limits, change=None):
    """A saved report of the machine's devices, each with these results."""
    report = machine.report("info")
    for each in devices_of(report):
        each["limits"] = list(limits)
        each["properties"].update(change or {})
    return "--report", write(machine, json.dumps(report), "audit.json")


def test_max_constant_size_under_werror_is_explained_and_the_guard_builds(machine):
    machine.add("pocl", "rusticl")
    table = machine.run("kernel", write(machine, OLD_AMD), "--options", "-Werror", status=1).stdout
    assert table.count("unknown attribute 'max_constant_size'") == 1
    assert "on 0:0, 1:0:\n  k.cl:2:60: error: unknown" in table
    assert "builds without -Werror" in table and "safe to drop" in table
    assert max(map(len, table.splitlines())) <= 100

    guard = "".join(line + "\n" for line in table.splitlines() if line.strip().startswith("#"))
    mended = guard + OLD_AMD.replace("__attribute__((max_constant_size(65536)))", "MAX_CONSTANT_SIZE(65536)")
    assert causes(check(machine, mended, "--options", "-Werror")) == {}


def test_a_private_array_that_would_crash_pocl_is_explained_by_a_borrowed_estimate(machine):
    machine.add("pocl").run("audit", "--beyond", "--probe", "private-memory-group", "-o", "audit.json")
    machine.add("rusticl")
    result = check(machine, ARRAY, *array_of("private", 16 * KIB), "--report", "audit.json")
    pocl, rusticl = on(result, "Portable"), on(result, "rusticl")
    usage = pocl["kernels"][0]["private_bytes"]
    assert (usage["value"], usage["estimate"], usage["from"]) == (16 * KIB, True, rusticl["id"])
    [problem] = [each for each in result["problems"] if each["severity"] != "note"]
    assert (problem["cause"], problem["devices"]) == ("private-memory-group", [pocl["id"]])
    assert "crashed" in problem["message"] and "or fewer" in problem["advice"]


def test_with_nobody_to_lend_the_declared_array_stands_in_for_a_wrong_figure(machine):
    machine.add_liar(device(kernel_info={"CL_KERNEL_PRIVATE_MEM_SIZE": 4 * KIB}))
    arguments = "kernel", write(machine, ARRAY), *array_of("private", 16 * KIB)
    table = machine.run(*arguments).stdout
    assert "~16 KiB" in table and "CL_KERNEL_PRIVATE_MEM_SIZE" not in table

    limit = {"probe": "private-memory", "verdict": "measured", "works": 8 * KIB}
    table = machine.run(*arguments, *audit_with(machine, limit)).stdout
    assert "CL_KERNEL_PRIVATE_MEM_SIZE gives 4 KiB for an array of 2 KiB" in table
    assert machine.launches() == []


def test_without_an_audit_much_private_memory_asks_for_one(machine):
    result = check(machine.add("pocl", "rusticl"), ARRAY, *array_of("private", 16 * KIB))
    assert causes(result) == {"private-memory-untested": "note"}


def test_a_true_private_figure_past_a_measured_limit_fails(machine):
    limit = {"probe": "private-memory", "verdict": "measured", "works": 8 * KIB,
             "failure": {"kind": "crash", "size": 8 * KIB + 4}}
    report = audit_with(machine.add("rusticl"), limit)
    assert causes(check(machine, ARRAY, *array_of("private", 8 * KIB), *report)) == {}
    result = check(machine, ARRAY, *array_of("private", 9 * KIB), *report, status=1)
    assert causes(result) == {"private-memory": "error"}


@pytest.mark.parametrize(
    ("size", "status", "expected"),
    [
        (32 * KIB, 0, {}),
        (48 * KIB, 0, {"minimum-local-memory": "warning"}),
        (48 * KIB + 4, 1, {"local-memory": "error"}),
    ],
)
def test_local_memory_against_the_device_and_the_minimum(machine, size, status, expected):
    machine.add_liar(device({"CL_DEVICE_LOCAL_MEM_SIZE": 48 * KIB}))
    assert causes(check(machine, ARRAY, *array_of("local", size), status=status)) == expected


def test_a_doubled_figure_is_corrected_and_only_warns(machine):
    machine.add("rusticl")
    assert causes(check(machine, ARRAY, *array_of("local", 20 * KIB))) == {}
    result = check(machine, ARRAY, *array_of("local", 40 * KIB))
    usage = result["devices"][0]["kernels"][0]["local_bytes"]
    assert (usage["reported"], usage["value"], usage["basis"]) == (80 * KIB, 40 * KIB, "corrected")
    assert causes(result) == {"local-memory": "warning"}


def test_the_audits_limit_replaces_the_reported_one_for_the_same_driver_only(machine):
    machine.add("pocl")
    limit = {"probe": "local-static", "verdict": "below", "works": 8 * KIB,
             "failure": {"kind": "error", "size": 16 * KIB}}
    report = audit_with(machine, limit)
    assert causes(check(machine, ARRAY, *array_of("local", 12 * KIB), *report)) == {"local-memory": "warning"}
    assert causes(check(machine, ARRAY, *array_of("local", 16 * KIB), *report, status=1)) == {"local-memory": "error"}
    report = audit_with(machine, limit, change={"CL_DRIVER_VERSION": "older"})
    assert causes(check(machine, ARRAY, *array_of("local", 16 * KIB), *report)) == {"not-audited": "note"}


def test_what_the_audit_saw_work_past_the_figure_only_warns(machine):
    machine.add_liar(device({"CL_DEVICE_LOCAL_MEM_SIZE": 48 * KIB}))
    report = audit_with(machine, {"probe": "local-static", "verdict": "above", "reported": 48 * KIB, "works": 64 * KIB})
    assert causes(check(machine, ARRAY, *array_of("local", 48 * KIB + 4), *report)) == {"local-memory": "warning"}


def test_another_devices_figure_suggests_why_a_build_was_refused(machine):
    refusal = cue("error", at="build", matching="-DSPACE", code=BUILD_FAILURE)
    machine.add_liar(device({"CL_DEVICE_LOCAL_MEM_SIZE": 16 * KIB}, [refusal]), device())
    result = check(machine, ARRAY, *array_of("local", 32 * KIB), status=1)
    assert causes(result) == {"build": "error", "local-memory": "warning"}


def test_constant_arguments_are_counted(machine):
    machine.add_liar(device({"CL_DEVICE_MAX_CONSTANT_ARGS": 8}), device({"CL_DEVICE_MAX_CONSTANT_ARGS": 9}))
    arguments = "".join(f"__constant uint *c{i}, " for i in range(9))
    result = check(machine, PLAIN.replace("(", f"({arguments}__local uint *scratch, ", 1), status=1)
    assert causes(result) == {"constant-args": "error", "minimum-constant-args": "warning"}
    assert result["problems"][0]["devices"] == ["0:0"]
    assert result["devices"][0]["kernels"][0]["local_arguments"]["value"] == 1


@pytest.mark.parametrize(
    ("group", "status", "expected"),
    [
        ((8, 8), 0, {"minimum-work-group": "note"}),
        ((16, 8), 0, {"work-group": "warning", "minimum-work-group": "note"}),
        ((32, 16), 1, {"work-group": "error"}),
        ((1, 1, 32), 1, {"work-group": "error", "minimum-work-group": "note"}),
    ],
)
def test_a_required_group(machine, group, status, expected):
    limits = {"CL_DEVICE_MAX_WORK_GROUP_SIZE": 256, "CL_DEVICE_MAX_WORK_ITEM_SIZES": [256, 256, 16]}
    machine.add_liar(device(limits, kernel_info={"CL_KERNEL_WORK_GROUP_SIZE": 64}))
    assert causes(check(machine, in_groups_of(*group), status=status)) == expected


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_an_error_has_the_users_name_and_line_once_for_all_devices(machine, encoding):
    machine.add("pocl", "rusticl", "oclgrind")
    source = "\r\n\r\n" + PLAIN.replace("1", "missing")
    result = check(machine, source.encode(encoding), status=1, name='a "b"/é: c.cl')
    [error] = result["diagnostics"]
    assert (error["file"], error["line"], len(error["devices"])) == ('a "b"/é: c.cl', 3, 3)


def test_includes_resolve_beside_the_file(machine):
    machine.add("pocl", "rusticl")
    write(machine, "#error the working directory's\n", "one.h")
    write(machine, '#include "deeper/two.h"\n', "my kernels/one.h")
    write(machine, PLAIN, "my kernels/deeper/two.h")
    write(machine, "\n", "extra/three.h")
    arguments = '# include "one.h" // first\n#include <three.h>\n', "--options", "-I extra"
    result = check(machine, *arguments, name="my kernels/k.cl")
    assert [each["kernels"][0]["name"] for each in result["devices"]] == ["plain", "plain"]

    write(machine, "\n#error changed\n", "my kernels/deeper/two.h")
    [error] = check(machine, *arguments, name="my kernels/k.cl", status=1)["diagnostics"]
    assert (error["file"], error["line"]) == ("my kernels/deeper/two.h", 2)


def test_an_include_named_by_a_macro(machine):
    write(machine, PLAIN, "kernels/one.h")
    result = check(machine.add("rusticl"), '#define NAME "one.h"\n#include NAME\n', name="kernels/k.cl")
    assert result["devices"][0]["kernels"][0]["name"] == "plain"


def test_a_compiler_that_crashes_costs_only_its_own_device(machine):
    machine.add_liar(device(faults=[cue("crash", at="build", matching="plain", say="\x1b[2Jboom")]), device())
    result = check(machine, PLAIN, status=1)
    assert [each["build"] for each in result["devices"]] == ["failed", "built"]
    assert causes(result) == {"compiler-crash": "error"}
    table = machine.run("kernel", "k.cl", "-d", "0:0", status=1).stdout
    assert "boom" in table and "\x1b" not in table
    machine.run("kernel", "k.cl", "-d", "0:1")


@pytest.mark.parametrize("more", [{}, {"matching": "plain", "once": "struck"}, {"action": "kill"}])
def test_a_failure_that_is_not_the_files_is_not_blamed_on_it(machine, more):
    machine.add_liar(device(faults=[cue("crash", at="build") | more]))
    assert causes(check(machine, PLAIN)) == {"inconclusive": "warning"}


def test_refused_options_and_a_file_without_kernels(machine):
    machine.add("pocl")
    assert causes(check(machine, PLAIN, "--options", "-bogus", status=1)) == {"options": "error"}
    assert causes(check(machine, "#define ONLY 1\n")) == {"no-kernel": "warning"}


def test_standard_input_and_an_output_file(machine):
    table = machine.add("rusticl").run("kernel", "-", "-o", "out.json", input=PLAIN).stdout
    assert "kernel plain" in table and "Problems: none found" in table
    assert json.loads((machine.folder / "out.json").read_text())["kernel"]["file"] == "<stdin>"


def test_a_saved_result_survives_in_show_diff_and_check(machine):
    machine.add("pocl")
    machine.run("kernel", write(machine, PLAIN), "-o", "good.json")
    table = machine.run("kernel", write(machine, PLAIN.replace("1;", "oops;")), "--source", "-o", "bad.json", status=1).stdout
    saved = json.loads((machine.folder / "bad.json").read_text())["kernel"]
    [problem] = saved["problems"]
    assert (problem["id"], problem["cause"], problem["impact"]) == ("kernel-build", "build", "common")
    assert machine.run("show", "bad.json").stdout == table
    assert machine.report("show", "bad.json")["kernel"] == saved
    for form in ("markdown", "html"):
        assert "undeclared identifier" in machine.run("show", "bad.json", "--format", form).stdout
    assert "finding kernel-build (k.cl): error, was absent" in machine.run("diff", "good.json", "bad.json", status=1).stdout
    assert machine.run("diff", "bad.json", "bad.json").stdout == "No differences.\n"
    assert "does not build" in machine.run("check", "bad.json", status=None).stdout
    assert "does not build" in machine.run("explain", "kernel-build").stdout


def test_a_result_from_before_problems_had_ids_opens_whole(machine):
    old = {"cause": "local-memory", "severity": "error", "kernel": "blur", "message": "Too much.", "later": 1}
    saved = {"schema_version": 1, "kernel": {"file": "k.cl", "devices": [{"id": "0:0"}], "problems": [old]}}
    [problem] = machine.report("show", write(machine, json.dumps(saved), "old.json"), status=3)["kernel"]["problems"]
    assert old.items() <= problem.items()
    assert (problem["id"], problem["subject"]) == ("kernel-local-memory", "blur")


def test_a_word_in_a_diagnostic_is_no_shortage(machine):
    result = check(machine.add("pocl"), PLAIN.replace("1;", "bad_alloc;"), "--source", status=1)
    assert causes(result) == {"build": "error"} and "bad_alloc" in result["diagnostics"][0]["message"]


def test_a_large_source_is_built_to_its_end(machine):
    padding = ("// " + "x" * 1020 + "\n") * (17 * KIB)
    result = check(machine.add("pocl"), padding + PLAIN.replace("1;", "oops;"), status=1)
    assert [each["line"] for each in result["diagnostics"]] == [17 * KIB + 1]


def test_no_device(machine):
    assert check(machine, PLAIN, status=3)["devices"] == []


@pytest.mark.parametrize(
    ("source", "arguments", "cause"),
    [
        (" \n", [], "is empty"),
        (b"\x03\x02\x23\x07\0\0\1\0", [], "is not text"),
        (PLAIN, ["--report", "absent.json"], "absent.json"),
        (PLAIN, ["--for", "absent.txt"], "absent.txt"),
        (PLAIN, ["absent.cl"], "absent.cl"),
        (PLAIN, ["-D", "=1"], "NAME=VALUE"),
        (PLAIN, ["--target", "gfx906 -o x"], "not a GPU's name"),
        (PLAIN, ["--compiler", "clang"], "needs --target"),
        (PLAIN, ["--report", "k.cl"], "k.cl"),
        (PLAIN, ["-o", "k.cl"], "k.cl"),
    ],
)
def test_bad_input(machine, source, arguments, cause):
    assert cause in machine.run("kernel", write(machine, source), *arguments, status=2).stderr
