"""`clprobe info`: its output, its options, and drivers that misbehave while they are asked."""

import json
import re

import pytest
from machine import KIB, cue, device, devices_of, findings_of


def test_values_are_grouped_aligned_exact_and_scaled(machine):
    machine.add_liar(device({"CL_DEVICE_LOCAL_MEM_SIZE": 48 * KIB}))
    text = machine.run("info").stdout
    assert re.search(
        r"^  Local and constant memory\n    Local memory type {2,}in global memory\n"
        r"    Local memory size {2,}49,152 bytes \(48 KiB\)$",
        text,
        re.MULTILINE,
    )
    assert "Safe on all" not in text


def test_no_context_is_made_unless_image_formats_are_wanted(machine):
    machine.add_liar(device(on_context=cue("crash")))
    [only] = devices_of(machine.report("info"))
    assert only["image_formats"] == [] and "crash" not in json.dumps(only)


def test_image_formats(machine):
    machine.add("pocl")
    assert re.search(r"Image formats\n.*image2d.*\bRGBA\b.*UNORM_INT8", machine.run("info", "--image-formats").stdout, re.S)
    raw = machine.run("info", "--image-formats", "--raw").stdout
    assert re.search(r"#IMAGE_FORMATS +CL_MEM_OBJECT_IMAGE2D CL_MEM_READ_ONLY .*CL_RGBA/CL_FLOAT", raw)


@pytest.mark.parametrize(
    "answer, finding, severity",
    [
        (cue("error", code=-30), "query-failed", "warning"),
        (cue("crash"), "query-crash", "error"),
        (cue("hang"), "query-hang", "error"),
        (b"\1\2\3", "query-malformed", "error"),
    ],
    ids=["error", "crash", "hang", "size"],
)
def test_a_bad_query_costs_one_value(machine, answer, finding, severity):
    name = "CL_DEVICE_LOCAL_MEM_SIZE"
    machine.add_liar(device({name: answer}), device())
    lying, honest = devices_of(machine.report("info", "--timeout", "3"))
    assert set(honest["properties"]) - set(lying["properties"]) == {name}
    assert [(each["id"], each["severity"]) for each in findings_of(lying, subject=name)] == [(finding, severity)]


def test_a_refused_query_keeps_its_line(machine):
    machine.add_liar(device({"CL_DEVICE_VENDOR": cue("error", code=-30)}))
    assert re.search(r"Vendor +no answer: clGetDeviceInfo returned", machine.run("info").stdout)
    assert machine.run("info", "--prop", "device_vendor").stdout.splitlines()[0].endswith(" : error -30>")


def test_a_violation_is_reported_and_the_command_still_succeeds(machine):
    machine.add_liar(device({"CL_DEVICE_MAX_CONSTANT_ARGS": 7}))
    [finding] = findings_of(devices_of(machine.report("info"))[0], "below-minimum", "CL_DEVICE_MAX_CONSTANT_ARGS")
    assert finding["severity"] == "error"
    assert "is 7; OpenCL 3.0 requires at least 8 (API specification, section 4.2)" in finding["message"]


def test_several_devices_get_the_limits_that_are_safe_on_all(machine):
    machine.add_liar(
        device({"CL_DEVICE_NAME": "roomy", "CL_DEVICE_LOCAL_MEM_SIZE": 64 * KIB, "CL_DEVICE_MAX_WORK_GROUP_SIZE": 64}),
        device({"CL_DEVICE_NAME": "wide", "CL_DEVICE_LOCAL_MEM_SIZE": 32 * KIB}),
    )
    table = machine.run("info").stdout.split("Safe on all 2 devices")[1]
    assert re.search(r"Local memory size +32 KiB +0:1 +no, only reported\n", table)
    assert re.search(r"Max work-group size +64 work-items +0:0 ", table)
    assert re.search(r"Max samplers +16 +all ", table)


@pytest.mark.parametrize("form", [[], ["-l"], ["--raw"]], ids=str)
def test_a_drivers_text_cannot_steer_the_terminal(machine, form):
    hostile = "a\x1b[2Jb\nc"
    machine.add_liar(
        device({"CL_DEVICE_NAME": hostile, "CL_DEVICE_EXTENSIONS": hostile}),
        device(),
        info={"CL_PLATFORM_NAME": hostile, "CL_PLATFORM_ICD_SUFFIX_KHR": hostile},
    )
    text = machine.run("info", *form).stdout
    assert "a\\x1b[2Jb c" in text and "\x1b" not in text


@pytest.mark.parametrize(
    "arguments, said",
    [
        (["--prop", "local_mem_sise"], "the nearest is 'local_mem_size'"),
        (["--prop", " "], "empty"),
        (["-l", "--prop", "name"], "--list"),
        (["--raw", "--json"], "not json"),
        (["--nonsense"], "--nonsense"),
    ],
)
def test_bad_usage_exits_2(machine, arguments, said):
    done = machine.run("info", *arguments, status=2)
    assert said in done.stderr and done.stdout == ""


def test_a_selector_that_matches_nothing_lists_the_devices(machine):
    machine.add_liar(device({"CL_DEVICE_NAME": "sole"}))
    assert "0:0 sole" in machine.run("info", "-d", "4:2", status=3).stdout
    done = machine.run("info", "-l", "-d", "4:2", status=3)
    assert done.stdout == "" and "0:0 sole" in done.stderr


def test_a_list_and_a_report_at_once(machine):
    machine.add("clover")
    assert machine.run("info", "-l", "-o", "report.json").stdout.startswith("Platform #0: Clover\n")
    assert len(devices_of(json.loads((machine.folder / "report.json").read_text()))) == 1
