"""Medoids with a choice of k: ``pamk``, and ``pamkCBI`` as a clustering method."""

import dataclasses
from collections.abc import Iterator, Sequence
from typing import Any

from ...analysis.calls import Call
from ...analysis.declaration import Analysis, Command, declare
from ...analysis.outcome import Outcome
from ...analysis.tables import Tables, numbered
from ...runtime.checks import as_list
from ..base.arguments import refuse_unported
from ..base.dist import DISTANCES, holds_distances
from ..base.kinds import POINTS, USUAL_METRICS
from ..base.random import RRandom, Seed, as_generator, check_seed
from .declarations import METHOD_COLUMNS, criterion_outcome, method_outcome
from .medoid_search import Metric
from .method import CBIResult, Data, interface_of, options_of
from .pamk_search import Criterion, Pamk, PamkMethod
from .slips import one_warning


@interface_of(PamkMethod)
def pamkCBI(
    data: Data,
    krange: int | Sequence[int] = range(2, 11),
    k: int | None = None,
    criterion: Criterion = "asw",
    usepam: bool = True,
    scaling: bool | Sequence[float] = False,
    diss: bool | None = None,
    seed: Seed = None,
    *,
    alpha: float = 0.001,
    critout: bool = False,
    ns: int = 10,
    metric: Metric = "euclidean",
    stand: bool = False,
    do_swap: bool = True,
    pamonce: int = 0,
    samples: int | None = None,
    sampsize: int | None = None,
    rngR: bool = False,
    pamLike: bool = False,
    sample_kind: str | None = None,
    n_jobs: int | None = None,
    **unported: object,
) -> CBIResult:
    """Partition around medoids and choose their number, as a `clustermethod` or on its own.

    Parameters
    ----------
    data : DataFrame, array-like or Dist
    k : int, optional
        The number of clusters. It overrides `krange`.
    krange, criterion, usepam, scaling, diss, seed, alpha, critout, ns, sample_kind, n_jobs
        As for `pamk`.
    metric, stand, do_swap, pamonce, samples, sampsize, rngR, pamLike
        As for `claraCBI`.

    Returns
    -------
    CBIResult
        Its ``result`` is that of `pamk`.

    Examples
    --------
    >>> pamkCBI([0, 1, 2, 10, 11, 12, 30, 31], krange=[2, 3, 4]).partition.tolist()
    [1, 1, 1, 2, 2, 2, 3, 3]
    """
    given = dict(locals())
    refuse_unported("pamkCBI", unported)
    method = PamkMethod(**{name: given[name] for name in options_of(pamkCBI)})
    if seed is not None and not isinstance(seed, RRandom):
        seed = method.block_seed = check_seed(seed)
    with one_warning():
        prepared = method.prepare(data, holds_distances(data, diss, "diss"))
    return method.cluster(data, prepared, as_generator(seed, sample_kind), n_jobs)


def pamk(
    data: Data,
    krange: int | Sequence[int] = range(2, 11),
    criterion: Criterion = "asw",
    usepam: bool = True,
    scaling: bool | Sequence[float] = False,
    alpha: float = 0.001,
    diss: bool | None = None,
    critout: bool = False,
    ns: int = 10,
    seed: Seed = None,
    *,
    metric: Metric = "euclidean",
    stand: bool = False,
    do_swap: bool = True,
    pamonce: int = 0,
    samples: int | None = None,
    sampsize: int | None = None,
    rngR: bool = False,
    pamLike: bool = False,
    sample_kind: str | None = None,
    n_jobs: int | None = None,
    **unported: object,
) -> Pamk:
    """Partition around medoids for each k, and keep the fit with the best criterion.

    Parameters
    ----------
    data : DataFrame, array-like or Dist
    krange : int or sequence of int
        The numbers of clusters to try. With 1, on a table, a Duda-Hart test may choose 1.
    criterion : {"asw", "multiasw", "ch"}
        The mean silhouette width, the same within `ns` random blocks of rows, or the
        Calinski-Harabasz index.
    usepam : bool
        True runs `pam`, which needs 12 n² bytes. False runs `clara`, whose "asw" covers only
        its best sample.
    scaling : bool or sequence of float
        Standardise the columns, or centre them and divide by these numbers.
    alpha : float
        The level of the Duda-Hart test.
    diss : bool, optional
        Whether `data` holds distances. By default, whether it is a `Dist`.
    critout : bool
        Print each k and its criterion.
    ns : int
        The number of blocks for "multiasw".
    seed : int, RRandom or None
        A number is R's own `seed`, which gives every k the same blocks. ``RRandom(1)`` stands
        for ``set.seed(1)`` before the call.
    metric, stand, do_swap, pamonce, samples, sampsize, rngR, pamLike
        As for `claraCBI`.
    sample_kind : {"Rejection", "Rounding"}, optional
    n_jobs : int, optional
        Threads; all cores by default. The result is the same for any number.

    Returns
    -------
    Pamk

    Examples
    --------
    >>> fit = pamk([0, 1, 2, 10, 11, 12, 30, 31], krange=[2, 3, 4])
    >>> fit.nc, fit.crit.round(2).tolist()
    (3, [0.0, 0.78, 0.89, 0.65])
    """
    arguments: dict[str, Any] = dict(locals())
    refuse_unported("pamk", arguments.pop("unported"))
    fit: Pamk = pamkCBI(**arguments).result
    return fit


def _tables(call: Call) -> Tables:
    fit = call.result
    by_k = numbered("k", crit=fit.crit).assign(best=lambda table: table.index == fit.nc)
    return {
        "criteria": by_k[by_k.index.isin(as_list(call.settings["krange"]))],
        "partition": numbered("row", cluster=fit.pamobject.clustering),
    }


def _outcome(call: Call) -> Outcome:
    fit = call.result
    return criterion_outcome(fit.pamobject.clustering, call.settings["criterion"], fit.crit, fit.nc)


def _differences(call: Call) -> Iterator[str]:
    krange = as_list(call.settings.get("k") or call.settings["krange"])
    if 1 in krange and 2 not in krange:
        yield "With 1 in `krange` but not 2, fpc tests for one cluster without a fit of two."
    if call.settings["criterion"] == "multiasw":
        yield 'fpc fails where a block of "multiasw" has one cluster.'


_AS_METHOD = Analysis(
    pamkCBI,
    (POINTS, DISTANCES),
    columns=METHOD_COLUMNS,
    outcome=method_outcome,
    differences=_differences,
    choices={"metric": USUAL_METRICS},
)
declare(_AS_METHOD)
declare(
    dataclasses.replace(
        _AS_METHOD,
        function=pamk,
        tables=_tables,
        outcome=_outcome,
        command=Command(examples=("measures.csv --krange 2:8",), what=("criteria", "partition")),
    )
)
