"""Choosing a format, writing files, and foreign text in each format."""

import json
import re
import resource

import pytest
from machine import device, devices_of
from sample_report import HOSTILE, sample_report

STARTS = {"json": "{", "markdown": "## OpenCL report", "html": "<!DOCTYPE html>", "table": "Second\n\n0:0 First"}


@pytest.mark.parametrize("name, form", [("r.json", "json"), ("r.md", "markdown"), ("R.HTML", "html"),
                                        ("r.txt", "table")])
def test_the_extension_chooses_the_format_and_the_table_is_still_shown(machine, tmp_path, name, form):
    result = machine.run("show", "-", "-o", tmp_path / name, input=sample_report())
    assert result.stdout.startswith(STARTS["table"])
    assert (tmp_path / name).read_text().startswith(STARTS[form])
    assert (tmp_path / name).read_text() == machine.run("show", "-", "--format", form, input=sample_report()).stdout


@pytest.mark.parametrize("form", STARTS)
def test_no_format_steers_a_terminal(machine, form):
    text = machine.run("show", "-", "--format", form, input=sample_report(HOSTILE)).stdout
    assert "script" in text and "\x1b" not in text
    if form == "json":
        assert json.loads(text)["platforms"][0]["devices"][1]["name"] == HOSTILE
    else:
        assert "\u202e" not in text


def test_a_live_driver_with_a_hostile_name(machine):
    machine.add_liar(device(info={"CL_DEVICE_NAME": HOSTILE.encode() + b"\xff\xc3\0"}))
    [only] = devices_of(machine.report("info"))
    assert only["name"].startswith(HOSTILE) and only["name"].endswith("\ufffd")
    for form in ["table", "markdown", "html"]:
        text = machine.run("info", "--format", form).stdout
        assert "\\xff" in text and "\x1b" not in text
        assert form == "table" or "<img" not in text


def test_markdown_keeps_its_tables_and_has_no_foreign_tag(machine):
    text = machine.run("show", "-", "--format", "markdown", input=sample_report(HOSTILE)).stdout
    text = re.sub(r"^(```+)\w*\n.*?^\1$", "", text, flags=re.MULTILINE | re.DOTALL)
    assert set(re.findall(r"</?(\w+)", text)) == {"details", "summary"}
    tables = re.findall(r"(?:^\|.*\n)+", text, re.MULTILINE)
    assert len(tables) >= 6
    for table in tables:
        assert len({len(re.split(r"(?<!\\)\|", row)) for row in table.splitlines()}) == 1


PLANTED = ["x\n::error::planted", "::error::planted", "a " * 44 + "::error::planted", "\u00a0 ::error::planted",
           "x ##[error]planted", "`##[error]planted`"]
VIEWS = [["show", "a.json"], ["show", "a.json", "--full"], ["check", "a.json"], ["diff", "a.json", "b.json"],
         ["diff", "--fleet", "a.json", "b.json"], ["diff", "--devices", "--full", "a.json"]]


@pytest.mark.parametrize("view", VIEWS, ids=" ".join)
def test_every_view_has_every_format_and_none_commands_githubs_runner(machine, view):
    (machine.folder / "b.json").write_text(sample_report())
    for name in PLANTED:
        (machine.folder / "a.json").write_text(sample_report(name))
        for form in STARTS:
            done = machine.run(*view, "--format", form, status=None)
            assert done.returncode in (0, 1) and "planted" in done.stdout
            assert form == "table" or done.stdout.startswith(STARTS[form][:2])
            for line in (done.stdout + done.stderr).splitlines():
                assert not line.lstrip().startswith("::") and "##[" not in line, (name, form)


def test_code_in_prose_is_code_on_a_page_and_can_be_copied(machine):
    saved = json.dumps({**json.loads(sample_report()), "remarks": ["Write `#define F(T) f_##T(*p)`, not #12."]})
    markdown = machine.run("show", "-", "--format", "markdown", input=saved).stdout
    assert "Write `#define F(T) f_##T(*p)`, not \\#&#8203;12." in markdown
    page = machine.run("show", "-", "--format", "html", input=saved).stdout
    assert "<code>#define F(T) f_##T(*p)</code>" in page and "`" not in page.split("<script>")[0]


@pytest.mark.parametrize("locale", ["C", "de_DE.UTF-8", "no_such_locale"])
def test_bad_bytes_give_valid_json_in_any_locale(machine, tmp_path, locale):
    dump = tmp_path / "dump.txt"
    dump.write_bytes(b"Number of platforms  1\nDevice Name  a\xff\xc3\x00b\nGlobal memory size  1234567\n")
    machine.env["LC_ALL"] = locale
    report = machine.report("show", dump)
    assert report["platforms"][0]["devices"][0]["properties"] == {
        "CL_DEVICE_NAME": "a\ufffd\ufffd\x00b", "CL_DEVICE_GLOBAL_MEM_SIZE": 1234567}


def test_a_write_that_fails_keeps_the_old_file_and_shows_the_table(machine, tmp_path):
    target = tmp_path / "out" / "report.html"
    target.parent.mkdir()
    target.write_text("old")
    result = machine.run("show", "-", "-o", target, input=sample_report(), status=2,
                         preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000)))
    assert f"cannot write {target}" in result.stderr
    assert result.stdout.startswith(STARTS["table"])
    assert [(path.name, path.read_text()) for path in target.parent.iterdir()] == [("report.html", "old")]


def test_an_output_that_cannot_be_written_is_found_before_the_probes(machine, tmp_path):
    machine.add_liar()
    target = tmp_path / "missing" / "report.json"
    result = machine.run("audit", "-v", "-o", target, status=2)
    assert result.stdout == "" and machine.launches() == []
    assert result.stderr == f"clprobe: cannot write {target}: No such file or directory\n"
