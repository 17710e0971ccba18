"""The tree of a corpus's documents."""

import itertools
import math
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from ...analysis.calls import Call
from ...errors import ArbitraryResult, BadInput, log, warn
from ...runtime.checks import Bools, Floats, listing, number, whole
from ..base.agglomerate import agglomerate
from ..base.cuts import leaf_order
from ..base.hclust import Hclust
from ..base.metrics import empty_distances, pair_distances, require_distances
from .chi_squared import chi_squared_points, fill_distances
from .counts import frequent_terms, totals
from .matrix import DocumentTermMatrix, as_dtm
from .ties import TOLERANCE

_INSTEAD = (
    "Use a sample of the documents, or cluster them with `hg_cluster`, which needs no distance "
    "matrix, and pass the result to `describe_clusters`."
)


@dataclass(frozen=True, repr=False, eq=False)
class CorpusTree(Hclust):
    """An `Hclust` whose rows are `docs`, with what it was built from.

    Attributes
    ----------
    sparsity : float
        The value in force.
    ca_dims : int or None
        The number of axes, if the tree is on a correspondence analysis.
    terms : list of str
        The terms that shaped the tree.
    docs, skipped : list of str
        The documents in the tree, and those left out because they have none of `terms`.
    dtm : DocumentTermMatrix
        The whole table.
    """

    sparsity: float
    ca_dims: int | None
    terms: list[str]
    docs: list[str]
    skipped: list[str]
    dtm: DocumentTermMatrix = field(repr=False)

    @property
    def call(self) -> Call:
        """The call that makes this tree again."""
        arguments = {"sparsity": self.sparsity, "ca_dims": self.ca_dims}
        return Call(corpus_clust, self.dtm, arguments, self.dtm.call)


class Filtered(NamedTuple):
    """A table without its sparse terms and the documents that they leave empty."""

    counts: csr_array
    kept_docs: Bools
    kept_terms: Bools


def corpus_clust(
    dtm: Any,
    sparsity: float | None = None,
    ca_dims: int | None = None,
    *,
    n_jobs: int | None = None,
) -> CorpusTree:
    """Cluster documents hierarchically by their terms, as temis does.

    The tree is ``ward.D`` on chi-squared distances. It takes 4 n² bytes for n documents: 1.3 GB
    for 18,000.

    Parameters
    ----------
    dtm : DocumentTermMatrix, sparse matrix or DataFrame
        The counts, with documents as rows.
    sparsity : float, optional
        Keep the terms found in more than ``1 - sparsity`` of the documents; 1 keeps all. The
        default is 0.99 from 100 documents on, and lower for fewer. A document with no term left
        is skipped.
    ca_dims : int, optional
        Measure distances on only this many axes of a correspondence analysis. If merges then
        tie, as between repeated documents, a warning says that R's tree may differ.
    n_jobs : int, optional
        The number of threads; all cores by default.

    Returns
    -------
    CorpusTree
        For `create_clusters` or `cutree`.

    Examples
    --------
    >>> tree = corpus_clust([[3, 1, 0], [0, 1, 4], [4, 1, 0]])
    >>> tree.merge.tolist(), tree.height.round(2).tolist()
    ([[-1, -3], [-2, 1]], [0.11, 2.22])
    """
    dtm = as_dtm(dtm)
    if len(dtm.docs) < 2:
        raise BadInput("A tree needs at least 2 documents.")
    if sparsity is None:
        sparsity = (100 - math.ceil(100 / len(dtm.docs))) / 100
    sparsity = number("sparsity", sparsity, 0, 1, "(]")
    counts, kept_docs, kept_terms = filter_table(dtm.counts, sparsity)
    if counts.shape[0] < 2:
        raise BadInput(
            f"At a `sparsity` of {sparsity:g}, fewer than 2 documents have a term left. "
            + (
                "Raise it; 1 keeps every term."
                if sparsity < 1
                else "Check that the texts have words."
            )
        )
    if ca_dims is not None:
        most = min(counts.shape) - 1
        if (ca_dims := whole("ca_dims", ca_dims)) > most:
            raise BadInput(
                f"`ca_dims` is {ca_dims}, but {counts.shape[0]:,} documents and "
                f"{counts.shape[1]:,} terms have only {most:,} axes; lower it or raise `sparsity`."
            )

    distances = document_distances(counts, ca_dims, n_jobs)
    # Chi-squared distances are R's to the last bit. Those on axes are not, so their ties matter.
    rivals = None if ca_dims is None else np.empty(counts.shape[0] - 1)
    merge, height = agglomerate(
        distances, counts.shape[0], "ward.D", overwrite=True, n_jobs=n_jobs, rivals=rivals
    )
    if rivals is not None:
        _warn_if_merges_tie(height, rivals)
    docs = list(itertools.compress(dtm.docs, kept_docs))
    if skipped := list(itertools.compress(dtm.docs, ~kept_docs)):
        log.info("Skipped, with no term left at `sparsity=%g`: %s.", sparsity, listing(skipped))
    return CorpusTree(
        merge,
        height,
        leaf_order(merge),
        pd.Index(docs),
        "ward.D",
        "chi-squared",
        sparsity=sparsity,
        ca_dims=ca_dims,
        terms=list(itertools.compress(dtm.terms, kept_terms)),
        docs=docs,
        skipped=skipped,
        dtm=dtm,
    )


def _warn_if_merges_tie(height: Floats, rivals: Floats) -> None:
    """Warn if some step could as well have joined another pair."""
    runner_up = np.minimum(rivals, np.append(height[1:], np.inf))
    if not len(tied := np.flatnonzero(runner_up - height <= TOLERANCE * (1 + height))):
        return
    if height[tied[-1]] <= TOLERANCE:
        message = (
            f"On these axes, {np.count_nonzero(height <= TOLERANCE):,} documents repeat another. "
            "Rounding orders their merges in R, so its `merge` and `order` may differ from these."
        )
    else:
        message = (
            f"On these axes, pairs of clusters tie for the closest, the last at a height of "
            f"{height[tied[-1]]:.4g}. Rounding decides between them in R, so its tree may differ."
        )
    warn(f"{message} Without `ca_dims`, ties are broken as in R.", ArbitraryResult)


def filter_table(counts: csr_array, sparsity: float) -> Filtered:
    """Drop the sparse terms, then the empty documents."""
    kept_terms = frequent_terms(counts, sparsity)
    counts = counts[:, kept_terms]
    kept_docs = np.diff(counts.indptr) > 0
    return Filtered(counts[kept_docs], kept_docs, kept_terms)


def document_distances(counts: csr_array, ca_dims: int | None, n_jobs: int | None = None) -> Floats:
    """The condensed distances between the documents of a filtered table."""
    require_distances(counts.shape[0], _INSTEAD)
    if ca_dims is None:
        points = chi_squared_points(counts, totals(counts, axis=0))
        return fill_distances(points, empty_distances(counts.shape[0]), n_jobs)
    from .correspondence import principal_coordinates  # SciPy's solvers are slow to import.

    return pair_distances(principal_coordinates(counts, ca_dims), n_jobs=n_jobs)
