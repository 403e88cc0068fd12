"""What a report leaves out by default."""

import html
import json
import socket

import pytest
from machine import device, devices_of, fault
from sample_report import sample_report

UUID = "00112233-4455-6677-8899-aabbccddeeff"
SOMEONE = {"USER": "wilhelmina", "HOME": "/srv/people/u17", "HOSTNAME": "lab-box-9.example.org"}
LEAKY = f"wilhelmina on lab-box-9 in /srv/people/u17/x with {UUID} as me@{socket.gethostname()}"


@pytest.mark.parametrize("form", ["table", "json", "markdown", "html"])
def test_no_format_names_the_user_or_the_machine(machine, form):
    machine.env.update(SOMEONE)

    def show(*options):
        return machine.run("show", "-", "--format", form, *options, input=sample_report(LEAKY)).stdout

    redacted, kept = html.unescape(show()), show("--keep-identifiers")
    for secret in ["wilhelmina", "lab-box-9", "u17", UUID]:
        assert secret in kept and secret not in redacted
    assert "<user> on <host> in" in redacted and "<host>" in redacted.split("me@")[1][:8]


def test_a_live_report_hides_the_home_folder_in_variables(machine, tmp_path):
    home = tmp_path / "wilhelmina"
    machine.add("pocl").env.update(SOMEONE, HOME=str(home), POCL_CACHE_DIR=str(home / "cache"))
    table = machine.run("info", "-o", tmp_path / "report.json").stdout
    saved = (tmp_path / "report.json").read_text()
    assert json.loads(saved)["host"]["variables"]["POCL_CACHE_DIR"] == "~/cache"
    assert "wilhelmina" not in saved
    assert str(home) in "".join(table.split())


def test_what_a_dying_driver_says_is_redacted_and_only_info_shows_its_uuid(machine):
    answers = {"CL_DEVICE_EXTENSIONS": "cl_khr_device_uuid", "CL_DEVICE_UUID_KHR": bytes.fromhex(UUID.replace("-", ""))}
    machine.add_liar(device(info=answers, faults=[fault("crash", say=LEAKY + "\n")]))
    machine.env.update(SOMEONE)
    table = machine.run("audit", "--probe", "local-memory", "-o", "report.json").stdout
    saved = (machine.folder / "report.json").read_text()
    assert "<user> on <host> in ~/x" in devices_of(json.loads(saved))[0]["limits"][0]["failure"]["log"]
    for secret in ["wilhelmina", "lab-box-9", "u17", UUID]:
        assert secret not in saved + table
    assert UUID in machine.run("info").stdout


@pytest.mark.parametrize("name", ["root", "pocl", "pthread", "llvm", "cpu"])
def test_a_user_named_like_a_driver_mangles_nothing(machine, name):
    machine.add("pocl").env.update(USER=name, HOSTNAME=name)
    redacted, kept = machine.report("info"), machine.report("info", "--keep-identifiers")
    assert redacted["platforms"][0]["devices"][0]["name"] == kept["platforms"][0]["devices"][0]["name"]
    assert redacted["platforms"][0]["properties"] == kept["platforms"][0]["properties"]
    assert redacted["platforms"][0]["driver"] == kept["platforms"][0]["driver"]
