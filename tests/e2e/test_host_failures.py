"""What a host case reports: its mismatches, what it could not try, and the calls that end a program."""

import pytest
from machine import CODES, GIB, by_probe, cases_of, cue, device, devices_of, fault, findings_of


def at_call(call, action, **more):
    return cue(action, at="call", matching=call, **more)


def case_of(machine, name, *more):
    [only] = devices_of(machine.report("--probe", name, *more))
    return cases_of(only)[name]


def test_each_subject_that_fails_has_its_own_mismatch_whatever_the_seed(machine):
    machine.add_liar(device(faults=[
        at_call("clEnqueueFillBuffer", "skip", where={3: 2}),
        at_call("clEnqueueFillBuffer", "skip", where={3: 64}),
    ]))
    runs = [case_of(machine, "buffer-transfers/fill", "--seed", seed)["failure"]["mismatches"] for seed in (1, 2)]
    for mismatches in runs:
        assert [each["subject"] for each in mismatches] == ["a pattern of 2 bytes", "a pattern of 64 bytes"]
        assert [each["place"] for each in mismatches] == [
            "a pattern of 2 bytes, byte 2", "a pattern of 64 bytes, byte 64"]
        assert all(int(each["expected"], 16) != int(each["seen"], 16) for each in mismatches)
    assert runs[0] != runs[1]


def test_two_queries_about_one_format_are_two_subjects(machine):
    queries = ["CL_IMAGE_WIDTH", "CL_IMAGE_HEIGHT"]
    faults = [at_call("clGetImageInfo", "wrong-data", argument=3, where={1: CODES[query]}) for query in queries]
    machine.add_liar(device(faults=faults))
    mismatches = case_of(machine, "image-info/2d")["failure"]["mismatches"]
    assert [(each["subject"].split(", ")[1], each["expected"], each["seen"]) for each in mismatches] == [
        ("CL_IMAGE_WIDTH", "0x7", "0x17"), ("CL_IMAGE_HEIGHT", "0x5", "0x15")]


def test_values_are_not_cut_out_of_a_sentence(machine):
    machine.add_liar(device(rewrite={"clprobe %u": "a: expected b, got c %u"}))
    case = case_of(machine, "printf/one-line")
    assert case["expected"].startswith('"clprobe ') and case["seen"].startswith('"a: expected b, got c ')


def test_an_error_keeps_the_subjects_that_failed_before_it(machine):
    machine.add_liar(device(faults=[
        at_call("clEnqueueFillBuffer", "skip", where={3: 2}),
        at_call("clEnqueueFillBuffer", "error", code=-30, where={3: 8}),
    ]))
    failure = case_of(machine, "buffer-transfers/fill")["failure"]
    assert (failure["kind"], failure["call"], failure["code"]) == ("error", "clEnqueueFillBuffer", -30)
    assert [each["subject"] for each in failure["mismatches"]] == ["a pattern of 2 bytes", "a pattern of 8 bytes"]


@pytest.mark.parametrize("name", ["large-offsets/past-64-kib", "large-fills/past-64-kib"])
def test_a_device_without_room_leaves_the_gate_undecided_and_loses_no_feature(machine, name):
    machine.add_liar()
    machine.run("check", "--probe", name, "--save-baseline", "baseline.json")
    machine.add_liar(device(faults=[fault("error", "allocation", 0x10000, at="create", code=-4)]))
    case = case_of(machine, name)
    assert case["result"] == "inconclusive" and "no room" in case["reason"]
    done = machine.run("check", "--probe", name, "--baseline", "baseline.json", status=4)
    assert "feature-lost" not in done.stdout


def test_another_error_from_a_large_buffer_is_still_a_fault(machine):
    machine.add_liar(device(faults=[fault("error", "allocation", 0x10000, at="create", code=-61)]))
    assert case_of(machine, "large-offsets/past-64-kib")["result"] == "broken"


@pytest.mark.parametrize("folder", ["missing", "with space"])
def test_a_case_without_a_temporary_folder_to_use_is_inconclusive(machine, folder):
    (machine.add("pocl").folder / "with space").mkdir()
    machine.env["TMPDIR"] = str(machine.folder / folder)
    case = case_of(machine, "build-options/include")
    assert case["result"] == "inconclusive" and "temporary files" in case["reason"]


def test_the_probes_of_a_programs_start_and_end_are_in_the_default_audit(machine):
    machine.add_liar(device({"CL_DEVICE_AVAILABLE": False, "CL_DEVICE_MAX_MEM_ALLOC_SIZE": GIB}))
    assert {"teardown", "programs", "signal-handlers"} <= by_probe(devices_of(machine.report())[0]["features"]).keys()


@pytest.mark.parametrize("kind", ["Context", "CommandQueue", "Program", "Kernel", "MemObject", "Event"])
def test_a_crash_in_a_release_call_fails_the_gate(machine, kind):
    machine.add_liar(device(faults=[at_call(f"clRelease{kind}", "crash")]))
    cases = "programs/release" if kind == "Kernel" else "teardown"
    done = machine.run("check", "--probe", cases, status=1)
    assert f"crashed in clRelease{kind}" in " ".join(done.stdout.split())


def test_replaced_signal_handlers_are_a_note_that_needs_no_build_and_fails_no_gate(machine):
    machine.add_liar(device(faults=[cue("crash", at="build")]))
    [only] = devices_of(machine.report("--probe", "signal-handlers"))
    [finding] = findings_of(only, subject="signal-handlers")
    assert (finding["id"], finding["severity"]) == ("signal-handlers-replaced", "note")
    assert "SIGFPE" in finding["message"]
    machine.add_liar()
    machine.run("check", "--probe", "signal-handlers")
