"""The gate lists a loss once, and offers one waiver for each cause."""

import json
import re

from saved_reports import Saved, check, clprobe, outcome  # noqa: F401


def mine(result):
    return Saved().with_cases("mine", a=result, b=result, c="works")


def offered(result):
    return re.findall(r'\[\[waive]]\n(?: +\w+ = ".*"\n)+', result.stderr)


def test_one_waiver_accepts_a_new_fault_in_all_its_cases(check):  # noqa: F811
    result = check(mine("broken"), baseline=mine("works"))
    assert outcome(result) == (1, ["feature-broken"]) and "Worse than the baseline" in result.stderr
    [waiver] = offered(result)
    result = check(mine("broken"), baseline=mine("works"), policy=waiver)
    assert outcome(result) == (0, [])
    assert "feature-lost" not in {each["finding"] for each in json.loads(result.stdout)["gate"]["checks"]}
    other = re.sub(r'cause = ".*"', 'cause = "another"', waiver)
    assert outcome(check(mine("broken"), baseline=mine("works"), policy=other)) == (1, ["feature-broken"])


def test_a_waiver_without_a_cause_does_not_excuse_a_loss(check):  # noqa: F811
    def waiver(finding):
        return f'[[waive]]\nfinding = "{finding}"\nreason = "r"\n'

    def against_baseline(policy):
        return outcome(check(mine("broken"), baseline=mine("works"), policy=policy))

    assert against_baseline(waiver("feature-broken")) == (1, ["feature-lost"])
    assert against_baseline(waiver("feature-lost")) == (1, ["feature-broken"])
    tidy = 'severity.waiver-unused = "error"\n'
    assert against_baseline(tidy + waiver("feature-broken") + waiver("feature-lost")) == (0, [])


def test_a_feature_that_is_gone_needs_one_waiver(check):  # noqa: F811
    result = check(mine("unsupported"), baseline=mine("works"))
    assert outcome(result) == (1, ["feature-lost"])
    [waiver] = offered(result)
    assert outcome(check(mine("unsupported"), baseline=mine("works"), policy=waiver)) == (0, [])
