"""R's pvclust package: p-values for the clusters of a tree, by the multiscale bootstrap."""

from ...analysis.packages import RPackage

PACKAGE = RPackage(("pvclust",), dotted=True)
