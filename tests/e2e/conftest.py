import pytest
from machine import BUILD, Machine


@pytest.fixture
def machine(tmp_path):
    """A machine with no driver yet. Drivers keep their compiled kernels between tests."""
    return Machine(tmp_path, BUILD / "driver-cache")
