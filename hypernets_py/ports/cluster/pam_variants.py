"""The options of ``pam`` that say where its search starts, and which search it is."""

from collections.abc import Sequence

import numpy as np

from ...errors import BadInput
from ...runtime.checks import Floats, Ints, whole, wholes
from ..base.arguments import full_name
from ..base.random import Seed, as_generator
from .fast_swaps import eager_swaps, fast_swaps
from .medoids import require_fewer_than_rows

VARIANTS = ("original", "o_1", "o_2", "f_3", "f_4", "f_5", "faster")  # By their `pamonce`.


def search_number(variant: str | None, pamonce: bool | int) -> int:
    """The number of the variant, which either argument may give."""
    number = int(pamonce) if isinstance(pamonce, bool) else whole("pamonce", pamonce, 0, 6)
    if variant is None:
        return number
    named = VARIANTS.index(full_name("variant", variant, VARIANTS))
    if number not in (0, named):
        raise BadInput("`variant` and `pamonce` name different searches; give only one.")
    return named


def random_starts(n: int, k: int, nstart: int | None, seed: Seed) -> list[Ints | None]:
    """The medoids of each start, drawn as R draws them."""
    require_fewer_than_rows(k, n)
    generator = as_generator(seed)
    return [generator.draw(n, k) for _ in range(1 if nstart is None else whole("nstart", nstart))]


def given_start(medoids: Sequence[int], k: int, n: int) -> Ints:
    """The user's `medoids`, from 0."""
    start = np.array(wholes("medoids", medoids, 1, n)) - 1
    if len(start) != k or len(set(start)) != k:
        raise BadInput(f"`medoids` must be {k} different row numbers, one for each cluster.")
    return start


def faster_search(distances: Floats, start: Ints, search: int) -> Ints:
    """The medoids at which a variant from "f_3" on ends."""
    if VARIANTS[search] == "faster":
        return eager_swaps(distances, start)
    return fast_swaps(distances, start, several=search > 3)
