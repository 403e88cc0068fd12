"""Why there is no device, and how to fix it."""

from machine import cue, device, devices_of, findings_of


def diagnosis(machine, finding_id):
    """The finding's message and advice, on a machine that has no device."""
    report = machine.report("info", status=3)
    [finding] = findings_of(report, finding_id)
    assert finding["severity"] == "warning"
    assert finding_id in machine.run("info", status=3).stdout
    return finding["message"], finding["advice"]


def test_no_loader(machine):
    for name in ("libOpenCL.so.1", "libOpenCL.so"):
        (machine.folder / name).write_text("not a library")
    machine.env["LD_LIBRARY_PATH"] = str(machine.folder)
    message, advice = diagnosis(machine, "no-loader")
    assert "libOpenCL.so" in message and "ocl-icd" in advice


def test_no_icd_files(machine):
    message, advice = diagnosis(machine, "no-icd-files")
    assert "OCL_ICD_VENDORS=" in message and ".icd" in advice


def test_an_icd_file_that_names_a_missing_library(machine):
    machine.add_icd("gone", "libgone.so.1")
    message, advice = diagnosis(machine, "driver-load-failed")
    assert "libgone.so.1" in message and "gone.icd" in message and "Reinstall" in advice


def test_a_platform_that_needs_a_variable(machine):
    machine.add("rusticl")
    del machine.env["RUSTICL_ENABLE"]
    message, advice = diagnosis(machine, "platform-needs-variable")
    assert "RUSTICL_ENABLE is not set" in message and "llvmpipe" in advice

    machine.env["RUSTICL_ENABLE"] = "nonesuch"
    assert "RUSTICL_ENABLE=nonesuch names none" in diagnosis(machine, "platform-needs-variable")[0]

    machine.env["RUSTICL_ENABLE"] = "llvmpipe"
    assert findings_of(machine.report("info"), "platform-needs-variable") == []


def test_a_variable_that_hides_the_devices(machine):
    machine.add("pocl").env["POCL_DEVICES"] = "nonesuch"
    assert "POCL_DEVICES=nonesuch" in diagnosis(machine, "variable-hides-devices")[0]


def test_a_script_gets_the_diagnosis_on_stderr(machine):
    done = machine.run("info", "--raw", status=3)
    assert done.stdout.split()[:2] == ["#PLATFORMS", "0"]
    assert "no-icd-files" in done.stderr and "no-icd-files" not in done.stdout


def test_drivers_that_clash_are_named_and_the_hidden_one_comes_last(machine):
    rival = machine.add_liar(name="zeta")
    machine.add_liar(name="alpha", rival=rival, on_rival=cue("error", code=-1))
    report = machine.report("info")
    [finding] = findings_of(report, "driver-conflict")
    assert "libalpha.so" in finding["message"] and "libzeta.so" in finding["message"]
    assert [(each["name"], each["hidden"]) for each in report["platforms"]] == [("zeta", False), ("alpha", True)]
    assert "clprobe info" in machine.run("info", "-l").stderr


def test_only_the_variables_that_steer_drivers_are_recorded(machine):
    machine.add_liar(device())
    machine.env.update(POCL_MAX_WORK_GROUP_SIZE="128", MY_SECRET="hush")
    report = machine.report("info")
    assert report["host"]["variables"]["POCL_MAX_WORK_GROUP_SIZE"] == "128"
    assert "MY_SECRET" not in report["host"]["variables"]
    assert devices_of(report)[0]["properties"]["CL_DEVICE_MAX_WORK_GROUP_SIZE"] == 128
    assert findings_of(report, "variable-alters-report", "POCL_MAX_WORK_GROUP_SIZE")
