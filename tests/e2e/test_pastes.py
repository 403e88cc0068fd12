"""Input that clprobe must not misjudge or die of."""

import json
import re
import resource

import pytest
from machine import ROOT, devices_of
from marks import needs_address_space

LISTINGS = ROOT / "tests" / "fixtures" / "listings"
PLAIN = (ROOT / "tests/fixtures/clinfo/plain.txt").read_text()


def pasted(machine, text):
    return devices_of(json.loads(machine.run("show", "-", "--json", input=text).stdout))


def finding_ids(machine, text):
    return {finding["id"] for device in pasted(machine, text) for finding in device["findings"]}


def test_a_rounded_figure_accuses_nobody(machine):
    rows = "CL_DEVICE_NAME: D\nCL_DEVICE_VERSION: OpenCL 1.2\nCL_DEVICE_PROFILE: FULL_PROFILE\n"
    sizes = "CL_DEVICE_GLOBAL_MEM_SIZE: {}\nCL_DEVICE_MAX_MEM_ALLOC_SIZE: {}\n"
    assert finding_ids(machine, rows + sizes.format(1 << 30, 1400 << 20)) == {"allocation-above-memory"}
    assert finding_ids(machine, rows + sizes.format("1 GB", "1400 MB")) == set()
    assert finding_ids(machine, rows + sizes.format(2 << 30, 400 << 20)) == {"below-minimum"}
    assert finding_ids(machine, rows + sizes.format("2 GB", "400 MB")) == set()


def test_a_rounded_constant_buffer_of_gigabytes_is_still_huge(machine):
    assert finding_ids(machine, (LISTINGS / "pyopencl.txt").read_text()) == {"huge-constant-buffer"}


def test_grep_leaves_each_device_once(machine):
    lines = [line for line in PLAIN.splitlines(True) if re.search("Device Name|Max constant buffer", line)]
    names = [each["name"] for each in pasted(machine, PLAIN)]
    assert [each["name"] for each in pasted(machine, "".join(lines))] == names


def test_a_context_that_could_not_be_made_is_a_finding(machine):
    text = re.sub(r"(multiple \(kernel\) +)\d+", r"\1<getWGsizes:1504: create context : error 200>", PLAIN, count=1)
    first = pasted(machine, text)[0]
    assert any("200" in finding["message"] for finding in first["findings"])


@pytest.mark.parametrize("forms", [("json", "plain"), ("raw", "json")])
def test_a_flag_that_one_form_does_not_print_is_no_difference(machine, forms):
    assert "No differences" in machine.run("diff", *(LISTINGS.parent / f"clinfo/{form}.txt" for form in forms)).stdout


def test_a_list_of_platforms_alone_is_refused(machine):
    text = "Number of platforms: 1\n\n  Index: 0\n  Profile: FULL_PROFILE\n  Name: P\n  Vendor: V\n"
    assert "another program's" in machine.run("show", "-", input=text, status=2).stderr


@needs_address_space
def test_a_report_too_large_for_the_memory_limit_is_refused(machine):
    # Each number takes 16 bytes of a JSON tree, which needs as much again to be destroyed.
    (machine.folder / "large.json").write_text('{"schema_version": 1, "x": [' + "1," * 2_200_000 + "1]}")
    limit = 80 << 20
    done = machine.run("show", "large.json", status=2,
                       preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (limit, limit)))
    assert "out of memory" in done.stderr and "ulimit -v" in done.stderr


def test_a_clinfo_that_was_stopped_is_flagged(machine):
    def remarks(text):
        return " ".join(json.loads(machine.run("show", "-", "--json", input=text).stdout)["remarks"])

    start = PLAIN[:PLAIN.index("  Max constant buffer size")]
    assert "hung" in remarks(start + "^C\n$ ") and "hung" not in remarks(start)
    assert "hung" not in remarks("$ ./app\n^C\n" + start) + remarks(PLAIN + "$ ./app\n^C\n")
    assert "hung" in machine.run("show", "-", input="$ clinfo\n^C\n", status=2).stderr


def test_only_a_driver_that_nobody_maintains_gets_that_note(machine):
    def noted(text):
        return [each["id"] for each in pasted(machine, text)
                if any(finding["id"] == "unmaintained-driver" for finding in each["findings"])]

    assert noted(PLAIN) == noted(PLAIN.replace("Clover", "Intel Gen OCL Driver")) == ["2:0"]
