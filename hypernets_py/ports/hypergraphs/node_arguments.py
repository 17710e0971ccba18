"""Arguments that name nodes or hyperedges, and tables with a score for each node."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from ...errors import BadInput
from ...runtime.checks import Floats, Ints, as_list, listing, unique_names
from ..base.coerce import as_text
from ..base.collation import sort_ranks
from .structure import Hypergraph


def places_of(argument: str, names: Any, known: pd.Index, kind: str = "node") -> Ints:
    """The position of each name among the `known` ones, which are of this `kind`."""
    texts = as_text(names if isinstance(names, pd.Series | pd.Index) else as_list(names))
    places = known.get_indexer(pd.Index(texts, dtype=object))
    if (places < 0).any():
        unknown = dict.fromkeys(texts[i] for i in np.flatnonzero(places < 0))
        raise BadInput(
            f"`{argument}` names {listing(unknown)}, but the hypergraph has no such {kind}. Its "
            f"{kind}s are {listing(known, 3)}. Correct the names, or leave them out."
        )
    return places


def named_weights(argument: str, weights: Any) -> pd.Series:
    """A mapping or Series of numbers that are finite and not negative, with text as its index."""
    if not isinstance(weights, Mapping | pd.Series):
        raise BadInput(f"`{argument}` must be a dict or Series with a number for each name.")
    given = pd.Series(weights if isinstance(weights, pd.Series) else dict(weights)).infer_objects()
    if given.dtype.kind not in "iuf":
        raise BadInput(f"`{argument}` must hold numbers; convert its values.")
    names, values = as_text(given.index), given.to_numpy(dtype=float, na_value=np.nan)
    unique_names(f"The names in `{argument}`", names)
    if not (fit := (values >= 0) & (values < np.inf)).all():
        raise BadInput(
            f"`{argument}` is {values[~fit][0]:g} for {listing(given.index[~fit])}; weights must "
            "be finite and not negative."
        )
    return pd.Series(values, pd.Index(names, dtype=object))


def descending(scores: Floats, names: pd.Index, collation: str, n: int | None = None) -> Ints:
    """The positions of the `n` largest scores, largest first, with ties by name."""
    order = np.argsort(-scores, kind="stable")
    ranked = scores[order]
    if n is not None and n < len(order):
        order, ranked = order[ranked >= ranked[n - 1]], ranked[ranked >= ranked[n - 1]]
    # Collating is the slow part, so only the names that tie are collated.
    repeats = ranked[1:] == ranked[:-1]
    tied = np.append(repeats, False) | np.append(False, repeats)
    ranks = sort_ranks(names[order[tied]].tolist(), collation)
    order[tied] = order[tied][np.lexsort((ranks, -ranked[tied]))]
    return order[:n]


def score_table(
    hg: Hypergraph, column: str, scores: Floats, by_score: bool, n: int | None
) -> pd.DataFrame:
    """The first `n` nodes with their scores, in node order or from the highest score down."""
    rows = descending(scores, hg.nodes, hg.collation, n) if by_score else slice(n)
    return pd.DataFrame({"node": hg.nodes[rows], column: scores[rows]})
