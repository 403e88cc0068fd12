"""The verdicts, and the main views against the files in tests/golden.

After a change that is meant, run this file with CLPROBE_UPDATE_GOLDEN=1 and read the difference.
"""

import os
import re
import shutil

import pytest
from machine import GIB, MIB, ROOT
from saved_reports import Saved, clprobe, words  # noqa: F401

FIXTURES = ROOT / "tests/fixtures"
GOLDEN = ROOT / "tests/golden"
LISTING = ROOT.parent / "shared/listings/pyopencl-hd620+940mx.txt"

NO_FAULT = "No fault was found that ordinary programs meet."

VIEWS = {
    "audit.txt": ["show", "pocl.json"],
    "audit.md": ["show", "two.json", "-d", "gpu", "--format", "markdown"],
    "two-devices.txt": ["show", "two.json"],
    "paste.txt": ["show", "pyopencl.txt"],
    "check.txt": ["check", "two.json"],
    "diff.txt": ["diff", "pocl.json", "two.json"],
    "diff-devices.txt": ["diff", "--devices", "two.json"],
    "bug.md": ["show", "old.json", "--finding", "image-queries", "--format", "markdown"],
    "kernel.txt": ["show", "kernel.json"],
    "bench.txt": ["show", "bench.json"],
}


def with_cases(report):
    """Gives each feature one case of its own, so that no count depends on this release's cases."""
    for feature in (each for device in report.devices for each in device["features"]):
        impact = "edge" if feature["result"] == "broken" else "common"
        told = {key: feature[key] for key in ("result", "reason", "failure")}
        feature["cases"] = [{"id": feature["probe"] + "/only", "impact": impact, **told}]
    return report


@pytest.mark.parametrize("name", VIEWS)
def test_a_view_is_as_recorded(machine, name):
    Saved("pocl-3.1").save(machine.folder / "old.json")
    with_cases(Saved("pocl-3.1")).save(machine.folder / "pocl.json")
    two = Saved().plus_gpu().with_huge_constant_buffer().without_extension("cl_khr_spir").failing("local-memory", 64)
    with_cases(two).save(machine.folder / "two.json")
    for source in (FIXTURES / "listings/pyopencl.txt", GOLDEN / "kernel.json", GOLDEN / "bench.json"):
        shutil.copy(source, machine.folder)
    # The folds are long, and their rows change with every new case and property.
    text = re.sub(r"</summary>\n.*?</details>", "</summary>", machine.run(*VIEWS[name], status=None).stdout, flags=re.S)
    text = re.sub(r"```c\n.*?```", "```c\n```", text, flags=re.S)  # test_repro.py holds the programs
    if os.environ.get("CLPROBE_UPDATE_GOLDEN"):
        (GOLDEN / name).write_text(text)
    assert text == (GOLDEN / name).read_text()


@pytest.fixture
def show(clprobe, tmp_path):
    return lambda report, *options: clprobe("show", report.save(tmp_path / "r.json"), *options).stdout


def test_only_a_whole_audit_without_common_faults_says_that_none_was_found(show):
    for report, verdict in [
        (Saved(), NO_FAULT),
        (Saved().stopped("allocation", MIB), NO_FAULT),
        (Saved().failing("local-memory", 64), "Ordinary programs can meet faults in local-memory."),
        (Saved().with_result("smoke", result="broken"), "No program can use this device: the plainest"),
        (Saved().with_result("work-group", verdict="inconclusive"), "No verdict: work-group could not be decided."),
        (Saved().with_result("work-group", works=4), "No verdict: work-group could not be decided."),
        (Saved().with_fields(complete=False), "Only part of the audit was run."),
        (Saved().with_fields(options={"skip": ["fp64"]}), "Only part of the audit was run."),
        (Saved().with_huge_constant_buffer().without_probes("constant-buffer"), "In doubt"),
    ]:
        text = show(report)
        assert verdict in text and (NO_FAULT in text) == (verdict == NO_FAULT), verdict


@pytest.mark.parametrize("form", ["table", "markdown", "html"])
def test_a_report_without_probes_is_never_fit_or_verified(show, form):
    text = show(Saved().plus_gpu().without_probes(), "-d", "gpu", "--full", "--format", form)
    assert "Nothing was probed" in text and not re.search(r"\b(fit|verified)\b", text, re.IGNORECASE)


def test_a_case_that_was_not_run_is_not_one_that_held(show):
    cases = [{"id": "mine/first", "result": "works"}, {"id": "mine/second", "result": "not-run"}]
    report = Saved().without_probes()
    report.device["features"] = [{"probe": "mine", "result": "works", "cases": cases}]
    assert "1 of 1 case held; 1 more not run." in show(report)
    assert "mine/first works common mine/second not run common" in words(show(report, "--full"))


def later_findings(impact, severity, count, **more):
    return [{"id": f"later-{impact}-{severity}-{number}", "severity": severity, "impact": impact,
             "message": "Seen. " * 40, **more} for number in range(count)]


def test_a_healthy_device_takes_60_lines_however_many_lesser_findings_it_has(show):
    report = Saved()
    report.device["findings"] = later_findings("cosmetic", "warning", 30) + later_findings("edge", "warning", 30)
    brief, full = show(report), show(report, "--full")
    assert NO_FAULT in brief and len(brief.splitlines()) <= 60
    assert "later-edge-warning-0" in brief and "later-cosmetic" not in brief
    assert re.search(r"Not shown: 2\d warnings.* and 3\d cosmetic findings", words(brief))
    assert full.index("edge-warning-29") < full.index("cosmetic-warning-0") < full.index("cosmetic-warning-29")


def test_every_error_gets_a_line_before_any_note_and_the_most_harmful_leads(show):
    harms = ["other", "refusal", "crash", "wrong-data"]
    report = Saved().with_fields(options={"deep": True})
    report.device["findings"] = later_findings("common", "note", 20) + later_findings("common", "warning", 1) + [
        {"id": "later", "subject": "x", "severity": "error", "impact": "edge", "harm": harm,
         "cause": f"{harm}-{number}", "title": "A call fails", "advice": f"Avoid {harm} {number}."}
        for harm in harms for number in range(10)
    ]
    brief = show(report)
    assert re.findall(r"error +A call fails.\n.*\((.*)\)", brief) == [f"{h}-{n}" for h in harms[::-1] for n in range(10)]
    assert "To do: Avoid other 9." in brief and re.search(r"Not shown: 2\d notes", brief)
    assert brief.index("other-9") < brief.index("warning  later-common") < brief.index("Limits and features")
    assert re.search(r"kernel FILE.cl --for .*\n.*\n.*watch --replay .*\n$", brief)
    assert "--replay" not in show(report.with_fields(options={}))


def test_probes_that_died_alike_are_one_finding_and_the_dump_is_no_sentence(show):
    report = Saved()
    for probe in ("read-images", "write-images", "samplers"):
        crash = {"kind": "crash", "size": 1, "call": "clBuildProgram", "detail": "SIGABRT", "log": "Type.h:389: failed"}
        report.with_result(probe, verdict="broken", works=None, failure=crash)
    brief = show(report)
    assert brief.count("limit-broken") == 1 and "Likewise: write-images, samplers." in brief
    assert "Type.h" not in brief and "```\nType.h:389: failed\n```" in show(report, "--format", "markdown")


def test_several_devices_end_on_a_line_each_and_share_only_what_was_seen_to_work(show):
    report = Saved().holding("allocation", 4 * GIB).plus_gpu("long name " * 20).stopped("allocation", MIB)
    text = show(report.failing("local-memory", 64).without_probes("constant-args"))
    first, second = text.splitlines()[-2:]
    assert re.match(r"  0:0 .*\(Portable.*\) +no fault ", first) and re.match(r"  0:1 .*\(Portable.*\) +faults ", second)
    assert "Max allocation 1 MiB 0:1 yes" in words(text) and "Max constant arguments 8 all not on 0:1" in words(text)


@pytest.mark.skipif(not LISTING.exists(), reason="the listing is someone else's, and is not here")
def test_the_first_screen_of_a_paste_answers_and_says_what_to_run(clprobe):
    screen = words("\n".join(clprobe("show", LISTING).stdout.splitlines()[:24]))
    for part in ("on 1:0 Intel(R) HD Graphics 620", "2 GiB", "legal", "Keep __constant", "clprobe audit -o"):
        assert part in screen


def test_a_mac_without_doubles_is_told_so_first_and_not_sent_to_an_audit(clprobe, tmp_path):
    properties = {"CL_DEVICE_EXTENSIONS": "cl_khr_gl_event", "CL_DEVICE_OPENCL_C_VERSION": "OpenCL C 1.2",
                  "CL_DEVICE_IMAGE_SUPPORT": True, "CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE": GIB}
    device = {"id": "0:0", "name": "M", "properties": properties}
    mac = Saved().with_fields(source="imported", platforms=[{"name": "Apple", "devices": [device]}])
    text = words(clprobe("show", mac.save(tmp_path / "r.json")).stdout)
    claims = text.index("OpenCL C 1.2 doubles no halves no images yes")
    assert text.index("No doubles on 0:0 M") < claims < text.index("warning huge-constant-buffer")
    assert "Look first" not in text and "clprobe audit" not in text and "kernel FILE.cl --for" in text
