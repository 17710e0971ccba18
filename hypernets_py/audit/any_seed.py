"""Could a saved result have come from this analysis, under a seed that nobody wrote down?

A Monte Carlo test. The statistic is the distance to the nearest rerun, so it suits results that
fall into several groups, as when the partition of all the data varies with the seed. Each rerun,
rounded like the saved result, gives the statistic's distribution.
"""

import contextlib
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy.optimize import linear_sum_assignment

from ..analysis.calls import Call
from ..analysis.declaration import analysis_of
from ..analysis.tables import Tables, field_of, matches
from ..errors import BadInput, withheld
from ..ports.base.coerce import as_text
from ..runtime.checks import Floats, listing
from .compare import Tolerance
from .findings import Case, Findings
from .pairing import Pair, by_name, by_size, tells
from .provenance import provenance
from .saved import Saved, forms_of

N_RERUNS, LEVEL = 199, 0.02
_FAVOURITES = (1, 42, 123, 1234, 12345, 123456, 0, 2, 3, 7, 10, 20, 100, 111, 666, 999, 1000)
USUAL_SEEDS = (*_FAVOURITES, *range(2015, 2028))
_FIRST_SEED, _NEIGHBOURS = 1_000_000, 10


@dataclass(frozen=True, repr=False, eq=False)
class SeedCheck(Findings):
    """Whether some seed could have given a saved result. It is true if so.

    Attributes
    ----------
    analysis, witness : str
    p_value : float
        The share of reruns that lie as far from all the others as the saved result does.
    seeds : list of int
        The usual seeds that reproduce it, but for rounding and labels.
    furthest : str
        The part that is furthest from the nearest rerun.
    notes : list of str
    provenance : dict
    """

    analysis: str
    witness: str
    p_value: float
    seeds: list[int]
    furthest: str
    notes: list[str]
    provenance: dict[str, Any]

    @property
    def consistent(self) -> bool:
        """Whether a usual seed reproduces it, or it lies among the reruns."""
        return bool(self.seeds) or self.p_value > LEVEL

    def __bool__(self) -> bool:
        return self.consistent

    def _lines(self) -> Iterator[str]:
        verdict, where = ("CONSISTENT", "among") if self else ("INCONSISTENT", "apart from")
        if self.seeds:
            yield f"CONSISTENT: {self.analysis} gives {self.witness} with seed {self.seeds[0]}."
            yield from [f"So do the seeds {listing(self.seeds[1:], 8)}."] if self.seeds[1:] else []
            return
        yield f"{verdict}: {self.witness} lies {where} {N_RERUNS} reruns of {self.analysis}."
        yield f"p = {self.p_value:.3f}, and {LEVEL} or less is inconsistent."
        yield "No usual seed reproduces it." if self else f"Furthest off: {self.furthest}."

    def _fields(self) -> dict[str, Any]:
        names = ("consistent", "witness", "p_value", "seeds", "furthest")
        return {name: getattr(self, name) for name in names}

    def _cases(self) -> Iterator[Case]:
        yield Case("any seed", "passed" if self else "failure", " ".join(self._lines()))


def reruns(call: Call) -> dict[int, Tables]:
    """The tables under each of the usual seeds, and then under `N_RERUNS` others."""
    analysis = analysis_of(call)
    if (name := analysis.seed_argument(call)) not in call.settings:
        raise BadInput(f"{analysis.name} takes no seed; leave `any_seed` out.")
    own = [seed] if isinstance(seed := call.settings[name], int) else []
    others = (_FIRST_SEED + n * analysis.seed_step(call) for n in range(N_RERUNS))
    with withheld():
        seeds = dict.fromkeys([*own, *USUAL_SEEDS, *others])
        return {seed: forms_of(call.changed(**{name: seed})) for seed in seeds}


def check_any_seed(
    call: Call, saved: Saved, tolerance: Tolerance, runs: dict[int, Tables]
) -> SeedCheck:
    """Test `saved` against the `reruns` of `call`."""
    tables, blocks = list(runs.values()), dict[str, Floats]()
    pairs = list(_placed(saved, tables, tolerance))
    if not any(tells(pair.ours, tolerance.columns) for pair in pairs):
        raise BadInput(f"Nothing in `against` can be compared with {analysis_of(call).name}.")
    for place, pair in enumerate(pairs):
        for name, gaps in _gaps(pair, tables, tolerance):
            blocks[f"{name} of {pair.name}" + " " * place] = gaps
    # By block, then the saved result and each rerun as rounded, then each rerun.
    gaps = np.array(list(blocks.values()))
    n_usual = len(runs) - N_RERUNS
    is_exact = gaps[:, 0, :n_usual].max(axis=0) == 0
    seeds = [seed for seed, exact in zip(runs, is_exact, strict=False) if exact]
    scaled = _scaled(gaps[:, np.r_[0, n_usual + 1 : len(runs) + 1], n_usual:])
    distances = scaled.max(axis=0)
    np.fill_diagonal(distances[1:], np.inf)
    nearest = distances.min(axis=1)
    p_value = float(np.mean(nearest >= nearest[0])) if np.isfinite(nearest[0]) else 1 / len(nearest)
    furthest = list(blocks)[scaled[:, 0, distances[0].argmin()].argmax()].strip()
    name = analysis_of(call).name
    return SeedCheck(name, saved.title, p_value, seeds, furthest, saved.notes, provenance(call))


def _scaled(gaps: Floats) -> Floats:
    """Each block's gaps, in units of a large gap between reruns that are alike."""
    among = np.nan_to_num(gaps[:, 1:], posinf=0)
    rough = (among / among.max(axis=(1, 2), keepdims=True).clip(1e-300)).sum(axis=0)
    rough[np.isinf(gaps[:, 1:]).any(axis=0)] = np.inf
    alike = np.argsort(rough, axis=1, kind="stable")[None, :, 1 : _NEIGHBOURS + 1]
    usual = np.quantile(np.take_along_axis(among, alike, axis=2), 0.98, axis=(1, 2))
    # What seldom varies is judged by how far it then does.
    usual = np.where(usual > 0, usual, among.max(axis=(1, 2))).clip(1e-100)
    return np.asarray(gaps / usual[:, None, None])


def _placed(saved: Saved, runs: list[Tables], tolerance: Tolerance) -> Iterator[Pair]:
    for path, table in saved.tables.items():
        if matches(tolerance.columns.unshared, *path.split("$")):
            continue
        pair = None
        for forms in runs:  # The number of clusters may vary with the seed.
            guesses = by_size(table, forms, tolerance.columns) if len(saved.tables) == 1 else []
            pair = by_name(path, table, forms) or min(guesses, key=_mean_gap, default=pair)
            if pair is not None and len(pair.ours) == len(pair.theirs):
                break
        if pair is None or pair.left_over:
            raise BadInput(
                f"`against` holds {listing(pair.left_over if pair else [path], 10)}, which cannot "
                "be placed. Use R's own name for a result, and name anything else in `ignore`."
            )
        yield pair


def _mean_gap(pair: Pair) -> float:
    with contextlib.suppress(ValueError, TypeError):
        ours, theirs = pair.ours.to_numpy(float), pair.theirs[list(pair.ours)].to_numpy(float)
        return float(np.abs(np.sort(ours, None) - np.sort(theirs, None)).mean())
    return np.inf


def _gaps(pair: Pair, runs: list[Tables], tolerance: Tolerance) -> Iterator[tuple[str, Floats]]:
    """For each field and k, the gap from the saved table and each rerun to each rerun."""
    keys, names = list(pair.ours.index.names), list(pair.ours)
    frames = [pair.theirs, *(run.get(pair.name, pair.ours[:0]).reset_index() for run in runs)]
    fits = np.array([len(f) == len(frames[0]) and {*keys, *names} <= set(f) for f in frames])
    if not fits[0] or not fits[1:].any():
        yield "the rows", np.full((len(frames), len(runs)), np.inf)
        return
    shape = len(frames), len(frames[0])
    stacked = pd.concat([f if fit else frames[0] for f, fit in zip(frames, fits, strict=True)])
    texts = {key: np.array(as_text(stacked[key]), str).reshape(shape) for key in keys}
    order = np.lexsort([texts[key] for key in sorted(keys, key=["cluster"].count)])
    texts = {key: np.take_along_axis(cells, order, 1) for key, cells in texts.items()}
    for key in set(keys) - {"cluster"} if "k" not in keys or "cluster" not in keys else ["k"]:
        fits &= (np.sort(texts[key]) == np.sort(texts[key][0])).all(axis=1)
    yield "the rows", np.where(fits[:, None] & fits[1:], 0.0, np.inf)

    sides = {}
    for name in names:
        both = _cells(stacked[name], pair.ours[name], shape, tolerance)
        sides[name] = [np.take_along_axis(side, order, 1) for side in both[:2]], both[2]
    ks = texts.get("k", np.full(shape, ""))
    for k in np.unique(ks[0]):
        rows = np.argsort(ks != k, axis=1, kind="stable")[:, : np.sum(ks[0] == k)]
        part = {n: [np.take_along_axis(s, rows, 1) for s in sides[n][0]] for n in names}
        n_clusters = len(set(texts["cluster"][0, rows[0]])) if "cluster" in keys else 1
        n_clusters = 1 if rows.shape[1] % n_clusters else n_clusters
        slack = {name: sides[name][1] for name in names}
        for name, gaps in _group_gaps(part, slack, n_clusters, tolerance).items():
            yield (f"{name} at k = {k}" if k else name), gaps


def _cells(
    column: pd.Series, ours: pd.Series, shape: tuple[int, int], tolerance: Tolerance
) -> tuple[Floats, Floats, float]:
    """A column of every table as numbers: as it would be reported, as it is, and the slack."""
    if ours.dtype.kind not in "biuf" or matches(tolerance.columns.labels, ours.name):
        codes = pd.factorize(pd.Series(as_text(column)))[0].reshape(shape) + 1.0
        return codes, codes, 0.0
    cells = pd.to_numeric(column, errors="coerce").to_numpy(float, na_value=np.nan).reshape(shape)
    cells = np.abs(cells) if matches(tolerance.columns.signless, ours.name) else cells
    cells = np.nan_to_num(cells, nan=-1e30, posinf=1e30, neginf=-2e30)
    seen = (n for n in range(2, 9) if np.allclose(cells[0].round(n), cells[0], 1e-14, 0))
    decimals = (tolerance.decimals or next(seen, None)) if ours.dtype.kind == "f" else None
    slack = float(tolerance._replace(decimals=decimals).of(ours).max(initial=0))
    return cells if decimals is None else cells.round(decimals), cells, slack


def _group_gaps(
    cells: dict[str, list[Floats]], slack: dict[str, float], n_clusters: int, tolerance: Tolerance
) -> dict[str, Floats]:
    gaps: dict[str, Floats] = {}
    numbers = []
    for name, (_, exact) in cells.items():
        if n_clusters == 1 and matches(tolerance.columns.labels, name):
            gaps[str(name)] = _moved(exact)
        else:
            numbers.append(name)
    if not numbers:
        return gaps
    n_tables = len(cells[numbers[0]][0])
    reported, exact = (
        np.stack([cells[name][side].reshape(n_tables, n_clusters, -1) for name in numbers], -1)
        for side in (0, 1)
    )
    spread, others = exact[1:].std(axis=(0, 1, 2)).clip(1e-9), np.arange(1, n_tables)[:, None]
    found = np.empty((len(numbers), n_tables, n_tables - 1))
    allowed = np.array([slack[name] for name in numbers])
    for at, table in enumerate(reported):
        beyond = (np.abs(table[None, :, None] - exact[1:, None]) - allowed).clip(0)
        costs = np.square(beyond / spread).sum(axis=(3, 4))
        twins = np.array([linear_sum_assignment(cost)[1] for cost in costs])
        found[:, at] = beyond[others - 1, np.arange(n_clusters), twins].max(axis=(1, 2)).T
    for name, gap in zip(numbers, found, strict=True):
        gaps[field_of(name)] = np.maximum(gap, gaps.get(field_of(name), 0))
    return gaps


def _moved(labels: Floats) -> Floats:
    """How many rows change cluster between each two labellings, whatever the labels."""
    codes = np.array([pd.factorize(row)[0] for row in labels])
    distinct, which = np.unique(codes, axis=0, return_inverse=True)
    moved, k = np.zeros((len(distinct), len(distinct))), codes.max() + 1
    for a, b in zip(*np.triu_indices(len(distinct), 1), strict=True):
        counts = np.bincount(distinct[a] * k + distinct[b], minlength=k * k).reshape(k, k)
        moved[a, b] = codes.shape[1] - counts[linear_sum_assignment(counts, True)].sum()
    return np.asarray((moved + moved.T)[np.ix_(which.ravel(), which.ravel()[1:])])
