"""The k-means of the hypergraph verbs, in which no start competes before it has finished."""

from functools import partial

from ....runtime.checks import Floats
from ....runtime.threads import thread_map
from .best import Fit, best_fit, stopped_early
from .hartigan_wong import CONVERGED, EMPTY_CLUSTER

LLOYD_ITERATIONS = 1000
_MOST_RERUNS = 20


def finished_fit(
    x: Floats, starts: Floats, iter_max: int, n_jobs: int | None = 1, resolution: float = 0.0
) -> Fit:
    """`best_fit`, with each start that stops early carried on from the centres that it reached.

    Only a start that Lloyd's algorithm cannot finish either keeps a fault.
    """
    fit_from = partial(best_fit, x, iter_max=iter_max, n_jobs=n_jobs, resolution=resolution)
    best = fit_from(starts)
    if not best.stops:
        return best

    def finish(stop: tuple[Floats, float]) -> Fit:
        centres, total = stop
        for _ in range(_MOST_RERUNS):
            fit = fit_from(centres[None])
            if fit.fault == CONVERGED:
                return fit
            if fit.fault == EMPTY_CLUSTER:
                break
            is_stuck, centres, total = not fit.total < total, fit.centres, fit.total
            if is_stuck:
                break
        return best_fit(x, centres[None], LLOYD_ITERATIONS, "Lloyd")

    rivals, faults = thread_map(finish, best.stops, n_jobs), best.faults.copy()
    is_early = stopped_early(faults)
    faults[is_early] = [fit.fault for fit in rivals]
    if best.fault == CONVERGED:
        rivals.append(best)
    elif min(fit.total for fit in rivals) > best.total and not is_early.all():
        rivals.append(fit_from(starts[~is_early]))  # Only rounding makes a finished start worse.
    return min(rivals, key=lambda fit: fit.total)._replace(faults=faults)
