"""A script that reads clinfo's output works on ours: compared with the installed clinfo."""

import re
import shutil
import struct
import subprocess

import pytest
from machine import DRIVERS, GPU, device, devices_of, findings_of

pytestmark = pytest.mark.skipif(not shutil.which("clinfo"), reason="clinfo is not installed")

NOT_COMPARED = re.compile(
    "CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE"  # needs a kernel
    "|CL_ICDL_VENDOR|CL_ICDL_OCL_VERSION"  # not recorded
    "|QUEUE_FAMILY_PROPERTIES_INTEL"  # clinfo 3.0.23 prints the properties' bits as capabilities
)


def clinfo(machine, *arguments):
    done = subprocess.run(["clinfo", *arguments], env=machine.env, capture_output=True, text=True, check=True)
    return [line for line in done.stdout.splitlines() if line and not NOT_COMPARED.search(line)]


def ours(machine, *arguments):
    return [line for line in machine.run("info", *arguments).stdout.splitlines() if line]


def assert_raw_covers_clinfo(machine, *arguments):
    theirs = [line for line in clinfo(machine, "--raw", *arguments) if " : error " not in line]
    assert len(theirs) > 60
    printed = set(ours(machine, "--raw", *arguments))
    assert [line for line in theirs if line not in printed] == []


@pytest.mark.parametrize("driver", DRIVERS)
def test_every_raw_line_is_the_same(machine, driver):
    assert_raw_covers_clinfo(machine.add(driver))


def test_several_platforms_have_the_same_numbers_and_prefixes(machine):
    machine.add("pocl", "rusticl", "clover")
    machine.add_liar(device({"CL_DEVICE_TYPE": GPU}), device(), info={"CL_PLATFORM_ICD_SUFFIX_KHR": "LONGER"})
    for arguments in (["-l"], ["-l", "--raw"], ["-l", "-d", "2:0"], ["-l", "--raw", "-d", "0:1"]):
        assert ours(machine, *arguments) == clinfo(machine, *arguments)
    assert_raw_covers_clinfo(machine)
    assert_raw_covers_clinfo(machine, "-d", "0:1")


@pytest.mark.parametrize(
    "arguments",
    [
        ["--prop", "max-compute"],
        ["--prop", "_NAME"],
        ["--prop", "CL_DEVICE_NUMERIC_VERSION"],
        ["--prop", "CL_DEVICE_IL_VERSION"],
        ["--prop", "platform_vendor", "-d", "1:0"],
    ],
    ids=" ".join,
)
def test_prop_prints_the_same_lines(machine, arguments):
    machine.add("rusticl", "clover")
    assert ours(machine, *arguments) == clinfo(machine, *arguments) != []


def uint(*values):
    return struct.pack(f"={len(values)}I", *values)


def vendor_gpu(machine, platform, extensions, answers):
    """Installs a GPU, compares it with clinfo, and returns it and its text for people."""
    listed = {"CL_DEVICE_TYPE": GPU, "CL_DEVICE_EXTENSIONS": extensions}
    machine.add_liar(device({**listed, **answers}), info={"CL_PLATFORM_NAME": platform})
    assert_raw_covers_clinfo(machine)
    [gpu] = devices_of(machine.report("info"))
    return gpu, re.sub(r"\s+", " ", machine.run("info").stdout)


def test_amd_gpu(machine):
    counts = {
        "SIMD_PER_COMPUTE_UNIT": 4, "SIMD_WIDTH": 32, "SIMD_INSTRUCTION_WIDTH": 1, "WAVEFRONT_WIDTH": 64,
        "GLOBAL_MEM_CHANNELS": 12, "GLOBAL_MEM_CHANNEL_BANKS": 8, "GLOBAL_MEM_CHANNEL_BANK_WIDTH": 256,
        "LOCAL_MEM_SIZE_PER_COMPUTE_UNIT": 65536, "LOCAL_MEM_BANKS": 16, "GFXIP_MAJOR": 11, "GFXIP_MINOR": 5,
        "AVAILABLE_ASYNC_QUEUES": 2, "PCIE_ID": 0x744C,
    }
    gpu, text = vendor_gpu(
        machine,
        "AMD Accelerated Parallel Processing",
        "cl_amd_device_attribute_query",
        {
            **{f"CL_DEVICE_{name}_AMD": uint(count) for name, count in counts.items()},
            "CL_DEVICE_BOARD_NAME_AMD": "Test Board",
            "CL_DEVICE_TOPOLOGY_AMD": uint(1) + bytes(17) + bytes([0x2B, 3, 1]),
            "CL_DEVICE_GLOBAL_FREE_MEMORY_AMD": [8 << 20, 4 << 20],
            "CL_DEVICE_PREFERRED_WORK_GROUP_SIZE_AMD": 256,
            "CL_DEVICE_MAX_WORK_GROUP_SIZE_AMD": 1024,
            "CL_DEVICE_PREFERRED_CONSTANT_BUFFER_SIZE_AMD": 16384,
            "CL_DEVICE_PROFILING_TIMER_OFFSET_AMD": 7,
            "CL_DEVICE_THREAD_TRACE_SUPPORTED_AMD": True,
            "CL_DEVICE_MAX_WORK_GROUP_SIZE": 256,
            "CL_DEVICE_MAX_SAMPLERS": 0x744C,
        },
    )
    assert {name: gpu["properties"][f"CL_DEVICE_{name}_AMD"] for name in counts} == counts
    assert gpu["properties"]["CL_DEVICE_TOPOLOGY_AMD"] == [0, 0x2B, 3, 1]
    assert "8,388,608 KiB (8 GiB), 4,194,304 KiB (4 GiB)" in text
    assert "0x744c, which is the board's PCI id" in text
    assert findings_of(gpu, "preferred-work-group-limit") and findings_of(gpu, "paired-compute-units")
    # It refuses the real-time queries, which not every release has.
    assert [query for query in gpu["failed_queries"] if query["property"].endswith("_AMD")] == []


def test_intel_gpu(machine):
    def family(name, properties, capabilities, count):
        return struct.pack("=QQI64s4x", properties, capabilities, count, name.encode())

    counts = {"ID": 0x56A0, "NUM_SLICES": 8, "NUM_SUB_SLICES_PER_SLICE": 4, "NUM_EUS_PER_SUB_SLICE": 16}
    gpu, text = vendor_gpu(
        machine,
        "Intel(R) OpenCL Graphics",
        "cl_intel_device_attribute_query cl_intel_command_queue_families cl_intel_required_subgroup_size "
        "cl_intel_unified_shared_memory cl_intel_planar_yuv cl_khr_pci_bus_info cl_khr_device_uuid",
        {
            **{f"CL_DEVICE_{name}_INTEL": uint(count) for name, count in counts.items()},
            "CL_DEVICE_NUM_THREADS_PER_EU_INTEL": uint(8),
            "CL_DEVICE_IP_VERSION_INTEL": uint(12 << 22 | 55 << 12 | 8),
            "CL_DEVICE_FEATURE_CAPABILITIES_INTEL": 3,
            "CL_DEVICE_QUEUE_FAMILY_PROPERTIES_INTEL": family("ccs", 3, 0, 4) + family("bcs", 2, 0x501, 1),
            "CL_DEVICE_SUB_GROUP_SIZES_INTEL": [8, 16, 32],
            "CL_DEVICE_HOST_MEM_CAPABILITIES_INTEL": 1,
            "CL_DEVICE_DEVICE_MEM_CAPABILITIES_INTEL": 3,
            "CL_DEVICE_PLANAR_YUV_MAX_WIDTH_INTEL": 16384,
            "CL_DEVICE_PLANAR_YUV_MAX_HEIGHT_INTEL": 16128,
            "CL_DEVICE_PCI_BUS_INFO_KHR": uint(1, 3, 0, 2),
            "CL_DEVICE_UUID_KHR": bytes(range(16)),
            "CL_DEVICE_GLOBAL_MEM_SIZE": 16 << 30,
            "CL_DEVICE_MAX_MEM_ALLOC_SIZE": (4 << 30) - 8192,
        },
    )
    assert {name: gpu["properties"][f"CL_DEVICE_{name}_INTEL"] for name in counts} == counts
    assert gpu["properties"]["CL_DEVICE_QUEUE_FAMILY_PROPERTIES_INTEL"] == ["ccs:4:0x3:0x0", "bcs:1:0x2:0x501"]
    for shown in ("IP version 12.55.8", "Features DP4A, DPAS", "4 x ccs (out of order, profiling; every command)"):
        assert shown in text
    assert "-cl-intel-greater-than-4GB-buffer-required" in findings_of(gpu, "intel-large-buffers")[0]["advice"]
    [refused] = findings_of(gpu, "query-failed", "CL_DEVICE_SHARED_SYSTEM_MEM_CAPABILITIES_INTEL")
    assert refused["severity"] == "note"


def test_arm_and_qualcomm_queries(machine):
    gpu, text = vendor_gpu(
        machine,
        "Mobile",
        "cl_arm_core_id cl_arm_job_slot_selection cl_arm_scheduling_controls cl_arm_shared_virtual_memory "
        "cl_arm_controlled_kernel_termination cl_qcom_ext_host_ptr",
        {
            "CL_DEVICE_COMPUTE_UNITS_BITFIELD_ARM": 0x50005,
            "CL_DEVICE_JOB_SLOTS_ARM": uint(5),
            "CL_DEVICE_SCHEDULING_CONTROLS_CAPABILITIES_ARM": 0x13,
            "CL_DEVICE_SUPPORTED_REGISTER_ALLOCATIONS_ARM": uint(32, 64),
            "CL_DEVICE_MAX_WARP_COUNT_ARM": uint(48),
            "CL_DEVICE_SVM_CAPABILITIES_ARM": 3,
            "CL_DEVICE_CONTROLLED_TERMINATION_CAPABILITIES_ARM": 5,
            "CL_DEVICE_PAGE_SIZE_QCOM": 4096,
            "CL_DEVICE_EXT_MEM_PADDING_IN_BYTES_QCOM": 64,
        },
    )
    assert gpu["properties"]["CL_DEVICE_SUPPORTED_REGISTER_ALLOCATIONS_ARM"] == [32, 64]
    assert "Controlled termination success, query" in text and "Page size 4,096 bytes (4 KiB)" in text
