"""What some tests need of the machine that runs them."""

import pytest
from machine import DRIVERS, SANITIZED

needs_address_space = pytest.mark.skipif(SANITIZED, reason="the address sanitizer maps terabytes")


def with_driver(name, *values):
    """A test's parameters, the first of which is a driver that may be absent."""
    absent = pytest.mark.skipif(name not in DRIVERS, reason=f"{name} is absent: scripts/conda-drivers installs it")
    return pytest.param(name, *values, marks=absent)
