"""A few rounds of gate_laws.py."""

import pytest
from gate_laws import FIRST_SEED, ROUNDS, Round


@pytest.mark.parametrize("seed", range(FIRST_SEED, FIRST_SEED + ROUNDS))
def test_what_got_worse_never_passes_and_what_did_not_does(machine, seed):
    planted, code = Round(seed, machine).play()
    assert (code == 0) == (planted == "nothing_struck")
