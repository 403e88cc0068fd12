import subprocess
import sys

import pytest
from windows_machine import BUILD, ROOT, WindowsMachine, environment

sys.path.append(str(ROOT / "tests/e2e"))  # for made_recordings


@pytest.fixture(scope="session")
def wine_server():
    """Wine's own services start first, or they would inherit a test's pipes and hold them open."""
    quiet = {"env": environment(), "stdin": subprocess.DEVNULL, "stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    (BUILD / "wine").mkdir(exist_ok=True)
    subprocess.run(["wineserver", "--persistent"], check=True, **quiet)
    try:
        subprocess.run(["wine", "wineboot"], check=True, **quiet)
        yield
    finally:
        subprocess.run(["wineserver", "--kill"], check=False, **quiet)


@pytest.fixture
def windows(wine_server, tmp_path):
    """A machine with an empty registry. There is one registry, so tests cannot run in parallel."""
    machine = WindowsMachine(tmp_path)
    yield machine
    machine.clear_registry()
