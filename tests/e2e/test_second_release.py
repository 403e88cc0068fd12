"""Baselines, reports and probe files that 038a815 stored open whole, and still gate their drivers."""

import json

import pytest
from machine import ROOT, cases_of, device, devices_of, fault
from test_first_release import lost_from

STORED = ROOT / "tests/fixtures/038a815"
REPORT = STORED / "rusticl-report.json"
OWN = ("--probe-file", STORED / "example.cl")

# For each driver, probes that it fails in different ways. .ci/gate checks the whole audit.
FAULTY = {
    "pocl": "image-queries,image-transfers",
    "rusticl": "long-loop,image-transfers,kernel-queries",
    "clover": "fp-fma,atomics-32,samplers",
    "oclgrind": "feature-macros,limit-errors",
}


def without_machine_figures(machine, path):
    """The baseline, less the figures that follow the machine on which it was recorded."""
    baseline = json.loads(path.read_text())
    properties = devices_of(baseline)[0]["properties"]
    for key in [key for key in properties if key.endswith(("_SIZE", "_WIDTH", "_HEIGHT")) and "PRINTF" not in key]:
        del properties[key]
    (machine.folder / "baseline.json").write_text(json.dumps(baseline))
    return "baseline.json"


def test_its_report_opens_whole(machine):
    old = json.loads(REPORT.read_text())
    new = machine.report("show", REPORT)
    for before, after in zip([old, *devices_of(old)], [new, *devices_of(new)]):
        found = {(each["id"], each["subject"]) for each in after["findings"]}
        assert {(each["id"], each["subject"]) for each in before.pop("findings")} <= found
    assert lost_from(old, new) == []


@pytest.mark.parametrize("name", FAULTY)
def test_its_baseline_passes_on_its_driver(machine, name):
    machine.add(name)
    baseline = without_machine_figures(machine, STORED / f"{name}.json")
    done = machine.run("check", "--json", "--timeout", "60", "--probe", FAULTY[name], "--baseline", baseline)
    accepted = {each["subject"] for each in json.loads(done.stdout)["gate"]["checks"]
                if each["status"] == "in-baseline"}
    assert set(FAULTY[name].split(",")) <= accepted


def test_the_first_releases_baseline_tells_the_kinds_of_its_failures(machine):
    machine.add("pocl")
    baseline = without_machine_figures(machine, ROOT / "tests/fixtures/45f000c/pocl.json")
    machine.run("check", "--probe", "limit-errors/image,image-transfers", "--baseline", baseline)


def test_its_report_and_probe_file_pass_on_their_driver(machine):
    machine.add("rusticl")
    report = machine.report("check", *OWN, "--probe", "example," + FAULTY["rusticl"], "--baseline", REPORT)
    assert cases_of(devices_of(report)[0])["example/reverse"]["result"] == "works"


@pytest.mark.parametrize("probe, planted", [
    ("long-loop", fault("wrong-data", matching="long_loop")),
    ("image-transfers/copy-2d", fault("skip", at="call", matching="clEnqueueCopyImage")),
    ("image-transfers/copy-buffer", fault("crash", at="call", matching="clEnqueueCopyImage")),
])
def test_its_baseline_accepts_no_other_fault(machine, probe, planted):
    options = ("--probe", probe, "--baseline", without_machine_figures(machine, STORED / "pocl.json"))
    platform = "Portable Computing Language"
    machine.add_liar(device(faults=[planted]), info={"CL_PLATFORM_NAME": platform})
    done = machine.run("check", "--json", *options, status=1)
    failed = {each["subject"] for each in json.loads(done.stdout)["gate"]["checks"]
              if each["status"] == "failed" and each["finding"] == "feature-broken"}
    assert probe in failed
