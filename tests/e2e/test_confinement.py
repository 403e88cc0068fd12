"""`replay` confines its workers. The lying driver stands for a kernel that has taken its worker over."""

import os
import re
import socket
import subprocess
import tempfile
from contextlib import ExitStack, suppress
from pathlib import Path

import pytest
from machine import CLPROBE, DRIVERS, ROOT, cue, device, wait_for

FORBIDDEN = """
    read list write create truncate truncate-on-open mode times hard-link symbolic-link fifo inherited-file variable
    proc signal trace new-session new-group tcp unix-stream unix-datagram
""".split()
ATTEMPTS = [*FORBIDDEN, "temporary-file"]
LANDLOCK_CREATE_RULESET, LANDLOCK_RESTRICT_SELF = "444", "446"  # system calls


@pytest.fixture
def recorded(machine):
    """A machine with run.zip, a folder of its own for TMPDIR, and no driver."""
    program = machine.folder / "scenes"
    subprocess.run(["cc", ROOT / "tests/watch/scenes.c", "-o", program, "-l:libOpenCL.so.1", "-lpthread"], check=True)
    machine.add("pocl").run("watch", "--record", "run.zip", "--", program, "launches", 1)
    (machine.vendors / "pocl.icd").unlink()
    (machine.folder / "tmp").mkdir()
    machine.env["TMPDIR"] = str(machine.folder / "tmp")
    return machine


@pytest.fixture
def belongings():
    """What the driver is sent after: a file, listening sockets, an open file and a process."""
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))  # a socket's path must be short
        (folder / "file").write_text("mine")
        port = stack.enter_context(socket.create_server(("127.0.0.1", 0))).getsockname()[1]
        stack.enter_context(socket.create_server(str(folder / "stream"), family=socket.AF_UNIX))
        stack.enter_context(socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM)).bind(str(folder / "datagram"))
        log = stack.enter_context(open(folder / "log", "w"))
        process = stack.enter_context(subprocess.Popen(["sleep", "600"]))
        stack.callback(process.kill)
        yield {"folder": str(folder), "port": port, "descriptor": log.fileno(), "process": process.pid}


def test_what_a_trusted_worker_can_do_a_confined_one_cannot(recorded, belongings):
    recorded.add_liar(device(faults=[cue("trespass", attempts=ATTEMPTS, **belongings)]))
    recorded.env["USERS_TOKEN"] = "secret"
    folder = Path(belongings["folder"])

    def succeeded(*options):
        done = recorded.run("replay", "run.zip", "--json", *options, status=None, pass_fds=[belongings["descriptor"]])
        [code] = set(re.findall(r"(?<![\w.])-(\d{7})\b", done.stdout))
        return [name for name, bit in zip(ATTEMPTS, f"{int(code):b}"[1:], strict=True) if bit == "1"]

    def state():
        return {path.name: (path.stat().st_size, path.stat().st_ctime_ns) for path in folder.iterdir()}

    before = state()
    assert succeeded() == ["temporary-file"]
    assert state() == before and list((recorded.folder / "tmp").iterdir()) == []
    assert succeeded("--trusted") == ATTEMPTS
    assert (folder / "file").read_text() == "" and (folder / "new").exists()


def test_a_worker_that_will_not_end_goes_when_clprobe_is_killed(recorded):
    def sleepers():
        found = []
        for process in Path("/proc").glob("[0-9]*"):
            with suppress(OSError):
                is_ours = os.readlink(process / "cwd").startswith(recorded.env["TMPDIR"])
                if is_ours and (process / "comm").read_text() == "sleep\n":
                    found.append(process)
        return found

    recorded.add_liar(device(faults=[cue("become-sleep")]))
    with recorded.start("replay", "run.zip", "--timeout", "600") as clprobe:
        try:
            wait_for(sleepers)
        finally:
            clprobe.kill()
    wait_for(lambda: not sleepers())


def test_no_kernel_runs_where_confinement_fails(recorded):
    program = recorded.folder / "without_call"
    subprocess.run(["cc", ROOT / "tests/watch/without_call.c", "-o", program], check=True)
    recorded.add_liar(device(faults=[cue("error", code=-7654321)]))

    recorded.command = [program, LANDLOCK_CREATE_RULESET, CLPROBE]
    assert "--trusted" in recorded.run("replay", "run.zip", status=2).stderr
    assert "-7654321" in recorded.run("replay", "run.zip", "--json", "--trusted", status=None).stdout

    recorded.command = [program, LANDLOCK_RESTRICT_SELF, CLPROBE]
    said = recorded.run("replay", "run.zip", "--json", status=4).stdout
    assert "-7654321" not in said and "cannot be confined" in said and "crashed" not in said


@pytest.mark.slow
@pytest.mark.parametrize("driver", ["pocl", "pocl7", "intel", "rusticl", "clover"])
def test_each_driver_works_confined_and_leaves_the_users_cache_alone(recorded, driver):
    if driver not in DRIVERS:
        pytest.skip("scripts/conda-drivers installs this driver")
    cache = recorded.folder / "cache"
    cache.mkdir()
    recorded.add(driver).env.update(XDG_CACHE_HOME=str(cache), POCL_CACHE_DIR=str(cache))
    replay = recorded.report("replay", "run.zip")["replay"]
    [kernel] = replay["kernels"]
    [name] = [name for name in replay["at_hand"] if not name.startswith("Oclgrind")]
    assert replay["confined"] and name in kernel["witnesses"]
    assert (kernel["verdict"], kernel["absent"]) == ("agrees", [])
    assert [path for path in cache.rglob("*") if path.suffix in (".so", ".bc")] == []
