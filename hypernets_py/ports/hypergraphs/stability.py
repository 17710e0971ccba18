"""How well the spectral clusters of a hypergraph survive resampling."""

import math
import weakref
from collections.abc import Iterable, Iterator
from typing import Literal

import numpy as np
import pandas as pd

from ...analysis.calls import Call, defaults
from ...analysis.declaration import Analysis, Command, Picture, RCall, declare, result_stage
from ...analysis.outcome import Outcome
from ...analysis.tables import Columns, Stage, Tables, keyed
from ...errors import BadInput, warn
from ...resampling.concordance import adjusted_rand, cross_table
from ...resampling.progress import progress_bar
from ...resampling.verdicts import LINES, best_k, jaccard_figures
from ...runtime.blas import single_threaded_blas
from ...runtime.checks import Ints, as_list, choice, number, whole, wholes
from ...runtime.threads import thread_results
from ..base.random import check_seed
from . import spectral
from .cluster import check_k, hg_cluster
from .connectivity import require_connected
from .kind import HYPERGRAPH
from .knn import knn_hypergraph
from .laplacian import EdgeWeights, checked_edge_weights, checked_similarity
from .spectrum import smallest
from .stages import PARTITIONS_CAUSE, spectral_cautions, spectral_columns, up_to_spectrum
from .structure import Hypergraph, check_hypergraph
from .subsampling import TABLES, Design, Study, Subsamples, Table
from .transition import TYPES, LaplacianType, Similarity


def hg_stability(
    hg: Hypergraph,
    k: int | Iterable[int],
    type: LaplacianType = "zhou",
    resample: Literal["subset", "seeds"] = "subset",
    n_boot: int = 100,
    fraction: float = 0.5,
    seed: int = 1,
    what: Table = "k",
    seeds: Iterable[int] = (1, 99),
    nstart: int = 25,
    *,
    edge_weights: EdgeWeights = None,
    sample_kind: str | None = None,
    n_jobs: int | None = None,
    progress: bool | None = None,
) -> pd.DataFrame:
    """Measure how stable the clusters of `hg_cluster` are, for each `k`.

    Each subsample is clustered anew, and each cluster of the whole scores its best Jaccard
    index against that clustering (Hennig 2007). A mean of 0.75 or more counts as stable, and
    one of 0.5 or less as dissolved.

    Parameters
    ----------
    hg : Hypergraph
    k : int or sequence of int
    type : {"zhou", "random_walk"}
    resample : {"subset", "seeds"}
        Refit on subsamples, or refit the whole with another seed.
    n_boot : int
        The number of subsamples. Disconnected ones are counted and not scored.
    fraction : float
        The share of the nodes in each subsample.
    seed : int
        Seeds the draws, and every fit anew.
    what : {"k", "clusters", "runs", "nodes"}
        The table to return; see below.
    seeds : pair of int
        For ``resample="seeds"``.
    nstart : int
    edge_weights : float, sequence, mapping by hyperedge or "idf", optional
        As for `hg_cluster`, in every fit. R's function has no such argument.
    sample_kind : {"Rejection", "Rounding"}, optional
    n_jobs : int, optional
        Threads; all cores by default. The result is the same for any number.
    progress : bool, optional
        Show a bar. By default it appears on long work in a terminal or notebook.

    Returns
    -------
    pandas.DataFrame
        - "k": ``k, n_runs, n_failed, mean_jaccard, min_jaccard, n_stable, n_dissolved,
          eigengap``.
        - "clusters": ``k, cluster, size, jaccard, n_dissolved, n_recovered, n_runs``. The counts
          are of runs at or below 0.5, and above 0.75.
        - "runs": ``k, cluster, run, jaccard``.
        - "nodes": ``k, node, cluster, n_drawn, n_matched, stability``: how often the node, when
          drawn, was in its cluster's best match.
        - With ``resample="seeds"``: ``k, identical_partition, ari``.

    Examples
    --------
    >>> import hypernets_py as hn
    >>> hg = hn.text_hypergraph(hn.demo_corpus(), "text", "doc", stop_words=hn.stop_words_en())
    >>> hg_stability(hg, k=[2, 3], n_boot=10)[["k", "n_runs", "n_failed"]]
       k  n_runs  n_failed
    0  2      10         0
    1  3      10         0
    """
    choice("what", what, TABLES)
    if choice("resample", resample, ("subset", "seeds")) == "seeds":
        if what != "k":
            raise BadInput(f"`what` {what!r} needs `resample` 'subset'.")
        ks, nstart = _checked_ks(hg, k), whole("nstart", nstart)
        seeds = [check_seed(seed, "seeds") for seed in as_list(seeds)]
        if len(seeds) != 2 or seeds[0] == seeds[1]:
            raise BadInput(f"`seeds` must be two different whole numbers, not {seeds}.")
        kind = sample_kind or "Rejection"
        starts = [spectral.seeded_starts(len(hg.nodes), ks, nstart, s, kind) for s in seeds]
        similarity = checked_similarity(hg, type, edge_weights)
        return _compare_starts(similarity, ks, starts, n_jobs, progress)
    study = checked_study(
        hg,
        k,
        type,
        n_boot=n_boot,
        fraction=fraction,
        seed=seed,
        nstart=nstart,
        edge_weights=edge_weights,
        sample_kind=sample_kind,
        n_jobs=n_jobs,
        progress=progress,
    )
    study.warn()
    _warn_if_neighbours_flatter(hg)
    return study.table(what)


def _warn_if_neighbours_flatter(hg: Hypergraph) -> None:
    is_knn = hg.text is not None and hg.text.construction == "knn"
    links = [] if hg.recipe is None else hg.recipe.chain
    if is_knn or any(link.function is knn_hypergraph for link in links):
        warn(
            "These scores are R's, and they flatter: the neighbours were found on all the rows, "
            "so each subsample inherits the answer. find_clusters finds them anew in each."
        )


def checked_study(
    hg: Hypergraph,
    k: int | Iterable[int],
    type: LaplacianType = "zhou",
    *,
    n_boot: int = 100,
    fraction: float = 0.5,
    seed: int = 1,
    nstart: int = 25,
    edge_weights: EdgeWeights = None,
    sample_kind: str | None = None,
    n_jobs: int | None = None,
    progress: bool | None = None,
) -> Study:
    """Check `hg_stability`'s arguments and run its study, from which every table can be read."""
    ks, n = _checked_ks(hg, k), len(hg.nodes)
    n_boot, nstart = whole("n_boot", n_boot), whole("nstart", nstart)
    size = math.floor(number("fraction", fraction, 0, 1, "()") * n)
    if size <= max(ks):
        raise BadInput(
            f"A subsample has {size} of the {n} nodes, too few for {max(ks)} clusters. "
            "Raise `fraction` or lower `k`."
        )
    design = Design(
        ks,
        choice("type", type, TYPES),
        checked_edge_weights(hg, edge_weights),
        n_boot=n_boot,
        size=size,
        seed=check_seed(seed),
        nstart=nstart,
        sample_kind=sample_kind or "Rejection",
    )
    require_connected(hg)
    runs = Subsamples(hg, design)
    runs.run(n_jobs, progress)
    return runs.study()


def _checked_ks(hg: Hypergraph, k: int | Iterable[int]) -> list[int]:
    n = len(check_hypergraph(hg).nodes)
    if isinstance(k, range) and k:  # Refuse a vast range before it is listed.
        check_k(max(k[0], k[-1]), n)
    return [check_k(value, n) for value in wholes("k", k, 2)]


def _compare_starts(
    similarity: Similarity,
    ks: list[int],
    starts: list[dict[int, Ints]],
    n_jobs: int | None,
    progress: bool | None,
) -> pd.DataFrame:
    with single_threaded_blas():
        spectrum = smallest(similarity, max(ks))
    tasks = [rows[k] for rows in starts for k in ks]
    fits = []
    with progress_bar(len(tasks), progress) as advance:
        for fit in thread_results(lambda rows: spectral.partition(spectrum, rows), tasks, n_jobs):
            fits.append(fit)
            advance()
    pairs = list(zip(fits[: len(ks)], fits[len(ks) :], strict=True))
    both = [a._replace(faults=np.append(a.faults, b.faults)) for a, b in pairs]
    spectral.warn_if_arbitrary(dict(zip(ks, both, strict=True)), [])
    spectral.warn_if_repetitive(spectral.count_repeats(similarity, spectrum), len(similarity.pi))
    return pd.DataFrame(
        {
            "k": ks,
            "identical_partition": [np.array_equal(a.labels, b.labels) for a, b in pairs],
            "ari": [adjusted_rand(cross_table(a.labels, b.labels)) for a, b in pairs],
        }
    )


_studies: weakref.WeakKeyDictionary[Call, Study] = weakref.WeakKeyDictionary()


def study_of(call: Call) -> Study:
    """The one computation that the tables, stages and outcome of a call are read from."""
    if call not in _studies:
        shared = {name: call.settings[name] for name in defaults(checked_study)}
        _studies[call] = checked_study(call.data, call.settings["k"], **shared)
        _studies[call].warn()
        _warn_if_neighbours_flatter(call.data)
    return _studies[call]


def _ks(call: Call) -> list[int]:
    return list(dict.fromkeys(wholes("k", call.settings["k"], 2)))


def _is_on_subsamples(call: Call) -> bool:
    return choice("resample", call.settings["resample"], ("subset", "seeds")) == "subset"


def _columns(call: Call) -> Columns:
    columns = Columns(keys=("k", "cluster", "run"), labels="cluster", incidental=r"n_\w+|size")
    return spectral_columns(call.data, columns)


def _tables(call: Call) -> Tables:
    if not _is_on_subsamples(call):
        return {"scores by k": keyed(call.result, "k")}
    tables = {}
    for what in (choice("what", call.settings["what"], TABLES), "k", "clusters"):
        keys = ("k", "node") if what == "nodes" else _columns(call).keys
        tables[f"scores by {what.removesuffix('s')}"] = keyed(study_of(call).table(what), *keys)
    return tables


def _nearest_in_r(call: Call) -> tuple[Call, list[str]]:
    if call.settings.get("edge_weights") is not None:
        raise BadInput(
            "R's hg_stability takes no `edge_weights`. Check hg_cluster with them, or leave the "
            "weights out."
        )
    if (what := call.settings["what"]) not in ("runs", "nodes"):
        return call, []
    note = f"R has no table of {what}, so the table of clusters stands in for it."
    return call.changed(what="clusters"), [note]


def _stages(call: Call) -> Iterator[Stage]:
    scores = result_stage(
        call,
        "scores",
        "The draws and the partitions of the whole agree, so a subsample was clustered or scored "
        "differently. Small subsamples with tied eigenvalues or repeated documents can cause it.",
    )
    settings = call.settings
    shared = {name: settings[name] for name in ("type", "nstart", "sample_kind")}
    fit = Call(hg_cluster, call.data, {"k": max(_ks(call))} | shared)
    yield from up_to_spectrum(fit)
    seeds = as_list(settings["seed" if _is_on_subsamples(call) else "seeds"])
    if _is_on_subsamples(call):
        yield _draws(study_of(call), int(seeds[0]))
    fits = {
        f"k = {k}, seed {seed}": fit.changed(k=k, seed=seed) for k in _ks(call) for seed in seeds
    }
    ours = {name: keyed(each.result, "node") for name, each in fits.items()}
    yield Stage("partitions", ours, fits, PARTITIONS_CAUSE)
    yield scores


def _draws(study: Study, seed: int) -> Stage:
    n_boot, size = study.draws.shape
    places = [range(1, n_boot + 1), range(1, size + 1)]
    index = pd.MultiIndex.from_product(places, names=["run", "draw"])
    in_r = f"""set.seed({seed})
        rows <- replicate({n_boot}, sample({len(study.nodes)}, {size}))
        data.frame(run = c(col(rows)), draw = c(row(rows)), row = c(rows))"""
    return Stage(
        "draws",
        {"subsamples": pd.DataFrame({"row": study.draws.ravel() + 1}, index)},
        {"subsamples": in_r},
        "R's sample() gives other rows for this seed: its generator or sampler is not the one "
        "that `sample_kind` names.",
    )


def _outcome(call: Call) -> Outcome:
    if not _is_on_subsamples(call):
        raise BadInput("`fragility` tries other seeds itself; leave `resample` out.")
    study, ks = study_of(call), _ks(call)
    figures = [f for k in ks for f in jaccard_figures(f"k = {k}", "jaccard", study.jaccard[k])]
    labels = {f"k = {k}": study.full[k].labels.astype(np.int64) + 1 for k in ks}
    best = best_k(study.jaccard, [k for k in ks if study.full[k].tied]) if len(ks) > 1 else None
    return Outcome(study.nodes, labels, figures, best)


def _pictures(call: Call) -> Iterator[Picture]:
    if _is_on_subsamples(call):
        caption = "The stability of the weakest cluster, and of the average one, for each k."
        yield Picture(caption, "plot_stability", (study_of(call).table("runs"),))


declare(
    Analysis(
        hg_stability,
        HYPERGRAPH,
        RCall(nearest=_nearest_in_r),
        _columns,
        _tables,
        _outcome,
        stages=_stages,
        pictures=_pictures,
        cautions=lambda call: spectral_cautions(call, _ks(call)),
        command=Command(
            LINES,
            (
                "abstracts.csv --column text --id doc --stop-words en --k 2:8",
                "abstracts.xlsx --stop-words en --min-count 3 --k 4 --what clusters",
                "attendance.csv --actor person --group meeting --k 2,4,6 --format csv",
            ),
            tests_chance=True,
        ),
    )
)
