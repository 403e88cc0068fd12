"""What scripts/run tells someone whose system lacks what the build needs."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
TOOLS = "bash env awk grep dirname readlink mkdir uname sh as ld cc c++ make cmake".split()


class System:
    """A checkout without its sources, on a system that has only TOOLS, and so no apt."""

    def __init__(self, folder):
        self.folder = folder
        for name in ("scripts", "cmake"):
            shutil.copytree(ROOT / name, folder / name)
        shutil.copy(ROOT / "CMakeLists.txt", folder)
        self.programs = folder / "bin"
        self.programs.mkdir()
        for tool in TOOLS:
            (self.programs / tool).symlink_to(shutil.which(tool, path=os.defpath) or shutil.which(tool))

    def add_program(self, name, script):
        (self.programs / name).write_text(f"#!/bin/sh\n{script}\n")
        (self.programs / name).chmod(0o755)

    def add_library(self, name, version):
        folder = self.folder / "root/usr/lib/cmake" / name
        folder.mkdir(parents=True)
        (folder / f"{name}Config.cmake").touch()
        (folder / f"{name}ConfigVersion.cmake").write_text(
            f"set(PACKAGE_VERSION {version})\n"
            "if(PACKAGE_VERSION VERSION_GREATER_EQUAL PACKAGE_FIND_VERSION)\n"
            "  set(PACKAGE_VERSION_COMPATIBLE TRUE)\n"
            "endif()\n")

    def add_apt(self, installed, offered):
        """Each is a shell pattern of packages."""
        self.add_program("dpkg-query", f"case $4 in {installed}) echo install ok installed;; esac")
        self.add_program("apt-cache", f"shift; for each; do case $each in {offered}) echo $each '| 1';; esac; done")
        self.add_program("apt-get", f'echo "$*" >>{self.folder}/apt.log')
        self.add_program("sudo", 'exec "$@"')

    def complaint(self):
        toolchain = self.folder / "toolchain.cmake"
        toolchain.write_text(
            f"set(CMAKE_FIND_ROOT_PATH {self.folder}/root)\nset(CMAKE_FIND_ROOT_PATH_MODE_PACKAGE ONLY)\n")
        environment = {"PATH": self.programs, "CMAKE_TOOLCHAIN_FILE": toolchain}
        done = subprocess.run([self.folder / "scripts/run", "info"], env=environment, capture_output=True, text=True)
        assert (done.returncode, done.stdout) == (2, ""), done.stderr
        return done.stderr


@pytest.fixture
def system(tmp_path):
    return System(tmp_path)


def test_missing_programs_are_named(system):
    for program in ("cmake", "c++"):
        (system.programs / program).unlink()
    assert "cannot be built without: c++ cmake." in system.complaint()


def test_every_missing_or_old_library_is_named_at_once(system):
    for library in (("CLI11", "2.7.2"), ("nlohmann_json", "3.10.5"), ("fmt", "12.2.0"), ("spdlog", "1.10.0")):
        system.add_library(*library)
    (system.programs / "c++").unlink()
    system.add_program("c++", f'case "$*" in *-static-libstdc++*) exit 1;; esac; exec {shutil.which("c++")} "$@"')
    named = [line.strip() for line in system.complaint().splitlines() if "Fedora" in line]
    assert named == [
        "The static C++ library, libstdc++.a. Debian: g++; Fedora: libstdc++-static",
        "nlohmann_json 3.11 or later (found 3.10.5). Debian: nlohmann-json3-dev; Fedora: json-devel",
        "tomlplusplus 3.3 or later. Debian: libtomlplusplus-dev; Fedora: tomlplusplus-devel",
        "spdlog 1.14 or later (found 1.10.0). Debian: libspdlog-dev; Fedora: spdlog-devel",
    ]


def test_a_package_that_apt_lacks_does_not_hold_up_the_others(system):
    system.add_apt(installed="[!l]*|lib[!tf]*", offered="dpkg|libfmt-dev")
    (system.programs / "cmake").unlink()
    assert "apt offers no libtomlplusplus-dev on this system." in system.complaint()
    assert (system.folder / "apt.log").read_text().endswith("--no-install-recommends libfmt-dev\n")


def test_root_is_not_asked_for_what_apt_lacks(system):
    system.add_apt(installed="[!l]*|lib[!t]*", offered="dpkg")
    (system.programs / "cmake").unlink()
    assert "apt offers no libtomlplusplus-dev on this system." in system.complaint()
    assert not (system.folder / "apt.log").exists()
