"""No output replaces an input, and foreign text stays text in suggested commands and generated files."""

import json
import os
import shutil
import subprocess
import tomllib

import pytest
from machine import CLPROBE, ROOT, devices_of
from saved_reports import Saved

PROBE = "// probe: mine\n// row: one; int a = 1; a + 1; int 2\n"
KERNEL = "__kernel void k(__global int *out) { *out = 1; }\n"
WATCH = ["watch", "-o"]

# The file at stake, and the command line.
CLASHES = [
    ("mine.cl", ["--probe-file", "mine.cl", "-o", "mine.cl"]),
    ("mine.cl", ["check", "--probe-file", "mine.cl", "--junit", "mine.cl"]),
    ("mine.cl", ["check", "--probe-file", "mine.cl", "--save-baseline", "mine.cl"]),
    ("mine.cl", ["show", "r.json", "--probe-file", "mine.cl", "-o", "mine.cl"]),
    ("r.json", ["repro", "r.json", "--probe", "local-memory", "-o", "r.json"]),
    ("r.json", ["show", "r.json", "-d", "nosuch", "-o", "r.json"]),
    ("r.json", ["show", "r.json", "--finding", "local-memory", "-o", "r.json"]),
    ("r.json", ["show", "r.json", "--format", "html", "-o", "r.json"]),
    ("twice.json", ["show", "twice.json", "-o", "twice.json"]),
    ("p.txt", ["show", "p.txt", "--json", "-o", "p.txt"]),
    ("p.txt", ["show", "p.txt", "-o", "sub/../p.txt"]),
    ("p.txt", ["show", "p.txt", "-o", "soft"]),
    ("p.txt", ["show", "soft", "-o", "p.txt"]),
    ("hard", ["show", "p.txt", "-o", "hard"]),
    ("p.txt", ["show", "-", "-o", "p.txt"]),
    ("sub/old.json", ["diff", "sub", "r.json", "-o", "sub/old.json"]),
    ("k.h", ["kernel", "k.cl", "--for", "p.txt", "-o", "k.h"]),
    ("sub/deep.h", ["kernel", "k.cl", "-I", "sub", "--for", "p.txt", "-o", "sub/deep.h"]),
    ("named.h", ["kernel", "k.cl", "--for", "p.txt", "-o", "named.h"]),
    ("app.py", ["kernel", "k.cl", "--options", "-include app.py", "--for", "p.txt", "-o", "app.py"]),
    ("sub/tool", ["kernel", "k.cl", "--target", "gfx906", "--compiler", "tool", "-o", "sub/tool"]),
    ("app.py", [*WATCH, "app.py", "--", "python3", "app.py"]),
    ("app.py", [*WATCH, "app.py", "--", "python3", "-m", "app"]),
    ("k.cl", [*WATCH, "k.cl", "--", "tool"]),
    ("settings.json", [*WATCH, "settings.json", "--", "tool"]),
    ("p.txt", [*WATCH, "p.txt", "--", "sh", "-c", "tool <./p.txt; true"]),
    ("p.txt", [*WATCH, "p.txt", "--", "tool", "--input=p.txt"]),
    ("sub/tool", [*WATCH, "sub/tool", "--", "tool"]),
    ("vendors/x.icd", ["info", "-o", "vendors/x.icd"]),
    ("libx.so", ["bench", "-o", "libx.so"]),
]


@pytest.fixture
def folder(machine):
    folder = machine.folder
    (folder / "sub").mkdir()
    report = Saved().failing("local-memory", 64).save(folder / "r.json").read_text()
    for name, text in {
        "mine.cl": PROBE,
        "twice.json": report + report,
        "sub/old.json": report,
        "p.txt": (ROOT / "tests/fixtures/clinfo/plain.txt").read_text(),
        "k.cl": '#include "k.h"\n#define NAMED "named.h"\n#include NAMED\n' + KERNEL,
        "k.h": "#include <deep.h>\n",
        "sub/deep.h": "// deep\n",
        "named.h": "// named\n",
        "app.py": "open('ran', 'w')\n",
        "sub/tool": "#!/bin/sh\ntouch ran\n",
        "settings.json": '{"size": 3}',
        "libx.so": "a driver",
    }.items():
        (folder / name).write_text(text)
    (folder / "sub/tool").chmod(0o755)
    (folder / "soft").symlink_to("p.txt")
    os.link(folder / "p.txt", folder / "hard")
    machine.add_icd("x", folder / "libx.so")
    machine.env["PATH"] = f"{folder}/sub:{machine.env['PATH']}"
    return folder


@pytest.mark.parametrize("victim, arguments", CLASHES, ids=[" ".join(words) for _, words in CLASHES])
def test_an_output_that_is_an_input_is_refused_before_the_work(machine, folder, victim, arguments):
    before = (folder / victim).read_bytes()
    with open(folder / "p.txt") as paste:
        done = machine.run(*arguments, status=2, stdin=paste)
    assert "will not write" in done.stderr and done.stdout == ""
    assert (folder / victim).read_bytes() == before and not (folder / "ran").exists()


def test_clprobe_does_not_replace_itself(machine):
    machine.command = [shutil.copy(CLPROBE, machine.folder)]
    assert "will not write" in machine.run("info", "-o", "clprobe", status=2).stderr


@pytest.mark.parametrize("name", ["watched.json", "watched.txt"])
def test_watch_replaces_its_earlier_report(machine, name):
    machine.run(*WATCH, name, "--", "false", status=1)
    earlier = (machine.folder / name).read_text()
    machine.run(*WATCH, name, "--", "true")
    assert (machine.folder / name).read_text() != earlier


def test_two_outputs_are_two_files(machine, folder):
    (folder / "link").symlink_to("new.xml")
    assert "two outputs" in machine.run("check", "r.json", "-o", "link", "--junit", "new.xml", status=2).stderr
    machine.env.update(GITHUB_ACTIONS="true", GITHUB_STEP_SUMMARY="r.json")
    assert "will not write" in machine.run("check", "r.json", status=2).stderr
    del machine.env["GITHUB_ACTIONS"]
    machine.run("check", "r.json", "-o", os.devnull, "--junit", os.devnull, status=1)


def test_a_whole_report_may_be_redacted_in_place(machine):
    path = Saved().failing("local-memory", 64, log="in /home/ada/k.cl").save(machine.folder / "r.json")
    expected = machine.run("show", "r.json", "--json").stdout
    machine.run("show", "r.json", "-o", "./r.json")
    assert path.read_text() == expected and "/home/ada" not in expected


@pytest.mark.parametrize("name", ["plain.x", "it's $(touch ran) ##[error]", "new\nline \x1b[31m##[x]"])
@pytest.mark.parametrize("options", [["--save-baseline"], ["--init", "-o"]])
def test_a_suggested_command_names_its_file(machine, name, options):
    Saved().save(machine.folder / "r.json")
    said = machine.run("check", "r.json", *options, name).stdout
    assert "##[" not in said and "\x1b" not in said
    script = 'clprobe() { printf %s "$3"; }; ' + said[said.index("clprobe check"):]
    assert subprocess.check_output(["bash", "-c", script], cwd=machine.folder, text=True) == name


def test_generated_text_holds_no_workflow_command_and_keeps_its_meaning(machine):
    name = "Acme ##[error]planted"
    Saved().named(name).failing("local-memory", 64, log=name).save(machine.folder / "r.json")
    policy = machine.run("check", "r.json", "--init").stdout
    baseline = machine.run("check", "r.json", "--save-baseline", "-").stdout
    program = machine.run("repro", "r.json", "--probe", "local-memory").stdout
    assert "##[" not in policy + baseline + program
    assert tomllib.loads(policy)["require"][0]["device"] == name
    assert devices_of(json.loads(baseline))[0]["name"] == name
    assert r"| Acme ##\133error]planted |" in program
