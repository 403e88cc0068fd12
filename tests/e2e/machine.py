"""A machine with a chosen set of OpenCL drivers, on which tests run the real executable.

The lying driver (tests/liar) forwards to PoCL. `Machine.add_liar` writes its script:

An *answer* is keyed by a query's CL name or code. It is an int (as wide as PoCL's own answer, or
8 bytes), a bool, a str, a list of size_t, raw bytes, or a cue.

A *cue* is `cue(action, code=..., say=...)`. The actions: "error", "crash", "hang", "spin", "exit",
"kill" (SIGKILL, as from outside), "garble", "fork-and-hang", "stop" (SIGSTOP), "slow" (by
`milliseconds`), "replace-handler" (of SIGFPE), "become-sleep" (by exec), "trespass" (see
tests/liar/trespass.cpp) and "none". `say` is printed first.

A *fault* is a cue with conditions. It strikes `at` a "launch" (the default), "build", "create" (of a
buffer, image or queue), "create-kernel", "call" (any), "read-buffer" or "read-image", where the
kernel's name, the program's text or the call has `matching` in it, and the `measure` is `above` a
size and `up_to` another. Measures are named after the limit probes; "array" is the bytes of an
array that a program declares, and "launch" counts a process's launches. With `chance` and `seed`
it strikes only that share of the calls, and with `while` only as long as that file exists.
A launch has three more actions: "wrong-data", "skip" and
"lose-context".
With `then`, a cue, every later launch of its process gets that cue, or whatever the cue's `at` names.

At a "call", `where={POSITION: NUMBER}` narrows a fault to calls with such arguments, counted from 0.
Its further actions are "skip"; "change", which passes `to` as its `argument` (a number or a text;
without `to`, zeros); and "wrong-data", which spoils the first (or the given) `byte` that its `argument` points to, or
without one the result.
"""

import json
import os
import re
import shutil
import struct
import subprocess
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("CLPROBE_BUILD", ROOT / "build"))
CLPROBE = BUILD / "clprobe"

SANITIZED = "CLPROBE_SANITIZE:STRING=address" in (BUILD / "CMakeCache.txt").read_text()

KIB, MIB, GIB = 1 << 10, 1 << 20, 1 << 30
CPU, GPU, ACCELERATOR, CUSTOM = 2, 4, 8, 16

# Debian's drivers: the library, and the variables that make it show its device.
DRIVERS = {
    "pocl": ("libpocl.so.2", {}),
    "rusticl": ("libRusticlOpenCL.so.1", {"RUSTICL_ENABLE": "llvmpipe"}),
    "clover": ("libMesaOpenCL.so.1", {"LP_CL": "1"}),
    "oclgrind": ("/usr/lib/oclgrind/liboclgrind-rt-icd.so", {}),
}

# conda-forge's drivers have what Debian's lack. scripts/conda-drivers installs them.
CONDA = Path(os.environ.get("CLPROBE_CONDA_DRIVERS", BUILD / "conda-drivers"))
for _name in ("intel", "pocl7"):
    for _icd in CONDA.glob(f"{_name}/etc/OpenCL/vendors/*.icd"):
        DRIVERS[_name] = (_icd.read_text().strip(), {})

CODES = {
    name: int(code, 16)
    for header in ("cl.h", "cl_ext.h")
    for name, code in re.findall(
        r"#define\s+(CL_\w+)\s+(0x[0-9A-Fa-f]+)", Path("/usr/include/CL", header).read_text()
    )
}


def cue(action, **more):
    return {"action": action, **more}


def fault(action, measure=None, above=None, **more):
    return cue(action, **more, **({} if measure is None else {"measure": measure, "above": above}))


def _answers(answers):
    def encoded(value):
        if isinstance(value, bool):
            value = struct.pack("=I", value)
        elif isinstance(value, str):
            value = value.encode() + b"\0"
        elif isinstance(value, list):
            value = struct.pack(f"{len(value)}N", *value)
        return list(value) if isinstance(value, bytes) else value

    return {str(CODES.get(key, key)): encoded(value) for key, value in (answers or {}).items()}


def device(info=None, faults=(), kernel_info=None, **more):
    """One lying device.

    `more`: rewrite={old: new} in kernel source, on_context=cue, timer_divisor, late_end (in
    nanoseconds), one_context=FILE, a lock that lets one process at a time have a context,
    missing_function=NAME, of an extension, and gone_with=FILE, which takes the device away once it exists.
    """
    return {"info": _answers(info), "faults": list(faults), "kernel_info": _answers(kernel_info), **more}


def devices_of(report):
    return [each for platform in report["platforms"] for each in platform["devices"]]


def by_probe(results):
    return {result["probe"]: result for result in results}


def cases_of(device):
    return {case["id"]: case for feature in device["features"] for case in feature["cases"]}


def findings_of(owner, finding_id=None, subject=None):
    """The findings of a report or of a device, narrowed by id and by subject."""
    return [
        finding
        for finding in owner["findings"]
        if finding_id in (None, finding["id"]) and subject in (None, finding["subject"])
    ]


def wait_for(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


class Machine:
    def __init__(self, folder, cache):
        self.folder = folder
        self.vendors = folder / "vendors"
        self.vendors.mkdir()
        self.command = [CLPROBE]  # what starts clprobe
        self.journal = folder / "launches.jsonl"
        steering = ("OCL_ICD_", "OPENCL_", "POCL_", "RUSTICL_", "LP_CL", "GITHUB_", "NO_COLOR", "COLUMNS")
        self.env = {name: value for name, value in os.environ.items() if not name.startswith(steering)}
        self.env.update(OCL_ICD_VENDORS=str(self.vendors), XDG_CACHE_HOME=str(cache))
        if SANITIZED:  # a driver's crash stays a signal, and a refused allocation a null pointer
            log = f"log_path={folder}/sanitizer"
            self.env.update(ASAN_OPTIONS=f"{log}:handle_segv=0:handle_sigbus=0:allocator_may_return_null=1", UBSAN_OPTIONS=log)

    def add_icd(self, name, library):
        (self.vendors / f"{name}.icd").write_text(f"{library}\n")

    def add(self, *names):
        for name in names:
            library, variables = DRIVERS[name]
            self.add_icd(name, library)
            self.env.update(variables)
        if SANITIZED and "oclgrind" in names:  # it deletes its images as their base class
            self.env["ASAN_OPTIONS"] += ":new_delete_type_mismatch=0"
        return self

    def add_liar(self, *devices, name="liar", info=None, **cues):
        """Installs a lying driver and returns its library.

        `info` holds the platform's answers. `cues`: on_load, on_list, on_devices; and on_rival, for
        when the library `rival` is loaded too. Also rotate=FILE, to list the devices in another order
        in each process; calls=FILE, to record calls there; behind=LIBRARY, in place of PoCL.
        """
        library = self.folder / f"lib{name}.so"
        shutil.copy(BUILD / "tests/liar/libliar.so", library)
        script = {
            "info": _answers({"CL_PLATFORM_NAME": name, **(info or {})}),
            "devices": list(devices) or [device()],
            "journal": str(self.journal),
            **cues,
        }
        Path(f"{library}.json").write_text(json.dumps(script))
        self.add_icd(name, library)
        return str(library)

    def launches(self):
        """Every launch that reached a lying driver: its kernel, measures, action and pid."""
        lines = self.journal.read_text().splitlines() if self.journal.exists() else []
        return [json.loads(line) for line in lines]

    def start(self, *arguments, **more):
        streams = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **more}
        command = [*self.command, *map(str, arguments)]
        return subprocess.Popen(command, env=self.env, cwd=self.folder, text=True, **streams)

    def run(self, *arguments, status=0, **more):
        """Runs clprobe in the machine's folder and checks its exit status, unless that is None."""
        done = subprocess.run(
            [*self.command, *map(str, arguments)],
            env=self.env, cwd=self.folder, capture_output=True, text=True, timeout=1200, check=False, **more,
        )
        assert status in (None, done.returncode), f"exit {done.returncode}\n{done.stderr}\n{done.stdout[-3000:]}"
        return done

    def report(self, *arguments, status=0):
        return json.loads(self.run(*arguments, "--json", status=status).stdout)

    def probe(self, probe, *arguments):
        """Runs one probe on the only device, and returns its result and the device."""
        [only] = devices_of(self.report("audit", "--probe", probe, *arguments))
        return by_probe(only["limits"] + only["features"])[probe], only
