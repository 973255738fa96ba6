"""Checks that a run was worth something: that its calls both worked and failed."""

from collections.abc import Sequence

from differential.calls import Kind
from differential.sequence import Step


def share_of_successes(steps: Sequence[Step]) -> float:
    return sum(step.java.error is None for step in steps) / len(steps)


def gaps(kinds: Sequence[Kind], steps: Sequence[Step]) -> list[str]:
    """Kinds that Java never accepted, or never refused. One without faults cannot be refused."""
    accepted = {step.kind for step in steps if not step.java.error}
    refused = {step.kind for step in steps if step.java.error}
    return [
        *(f"{kind} never succeeded" for kind in kinds if kind not in accepted),
        *(f"{kind} never failed" for kind in kinds if kind.faults and kind not in refused),
    ]
