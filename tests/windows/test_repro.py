"""`clprobe repro`'s programs compile with MinGW-w64, and tell a fault from its absence."""

import json
import subprocess

import pytest
from windows_machine import BUILD, devices_of

STRICT = ["-std=c99", "-pedantic", "-Wall", "-Wextra", "-Werror"]


def build(windows, probe, planted=None):
    """With `planted`, that C code takes the place of clFinish."""
    (windows.folder / "repro.c").write_text(windows.run("repro", "report.json", "--probe", probe).stdout)
    extra = []
    if planted:
        (windows.folder / "planted.c").write_text(f"int planted(void) {{ {planted}; return 0; }}\n")
        extra = ["-DclFinish=planted", "planted.c"]
    loader = BUILD / "wine/drive_c/windows/system32/opencl.dll"
    command = ["x86_64-w64-mingw32-gcc-posix", *STRICT, "-isystem", BUILD / "include", "repro.c", *extra, loader]
    subprocess.run(command, cwd=windows.folder, check=True)


def save_as_crashed(windows, probe):
    report = windows.report("--probe", probe)
    [device] = devices_of(report)
    for result in device["limits"]:
        result["failure"] = {"kind": "crash", "size": result["works"]}
    for result in device["features"]:
        result["cases"][0]["failure"] = {"kind": "crash"}
    (windows.folder / "report.json").write_text(json.dumps(report))


@pytest.mark.parametrize("probe", ["local-memory", "profiling-timer", "fp64"])
def test_it_passes_on_a_healthy_driver(windows, probe):
    save_as_crashed(windows, probe)
    build(windows, probe)
    assert windows.wine("a.exe").stdout.splitlines()[1:] == ["passed"]
    assert "No device has" in windows.wine("a.exe", "another", status=2).stdout


def test_the_program_for_printf_builds(windows):
    """Wine sends a kernel's text past the program, so it cannot pass here."""
    save_as_crashed(windows, "printf")
    build(windows, "printf")
    assert "No device has" in windows.wine("a.exe", "another", status=2).stdout


def test_it_shows_a_fault(windows):
    save_as_crashed(windows, "local-memory")
    build(windows, "local-memory", "return -5")
    assert "got -5" in windows.wine("a.exe", status=1).stdout
