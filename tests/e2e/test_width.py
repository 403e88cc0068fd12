"""The table fits the terminal."""

import fcntl
import os
import pty
import struct
import termios

import pytest
from machine import ROOT
from saved_reports import Saved

PASTE = ROOT / "tests/fixtures/clinfo/plain.txt"


def widest(text):
    return max(len(line) for line in text.splitlines())


@pytest.fixture
def report(machine):
    return Saved("pocl-3.1").plus_gpu().failing("local-memory", 64).save(machine.folder / "report.json")


@pytest.mark.parametrize("columns", [60, 80, 120])
def test_every_line_fits_and_no_word_is_broken(machine, report, columns):
    # There is no room for the limits' last column at 60.
    left_out = {"check", "full", "sampled", "then", "crash;"} if columns == 60 else set()
    for command in (["show", report], ["show", PASTE], ["diff", report, PASTE], ["diff", "--devices", report]):
        machine.env["COLUMNS"] = "1000"
        words = set(machine.run(*command, status=None).stdout.split())
        machine.env["COLUMNS"] = str(columns)
        text = machine.run(*command, status=None).stdout
        assert widest(text) <= columns
        assert {word for word in words - set(text.split()) if len(word) < 40} <= left_out


def test_the_list_of_topics_has_one_line_for_each(machine):
    wide = machine.run("explain").stdout
    machine.env["COLUMNS"] = "60"
    narrow = machine.run("explain").stdout
    assert widest(narrow) <= 60 and narrow.count("\n  ") == wide.count("\n  ")


def test_a_terminal_tells_its_width_and_a_file_does_not_take_it(machine, report):
    machine.env["NO_COLOR"] = "1"
    ours, theirs = pty.openpty()
    fcntl.ioctl(theirs, termios.TIOCSWINSZ, struct.pack("4H", 24, 70, 0, 0))
    process = machine.start("show", report, "-o", "saved.txt", stdout=theirs)
    os.close(theirs)
    shown = b""
    with pytest.raises(OSError):  # the end of a terminal's output
        while True:
            shown += os.read(ours, 65536)
    os.close(ours)
    assert process.wait() == 0 and 60 < widest(shown.decode()) <= 70
    assert (machine.folder / "saved.txt").read_text() == machine.run("show", report).stdout


@pytest.mark.parametrize("value", ["", "0", "-5", "wide"])
def test_a_pipe_has_100_columns_unless_columns_is_a_width(machine, report, value):
    machine.env["COLUMNS"] = value
    assert 90 < widest(machine.run("show", report).stdout) <= 100
