"""`kernel --target`: which compiler and limits it takes, and that it leaves nothing behind."""

import signal
import sys
from pathlib import Path

import pytest
from machine import KIB, wait_for
from stacks import on_gpu
from test_kernel import ARRAY, PLAIN, array_of, causes, check, write
from test_kernel_causes import only
from test_kernel_elsewhere import fake_compiler, needs_clang


def has_ended(pid):
    try:
        return Path("/proc", pid, "stat").read_text().rpartition(")")[2].split()[0] == "Z"
    except OSError:
        return True


@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT", "SIGKILL"])
def test_no_compiler_and_no_source_outlives_a_signal(machine, name):
    scratch = machine.folder / "scratch"
    scratch.mkdir()
    machine.env["TMPDIR"] = str(scratch)
    body = 'open(os.environ["TMPDIR"] + "/copy.cl", "w"); os.fork(); os.mkdir(f"pid-{os.getpid()}"); time.sleep(600)'
    process = machine.start("kernel", write(machine, PLAIN), *fake_compiler(machine, body),
                            preexec_fn=lambda: signal.signal(signal.SIGQUIT, signal.SIG_DFL))
    wait_for(lambda: len(list(machine.folder.glob("pid-*"))) == 2)
    process.send_signal(getattr(signal, name))
    process.communicate()
    assert process.returncode == (-getattr(signal, name) if name in ("SIGQUIT", "SIGKILL") else 130)
    wait_for(lambda: all(has_ended(mark.name[4:]) for mark in machine.folder.glob("pid-*")))
    wait_for(lambda: not list(scratch.iterdir()))


@pytest.mark.parametrize("target", ["adl-p", "acm-g10", "skl"])
def test_a_gpu_has_its_limits_under_any_name(machine, target):
    result = check(on_gpu(machine, "hd620"), ARRAY, *array_of("local", 96 * KIB), "--target", target, status=1)
    assert causes(result) == {"local-memory": "error"}


def test_a_gpu_whose_limits_are_not_known_is_said_not_to_be_checked(machine):
    compiler = machine.folder / "ocloc"
    compiler.write_text(f"""#!{sys.executable}
import sys
if sys.argv[1] == "ids":
    sys.exit(print("Matched ids:", "99.1.0"))
open(sys.argv[sys.argv.index("-out_dir") + 1] + "/out", "w").write(
    "---\\nkernels:\\n  - name: k\\n    execution_env:\\n      slm_size: 98304\\n      spill_size: 640\\n")
""")
    compiler.chmod(0o755)
    result = check(machine, PLAIN, "--target", "future", "--compiler", compiler)
    assert "CL_DEVICE_LOCAL_MEM_SIZE" in only(result, "unknown-limit")["message"]
    assert result["devices"][0]["kernels"][0]["figures"]["spills"] == 10


@pytest.mark.slow
@needs_clang
def test_an_older_clang_serves_where_the_newest_has_no_device_libraries(machine):
    newest = machine.folder / "clang-29"
    newest.write_text("#!/bin/sh\necho 'clang: error: cannot find ROCm device library'\nexit 1\n")
    newest.chmod(0o755)
    machine.env["PATH"] = f"{machine.folder}:{machine.env['PATH']}"
    [built] = check(machine, PLAIN, "--target", "gfx906")["devices"]
    assert built["build"] == "built" and not built["platform"].startswith("clang-29")
