"""The R package helda: how much inertia each cut of a tree explains."""

from ...analysis.packages import RPackage

PACKAGE = RPackage(("helda",), stand_in="helda")
