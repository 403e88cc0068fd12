"""`show` on saved reports, on the installed clinfo's output and on input that it must refuse."""

import json
import shutil
import subprocess

import pytest
from machine import DRIVERS, ROOT, devices_of
from saved_reports import Saved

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


def test_one_bug_is_ready_to_paste_with_the_program_that_repro_gives(machine):
    saved = Saved().failing("local-memory", 64).save(machine.folder / "r.json")
    program = machine.run("repro", saved, "--probe", "local-memory").stdout
    by_subject, by_id = (
        machine.run("show", saved, "--finding", name, "--format", "markdown").stdout for name in ("local-memory", "limit-fails")
    )
    assert by_subject == by_id and f"```c\n{program}```" in by_id
    assert by_id.startswith("## Portable Computing Language 3.1+debian on pthread")
    for row in ("| Driver | 3.1+debian", "| System | Linux", "| Expected | it works, since CL_DEVICE_LOCAL_MEM_SIZE is 512 KiB",
                "| Seen | it works up to 64 bytes; at 68 bytes", "| Clause | [API, Querying Devices: CL_DEVICE_LOCAL_MEM_SIZE](https://registry.khronos.org/"):
        assert row in by_id


def test_a_bug_may_be_a_case_or_a_query_or_have_no_program(machine):
    saved = Saved("pocl-3.1").with_driver("libacme.so", "crash").save(machine.folder / "r.json")
    case = machine.report("show", saved, "--finding", "image-queries")
    assert case["subject"].startswith("image-queries/") and case["clause"] and "int main" in case["reproducer"]
    assert machine.report("show", saved, "--finding", case["subject"]) == case
    query = machine.report("show", saved, "--finding", "query-malformed")
    assert query["clause"] == "API specification, section 4.2" and "clGetDeviceInfo" in query["reproducer"]
    driver = machine.report("show", saved, "--finding", "libacme.so")
    assert (driver["finding"], driver["device"]) == ("driver-crash", "")
    assert driver["reproducer"] or "There is no reproducer" in driver["remarks"][0]
    for name in ("nonesuch", ""):
        assert "it has: " in machine.run("show", saved, "--finding", name, status=2).stderr
