"""The tree of a corpus's documents."""

import dataclasses
import itertools
import math
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from ...analysis.calls import Call, defaults
from ...analysis.declaration import Analysis, DataKind, Picture, declare
from ...analysis.tables import Columns
from ...errors import ArbitraryResult, BadInput, log, warn
from ...runtime.checks import Bools, Floats, Ints, listing, number, whole
from ..base.agglomerate import agglomerate
from ..base.cuts import leaf_order
from ..base.hclust import Hclust, tree_stage
from ..base.kinds import repeated_counts, tied_merges, with_noise
from ..base.metrics import empty_distances, pair_distances, require_distances
from .chi_squared import chi_squared_points, fill_distances
from .corpus import COUNTS
from .counts import frequent_terms, totals
from .matrix import DocumentTermMatrix, as_dtm
from .stages import up_to_tree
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

    def as_r(self) -> dict[str, Any]:
        fields = super().as_r()
        # On an ordination's axes, rounding orders the merges of documents with one profile.
        unsure = () if self.ca_dims is None else ("merge", "order")
        return {k: v for k, v in fields.items() if k not in ("dist_method", "ca_dims", *unsure)}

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


def _distances_of(tree: CorpusTree) -> Floats:
    counts = filter_table(tree.dtm.counts, tree.sparsity).counts
    return document_distances(counts, tree.ca_dims)


def _shuffled(call: Call, order: Ints) -> Call:
    assert COUNTS.shuffled is not None
    # The variables do not bear on the clusters.
    return call.changed(meta=None).after(COUNTS.shuffled(call.data.call, order))


def _noisy(call: Call, seed: int) -> Call:
    tree: CorpusTree = call.data  # Counts are exact, so the noise goes on the distances.
    distances = with_noise(_distances_of(tree), seed)
    merge, height = agglomerate(distances, len(tree.docs), tree.method, overwrite=True)
    return call.on(dataclasses.replace(tree, merge=merge, height=height, order=leaf_order(merge)))


def _cautions(call: Call) -> Iterator[str]:
    yield from repeated_counts(call.data.dtm.counts)
    yield from tied_merges(_distances_of(call.data), call.data.method)


def _usual_cut(call: Call) -> Call:
    from .clusters import create_clusters

    k = min(defaults(create_clusters)["n_clusters"], len(call.result.docs))
    return Call(create_clusters, call.result, {"n_clusters": k}, call)


def _countable_in_r(call: Call) -> tuple[Call, list[str]]:
    if not isinstance(call.data, CorpusTree):
        return call, []  # The function itself says what is wrong.
    growing, notes = COUNTS.nearest(call.chain[-2])
    return call.after(growing) if notes else call, notes


CORPUS_TREE = DataKind(
    "tree", corpus_clust, CorpusTree, _countable_in_r, _shuffled, _noisy, _cautions
)
declare(
    Analysis(
        corpus_clust,
        COUNTS,
        columns=Columns(
            incidental="method|labels|sparsity", unshared="dtm|dist_method|skipped|merge|order"
        ),
        tables=lambda call: tree_stage(call.result, "result").ours,
        cut=_usual_cut,
        choices={"sparsity": ("vocabulary", (0.95, 1))},
        pictures=lambda call: [Picture("The tree.", "plot_dendrogram", (call.result,))],
        stages=lambda call: up_to_tree(call.result, "result"),
        cautions=lambda call: tied_merges(_distances_of(call.result), call.result.method),
    )
)
