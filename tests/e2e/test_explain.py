"""`clprobe explain`, and the reference page that comes from the same catalogue."""

import re

import pytest
from machine import CODES, ROOT


def topics(machine, *words):
    return machine.report("explain", *words)["topics"]


def test_the_reference_page_is_the_catalogue(machine):
    page = (ROOT / "docs/reference.md").read_text()
    assert machine.run("explain", "--format", "markdown").stdout == page, (
        "run: build/clprobe explain --format markdown > docs/reference.md"
    )


def test_the_list_has_the_probes_and_findings(machine):
    ids = re.findall(r"^  (\S+)", machine.run("explain").stdout, re.MULTILINE)
    assert set(ids) == {t["id"] for t in topics(machine) if t["kind"] in ("probe", "benchmark", "finding")}
    assert {"constant-buffer", "huge-constant-buffer", "below-minimum", "no-loader"} <= set(ids)


def test_queries_and_error_codes_have_the_numbers_that_the_headers_give_them(machine):
    known = [topic for topic in topics(machine) if topic["kind"] == "property" and topic["id"] in CODES]
    assert len(known) > 150
    for topic in known:
        assert f"{CODES[topic['id']]:#06x}," in topic["text"], topic["id"]
    with open("/usr/include/CL/cl.h", encoding="utf-8") as header:
        codes = re.findall(r"#define (CL_\w+) +(-\d+)", header.read())
    errors = {topic["id"]: topic["aliases"] for topic in topics(machine) if topic["kind"] == "error code"}
    assert len(codes) > 60
    for name, number in codes:
        assert name.startswith("CL_BUILD_") and name not in errors or errors[name] == [number], name


@pytest.mark.parametrize("words, answer", [
    (["gentype"], "DEFINE_F"),
    (["max_constant_size"], "safe to drop"),
    (["CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE"], "huge-constant-buffer"),
    (["-54"], r"^CL_INVALID_WORK_GROUP_SIZE \(error code\)"),
    (["error", "-5"], r"^CL_OUT_OF_RESOURCES \("),
    (["cl_khr_fp64"], "double precision"),
    (["local-memory"], "To run it: `clprobe audit --probe local-memory`"),
])
def test_it_takes_peoples_words(machine, words, answer):
    assert re.search(answer, machine.run("explain", *words).stdout)


def test_it_takes_a_build_log(machine):
    log = "k.cl:3:45: warning: unknown attribute 'max_constant_size' ignored\n1 warning generated.\n"
    assert "safe to drop" in machine.run("explain", "-", input=log).stdout
    assert "clprobe kernel" in machine.run("explain", "k.cl:1:1: error: expected ';'", status=2).stderr


def test_every_format(machine):
    assert topics(machine, "no-loader")[0]["kind"] == "finding"
    assert "## no-loader (finding)" in machine.run("explain", "no-loader", "--format", "markdown").stdout
    assert "no-loader (finding)" in machine.run("explain", "no-loader", "-o", "page.html").stdout
    assert (machine.folder / "page.html").read_text().lower().startswith("<!doctype html>")


def test_a_suggestion_is_made_only_where_it_is_near(machine):
    done = machine.run("explain", "huge-constant-bufer", status=2)
    assert "the nearest is 'huge-constant-buffer'" in done.stderr and done.stdout == ""
    assert "nearest" not in machine.run("explain", "banana", status=2).stderr


def test_a_probe_lists_its_cases_and_each_is_explained(machine):
    probe, *cases = topics(machine, "image-transfers")
    assert probe["kind"] == "probe" and len(cases) > 1
    listed = machine.run("explain", "image-transfers").stdout
    for case in cases:
        assert case["id"].startswith("image-transfers/") and case["clause"]
        assert re.search(rf"{case['id']} +{case['impact']} ", listed)
    text = machine.run("explain", cases[-1]["id"]).stdout
    assert text.startswith(f"{cases[-1]['id']} (case)") and f"Impact: {cases[-1]['impact']};" in text
