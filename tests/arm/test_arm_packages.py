"""The packages for 64-bit Arm, unpacked outside the checkout and run under QEMU. scripts/arm runs this."""

import json
import os
import subprocess
import tarfile
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
BUILD = ROOT / "build-arm"
PATIENT = ("--timeout", "600")  # an emulated compiler is slow


def newest(pattern):
    return max(BUILD.glob(pattern), key=os.path.getmtime)


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    folder = tmp_path_factory.mktemp("deb")
    subprocess.run(["dpkg-deb", "-x", newest("clprobe_*_arm64.deb"), folder], check=True)
    return folder / "usr"


@pytest.fixture
def run(installed, tmp_path):
    (tmp_path / "vendors").mkdir()
    # PoCL looks for its built-in functions beside its library, with a call that QEMU does not redirect.
    (tmp_path / "vendors/pocl.icd").write_text(f"{BUILD}/root/usr/lib/aarch64-linux-gnu/libpocl.so.2\n")
    env = {
        "PATH": os.environ["PATH"],
        "QEMU_LD_PREFIX": BUILD / "root",
        # PoCL links each kernel, and the cross compiler's linker and libraries serve for that.
        "COMPILER_PATH": "/usr/aarch64-linux-gnu/bin",
        "LIBRARY_PATH": max(Path("/usr/lib/gcc-cross/aarch64-linux-gnu").iterdir()),
        "OCL_ICD_VENDORS": tmp_path / "vendors",
        "XDG_CACHE_HOME": BUILD / "driver-cache",
    }

    def run_it(*arguments, status=0, program=installed / "bin/clprobe"):
        done = subprocess.run([program, *arguments], env=env, cwd=tmp_path, capture_output=True, text=True, check=False)
        assert done.returncode == status, done.stderr + done.stdout
        return done

    return run_it


def test_the_package_is_for_arm_and_has_its_manual(installed):
    fields = subprocess.check_output(["dpkg-deb", "-f", newest("clprobe_*_arm64.deb")], text=True)
    assert "Architecture: arm64" in fields and "Depends: libc6 (>= 2." in fields
    assert r"\-\-memory\-budget" in (installed / "share/man/man1/clprobe.1").read_text()


def test_the_tarball_reads_a_report_as_other_machines_do(run, tmp_path):
    with tarfile.open(newest("clprobe-*-aarch64.tar.gz")) as archive:
        archive.extractall(tmp_path)
    [program] = tmp_path.glob("*/bin/clprobe")
    shown = run("show", ROOT / "tests/fixtures/vendors/gfx906.json", program=program).stdout
    assert "huge-constant-buffer" in shown and "13.59 GiB" in shown


def test_the_gate_runs_limits_kernel_cases_and_host_cases(run):
    report = json.loads(run("check", *PATIENT, "--probe", "smoke,constant-buffer,long-loop,svm", "--json").stdout)
    [device] = report["platforms"][0]["devices"]
    assert report["host"]["architecture"] == "aarch64"
    assert [limit["verdict"] for limit in device["limits"]] == ["verified"]
    assert {feature["probe"]: feature["result"] for feature in device["features"]} == dict.fromkeys(["smoke", "svm", "long-loop"], "works")


def test_kernel_places_an_error(run, tmp_path):
    (tmp_path / "k.cl").write_text("__kernel void k(__global int *out) {\n  *out = absent;\n}\n")
    assert "k.cl:2:10" in run("kernel", *PATIENT, "k.cl", status=1).stdout


def test_watch_sees_a_programs_build(run, tmp_path):
    run("watch", "-o", "watch.json", "--", BUILD / "root/usr/bin/clinfo")
    assert "clBuildProgram" in json.dumps(json.loads((tmp_path / "watch.json").read_text())["watch"])


def test_fuzz_gets_the_answers_that_it_expects(run):
    done = run("fuzz", *PATIENT, "--seed", "7", "--kernels", "2", "--time", "3000", "--json")
    [device] = json.loads(done.stdout)["fuzz"]["devices"]
    assert device["passed"] > 0 and device["failed"] == 0


def test_a_program_is_recorded_and_replayed(run, tmp_path):
    libraries = BUILD / "root/usr/lib/aarch64-linux-gnu"
    subprocess.run(["aarch64-linux-gnu-gcc", "-I", BUILD / "include", ROOT / "tests/watch/recorded.c",
                    libraries / "libOpenCL.so.1", "-o", tmp_path / "recorded"], check=True)
    run("watch", "--record", "run.zip", "--", tmp_path / "recorded", "small")
    # QEMU passes on no filter of system calls, so nothing can be confined under it.
    assert "--trusted" in run("replay", "run.zip", status=2).stderr
    [kernel] = json.loads(run("replay", "run.zip", "--trusted", *PATIENT, "--json").stdout)["replay"]["kernels"]
    assert (kernel["name"], kernel["verdict"]) == ("add", "agrees")
