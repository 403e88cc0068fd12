"""Intel's and AMD's real GPU drivers, over the stand-ins in tests/stacks. See docs/vendors.md."""

import os
from pathlib import Path

import pytest
from machine import CLPROBE, DRIVERS, ROOT, SANITIZED

STACKS = Path(os.environ.get("CLPROBE_STACKS", ROOT / "build/stacks"))
INTEL = ["hd620", "hd620-new", "tigerlake", "a770"]
AMD = ["gfx906", "gfx90a", "gfx1100"]
TWIN_FAILED = -9999


def on_gpu(machine, gpu, twin=None):
    """Has the machine run clprobe on that GPU alone, with the driver `twin` supplying the data."""
    if not (STACKS / ("twin.so" if gpu == "hd620" else "hsa.so")).exists():
        pytest.skip(f"{gpu} is absent: {'scripts/test --all' if gpu == 'hd620' else 'scripts/vendor-drivers'} sets it up")
    if SANITIZED:
        pytest.skip("the address sanitizer must be loaded before a stand-in")
    machine.command = [ROOT / "tests/stacks/on", gpu, CLPROBE]
    machine.env.update(CLPROBE_STACKS=str(STACKS), TWIN=DRIVERS[twin][0] if twin else "")
    machine.env["PATH"] += f":{STACKS}/intel-22/usr/bin"  # for ocloc
    return machine
