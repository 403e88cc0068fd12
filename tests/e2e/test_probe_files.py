"""A user's probe file: it is read as it was meant, and its code stays out of every file."""

import pytest
from machine import cases_of, devices_of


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
