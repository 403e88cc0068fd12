import inspect

import pytest
from machine import BUILD, Machine

# The quick suite leaves out these files, which compile many kernels, wait out deadlines or need more
# than Debian's drivers. A single test elsewhere can be marked `slow`.
SLOW_FILES = """
    bench blame cases check_laws check_live compiler deep drivers features html info_clinfo install
    kernel kernel_answers kernel_causes kernel_elsewhere
    limits real_drivers record replay repro spoilt_results stress watch_answers workers
""".split()


def pytest_configure(config):
    config.addinivalue_line("markers", "slow: only scripts/test --all runs it")
    config.addinivalue_line("markers", "vendors: it runs on Intel's or AMD's GPU driver")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        on_vendor = "on_gpu(" in inspect.getsource(item.function)
        if on_vendor:
            item.add_marker("vendors")
        if on_vendor or item.path.stem.removeprefix("test_") in SLOW_FILES:
            item.add_marker("slow")


@pytest.fixture
def machine(tmp_path):
    """A machine with no driver yet. Drivers keep their compiled kernels between tests."""
    yield Machine(tmp_path, BUILD / "driver-cache")
    # A worker that a sanitizer ends would otherwise pass for a driver that crashed.
    assert [log.read_text() for log in tmp_path.glob("sanitizer.*")] == []
