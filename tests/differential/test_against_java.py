"""Skep answers like Java. To replay a seed, run in tests/: python -m differential.survey -h"""

import pytest

from differential import coverage, hive2
from differential.calls import kinds_in
from differential.families import all_kinds
from differential.sequence import play

SEEDS = {"sqlite": (1, 2), "postgresql": (3, 4), "mysql": (5, 6)}


def assert_agreement(seeds, kinds, java, skep):
    steps = []
    for seed in seeds:
        for step in play(seed, kinds, java, skep):
            if step.mismatches:
                pytest.fail(str(step), pytrace=False)
            steps.append(step)
    assert coverage.gaps(kinds, steps) == []
    assert coverage.share_of_successes(steps) > 0.5


def test_agrees_with_hive_4(java4, skep, database_kind, side_of):
    assert_agreement(SEEDS[database_kind], all_kinds(), side_of(java4), side_of(skep))


def test_agrees_with_hive_2_on_the_calls_that_hive_4_dropped(java2, skep, database_kind, side_of):
    assert_agreement(SEEDS[database_kind][:1], kinds_in(hive2), side_of(java2), side_of(skep))
