"""A user's probe file: it is read as it was meant, and its code stays out of every file."""

import pytest
from machine import cases_of, device, devices_of, fault


def results(machine, text):
    (machine.folder / "own.cl").write_text(text, encoding="utf-8")
    [only] = devices_of(machine.report("--probe-file", "own.cl", "--probe", "own"))
    return {name: case["result"] for name, case in cases_of(only).items()}


def test_spaces_from_a_web_page_drop_no_row(machine):
    machine.add("pocl")
    text = "// probe: own\n// row: a; int a = 1; a; int 1\n" + "// row: b; int a = 1; a; int 2\n".replace(" ", "\xa0")
    assert results(machine, text) == {"own/a": "works", "own/b": "broken"}


@pytest.mark.parametrize("kind", ["float", "double"])
def test_within_allows_its_share_and_no_more(machine, kind):
    machine.add("pocl")
    thirds = {"near": 0.3333, "far": 0.33}
    rows = [f"// row: {name}; {kind} a = 1; a / 3; {kind} {value}\n" for name, value in thirds.items()]
    found = results(machine, "// probe: own\n// within: 1e-3\n" + "".join(rows))
    assert found == {"own/near": "works", "own/far": "broken"}


SECRETS = """// probe: own
// row: wrong; uint a = 5; a * 0x5EC2E7 /* hush */; uint 1
// row: refused; uint a = 5; a + hush_undeclared; uint 1
// case: crashes
// out: int 1
__kernel void fatal(__global int *out) { *out = 1; }
"""


@pytest.mark.parametrize("command, status", [(["audit", "--full"], 0), (["check", "--junit", "junit.xml"], 1)])
def test_only_the_terminal_shows_the_code_of_a_case_that_fails(machine, command, status):
    machine.add_liar(device(faults=[fault("crash", matching="fatal", say="cannot select hush")]))
    (machine.folder / "own.cl").write_text(SECRETS)
    done = machine.run(*command, "--probe-file", "own.cl", "--probe", "own", "-o", "report.json", status=status)
    stored = "".join(path.read_text() for path in machine.folder.glob("[rj]*.[jx]*"))
    assert "own/refused" in stored and "31051395" in stored
    assert "hush" not in stored and "5EC2E7" not in stored
    assert command[0] == "check" or "hush_undeclared" in done.stdout


def test_a_file_holds_the_build_log_on_request(machine):
    machine.add("pocl")
    (machine.folder / "own.cl").write_text(SECRETS)
    chosen = ["--probe-file", "own.cl", "--probe", "own/refused"]
    assert "hush_undeclared" not in machine.run("check", *chosen, "--junit", "junit.xml", "--json", status=1).stdout
    assert "hush_undeclared" not in (machine.folder / "junit.xml").read_text()
    assert "hush_undeclared" in machine.run(*chosen, "--source", "--json").stdout
