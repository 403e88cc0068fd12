"""The host cases: each probe against a planted fault and without it, and the faults of real drivers."""

import json
import re
import subprocess

import pytest
from machine import CODES, DRIVERS, ROOT, cases_of, cue, device, devices_of, findings_of
from marks import with_driver


def at_call(call, action, **more):
    return device(faults=[cue(action, at="call", matching=call, **more)])


def changed(call, argument, **more):
    return at_call(call, "change", argument=argument, **more)


def wrong_answer(call, query, position=1):
    return at_call(call, "wrong-data", argument=position + 2, where={position: CODES[query]})


def never_runs(kernel):
    return device(faults=[cue("skip", matching=kernel)])


def spoilt(old, new):
    return device(rewrite={old: new})


# The case, the fault, and words of the reason that it must give.
PLANTED = {
    "pocl": [
        ("buffer-transfers/fill", changed("clEnqueueFillBuffer", 2), "got 0"),
        ("buffer-transfers/copy", at_call("clEnqueueCopyBuffer", "skip"), "byte 1"),
        ("buffer-maps/read", at_call("clEnqueueMapBuffer", "hang"), "hung in clEnqueueMapBuffer"),
        ("buffer-flags/use-host-ptr", never_runs("add_five"), "word 0"),
        ("sub-buffers/write", changed("clEnqueueWriteBuffer", 4, to=128, where={3: 0}), "word 32"),
        ("large-offsets/past-64-kib", changed("clEnqueueCopyBuffer", 4, to=100), "the buffer's start"),
        ("large-fills/past-64-kib", changed("clEnqueueFillBuffer", 4, to=128), "a pattern of 1 bytes"),
        ("events/wait", at_call("clEnqueueReadBuffer", "skip", where={2: 0}), "word 0"),
        ("programs/binary", at_call("clCreateProgramWithBinary", "error", code=-42), "CL_INVALID_BINARY"),
        ("programs/every-kernel", device(faults=[cue("error", at="create-kernel", matching="add_more", code=-48)]), "CL_INVALID_KERNEL"),
        ("programs/release", at_call("clReleaseCommandQueue", "crash"), "crashed in clReleaseCommandQueue"),
        ("image-area/corners", never_runs("corners"), "corner 0"),
        ("buffer-details/rect-default-pitches", changed("clEnqueueCopyBufferRect", 3), "byte 33"),
        ("sub-buffer-details/siblings", at_call("clEnqueueCopyBuffer", "skip", where={4: 0}), "word 0"),
        ("command-events/queries", wrong_answer("clGetEventInfo", "CL_EVENT_COMMAND_TYPE"), "and 8 more"),
        ("failed-events/status", changed("clSetUserEventStatus", 1, to=0), "got CL_SUCCESS"),
        ("callbacks/user-event", at_call("clSetEventCallback", "error", code=-30), "CL_INVALID_VALUE"),
        ("queue-order/out-of-order", at_call("clEnqueueCopyBuffer", "skip"), "word 0"),
        ("image-host-pointers/copy-2d", at_call("clEnqueueReadImage", "wrong-data", argument=7), "byte 0"),
        ("image-regions/write-2d", changed("clEnqueueWriteImage", 5, to=0), "also wrong"),
        ("image-copies/images-2d", changed("clEnqueueCopyImage", 3), "also wrong"),
        ("image-fills/2d", changed("clEnqueueFillImage", 2), "pixel 8"),
        ("image-maps/2d", at_call("clEnqueueMapImage", "wrong-data"), "also wrong"),
        ("image-info/2d", wrong_answer("clGetImageInfo", "CL_IMAGE_WIDTH"), "CL_IMAGE_WIDTH: expected 0x7"),
        ("image-functions/queries", spoilt("get_image_depth(volume)", "1"), "get_image_depth: expected 3, got 1"),
        ("kernel-calls/task", at_call("clEnqueueTask", "skip"), "the words"),
        ("sub-devices/equally", at_call("clCreateSubDevices", "error", code=-30), "CL_INVALID_VALUE"),
        ("linking/binary-types", wrong_answer("clGetProgramBuildInfo", "CL_PROGRAM_BINARY_TYPE", 2), "a library"),
        ("printf-formats/integers", spoilt("%u %o", "%u %u"), 'got "unsigned=4294967295 8 abc ABC"'),
        ("lifetimes/retain", at_call("clRetainKernel", "error", code=-48), "clRetainKernel"),
        ("lifetimes/context", at_call("clReleaseContext", "crash"), "crashed in clReleaseContext"),
        ("program-sources/strings", changed("clCreateProgramWithSource", 3, where={1: 3}), "CL_BUILD_PROGRAM_FAILURE"),
        ("build-options/options-2-0", device(faults=[cue("error", at="build", matching="-g ", code=-43)]), "-g: expected CL_SUCCESS, got -43"),
        ("refusals/buffers", at_call("clEnqueueCopyBuffer", "skip"), "expected CL_MEM_COPY_OVERLAP (-8), got 0"),
        ("object-queries/buffer", wrong_answer("clGetMemObjectInfo", "CL_MEM_SIZE"), "CL_MEM_SIZE"),
        ("kernel-info/argument-names", wrong_answer("clGetKernelArgInfo", "CL_KERNEL_ARG_NAME", 2), 'expected "a", got "q"'),
        ("null-arguments/queue-properties", at_call("clCreateCommandQueueWithProperties", "error"), "got NULL"),
        ("svm-commands/fill", changed("clEnqueueSVMMemFill", 2), "a pattern of 128 bytes"),
        ("extension-calls/cl_khr_command_buffer", device(missing_function="clCommandFillBufferKHR"), "clCommandFillBufferKHR"),
        ("image-transfers/write-2d", at_call("clEnqueueWriteImage", "skip"), "pixel 16"),
        ("svm/coarse-grained", never_runs("copy_up"), "word 0"),
        ("sub-buffer-alignment/read", never_runs("first_and_last"), "the first word"),
        ("printf/one-line", spoilt("%x", "%o"), "the output"),
        ("profiling-timer/duration", device(late_end=10**13), "expected at most"),
        ("kernel-queries/local-array", device(kernel_info={"CL_KERNEL_LOCAL_MEM_SIZE": 4}), "expected at least 512, got 4"),
        ("teardown/context", at_call("clReleaseContext", "crash"), "crashed in clReleaseContext"),
        ("linking/unlike-objects", spoilt("* 2 + 7) % 2 * 7", "* 2 + 7) % 2 * missing()"), "signed arithmetic"),
        ("linking/failed-compile", wrong_answer("clGetProgramBuildInfo", "CL_PROGRAM_BUILD_STATUS", 2), "CL_PROGRAM_BUILD_STATUS"),
    ],
    # What PoCL 3.1 lacks, or fails without help.
    "intel": [
        ("host-timer/interval", at_call("clGetHostTimer", "skip"), "the host's timer"),
        ("image-views/2d-from-buffer", at_call("clEnqueueWriteImage", "skip"), "writing"),
        ("image-reads/2d", spoilt("as_uint4(read_imagef(image, at))", "as_uint4(read_imagef(image, at).zyxw)"), "UNORM_INT8"),
        ("image-writes/2d", spoilt("write_imagei(image, at, as_int4(color))", "write_imagei(image, at, ~as_int4(color))"), "CL_SIGNED_INT8"),
        ("image-samplers/nearest-repeat", changed("clCreateSampler", 2, to=CODES["CL_ADDRESS_MIRRORED_REPEAT"]), "nearest repeat"),
        ("sub-group-queries/size-and-count", at_call("clGetKernelSubGroupInfo", "wrong-data", argument=6), "the size"),
        ("pipes/packets", never_runs("pipe_send"), "packet 0"),
        ("device-enqueue/child", never_runs("one_child"), "word 0"),
        ("spir-v/core", never_runs("k"), "the value"),
        ("limit-errors/image", at_call("clCreateImage", "error", code=-30), "expected CL_INVALID_IMAGE_SIZE (-40), got -30"),
        ("required-groups/null-local-size", spoilt("reqd_work_group_size(4, 2, 1)", "reqd_work_group_size(2, 4, 1)"), "a 2D launch"),
        ("buffer-details/rect-within-anywhere", at_call("clEnqueueCopyBufferRect", "error", code=-8), "touching in a row"),
        ("linking/unlike-library", spoilt("0.25f + 7.5f", "0.25f + 8.5f"), "floats"),
        ("linking/failed-link", at_call("clLinkProgram", "error", code=-17), "a program that holds the log"),
    ],
    # What both of those fail without help.
    "oclgrind": [
        ("signal-handlers/kept", device(on_context=cue("replace-handler")), "new ones for SIGFPE"),
    ],
}


def results(machine, cases, *more):
    """Also leaves report.json."""
    machine.run("--probe", ",".join(cases), "-o", "report.json", *more)
    [only] = devices_of(json.loads((machine.folder / "report.json").read_text()))
    return {name: case for name, case in cases_of(only).items() if name in cases}, only


@pytest.mark.parametrize(
    "driver, name, planted, words", [with_driver(driver, *row) for driver, rows in PLANTED.items() for row in rows],
    ids=[row[0] for rows in PLANTED.values() for row in rows],
)
def test_a_planted_fault_breaks_its_case(machine, driver, name, planted, words):
    machine.add_liar(planted, behind=DRIVERS[driver][0])
    cases, owner = results(machine, [name], *(["--timeout", "1"] if "hung" in words else []))
    if name.startswith("sub-devices") and cases[name]["result"] == "unsupported":
        pytest.skip("a machine with one core has no sub-devices")
    assert cases[name]["result"] == "broken" and words in cases[name]["reason"], cases[name]["reason"]
    assert len(findings_of(owner, subject=name.split("/")[0])) == 1


@pytest.mark.parametrize("driver", [with_driver(driver) for driver in PLANTED])
def test_without_their_faults_the_same_cases_work(machine, driver):
    names = [row[0] for row in PLANTED[driver]]
    cases, owner = results(machine.add(driver), names)
    if owner["properties"]["CL_DEVICE_MAX_COMPUTE_UNITS"] < 2:
        names = [name for name in names if not name.startswith("sub-devices")]
    assert {name: cases[name]["result"] for name in names} == dict.fromkeys(names, "works")


def test_every_probe_of_host_cases_has_a_planted_fault():
    """The two tests above run every row, with its fault and without."""
    probes = {probe for file in ROOT.glob("probes/*/*.c") for probe in re.findall(r"^// probe: (\S+)", file.read_text(), re.M)}
    assert probes == {row[0].split("/")[0] for rows in PLANTED.values() for row in rows}


@pytest.mark.parametrize(
    "driver, name, option",
    [with_driver("pocl", "build-options/uniform-groups-anyway", "-cl-uniform-work-group-size"),
     with_driver("intel", "build-options/options-2-1-anyway", "-cl-no-subgroup-ifp")],
)
def test_an_option_must_be_accepted_where_its_feature_is_missing(machine, driver, name, option):
    figures = {"CL_DEVICE_NON_UNIFORM_WORK_GROUP_SUPPORT": False, "CL_DEVICE_MAX_NUM_SUB_GROUPS": 0, "CL_DEVICE_EXTENSIONS": "", "CL_DEVICE_OPENCL_C_FEATURES": b""}
    machine.add_liar(device(figures), behind=DRIVERS[driver][0])
    assert results(machine, [name])[0][name]["result"] == "works"
    machine.add_liar(device(figures, [cue("error", at="build", matching=option, code=-43)]), behind=DRIVERS[driver][0])
    assert results(machine, [name])[0][name]["reason"] == f"{option}: expected CL_SUCCESS, got -43"


def test_a_device_whose_queues_always_fail_is_one_finding(machine):
    machine.add_liar(device(faults=[cue("error", at="create", matching="queue", code=-6)]))
    [only] = devices_of(machine.report("--probe", "smoke,events,buffer-transfers"))
    assert not any(case["result"] == "works" for case in cases_of(only).values())
    assert len([finding for finding in only["findings"] if "CL_OUT_OF_HOST_MEMORY" in finding["message"]]) == 1


def reproduced(machine, name):
    (machine.folder / "repro.c").write_text(machine.run("repro", "report.json", "--probe", name).stdout)
    subprocess.run(["cc", "-std=c99", "-pedantic", "-Wall", "-Wextra", "-Werror", "repro.c", "-lOpenCL"], cwd=machine.folder, check=True)
    return subprocess.run(["./a.out"], cwd=machine.folder, env=machine.env, capture_output=True, text=True, errors="replace", check=False)


def test_a_case_that_finds_itself_unsupported_says_so_and_so_does_its_program(machine):
    name = "program-sources/built-in-kernels"
    machine.add_liar(device({"CL_DEVICE_BUILT_IN_KERNELS": "no_such_kernel"}))
    assert results(machine, [name])[0][name]["result"] == "broken"
    machine.add_liar(device({"CL_DEVICE_BUILT_IN_KERNELS": ""}))
    assert reproduced(machine, name).returncode == 77
    case = results(machine, [name])[0][name]
    assert (case["result"], case["reason"]) == ("unsupported", "the device lists no built-in kernel")


ARRAY_PITCH = {"image-host-pointers/copy-1d-array": "byte"}
OF_POCL = {**ARRAY_PITCH, "linking/math-options": "-cl-fast-relaxed-math", "sub-devices/owners": "CL_CONTEXT_DEVICES"}


@pytest.mark.parametrize(
    "driver, known",
    [with_driver("pocl", {**OF_POCL, "signal-handlers/kept": "SIGSEGV", "buffer-details/rect-within-anywhere": "an origin past its row",
                          "required-groups/null-local-size": "got -54", "linking/failed-link": "NULL", "queue-order/old-wait": "exit status 2", "image-reads/2d": "CL_R CL_HALF_FLOAT"}),
     with_driver("pocl7", {**OF_POCL, "image-reads/missing-channels-2d": "a: expected 1, got 0"}),
     with_driver("oclgrind", {**ARRAY_PITCH, "kernel-info/attributes": "vec_type_hint(int4)"}),
     with_driver("rusticl", {"printf-formats/short-vectors": "mixed", "build-options/define-one-letter": "crashed", "kernel-info/attributes": "uint4",
                             "image-transfers/map-buffer": "byte", "linking/unlike-library": "signed arithmetic"}),
     with_driver("intel", {"failed-events/status": "CL_COMPLETE", "linking/math-options": "-cl-no-signed-zeros", "printf-formats/result": "got 2"})],
)
def test_the_known_faults_of_real_drivers_are_found_and_reproduced(machine, driver, known):
    cases, owner = results(machine.add(driver), list(known))
    for name, words in known.items():
        if name.startswith("sub-devices") and owner["properties"]["CL_DEVICE_MAX_COMPUTE_UNITS"] < 2:
            continue
        assert cases[name]["result"] == "broken" and words in cases[name]["reason"], cases[name]
        done = reproduced(machine, name)
        assert done.returncode == 1 and "expected" in done.stdout, (name, done.stdout)
