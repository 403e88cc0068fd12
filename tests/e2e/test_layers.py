"""The folders include each other in the order that docs/architecture.md gives."""

import graphlib
import re
from collections import defaultdict

from machine import ROOT

COMMANDS = "src/gate src/kernel src/watch src/bench src/repro src/fuzz src/replay"
# From the top. A folder may include those on its own line, but for the commands, and those below.
LAYERS = [
    "src/cli src/render src/explain",
    COMMANDS,
    "src/audit src/rules src/compare src/fit",
    "src/import",
    "src/cases src/generator",
    "probes",
    "src/drivers src/worker src/redact",
    "src/source src/recording",
    "src/catalog src/system src/model include/clprobe",
]
DEPTH = {folder: depth for depth, line in enumerate(LAYERS) for folder in line.split()}


def folder_of(path):
    parts = path.relative_to(ROOT).parts
    folder = "probes" if parts[0] == "probes" else "/".join(parts[:2])
    return "src/watch" if folder == "src/interposer" else folder  # the part of watch that runs in the program


def includes():
    """For each pair of different folders, the lines by which the first includes the second."""
    found = defaultdict(list)
    roots = [ROOT / "src", ROOT / "include", ROOT / "probes"]
    for path in (path for root in roots for path in root.rglob("*") if path.suffix in (".cpp", ".h", ".c", ".inc")):
        for name in re.findall(r'^#include "(.+)"', path.read_text(), re.MULTILINE):
            header = next((root / name for root in [path.parent, *roots] if (root / name).exists()), path)
            if folder_of(header) != folder_of(path):
                found[folder_of(path), folder_of(header)].append(f"{path.relative_to(ROOT)}: {name}")
    return found


def test_no_include_runs_upward_or_between_commands():
    found = includes()
    assert ("src/cli", "src/gate") in found
    commands = set(COMMANDS.split())
    assert [
        line
        for (user, used), lines in found.items()
        if DEPTH[used] < DEPTH[user] or {user, used} <= commands
        for line in lines
    ] == []


def test_no_folders_include_each_other_in_a_circle():
    folders = graphlib.TopologicalSorter()
    for user, used in includes():
        folders.add(user, used)
    assert len(list(folders.static_order())) > len(LAYERS)  # a circle raises an error that names it
