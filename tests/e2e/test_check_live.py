"""`check` on live devices, through the lying driver, and on real dumps."""

import os
from pathlib import Path

import pytest
from machine import GIB, GPU, MIB, ROOT, cue, device, fault
from saved_reports import outcome

DUMPS = Path(os.environ.get("CLPROBE_DUMPS", ROOT.parent / "shared" / "dumps"))
REGARDLESS = 'severity.huge-constant-buffer = "error"\n'
CONSTANT = ("--probe", "constant-buffer", "--memory-budget", "64MiB")


def gate(machine, *arguments, **more):
    return outcome(machine.run("check", "--json", *arguments, status=None, **more))


def huge(*faults):
    return device({"CL_DEVICE_TYPE": GPU, "CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE": 2 * GIB}, faults)


def test_a_2_gib_constant_buffer_fails_until_it_holds(machine):
    machine.add_liar(huge())
    assert "huge-constant-buffer" in gate(machine, "--probe", "work-group")[1]
    assert "huge-constant-buffer" not in gate(machine, *CONSTANT)[1]
    code, findings = gate(machine, *CONSTANT, "--policy", "-", input=REGARDLESS)
    assert code == 1 and "huge-constant-buffer" in findings


def test_a_baseline_holds_until_the_driver_gets_worse(machine):
    machine.add_liar(huge())
    machine.run("audit", *CONSTANT, "-o", "baseline.json")
    options = (*CONSTANT, "--baseline", "baseline.json")
    assert gate(machine, *options) == (0, [])
    need = '[[require]]\nlimits.constant-buffer = "1 GiB"'
    assert gate(machine, *options, "--policy", "-", input=need) == (4, ["requirement-untested"])

    machine.add_liar(huge(fault("wrong-data", "constant-buffer", 1 * MIB)))
    code, findings = gate(machine, *options)
    assert code == 1 and "limit-fails" in findings


def test_two_runs_on_one_machine_do_not_differ(machine):
    machine.add("pocl")
    for name, options in (("a.json", ()), ("b.json", ("--keep-identifiers", "--seed", "2"))):
        machine.run("audit", "--probe", "local-memory,work-group", "-o", name, *options)
    assert machine.run("diff", "a.json", "b.json").stdout == "No differences.\n"


def test_a_driver_that_vanishes_or_crashes_fails_the_gate(machine):
    machine.add("pocl").add_liar(device({"CL_DEVICE_TYPE": GPU}))
    machine.run("audit", "--probe", "work-group", "-o", "baseline.json")
    options = ("--probe", "work-group", "--baseline", "baseline.json")

    machine.add_liar(on_list=cue("crash"))
    assert gate(machine, *options) == (1, ["device-lost", "driver-crash"])
    (machine.vendors / "liar.icd").unlink()
    assert gate(machine, *options) == (1, ["device-lost"])
    assert gate(machine, *options, "-d", "gpu")[0] == 3


@pytest.mark.parametrize("death", [fault("skip"), fault("error", at="build", code=-11)])
def test_a_baseline_never_excuses_a_dead_device(machine, death):
    machine.add_liar(device(faults=[death]))
    machine.run("check", "--probe", "fp64", "--save-baseline", "baseline.json")
    assert gate(machine, "--probe", "fp64", "--baseline", "baseline.json") == (1, ["feature-broken"])


def test_a_baseline_excuses_a_broken_limit_on_a_device_that_works(machine):
    machine.add_liar(device(faults=[fault("wrong-data", "local-memory", 0)]))
    machine.run("check", "--probe", "local-memory", "--save-baseline", "baseline.json")
    assert gate(machine, "--probe", "local-memory") == (1, ["limit-broken"])
    assert gate(machine, "--probe", "local-memory", "--baseline", "baseline.json") == (0, [])


def test_a_resource_code_means_busy_only_for_memory(machine):
    figures = {"CL_DEVICE_MAX_WORK_GROUP_SIZE": 128, "CL_DEVICE_MAX_MEM_ALLOC_SIZE": 32 * MIB}
    options = ("--probe", "work-group,allocation", "--baseline", "baseline.json")
    machine.add_liar(device(figures))
    machine.run("audit", *options[:2], "-o", "baseline.json")
    machine.add_liar(device(figures, [fault("error", "allocation", 12 * MIB, code=-4)]))
    assert gate(machine, *options) == (4, ["limit-not-reached"])
    machine.add_liar(device(figures, [fault("error", "work-group", 127, code=-4)]))
    assert gate(machine, *options) == (1, ["limit-refused"])


@pytest.mark.parametrize(("probe", "need"), [("work-group", 200), ("local-memory", 40_000)])
def test_a_required_size_is_tried_itself(machine, probe, need):
    figures = {"CL_DEVICE_MAX_WORK_GROUP_SIZE": 256}
    options = ("--probe", probe, "--policy", "-")
    machine.add_liar(device(figures, [fault("wrong-data", probe, need - 1, up_to=need)]))
    assert gate(machine, *options, input=f"[[require]]\nlimits.{probe} = {need - 7}") == (0, [])
    failure = (1, ["limit-fails", "requirement-not-met"])
    assert gate(machine, *options, input=f"[[require]]\nlimits.{probe} = {need}") == failure


def test_a_known_broken_case_hides_no_new_one(machine):
    options = ("--probe", "image-transfers", "--baseline", "baseline.json")
    known = fault("error", at="call", matching="clEnqueueFillImage")
    machine.add_liar(device(faults=[known]))
    machine.run("check", *options[:2], "--save-baseline", "baseline.json")
    assert gate(machine, *options) == (0, [])
    machine.add_liar(device(faults=[known, fault("skip", at="call", matching="clEnqueueCopyImage")]))
    # PoCL refuses to copy a buffer image, and now that copy gives wrong data instead.
    copies = ["image-transfers/copy-2d", "image-transfers/copy-buffer"]
    table = machine.run("check", *options, status=1).stdout
    assert all(f'subject = "{case}"' in table for case in copies)
    assert gate(machine, *options, "--skip", ",".join(copies)) == (0, [])


def test_an_edited_probe_file_excuses_nothing(machine):
    text = (ROOT / "probes/example.cl").read_text()
    (machine.folder / "own.cl").write_text(text)
    options = ("--probe-file", "own.cl", "--probe", "example")
    machine.add_liar()
    machine.run("check", *options, "--save-baseline", "baseline.json")
    (machine.folder / "own.cl").write_text(text.replace("scale", "factor"))
    assert gate(machine, *options, "--baseline", "baseline.json") == (0, [])
    machine.add_liar(device(rewrite={"factor * ": "factor + "}))
    assert gate(machine, *options, "--baseline", "baseline.json") == (1, ["feature-broken"])


def test_a_policy_and_a_baseline_take_a_users_probe(machine):
    machine.add("pocl")
    own = ("--probe-file", ROOT / "probes/example.cl", "--probe", "example")
    policy = machine.run("check", *own, "--init").stdout
    assert '"example"' in policy and gate(machine, *own, "--policy", "-", input=policy) == (0, [])
    machine.run("check", "--probe", "smoke", "--policy", "-", input=policy, status=2)
    machine.run("audit", "--probe", "smoke", "-o", "without.json")
    assert gate(machine, "without.json", *own[:2]) == (4, ["requirement-untested"])


def test_no_driver_exits_3(machine):
    assert gate(machine)[0] == 3
    assert machine.run("check", "--init", status=3).stdout == ""
    done = machine.add("pocl").run("check", "-d", "gpu", "--save-baseline", "baseline.json", status=3)
    assert "No device matches -d gpu. The devices are: 0:0" in done.stderr


@pytest.mark.skipif(not DUMPS.is_dir(), reason="the folder of real clinfo dumps is absent")
def test_a_dump_can_fail_a_requirement_but_not_meet_it(machine):
    dump = DUMPS / "nvidia-h200-human.txt"
    for size, finding in (("64k", "requirement-untested"), ("65k", "requirement-not-met")):
        policy = f'[[require]]\nlimits.constant-buffer = "{size}"'
        assert finding in gate(machine, dump, "--policy", "-", input=policy)[1]
    assert machine.run("diff", dump, DUMPS / "nvidia-h200-json.txt").stdout == "No differences.\n"


@pytest.mark.parametrize("code", [-6, -4])
def test_a_limit_that_the_host_cut_short_in_the_baseline_may_not_stop_sooner(machine, code):
    figures = {"CL_DEVICE_MAX_MEM_ALLOC_SIZE": 32 << 20}
    machine.add_liar(device(figures, [fault("error", "allocation", 24 << 20, code=-6)]))
    machine.run("--probe", "allocation", "-o", "baseline.json")
    machine.run("check", "--probe", "allocation", "--baseline", "baseline.json")
    machine.add_liar(device(figures, [fault("error", "allocation", 6 << 20, code=code)]))
    assert "limit-not-reached" in machine.run("check", "--probe", "allocation", "--baseline", "baseline.json", status=4).stdout


def test_a_device_that_runs_no_kernel_is_one_complaint_and_not_one_for_each_probe(machine):
    machine.add_liar(device(faults=[fault("skip")]))
    table = " ".join(machine.run("check", "--probe", "smoke,local-memory,long-loop,fp64", status=1).stdout.split())
    assert table.count("[[waive]] finding") == 1 and "Since smoke fails, 3 probes could not be tried on 0:0" in table


def test_a_small_memory_budget_leaves_no_probe_of_large_objects_undecided(machine):
    machine.add("pocl").run("check", "--probe", "image-area,large-offsets,large-fills", "--memory-budget", "1M")
