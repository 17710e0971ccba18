"""R's cluster package."""

from ...analysis.packages import RPackage

_BARE_SILHOUETTE = 'function(x) if (inherits(x, "silhouette")) x[, , drop = FALSE] else x'
PACKAGE = RPackage(("cluster",), dotted=True, view=_BARE_SILHOUETTE)
