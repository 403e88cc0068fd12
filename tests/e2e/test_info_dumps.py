"""The rules accuse no real device wrongly. The dumps are other people's, so the test skips without them."""

import os
from pathlib import Path

import pytest
from machine import ROOT, devices_of

DUMPS = Path(os.environ.get("CLPROBE_DUMPS", ROOT.parent / "shared" / "dumps"))

# The subjects of each dump's errors; the other dumps have none.
VIOLATIONS = {
    "amd-ellesmere-pal-human": {"CL_DEVICE_HALF_FP_CONFIG"},
    "amd-gfx906-pal-human": {"CL_DEVICE_HALF_FP_CONFIG"},
    "apple-m4pro-human": {"CL_DEVICE_MAX_MEM_ALLOC_SIZE", "cl_khr_fp64"},
    "clvk-hd4600-human": {"cl_khr_fp16", "cl_khr_fp64", "__opencl_c_int64"},
    "intel-fpga-euler+emu-human": {"cl_khr_fp64"},
    "intel-iris6100-beignet-human": {"cl_khr_fp64"},
    "intel-ivybridge-beignet-human": {"cl_khr_fp16", "cl_khr_fp64"},
}

KNOWN_ODDITIES = {
    "amd-gfx1150-rocm+rusticl-json": {"allocation-above-memory", "paired-compute-units", "truncated-pipe-packet"},
    "amd-gfx900-rocm-amdclinfo": {"implausible-sampler-count", "preferred-work-group-limit"},
    "apple-i7+uhd630+radeon560x-human": {"swapped-cache-figures", "narrow-work-items"},
    "intel-fpga-euler+emu-human": {"implausible-work-group"},
    "mesa-navi14-clover-human": {"placeholder-figure", "platform-needs-variable"},
    "mesa-nouveau-nvc4-clover-human": {"implausible-memory"},
    "nvidia-h200-raw": {"quarter-allocation"},
    "qualcomm-fd643-rusticl-human": {"implausible-compute-units", "unreported-local-memory"},
}


@pytest.mark.skipif(not DUMPS.is_dir(), reason="CLPROBE_DUMPS names no folder of clinfo dumps")
def test_real_devices_get_their_findings_and_no_other_error(machine):
    paths = sorted(DUMPS.glob("*.txt"))
    assert {path.stem for path in paths} >= {*VIOLATIONS, *KNOWN_ODDITIES}, f"{DUMPS} lacks dumps"
    for path in paths:
        report = machine.report("show", path, status=None)
        owners = [report, *devices_of(report)]
        findings = [finding for owner in owners for finding in owner["findings"]]
        errors = {finding["subject"] for finding in findings if finding["severity"] == "error"}
        cosmetic = {each["subject"] for each in findings
                    if (each["severity"], each["impact"]) == ("warning", "cosmetic")}
        assert errors == VIOLATIONS.get(path.stem, set()) - cosmetic, path.name
        assert KNOWN_ODDITIES.get(path.stem, set()) <= {finding["id"] for finding in findings}, path.name
        for owner in owners:
            keys = [(finding["id"], finding["subject"]) for finding in owner["findings"]]
            assert len(keys) == len(set(keys)), path.name
