"""Every check can fail: each case that works on Intel's runtime or PoCL notices when its results are spoilt.

The cases that a table or the generator makes all check their results alike, so only every eighth of them is run,
unless CLPROBE_ALL_CASES is set.
"""

import os
import re
import subprocess

import pytest
from machine import BUILD, CODES, DRIVERS, ROOT, cases_of, cue, device, devices_of


def at_calls(names, action, **more):
    return [cue(action, at="call", matching=name, **more) for name in names.split()]


QUERIES = ("clGetContextInfo clGetCommandQueueInfo clGetMemObjectInfo clGetImageInfo clGetSamplerInfo clGetEventInfo "
           "clGetProgramInfo clGetPipeInfo")

# What the lying driver does, in the order that they are tried. A kernel case must notice the first.
SPOILS = {
    "data": [
        cue("wrong-data", at="read-buffer"),
        *at_calls("clEnqueueReadImage", "wrong-data", argument=7),
        *at_calls("clEnqueueReadBufferRect", "wrong-data", argument=10),
        *at_calls("clEnqueueMapBuffer clEnqueueMapImage", "wrong-data"),
        *at_calls("clEnqueueSVMMap", "wrong-data", argument=3),
    ],
    "idle": [
        cue("skip"),
        *at_calls("clEnqueueTask clEnqueueNativeKernel clEnqueueWrite clEnqueueCopy clEnqueueFill clEnqueueSVMMem "
                  "clEnqueueSVMFree Callback Timer", "skip"),
    ],
    "answers": [
        *at_calls("clGetKernelArgInfo clGetKernelWorkGroupInfo clGetProgramBuildInfo", "wrong-data", argument=4),
        *at_calls("clGetKernelSubGroupInfo", "wrong-data", argument=6),
        *at_calls(QUERIES, "wrong-data", argument=3),
        *at_calls("clGetKernelInfo", "wrong-data", argument=3, where={1: CODES["CL_KERNEL_NUM_ARGS"]}),
        *at_calls("clGetKernelInfo", "wrong-data", argument=3, where={1: CODES["CL_KERNEL_ATTRIBUTES"]}),
        *(cue("wrong-data", at="call", matching="clGetEventProfilingInfo", argument=3, byte=7, where={1: CODES[stage]})
          for stage in ("CL_PROFILING_COMMAND_QUEUED", "CL_PROFILING_COMMAND_END")),
    ],
    "silence": at_calls(QUERIES + " clGetKernelWorkGroupInfo clGetEventProfilingInfo clGetSupportedImageFormats "
                        "clSVMAlloc clCreateKernelsInProgram clCreateSampler clCreateCommandQueueWithProperties",
                        "skip"),
    "lenient": at_calls("clSetKernelArg clCreateSubBuffer clCreateUserEvent", "skip"),
    "nothing-made": at_calls("clCreateImage clCreateBuffer clCreateKernel", "skip"),
}

# The cases that have no result to spoil, and why.
WITHOUT_RESULTS = {
    r".*/werror": "it only builds",
    r"intel-sub-group-size/(narrow|wide)": "another size is no failure: it makes the attribute `ignored`",
    r"extension-calls/cl_\w+": "it only looks functions up",
    r"teardown/context|programs/release|lifetimes/context": "it only releases objects, which may crash or be refused",
    r"callbacks/build|build-options/warnings|linking/missing-function": "it only builds, and looks at how that ends",
    r"sub-devices/(kernel|owners)": "a sub-device is the real driver's own, so its calls go past the lying one",
}

# It never ends on PoCL.
ENDLESS = ["control-flow/barrier-in-uneven-loop"]


def noticed_on(machine, driver, left_out):
    faults = [{**fault, "while": mode} for mode, faults in SPOILS.items() for fault in faults]
    machine.add_liar(device(faults=faults), behind=DRIVERS[driver][0])
    done = subprocess.run([BUILD / "tests/spoil/spoil", *SPOILS], input=" ".join(left_out), env=machine.env,
                          cwd=machine.folder, capture_output=True, text=True, check=True)
    return dict(line.split() for line in done.stdout.splitlines())


def most_of_the_made_cases(machine):
    written = {probe for file in ROOT.glob("probes/*/*.c*")
               for probe in re.findall(r"^// probe: (\S+)", file.read_text(), re.M)}
    machine.add_liar(device({"CL_DEVICE_AVAILABLE": False}))
    made = [name for name in cases_of(devices_of(machine.report("--deep"))[0]) if name.split("/")[0] not in written]
    return [name for position, name in enumerate(made) if position % 8 != 0]


@pytest.mark.skipif("intel" not in DRIVERS, reason="scripts/conda-drivers has not been run")
def test_each_case_that_works_notices_spoilt_results(machine):
    """PoCL compiles far more slowly, so it gets only the cases that do not work on Intel's runtime."""
    left_out = [] if "CLPROBE_ALL_CASES" in os.environ else most_of_the_made_cases(machine)
    noticed = noticed_on(machine, "intel", left_out)
    noticed |= noticed_on(machine, "pocl", [*left_out, *noticed, *ENDLESS])
    blind = {name for name, mode in noticed.items() if mode == "nothing"}
    assert len(noticed) > 700
    assert {name for name in blind if not any(re.fullmatch(each, name) for each in WITHOUT_RESULTS)} == set()
    assert [each for each in WITHOUT_RESULTS if not any(re.fullmatch(each, name) for name in blind)] == []
