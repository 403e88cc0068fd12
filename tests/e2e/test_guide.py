"""The commands of docs/guide.md run, and end and print as the page says.

In a `console` block, a line that starts with `$ ` is a command. It must exit 0, unless `echo $?`
follows it. The lines under it must be in its output, in their order, and `...` stands for any text.
"""

import re
import shlex
import subprocess

import pytest
from machine import CLPROBE, GPU, KIB, MIB, ROOT, device, fault

GUIDE = (ROOT / "docs/guide.md").read_text()

FIGURES = {
    "CL_DEVICE_NAME": "Example GPU",
    "CL_DEVICE_TYPE": GPU,
    "CL_DEVICE_GLOBAL_MEM_SIZE": 512 * MIB,
    "CL_DEVICE_MAX_MEM_ALLOC_SIZE": 128 * MIB,
    "CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE": 64 * MIB,
}

# The guide's audits are whole ones. Here they try what the program needs, and no load times them out.
WRAPPER = """#!/bin/sh
case "$*" in
  *--probe*) set -- "$@" --timeout 600 ;;
  *--init*) ;;
  replay* | show*.zip*) set -- "$@" --trusted ;;
  audit* | check*) set -- "$@" --timeout 600 --probe smoke,constant-buffer,constant-args,allocation,parameter-size ;;
esac
exec {clprobe} "$@"
"""

KERNEL = """
__kernel void refract(__global float *out, __constant float *table) {
  out[get_global_id(0)] = table[get_global_id(0)];
}
"""

APP = """
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <stdio.h>
static char source[1000];
static float table[50000];
int main(void) {
  const char *text = source;
  size_t items = 64;
  cl_platform_id platforms[2] = {0};
  cl_device_id device;
  if (!fread(source, 1, sizeof source - 1, fopen("refract.cl", "r"))) return 1;
  for (int i = 0; i < 64; i++) table[i] = i + 1;
  clGetPlatformIDs(2, platforms, NULL);
  if (clGetDeviceIDs(platforms[0], CL_DEVICE_TYPE_GPU, 1, &device, NULL))
    clGetDeviceIDs(platforms[1], CL_DEVICE_TYPE_GPU, 1, &device, NULL);
  cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
  cl_command_queue queue = clCreateCommandQueue(context, device, 0, NULL);
  cl_program program = clCreateProgramWithSource(context, 1, &text, NULL, NULL);
  clBuildProgram(program, 1, &device, "", NULL, NULL);
  cl_kernel kernel = clCreateKernel(program, "refract", NULL);
  cl_mem out = clCreateBuffer(context, CL_MEM_WRITE_ONLY, items * sizeof(float), NULL, NULL);
  cl_mem in = clCreateBuffer(context, CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR, sizeof table, table, NULL);
  clSetKernelArg(kernel, 0, sizeof out, &out);
  clSetKernelArg(kernel, 1, sizeof in, &in);
  return clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &items, NULL, 0, NULL, NULL) || clFinish(queue);
}
"""

PASTE = """Platform Name                                   Example
Number of devices                                 1
  Device Name                                     Small Card
  Device Version                                  OpenCL 1.2
  Device Type                                     GPU
  Max work group size                             256
  Max memory allocation                           268435456 (256MiB)
  Local memory size                               32768 (32KiB)
  Max constant buffer size                        65536 (64KiB)
  Max number of constant args                     8
  Max size of kernel argument                     1024
  Device Extensions                               cl_khr_icd
"""


def blocks_by_task():
    """Each task's `console` blocks, in their order."""
    tasks = {}
    for heading, block in re.findall(r"^## ([^\n]*)|^```console\n(.*?)^```", GUIDE, re.MULTILINE | re.DOTALL):
        if heading:
            blocks = tasks[heading] = []
        else:
            blocks.append(block)
    return tasks


TASKS = blocks_by_task()


def words(text):
    return " ".join(text.split())


def follow(machine, *blocks):
    for block in blocks:
        steps = re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)(?:\$ echo \$\?\n(\d+)\n)?", block, re.MULTILINE)
        assert steps, block
        for command, shown, status in steps:
            done = subprocess.run(
                ["sh", "-c", f"{command}; exit $?"], env=machine.env, cwd=machine.folder, text=True,
                stdout=subprocess.PIPE, stderr=subprocess.STDOUT, timeout=1200, check=False,
            )
            assert done.returncode == int(status or 0), f"{command}\n{done.stdout}"
            rest = words(done.stdout)
            for piece in filter(None, map(words, shown.split("..."))):
                assert piece in rest, f"{command}\n{done.stdout}"
                rest = rest.partition(piece)[2]


def install_driver(machine, action=None):
    """The guide's GPU. With `action`, it fails so on a constant buffer of over 64 KiB."""
    faults = [fault(action, "constant-buffer", 64 * KIB)] if action else []
    machine.add_liar(device(FIGURES, faults), info={"CL_PLATFORM_NAME": "Example"})


@pytest.fixture
def desk(machine):
    """A machine with the guide's files in its folder, and clprobe on its PATH."""
    files = {"refract.cl": KERNEL, "app.c": APP, "customer.txt": PASTE,
             "clprobe": WRAPPER.format(clprobe=shlex.quote(str(CLPROBE)))}
    for name, text in files.items():
        (machine.folder / name).write_text(text)
    (machine.folder / "clprobe").chmod(0o755)
    machine.env["PATH"] = f"{machine.folder}:{machine.env['PATH']}"
    subprocess.run(["cc", "app.c", "-o", "app", "-lOpenCL"], cwd=machine.folder, check=True)
    return machine


def test_every_task_and_every_block_has_a_test():
    assert list(TASKS) == [
        "My program gives wrong results on one driver", "My program crashes on one GPU", "Gate my CI",
        "Report a driver bug", "Support a customer's device",
    ]
    assert all(TASKS.values()) and 2 * sum(map(len, TASKS.values())) == GUIDE.count("```")


def test_my_program_gives_wrong_results_on_one_driver(desk):
    *wrong, good, after_the_update = TASKS["My program gives wrong results on one driver"]
    (desk.folder / "fixed.cl").write_text(KERNEL.replace("out[get", "size_t i = get_global_id(0);\n  out[i] = table[i]; // "))
    miscompiling = device(FIGURES, rewrite={"= table[get_global_id(0)]": "= table[0]"})
    example = {"CL_PLATFORM_NAME": "Example", "CL_PLATFORM_VENDOR": "Example"}
    desk.add("rusticl").add_liar(miscompiling, info=example)
    follow(desk, *wrong)
    desk.add_liar(device(FIGURES), info=example)
    follow(desk, good)
    desk.add_liar(miscompiling, info=example)
    follow(desk, after_the_update)


def test_my_program_crashes_on_one_gpu(desk):
    install_driver(desk, "crash")
    follow(desk, *TASKS["My program crashes on one GPU"])


def test_gate_my_ci(desk):
    *before, after_the_update = TASKS["Gate my CI"]
    install_driver(desk)
    follow(desk, *before)
    install_driver(desk, "wrong-data")
    follow(desk, after_the_update)


def test_report_a_driver_bug(desk):
    install_driver(desk, "wrong-data")
    follow(desk, *TASKS["Report a driver bug"])


def test_support_a_customers_device(desk):
    install_driver(desk)
    follow(desk, *TASKS["Support a customer's device"])
