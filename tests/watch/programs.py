"""PyOpenCL programs to watch: programs.py NAME. Each function here is one."""

import os
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

import numpy as np
import pyopencl as cl
import pyopencl.array

device = cl.get_platforms()[0].get_devices()[0]
context = cl.Context([device])
queue = cl.CommandQueue(context)
memory = cl.Buffer(context, cl.mem_flags.READ_WRITE, 64 * 1024)

PRODUCT = "__kernel void k(__global T *o) { o[0] = o[1] * o[2]; }\n"
PLAIN = "typedef float T;\n" + PRODUCT
HELPER = "#ifdef WIDE\n#define HALVE(T) T halve_##T(T x) { return x / 2; }\nHALVE(double)\n#endif\n"


def build(source, *options):
    return cl.Program(context, source).build(list(options))


def launch(program, group=1):
    program.k(queue, (group,), (group,), memory).wait()


def double_by_option():
    launch(build(PRODUCT, "-D", "T=double"))


def double_in_unused_option():
    launch(build(PRODUCT, "-DT=float", "-DSPARE=double"))


def double_in_a_header_that_goes():
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        Path("inner").mkdir()
        Path("inner/a.h").write_text('#ifdef ABSENT\n#include "t.h"\n#endif\n#include "t.h"\n#include "t.h"\n')
        Path("inner/t.h").write_text("#ifndef T_H\n#define T_H\ntypedef double T;\n#endif\n")
        launch(build('#include "a.h"\n' + PRODUCT, "-I", "inner"))


def double_in_a_header_that_a_macro_names():
    with tempfile.TemporaryDirectory(dir="/tmp", prefix="headers_") as folder:
        Path(folder, "t.h").write_text("typedef double T;\n")
        head = "#define QUOTED(x) #x\n#define STRING(x) QUOTED(x)\n#include STRING(FOLDER/t.h)\n"
        launch(build(head + PRODUCT, "-DFOLDER=" + folder))


def double_in_an_embedded_header():
    header = cl.Program(context, "typedef double T;\n")
    part = cl.Program(context, '#include "t.h"\n' + PRODUCT).compile(headers=[("t.h", header)])
    launch(cl.link_program(context, [part]))


def double_in_a_kernel_that_is_not_launched():
    build(PRODUCT, "-DT=double")
    launch(build(PLAIN))


def double_in_a_spare_helper():
    launch(build(HELPER + PLAIN, "-DWIDE" if "cl_khr_fp64" in device.extensions else "-DNARROW"))


def double_in_a_helper_that_is_called():
    source = HELPER + PLAIN.replace("o[2]", "halve_double(o[2])")
    launch(build(source, "-DWIDE" if "cl_khr_fp64" in device.extensions else "-DNARROW"))


def atomics(integer):
    source = "__kernel void k(__global T *o) { atom_add(o, 1); atom_max((__global int *)o, 1); }"
    launch(build(source, "-DT=" + integer))


def atomics_on_long():
    atomics("long")


def atomics_on_int():
    atomics("int")


def from_a_binary():
    launch(cl.Program(context, [device], build(PLAIN).binaries).build())


def fixed_group():
    launch(build(PLAIN), 512)


def group_from_the_device():
    launch(build(PLAIN), min(512, device.max_work_group_size))


def group_from_the_kernel():
    kernel = build(PLAIN).k
    group = min(512, kernel.get_work_group_info(cl.kernel_work_group_info.WORK_GROUP_SIZE, device))
    kernel(queue, (group,), (group,), memory).wait()


def library_sum():
    print(cl.array.sum(cl.array.to_device(queue, np.ones(1000, np.float32))).get())


def two_kernels():
    launch(build(PLAIN.replace("o[1] *", "mad_sat((long)o[1], 2L, 3L) *") + """
        __kernel void spare(__global int *o) { atomic_add(o, 1); }"""))


def with_a_barrier():
    launch(build(PLAIN.replace("o[0]", "barrier(CLK_LOCAL_MEM_FENCE); o[0]")))


def local_memory_in_every_way():
    program = build("""
        #define SHARED(name) __local float name[32]
        typedef struct { float cells[32]; } Tile;
        #define USE(cells) cells[get_local_id(0)] = o[1]; barrier(CLK_LOCAL_MEM_FENCE); o[0] = cells[0];
        __kernel void none(__global float *o, __local float *given) { o[0] = o[1]; }
        __kernel void argument(__global float *o, __local float *given) { __local float *p = given; USE(p) }
        __kernel void array(__global float *o, __local float *given) { __local float *p, own[32]; USE(own) }
        __kernel void in_struct(__global float *o, __local float *given) { __local Tile tile; USE(tile.cells) }
        __kernel void by_macro(__global float *o, __local float *given) { SHARED(own); USE(own) }""")
    for kernel in program.all_kernels():
        kernel(queue, (1,), (1,), memory, cl.LocalMemory(64)).wait()


def buffer_for_an_int():
    kernel = build("__kernel void k(int a, int b) {}").k
    for index in (0, 1):
        with suppress(cl.Error):
            kernel.set_arg(index, memory)


def secrets():
    source = "#define HIDDEN_MACRO hidden_word\n__kernel void k(__global int *o) { o[0] = KEY; /* HIDDEN_REMARK */ }"
    launch(build(source, "-DKEY=55443322", "-D", "TOKEN=hidden_token", "-I", os.environ["HOME"] + "/include"))
    with suppress(cl.Error):
        build("__kernel void z(__global int *o) { o[0] = 0x5EC2E7 * hidden_call(TOKEN) +; }", "-DTOKEN=hidden_token")


globals()[sys.argv[1]]()
