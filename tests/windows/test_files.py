"""Files, arguments and the standard streams."""

import json
import os
import pty
import subprocess

import pytest
from windows_machine import NATIVE, ROOT, windows_path

OLD = ROOT / "tests/fixtures/reports/pocl-3.1.json"
NEW = ROOT / "tests/fixtures/reports/pocl-7.1.json"


@pytest.fixture
def reports(windows):
    folder = windows.folder / "отчёты 📁"
    folder.mkdir()
    (folder / "旧.json").write_bytes(OLD.read_bytes())
    (folder / "é.json").write_bytes(NEW.read_bytes())
    return folder


@pytest.mark.parametrize(
    "arguments",
    [["show", "{}/旧.json"], ["show", "{}/é.json", "--json"], ["show", "{}/é.json", "--format", "html"],
     ["check", "{}/é.json", "--baseline", "{}/旧.json"], ["diff", "{}/旧.json", "{}/é.json"]],
)
def test_output_is_the_native_one_byte_for_byte(windows, reports, arguments):
    arguments = [each.format(reports.name) for each in arguments]
    native = subprocess.run([NATIVE, *arguments], env=windows.env, cwd=windows.folder, capture_output=True, check=False)
    assert native.returncode != 2
    assert windows.run(*arguments, status=native.returncode, encoding=None).stdout == native.stdout


def test_a_path_may_start_with_a_slash(windows):
    assert json.loads(windows.run("show", OLD, "--json").stdout)["platforms"]


def test_a_folder_of_reports_is_compared(windows, reports):
    (reports / "три.json").write_bytes(NEW.read_bytes())
    assert "旧" in windows.run("diff", windows_path(reports), status=None).stdout


def test_a_kernels_header_is_sought_beside_it(windows, reports):
    """The folder's name is not for every driver's -I, so the header's text is put in place."""
    (reports / "noyau.cl").write_text('#include "é.h"\n')
    (reports / "é.h").write_text("kernel void fill(void) {}\n")
    report = windows.report("kernel", f"{reports.name}\\noyau.cl")
    assert [kernel["name"] for kernel in report["kernel"]["devices"][0]["kernels"]] == ["fill"]


def test_standard_input_is_read_as_bytes(windows):
    """PowerShell saves text as UTF-16. In text mode, the first byte of U+041A would end it."""
    report = json.loads(OLD.read_text())
    report["platforms"][0]["devices"][0]["name"] = "Карта"
    text = json.dumps(report, ensure_ascii=False).encode("utf-16")
    assert "Карта" in windows.run("show", "-", input=text, encoding=None).stdout.decode()


def test_an_output_file_is_replaced_whole(windows, reports):
    target = reports / "выход.json"
    for source in ["é.json", "旧.json"]:
        expected = windows.run("show", windows_path(reports / source), "--json", encoding=None).stdout
        windows.run("show", windows_path(reports / source), "-o", windows_path(target))
        assert target.read_bytes() == expected
    assert len(list(reports.iterdir())) == 3


def test_the_null_device_takes_output(windows):
    before = set(windows.folder.iterdir())
    windows.run("show", windows_path(OLD), "-o", "NUL")
    assert set(windows.folder.iterdir()) == before


@pytest.mark.parametrize("target", ["absent\\é.json", "what?.json", "отчёты 📁"])
def test_an_impossible_output_is_refused_before_the_work(windows, reports, target):
    done = windows.run("-o", target, status=2)
    assert f"cannot write {target}" in done.stderr and done.stdout == ""


def test_an_input_is_not_replaced_under_another_spelling(windows, reports):
    done = windows.run("check", f"{reports.name}/é.json", "--junit", f"{reports.name}\\É.JSON", status=2)
    assert "will not write" in done.stderr
    assert (reports / "é.json").read_bytes() == NEW.read_bytes()


def test_the_user_and_the_machine_are_kept_out_of_a_report(windows):
    user, host = windows.wine("cmd", "/c", "echo", "%USERNAME%", "%COMPUTERNAME%").stdout.split()
    windows.env["POCL_NOTE"] = rf"C:\users\{user}\cache {user}@{host}"
    report = json.loads(windows.run("info", "--json").stdout)
    assert report["host"]["variables"]["POCL_NOTE"] == r"~\cache <user>@<host>"


def test_a_console_gets_colour_and_unicode(windows):
    report = json.loads(OLD.read_text())
    report["platforms"][0]["devices"][0]["name"] = "Карта"
    (windows.folder / "report.json").write_text(json.dumps(report))
    ours, theirs = pty.openpty()
    streams = {"stdin": theirs, "stdout": theirs, "stderr": theirs}
    env = {**windows.env, "TERM": "xterm"}
    process = subprocess.Popen(["wine", windows.program, "show", "report.json"], env=env, cwd=windows.folder, start_new_session=True, **streams)
    os.close(theirs)
    shown = b""
    with open(ours, "rb", buffering=0) as screen, pytest.raises(OSError):  # how a terminal ends
        while True:
            shown += screen.read(4096)
    assert process.wait() == 0
    assert "Карта".encode() in shown and b"[1m" in shown
