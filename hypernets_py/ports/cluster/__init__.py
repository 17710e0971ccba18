"""R's cluster package."""

from ...analysis.packages import RPackage

PACKAGE = RPackage(("cluster",), dotted=True)
