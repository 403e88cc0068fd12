import pytest
from machine import BUILD, Machine


@pytest.fixture
def machine(tmp_path):
    """A machine with no driver yet. Drivers keep their compiled kernels between tests."""
    yield Machine(tmp_path, BUILD / "driver-cache")
    # A worker that a sanitizer ends would otherwise pass for a driver that crashed.
    assert [log.read_text() for log in tmp_path.glob("sanitizer.*")] == []
