"""Spread a few labels over a whole hypergraph (Zhou, Huang and Schölkopf 2006)."""

from typing import Any

import numpy as np
import pandas as pd

from ....analysis.calls import Call
from ....analysis.declaration import Analysis, RCall, declare
from ....analysis.outcome import partition_outcome
from ....analysis.tables import Columns
from ....errors import ArbitraryResult, BadInput, NotConverged, warn
from ....runtime.blas import single_threaded_blas
from ....runtime.checks import Floats, Ints, choice, listing, number
from ....runtime.memory import require_memory
from ...base.arguments import refuse_unported
from ...base.collation import sort_order
from ...base.random import RRandom, Seed, as_generator
from ..kind import HYPERGRAPH
from ..laplacian import checked_similarity
from ..structure import Hypergraph, check_hypergraph
from ..walk_operator import Walk, times_columns
from .labels import Topics, as_topics, labelled_places

_RESIDUAL = 1e-15
_FAINT = 1e-5  # Of the largest score. Scores above it have about ten correct digits.
_TIE = 1e-10


def hg_classify(
    hg: Hypergraph,
    labels: Any,
    xi: float = 0.99,
    type: str = "zhou",
    normalization: str = "none",
    edge_weights: Any = None,
    holdout: float | None = None,
    seed: Seed = 1,
    *,
    sample_kind: str | None = None,
    **unported: Any,
) -> pd.DataFrame:
    """Predict a class for every node from the labels of a few.

    Parameters
    ----------
    hg : Hypergraph
        It must be connected.
    labels : DataFrame, dict, Series or str
        As `clusters` in `hg_keywords`, with at least two classes; or the result of `hg_seeds`.
    xi : float
        Between 0 and 1. The larger it is, the further labels spread.
    type, edge_weights
        The Laplacian, as in `hg_laplacian`, except that "idf" is not taken.
    normalization : {"none", "class_mass"}
        "class_mass" scales each class's scores to sum to 1, so that the class with the most
        labels does not take every node.
    holdout : float, optional
        Hide this share of each class, and see whether it is predicted from the rest.
    seed : int or RRandom
        For `holdout`.
    sample_kind : {"Rejection", "Rounding"}, optional

    Returns
    -------
    pandas.DataFrame
        ``node, label, predicted, score, margin``. ``label`` is the given one, or missing, and
        ``margin`` is the lead over the next class. Other verbs read ``label`` from this table;
        drop that column to have them read ``predicted``. `holdout` adds ``split`` ("train",
        "test" or "unlabelled") and, for the test nodes, ``correct``.

    Examples
    --------
    >>> hg = Hypergraph([[1, 0, 0], [1, 1, 0], [0, 1, 1], [0, 0, 1]], nodes=list("abcd"))
    >>> hg_classify(hg, {"a": "ore", "d": "rye"})["predicted"].tolist()
    ['ore', 'ore', 'rye', 'rye']
    """
    refuse_unported("hg_classify", unported)
    places, given = labelled_places(check_hypergraph(hg), labels, "labels", hg.nodes)
    classes = as_topics(hg, pd.Series(given, hg.nodes[places]), "labels", natural=False)
    xi, k = number("xi", xi, 0, 1, "()"), len(classes.names)
    choice("normalization", normalization, ("none", "class_mass"))
    if k < 2:
        raise BadInput(f"`labels` has only the class {classes.names[0]!r}; give at least two.")
    if isinstance(edge_weights, str):
        raise BadInput(
            f"`edge_weights` must be numbers here, not {edge_weights!r}. For idf, pass "
            'hg_get(hg, "vocabulary")["idf"].'
        )
    require_memory(100 * len(hg.nodes) * k, f"Spreading {k:,} classes", "Use fewer classes.")
    known, is_hidden = classes.indicator.T.toarray(order="C"), np.zeros(len(hg.nodes), bool)
    if holdout is not None:
        share, generator = number("holdout", holdout, 0, 1, "()"), as_generator(seed, sample_kind)
        is_hidden[_held_out(classes, pd.unique(places), share, generator, hg.collation)] = True
        known[is_hidden] = 0
    walk = checked_similarity(hg, type, edge_weights).walk
    with single_threaded_blas():
        scores = spread_labels(walk, known, xi)
    if normalization == "class_mass":
        scores /= scores.sum(axis=0)

    runner_up, best = np.partition(scores, -2, axis=1)[:, -2:].T
    leads = scores >= best[:, None] * (1 - _TIE)
    if len(tied := hg.nodes[leads.sum(axis=1) > 1]):
        warn(
            f"The best classes tie for {listing(tied)}. The first is predicted, and R's may be "
            "another. Add `labels` near these nodes, or raise `xi`.",
            ArbitraryResult,
        )
    table = pd.DataFrame(
        {
            "node": hg.nodes,
            "label": classes.names.take(classes.codes, fill_value=np.nan),
            "predicted": classes.names[leads.argmax(axis=1)],
            "score": best,
            "margin": best - runner_up,
        }
    )
    if holdout is not None:
        table["split"] = np.select([is_hidden, classes.codes >= 0], ["test", "train"], "unlabelled")
        is_correct = leads.argmax(axis=1) == classes.codes
        table["correct"] = pd.arrays.BooleanArray(is_correct, mask=~is_hidden)
    return table


def _held_out(
    classes: Topics, places: Ints, share: float, generator: RRandom, collation: str
) -> list[int]:
    """The nodes to hide, of those at `places`. A class loses at least one, and keeps one."""
    hidden = []
    # R takes the classes in its locale's order, even where it sorts names by code point.
    for code in sort_order(classes.names.tolist(), "icu" if collation == "C" else collation):
        members = places[classes.codes[places] == code]
        if count := min(max(round(share * len(members)), 1), len(members) - 1):
            hidden += members[generator.draw(len(members), count)].tolist()
    return hidden


def spread_labels(walk: Walk, labelled: Floats, xi: float) -> Floats:
    """(1 - xi)(I - xi T)⁻¹Y, with each row accurate relative to its own largest entry.

    Scores fall exponentially with the distance from a label, so one solve leaves far nodes with
    only noise to choose by. They are solved again, with the nearer nodes held fixed.
    """
    scores, source = np.zeros_like(labelled), (1 - xi) * labelled
    is_open = np.ones(len(scores), bool)
    while (scale := source.max()) >= np.finfo(float).tiny:
        inner = walk._replace(left=walk.left * is_open, right=walk.right * is_open)
        found = _conjugate_gradients(inner, source / scale, xi)
        best = found.max(axis=1)
        settled = best >= _FAINT * best.max()
        scores[settled] = np.maximum(found[settled], 0) * scale
        is_open &= ~settled
        if not is_open.any():
            break
        source = (xi * times_columns(walk, scores) + (1 - xi) * labelled) * is_open[:, None]
    return scores


def _conjugate_gradients(walk: Walk, targets: Floats, xi: float) -> Floats:
    """Solve (I - xi T)X = targets. All columns step together, as eight cost about one."""

    def dots(a: Floats, b: Floats) -> Floats:
        return np.einsum("ij,ij->j", a, b)

    solution, residual, direction = np.zeros_like(targets), targets.copy(), targets.copy()
    squares = dots(residual, residual)
    for _ in range(1000 + 10 * len(targets)):
        if not (going := squares > _RESIDUAL**2).any():
            return solution
        image = direction - xi * times_columns(walk, direction)
        length = going * squares / np.where(going, dots(direction, image), 1)
        solution += length * direction
        residual -= length * image
        before, squares = squares, dots(residual, residual)
        direction = residual + going * squares / np.where(going, before, 1) * direction
    warn("The class scores did not converge; lower `xi`.", NotConverged)
    return solution


def _r_arguments(call: Call) -> dict[str, Any]:
    if call.settings["holdout"] is None:
        return {"seed": None}
    if isinstance(call.settings["seed"], RRandom):
        raise BadInput("R's hg_classify seeds its own draw; give `seed` as a number.")
    return {}


declare(
    Analysis(
        hg_classify,
        HYPERGRAPH,
        RCall(_r_arguments),
        Columns(keys=("node",)),
        outcome=lambda call: partition_outcome(call.result["predicted"], call.data.nodes),
    )
)
