"""The order in which R sorts text."""

import functools
import importlib.util
import re
from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np

from ...errors import BadInput
from ...runtime.checks import Ints
from . import latin_order

# ICU's root order ranks these by code point, so most English vocabularies need no sort keys.
_SAME_IN_BOTH_ORDERS = re.compile(r"[ '+0-9a-z]*")


def check_collation(collation: Any) -> str:
    """Return `collation` if it is "icu", "C" or a locale that ICU knows."""
    if not isinstance(collation, str) or not (collation in ("icu", "C") or _collator(collation)):
        raise BadInput(
            "`collation` must be 'C' (code point order), 'icu' (R under an English or C.UTF-8 "
            f"locale) or a locale such as 'da_DK', not {collation!r}."
        )
    return collation


def _has_icu() -> bool:
    return importlib.util.find_spec("icu") is not None


def _without_icu(what: str) -> BadInput:
    return BadInput(
        f"{what} needs PyICU, which is not installed. Run pip install 'hypernets-py[icu]' or "
        "conda install pyicu; or sort by code point, with `collation` 'C'."
    )


def _key_function(names: list[str], collation: str) -> Callable[[str], Any]:
    if collation != "icu" or _has_icu():
        return _collator(collation).getSortKey
    if not latin_order.is_covered("".join(names)):
        name = next(name for name in names if not latin_order.is_covered(name))
        raise _without_icu(f"Sorting {name[:60]!r} as R's locale does")
    return latin_order.sort_key


@functools.cache
def _collator(collation: str) -> Any:
    if not _has_icu():
        raise _without_icu(f"The `collation` {collation!r}, if it is a locale,")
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
    if not plain and check_collation(collation) != "C" and len(keys) > 1:
        keys = list(map(_key_function(keys, collation), keys))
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


def natural_order(labels: Sequence[str], collation: str = "C") -> Ints:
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
