"""Reports, baselines and policies that the first release stored open whole, with the same verdicts."""

import json
import subprocess

import pytest
from machine import ROOT, device, devices_of

STORED = ROOT / "tests/fixtures/45f000c"
AUDITS = ["pocl", "rusticl", "clover", "oclgrind", "h200"]


def lost_from(old, new, path=""):
    """The places at which `new` does not have what `old` has."""
    if isinstance(old, dict) and isinstance(new, dict):
        return [place for key in old for place in lost_from(old[key], new.get(key, KeyError), f"{path}/{key}")]
    if isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        return [place for index, pair in enumerate(zip(old, new)) for place in lost_from(*pair, f"{path}/{index}")]
    return [] if old == new else [path]


@pytest.mark.parametrize("name", [*AUDITS, "check", "kernel"])
def test_it_opens_whole(machine, name):
    old = json.loads((STORED / f"{name}.json").read_text())
    new = machine.report("show", STORED / f"{name}.json")
    for before, after in zip([old, *devices_of(old)], [new, *devices_of(new)]):  # findings are worded by today's rules
        assert {(each["id"], each["subject"]) for each in before.pop("findings")} <= {(each["id"], each["subject"]) for each in after["findings"]}
    assert lost_from(old, new) == []


@pytest.mark.parametrize("name", AUDITS)
def test_it_passes_itself_as_a_baseline(machine, name):
    machine.run("check", STORED / f"{name}.json", "--baseline", STORED / f"{name}.json")


def test_its_policy_holds_on_its_machine_and_not_on_a_lesser_one(machine):
    policy = ["--policy", STORED / "policy.toml", "--baseline", STORED / "pocl.json"]
    machine.run("check", STORED / "pocl.json", *policy)
    checks = machine.report("check", STORED / "oclgrind.json", *policy[:2], status=1)["gate"]["checks"]
    assert "failed" in {check["status"] for check in checks if check["kind"] == "requirement"}


@pytest.mark.parametrize("name", AUDITS)
def test_each_fault_still_has_a_program_that_shows_it(machine, name):
    [only] = devices_of(json.loads((STORED / f"{name}.json").read_text()))
    failed = [each for each in only["limits"] + only["features"] if each["failure"]]
    assert failed
    if name != "h200":
        machine.add(name)
    for each in failed:
        machine.run("repro", STORED / f"{name}.json", "--probe", each["probe"], "-o", "repro.c")
        subprocess.run(["cc", "repro.c", "-lOpenCL"], cwd=machine.folder, check=True)
        # One probe for each driver is run; the argument takes the device whatever it is called here.
        if each["probe"] == {"pocl": "image-queries", "rusticl": "long-loop", "clover": "fp-fma", "oclgrind": "feature-macros"}.get(name):
            done = subprocess.run(["./a.out", "0:0"], cwd=machine.folder, env=machine.env, capture_output=True, text=True, check=False)
            assert done.returncode == 1 and "expected" in done.stdout


def test_its_probes_keep_their_ids(machine):
    machine.add_liar(device({"CL_DEVICE_AVAILABLE": False}))
    [old], [new] = devices_of(json.loads((STORED / "pocl.json").read_text())), devices_of(machine.report())
    for kind in ("limits", "features"):
        assert {each["probe"] for each in old[kind]} <= {each["probe"] for each in new[kind]}
