"""Which folder of src/ may include which."""

import re
from graphlib import TopologicalSorter

from machine import ROOT

# A folder includes only those on its own line or below.
LAYERS = [line.split() for line in """\
cli render explain
gate kernel watch replay bench repro fuzz
audit rules compare fit import
cases generator
drivers worker redact interposer
source
catalog system model""".splitlines()]
COMMANDS = LAYERS[1]
DEPTH = {folder: depth for depth, line in enumerate(LAYERS) for folder in line}


def includes():
    """For each folder, the others whose headers it includes."""
    return {
        folder.name: {
            other
            for path in folder.rglob("*") if path.suffix in (".h", ".cpp")
            for other in re.findall(r'#include "(\w+)/', path.read_text())
            if other != folder.name and (ROOT / "src" / other).is_dir()
        }
        for folder in (ROOT / "src").iterdir()
    }


def test_no_include_runs_upward_or_from_one_command_to_another():
    wrong = [
        (folder, other)
        for folder, others in includes().items() for other in others
        if DEPTH[other] < DEPTH[folder] or (folder in COMMANDS and other in COMMANDS)
    ]
    assert wrong == []


def test_no_includes_run_in_a_circle():
    order = list(TopologicalSorter(includes()).static_order())  # raises on a circle
    assert order.index("fit") < order.index("watch")
