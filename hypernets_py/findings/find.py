"""Find the clusters that are stable and beyond chance, with no options."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from ..errors import BadInput, log
from ..ports.base.kmeans.starts import distinct_rows
from ..ports.base.random import RRandom, check_seed
from ..ports.hypergraphs.connectivity import component_labels, is_connected, require_connected
from ..ports.hypergraphs.structure import Hypergraph
from ..ports.hypergraphs.transition import TYPES, LaplacianType
from ..runtime.blas import single_threaded_blas
from ..runtime.checks import choice, number, whole, wholes
from .chance import FEWEST_ROWS, Chance
from .clusters import Clusters, clusters_of
from .inputs import Data, spaces_of
from .null_models import FLAT, Nulls, checked_n_ref, checked_nulls
from .selection import HOLDS, Candidate, candidates_of, choose
from .space import Space
from .sweep import Method, Split, hypergraph_of, neighbour_hypergraph, neighbour_points, sweep
from .text_space import UNLINKED, neighbourhoods_of

MOST_CLUSTERS = 200
FIRST_KS, _FURTHER_KS = range(2, 13), (range(13, 19), range(19, 25))
_LEAST_CONNECTED, _MOST_HOLD = 0.9, 0.6


def find_clusters(
    x: Data,
    k: int | Iterable[int] | None = None,
    *,
    neighbors: int | None = None,
    type: LaplacianType | None = None,
    null: Nulls = FLAT,
    n_ref: int = 20,
    n_boot: int = 50,
    fraction: float | None = None,
    nstart: int = 25,
    seed: int = 1,
    sample_kind: str | None = None,
    n_jobs: int | None = None,
    progress: bool | None = None,
    **arguments: Any,
) -> Clusters:
    """Find the clusters that are both stable and beyond chance, and leave the rest unassigned.

    The rows become points, which k-means splits for each `k`. A cluster holds if subsamples find
    it again (`clusterboot`), if it passes `one_cluster_test`, and, for words or groups, if some
    are its own. The finding may take its clusters from several k.

    Parameters
    ----------
    x : texts, Hypergraph, DataFrame, array-like or Dist
        Texts (a list, dict or Series, or a table with `column`), counts, a hypergraph, a table of
        numbers or mixed types, embeddings, or distances.
    k : int or sequence of int, optional
        The numbers of clusters to try. By default 2 to 12, and on up to 24 while most hold.
    neighbors : int, optional
        Cluster a hypergraph of this many nearest neighbours instead. They are found anew in each
        subsample. This is the default for a knn hypergraph.
    type : {"zhou", "random_walk"}, optional
        Cluster the hypergraph itself with this Laplacian, as `hg_stability` does.
    null, n_ref
        As for `one_cluster_test`.
    n_boot : int
        The number of subsamples.
    fraction : float, optional
        The share of the rows in each. By default half, and at most 1,500 rows.
    nstart : int
    seed : int
    sample_kind : {"Rejection", "Rounding"}, optional
    n_jobs : int, optional
        Threads; all cores by default. The result is the same for any number.
    progress : bool, optional
    **arguments
        How to read `x`. What is not given is chosen from the data.

        - ``column``, ``id``: a table's texts, and the names of its rows.
        - ``language``: whose stop list to use. ``stop_words``, ``min_count`` and the other
          arguments of `text_hypergraph` that choose words.
        - ``model``: "lsa"; the name or folder of a sentence-embedding model, which needs the
          extra ``embeddings``; or an object with ``encode(texts)``.
        - ``embeddings``: a row for each text; or True if `x` itself holds embeddings, which is
          assumed when its rows have length 1.
        - ``scale``: whether to standardise numbers. By default, columns of unlike spread are
          tried both ways, and left as they are only if more clusters then hold.

    Returns
    -------
    Clusters

    Examples
    --------
    >>> from hypernets_py import demo_corpus
    >>> found = find_clusters(demo_corpus(), column="text", id="doc")
    >>> found.k, found.table["size"].tolist(), found.choices.language
    (4, [25, 25, 25, 25], 'en')
    >>> print(find_clusters(np.random.default_rng(1).normal(size=(200, 2)) * [5, 1]).k)
    None
    """
    ks = None if k is None else checked_ks(k)
    method = Method(
        "kmeans" if type is None else "spectral",
        whole("n_boot", n_boot, 1, 100_000),
        None if fraction is None else number("fraction", fraction, 0, 1, "()"),
        whole("nstart", nstart, 1, 10_000),
        check_seed(seed),
        RRandom(seed, sample_kind or "Rejection").sample_kind,
        type or "zhou",
    )
    choice("type", method.type, TYPES)
    if isinstance(x, Hypergraph) and (built := neighbourhoods_of(x)) is not None:
        method = method._replace(name="neighbors", neighbors=built.neighbors, weight=built.weight)
    if neighbors is not None:
        method = method._replace(name="neighbors", neighbors=whole("neighbors", neighbors))
    if method.type == "zhou":  # It ignores the weights, which a distant neighbour cannot have.
        method = method._replace(weight="binary")
    nulls, n_ref = checked_nulls(null), checked_n_ref(n_ref)

    findings = []
    for space in spaces_of(x, arguments, n_jobs, progress):
        with single_threaded_blas():
            space, method = _fit_for(space, method)
            findings.append(_find(Chance(space, nulls, n_ref, seed, n_jobs), ks, method, progress))
    return max(findings, key=lambda found: found.k or 0)


def checked_ks(k: int | Iterable[int]) -> list[int]:
    """Check the numbers of clusters to try, and sort them."""
    if isinstance(k, range) and k:  # Refuse a vast range before it is listed.
        whole("k", max(k[0], k[-1]), 2, MOST_CLUSTERS)
    return sorted(set(wholes("k", k, 2, MOST_CLUSTERS)))


def _fit_for(space: Space, method: Method) -> tuple[Space, Method]:
    """Spectral clustering needs a connected hypergraph."""
    if method.name == "neighbors":
        if not space.by_direction:
            raise BadInput("`neighbors` is for texts, memberships and embeddings; leave it out.")
        whole("neighbors", method.neighbors, 1, len(space.points) - 1)
        if not is_connected(neighbour_hypergraph(neighbour_points(space), method).incidence):
            return space, _without_neighbours(method)
    elif method.name == "spectral":
        if space.hg is None:
            raise BadInput("`type` is for words, memberships or `neighbors`; leave it out.")
        is_stray = component_labels((hg := hypergraph_of(space)).incidence) > 0
        if is_stray.mean() > 1 - _LEAST_CONNECTED:
            require_connected(hg)
        return space.without(is_stray, UNLINKED), method
    return space, method


def _without_neighbours(method: Method) -> Method:
    log.info("The neighbourhoods fall into unconnected parts, so k-means is used instead.")
    return method._replace(name="kmeans")


def _find(chance: Chance, ks: list[int] | None, method: Method, progress: bool | None) -> Clusters:
    space, n = chance.space, len(chance.space.points)
    size, n_distinct = method.subsample_size(n), len(distinct_rows(space.points))
    if min(size - 1, n_distinct) < 2:
        raise BadInput(
            f"There are {len(space.names):,} rows, and {n_distinct:,} without copies and strays: "
            "too few to cluster. Check that the right columns were chosen."
        )
    if ks is not None and ks[-1] > min(size - 1, n_distinct):
        raise BadInput(
            f"There are {n_distinct:,} distinct rows, and {size:,} in a subsample: too few for "
            f"{ks[-1]} clusters. Lower `k` or raise `fraction`."
        )
    largest = min(size - 1, n_distinct, max(2, n // FEWEST_ROWS))
    splits: dict[int, Split] = {}
    by_k: dict[int, list[Candidate]] = {}
    for block in [ks] if ks else [FIRST_KS, *_FURTHER_KS]:
        tried = ks or [k for k in block if k <= largest]
        new = sweep(space, tried, method, chance.n_jobs, progress)
        if method.name == "neighbors" and _is_mostly_unscored(new.values()):
            return _find(chance, ks, _without_neighbours(method), progress)
        splits |= new
        by_k |= {k: candidates_of(split, chance) for k, split in new.items()}
        if not new or not _may_have_more(by_k):
            break
    return clusters_of(chance, method, splits, by_k, choose(by_k))


def _is_mostly_unscored(splits: Iterable[Split]) -> bool:
    return any(np.isnan(split.jaccard).mean() > 0.5 for split in splits)


def _may_have_more(by_k: dict[int, list[Candidate]]) -> bool:
    """Whether many clusters are chosen, and most still hold at one of the two largest ks."""
    holding = [np.mean([each.verdict == HOLDS for each in by_k[k]]) for k in sorted(by_k)[-2:]]
    return bool(max(holding) > _MOST_HOLD) and 2 * len(choose(by_k)) > max(by_k)
