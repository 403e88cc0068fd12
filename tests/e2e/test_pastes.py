"""Input that clprobe must not misjudge or die of."""

import json
import resource

from machine import ROOT, devices_of
from marks import needs_address_space

LISTINGS = ROOT / "tests" / "fixtures" / "listings"


def finding_ids(machine, text):
    report = json.loads(machine.run("show", "-", "--json", input=text).stdout)
    return {finding["id"] for device in devices_of(report) for finding in device["findings"]}


def test_a_rounded_figure_accuses_nobody(machine):
    rows = "CL_DEVICE_NAME: D\nCL_DEVICE_VERSION: OpenCL 1.2\nCL_DEVICE_PROFILE: FULL_PROFILE\n"
    sizes = "CL_DEVICE_GLOBAL_MEM_SIZE: {}\nCL_DEVICE_MAX_MEM_ALLOC_SIZE: {}\n"
    assert finding_ids(machine, rows + sizes.format(1 << 30, 1400 << 20)) == {"allocation-above-memory"}
    assert finding_ids(machine, rows + sizes.format("1 GB", "1400 MB")) == set()
    assert finding_ids(machine, rows + sizes.format(2 << 30, 400 << 20)) == {"below-minimum"}
    assert finding_ids(machine, rows + sizes.format("2 GB", "400 MB")) == set()


def test_a_rounded_constant_buffer_of_gigabytes_is_still_huge(machine):
    assert finding_ids(machine, (LISTINGS / "pyopencl.txt").read_text()) == {"huge-constant-buffer"}


@needs_address_space
def test_a_report_too_large_for_the_memory_limit_is_refused(machine):
    # Each number takes 16 bytes of a JSON tree, which needs as much again to be destroyed.
    (machine.folder / "large.json").write_text('{"schema_version": 1, "x": [' + "1," * 2_200_000 + "1]}")
    limit = 80 << 20
    done = machine.run("show", "large.json", status=2,
                       preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (limit, limit)))
    assert "out of memory" in done.stderr and "ulimit -v" in done.stderr
