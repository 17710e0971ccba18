"""The multiscale bootstrap: how often each edge of a tree comes back, at each sample size."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ...resampling.engine import Runs
from ...resampling.user_randomness import Watched
from ...runtime.checks import Ints
from ...runtime.memory import require_memory
from ..base.close_calls import clear_merges
from ..base.dist import Dist
from ..base.hclust import Hclust, hclust
from ..base.random import RRandom
from .distances import Table
from .edges import Edges, count_shared, edges_of
from .rough import Layout, lay_out, rough_distances

# A task holds several runs, as one can take less time than it takes to hand it to a thread.
_PRODUCTS_PER_TASK, _MOST_RUNS_PER_TASK = 200_000_000, 100


class _Plan(NamedTuple):
    table: Table
    layout: Layout | None  # None if every run needs R's own arithmetic.
    tree: Hclust
    edges: Edges
    store: bool


class _Found(NamedTuple):
    counts: Ints
    n_skipped: int
    trees: list[Hclust | None]


def require_room(n_columns: int, n_rows: int) -> int:
    """The bytes that one run takes, if they are free."""
    n_bytes = 48 * n_columns**2 + 40 * n_rows * n_columns
    require_memory(
        n_bytes,
        f"A run on {n_rows:,} rows and {n_columns:,} columns",
        "pvclust clusters columns: transpose the table if the rows were meant, use fewer columns, "
        "or lower `r`.",
    )
    return n_bytes


class Bootstrap(Runs[_Plan, Ints, _Found]):
    """`nboot` runs for each of `sizes`, in turn."""

    unit = "batch"

    def __init__(
        self,
        table: Table,
        tree: Hclust,
        sizes: Sequence[int],
        *,
        nboot: int,
        store: bool,
        generator: RRandom,
    ) -> None:
        n_columns, largest = len(tree.order), max(sizes)
        fit_bytes = require_room(n_columns, largest)
        stored = store * len(sizes) * nboot * (32 * n_columns + 600)
        require_memory(stored, "Keeping every run's tree", "Lower `nboot`, or leave `store` out.")
        per_task = _PRODUCTS_PER_TASK // ((largest + 500) * (n_columns + 8) ** 2)
        self.per_task = max(1, min(per_task, _MOST_RUNS_PER_TASK))
        if isinstance(table.method, Watched):
            self.per_task = 1
        self.tasks_per_scale = -(-nboot // self.per_task)
        # A tree that is kept needs R's heights, and not only its clusters.
        plan = _Plan(table, None if store else lay_out(table), tree, edges_of(tree), store)
        task_bytes = 8 * (self.per_task * largest + n_columns) + 500
        super().__init__(
            plan, len(sizes) * self.tasks_per_scale, task_bytes=task_bytes, fit_bytes=fit_bytes
        )
        self.sizes, self.nboot, self.generator = sizes, nboot, generator
        self.counts = np.zeros((n_columns - 1, len(sizes)), np.int64)
        self.n_skipped = [0] * len(sizes)
        self.trees: list[list[Hclust | None]] = [[] for _ in sizes]

    def title(self, index: int) -> str:
        return f"a run on {self.sizes[index // self.tasks_per_scale]:,} rows"

    def one_by_one(self) -> bool:
        method = self.shared.table.method
        return isinstance(method, Watched) and method.one_by_one

    def draw(self, index: int) -> Ints:
        scale, place = divmod(index, self.tasks_per_scale)
        n_runs = min(self.per_task, self.nboot - place * self.per_task)
        n_rows = len(self.shared.table.values)
        return self.generator.draw_many(n_rows, self.sizes[scale], n_runs, replace=True)

    @staticmethod
    def fit(plan: _Plan, draws: Ints) -> _Found:
        n_columns = len(plan.tree.order)
        counts, n_skipped, trees = np.zeros(n_columns - 1, np.int64), 0, []
        for rows in draws:
            if (merge := _rough_merges(plan, rows)) is None:
                tree = _exact_tree(plan, rows)
                merge = None if tree is None else tree.merge
                if plan.store:
                    trees.append(tree)
            if merge is None:
                n_skipped += 1
            else:
                count_shared(plan.edges, merge, counts)
        return _Found(counts, n_skipped, trees)

    def score(self, index: int, draws: Ints, found: _Found) -> None:
        scale = index // self.tasks_per_scale
        self.counts[:, scale] += found.counts
        self.n_skipped[scale] += found.n_skipped
        self.trees[scale] += found.trees


def _rough_merges(plan: _Plan, rows: Ints) -> Ints | None:
    if plan.layout is None:
        return None
    n_columns = len(plan.tree.order)
    distances = np.empty(n_columns * (n_columns - 1) // 2)
    error = rough_distances(plan.layout, rows, distances)
    return clear_merges(distances, n_columns, plan.tree.method, error)


def _exact_tree(plan: _Plan, rows: Ints) -> Hclust | None:
    whole, distances = plan.tree, plan.table.distances(rows)
    if not np.isfinite(distances).all():
        return None
    d = Dist(distances, len(whole.order), whole.labels, whole.dist_method)
    return hclust(d, whole.method, n_jobs=1)
