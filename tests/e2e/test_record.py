"""`watch --record`: what is saved is what the kernel met and left, and the program is none the worse."""

import os
import resource
import signal
import stat
import struct
import subprocess

import pytest
from machine import device, fault, wait_for
from marks import with_driver
from recordings import Zip, recorded  # noqa: F401

ADD = """__kernel void add(__global uint *out, __global uint *in, uint n) {
  out[get_global_id(0)] = 3 * in[get_global_id(0)] + n;
}
"""
RGBA, UINT8 = 0x10B5, 0x10DA


def counting(first, count=1024):
    return list(range(first, first + count))


def check_sums(saved):
    """Each launch of the kernels that add has as its outputs just what its own inputs give."""
    for launch in saved.of("add") + saved.of("other") + saved.of("third"):
        [items], (n,) = launch["global"], struct.unpack("I", bytes(launch["arguments"][2]["value"]))
        sums = [(3 * word + n) % 2**32 for word in saved.words(launch, 1, "before")[:items]]
        assert saved.words(launch, 0, "after") == sums + saved.words(launch, 0, "before")[items:]


@pytest.fixture
def record(machine, recorded):  # noqa: F811
    """Records a scene, on PoCL unless the machine has a driver. Its output must be what it is alone."""
    def run(*scene, options=(), status=0, compare=True, **more):
        if not any(machine.vendors.iterdir()):
            machine.add("pocl")
        done = machine.run("watch", "--record", "run.zip", *options, "--", recorded, *scene, status=status, **more)
        if compare:
            alone = subprocess.check_output([recorded, *scene], env=machine.env, cwd=machine.folder, text=True)
            assert done.stdout == alone
        saved = Zip(machine.folder / "run.zip")
        saved.said, saved.printed = done.stderr, done.stdout
        check_sums(saved)
        return saved

    return run


def places(launch):
    return [(argument["memory"], argument["offset"], argument["size"]) for argument in launch["arguments"][:2]]


def test_the_file_is_private_and_its_contents_are_told(machine, record):
    machine.env["TMPDIR"] = str(machine.folder / "temporary")
    (machine.folder / "temporary").mkdir()
    record("small")
    (machine.folder / "run.zip").chmod(0o666)
    saved = record("small", umask=0)
    assert stat.S_IMODE((machine.folder / "run.zip").stat().st_mode) == 0o600
    assert "run.zip holds 2 launches of 1 kernel, with 1 source and 192 B of the program's data." in saved.said
    assert sorted(path.name for path in machine.folder.iterdir()) == ["run.zip", "temporary", "vendors"]
    assert list((machine.folder / "temporary").iterdir()) == []

    first, second = saved.launches
    assert first["memory"][0]["after"] == second["memory"][0]["before"]
    assert sorted(name.split(".")[1] for name in saved.files) == ["bin", "bin", "bin", "cl", "json"]
    assert (saved.json["version"], saved.unsaved) == (1, {})
    [used] = saved.json["devices"]
    assert used["platform"]["CL_PLATFORM_NAME"] == "Portable Computing Language"
    assert {"CL_DRIVER_VERSION", "CL_DEVICE_SINGLE_FP_CONFIG", "CL_DEVICE_ENDIAN_LITTLE"} <= set(used["properties"])


@pytest.mark.parametrize("driver", ["pocl", "oclgrind"])
def test_buffers(machine, record, driver):
    machine.add(driver)
    saved = record("buffers")
    twice, overlapping, apart, hidden, own, early = saved.launches
    assert places(twice) == [(0, 0, 4096), (0, 0, 4096)] and len(twice["memory"]) == 1
    assert places(overlapping) == [(0, 1024, 4096), (0, 0, 2048)]
    assert saved.words(overlapping, 0, "before") == counting(5512)
    assert saved.words(overlapping, 1, "before") == counting(5256, 512)
    assert places(apart) == [(0, 0, 1024), (1, 0, 1024)]
    assert [saved.words(hidden, index, "before") for index in (0, 1)] == [counting(200), counting(300)]
    assert saved.words(own, 0, "before") == counting(400)
    assert saved.words(early, 0, "before") == [2] + counting(1, 1023)
    assert [memory["access"] for memory in early["memory"]] == [1, 4]


@pytest.mark.parametrize("options", ["-cl-kernel-arg-info", "-w"])
def test_values_local_memory_and_shapes(record, options):
    saved = record("values", options)
    mixed, refused = saved.of("mixed")
    assert (mixed["global"], mixed["local"], mixed["offset"]) == ([32, 1], [16, 1], [8, 0])
    assert [argument["kind"] for argument in mixed["arguments"]] == ["memory", "local", "value", "null"]
    assert mixed["arguments"][1]["size"] == 64
    assert bytes(mixed["arguments"][2]["value"]) == struct.pack("IBxxxf", 40, 2, 0.5)
    assert saved.words(mixed, 0, "after") == counting(0, 8) + [43] * 32 + counting(40, 984)
    assert (refused["error"], refused["finished"], refused["memory"][0]["after"]) == (-54, False, "")
    if options == "-w":  # so the driver does not tell what the argument is
        assert saved.unsaved == {"number": "its argument 1 may be a number that only looks like a buffer"}
    else:
        [number] = saved.of("number")
        assert ([argument["kind"] for argument in number["arguments"]], number["global"]) == (["memory", "value"], [1])


def test_a_clone_has_arguments_of_its_own(record):
    assert [launch["arguments"][2]["value"][0] for launch in record("clones").launches] == [1, 2]


def test_images_and_samplers(record):
    saved = record("images")
    pixels, line = saved.launches
    assert [list(memory["image"].values()) for memory in pixels["memory"] + line["memory"][1:]] == [
        [0x10F1, RGBA, UINT8, 4, 2, 1, 1],
        [0x10F1, RGBA, UINT8, 4, 2, 1, 1],
        [0x10F2, RGBA, UINT8, 2, 3, 4, 1],
        [0x10F5, RGBA, UINT8, 5, 1, 1, 3],
        [0x10F3, RGBA, UINT8, 2048, 2100, 1, 2],
        [0x10F6, RGBA, UINT8, 8, 1, 1, 1],
    ]
    assert pixels["arguments"][2]["sampler"] == {"normalized": False, "addressing": 0x1132, "filter": 0x1140}
    assert saved.words(pixels, 0, "before") == counting(0, 8)
    assert saved.words(pixels, 0, "after") == saved.words(pixels, 1, "before") == counting(0, 4) + counting(16, 4)
    for index, count in {3: 24, 4: 15, 5: 2048 * 2100 * 2}.items():
        assert saved.words(pixels, index, "before") == counting(0, count)
    # The second launch of `line` wrote to the buffer of its image, which a recording cannot express.
    assert saved.words(line, 1, "before") == counting(50, 8)


def test_headers_stand_in_place_and_no_path_is_left(machine, record):
    folder = machine.folder / "headers"
    (folder / "sub").mkdir(parents=True)
    (folder / "sub/outer.h").write_text('#pragma once\n#include "inner.h"\n')
    (folder / "sub/inner.h").write_text("#define INNER 1\n\n\n")
    (machine.folder / "full.h").write_text("#define FULL 1\n")
    (machine.folder / "k.cl").write_text(
        f'#if 0\n#include <sub/inner.h>\n#endif\ntypedef char line[__LINE__ == 4 ? 1 : -1];\n#include "sub/outer.h"\n'
        f'#include "sub/outer.h"\n#include "{machine.folder}/full.h"\n'
        "typedef char seen[__LINE__ == 8 && INNER && FULL && 6 OP 2 == 3 ? 1 : -1];\n" + ADD)
    saved = record("file", f'-I {folder} -DOP=/ -I"{machine.folder}/two words" -D HOME={machine.folder} -cl-mad-enable')
    [(source, options)] = saved.units(saved.launches[0])
    assert options == "-DOP=/ -D HOME=. -cl-mad-enable"
    assert b'#line 1 "sub/outer.h"' in source and b'#line 1 "inner.h"' in source
    assert not any(machine.folder.name.encode() in data for data in saved.files.values())

    (machine.folder / "k.cl").write_bytes(source)
    (machine.folder / "full.h").unlink()
    assert record("file", options, compare=False).printed == saved.printed


@pytest.mark.parametrize("driver, start, options, reason", [
    ("pocl", '#include "two.h"', "-I sub", "two different files"),
    ("pocl", "#if __has_include(<absent.h>)\n#endif", "", "__has_include"),
    ("pocl", "__global uint total;", "-cl-std=CL2.0", "global variables"),
    ("pocl", "uint table[2] = {1, 2};", "-cl-std=CL2.0", "global variables"),
    ("pocl", "uint next(void) { static uint last; return ++last; }", "-cl-std=CL2.0", "global variables"),
    ("pocl", "struct S { uint a; }; __constant uint t[] = {1}; enum { kOne = 1 }; static uint f(uint x);\n"
             "static uint f(uint x) { uint y[2] = {x}; return y[0]; }", "-cl-std=CL2.0", None),
    with_driver("pocl7", "uint total; __kernel void count(void) { ++total; }", "", "global variables"),
    with_driver("intel", "#define HIDDEN(name) __global uint name\nHIDDEN(total);\n"
                         "__kernel void count(void) { ++total; }", "-cl-std=CL2.0", "global variables"),
    with_driver("intel", "__constant uint t[] = {1, 2};\n"
                         "__kernel void look(__global uint *out) { *out = t[*out]; }", "-cl-std=CL2.0", None),
])
def test_a_source_that_may_behave_otherwise_is_not_saved(machine, record, driver, start, options, reason):
    machine.add(driver)
    (machine.folder / "sub").mkdir()
    (machine.folder / "two.h").write_text("#define A 1\n")
    (machine.folder / "sub/two.h").write_text("#define A 2\n")
    (machine.folder / "k.cl").write_text(f"{start}\n{ADD}")
    saved = record("file", options, compare=False)
    assert len(saved.launches) == (reason is None)
    assert reason is None or reason in saved.unsaved["add"]


@pytest.mark.parametrize("driver, options", [("pocl", ""), ("oclgrind", "-cl-no-signed-zeros")])
def test_a_linked_program(machine, record, driver, options):
    machine.add(driver)
    saved = record("linked", options)
    (kernel, kernel_options), (helper, helper_options) = saved.units(saved.launches[0])
    assert b"uint times(uint x);" in kernel and b"FACTOR * x" in helper
    assert (kernel_options, helper_options) == ("-w", "-DFACTOR=3")
    [program] = saved.json["programs"]
    assert (program["is_linked"], program["link_options"]) == (True, options)


def test_a_binary_is_followed_to_a_source_that_the_process_had(record):
    saved = record("cached")
    [(source, options)] = saved.units(saved.launches[0])
    assert (source[:17], options) == (b"__kernel void add", "-DFIRST")
    saved = record("cached")
    assert (saved.launches, saved.unsaved) == ([], {"add": "its program came as a binary"})
    assert "run.zip holds no launch.\nNot saved: add: its program came as a binary.\n" in saved.said


@pytest.mark.parametrize("driver", [with_driver("intel")])
def test_spirv_with_a_specialization_constant(machine, recorded, driver):  # noqa: F811
    instructions = [
        (17, 4), (17, 6), (14, 2, 2),  # the capabilities, and 64-bit addresses
        (15, 6, 6, int.from_bytes(b"add", "little")), (3, 3, 102000),  # %6 is a kernel of OpenCL C 1.2
        (71, 5, 1, 9),  # %5 is specialization constant 9
        (19, 1), (21, 2, 32, 0), (32, 3, 5, 2), (33, 4, 1, 3, 3, 2), (50, 2, 5, 1),  # the types, and %5
        (54, 1, 6, 0, 4), (55, 3, 7), (55, 3, 8), (55, 2, 9), (248, 10), (62, 7, 5), (253,), (56,),  # *out = %5
    ]
    words = [0x07230203, 0x10000, 0, 11, 0]
    for code, *operands in instructions:
        words += [(len(operands) + 1) << 16 | code, *operands]
    module = struct.pack(f"{len(words)}I", *words)
    (machine.folder / "k.spv").write_bytes(module)
    machine.add(driver).run("watch", "--record", "run.zip", "--", recorded, "spirv")
    saved = Zip(machine.folder / "run.zip")
    [launch], [unit] = saved.launches, saved.json["programs"][0]["units"]
    assert saved.units(launch) == [(module, "")] and unit["is_spirv"]
    assert unit["constants"] == [{"id": 9, "value": [3, 0, 0, 0]}]
    assert saved.words(launch, 0, "after")[0] == 3


@pytest.mark.parametrize("order", ["two-queues", "released", "out-of-order"])
def test_inputs_are_read_after_the_commands_that_make_them(record, order):
    saved = record("queues", order)
    [add] = saved.of("add")
    assert saved.words(add, 1, "before") == counting(103)


def test_threads_that_share_a_queue_and_a_buffer(record):
    assert {launch["global"][0] for launch in record("threads").launches} == set(counting(1, 60))


@pytest.mark.parametrize("driver", ["pocl", "oclgrind"])
def test_user_events_do_not_deadlock(machine, record, driver):
    machine.add(driver)
    saved = record("gated")
    assert [(launch["kernel"], launch["number"]) for launch in saved.launches] == [("add", 2)]
    assert saved.unsaved == dict.fromkeys(["other", "third"], "it was launched while a command waited for a user event")


def test_callbacks_do_not_deadlock(machine, record):
    machine.env["POCL_MAX_PTHREAD_COUNT"] = "1"  # so the callback that waits for a lock holds up the driver
    saved = record("callbacks")
    assert "from a callback" in saved.unsaved["other"]
    assert saved.unsaved["add"] == "a callback of the program's held up the driver"


def test_mapped_memory(record):
    saved = record("mapped")
    assert saved.unsaved == {"other": "its argument 1 is mapped for writing"}
    assert saved.words(saved.launches[0], 1, "before")[:2] == [77, 101]


def test_shared_virtual_memory(record):
    saved = record("shared")
    [add] = saved.launches
    assert saved.words(add, 1, "before") == counting(100)
    assert saved.unsaved == {"other": "its data holds pointers to shared virtual memory",
                             "third": "it follows pointers inside shared virtual memory"}


def test_ever_fewer_launches_are_saved(record):
    saved = record("many")
    assert [launch["number"] for launch in saved.of("add")] == [2**power for power in range(10)]
    assert [launch["number"] for launch in saved.of("other")] == counting(1, 64) + [128, 256, 512]
    assert saved.unsaved == {}


def test_a_huge_kernel_leaves_room_for_the_others(record):
    saved = record("large", "1", options=["--record-size", "3MiB"], compare=False)
    assert [launch["kernel"] for launch in saved.launches] == ["add"]
    assert saved.unsaved == {"other": "its memory did not fit; try --record-size 8MiB"}
    saved = record("large", "1", options=["--record-size", "8MiB"], compare=False)
    assert ([launch["kernel"] for launch in saved.launches], saved.unsaved) == (["other", "add"], {})


def test_a_limit_on_files_does_not_kill_the_program(record):
    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (3 << 20, 3 << 20))

    saved = record("large", "4", compare=False, preexec_fn=limit)
    assert "could not be written" in saved.unsaved["other"] and len(saved.of("add")) == 1


def test_processes_share_one_recording(machine, recorded):  # noqa: F811
    machine.add("pocl").run("watch", "--record", "run.zip", "--", "sh", "-c", '"$0" small & "$0" small; wait', recorded)
    saved = Zip(machine.folder / "run.zip")
    check_sums(saved)
    assert sorted(launch["number"] for launch in saved.launches) == [1, 1, 2, 2]
    assert (len(saved.json["devices"]), len(saved.json["programs"]), len(saved.files)) == (1, 1, 5)


def test_the_inputs_of_a_crash_are_saved(machine, recorded):  # noqa: F811
    machine.add_liar(device(faults=[fault("crash")]))
    machine.run("watch", "--record", "run.zip", "--", recorded, "small", status=-signal.SIGSEGV)
    saved = Zip(machine.folder / "run.zip")
    [launch] = saved.launches
    assert (launch["finished"], saved.json["signal"], saved.unsaved) == (False, "SIGSEGV", {})
    assert saved.words(launch, 0, "before") == counting(0, 16)


def test_a_crash_in_a_launch_that_is_not_sampled(record):
    saved = record("brittle", status=-signal.SIGSEGV, compare=False)
    assert [launch["number"] for launch in saved.launches] == [1, 2, 4]
    assert "may have been running" in saved.unsaved["brittle"] and "--sync" in saved.said

    saved = record("brittle", options=["--sync"], status=-signal.SIGSEGV, compare=False)
    assert {launch["number"]: launch["finished"] for launch in saved.launches} == {1: True, 2: True, 4: True, 7: False}
    assert (saved.words(saved.launches[-1], 0, "before")[0], saved.unsaved) == (6, {})


def test_a_hang_that_the_user_ends(machine, recorded):  # noqa: F811
    machine.add_liar(device(faults=[fault("hang")]))
    process = machine.start("watch", "--record", "run.zip", "--", recorded, "small", start_new_session=True)
    wait_for(machine.launches)
    os.killpg(process.pid, signal.SIGINT)
    process.communicate()
    saved = Zip(machine.folder / "run.zip")
    assert (saved.json["interrupted"], [launch["finished"] for launch in saved.launches]) == (True, [False])


@pytest.mark.parametrize("arguments, message", [
    (["--record", "no/folder.zip"], "cannot write no/folder.zip"),
    (["--record", "data.zip"], "it is there, and is no recording"),
    (["--record", "ran"], "this command reads or runs it"),
    (["--record", "-"], "needs a file"),
    (["--record", "/dev/null"], "needs a file"),
    (["--record", "both.json", "-o", "both.json"], "two outputs are that one file"),
    (["--record", "run.zip", "--record-size", "lots"], "'lots' is not a size"),
    (["--record", "run.zip", "--record-size", "65G"], "at most 64 GiB"),
    (["--record-size", "1G"], "--record-size needs --record"),
])
def test_bad_usage_is_refused_before_the_command_runs(machine, arguments, message):
    (machine.folder / "data.zip").write_text("the user's own")
    assert message in machine.run("watch", *arguments, "--", "touch", "ran", status=2).stderr
    assert sorted(path.name for path in machine.folder.iterdir()) == ["data.zip", "vendors"]
