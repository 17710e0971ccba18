"""The terms that each group of documents uses more or less than the corpus does."""

import math
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from ...analysis.calls import Call
from ...analysis.declaration import Analysis, RCall, declare
from ...analysis.tables import Columns
from ...errors import BadInput
from ...runtime.checks import Floats, Ints, limit, number
from ...runtime.kernels import kernel
from ...runtime.memory import require_memory
from .corpus import COUNTS
from .counts import cell_rows, frequent_terms, pooled, totals
from .groups import grouping, levels_for_r
from .hypergeometric import log_tails
from .matrix import as_dtm
from .ties import TOLERANCE, least_by_group

_BYTES_PER_CANDIDATE = 150


class Selection(NamedTuple):
    """Which terms are listed, as in `specific_terms`."""

    p: float
    n_max: int | None
    sparsity: float | None
    min_occ: float


def specific_terms(
    dtm: Any,
    variable: Any = None,
    p: float = 0.1,
    n_max: float = 25,
    sparsity: float | None = None,
    min_occ: float = 2,
) -> pd.DataFrame:
    """List the terms that each group of documents uses markedly more or less than the corpus.

    A term's count in a group is set against the hypergeometric distribution. Tails are computed in
    log space, so ``t value`` is finite and the ranking is right however small the probability.

    Parameters
    ----------
    dtm : DocumentTermMatrix, sparse matrix or DataFrame
        The counts, with documents as rows.
    variable : array-like, Series, dict, DataFrame or str, optional
        Each document's group: values in order or by id, the table that `hg_cluster` returns, or
        the name of a metadata column. Documents without one are left out, with a warning.
        By default each document is a group.
    p : float
        The highest probability that is listed.
    n_max : int or math.inf
        The most terms for a group. Those with the lowest probabilities are kept.
    sparsity : float, optional
        Keep only terms found in more than ``1 - sparsity`` of the *groups*. R's default of 0.95
        drops the most specific terms once there are 20 groups.
    min_occ : int
        Keep only terms that occur this often in all.

    Returns
    -------
    pandas.DataFrame
        A row for each ``group`` and ``term``, by decreasing ``t value`` within the group.
        ``Level`` and ``Global`` count the term in the group and in all. ``% Term/Level`` is its
        share of the group, ``% Level/Term`` the group's share of it, and ``Global %`` its share
        of the corpus. ``Prob.`` is the chance of a count so far out, and ``t value`` its normal
        quantile, negative for a term that the group avoids.

    Examples
    --------
    >>> counts = pd.DataFrame({"ore": [9, 0], "rye": [1, 8], "the": [10, 10]}, ["mine", "farm"])
    >>> specific_terms(counts)[["group", "term", "Level", "t value"]].round(2)
      group term  Level  t value
    0  mine  ore      9     3.08
    1  mine  rye      1    -2.53
    2  farm  rye      8     2.53
    3  farm  ore      0    -3.08
    """
    dtm = as_dtm(dtm)
    selection = Selection(
        number("p", p, 0, 1),
        limit("n_max", n_max),
        None if sparsity is None else number("sparsity", sparsity, 0, 1, "(]"),
        number("min_occ", min_occ, 0),
    )
    groups = grouping(dtm, variable, "variable")
    if len(groups.names) < 2:
        raise BadInput(
            f"Specific terms need at least 2 groups, and `variable` gives {len(groups.names)}."
        )
    counts = dtm.counts
    if variable is not None:
        counts = pooled(counts, groups.codes, len(groups.names))
    return term_table(counts, groups.names, dtm.terms, selection)


def term_table(
    counts: csr_array, groups: list[str], terms: list[str], selection: Selection
) -> pd.DataFrame:
    """The table of `specific_terms`, from the counts of each group."""
    from scipy.special import ndtri_exp

    group_totals, term_totals = totals(counts, axis=1), totals(counts, axis=0)
    total = float(group_totals.sum())
    group, term, x = _candidates(counts, group_totals, term_totals, selection)
    log_tail = log_tails(x, group_totals[group], term_totals[term], total)

    threshold = math.log(selection.p) + TOLERANCE if selection.p else -math.inf
    kept = np.flatnonzero(log_tail <= threshold)
    kept = kept[least_by_group(group[kept], log_tail[kept], selection.n_max)]
    t = np.where(log_tail[kept] < 0, ndtri_exp(log_tail[kept]), 0.0)  # At 0, no other count can be.
    t[x[kept] * total > group_totals[group[kept]] * term_totals[term[kept]]] *= -1
    order = least_by_group(group[kept], -t, None)
    kept = kept[order]
    group, term, x, log_tail = group[kept], term[kept], x[kept], log_tail[kept]

    return pd.DataFrame(
        {
            "group": pd.array([groups[at] for at in group.tolist()], dtype="str"),
            "term": pd.array([terms[at] for at in term.tolist()], dtype="str"),
            "% Term/Level": 100 * x / group_totals[group],
            "% Level/Term": 100 * x / term_totals[term],
            "Global %": 100 * term_totals[term] / total,
            "Level": x.astype(np.int64),
            "Global": term_totals[term].astype(np.int64),
            "t value": t[order],
            "Prob.": np.exp(log_tail),
        },
        copy=False,
    )


def _candidates(
    counts: csr_array, group_totals: Floats, term_totals: Floats, selection: Selection
) -> tuple[Ints, Ints, Floats]:
    """The group, term and count of each cell that might be listed, in the table's order.

    Those are the filled cells and a few of the empty ones: the more frequent a term is, the less
    likely its absence, so only the most frequent terms that a group lacks can qualify.
    """
    eligible = (term_totals >= selection.min_occ) & (term_totals > 0)
    if selection.sparsity is not None:
        eligible &= frequent_terms(counts, selection.sparsity)
    by_frequency = np.argsort(-term_totals, kind="stable")
    by_frequency = by_frequency[eligible[by_frequency]]
    # P(absent) ≥ 1 - nc/N, so a term with a total below (1 - p)N/n cannot reach p.
    least = np.floor((1 - selection.p) * group_totals.sum() / np.maximum(group_totals, 1))
    depths = (-term_totals[by_frequency]).searchsorted(-least, "right") * (group_totals > 0)
    most = min(selection.n_max or counts.shape[1], counts.shape[1])
    room = int(np.minimum(depths, most).sum())
    require_memory(room * _BYTES_PER_CANDIDATE, "The table of terms", "Lower `n_max` or `p`.")
    layout = counts.indptr.astype(np.int64), counts.indices.astype(np.int64), counts.shape[1]
    absent = _absent(layout, by_frequency, depths, most, room)

    filled = eligible[counts.indices]
    places = np.concatenate(
        [(cell_rows(counts) * counts.shape[1] + counts.indices)[filled], absent]
    )
    values = np.concatenate([counts.data[filled], np.zeros(len(absent))])
    order = np.argsort(places, kind="stable")
    return *np.divmod(places[order], counts.shape[1]), values[order]


@kernel
def _absent(
    layout: tuple[Ints, Ints, int], by_frequency: Ints, depths: Ints, most: int, room: int
) -> Ints:
    """Flat positions of up to `most` empty cells a row, among `by_frequency[:depths[row]]`."""
    starts, columns, n_columns = layout
    places, used = np.empty(room, np.int64), 0
    last_row = np.zeros(n_columns, np.int64)
    for row in range(depths.size):
        for at in range(starts[row], starts[row + 1]):
            last_row[columns[at]] = row + 1
        stop = used + most
        for term in by_frequency[: depths[row]]:
            if used == stop:
                break
            if last_row[term] != row + 1:
                places[used] = row * n_columns + term
                used += 1
    return places[:used]


def corrected_in_r(call: Call) -> tuple[Call, list[str]]:
    """`call`, with the note that R leaves temis's faults out."""
    return call, ["R runs temis's method with its documented faults corrected (corrected = TRUE)."]


def dialog_differences(terms: pd.DataFrame | None) -> Iterator[str]:
    """How a table of specific terms differs from the one that temis's own dialog shows."""
    if terms is not None:
        yield "temis's own dialog rounds Prob. to 4 decimals."
    if terms is not None and (terms["t value"] > 8).any():
        yield (
            "temis's own t values become infinite above about 8, and it then lists those "
            "terms alphabetically."
        )


declare(
    Analysis(
        specific_terms,
        COUNTS,
        RCall(
            lambda call: {"corrected": True, "variable": levels_for_r(call, "variable")},
            corrected_in_r,
        ),
        Columns(keys=("group", "term")),
        differences=lambda call: dialog_differences(call.result),
    )
)
