"""Dumps of other people's devices. They are not ours to distribute, so the tests skip without them."""

import json
import os
import re
from pathlib import Path

import pytest
from machine import ROOT, devices_of

DUMPS = Path(os.environ.get("CLPROBE_DUMPS", ROOT.parent / "shared" / "dumps"))
pytestmark = pytest.mark.skipif(not DUMPS.is_dir(), reason="CLPROBE_DUMPS names no folder of clinfo dumps")

CUT_OFF = {"amd-gfx1100-rocm-hang-amdclinfo", "mesa-navi22-rusticl23-human"}

# Each device has these rows once, so a plain search finds what the importer must.
FIGURES = {
    "CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE": "Max constant buffer size|Constant buffer size:",
    "CL_DEVICE_GLOBAL_MEM_SIZE": "Global memory size:?",
    "CL_DEVICE_LOCAL_MEM_SIZE": "Local memory size:?",
    "CL_DEVICE_MAX_MEM_ALLOC_SIZE": "Max memory allocation:?",
    "CL_DEVICE_MAX_WORK_GROUP_SIZE": "Max work group size:?",
    "CL_DEVICE_MAX_COMPUTE_UNITS": "Max compute units:?",
    "CL_DEVICE_IMAGE2D_MAX_WIDTH": "Max 2D image size|Max image 2D width:",
}


@pytest.fixture
def show(machine):
    return lambda name: machine.report("show", DUMPS / f"{name}.txt", "--keep-identifiers",
                                       status=3 if name.startswith("none") else 0)


@pytest.mark.parametrize("name", sorted({*CUT_OFF, *(path.stem for path in DUMPS.glob("*.txt"))}))
def test_every_dump_gives_its_figures(show, name):
    report = show(name)
    assert report["complete"] == (name not in CUT_OFF)
    assert any("cut off" in remark for remark in report["remarks"]) == (name in CUT_OFF)
    assert all(device["limits"] == [] for device in devices_of(report))
    last_run = (DUMPS / f"{name}.txt").read_text().split("Number of platforms")[-1]
    for query, labels in FIGURES.items():
        printed = re.findall(rf'(?:{labels}|{query}"? ?:?)[ \t]+(\d+)', last_run)
        imported = [d["properties"][query] for d in devices_of(report) if query in d["properties"]]
        assert imported == [int(figure) for figure in printed], query


@pytest.mark.parametrize("name, same", [
    ("nvidia-h200-human", "nvidia-h200-raw"),
    ("nvidia-h200-human", "nvidia-h200-json"),
    ("amd-ellesmere-x3-amdclinfo", "amd-ellesmere-x3-quoted-amdclinfo"),
])
def test_one_machine_gives_one_report(show, name, same):
    assert show(name) == show(same)


@pytest.mark.parametrize("name, counts", [
    ("amd-ellesmere-pal-human", [1, 0]),
    ("amd-gfx906-pal-human", [0, 1]),
    ("amd-gfx90c+rtx3050+cpu-windows-amdclinfo", [1, 1, 1]),
    ("arm-mali-lodx+pocl-doubled-human", [1, 1]),
    ("nvidia-rtx2080ti-x10-human", [10]),
    ("none-zero-platforms-human", []),
])
def test_devices_belong_to_their_platforms(show, name, counts):
    assert [len(platform["devices"]) for platform in show(name)["platforms"]] == counts


@pytest.mark.parametrize("name, counts, query, figures", [
    ("pyopencl-hd620+940mx", [1, 2], "CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE", [64 << 10, 2 << 30, 128 << 10]),
    ("darktable-irisxe", [1], "CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE", [4194296 << 10]),
    ("john-gfx900", [1], "CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE", [4048 << 20]),
    ("clnames-intel-uhd", [1, 1, 1], "CL_DEVICE_MAX_WORK_ITEM_SIZES", [[1 << 26] * 3, [8192] * 3, [256] * 3]),
])
def test_an_applications_listing_gives_its_figures_and_no_error(machine, name, counts, query, figures):
    report = machine.report("show", DUMPS.parent / "listings" / f"{name}.txt")
    assert [len(platform["devices"]) for platform in report["platforms"]] == counts
    assert [device["properties"][query] for device in devices_of(report)] == figures
    assert report["complete"] and len(report["remarks"]) == 1
    findings = [finding for owner in [report, *devices_of(report)] for finding in owner["findings"]]
    assert [finding for finding in findings if finding["severity"] == "error"] == []
    assert ("huge-constant-buffer" in {finding["id"] for finding in findings}) == ("CONSTANT" in query)


@pytest.mark.parametrize("path, program", [
    ("listings/rocminfo-gfx90a.txt", "rocminfo"),
    ("listings/xmrig-print-platforms-clover+amd.txt", "xmrig"),
])
def test_another_listing_is_refused_with_what_to_ask_for(machine, path, program):
    message = machine.run("show", "-", input=(DUMPS.parent / path).read_text(), status=2).stderr
    assert program in message and "Ask for the whole output of `clinfo`" in message


@pytest.mark.parametrize("name, clean", [
    ("paste-darktable-mail", "listings/darktable"),
    ("paste-gitlab-stamps", None),
    ("paste-mail72", None),
])
def test_a_paste_reads_like_its_clean_text(machine, name, clean):
    stamped = (DUMPS.parent / "inputs/paste-gitlab-stamps.txt").read_text()
    text = (ROOT / f"tests/fixtures/{clean}.txt").read_text() if clean else re.sub(r"(?m)^\S+ 01O ", "", stamped)
    expected = json.loads(machine.run("show", "-", "--json", input=text).stdout)
    assert machine.report("show", DUMPS.parent / f"inputs/{name}.txt") == expected
