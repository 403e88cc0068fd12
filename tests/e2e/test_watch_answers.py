"""What `watch` says of real PyOpenCL programs: their extensions, their groups, and their secrets."""

import json
import signal
import sys
import tomllib

import pytest
from machine import KIB, ROOT, device, devices_of, fault
from test_watch import PROGRAMS, amounts, watch, words

pytest.importorskip("pyopencl")

# A GPU without doubles, whose listing gives few figures.
PASTE = """Platform Name                                   Example
Number of devices                                 1
  Device Name                                     Small Card
  Device Version                                  OpenCL 1.2
  Device Type                                     GPU
  Max work item sizes                             256x256x256
  Max work group size                             256
  Device Extensions                               cl_khr_icd
"""


def program(name):
    return "--", sys.executable, PROGRAMS / "programs.py", name


def for_card(machine, name):
    """The run, its `watch`, and the verdict on the pasted card."""
    (machine.folder / "paste.txt").write_text(PASTE)
    done, seen = watch(machine.add("pocl"), "--for", "paste.txt", *program(name))
    return done, seen, seen["targets"][-1]


def policy_of(machine):
    text = machine.run("check", "--init", "needs.json").stdout
    return text, tomllib.loads(text)["require"][0]


@pytest.mark.parametrize("name, extensions", [
    ("double_by_option", ["cl_khr_fp64"]),
    ("double_in_unused_option", []),
    ("double_in_a_header_that_goes", ["cl_khr_fp64"]),
    ("double_in_a_header_that_a_macro_names", ["cl_khr_fp64"]),
    ("double_in_an_embedded_header", ["cl_khr_fp64"]),
    ("double_in_a_kernel_that_is_not_launched", ["cl_khr_fp64"]),
    ("double_in_a_spare_helper", []),
    ("double_in_a_helper_that_is_called", ["cl_khr_fp64"]),
    ("atomics_on_long", ["cl_khr_int64_base_atomics"]),
    ("atomics_on_int", []),
])
def test_extensions_are_those_of_what_the_compiler_saw(machine, name, extensions):
    _, _, card = for_card(machine, name)
    assert (card["fit"], card["not_checked"]) == ("does-not-fit" if extensions else "fits", [])
    assert policy_of(machine)[1].get("extensions", []) == extensions


def test_a_policy_says_that_a_binary_hides_its_extensions(machine):
    _, _, card = for_card(machine, "from_a_binary")
    assert card["fit"] == "undecided" and "extensions" in card["not_checked"]
    assert "may need more extensions" in words(policy_of(machine)[0])


def test_where_the_driver_cannot_tell_the_source_says_which_kernels_have_no_local_memory(machine):
    _, seen = watch(machine.add("clover"), *program("local_memory_in_every_way"))
    known = {kernel["needs"]["subject"]: amounts(kernel)["local-memory"]
             for kernel in seen["kernels"] if "local-memory" not in kernel["not_known"]}
    assert len(seen["kernels"]) == 5 and known == {"none": 64, "argument": 64, "array": 64 + 128}


def test_a_fixed_group_does_not_fit_a_smaller_device(machine):
    assert for_card(machine, "fixed_group")[2]["fit"] == "does-not-fit"
    assert policy_of(machine)[1]["limits"]["work-group"] == 512


@pytest.mark.parametrize("name", ["group_from_the_device", "group_from_the_kernel", "library_sum"])
def test_a_group_that_follows_a_query_is_held_against_no_device(machine, name):
    _, seen, card = for_card(machine, name)
    assert (card["fit"], card["not_checked"]) == ("undecided", ["work-group"])
    assert {(problem["id"], problem["severity"]) for problem in seen["problems"]} == {("kernel-work-group", "note")}
    required = policy_of(machine)[1]
    assert not {"work-group", "work-item-x"} & set(required["limits"]) and not required.get("extensions")


def test_caches_are_turned_off_unless_the_user_has_set_their_variable(machine):
    machine.env["XDG_CACHE_HOME"] = str(machine.folder / "cache")
    machine.env["OPENCV_OPENCL_CACHE_ENABLE"] = "1"
    machine.add_liar(device(faults=[fault("crash", "constant-buffer", 64 * KIB)]))
    script = 'echo "$OPENCV_OPENCL_CACHE_ENABLE"; (unset PYOPENCL_NO_CACHE LD_PRELOAD; "$@" >&2); exec "$@"'
    command = ["sh", "-c", script, "sh", sys.executable, PROGRAMS / "refract.py"]
    done, seen = watch(machine, "--", *command, status=-signal.SIGSEGV)
    assert done.stdout.startswith("1\n") and seen["variables"] == ["PYOPENCL_NO_CACHE=1"]
    assert [build["origin"] for build in seen["builds"]] == ["source"]
    assert "It ran with PYOPENCL_NO_CACHE=1" in done.stderr


def audit_with_broken(machine, working, *broken):
    report = machine.add("pocl").report("info")
    results = [(case, "works") for case in working] + [(case, "broken") for case in broken]
    devices_of(report)[0]["features"] = [
        {"probe": case.split("/")[0], "result": result,
         "cases": [{"id": case, "result": result, "impact": "common", "reason": "expected 1, got 2"}]}
        for case, result in results
    ]
    (machine.folder / "audit.json").write_text(json.dumps(report))
    return "--report", "audit.json"


def test_a_fault_in_a_function_is_a_hint_for_the_launched_kernels_that_call_it(machine):
    audit = audit_with_broken(machine, [], "integer-functions/mad_sat-long", "atomics-32/global-add")
    _, seen = watch(machine, *audit, *program("two_kernels"))
    [hint] = seen["problems"]
    assert (hint["id"], hint["severity"], hint["kernel"]) == ("kernel-broken-feature", "note", "k")
    assert hint["message"].startswith("A hint only: it uses mad_sat, as does the case integer-functions/mad_sat-long")
    assert [target["fit"] for target in seen["targets"]] == ["fits"]


def test_a_fault_in_one_odd_use_of_a_barrier_says_nothing_of_others(machine):
    audit = audit_with_broken(machine, ["barrier/largest-group"], "control-flow/barrier-in-uneven-loop")
    assert watch(machine, *audit, *program("with_a_barrier"))[1]["problems"] == []
    audit = audit_with_broken(machine, [], "barrier/largest-group")
    [hint] = watch(machine, *audit, *program("with_a_barrier"))[1]["problems"]
    assert "barrier/largest-group" in hint["message"]


def test_a_failed_call_is_a_problem_and_shows_the_size_that_was_passed(machine):
    done, seen = watch(machine.add("pocl"), *program("buffer_for_an_int"))
    failed = [(call["code"], call["argument"], call["bytes"]) for call in seen["failed_calls"]]
    assert failed == [(-51, 0, 8), (-51, 1, 8)]
    assert "none found" not in done.stderr
    assert "Problems: none found" in watch(machine, *program("fixed_group"))[0].stderr


SECRETS = ["55443322", "hidden_", "HIDDEN_", "0x5EC2E7"]


@pytest.mark.parametrize("driver", ["pocl", "oclgrind"])
def test_a_file_holds_the_programs_code_only_on_request(machine, driver):
    machine.add(driver).env["HOME"] = "/home/someone"
    done, seen = watch(machine, "--full", *program("secrets"))
    assert "hidden_token" in done.stderr and "55443322" in done.stderr and "/home/someone" not in done.stderr
    assert seen["builds"][0]["options"].startswith("-DKEY=... -D TOKEN=... -I ")
    assert ":1:" in seen["failed_calls"][0]["log"]
    machine.run("watch", "-o", "needs.html", *program("secrets"))
    for name in ("needs.json", "needs.html"):
        assert [secret for secret in SECRETS if secret in (machine.folder / name).read_text()] == []


def test_source_keeps_it_all(machine):
    seen = json.dumps(watch(machine.add("oclgrind"), "--source", *program("secrets"))[1])
    assert [secret for secret in SECRETS if secret not in seen] == []


def test_a_report_of_release_038a815_opens_whole(machine):
    path = ROOT / "tests/fixtures/038a815/watch.json"

    def holds(new, old):
        if isinstance(old, dict):
            return all(holds(new[key], value) for key, value in old.items())
        if isinstance(old, list):
            return len(new) == len(old) and all(map(holds, new, old))
        return new == old

    old = json.loads(path.read_text())["watch"]
    assert all(old[part] for part in ("devices", "builds", "kernels", "failed_calls", "stops", "targets", "problems"))
    assert holds(machine.report("show", path)["watch"], old)
    shown = words(machine.run("show", path).stdout)
    assert "was killed by SIGSEGV" in shown and "cause: constant-buffer in refract" in shown
    machine.run("diff", path, path)
    required = tomllib.loads(machine.run("check", "--init", path).stdout)["require"][0]
    assert (required["limits"]["constant-buffer"], required["extensions"]) == (200000, ["cl_khr_fp64"])
