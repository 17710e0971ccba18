"""What was in the input and is not in the analysis."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from ..findings.clusters import Clusters
from ..readers.any_data import Loaded
from .wording import counted

_MOST_NAMED = 50


class Loss(NamedTuple):
    """Something that was left out, why, and the names of the first few."""

    what: str
    why: str
    names: list[str]
    n_unnamed: int = 0


def losses_of(loaded: Loaded, found: Clusters) -> list[Loss]:
    """The rows, columns and words that were left out."""
    rows, columns = loaded.set_aside | found.set_aside, loaded.left_out | found.choices.left_out
    return [
        *_by_reason(rows, loaded.nouns.row),
        *_by_reason(columns, "column"),
        *_others(loaded, found),
    ]


def _by_reason(reasons: Mapping[str, str], noun: str) -> Iterator[Loss]:
    for reason in dict.fromkeys(reasons.values()):
        names = [name for name, own in reasons.items() if own == reason]
        what = counted(len(names), noun)
        yield Loss(what, f"({reason})", names[:_MOST_NAMED], len(names[_MOST_NAMED:]))


def _others(loaded: Loaded, found: Clusters) -> Iterator[Loss]:
    space, choices, (row, feature) = found.space, found.choices, loaded.nouns
    if space.n_copies:
        why = "with the same content as another. A copy has the cluster of its original"
        yield Loss(counted(space.n_copies, row), why, [])
    if choices.n_filled:
        yield Loss(counted(choices.n_filled, "empty cell"), "given the mean of their column", [])
    if space.hg is None or found.method.name == "spectral":
        return
    if choices.stop_words:
        yield Loss("Stop words,", f"from a list of {len(choices.stop_words):,}", [])
    if n_rare := len(space.hg.hyperedges) - (choices.n_features or 0):
        few = f"only one {row}" if choices.min_rows == 2 else f"under {choices.min_rows} {row}s"
        yield Loss(counted(n_rare, feature), f"{'in' if row == 'document' else 'with'} {few}", [])
