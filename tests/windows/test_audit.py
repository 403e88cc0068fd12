"""A real driver gets the same verdicts under Wine as it does natively."""

import json
import subprocess

from windows_machine import NATIVE, devices_of, results_of

# Wine has no OpenCL 2.0 calls, and sends a kernel's text to the host's standard output.
# Windows has no POSIX signals.
OUT_OF_REACH = {"printf", "svm", "spir-v", "signal-handlers"}


def verdicts(device):
    return {probe: result.get("verdict") or result["result"] for probe, result in results_of(device).items()}


def accusations(report):
    findings = report["findings"] + devices_of(report)[0]["findings"]
    return {(each["id"], each["subject"]) for each in findings if each["severity"] != "note"}


def test_the_audit_agrees_with_the_native_one(windows):
    arguments = ["audit", "--memory-budget", "256M"]
    native = json.loads(subprocess.run([NATIVE, *arguments, "--json"], env=windows.env, capture_output=True, check=True).stdout)
    report = windows.report(*arguments)
    assert report["complete"] and report["host"]["os"].startswith("Windows") and "Wine" in report["host"]["os"]

    [expected], [found] = map(verdicts, devices_of(native)), map(verdicts, devices_of(report))
    assert expected["smoke"] == "works" and found.keys() == expected.keys()
    different = {probe: found[probe] for probe in found if found[probe] != expected[probe]}
    reasons = {probe: results_of(devices_of(report)[0])[probe]["reason"] for probe in different}
    assert different.keys() <= OUT_OF_REACH and set(different.values()) <= {"inconclusive", "unsupported"}, reasons
    assert accusations(report) <= accusations(native)
    assert windows.processes() == []


def test_a_driver_opened_directly_gets_the_same_verdicts(windows):
    windows.add_mock()
    probes = ["smoke", "local-memory", "image-array", "image-transfers", "sub-buffer-alignment", "profiling-timer"]
    report = windows.report(*(f"--probe={probe}" for probe in probes))
    assert [each["name"] == "mock" for each in report["platforms"]] == [False, True]
    through_loader, direct = map(verdicts, devices_of(report))
    assert direct == through_loader and direct["smoke"] == "works"


def test_a_users_kernel_is_built(windows):
    folder = windows.folder / "kernels"
    folder.mkdir()
    (folder / "noyau é.cl").write_text("kernel void fill(global int *out) { *out = VALUE; }\n")
    assert "fill" in windows.run("kernel", "kernels\\noyau é.cl", "--options=-DVALUE=1").stdout
    assert "VALUE" in windows.run("kernel", "kernels\\noyau é.cl", status=1).stdout
