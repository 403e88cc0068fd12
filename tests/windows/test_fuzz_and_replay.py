"""`fuzz`, and `replay` of a recording from Linux."""

import json
import subprocess

from made_recordings import Launch, Memory, ints, output, write_recording
from windows_machine import NATIVE, ROOT, windows_path

PATIENT = ("--timeout", "600")
FROM_LINUX = windows_path(ROOT / "tests/fixtures/recordings/version-1.zip")
TRIPLE = "__kernel void k(__global int *out, __global int *in) { out[get_global_id(0)] = 3 * in[get_global_id(0)]; }"


def test_a_seed_gives_the_same_kernels_as_on_linux(windows):
    arguments = ["fuzz", "--seed", "7", "--kernels", "6", "--time", "3000", *PATIENT]
    native = subprocess.run([NATIVE, *arguments, "--json"], env=windows.env, capture_output=True, check=False)
    [expected] = json.loads(native.stdout)["fuzz"]["devices"]
    [found] = windows.report(*arguments, status=native.returncode)["fuzz"]["devices"]
    assert found["passed"] > 0
    assert (found["passed"], found["failed"]) == (expected["passed"], expected["failed"])


def test_a_recording_is_not_run_unconfined_unasked(windows):
    refusal = windows.run("replay", FROM_LINUX, status=2).stderr
    assert "cannot confine" in refusal and "--trusted" in refusal


def test_a_recording_from_linux_agrees(windows):
    report = windows.report("replay", FROM_LINUX, "--trusted", *PATIENT)
    assert {kernel["verdict"] for kernel in report["replay"]["kernels"]} == {"agrees"}


def test_a_wrong_result_is_placed(windows):
    results = [13 if i == 4 else 3 * i for i in range(16)]
    write_recording(windows.folder / "essai é.zip", Launch(TRIPLE, [output(ints(results)), Memory(ints(range(16)))]))
    [kernel] = windows.report("replay", "essai é.zip", "--trusted", *PATIENT, status=4)["replay"]["kernels"]
    assert kernel["verdict"] == "differs"
    assert sorted(seen["value"] for seen in kernel["difference"]["values"]) == ["12", "13"]
