"""`clprobe explain`, and the reference page that comes from the same catalogue."""

import re

from machine import CODES, ROOT


def test_the_reference_page_is_the_catalogue(machine):
    page = (ROOT / "docs/reference.md").read_text()
    assert machine.run("explain", "--format", "markdown").stdout == page, (
        "run: build/clprobe explain --format markdown > docs/reference.md"
    )


def test_every_listed_id_is_explained(machine):
    ids = re.findall(r"^  (\S+)", machine.run("explain").stdout, re.MULTILINE)
    assert {"constant-buffer", "huge-constant-buffer", "below-minimum", "no-loader"} <= set(ids)
    for name in ids:
        text = machine.run("explain", name).stdout
        assert text.startswith(f"{name} (") and re.search("To do: |To run it: ", text)


def test_each_property_has_the_code_that_the_headers_give_it(machine):
    page = machine.run("explain", "--format", "markdown").stdout
    names = [name for name in re.findall(r"^\| `(CL_\w+)`", page, re.MULTILINE) if name in CODES]
    assert len(names) > 150
    for name in names:
        assert f"{CODES[name]:#06x}," in machine.run("explain", name).stdout, name


def test_an_unknown_id_names_the_nearest(machine):
    done = machine.run("explain", "huge-constant-bufer", status=2)
    assert "the nearest is huge-constant-buffer" in done.stderr and done.stdout == ""


def test_bad_usage_exits_2(machine):
    assert "html" in machine.run("explain", "--format", "html", status=2).stderr
    assert "no ID" in machine.run("explain", "smoke", "--format", "markdown", status=2).stderr
