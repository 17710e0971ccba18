"""The table by which two trees are compared."""

import pandas as pd

from ...ports.base.hclust import Hclust
from .base import numbered

TREE_IN_R = """data.frame(
    step = seq_along(tree$height), height = tree$height,
    left = tree$merge[, 1], right = tree$merge[, 2]
  )"""
TREE_CAUSE = (
    "Two merges tie or nearly tie, and R takes the other first. Its sums can round differently "
    "on another processor."
)


def tree_table(tree: Hclust) -> pd.DataFrame:
    """A row for each merge."""
    return numbered("step", height=tree.height, left=tree.merge[:, 0], right=tree.merge[:, 1])
