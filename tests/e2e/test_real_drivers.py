"""Whole audits of Debian's drivers, against what each is known to do."""

import json
import subprocess

import jsonschema
import pytest
from machine import ROOT, by_probe, cases_of, devices_of

IMAGE_LIMITS = {"image2d-width", "image2d-height", "image3d-width", "image3d-height", "image3d-depth", "read-images", "write-images", "samplers"}

# The limits that fall short and the features that are broken, in Debian 12.
KNOWN = {
    "pocl": (set(), {"algorithms", "generated-kernels", "signal-handlers", "image-queries", "image-transfers", "limit-errors"}),
    "rusticl": (set(), {"image-transfers", "profiling-timer", "long-loop", "kernel-queries"}),
    "clover": (IMAGE_LIMITS, {"algorithms", "generated-kernels", "atomics-32", "fp-fma", "images", "image-queries", "long-loop", "large-global-id", "kernel-queries"}),
    "oclgrind": (set(), {"algorithms", "feature-macros", "limit-errors"}),
}
# Not tried, since a simpler case of the same feature fails.
HELD_BACK = {"clover": {"atomic-operations", "image-area"}}
VERSIONS = {"pocl": "3.1", "rusticl": "22.3", "clover": "22.3", "oclgrind": "21.10"}


def closed(schema):
    """The schema with no room for fields that it does not describe."""
    if isinstance(schema, list):
        return [closed(item) for item in schema]
    if not isinstance(schema, dict):
        return schema
    strict = {key: closed(value) for key, value in schema.items()}
    return {"additionalProperties": False, **strict} if schema.get("type") == "object" else strict


def check_schema(report):
    schema = json.loads((ROOT / "docs/report.schema.json").read_text())
    jsonschema.Draft202012Validator.check_schema(schema)
    jsonschema.validate(report, closed(schema))


@pytest.mark.parametrize("driver", KNOWN)
def test_a_whole_audit(machine, driver):
    # Rusticl's program-scope table takes a minute to bisect, and Mesa clears all that it allocates.
    slow = ["--skip", "constant-program"] if driver == "rusticl" else []
    table = machine.add(driver).run(*slow, "--memory-budget", "256M", "-o", "report.json").stdout
    report = json.loads((machine.folder / "report.json").read_text())
    check_schema(report)
    assert max(map(len, table.splitlines())) <= 100

    [only] = devices_of(report)
    assert by_probe(only["limits"])["local-memory"]["verdict"] == "verified"
    undecided = [each for each in only["limits"] + only["features"] if "inconclusive" in (each.get("verdict"), each.get("result"))]
    assert {each["probe"] for each in undecided} == HELD_BACK.get(driver, set())
    short = {limit["probe"] for limit in only["limits"] if limit["verdict"] in ("below", "broken")}
    broken = {feature["probe"] for feature in only["features"] if feature["result"] == "broken"}

    # Whatever the audit holds against a driver, a program of its own must show too.
    for probe in short | {name for name, case in cases_of(only).items() if case["result"] == "broken"}:
        machine.run("repro", "report.json", "--probe", probe, "-o", "repro.c")
        subprocess.run(["cc", "repro.c", "-lOpenCL"], cwd=machine.folder, check=True)
        repeated = subprocess.run(["./a.out"], cwd=machine.folder, env=machine.env, capture_output=True, text=True, check=False)
        assert repeated.returncode == 1 and "expected" in repeated.stdout, probe

    if VERSIONS[driver] not in only["properties"]["CL_DRIVER_VERSION"]:
        pytest.skip(f"the faults of this version of {driver} are not on record")
    assert (short, broken) == KNOWN[driver]


def test_what_other_commands_add_fits_the_schema(machine):
    (machine.add("pocl").folder / "k.cl").write_text("__kernel void k(__global int *out) { *out = 1; }")
    check_schema(machine.report("check", "--probe", "smoke", status=None))
    check_schema(machine.report("kernel", "k.cl"))
    check_schema(machine.report("bench", "--probe", "function-calls"))


def test_reports_of_failing_drivers_fit_the_schema(machine):
    machine.add_icd("gone", "libgone.so")
    check_schema(machine.report(status=3))
    check_schema(machine.add("pocl").report("-d", "gpu", status=3))
