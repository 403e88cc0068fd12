"""Finding drivers in the registry, and listing them alone and together."""

import pytest
from windows_machine import COMPONENT, DISPLAY, VENDORS, windows_path


def drivers_of(report):
    return {driver["library"]: driver for driver in report["drivers"]}


def names_of(report):
    return [platform["name"] for platform in report["platforms"]]


def test_drivers_are_found_where_the_loader_looks(windows):
    names = ["variable", "adapter", "component", "vendor", "disabled", "text", "removed"]
    library = {name: windows.mock(name) for name in names}
    windows.env["OCL_ICD_FILENAMES"] = library["variable"] + ";"
    windows.add_device(DISPLAY, "0100")
    windows.add_driver_key(DISPLAY, "0100", "REG_MULTI_SZ", library["adapter"] + r"\0ignored.dll")
    windows.add_device(COMPONENT, "0101")  # of no display adapter
    windows.add_driver_key(COMPONENT, "0101", "REG_SZ", library["component"])
    windows.add_driver_key(DISPLAY, "0102", "REG_SZ", library["removed"])
    windows.set_value(VENDORS, library["text"], "REG_SZ", "a long text")
    windows.set_value(VENDORS, library["disabled"], "REG_DWORD", 1)
    windows.set_value(VENDORS, library["vendor"], "REG_DWORD", 0)
    windows.set_value(VENDORS, library["adapter"].upper(), "REG_DWORD", 0)
    windows.use_mock_loader(*(library[name] for name in ["vendor", "adapter", "variable"]))

    report = windows.report("info")
    assert [(each["library"], each["origin"], each["status"], each["conflict"]) for each in report["drivers"]] == [
        (library["variable"], "OCL_ICD_FILENAMES", "ok", None),
        (library["adapter"], "the registry key of a display adapter", "ok", None),
        (library["vendor"], VENDORS, "ok", None),
    ]
    assert names_of(report) == ["vendor", "adapter", "variable"]


def test_what_the_loader_skips_is_no_conflict(windows):
    """Wine runs every process as an administrator."""
    variable, first = windows.mock("variable"), windows.add_mock("first")
    windows.env["OCL_ICD_FILENAMES"] = variable
    windows.set_value(VENDORS, windows.mock("middle"), "REG_SZ", "a long text")
    last = windows.add_mock("zlast")
    windows.use_mock_loader(first)
    findings = {each["subject"]: each for each in windows.report("info")["findings"] if "driver" in each["id"]}
    assert {name: each["id"] for name, each in findings.items()} == dict.fromkeys([variable, last], "driver-ignored")
    assert "administrator" in findings[variable]["message"] and "no DWORD" in findings[last]["message"]


def test_a_driver_that_the_registry_lacks_is_reached_through_the_loader(windows):
    registered, unregistered = windows.add_mock(), windows.mock("packaged")
    windows.use_mock_loader(unregistered, registered)
    report = windows.report("info")
    assert names_of(report) == ["packaged", "mock"]
    assert drivers_of(report)[unregistered]["origin"] == "the loader"


def test_a_driver_may_have_any_name_and_give_its_calls_by_name(windows):
    library = windows.add_mock("mock 驱动 é", by_name=True)
    assert drivers_of(windows.report("info"))[library]["status"] == "ok"
    assert windows.probe("smoke")["result"] == "works"


def test_drivers_that_do_not_load_say_why(windows):
    (windows.folder / "text.dll").write_text("no library")
    reasons = {
        windows_path(windows.folder / "absent.dll"): "(error 126)",
        windows_path(windows.folder / "text.dll"): "(error 193)",
        "version.dll": "not an OpenCL driver",
    }
    windows.env["OCL_ICD_FILENAMES"] = ";".join(reasons)
    drivers = drivers_of(windows.report("info"))
    for library, reason in reasons.items():
        assert drivers[library]["status"] == "load-failed" and reason in drivers[library]["detail"]


@pytest.mark.parametrize("action", ["crash", "hang"])
def test_a_driver_that_dies_in_listing_leaves_the_others(windows, action):
    bad, good = windows.add_mock("bad", on_list={"action": action}), windows.add_mock("good")
    windows.use_mock_loader(bad, good)
    report = windows.report("info", "--timeout", "3")
    assert [each["status"] for each in report["drivers"]] == [action, "ok"]
    assert "clIcdGetPlatformIDsKHR" in drivers_of(report)[bad]["detail"]
    assert names_of(report) == ["good"]


def test_a_clash_names_the_other_driver(windows):
    first, bystander = windows.add_mock("first"), windows.add_mock("bystander")
    second = windows.add_mock("second", on_list={"action": "crash", "rival": "first.dll"})
    windows.use_mock_loader(first, bystander, second)
    drivers = drivers_of(windows.report("info"))
    assert drivers[second]["conflict"]["with"] == [first]
    assert drivers[bystander]["conflict"] is None


def test_a_crash_of_a_driver_that_only_the_loader_knows_is_reported(windows):
    windows.use_mock_loader(windows.mock(on_list={"action": "crash"}))
    report = windows.report("info", status=3)
    assert [(each["id"], each["subject"]) for each in report["findings"]] == [("driver-crash", "OpenCL.dll")]


def test_drivers_are_audited_without_a_loader(windows):
    library = windows.add_mock()
    (windows.folder / "OpenCL.dll").write_bytes((windows.folder / "mock.dll").read_bytes())
    report = windows.report("info")
    assert "no-loader" in [each["id"] for each in report["findings"]]
    assert drivers_of(report)[library]["conflict"] is None
    assert windows.probe("smoke")["result"] == "works"


def test_a_machine_without_drivers_is_told_so(windows):
    windows.use_mock_loader()
    assert "The registry names no OpenCL driver" in windows.run("info", status=3).stdout
