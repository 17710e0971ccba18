"""The k-means of the hypergraph verbs, in which no start competes before it has finished."""

import numpy as np

from ....runtime.checks import Floats
from .best import Fit, best_fit
from .hartigan_wong import EMPTY_CLUSTER, OUT_OF_ITERATIONS, OUT_OF_QUICK_TRANSFERS

LLOYD_ITERATIONS = 1000
_MOST_RERUNS = 20
_EARLY_STOPS = (OUT_OF_ITERATIONS, OUT_OF_QUICK_TRANSFERS)


def finished_fit(x: Floats, starts: Floats, iter_max: int, n_jobs: int | None = 1) -> Fit:
    """`best_fit`, with each start that stops early carried on from the centres that it reached.

    Only a start that Lloyd's algorithm cannot finish either keeps a fault.
    """
    best = best_fit(x, starts, iter_max, n_jobs=n_jobs)
    if not best.faults.any():
        return best
    # Early stops are rare, so it is cheaper to repeat them than to keep every start's centres.
    is_early, faults = np.isin(best.faults, _EARLY_STOPS), best.faults.copy()
    rivals = [_finished(x, start, iter_max) for start in starts[is_early]]
    faults[is_early] = [fit.fault for fit in rivals]
    if best.fault not in _EARLY_STOPS:
        rivals.append(best)
    elif not is_early.all():
        rivals.append(best_fit(x, starts[~is_early], iter_max, n_jobs=n_jobs))
    return min(rivals, key=lambda fit: fit.total)._replace(faults=faults)


def _finished(x: Floats, start: Floats, iter_max: int) -> Fit:
    fit = best_fit(x, start[None], iter_max)
    for _ in range(_MOST_RERUNS):
        again = best_fit(x, fit.centres[None], iter_max)
        if again.fault == EMPTY_CLUSTER:
            break
        is_stuck, fit = not again.total < fit.total, again
        if fit.fault not in _EARLY_STOPS:
            return fit
        if is_stuck:
            break
    return best_fit(x, fit.centres[None], LLOYD_ITERATIONS, "Lloyd")
