"""Cut a corpus's tree, or take any partition, and describe each cluster."""

import dataclasses
from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from ...analysis.calls import Call
from ...analysis.declaration import Analysis, Command, Picture, RCall, declare, result_stage
from ...analysis.outcome import Figure, Outcome
from ...analysis.tables import Columns, Stage, Tables, keyed
from ...errors import BadInput, warn
from ...runtime.checks import Floats, Ints, as_pandas, limit, listing, number, whole
from ..base.collation import natural_order
from ..base.cuts import branches
from ..base.hclust import tree_stage
from .chi_squared import distances_to_centroids
from .corpus import COUNTS
from .counts import pooled
from .description import ClusterDescription
from .groups import Grouping, aligned, grouping
from .matrix import DocumentTermMatrix, as_dtm
from .stages import up_to_tree
from .terms import Selection, corrected_in_r, dialog_differences, term_table
from .ties import least_by_group
from .tree import CORPUS_TREE, CorpusTree
from .variables import cross_table

# temis writes the second.
_CLUSTER_VARIABLES = ("cluster", "Cluster")


def create_clusters(
    tree: CorpusTree,
    n_clusters: int = 5,
    n_docs: float = 5,
    n_terms: float = 20,
    p: float = 0.1,
    min_occ: float = 2,
    meta: pd.DataFrame | None = None,
) -> ClusterDescription:
    """Cut a tree of documents and describe the clusters, as temis's dialog does.

    Clusters are numbered from left to right in the dendrogram, unlike those of `cutree`. They are
    described on the whole table, including the terms that were too sparse to shape the tree.

    Parameters
    ----------
    tree : CorpusTree
        From `corpus_clust`.
    n_clusters : int
        From 2 to the number of documents in the tree.
    n_docs, n_terms : int or math.inf
        The most typical documents and specific terms to list for a cluster; 0 omits the table.
    p, min_occ : float
        As in `specific_terms`.
    meta : DataFrame, optional
        Variables to cross with the clusters, matched by id (its index or a ``doc`` column) or
        else by position. By default, the other columns of the table that `corpus_dtm` read.

    Returns
    -------
    ClusterDescription

    Examples
    --------
    >>> from hypernets_py import corpus_clust
    >>> tree = corpus_clust([[3, 1, 0], [0, 1, 4], [4, 1, 0]])
    >>> create_clusters(tree, 2).clusters["cluster"].tolist()
    [2, 1, 2]
    """
    if not isinstance(tree, CorpusTree):
        raise BadInput(
            f"`tree` must come from `corpus_clust`, not be a {type(tree).__name__}. "
            "For clusters that were found another way, use `describe_clusters`."
        )
    if (k := whole("n_clusters", n_clusters, 2)) > len(tree.docs):
        raise BadInput(
            f"`n_clusters` is {k}, but the tree has only {len(tree.docs)} documents; lower it."
        )
    codes, skipped = np.full(len(tree.dtm.docs), -1), set(tree.skipped)
    codes[[doc not in skipped for doc in tree.dtm.docs]], heights = cut_left_to_right(tree, k)
    numbers = range(1, k + 1)
    groups = Grouping(codes, list(map(str, numbers)), pd.Index(np.array(numbers)))
    options = {"n_docs": n_docs, "n_terms": n_terms, "p": p, "min_occ": min_occ, "meta": meta}
    call = Call(create_clusters, tree, {"n_clusters": k, **options}, tree.call)
    return _describe(call, tree.dtm, groups, tree, heights)


def describe_clusters(
    dtm: Any,
    clusters: Any,
    n_docs: float = 5,
    n_terms: float = 20,
    p: float = 0.1,
    min_occ: float = 2,
    meta: pd.DataFrame | None = None,
) -> ClusterDescription:
    """Describe any partition of documents as `create_clusters` describes the cut of a tree.

    Parameters
    ----------
    dtm : DocumentTermMatrix, sparse matrix or DataFrame
        The counts, with documents as rows.
    clusters : array-like, Series, dict, DataFrame or str
        Each document's cluster: values in order or by id, the table that `hg_cluster` returns, or
        the name of a metadata column. Documents without one are left out, with a warning.
    n_docs, n_terms, p, min_occ, meta
        As in `create_clusters`.

    Returns
    -------
    ClusterDescription

    Examples
    --------
    >>> found = describe_clusters([[3, 1, 0], [0, 1, 4], [4, 1, 0]], ["ore", "rye", "ore"])
    >>> found.summary.round(1)
      cluster  Number of documents  % of documents
    0     ore                    2            66.7
    1     rye                    1            33.3
    """
    dtm = as_dtm(dtm)
    if clusters is None:
        raise BadInput("`clusters` must give each document's cluster.")
    groups = grouping(dtm, clusters, "clusters")
    if len(groups.names) < 2:
        raise BadInput(
            f"A description needs at least 2 clusters; `clusters` has {len(groups.names)}."
        )
    if pd.api.types.is_string_dtype(groups.levels.dtype):  # "Cluster 2" before "Cluster 10".
        groups = groups.reordered(natural_order(groups.names, dtm.collation))
    options = {"n_docs": n_docs, "n_terms": n_terms, "p": p, "min_occ": min_occ, "meta": meta}
    call = Call(describe_clusters, dtm, {"clusters": clusters, **options}, dtm.call)
    return _describe(call, dtm, groups)


def cut_left_to_right(tree: CorpusTree, k: int) -> tuple[Ints, Floats]:
    """Each leaf's cluster, from 0 along the dendrogram, and the height of each cluster."""
    leaves = tree.order - 1
    tops = branches(tree.merge, k)[leaves]
    begins = np.append(True, tops[1:] != tops[:-1])
    codes = np.empty(len(leaves), np.int64)
    codes[leaves] = np.cumsum(begins) - 1
    return codes, np.append(0.0, tree.height)[np.maximum(tops[begins], 0)]


def _describe(
    call: Call,
    dtm: DocumentTermMatrix,
    groups: Grouping,
    tree: CorpusTree | None = None,
    heights: Floats | None = None,
) -> ClusterDescription:
    options = call.arguments
    n_docs, n_terms = (limit(name, options[name], 0) for name in ("n_docs", "n_terms"))
    p, min_occ = number("p", options["p"], 0, 1), number("min_occ", options["min_occ"], 0)
    meta = _metadata(dtm, options["meta"])

    codes, names, levels = groups
    by_group = pooled(dtm.counts, codes, len(names))
    sizes = np.bincount(codes[codes >= 0], minlength=len(names))
    summary = {
        "cluster": levels,
        "Number of documents": sizes,
        "% of documents": 100 * sizes / sizes.sum(),
    } | ({} if heights is None else {"Within-cluster variance": heights})

    terms = documents = variables = None
    if n_terms != 0:
        terms = term_table(by_group, names, dtm.terms, Selection(p, n_terms, None, min_occ))
    if n_docs != 0:
        documents = _typical(
            dtm, groups, distances_to_centroids(dtm.counts, codes, by_group), n_docs
        )
    if meta.shape[1]:
        variables = cross_table(meta, codes, levels, dtm.collation)

    docs = pd.Index(dtm.docs, name="doc")
    labels = pd.array(levels).take(codes, allow_fill=True)
    return ClusterDescription(
        pd.DataFrame({"doc": docs, "cluster": labels}),
        meta.set_axis(docs).assign(cluster=labels),
        pd.DataFrame(summary),
        terms,
        documents,
        variables,
        dtm,
        tree,
        call,
    )


def _metadata(dtm: DocumentTermMatrix, meta: Any) -> pd.DataFrame:
    """A row for each document, without the texts or an earlier cluster variable."""
    if meta is None:
        meta = pd.DataFrame(index=range(len(dtm.docs))) if dtm.meta is None else dtm.meta
    elif isinstance(meta := as_pandas(meta), pd.DataFrame | pd.Series):
        meta = aligned(dtm, pd.DataFrame(meta), "meta")
        if meta.size and len(blank := np.flatnonzero(pd.isna(meta.to_numpy()).all(axis=1))):
            warn(f"`meta` says nothing of documents {listing([dtm.docs[row] for row in blank])}.")
    else:
        raise BadInput(f"`meta` must be a DataFrame, not a {type(meta).__name__}.")
    unwanted = (*_CLUSTER_VARIABLES, dtm.call.arguments.get("column") if dtm.call else None)
    stale = [name for name in meta.columns if name in unwanted]
    if replaced := [name for name in stale if name in _CLUSTER_VARIABLES]:
        warn(
            f"As in temis, the clusters replace the column {listing(replaced)} of the metadata. "
            "To keep it, give it another name."
        )
    return meta.drop(columns=stale) if stale else meta


def _typical(
    dtm: DocumentTermMatrix, groups: Grouping, distances: Floats, n_docs: int | None
) -> pd.DataFrame:
    rows = np.flatnonzero(~np.isnan(distances))
    rows = rows[least_by_group(groups.codes[rows], distances[rows], n_docs)]
    table = {
        "cluster": groups.levels[groups.codes[rows]],
        "doc": [dtm.docs[row] for row in rows],
        "Chi2 dist. to centroid": distances[rows],
    }
    if dtm.texts is not None:
        table["text"] = [dtm.texts[row] for row in rows]
    return pd.DataFrame(table)


_KEYS = {
    "clusters": ("doc",),
    "summary": ("cluster",),
    "terms": ("group", "term"),
    "documents": ("cluster", "doc"),
    "variables": ("label", "cluster"),
}
_SHARE = "% of documents"


def _tables(call: Call) -> Tables:
    found = {name: getattr(call.result, name) for name in _KEYS}
    tables = {name: keyed(t, *_KEYS[name]) for name, t in found.items() if t is not None}
    tables["meta"] = call.result.meta
    if call.result.tree is not None:
        tables |= tree_stage(call.result.tree, "tree").ours
    return tables


def _r_arguments(call: Call) -> dict[str, Any]:
    """R has no metadata in its counts, and takes one cluster for each document."""
    meta = call.result.meta.drop(columns="cluster").reset_index(drop=True)
    arguments = {"meta": meta if meta.shape[1] else None, "corrected": True}
    if "clusters" in call.arguments:
        arguments["clusters"] = call.result.clusters["cluster"].reset_index(drop=True)
    return arguments


def _stages(call: Call) -> Iterator[Stage]:
    cause = "The clusters agree, so R describes them differently, or ranks a tie otherwise."
    scores = result_stage(call, "scores", cause)
    yield from up_to_tree(call.data, "tree")
    yield Stage(
        "partitions",
        {"clusters": keyed(call.result.clusters, "doc")},
        {"clusters": "result$clusters"},
        "The trees agree, so R cuts or numbers the branches differently.",
    )
    yield scores


def _pictures(call: Call) -> Iterator[Picture]:
    found: ClusterDescription = call.result
    yield Picture("The tree and its cut.", "plot_dendrogram", (found,))
    if found.terms is not None and (found.terms["t value"] > 0).any():
        favoured = found.terms[found.terms["t value"] > 0]
        yield Picture("The terms that mark each cluster.", "plot_keywords", (favoured,))


def _outcome(call: Call) -> Outcome:
    clusters, shares = call.result.clusters, call.result.summary[_SHARE]
    group, labels = f"k = {len(shares)}", clusters["cluster"].fillna(0).to_numpy(np.int64)
    figures = [Figure(group, at, _SHARE, share) for at, share in enumerate(shares, 1)]
    return Outcome(pd.Index(clusters["doc"]), {group: labels}, figures)


_DESCRIPTION = Analysis(
    describe_clusters,
    COUNTS,
    RCall(_r_arguments, corrected_in_r),
    Columns(labels="cluster|group"),
    _tables,
    differences=lambda call: dialog_differences(call.result.terms),
    command=Command(what=(*_KEYS, "meta"), prints=True),
    on_page=("summary", "terms", "documents", "variables", "clusters"),
)
_ABOUT = (
    "The report gives each cluster's size, specific terms and typical documents, and crosses the "
    "clusters with the file's other columns. --what picks one of its tables. A --format or an "
    "--out that cannot hold the whole report gets the table of each document's cluster."
)
_EXAMPLES = (
    "abstracts.csv --column text --id doc --n-clusters 5",
    "abstracts.csv --stopwords --ca-dims 10 --what terms --format csv",
    "lettres/ --language fr --stopwords mots.txt --what meta --out clusters.xlsx",
)
declare(_DESCRIPTION)
declare(
    dataclasses.replace(
        _DESCRIPTION,
        function=create_clusters,
        takes=CORPUS_TREE,
        outcome=_outcome,
        stages=_stages,
        pictures=_pictures,
        command=dataclasses.replace(_DESCRIPTION.command, about=_ABOUT, examples=_EXAMPLES),
    )
)
