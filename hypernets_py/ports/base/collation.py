"""The order in which R sorts text."""

import functools
import re
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from ...errors import BadInput
from ...runtime.checks import Ints

# ICU's root order ranks these by code point, so most English vocabularies need no sort keys.
_SAME_IN_BOTH_ORDERS = re.compile(r"[ '+0-9a-z]*")


def check_collation(collation: Any) -> str:
    """Return `collation` if it is "icu", "C" or a locale that ICU knows."""
    if not isinstance(collation, str) or not (collation in ("icu", "C") or _collator(collation)):
        raise BadInput(
            "`collation` must be 'icu' (R under an English or C.UTF-8 locale), 'C' (code point "
            f"order) or a locale such as 'da_DK', not {collation!r}."
        )
    return collation


@functools.cache
def _collator(collation: str) -> Any:
    import icu

    if collation == "icu":
        return icu.Collator.createInstance(icu.Locale.getRoot())
    locale = icu.Locale(collation.partition(".")[0])
    # ICU falls back to the root order for any name, which would hide a typing error.
    known = locale.getLanguage() in icu.Locale.getISOLanguages()
    return icu.Collator.createInstance(locale) if known else None


def sort_order(names: Sequence[str], collation: str = "icu") -> Ints:
    """R's ``order``, from 0: the positions of `names` in sorted order, ties in given order."""
    keys: list[Any] = list(names)
    plain = collation == "icu" and _SAME_IN_BOTH_ORDERS.fullmatch("".join(keys))
    if not plain and check_collation(collation) != "C":
        keys = list(map(_collator(collation).getSortKey, keys))
    return np.array(sorted(range(len(keys)), key=keys.__getitem__), dtype=np.int64)


def sort_ranks(names: Sequence[str], collation: str = "icu") -> Ints:
    """The place of each name once sorted, from 0."""
    ranks = np.empty(len(names), np.int64)
    ranks[sort_order(names, collation)] = np.arange(len(names))
    return ranks


def sorted_names(names: Iterable[str], collation: str = "icu") -> list[str]:
    """R's ``sort``."""
    names = list(names)
    return [names[position] for position in sort_order(names, collation).tolist()]


def natural_order(labels: Sequence[str], collation: str = "icu") -> Ints:
    """Order distinct labels by the numbers in them ("Cluster 2" before "Cluster 10").

    Labels that do not all hold distinct numbers are ordered as text.
    """
    try:
        values = [float(re.sub(r"[^0-9.]", "", label)) for label in labels]
    except ValueError:
        values = []
    if len(set(values)) < len(labels):
        return sort_order(labels, collation)
    return np.argsort(values)
