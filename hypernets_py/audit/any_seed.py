"""Could a saved result have come from this analysis, under a seed that nobody wrote down?

A Monte Carlo test. The statistic is the distance to the nearest rerun, so it suits results that
fall into several groups, as when the partition of all the data varies with the seed. Each rerun,
rounded like the saved result, gives the statistic's distribution.
"""

import contextlib
import copy
import itertools
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from ..analysis.calls import Call
from ..analysis.declaration import analysis_of
from ..analysis.tables import WHOLE, Tables, matches
from ..errors import BadInput, withheld
from ..runtime.checks import Floats, listing
from .compare import Tolerance
from .findings import Case, Findings
from .pairing import Pair, by_name, by_size, tells
from .provenance import provenance
from .saved import Saved, forms_of
from .seed_gaps import Ruler, rounding_of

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


class Reruns:
    """An analysis under each of the usual seeds, and then under `N_RERUNS` others."""

    def __init__(self, call: Call, tolerance: Tolerance) -> None:
        self.call, self.tolerance, self.analysis = call, tolerance, analysis_of(call)
        if (name := self.analysis.seed_argument(call)) not in call.settings:
            raise BadInput(f"{self.analysis.name} takes no seed; leave `any_seed` out.")
        own = [seed] if isinstance(seed := call.settings[name], int) else []
        self.usual = list(dict.fromkeys([*own, *USUAL_SEEDS]))
        others = (_FIRST_SEED + n * self.analysis.seed_step(call) for n in range(N_RERUNS))
        self._calls = (call.changed(**{name: seed}) for seed in [*self.usual, *others])
        self._record = provenance(call)
        self.tables: list[Tables] = []
        self._homes: dict[str, Tables] = {}  # Where a table of each layout was last placed.
        self._rulers: dict[str, Ruler] = {}

    def test(self, saved: Saved) -> SeedCheck:
        """Whether `saved` lies among the reruns. Further tests use the same ones."""
        if not self.tables:
            with withheld():
                self.tables = list(map(forms_of, self._calls))
        pairs = [
            self._placed(path, table, is_alone=len(saved.tables) == 1)
            for path, table in saved.tables.items()
            if not matches(self.tolerance.columns.unshared, *path.split("$"))
        ]
        if not any(tells(pair.ours, self.tolerance.columns) for pair in pairs):
            raise BadInput(f"Nothing in `against` can be compared with {self.analysis.name}.")
        names, blocks = [], []
        for pair in pairs:
            for name, block in self._ruler(pair).gaps(pair.theirs).items():
                names.append(name if pair.name in (name, WHOLE) else f"{name} of {pair.name}")
                blocks.append(block)
        # By block, then the saved result and each rerun as rounded, then each rerun.
        gaps, n_usual = np.array(blocks), len(self.usual)
        seeds = list(itertools.compress(self.usual, gaps[:, 0, :n_usual].max(axis=0) == 0))
        scaled = _scaled(gaps[:, np.r_[0, n_usual + 1 : gaps.shape[1]], n_usual:])
        distances = scaled.max(axis=0)
        np.fill_diagonal(distances[1:], np.inf)
        nearest = distances.min(axis=1)
        n_as_far = np.sum(nearest >= nearest[0]) if np.isfinite(nearest[0]) else 1
        furthest = names[scaled[:, 0, distances[0].argmin()].argmax()]
        found = float(n_as_far / len(nearest)), seeds, furthest
        return SeedCheck(
            self.analysis.name, saved.title, *found, saved.notes, copy.deepcopy(self._record)
        )

    def _placed(self, path: str, table: pd.DataFrame, is_alone: bool) -> Pair:
        layout, pair = repr((path, list(table), len(table))), None
        # The number of clusters may vary with the seed.
        for forms in [self._homes[layout]] if layout in self._homes else self.tables:
            if named := by_name(path, table, forms):
                pair, self._homes[layout] = named, {named.name: forms[named.name]}
            elif is_alone:
                guesses = by_size(table, forms, self.tolerance.columns)
                pair = min(guesses, key=_mean_gap, default=pair)
            if pair is not None and len(pair.ours) == len(pair.theirs):
                break
        if pair is None or pair.left_over:
            raise BadInput(
                f"`against` holds {listing(pair.left_over if pair else [path], 10)}, which cannot "
                "be placed. Use R's own name for a result, and name anything else in `ignore`."
            )
        return pair

    def _ruler(self, pair: Pair) -> Ruler:
        decimals = rounding_of(pair, self.tolerance)
        rows = pair.theirs[pair.ours.index.names].to_numpy().tolist()
        layout = repr((pair.name, list(pair.ours), rows, decimals))
        if layout not in self._rulers:
            self._rulers[layout] = Ruler(pair, self.tables, self.tolerance, decimals)
        return self._rulers[layout]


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


def _mean_gap(pair: Pair) -> float:
    with contextlib.suppress(ValueError, TypeError):
        ours, theirs = pair.ours.to_numpy(float), pair.theirs[list(pair.ours)].to_numpy(float)
        return float(np.abs(np.sort(ours, None) - np.sort(theirs, None)).mean())
    return np.inf
