"""`show` on saved reports, on the installed clinfo's output and on input that it must refuse."""

import json
import shutil
import subprocess

import pytest
from machine import DRIVERS, ROOT, devices_of

PLAIN = ROOT / "tests" / "fixtures" / "clinfo" / "plain.txt"


def owners(report):
    return [each for platform in report["platforms"] for each in [platform, *platform["devices"]]]


def test_imported_figures_are_shown_and_not_as_probed(machine):
    result = machine.run("show", PLAIN)
    assert "Nothing was probed" in result.stdout.splitlines()[0]
    assert "pthread-haswell" in result.stdout and "512 KiB" in result.stdout
    assert "verified" not in result.stdout


def test_standard_input_and_device_selection(machine):
    report = json.loads(machine.run("show", "-", "-d", "clover", "--json", input=PLAIN.read_text()).stdout)
    assert [device["id"] for device in devices_of(report)] == ["2:0"]
    assert report["source"] == "imported"
    assert "No OpenCL device" in machine.run("show", PLAIN, "-d", "no such device", status=3).stdout


def test_a_saved_report_is_shown_unchanged(machine, tmp_path):
    saved = tmp_path / "report.json"
    machine.run("show", PLAIN, "-o", saved)
    assert machine.run("show", saved, "--json").stdout == saved.read_text()
    assert machine.run("show", saved).stdout == machine.run("show", PLAIN).stdout


def test_a_saved_report_is_judged_anew(machine):
    device = {"id": "0:0", "properties": {"CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE": 2**31}}
    saved = json.dumps({"schema_version": 1, "platforms": [{"devices": [device]}]})
    assert "huge-constant-buffer" in machine.run("show", "-", input=saved).stdout


def test_what_cannot_be_read_exits_2_with_the_cause(machine, tmp_path):
    with open(tmp_path / "huge", "wb") as huge:
        huge.truncate(64 * 2**20 + 1)
    (tmp_path / "prose").write_text("It crashes on my machine.\n")
    (tmp_path / "newer").write_text('{"schema_version": 99}')
    (tmp_path / "broken").write_text('{\n"schema_version": 1,,\n}')
    causes = {"huge": "larger than 64 MiB", "/dev/zero": "larger than 64 MiB", "missing": "No such file",
              "": "Is a directory", "prose": "neither", "newer": "upgrade", "broken": "line 2, column 21"}
    for name, cause in causes.items():
        result = machine.run("show", tmp_path / name, status=2)
        assert result.stdout == ""
        assert cause in result.stderr and str(tmp_path / name) in result.stderr


@pytest.mark.skipif(not shutil.which("clinfo"), reason="clinfo is not installed")
@pytest.mark.parametrize("form", ["--human", "--raw", "--json"])
@pytest.mark.parametrize("driver", DRIVERS)
def test_imported_values_are_the_live_ones(machine, driver, form):
    env = machine.add(driver).env
    dump = subprocess.run(["clinfo", form], env=env, capture_output=True, text=True, check=True).stdout
    imported = json.loads(machine.run("show", "-", "--json", input=dump).stdout)
    live = machine.report("info")
    assert imported["complete"] and imported["remarks"] == []
    assert len(owners(imported)[-1]["properties"]) > 55
    for ours, theirs in zip(owners(imported), owners(live), strict=True):
        # clinfo builds a kernel for the first, and lets an answer of the wrong size pass.
        skipped = {"CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE"}
        skipped |= {query["property"] for query in theirs["failed_queries"]}
        for name in ours["properties"].keys() - skipped:
            expected = theirs["properties"][name]
            if name == "CL_DEVICE_DOUBLE_FP_CONFIG" and form != "--json":
                expected &= 0x7F
            assert ours["properties"][name] == (expected.strip() if isinstance(expected, str) else expected), name
