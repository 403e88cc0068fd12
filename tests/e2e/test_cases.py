"""Cases: their ids, how they share builds, and a user's own probe."""

import codecs
import json
import subprocess

import pytest
from machine import GPU, ROOT, cases_of, cue, device, devices_of, fault, findings_of

EXAMPLE = ROOT / "probes/example.cl"
SHARING = "fp64,fp-fma,atomics-32,long-loop,restrict"


def results(machine, *arguments):
    [only] = devices_of(machine.report(*arguments))
    return {name: case["result"] for name, case in cases_of(only).items() if case["result"] != "unsupported"}


def test_ids_choose_cases_and_the_rest_are_not_run(machine):
    machine.add_liar()
    assert results(machine, "--probe", "fp64/sum") == {"fp64/product": "not-run", "fp64/sum": "works"}
    assert results(machine, "--probe", "fp64", "--skip", "fp64/sum") == {"fp64/product": "works", "fp64/sum": "not-run"}
    assert len(machine.launches()) == 2
    assert "nearest is 'fp64/sum'" in machine.run("--probe", "fp64/summ", status=2).stderr


def test_cases_share_one_build_and_rows_one_kernel(machine):
    machine.add_liar(calls="calls.txt")
    assert set(results(machine, "--probe", SHARING).values()) == {"works"}
    assert (machine.folder / "calls.txt").read_text().count("clBuildProgram") == 1
    assert [launch["kernel"] for launch in machine.launches()].count("rows") == 4


@pytest.mark.parametrize(
    "action, result",
    [(cue("error", code=-11), "broken"), (cue("crash"), "broken"), (cue("hang"), "inconclusive")],
    ids=["refused", "crash", "stall"],
)
def test_a_build_that_fails_is_split_until_one_case_is_to_blame(machine, action, result):
    machine.add_liar(device(faults=[{**action, "at": "build", "matching": "atomic_max"}]))
    # A stall is waited out at twelve times the timeout, which a slow build of the other may reach too.
    stalls = ["--probe", "atomics-32/global-add,atomics-32/global-max", "--timeout", "0.3"]
    done = machine.run(*(stalls if result == "inconclusive" else ["--probe", SHARING]), "-v", "--json")
    found = {name: case["result"] for name, case in cases_of(devices_of(json.loads(done.stdout))[0]).items()}
    assert found.pop("atomics-32/global-max") == result
    assert "0:0 atomics-32/global-add: running" in done.stderr  # which only the split lets it reach
    allowed = {"works", "not-run", "unsupported"} | ({"inconclusive"} if result == "inconclusive" else set())
    assert set(found.values()) <= allowed


@pytest.mark.parametrize("action", ["crash", "hang", "error"])
def test_a_launch_that_fails_only_beside_other_cases_accuses_none(machine, action):
    machine.add_liar(device(faults=[fault(action, matching="rows", code=-6)]))
    assert results(machine, "--probe", "fp64", "--timeout", "2") == {"fp64/product": "inconclusive", "fp64/sum": "works"}


def test_a_case_that_spoils_the_whole_program_at_its_launch_is_the_only_one_blamed(machine):
    machine.add_liar(device(faults=[fault("crash", matching="rows")], rewrite={"= a + b": "= a"}))
    assert results(machine, "--probe", "fp64") == {"fp64/product": "works", "fp64/sum": "broken"}


@pytest.mark.parametrize("probes", ["long-loop", "long-loop,restrict"], ids=["alone", "in a batch"])
def test_a_failure_that_does_not_repeat_is_inconclusive(machine, probes):
    machine.add_liar(device(faults=[fault("crash", matching="long_loop", once="struck")]))
    assert results(machine, "--probe", probes)["long-loop/100000"] == "inconclusive"


def test_a_hang_in_an_image_copy_stops_a_gpu(machine):
    machine.add_liar(device({"CL_DEVICE_TYPE": GPU}, [cue("hang", at="call", matching="CopyImage")]))
    machine.env["POCL_DEVICES"] = "basic"  # it compiles in the enqueue, which gets longer than a GPU's wait
    chosen = ["image-transfers/copy-2d", "image-transfers/fill-2d"]
    [gpu] = devices_of(machine.report("--probe", ",".join(chosen), "--timeout", "2", "--fresh-workers"))
    hung, later = (cases_of(gpu)[name] for name in chosen)
    assert (hung["result"], hung["failure"]["kind"], hung["stopped_by"]) == ("inconclusive", "hang", "card-fault")
    assert (later["result"], later["stopped_by"]) == ("not-run", "card-fault")
    assert [finding["severity"] for finding in findings_of(gpu, "device-fault")] == ["error"]


def test_the_example_runs_only_from_its_file(machine):
    machine.add("pocl")
    assert "is not a probe" in machine.run("--probe", "example", status=2).stderr
    expected = {"example/add-sat": "works", "example/rotate": "works", "example/reverse": "works"}
    assert results(machine, "--probe", "example", "--probe-file", EXAMPLE) == expected
    assert results(machine, "--probe", "smoke,example", "--probe-file", EXAMPLE) == {"smoke/copy": "works", **expected}


def test_probe_narrows_a_probe_file_too_and_says_so(machine):
    machine.add("pocl")
    done = machine.run("--probe", "smoke", "--probe-file", EXAMPLE, "--json")
    assert list(cases_of(devices_of(json.loads(done.stdout))[0])) == ["smoke/copy"]
    assert "add --probe example" in done.stderr


def test_a_users_probe_has_the_gate_and_a_reproducer_but_the_report_holds_no_code(machine):
    machine.add_liar(device(rewrite={"3 - get_local_id(0)": "get_local_id(0)"}))
    machine.run("check", "--probe-file", EXAMPLE, "--probe", "example", "--junit", "junit.xml", "-o", "report.json", status=1)
    assert "example/reverse" in (machine.folder / "junit.xml").read_text()
    text = (machine.folder / "report.json").read_text()
    case = cases_of(devices_of(json.loads(text))[0])["example/reverse"]
    assert (case["result"], case["expected"], case["seen"]) == ("broken", "45", "15")
    assert "get_local_id" not in text

    assert "--probe-file" in machine.run("repro", "report.json", "--probe", "example/reverse", status=2).stderr
    made = machine.run("repro", "report.json", "--probe", "example/reverse", "--probe-file", EXAMPLE, "-o", "repro.c")
    assert made.stderr == ""
    subprocess.run(["cc", "repro.c", "-lOpenCL"], cwd=machine.folder, check=True)
    done = subprocess.run(["./a.out"], cwd=machine.folder, env=machine.env, capture_output=True, text=True, check=False)
    assert done.returncode == 1 and "expected 45, got 15" in done.stdout


def test_a_revision_follows_content_and_not_words_or_the_way_a_file_was_saved(machine):
    machine.add("pocl")

    def revisions(content):
        (machine.folder / "own.cl").write_bytes(content)
        [only] = devices_of(machine.report("--probe-file", "own.cl", "--probe", "example/rotate"))
        assert cases_of(only)["example/rotate"]["result"] == "works"
        return [case["revision"] for case in cases_of(only).values()]

    text = EXAMPLE.read_text()
    first = revisions(text.encode())
    reworded = text.replace("reversing", "turning").replace("\n", "  \r\n")
    assert revisions(codecs.BOM_UTF16_LE + reworded.encode("utf-16-le")) == first
    changed = revisions(text.replace("float 10", "float 11").encode())
    assert changed[:2] == first[:2] and changed[2] != first[2]


KERNEL = "__kernel void k(__global int *out) { *out = 1; }\n"


@pytest.mark.parametrize(
    "header, line, words",
    [
        ("// case: a\n// out: int 1\n", 1, "probe: my-probe"),
        ("// probe: fp64\n// case: a\n// out: int 1\n", 1, "already"),
        ("// probe: a b\n// case: a\n// out: int 1\n", 1, "not an id"),
        ("// probe: p\n\x1b[31m", 2, "control character"),
        ("// probe: p\n", 1, "no 'case:'"),
        ("// probe: p\n// case: a\n// outt: int 1\n", 3, "nearest is 'out'"),
        ("// probe: p\n// case: a\n// out: integer 1\n", 3, "not a type"),
        ("// probe: p\n// case: a\n// out: char 200\n", 3, "'200' is not a value of type char"),
        ("// probe: p\n// case: a\n// out: int[3] 1 2\n", 3, "2 values, where 3"),
        ("// probe: p\n// case: a\n// out: float nan\n", 3, "isnan"),
        ("// probe: p\n// case: a\n// in: int 1\n", 2, "checks nothing"),
        ("// probe: p\n// case: a\n// in: int 1\n// out: int 1\n", 2, "1 parameters, and the header gives 2"),
        ("// probe: p\n// case: a\n// needs: opencl_versoin >= 2.0\n// out: int 1\n", 3, "nearest is 'opencl_version'"),
        ("// probe: p\n// case: a\n// impact: high\n// out: int 1\n", 3, "common, edge or cosmetic"),
        ("// probe: p\n// case: a\n// global: 6\n// local: 4\n// out: int 1\n", 4, "must divide"),
        ("// probe: p\n// case: a\n// global: 99999999999\n// out: int 1\n", 3, "at most"),
        ("// probe: p\n// row: a; int x = 1; x\n// case: b\n// out: int 1\n", 2, "a row has an id"),
    ],
)
def test_a_bad_header_is_refused_with_its_line(machine, header, line, words):
    (machine.folder / "own.cl").write_text(header + KERNEL)
    complaint = machine.run("--probe-file", "own.cl", status=2).stderr
    assert f"own.cl:{line}: " in complaint and words in complaint


def test_a_users_launch_past_a_limit_is_not_made(machine):
    (machine.folder / "own.cl").write_text("// probe: p\n// case: a\n// global: 512\n// local: 512\n// out: int 1\n" + KERNEL)
    machine.add_liar(device({"CL_DEVICE_MAX_WORK_GROUP_SIZE": 256}))
    assert machine.probe("p", "--probe-file", "own.cl")[0]["result"] == "unsupported"
    assert machine.launches() == []


@pytest.mark.parametrize("code", [-5, -6])
def test_a_neighbours_wrong_values_do_not_explain_an_error_in_the_shared_program(machine, code):
    (machine.folder / "own.cl").write_text("""// probe: own
// row: right; int a = 5; a + 1; int 6
// row: also-right; int a = 5; a + 2; int 7
// case: wrong
// out: int 1
__kernel void wrong(__global int *out) { *out = 2; }
""")
    machine.add_liar(device(faults=[fault("error", matching="rows", code=code)]))
    [only] = devices_of(machine.report("--probe-file", "own.cl", "--probe", "own"))
    results = {name: case["result"] for name, case in cases_of(only).items()}
    assert results["own/wrong"] == "broken" and results["own/right"] == "inconclusive"
