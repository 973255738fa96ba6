"""Plays one seed's calls on Java and on Skep, step by step."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from random import Random

from differential.calls import Call, Kind, Outcome
from differential.compare import Delta, brief, compare_outcomes, compare_values
from differential.differences import Difference, explanation_of
from differential.draw import Draw, Lacks
from differential.side import Side
from differential.values import plain
from differential.world import World

_MOST_PREPARATIONS = 12


@dataclass
class Step:
    seed: int
    number: int
    kind: Kind
    twist: str | None
    call: Call
    java: Outcome
    skep: Outcome
    mismatches: list[Delta] = field(default_factory=list)
    deliberate: set[Difference] = field(default_factory=set)

    def __str__(self) -> str:
        twist = f", {self.twist}" if self.twist else ""
        args = ", ".join(brief(plain(arg), 1500) for arg in self.call.args)
        lines = [f"seed {self.seed}, step {self.number}: {self.kind}{twist}", f"  sent: {args}"]
        lines += [f"  after writing {location}" for location in self.call.files]
        for side, outcome in (("java", self.java), ("skep", self.skep)):
            if outcome.error:
                lines.append(f"  {side} raised {outcome.error}: {brief(outcome.message)}")
        lines += [f"  {delta}" for delta in self.mismatches[:8]]
        if len(self.mismatches) > 8:
            lines.append(f"  and {len(self.mismatches) - 8} more")
        return "\n".join(lines)


def play(
    seed: int, kinds: Sequence[Kind], java: Side, skep: Side, only: re.Pattern | str = ""
) -> Iterator[Step]:
    """Yields every step, mismatches included. After a fork it goes on with new databases.

    Kinds that do not match `only` are played just to prepare for those that do.
    """
    wanted = [kind for kind in kinds if re.search(only, str(kind))]
    return _Sequence(seed, kinds, java, skep).steps(wanted)


class _Sequence:
    def __init__(self, seed: int, kinds: Sequence[Kind], java: Side, skep: Side):
        self._seed = seed
        self._kinds = kinds
        self._java = java
        self._skep = skep
        self._random = Random(seed)
        self._count = 0
        self._start_afresh()

    def steps(self, wanted: Sequence[Kind]) -> Iterator[Step]:
        for kind, twist in self._deck(wanted):
            for _ in range(_MOST_PREPARATIONS):
                step, was_preparation = self._play_towards(kind, twist)
                yield step
                self._out_of_step |= bool(step.mismatches and step.call.probes)
                if any(difference.forks for difference in step.deliberate):
                    self._start_afresh()
                if not was_preparation:
                    break
            # Not sooner, or a mismatch in every preparation would keep the call from being made.
            if self._out_of_step:
                self._start_afresh()

    def _start_afresh(self) -> None:
        self._world = World()
        self._out_of_step = False
        self._reported_files: set[Delta] = set()
        self._java.start_afresh()
        self._skep.start_afresh()

    def _deck(self, kinds: Sequence[Kind]) -> list[tuple[Kind, str | None]]:
        """Shuffled rather than sampled, so that every seed reaches every kind."""
        cards = []
        for kind in kinds:
            others = kind.faults[1:] + kind.oddities
            twists = [None] * kind.weight + list(kind.faults[:1])
            twists += self._random.sample(others, min(len(others), 1 + len(others) // 3))
            cards += [(kind, twist) for twist in twists]
        self._random.shuffle(cards)
        return cards

    def _play_towards(self, kind: Kind, twist: str | None) -> tuple[Step, bool]:
        """Plays the call, or else one that makes something it lacks."""
        try:
            call = kind.make(Draw(self._random, self._world, kind.method, twist))
        except Lacks as lacks:
            makers = [other for other in self._kinds if other.operation == lacks.operation]
            return self._play_towards(self._random.choice(makers), lacks.twist)[0], True
        return self._play(kind, twist, call), False

    def _play(self, kind: Kind, twist: str | None, call: Call) -> Step:
        if call.probes and self._world.locations() and self._random.random() < 0.3:
            draw = Draw(self._random, self._world, call.method, None)
            call.files |= draw.data_file(draw.one(*self._world.locations()))
        deltas = [
            delta for early in call.preparations for delta in self._send(early.method, early)[2]
        ]
        java, skep, own_deltas = self._send("reply", call)
        deltas += own_deltas
        for probe in call.probes:
            deltas += self._send(probe.method, probe)[2]
        files = set(compare_values("files", self._java.tree(), self._skep.tree()))
        deltas += sorted(files - self._reported_files, key=lambda delta: delta.path)
        self._reported_files = files
        if call.probes:
            self._world.last_write = None if java.error else call

        self._count += 1
        step = Step(self._seed, self._count, kind, twist, call, java, skep)
        for delta in deltas:
            if difference := explanation_of(step, delta):
                step.deliberate.add(difference)
            else:
                step.mismatches.append(delta)
        return step

    def _send(self, source: str, call: Call) -> tuple[Outcome, Outcome, list[Delta]]:
        try:
            java, skep = self._java.send(call), self._skep.send(call)
        except Exception as error:
            error.add_note(f"seed {self._seed}, step {self._count + 1}: {call.method}{call.args}")
            raise
        call.learn(self._world, java.value)
        return java, skep, list(compare_outcomes(source, call, java, skep))
