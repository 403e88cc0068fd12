"""A Windows machine, under Wine, on which tests run the real clprobe.exe.

Wine's OpenCL.dll reaches one driver of the host: Debian's PoCL, or the library that
CLPROBE_HOST_DRIVER names. The mock driver (mock_icd.cpp) forwards to that.

A mock's cues are `on_list` and `on_launch`: {"action": ...}. The actions: "crash", "crash-in-thread",
"exit" (with "code"), "kill" (as Task Manager would), "hang", "spin", "print"
and "misprint" (the printf probe's text, or another). "say" and "cry" go to stdout and stderr first.
A cue may hold only "above" a size of local argument, or when the library "rival" is loaded.
"""

import json
import os
import shutil
import subprocess
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("CLPROBE_WINDOWS_BUILD", ROOT / "build-windows"))
NATIVE = Path(os.environ.get("CLPROBE_BUILD", ROOT / "build")) / "clprobe"

VENDORS = r"HKLM\SOFTWARE\Khronos\OpenCL\Vendors"
CONTROL_SET = r"HKLM\SYSTEM\CurrentControlSet"
DISPLAY = "{4d36e968-e325-11ce-bfc1-08002be10318}"
COMPONENT = "{5c4c3332-344d-483c-8739-259e934c9cc8}"


def environment():
    steering = ("OCL_ICD_", "OPENCL_", "POCL_", "GITHUB_", "NO_COLOR", "WINE", "DISPLAY", "LC_")
    return {
        **{name: value for name, value in os.environ.items() if not name.startswith(steering)},
        "WINEPREFIX": str(BUILD / "wine"),
        "WINEDEBUG": "-all",
        "WINEDLLOVERRIDES": "mscoree,mshtml=;opencl=n,b",
        "LC_ALL": "C.UTF-8",
        "OCL_ICD_VENDORS": os.environ.get("CLPROBE_HOST_DRIVER", "libpocl.so.2"),
        "XDG_CACHE_HOME": str(BUILD / "driver-cache"),
    }


def windows_path(path):
    return "Z:" + str(path).replace("/", "\\")


def devices_of(report):
    return [each for platform in report["platforms"] for each in platform["devices"]]


def results_of(device):
    return {result["probe"]: result for result in device["limits"] + device["features"]}


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


class WindowsMachine:
    def __init__(self, folder):
        self.folder = folder
        self.env = environment()
        self.program = Path(shutil.copy(BUILD / "clprobe.exe", folder))
        self.keys = set()

    def wine(self, *command, status=0, **more):
        more.setdefault("encoding", "utf-8")
        done = subprocess.run(
            ["wine", *map(str, command)],
            env=self.env, cwd=self.folder, capture_output=True, timeout=1200, check=False, **more,
        )
        assert status in (None, done.returncode), f"exit {done.returncode}\n{done.stderr}\n{done.stdout[-3000:]}"
        return done

    def run(self, *arguments, **more):
        return self.wine(self.program, *arguments, **more)

    def start(self, *arguments):
        command = ["wine", self.program, *arguments]
        return subprocess.Popen(command, env=self.env, cwd=self.folder, stdout=subprocess.PIPE, encoding="utf-8")

    def report(self, *arguments, status=0):
        return json.loads(self.run(*arguments, "--json", "--keep-identifiers", status=status).stdout)

    def probe(self, probe, *arguments):
        """One probe's result on the mock that is named "mock"."""
        [only] = devices_of(self.report("-d", "mock", "--probe", probe, *arguments))
        return results_of(only)[probe]

    def set_value(self, key, name, kind, data):
        self.keys.add(key)
        self.wine("reg", "add", key, "/v", name, "/t", kind, "/d", data, "/f")

    def clear_registry(self):
        for key in self.keys:
            self.wine("reg", "delete", key, "/f")

    def mock(self, name="mock", **script):
        """A mock driver that nothing registers yet."""
        library = shutil.copy(BUILD / "tests/windows/mock_icd.dll", self.folder / f"{name}.dll")
        Path(f"{library}.json").write_text(json.dumps({"name": name, **script}))
        return windows_path(library)

    def add_mock(self, name="mock", **script):
        library = self.mock(name, **script)
        self.set_value(VENDORS, library, "REG_DWORD", 0)
        return library

    def add_driver_key(self, device_class, number, kind, data):
        self.set_value(rf"{CONTROL_SET}\Control\Class\{device_class}\{number}", "OpenCLDriverName", kind, data)

    def add_device(self, device_class, number):
        key = rf"{CONTROL_SET}\Enum\ROOT\CLPROBE\{number}"
        self.set_value(key, "ClassGUID", "REG_SZ", device_class)
        self.set_value(key, "Driver", "REG_SZ", rf"{device_class}\{number}")

    def use_mock_loader(self, *libraries):
        shutil.copy(BUILD / "tests/windows/mock_loader.dll", self.folder / "OpenCL.dll")
        self.env["MOCK_LOADER_DRIVERS"] = ";".join(libraries)

    def processes(self):
        """The host's ids of the processes that run this machine's clprobe.exe."""
        def runs_it(process):
            try:
                program = (process / "cmdline").read_text(errors="replace").split("\0")[0]
            except OSError:
                return False
            return program in (str(self.program), windows_path(self.program))

        return [int(process.name) for process in Path("/proc").glob("[0-9]*") if runs_it(process)]
