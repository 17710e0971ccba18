"""The same call under changes that should not matter."""

import contextlib
import functools
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import numpy as np

from ..analysis.calls import Call, defaults
from ..analysis.declaration import Alternative, analysis_of, declaration
from ..analysis.settings import other_settings, setting_of, under
from ..errors import BadInput
from ..ports.base.random import LARGEST_SEED
from ..runtime.checks import Ints

# Those of R's settings that lose nothing either way.
_NOUNS = {"collation": "collation", "sample_kind": "sampler"}


class Variation(NamedTuple):
    """A call to run in place of the original."""

    kind: str
    name: str
    call: Call
    order: Ints | None = None  # If the rows were shuffled, the original row at each place.


def variations(call: Call, n_rows: int, repeats: int) -> Iterator[Variation]:
    """Each change that applies to `call`; the random ones `repeats` times."""
    analysis, numbers = analysis_of(call), range(1, repeats + 1)
    if (seeding := analysis.seed_argument(call)) in call.settings:
        given = call.settings[seeding]
        first, step = int(given) if np.isscalar(given) else 0, analysis.seed_step(call)  # type: ignore[arg-type]
        sampler = setting_of(call, "sample_kind")
        for seed in ((first + step * number) % LARGEST_SEED for number in numbers):
            reseeded = call.changed(**{seeding: seed}).rebuilt(sample_kind=sampler)
            yield Variation("other seeds", f"seed {seed}", reseeded)
    for name, value in other_settings(call).items():
        if noun := _NOUNS.get(name):
            with contextlib.suppress(BadInput):  # ICU's order may need a library that is absent.
                yield Variation(f"other {noun}", f"{noun} {value}", under(call, **{name: value}))
    kind = analysis.kind_of(call)
    if kind.shuffled and all(call.settings[name] is None for name in analysis.row_arguments):
        for number in numbers:
            order = np.random.default_rng(number).permutation(n_rows)
            yield Variation("shuffled rows", f"shuffle {number}", kind.shuffled(call, order), order)
    for number in numbers:
        if kind.noisy and (noisy := kind.noisy(call, number)):
            yield Variation("rounding noise", f"noise {number}", noisy)


def alternatives(call: Call) -> Iterator[Alternative]:
    """What another analyst might have chosen, at each step from the table to the clusters."""
    for place, link in enumerate(call.chain):
        for kind, name, make in _at_one_step(link):
            yield Alternative(kind, name, functools.partial(_relinked, call, place, make))


def _at_one_step(call: Call) -> Iterator[Alternative]:
    analysis = analysis_of(call)
    yield from analysis.kind_of(call).alternatives(call)
    # A method that is passed as an argument gets its own options through the call.
    methods = filter(None, map(declaration, call.settings.values()))
    for owner in (analysis, *methods):
        for argument, (kind, values) in owner.choices.items():
            current: Any = call.settings.get(argument, defaults(owner.function).get(argument))
            for value in values:
                if np.ndim(current) or value != current:
                    changed = functools.partial(call.changed, **{argument: value})
                    yield Alternative(kind, f"{argument} {value}", changed)


def _relinked(call: Call, place: int, make: Callable[[], Call]) -> Call:
    return call.with_link(place, make())
