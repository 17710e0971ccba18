"""The test against one cluster."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from ..analysis.results import Result
from ..errors import BadInput
from ..ports.base.coerce import as_text, is_default_index
from ..ports.base.random import check_seed
from ..runtime.blas import single_threaded_blas
from ..runtime.checks import Ints, as_pandas, listing, whole
from .chance import FEWEST_ROWS, Chance, quick_kmeans
from .inputs import Data, spaces_of
from .null_models import FLAT, Nulls, checked_n_ref, checked_nulls
from .space import Choices, Space, generator_for

Partition: TypeAlias = int | ArrayLike | pd.DataFrame | None
_LARGEST_K, _STARTS = 8, 25


@dataclass(frozen=True, repr=False, eq=False)
class OneClusterTest(Result):
    """What `one_cluster_test` found.

    Attributes
    ----------
    beyond_chance : bool
        Whether any cluster is.
    z : float
        How much tighter k-means clusters are on the data than on the toughest null model, in
        standard deviations, for as many clusters as were judged. It is NaN for distances that are
        not Euclidean.
    z_shuffled : float
        For texts and memberships, how much more their words or groups go together than in
        shuffles. Otherwise NaN.
    table : DataFrame
        A row for each cluster: ``cluster, size, neighbour, z, beyond_chance, midway, separation``.
        ``neighbour`` is the cluster that it is least distinct from, and ``z`` the evidence of a
        valley between the two. ``midway`` counts the rows halfway to another cluster for each row
        at a centre. ``separation`` is "apart" or "shades", and missing unless beyond chance.
    choices : Choices
    """

    beyond_chance: bool
    z: float
    z_shuffled: float
    table: pd.DataFrame
    choices: Choices

    def __repr__(self) -> str:
        count = self.table["beyond_chance"].sum()
        headline = f"Beyond what one cluster would give: {count} of {len(self.table)} clusters."
        return f"{headline}\n{self.table.round(2).to_string(index=False)}"


def one_cluster_test(
    x: Data,
    clusters: Partition = None,
    *,
    null: Nulls = FLAT,
    n_ref: int = 20,
    seed: int = 1,
    n_jobs: int | None = None,
    **arguments: Any,
) -> OneClusterTest:
    """Ask whether clusters are beyond what data with one cluster would give.

    A gradient or a long cloud is cut at the same place in every subsample, so stability cannot
    tell. Here each cluster must show a deeper valley towards its nearest other than the null
    models do when they are cut in two. Valleys are sought along straight lines: a ring around
    another cluster does not pass.

    Parameters
    ----------
    x : texts, Hypergraph, DataFrame, array-like or Dist
        As for `find_clusters`.
    clusters : array-like, Series, DataFrame or int, optional
        Each row's cluster by any method, with a missing value for none. A labelled Series, or a
        table with ``node`` and ``cluster``, is matched by name. A number asks for k-means, and
        by default k is the one from 2 to 8 with the largest `z`.
    null : str, callable or sequence of these
        "gaussian", "uniform" or "triangle" (a gradient between three poles), each with the mean
        and covariance of the points; or a function of the points and a NumPy generator that
        returns as many points with one cluster. Of several, the toughest counts.
    n_ref : int
        The data sets to draw from each null model.
    seed : int
    n_jobs : int, optional
        Threads; all cores by default. The result is the same for any number.
    **arguments
        How to read `x`, as for `find_clusters`: ``column``, ``scale`` and so on.

    Returns
    -------
    OneClusterTest

    Examples
    --------
    >>> cloud = np.random.default_rng(1).normal(size=(200, 2))
    >>> one_cluster_test(cloud, clusters=cloud[:, 0] > 0).beyond_chance
    False
    >>> cloud[:80, 0] += 8
    >>> one_cluster_test(cloud).table["separation"].tolist()
    ['apart', 'apart']
    """
    return one_cluster_tests(x, [clusters], null, n_ref, seed, n_jobs, **arguments)[0]


def one_cluster_tests(
    x: Data,
    partitions: Iterable[Partition],
    null: Nulls = FLAT,
    n_ref: int = 20,
    seed: int = 1,
    n_jobs: int | None = None,
    **arguments: Any,
) -> list[OneClusterTest]:
    """`one_cluster_test` of several partitions, with the points and references made once."""
    settings = checked_nulls(null), checked_n_ref(n_ref), check_seed(seed), n_jobs
    chances = [Chance(space, *settings) for space in spaces_of(x, arguments, n_jobs, None)]
    with single_threaded_blas():
        return [
            max(
                (_test(chance, clusters) for chance in chances),
                key=lambda test: test.table["beyond_chance"].sum(),
            )
            for clusters in partitions
        ]


def _test(chance: Chance, clusters: Any) -> OneClusterTest:
    space = chance.space
    if clusters is None or np.ndim(clusters) == 0:
        codes = space.of_rows(_own_labels(chance, clusters))
        names = pd.RangeIndex(1, codes.max() + 2)
    else:
        codes, names = pd.factorize(_by_row(as_pandas(clusters), space), sort=True)
    labels = codes[space.first_rows].astype(np.int64)
    judgements = chance.judge(labels, range(len(names)))
    table = pd.DataFrame(
        {
            "cluster": names,
            "size": np.bincount(codes + 1, minlength=len(names) + 1)[1:],
            "neighbour": pd.Series(
                [names[each.neighbour] if each.neighbour >= 0 else None for each in judgements],
                dtype=object,
            ),
            **{
                name: [getattr(each, name) for each in judgements]
                for name in ("z", "beyond_chance", "midway", "separation")
            },
        }
    )
    k = int(np.count_nonzero(np.bincount(labels + 1)[1:] >= FEWEST_ROWS))
    z = chance.whole([max(2, k)])[0] if len(labels) >= 2 * FEWEST_ROWS else np.nan
    is_beyond = bool(table["beyond_chance"].any())
    return OneClusterTest(is_beyond, z, chance.cooccurrence, table, space.choices)


def _own_labels(chance: Chance, k: int | None) -> Ints:
    points = chance.space.points
    if len(points) < 2 * FEWEST_ROWS:
        raise BadInput(f"The test needs {2 * FEWEST_ROWS} distinct rows, and has {len(points)}.")
    if k is None:
        ks = range(2, min(_LARGEST_K, len(points) // FEWEST_ROWS) + 1)
        k = ks[np.nan_to_num(chance.whole(ks), nan=-np.inf).argmax()]
    fit = quick_kmeans(points, whole("clusters", k, 2), _STARTS, generator_for(chance.seed))
    if fit is None:
        raise BadInput(f"There are too few distinct rows for {k} clusters; ask for fewer.")
    return pd.factorize(fit.labels)[0]


def _by_row(clusters: Any, space: Space) -> pd.Series:
    """The cluster of each row of the input."""
    if isinstance(clusters, pd.DataFrame):
        if not {"node", "cluster"} <= set(clusters.columns):
            raise BadInput("A table of `clusters` needs the columns 'node' and 'cluster'.")
        clusters = pd.Series(clusters["cluster"].array, as_text(clusters["node"]))
    if np.ndim(clusters) != 1:
        raise BadInput("`clusters` must have one label for each row.")
    labels = pd.Series(clusters)
    names = pd.Index(as_text(labels.index))
    if not is_default_index(labels.index) and not names.equals(space.names):
        if names.has_duplicates:
            repeated = listing(names[names.duplicated()])
            raise BadInput(f"`clusters` names {repeated} more than once; give the rows of one k.")
        if not names.isin(space.names).any():
            raise BadInput(f"`clusters` names none of the rows, which are {listing(space.names)}.")
        labels = labels.set_axis(names).convert_dtypes().reindex(space.names)
    if len(labels) != len(space.names):
        raise BadInput(f"`clusters` has {len(labels):,} labels for {len(space.names):,} rows.")
    return labels
