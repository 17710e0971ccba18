"""The linkages: how far a union is from a third cluster, in R's order of operations."""

from ...runtime.checks import Floats
from ...runtime.kernels import hot_kernel
from .fused import fused_mean, fused_ward

METHODS = ("ward.D", "ward.D2", "single", "complete", "average", "mcquitty", "median", "centroid")
WARD, WARD2, SINGLE, COMPLETE, AVERAGE, MCQUITTY, MEDIAN, CENTROID = range(8)
# The linkages that R rounds otherwise on Arm. The rest multiply by nothing, or only halve.
FUSING_METHODS = ("ward.D", "ward.D2", "average", "centroid")
FUSED = 8  # Added to the code of such a method.


@hot_kernel
def ward_update(x: float, y: float, h: float, a: float, b: float, s: float) -> float:
    """From a cluster of size `s` to the union of two of sizes `a` and `b`, that were `h` apart."""
    return ((a + s) * x + (b + s) * y - s * h) / (a + b + s)


@hot_kernel
def lance_williams(
    method: int, x: Floats, y: Floats, h: float, a: float, b: float, sizes: Floats, out: Floats
) -> None:
    """Distances to the union of two clusters of sizes `a` and `b`, from those to each of them."""
    if method >= FUSED:
        if method <= FUSED + WARD2:
            fused_ward(x, y, h, a, b, sizes, out)
        else:
            less = a * b * h / (a + b) if method == FUSED + CENTROID else 0.0
            fused_mean(x, y, less, a, b, out)
        return
    for k in range(out.size):
        if method <= WARD2:
            out[k] = ward_update(x[k], y[k], h, a, b, sizes[k])
        elif method == COMPLETE:
            out[k] = max(x[k], y[k])
        elif method == AVERAGE:
            out[k] = (a * x[k] + b * y[k]) / (a + b)
        elif method == MCQUITTY:
            out[k] = (x[k] + y[k]) / 2
        elif method == MEDIAN:
            out[k] = ((x[k] + y[k]) - h / 2) / 2
        else:
            out[k] = (a * x[k] + b * y[k] - a * b * h / (a + b)) / (a + b)
