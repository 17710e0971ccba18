"""The same call under changes that should not matter."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ..analysis.calls import Call
from ..analysis.declaration import analysis_of
from ..analysis.settings import other_settings, setting_of, under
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
    if "seed" in call.settings:
        given = call.settings["seed"]
        first, step = int(given) if np.isscalar(given) else 0, analysis.seed_step(call)  # type: ignore[arg-type]
        sampler = setting_of(call, "sample_kind")
        for seed in ((first + step * number) % LARGEST_SEED for number in numbers):
            reseeded = call.changed(seed=seed).rebuilt(sample_kind=sampler)
            yield Variation("other seeds", f"seed {seed}", reseeded)
    for name, value in other_settings(call).items():
        if noun := _NOUNS.get(name):
            yield Variation(f"other {noun}", f"{noun} {value}", under(call, **{name: value}))
    kind = analysis.kind_of(call)
    if kind.shuffled and all(call.settings[name] is None for name in analysis.row_arguments):
        for number in numbers:
            order = np.random.default_rng(number).permutation(n_rows)
            yield Variation("shuffled rows", f"shuffle {number}", kind.shuffled(call, order), order)
    for number in numbers:
        if kind.noisy and (noisy := kind.noisy(call, number)):
            yield Variation("rounding noise", f"noise {number}", noisy)
