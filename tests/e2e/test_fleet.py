"""`diff` across many machines."""

import json

import pytest
from machine import KIB, MIB
from saved_reports import Saved, clprobe, words  # noqa: F401


@pytest.fixture
def fleet(clprobe, tmp_path):
    def run(machines, *options):
        for name, report in machines.items():
            report.save(tmp_path / "fleet" / f"{name}.json")
        return clprobe("diff", tmp_path / "fleet", *options)

    return run


def nodes(count, make=Saved):
    return {f"node{number}": make() for number in range(count)}


def outliers(result):
    return {
        (outlier["machine"], change["kind"], change["subject"])
        for group in json.loads(result.stdout)["groups"]
        for outlier in group["outliers"]
        for change in outlier["changes"]
    }


def test_like_machines_pass_though_their_memory_drifts(fleet):
    machines = nodes(5)
    for number, report in enumerate(machines.values()):
        report.device["properties"]["CL_DEVICE_GLOBAL_MEM_SIZE"] -= number * 10 * MIB
    machines["node2"].stopped("allocation", MIB)
    result = fleet(machines, "--json")
    assert (result.returncode, outliers(result)) == (0, set())


def test_machines_are_grouped_by_device_and_driver(fleet):
    result = fleet(nodes(2) | {"new": Saved("pocl-7.1")}, "--json")
    assert result.returncode == 0
    assert [group["machines"] for group in json.loads(result.stdout)["groups"]] == [["node0", "node1"], ["new"]]


def test_those_that_differ_are_named_even_if_they_come_first(fleet):
    machines = nodes(5, lambda: Saved().plus_gpu().plus_gpu())
    machines["node0"].failing("local-memory", 32 * KIB)
    machines["node1"].without_extension("cl_khr_spir")
    machines["node2"].devices.pop()
    result = fleet(machines, "--json")
    assert result.returncode == 1
    assert outliers(result) == {
        ("node0", "loss", "local-memory"),
        ("node1", "loss", "cl_khr_spir"),
        ("node2", "loss", "devices"),
    }
    assert "Differs: node1 (0:2) - extension cl_khr_spir: absent, usually listed" in words(fleet({}).stdout)


def test_of_two_the_worse_is_named(fleet):
    result = fleet({"a": Saved().failing("local-memory", 64), "b": Saved()}, "--json")
    assert outliers(result) == {("a", "loss", "local-memory")}


def test_safe_limits_are_the_smallest_that_work(fleet):
    machines = nodes(3)
    machines["node1"].failing("local-memory", 16 * KIB)
    machines["node2"].holding("work-group", 64)
    limits = {limit["property"]: limit for limit in json.loads(fleet(machines, "--json").stdout)["safe_limits"]}
    assert [
        (limits[name]["value"], limits[name]["set_by"], limits[name]["measured"])
        for name in ("CL_DEVICE_LOCAL_MEM_SIZE", "CL_DEVICE_MAX_WORK_GROUP_SIZE")
    ] == [(16 * KIB, ["node1"], True), (64, ["node2"], False)]


def test_machines_in_trouble_fail_the_run(fleet):
    machines = nodes(5, lambda: Saved().plus_gpu().with_driver("stale.so", "load-failed"))
    assert fleet(machines).returncode == 0
    machines["node0"].devices.pop()
    machines["node1"].with_fields(complete=False)
    machines["node2"].with_driver("x.so", "crash")
    machines["node3"].with_driver("y.so", "load-failed")
    result = fleet(machines, "--json", "-d", "gpu")
    assert result.returncode == 1
    assert {trouble["machine"] for trouble in json.loads(result.stdout)["troubles"]} == {
        "node0",
        "node1",
        "node2",
        "node3",
    }


def test_one_of_few_that_lack_a_device_is_named_but_a_mixed_cluster_passes(fleet):
    machines = nodes(6, lambda: Saved().plus_gpu())
    machines["node0"].devices.pop()
    result = fleet(machines, "--json")
    assert result.returncode == 1
    [trouble] = json.loads(result.stdout)["troubles"]
    assert trouble["machine"] == "node0" and "Acme GPU" in trouble["message"]
    machines["node1"].devices.pop()
    assert fleet(machines).returncode == 0


def test_an_unreadable_file_is_named_and_hides_nothing(fleet, tmp_path):
    fleet(nodes(2) | {"odd": Saved().holding("work-group", 64)})
    (tmp_path / "fleet" / "cut.json").write_text('{"schema_version": 1, "platfo')
    (tmp_path / "fleet" / ".hidden").write_text("not a report")
    result = fleet({})
    assert result.returncode == 2 and "cut.json" in result.stderr
    assert "Differs: odd" in result.stdout and "3 machines" in result.stdout and "1 file unreadable" in result.stdout


def test_files_of_one_name_are_told_apart(fleet):
    result = fleet({"a/report": Saved(), "b/report": Saved()}, "--json")
    names = json.loads(result.stdout)["groups"][0]["machines"]
    assert [name.split("/")[-2] for name in names] == ["a", "b"]


def test_three_files_are_a_fleet_and_an_empty_folder_is_an_error(clprobe, tmp_path):
    (tmp_path / "empty").mkdir()
    assert clprobe("diff", tmp_path / "empty").returncode == 2
    files = [report.save(tmp_path / name) for name, report in nodes(3).items()]
    assert json.loads(clprobe("diff", *files, "--json").stdout)["machines"] == 3
    assert json.loads(clprobe("diff", files[0], "--fleet", "--json").stdout)["view"] == "fleet"
