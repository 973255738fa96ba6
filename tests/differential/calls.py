"""A call, its outcome, and the kinds of call that a sequence draws from."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

# Calls are written with these two stand-ins, and each side substitutes its own.
WAREHOUSE = "/WAREHOUSE"
SCOPE = "scope"  # starts every database name


@dataclass(frozen=True)
class Outcome:
    value: Any = None
    error: str | None = None  # the exception's type
    message: str = ""


@dataclass
class Call:
    method: str
    args: tuple
    # Reads that show what this call changed. They are compared too. Only writes have them.
    probes: Sequence["Call"] = ()
    # Calls that must come just before it, and are compared too.
    preparations: Sequence["Call"] = ()
    # Data files put on both sides first: size by location.
    files: dict[str, int] = field(default_factory=dict)
    # Applied to both plain replies, to remove what the protocol leaves open, such as order.
    shape: Callable[[Any], Any] = lambda reply: reply
    # Given the world and Java's reply (None after an error), records what now exists.
    learn: Callable[[Any, Any], None] = lambda world, reply: None
    # What the call is about, whatever its form, for the deliberate differences to recognise it.
    about: dict[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Kind:
    """One operation in one of its forms."""

    make: Callable[[Any], Call]
    method: str
    faults: tuple[str, ...]
    oddities: tuple[str, ...]
    weight: int

    @property
    def operation(self) -> str:
        return self.make.__name__

    def __str__(self) -> str:
        same = self.operation == self.method
        return self.method if same else f"{self.method} ({self.operation})"


def operation(
    *methods: str,
    faults: Sequence[str] = (),
    oddities: Sequence[str] = (),
    never_refused: Sequence[str] = (),
    weight: int = 2,
):
    """Marks a function from a Draw to a Call as the maker of these methods' calls.

    Faults and oddities, together twists, name what a call may get wrong. The maker reads its
    twist from `draw.twist`. Java refuses a fault, except in the methods that are `never_refused`,
    while it may accept an oddity. A sequence plays each method `weight` times straight, once
    with the first fault, and then with a sample of the other twists.
    """

    def kind(make, method):
        if method in never_refused:
            return Kind(make, method, (), (*faults, *oddities), weight)
        return Kind(make, method, tuple(faults), tuple(oddities), weight)

    def mark(make):
        make.kinds = [kind(make, method) for method in methods]
        return make

    return mark


def kinds_in(module) -> list[Kind]:
    own = [
        item for item in vars(module).values() if getattr(item, "__module__", "") == module.__name__
    ]
    return [kind for item in own for kind in getattr(item, "kinds", ())]
