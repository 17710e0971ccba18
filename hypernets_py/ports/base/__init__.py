"""What the ports need from R itself: its generator, text rules and classic clusterings."""

from ...analysis.packages import RPackage

_BARE_MATRIX = "function(x) if (is.matrix(x)) x[, , drop = FALSE] else x"  # For that of `scale`.
PACKAGE = RPackage(("stats", "base"), dotted=True, view=_BARE_MATRIX)
