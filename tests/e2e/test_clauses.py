"""Each clause names a heading of the specification, and its link leads there.

The headings are checked against a copy of KhronosGroup/OpenCL-Docs, in the folder that OPENCL_DOCS names.
"""

import os
import re
from pathlib import Path

import pytest
from machine import ROOT, device, devices_of

BOOKS = {"API": "OpenCL_API.txt", "OpenCL C": "OpenCL_C.txt"}


def linked_headings():
    """The table of src/catalog/clauses.cpp, as (book, heading, anchor)."""
    text = re.sub(r'"\s+"', "", (ROOT / "src/catalog/clauses.cpp").read_text())
    return re.findall(r'\{"(API|OpenCL C), ([^"]+)",\s+"([^"]+)"\}', text)


def lines_of(docs, name):
    for line in (docs / name).read_text().splitlines():
        included = re.fullmatch(r"include::(api/\w+\.asciidoc)\[.*\]", line)
        yield from lines_of(docs, included[1]) if included else [line]


def headings_of(docs, name):
    """As (heading, anchor). A heading without an anchor of its own gets Asciidoctor's."""
    found, before = [], ""
    for line in lines_of(docs, name):
        if heading := re.fullmatch(r"=+ +(\S.*)", line):
            title = re.sub(r"[`*]|__(?=n\b|n__)|(?<=n)__", "", re.sub(r"\{(\w+)\}", r"__\1", heading[1]))
            if own := re.fullmatch(r"\[\[([^],]+).*\]\]", before):
                anchor = own[1]
            else:
                anchor = "_" + re.sub(r"[ .-]+", "_", re.sub(r"[^\w .-]", "", title.lower()))
                earlier = sum(re.fullmatch(anchor + r"(_\d)?", each) is not None for _, each in found)
                anchor += f"_{earlier + 1}" if earlier else ""
            found.append((title, anchor))
        before = line.strip() or before
    return found


@pytest.fixture
def clauses(machine):
    """The parts of every case's clause, as (book, heading)."""
    machine.add_liar(device({"CL_DEVICE_AVAILABLE": False}))
    [only] = devices_of(machine.report("--deep"))
    parts = {part for probe in only["features"] for case in probe["cases"] for part in case["clause"].split("; ")}
    return {tuple(part.split(": ")[0].partition(", ")[::2]) for part in parts}


@pytest.fixture
def docs():
    if "OPENCL_DOCS" not in os.environ:
        pytest.skip("OPENCL_DOCS does not name a copy of KhronosGroup/OpenCL-Docs")
    return Path(os.environ["OPENCL_DOCS"])


def test_each_clause_of_the_two_books_has_a_link(clauses):
    linked = {(book, heading) for book, heading, _ in linked_headings()}
    others = {book for book, _ in clauses if book not in BOOKS}
    assert {clause for clause in clauses if clause[0] in BOOKS} - linked == set()
    assert all(re.fullmatch(r"C99 [\d.]+|cl_\w+|Not in the specification", book) for book in others), others


def test_each_link_leads_to_its_heading(docs):
    headings = {book: headings_of(docs, name) for book, name in BOOKS.items()}
    assert [row for row in linked_headings() if row[1:] not in headings[row[0]]] == []


def test_each_heading_of_an_extension_exists(docs, clauses):
    for name, heading in clauses:
        if name.startswith("cl_") and heading:
            assert (heading, "_new_opencl_c_functions") in headings_of(docs, f"extensions/{name}.asciidoc"), name
