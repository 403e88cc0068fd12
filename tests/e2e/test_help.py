"""Finding one's way: `help`, `version`, the examples and suggestions."""

import re
import shlex

import pytest
from machine import ROOT


def commands(machine):
    listed = machine.run("--help").stdout.lower().split("subcommands:")[1].split("examples:")[0]
    return re.findall(r"^  (\w+)", listed, re.MULTILINE)


def test_help_and_version_are_commands(machine):
    assert machine.run("help").stdout == machine.run("--help").stdout
    assert machine.run("help", "check").stdout == machine.run("check", "--help").stdout
    assert re.fullmatch(r"clprobe \d+\.\d+\.\d+\n", machine.run("version").stdout)
    assert machine.run("version").stdout == machine.run("--version").stdout


def test_every_help_has_examples_that_parse(machine):
    assert {"audit", "explain", "version"} <= set(commands(machine))
    (machine.folder / "my-bug.cl").write_text((ROOT / "probes/example.cl").read_text())
    for command in ["", *commands(machine)]:
        text = machine.run(*command.split(), "--help").stdout.split("Examples:\n")[1]
        examples = re.findall(r"^  clprobe (.*)", text, re.MULTILINE)
        assert examples, command
        for example in examples:
            # Leftover words are the parser's last complaint, so one keeps the command from running.
            message = machine.run(*shlex.split(example.split(" -- ")[0]), "--leftover", status=2).stderr
            assert "argument was not expected: --leftover" in message, example


@pytest.mark.parametrize("words, hint", [
    (["chekc"], "the nearest is 'check'"),
    (["help", "shwo"], "the nearest is 'show'"),
    (["check", "--basline", "x"], "the nearest is '--baseline'"),
    (["report.json"], "clprobe show FILE"),
])
def test_a_slip_gets_a_hint(machine, words, hint):
    assert hint in machine.run(*words, status=2).stderr


def test_a_far_word_gets_none(machine):
    for words in (["banana"], ["info", "--banana"]):
        assert "nearest" not in machine.run(*words, status=2).stderr
