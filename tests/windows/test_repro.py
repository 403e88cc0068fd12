"""`clprobe repro`'s programs compile with MinGW-w64, and tell a fault from its absence."""

import json
import subprocess

import pytest
from windows_machine import BUILD, devices_of

STRICT = ["-std=c99", "-pedantic", "-Wall", "-Wextra", "-Werror", "-Wno-overlength-strings"]


def build(windows, probe, planted=None):
    """With `planted`, that C code takes the place of clFinish."""
    (windows.folder / "repro.c").write_text(windows.run("repro", "report.json", "--probe", probe).stdout)
    extra = []
    if planted:
        (windows.folder / "planted.c").write_text(f"#include <windows.h>\nint planted(void) {{ {planted}; return 0; }}\n")
        extra = ["-DclFinish=planted", "planted.c"]
    loader = BUILD / "wine/drive_c/windows/system32/opencl.dll"
    command = ["x86_64-w64-mingw32-gcc-posix", *STRICT, "-isystem", BUILD / "include", "repro.c", *extra, loader]
    subprocess.run(command, cwd=windows.folder, check=True)


def save_as_failed(windows, probe, timeout=10):
    report = windows.report("--probe", probe)
    report["options"]["timeout"] = timeout
    [device] = devices_of(report)
    for result in device["limits"]:
        result["failure"] = {"kind": "error", "size": result["works"]}
        result["works"] //= 2
    for result in device["features"]:
        result["failure"] = {"kind": "error"}
        result["failed_case"] = "one line" if probe == "printf" else result["reason"].removeprefix("checked: ").split("; ")[-1]
    (windows.folder / "report.json").write_text(json.dumps(report))


@pytest.mark.parametrize("probe, trials", [("local-memory", 2), ("profiling-timer", 1), ("printf", 1)])
def test_it_passes_on_a_healthy_driver(windows, probe, trials):
    save_as_failed(windows, probe)
    build(windows, probe)
    lines = windows.wine("a.exe").stdout.splitlines()
    assert lines[1::2] == ["  passed"] * trials and len(lines) == 2 * trials
    assert "no device has that name" in windows.wine("a.exe", "another", status=2).stdout


@pytest.mark.parametrize(
    "planted, shown",
    [("return -5", "got -5"), ("volatile int *volatile nowhere = 0; *nowhere = 1", "exception 0xC0000005"), ("ExitProcess(0)", "exit status 0"), ("Sleep(INFINITE)", "none in time")],
)
def test_it_shows_a_fault(windows, planted, shown):
    save_as_failed(windows, "local-memory", timeout=0.25 if "Sleep" in planted else 10)
    build(windows, "local-memory", planted)
    assert shown in windows.wine("a.exe", status=1).stdout
