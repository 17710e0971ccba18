"""R's fpc package: ``clusterboot``, its clustering methods, and two ways to choose k."""

from ...analysis.packages import RPackage

PACKAGE = RPackage(("fpc",), dotted=True)
