"""Where the Khronos loader differs from ocl-icd, on a stand-in that reads the variables as it does."""

import subprocess

import pytest
from machine import devices_of, findings_of

LOADER = r"""
#include <dirent.h>
#include <dlfcn.h>
#include <stdlib.h>

static void *real(const char *name) { return dlsym(dlopen(REAL, RTLD_LAZY | RTLD_DEEPBIND), name); }

int clGetPlatformIDs(unsigned room, void *ids, unsigned *count) {
  if (getenv("LAYER")) dlopen(getenv("LAYER"), RTLD_LAZY);
  if (!getenv("OCL_ICD_FILENAMES") && !opendir(getenv("OCL_ICD_VENDORS"))) return -1001;
  return ((int (*)())real("clGetPlatformIDs"))(room, ids, count);
}

#define FORWARD(name) \
  int name(long a, long b, long c, long d, long e) { return ((int (*)())real(#name))(a, b, c, d, e); }
FORWARD(clGetPlatformInfo) FORWARD(clGetDeviceIDs) FORWARD(clGetDeviceInfo)
"""


def build(machine, library, source, *options):
    command = ["cc", "-w", "-shared", "-fPIC", *options, "-xc", "-", "-o", machine.folder / library]
    subprocess.run(command, input=source, text=True, check=True)


@pytest.fixture
def khronos(machine):
    real = subprocess.check_output(["cc", "-print-file-name=libOpenCL.so.1"], text=True).strip()
    build(machine, "libOpenCL.so.1", LOADER, f'-DREAL="{real}"')
    machine.add("pocl").env["LD_LIBRARY_PATH"] = str(machine.folder)
    return machine


@pytest.mark.parametrize("named", ["vendors/pocl.icd", "libpocl.so.2"])
def test_a_file_where_the_loader_wants_a_folder_is_no_conflict(khronos, named):
    khronos.env["OCL_ICD_VENDORS"] = named
    report = khronos.report("info")
    [finding] = findings_of(report, subject="libpocl.so.2")
    assert finding["id"] == "driver-ignored" and "OCL_ICD_VENDORS only for a folder" in finding["message"]
    assert len(devices_of(report)) == 1


def test_a_layer_with_only_the_newer_entry_point_is_listed(khronos):
    build(khronos, "liblayer.so", "int clInitLayerWithProperties(void) { return 0; }")
    khronos.env["LAYER"] = "liblayer.so"
    report = khronos.report("info")
    assert [layer.rsplit("/")[-1] for layer in report["host"]["layers"]] == ["liblayer.so"]
    assert findings_of(report, subject="libpocl.so.2") == []
