"""`diff` between two reports."""

import json

import pytest
from machine import GIB, MIB
from saved_reports import REPORTS, Saved, clprobe, words  # noqa: F401


@pytest.fixture
def diff(clprobe, tmp_path):
    def run(before, after, *options):
        return clprobe("diff", before.save(tmp_path / "a.json"), after.save(tmp_path / "b.json"), *options)

    return run


def changes(result, *kinds):
    devices = json.loads(result.stdout)["devices"]
    return [(c["aspect"], c["subject"]) for d in devices for c in d["changes"] if c["kind"] in kinds]


def test_noise_between_runs_is_no_difference(diff):
    before = Saved().holding("allocation", 4 * GIB).stopped("allocation", 2 * GIB)
    before.with_properties(CL_DEVICE_UUID_KHR="<redacted>", CL_DEVICE_PCI_BUS_ID_NV=1)
    after = Saved().holding("allocation", 4000 * MIB).stopped("allocation", GIB)
    after.with_result("work-group", seconds=99.0, trials=7, seed=5).with_properties(
        CL_DEVICE_UUID_KHR="00112233-4455-6677-8899-aabbccddeeff",
        CL_DEVICE_PCI_BUS_ID_NV=2,
        CL_DEVICE_MAX_CLOCK_FREQUENCY=1234,
    )
    after.device["properties"]["CL_DEVICE_GLOBAL_MEM_SIZE"] -= 300 * MIB
    result = diff(before, after)
    assert (result.returncode, result.stdout) == (0, "No differences.\n")


def test_losses_come_first_then_gains_then_the_rest(diff):
    before = Saved().without_extension("cl_khr_spir")
    after = Saved().holding("work-group", 64).with_properties(CL_DRIVER_VERSION="9.9")
    result = diff(before, after)
    assert result.returncode == 1
    places = [
        words(result.stdout).index(text)
        for text in (
            "Losses",
            "- working size of work-group: 64 work-items, was 4,096 work-items",
            "Gains",
            "+ extension cl_khr_spir",
            "Other changes",
            "~ CL_DRIVER_VERSION: 9.9",
        )
    ]
    assert places == sorted(places)


def test_a_new_driver_version_alone_does_not_matter(diff):
    result = diff(Saved(), Saved().with_properties(CL_DRIVER_VERSION="9.9"), "--json")
    assert (result.returncode, changes(result, "other")) == (0, [("property", "CL_DRIVER_VERSION")])


def test_a_driver_that_crashes_is_a_loss(diff):
    result = diff(Saved().plus_gpu(), Saved().with_driver("libacme.so", "crash"), "--json")
    assert changes(result, "loss") == [("finding", "libacme.so"), ("device", "device")]


def test_reordered_devices_are_the_same_devices(diff):
    def machine():
        return Saved().plus_gpu("A").holding("work-group", 64).plus_gpu("B")

    after = machine()
    after.devices.reverse()
    for index, device in enumerate(after.devices):
        device["id"] = f"0:{index}"
    assert diff(machine(), after).stdout == "No differences.\n"


def test_what_one_side_did_not_try_is_neither_lost_nor_gained(diff):
    tried = Saved().with_huge_constant_buffer().failing("local-memory", 64)
    result = diff(tried, Saved().with_huge_constant_buffer().without_probes(), "--json")
    assert (result.returncode, changes(result, "loss", "gain")) == (0, [])
    assert ("size", "local-memory") in changes(result, "not-compared")


def test_pocl_3_1_and_7_1_are_one_device(clprobe):
    result = clprobe("diff", REPORTS / "pocl-3.1.json", REPORTS / "pocl-7.1.json", "--json")
    assert result.returncode == 1
    assert ("extension", "cl_khr_spir") in changes(result, "loss")
    assert {("property", "CL_DEVICE_NAME"), ("property", "CL_DEVICE_VENDOR_ID")} <= set(changes(result, "other"))
    assert not {("device", "device"), ("figure", "CL_DEVICE_GLOBAL_MEM_SIZE")} & set(changes(result, "loss"))


def test_d_narrows_both_and_no_device_exits_3(diff):
    assert diff(Saved().plus_gpu(), Saved(), "-d", "cpu").returncode == 0
    assert diff(Saved(), Saved(), "-d", "gpu").returncode == 3


def test_a_file_gets_json_and_the_terminal_the_table(diff, tmp_path):
    result = diff(Saved(), Saved().plus_gpu("\x1b[2J"), "-o", tmp_path / "out.json")
    assert json.loads((tmp_path / "out.json").read_text())["matters"] is True
    assert "0:1 \\x1b[2J" in words(result.stdout)


def test_bad_usage(clprobe, tmp_path):
    report = Saved().save(tmp_path / "a.json")
    for arguments, complaint in (
        ([report], "at least two"),
        ([report, tmp_path / "absent"], "absent"),
        (["-", "-"], "standard input"),
        ([report, report, "-o", report], "will not write"),
        ([report, "--devices"], "at least two devices"),
        ([report, report, "--devices", "--fleet"], "choose one"),
    ):
        result = clprobe("diff", *arguments)
        assert (result.returncode, result.stdout) == (2, "") and complaint in result.stderr


def differences(result):
    return {each["subject"]: (each["kind"], each["values"]) for each in json.loads(result.stdout)["differences"]}


def test_devices_of_one_file_stand_side_by_side_with_faults_first(clprobe, tmp_path):
    report = Saved().plus_gpu().holding("work-group", 64).without_extension("cl_khr_spir").failing("local-memory", 64)
    result = clprobe("diff", "--devices", report.save(tmp_path / "r.json"), "--json")
    found = differences(result)
    assert result.returncode == 1 and next(iter(found)) == "local-memory"
    assert found["local-memory"][0] == "fault" and found["local-memory"][1][1].startswith("fails past")
    assert found["work-group"] == ("limit", ["4,096", "64"])
    assert found["cl_khr_spir"] == ("extension", ["yes", "no"])
    assert found["CL_DEVICE_VENDOR"][0] == "property" and "samplers" not in found

    brief, full = (clprobe("diff", "--devices", tmp_path / "r.json", *more).stdout for more in ([], ["--full"]))
    assert "work-group 4,096 64" in words(brief)
    assert "CL_DEVICE_VENDOR" in full and "CL_DEVICE_VENDOR" not in brief


def test_like_devices_do_not_differ_by_budgets_drift_or_what_one_did_not_try(diff):
    other = Saved().stopped("allocation", MIB).without_probes("fp64")
    other.device["properties"]["CL_DEVICE_GLOBAL_MEM_SIZE"] -= 100 * MIB
    result = diff(Saved(), other, "--devices")
    assert result.returncode == 0 and "No differences" in result.stdout
    assert diff(Saved(), Saved(), "--devices", "-d", "gpu").returncode == 3


def short_of_memory(works):
    return Saved().holding("allocation", 8 * GIB).failing("allocation", works, "error", code=-4)


def with_memory(share):
    report = Saved()
    return report.with_properties(CL_DEVICE_GLOBAL_MEM_SIZE=int(report.device["properties"]["CL_DEVICE_GLOBAL_MEM_SIZE"] * share))


@pytest.mark.parametrize(
    ("after", "code"),
    [
        (with_memory(0.92), 0),
        (with_memory(0.8), 1),
        (short_of_memory(4 * GIB), 0),
        (short_of_memory(512 * MIB), 1),
        (Saved().with_properties(CL_DEVICE_OPENCL_C_VERSION="OpenCL C 1.1"), 1),
        (Saved().with_properties(CL_DEVICE_MAX_READ_WRITE_IMAGE_ARGS=64), 1),
    ],
)
def test_every_view_agrees_on_what_matters(diff, after, code):
    assert [diff(Saved(), after, *view).returncode for view in ([], ["--devices"], ["--fleet"])] == [code] * 3


def test_a_fault_shows_beside_a_device_that_was_not_probed(diff):
    found = differences(diff(Saved().failing("local-memory", 64), Saved().without_probes(), "--devices", "--json"))
    assert found["local-memory"][0] == "fault"


def test_the_gates_verdict_survives_in_show_and_diff(clprobe, tmp_path):
    for name, report in (("good", Saved()), ("bad", Saved().failing("local-memory", 64))):
        clprobe("check", report.save(tmp_path / "r.json"), "-o", tmp_path / f"{name}.json")
    saved = json.loads((tmp_path / "bad.json").read_text())["gate"]
    assert json.loads(clprobe("show", tmp_path / "bad.json", "--json").stdout)["gate"] == saved
    assert saved["exit_code"] == 1 and "The gate failed" in clprobe("show", tmp_path / "bad.json").stdout
    assert "the gate's verdict: failed, was passed" in clprobe("diff", tmp_path / "good.json", tmp_path / "bad.json").stdout


def test_a_format_that_many_lists_gained_is_named_once(clprobe, tmp_path):
    def listing(name, common, in_2d=()):
        report = Saved()
        report.device["image_formats"] = [
            {"image_type": kind, "access": access, "formats": [*common, *(in_2d if kind == "2D" else ())]}
            for kind in ("1D", "2D", "3D") for access in ("READ", "WRITE")
        ]
        return report.save(tmp_path / name)

    gained = [f"CL_RG/T{number}" for number in range(9)]
    files = listing("a.json", ["CL_R/CL_FLOAT"]), listing("b.json", gained, ["CL_DEPTH/CL_FLOAT"])
    brief, full = (" ".join(clprobe("diff", *files, *more).stdout.split()) for more in ([], ["--full"]))
    assert brief.count("CL_RG/T0") == full.count("CL_RG/T8") == 1 and "CL_RG/T8" not in brief
    assert "CL_R/CL_FLOAT in formats of 1D, READ and 5 more lists: absent, was listed" in brief
    assert "CL_DEPTH/CL_FLOAT in formats of 2D, READ; formats of 2D, WRITE: listed, was absent" in brief
