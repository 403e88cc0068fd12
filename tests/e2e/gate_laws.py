"""Plants random faults in the lying driver, and holds the gate to its laws.

1. An unchanged machine passes its own baseline, unless one of its devices is dead.
2. Whatever got worse fails the gate or leaves it undecided.

Both must hold for a baseline with faults of its own, after an edit of the user's probe file, and for a
baseline as an earlier release would have saved it.

    python3 tests/e2e/gate_laws.py --rounds 1000 --jobs 16

A round depends only on its seed. CLPROBE_ROUNDS and CLPROBE_FIRST_SEED set the defaults, here and
in test_check_laws.py.
"""

import argparse
import json
import os
import random
import sys
import tempfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path

from machine import BUILD, CPU, GPU, KIB, MIB, Machine, by_probe, cue, device, devices_of, fault

ROUNDS = int(os.environ.get("CLPROBE_ROUNDS", "4"))
FIRST_SEED = int(os.environ.get("CLPROBE_FIRST_SEED", "1"))

# Each limit's query, a small figure, and the sizes above which a fault may strike.
LIMITS = {
    "work-group": ("CL_DEVICE_MAX_WORK_GROUP_SIZE", 128, [64, 72, 96, 127]),
    "local-memory": ("CL_DEVICE_LOCAL_MEM_SIZE", 64 * KIB, [4 * KIB, 20_000, 40_000, 64 * KIB - 4]),
    "constant-buffer": ("CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE", 128 * KIB, [8 * KIB, 64 * KIB, 128 * KIB - 4]),
    "allocation": ("CL_DEVICE_MAX_MEM_ALLOC_SIZE", 32 * MIB, [2 * MIB, 6 * MIB, 12 * MIB, 24 * MIB]),
    "image2d-width": ("CL_DEVICE_IMAGE2D_MAX_WIDTH", 16384, [100, 4096, 16383]),
}
FEATURES = ["fp64", "fp-fma", "atomics-32", "images", "long-loop", "large-global-id", "many-groups"]
EXTENSIONS = "cl_khr_byte_addressable_store cl_khr_global_int32_base_atomics cl_khr_fp64 cl_acme_one cl_acme_two"
REFUSALS = [{"action": "error", "code": code} for code in (-4, -5, -6, -54)]
WRONG_RESULTS = [{"action": "wrong-data"}, {"action": "skip"}]
# The audit tries again after -4 and -6, since a shortage of memory can pass.
CHANCE_FAULTS = [{"action": "error", "code": -5}, {"action": "error", "code": -54}, *WRONG_RESULTS]
MISCOMPILED = {"fp-fma": {"fma(": "clamp("}, "atomics-32": {"atomic_add(": "atomic_sub("}}
CRASH = {"action": "crash"}
DEATHS = [fault("skip"), fault("wrong-data"), fault("error", at="build", code=-11)]

# The user's probe has three subjects, each of which the driver can get wrong on its own.
OWN_PROBE = """// probe: own
// case: three
// names: add_sat hadd mul24
// global: 1
// in: int 200 100
// out: int 300 150 20000
__kernel void three(__global const int *in, __global int *out) {
  out[0] = add_sat(in[0], in[1]);
  out[1] = hadd(in[0], in[1]);
  out[2] = mul24(in[0], in[1]);
}
"""
OWN_SUBJECTS = {"= add_sat(": "= min(", "= hadd(": "= min(", "= mul24(": "= min("}
SECOND_CASE = "// row: second; int a = 5; a + 1; int {}\n"
# Groups of 7 are among the sizes that the search tries on its way up.
HOLE = {"measure": "work-group", "above": 6, "up_to": 7}


def as_an_earlier_release(value):
    """Takes from a short baseline what releases before this one did not record."""
    if isinstance(value, list):
        return [as_an_earlier_release(each) for each in value]
    if not isinstance(value, dict):
        return value
    later = ("mismatches", "above_failure", "memory_budget", "run_last")
    return {
        key: each // 2 + 2 if key.endswith("revision") else as_an_earlier_release(each)
        for key, each in value.items()
        if key not in later
    }


@dataclass
class Card:
    name: str
    info: dict
    faults: list = field(default_factory=list)
    rewrite: dict = field(default_factory=dict)

    def script(self):
        return device({"CL_DEVICE_NAME": self.name, **self.info}, self.faults, rewrite=self.rewrite)


class Round:
    def __init__(self, seed, machine):
        self.seed = seed
        self.random = random.Random(seed)
        self.machine = machine
        self.limits = self.random.sample(sorted(LIMITS), 2)
        self.probes = [*self.limits, self.random.choice(FEATURES)]
        self.own_probe = OWN_PROBE + SECOND_CASE.format(6) if self.random.random() < 0.6 else ""
        self.is_upgrade = self.random.random() < 0.25
        self.cards = [self.new_card(f"Card {n}") for n in range(self.random.choice([1, 1, 1, 2]))]
        self.cues = {}
        self.policy = ""
        self.story = [f"probes {self.probes}"]

    def new_card(self, name):
        info = {query: figure for query, figure, _ in LIMITS.values()}
        info.update(CL_DEVICE_TYPE=self.random.choice([CPU, GPU]), CL_DEVICE_EXTENSIONS=EXTENSIONS)
        card = Card(name, info)
        for probe in self.limits:
            if probe == "work-group" and self.random.random() < 0.5:
                card.faults.append({**self.random.choice(CHANCE_FAULTS), **HOLE})
            elif self.random.random() < 0.4:
                # A crash stops a GPU, and the faults that it hid from the baseline would then be new.
                kinds = REFUSALS + WRONG_RESULTS + ([CRASH] if info["CL_DEVICE_TYPE"] == CPU else [])
                card.faults.append(self.limit_fault(probe, self.random.choice(LIMITS[probe][2]), kinds))
        known = self.random.choice([*OWN_SUBJECTS, "an error", None]) if self.own_probe else None
        if known == "an error":
            card.faults.append(fault("error", matching="three", code=-5))
        elif known:
            card.rewrite[known] = OWN_SUBJECTS[known]
        return card

    def limit_fault(self, probe, above, kinds):
        return {**self.random.choice(kinds), "measure": probe, "above": above}

    def run(self, command, *arguments, status=None):
        self.machine.add_liar(*(card.script() for card in self.cards), **self.cues)
        options = ["--probe", ",".join(self.probes), "--timeout", "120"]
        if command == "audit" or self.is_upgrade:  # otherwise the baseline carries it
            options += ["--memory-budget", "128MiB"]
        if self.own_probe:
            (self.machine.folder / "own.cl").write_text(self.own_probe)
            options += ["--probe-file", "own.cl", "--probe", "own"]
        return self.machine.run(command, *options, *arguments, status=status)

    def record(self):
        self.run("audit", "-o", "full.json", status=0)
        self.recorded = devices_of(json.loads((self.machine.folder / "full.json").read_text()))
        self.baseline = self.random.choice(["full.json", "short.json"])
        self.machine.run("check", "full.json", "--save-baseline", "short.json")
        if self.is_upgrade:
            self.baseline = "old.json"
            short = json.loads((self.machine.folder / "short.json").read_text())
            (self.machine.folder / "old.json").write_text(json.dumps(as_an_earlier_release(short)))
        self.story.append(f"{self.baseline} of {[(card.name, card.faults, card.rewrite) for card in self.cards]}")

    def check(self, *allowed):
        policy = []
        if self.policy:
            (self.machine.folder / "policy.toml").write_text(self.policy)
            policy = ["--policy", "policy.toml"]
        done = self.run("check", "--baseline", self.baseline, *policy, "--seed", self.random.randrange(1, 1000))
        story = "\n".join(self.story)
        assert done.returncode in allowed, f"exit {done.returncode}\n{story}\n{done.stdout[-2500:]}{done.stderr}"
        return done.returncode

    def struck_kernels(self):
        return {each["kernel"] for each in self.machine.launches() if each["action"]}

    def results_of(self, card):
        [recorded] = [each for each in self.recorded if each["name"] == card.name]
        return by_probe(recorded["limits"] + recorded["features"])

    def limit_of(self, card):
        """One of the round's limit probes, with its result in the baseline."""
        probe = self.random.choice(self.limits)
        return probe, self.results_of(card)[probe]

    # Each of these makes the card worse than its baseline and says how, or returns None if it cannot.

    def smaller_limit(self, card):
        probe, result = self.limit_of(card)
        # Sizes that follow the machine's memory may fall by an eighth.
        room = (result["works"] or 0) * (0.8 if probe == "allocation" else 1)
        sizes = [size for size in LIMITS[probe][2] if size < room]
        if not sizes:
            return None
        card.faults.insert(0, self.limit_fault(probe, self.random.choice(sizes), [*REFUSALS, *WRONG_RESULTS, CRASH]))
        return card.faults[0]

    def worse_failure(self, card):
        probe, result = self.limit_of(card)
        if result["verdict"] != "below" or result["failure"]["kind"] == "crash":
            return None
        kinds = [CRASH, *(WRONG_RESULTS if result["failure"]["kind"] == "error" else [])]
        card.faults.insert(0, self.limit_fault(probe, result["works"], kinds))
        return card.faults[0]

    def fault_above_a_hole(self, card):
        if not any(each.get("up_to") for each in card.faults):
            return None
        # An old baseline shows only the kind of its failure.
        kinds = [CRASH] if self.is_upgrade else [*CHANCE_FAULTS, CRASH]
        card.faults.append(self.limit_fault("work-group", 64, kinds))
        return card.faults[-1]

    def own_case(self, card):
        return self.results_of(card)["own"]["cases"][0] if self.own_probe else None

    def another_subject(self, card):
        case = self.own_case(card)
        if case is None or case["failure"] and (case["failure"]["kind"] == "error" or self.is_upgrade):
            return None
        subject = self.random.choice(sorted(OWN_SUBJECTS.keys() - card.rewrite.keys()))
        card.rewrite[subject] = OWN_SUBJECTS[subject]
        return card.rewrite

    def another_kind(self, card):
        case = self.own_case(card)
        if case is None or not case["failure"]:
            return None
        other = WRONG_RESULTS[0] if case["failure"]["kind"] == "error" else CHANCE_FAULTS[0]
        card.faults.insert(0, {**self.random.choice([other, CRASH]), "matching": "three"})
        return card.faults[0]

    def new_failing_case(self, _card):
        if not self.own_probe:
            return None
        self.own_probe += SECOND_CASE.replace("second", "third").format(7)
        return "own/third"

    def deleted_case(self, _card):
        if not self.own_probe:
            return None
        self.own_probe = self.own_probe.replace(SECOND_CASE.format(6), "")
        return "own/second"

    def lower_figure(self, card):
        probe, result = self.limit_of(card)
        if result["verdict"] != "verified":
            return None
        query, figure, _ = LIMITS[probe]
        card.info[query] = figure * self.random.choice([2, 3]) // 4
        return query, card.info[query]

    def broken_kernel(self, card):
        # The smoke kernel is among the launches only as a control: no round asks for its probe.
        kernels = sorted({each["kernel"] for each in self.machine.launches()} - self.struck_kernels())
        kernels = [name for name in kernels if "smoke" not in name and "three" not in name]
        if not kernels or len(self.cards) > 1:  # the journal does not tell the cards apart
            return None
        kind = self.random.choice([*REFUSALS, *WRONG_RESULTS, CRASH])
        card.faults.insert(0, {**kind, "matching": self.random.choice(kernels)})
        return card.faults[0]

    def miscompiled_builtin(self, card):
        probe = self.probes[-1]
        if probe not in MISCOMPILED or self.results_of(card)[probe]["result"] != "works":
            return None
        card.rewrite.update(MISCOMPILED[probe])
        return card.rewrite

    def hole_at_required_size(self, card):
        probe, result = self.limit_of(card)
        if result["verdict"] != "verified":
            return None
        need = LIMITS[probe][2][1]
        self.policy = f"[[require]]\ndevice = '{card.name}'\nlimits.{probe} = {need}"
        card.faults.insert(0, {**self.limit_fault(probe, need - 1, [*REFUSALS, *WRONG_RESULTS, CRASH]), "up_to": need})
        return card.faults[0]

    def random_failures(self, card):
        if len(self.cards) > 1 or card.faults or card.rewrite:  # so that the journal shows whether one struck
            return None
        self.machine.journal.unlink()
        card.faults.append({**self.random.choice(CHANCE_FAULTS), "chance": 0.15, "seed": self.seed})
        return card.faults[0]

    def lost_extension(self, card):
        name = self.random.choice(EXTENSIONS.split())
        card.info["CL_DEVICE_EXTENSIONS"] = EXTENSIONS.replace(name, "")
        return name

    def new_violation(self, card):
        query, value = self.random.choice(
            [("CL_DEVICE_PRINTF_BUFFER_SIZE", KIB), ("CL_DEVICE_NATIVE_VECTOR_WIDTH_HALF", 4), ("CL_DEVICE_MAX_SAMPLERS", 1)]
        )
        card.info[query] = value
        return query, value

    def lost_device(self, card):
        if len(self.cards) == 1:
            return None
        self.cards.remove(card)
        return card.name

    def dead_device(self, card):
        card.faults.insert(0, self.random.choice(DEATHS))
        return card.faults[0]

    def dead_driver(self, _card):
        self.cues = {self.random.choice(["on_list", "on_devices"]): cue(self.random.choice(["crash", "error"]))}
        return self.cues

    def worsen(self):
        ways = [self.smaller_limit] * 4 + [self.worse_failure, self.broken_kernel, self.miscompiled_builtin] * 3
        ways += [self.random_failures, self.another_subject, self.another_kind] * 4 + [self.fault_above_a_hole] * 12
        ways += [self.new_failing_case, self.deleted_case]
        ways += [self.lower_figure, self.lost_device, self.hole_at_required_size] * 2
        ways += [self.lost_extension, self.new_violation, self.dead_device, self.dead_driver]
        while True:
            way, card = self.random.choice(ways), self.random.choice(self.cards)
            if (how := way(card)) is not None:
                self.story.append(f"then {way.__name__} on {card.name}: {how}")
                return way.__name__

    def play(self):
        """Returns what was planted, and the gate's exit code for it."""
        if self.random.random() < 0.08:
            self.dead_device(self.random.choice(self.cards))
            self.record()
            return "dead_baseline", self.check(1, 4)
        self.record()
        self.random.shuffle(self.cards)
        if self.own_probe and self.random.random() < 0.5:
            self.own_probe = self.own_probe.replace("in[", "given[").replace("*in", "*given")
            self.story.append("own.cl was edited")
        self.check(0)
        way = self.worsen()
        if way == "random_failures":
            code = self.check(0, 1, 4)
            struck = self.struck_kernels()
            assert (code != 0) == bool(struck), "\n".join([f"exit {code}", *self.story])
            return way if struck else "nothing_struck", code
        return way, self.check(*([3] if way == "dead_driver" else [1, 4]))


def play(seed):
    with tempfile.TemporaryDirectory() as folder:
        try:
            return Round(seed, Machine(Path(folder), BUILD / "driver-cache")).play()
        except AssertionError as error:
            print(f"Seed {seed} breaks a law: {error}\n", flush=True)
            return "A LAW WAS BROKEN", None


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--rounds", type=int, default=ROUNDS)
    parser.add_argument("--first-seed", type=int, default=FIRST_SEED)
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    options = parser.parse_args()
    with ThreadPoolExecutor(options.jobs) as pool:
        tally = Counter(pool.map(play, range(options.first_seed, options.first_seed + options.rounds)))
    print(f"{'Planted':24}{'Exit':>5}{'Rounds':>8}")
    for (way, code), count in sorted(tally.items()):
        print(f"{way:24}{'' if code is None else code:>5}{count:8}")
    return int(any(code is None for _, code in tally))


if __name__ == "__main__":
    sys.exit(main())
