"""What the ports need from R itself: its generator, text rules and classic clusterings."""

from ...analysis.packages import RPackage

PACKAGE = RPackage(("stats", "base"), dotted=True)
