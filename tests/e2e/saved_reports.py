"""Recorded reports, and ways to make them worse, for the tests of `check` and `diff`."""

import copy
import json

import pytest
from machine import GIB, GPU, ROOT

REPORTS = ROOT / "tests/fixtures/reports"


class Saved:
    """A recorded report. Methods that change it act on the last device, and return the report."""

    def __init__(self, name=None):
        """Without a name: PoCL 3.1 with its own faults mended, so that it passes the gate."""
        self.json = json.loads((REPORTS / f"{name or 'pocl-3.1'}.json").read_text())
        if name is None:
            self.device["failed_queries"] = []
            self.device["properties"].pop("CL_DEVICE_ATOMIC_MEMORY_CAPABILITIES")
            for feature in self.device["features"]:
                if feature["result"] == "broken":
                    feature.update(result="works", failure=None)

    @property
    def devices(self):
        return self.json["platforms"][0]["devices"]

    @property
    def device(self):
        return self.devices[-1]

    def result(self, probe):
        return next(r for r in self.device["limits"] + self.device["features"] if r["probe"] == probe)

    def save(self, path):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(self.json))
        return path

    def with_fields(self, **fields):
        self.json.update(fields)
        return self

    def with_properties(self, **properties):
        self.device["properties"].update(properties)
        return self

    def with_result(self, probe, /, **fields):
        self.result(probe).update(fields)
        return self

    def named(self, name):
        self.device["name"] = name
        return self.with_properties(CL_DEVICE_NAME=name)

    def plus_gpu(self, name="Acme GPU"):
        self.devices.append(copy.deepcopy(self.devices[0]))
        self.device["id"] = f"0:{len(self.devices) - 1}"
        return self.named(name).with_properties(CL_DEVICE_TYPE=GPU, CL_DEVICE_VENDOR="Acme")

    def without_devices(self):
        self.devices.clear()
        return self

    def without_probes(self, *probes):
        """With no probe named, drops them all."""
        for group in ("limits", "features"):
            self.device[group] = [r for r in self.device[group] if probes and r["probe"] not in probes]
        return self

    def without_extension(self, name):
        properties = self.device["properties"]
        properties["CL_DEVICE_EXTENSIONS"] = properties["CL_DEVICE_EXTENSIONS"].replace(name + " ", "")
        versioned = properties["CL_DEVICE_EXTENSIONS_WITH_VERSION"]
        versioned[:] = [entry for entry in versioned if entry["name"] != name]
        return self

    def holding(self, probe, size):
        """The device reports `size`, and it works."""
        self.with_properties(**{self.result(probe)["query"]: size})
        return self.with_result(
            probe, reported=size, promised=size, works=size, verdict="verified", exact=True, stopped_by="none"
        )

    def failing(self, probe, works, kind="crash", **failure):
        return self.with_result(
            probe, works=works, verdict="below", exact=True, failure={"kind": kind, "size": works + 4, **failure}
        )

    def stopped(self, probe, works):
        return self.with_result(probe, works=works, verdict="partial", exact=False, stopped_by="memory-budget")

    def inconclusive(self, probe):
        return self.with_result(probe, verdict="inconclusive", reason="results did not repeat")

    def with_huge_constant_buffer(self):
        return self.holding("allocation", 2 * GIB).holding("constant-buffer", 2 * GIB)

    def with_cosmetic_error(self):
        return self.with_properties(CL_DEVICE_NATIVE_VECTOR_WIDTH_HALF=1)

    def with_cases(self, probe, **results):
        """Gives a feature these cases, each a result or a dict of fields. A new probe is a user's."""
        if all(feature["probe"] != probe for feature in self.device["features"]):
            self.device["features"].append({"probe": probe})
            self.json["options"].setdefault("user_probes", []).append(probe)
        cases = []
        for name, result in results.items():
            case = {"id": f"{probe}/{name}", "impact": "common", "revision": 1000}
            case.update(result if isinstance(result, dict) else {"result": result})
            cases.append(({"failure": {"kind": "wrong-data"}} if case["result"] == "broken" else {}) | case)
        found = [case["result"] for case in cases]
        worst = next(result for result in ("broken", "inconclusive", "works", "unsupported") if result in found)
        revision = sum(case["revision"] for case in cases)
        failure = cases[found.index(worst)].get("failure")
        return self.with_result(probe, result=worst, cases=cases, probe_revision=revision, failure=failure)

    def with_driver(self, library, status):
        self.json["drivers"].append({"library": library, "status": status, "detail": "SIGSEGV"})
        return self


def words(text):
    """The text without its line wrapping."""
    return " ".join(text.split())


@pytest.fixture
def clprobe(machine):
    """Runs clprobe on a machine without drivers, and leaves the exit status to the test."""

    def run(*arguments, env=None):
        machine.env.update(env or {})
        return machine.run(*arguments, status=None, input="")

    return run


@pytest.fixture
def check(clprobe, tmp_path):
    """Runs `check --json` on a Saved report. The text for people is on stderr."""

    def run(report, *options, policy=None, baseline=None, **settings):
        if policy is not None:
            (tmp_path / "policy.toml").write_text(policy)
            options += ("--policy", tmp_path / "policy.toml")
        if baseline is not None:
            options += ("--baseline", baseline.save(tmp_path / "baseline.json"))
        return clprobe("check", report.save(tmp_path / "report.json"), "--json", *options, **settings)

    return run


def findings_with(result, *statuses):
    assert result.stdout, result.stderr
    checks = json.loads(result.stdout)["gate"]["checks"]
    return sorted({check["finding"] for check in checks if check["status"] in statuses})


def outcome(result):
    """The exit code, and the ids of the findings that kept the gate from passing."""
    return result.returncode, findings_with(result, "failed", "undecided")
