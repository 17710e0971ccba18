"""The analyses of a table's columns."""

import numpy as np
import pandas as pd

LINES = [
    "cor points.csv --method spearman",
    "pvclust columns.csv --nboot 20 --r 0.6,0.8,1,1.2 --iseed 1",
    "pvpick columns.csv --nboot 20 --iseed 1 --alpha 0.5",
    "ConsensusClusterPlus columns.csv --maxK 3 --reps 12 --seed 1",
    "calcICL columns.csv --reps 12 --clusterAlg pam --seed 1",
]


def write_files(folder):
    rng = np.random.default_rng(0)
    cells = rng.normal(size=(25, 3)).repeat(3, axis=1) + rng.normal(size=(25, 9))
    pd.DataFrame(cells).add_prefix("s").to_csv(folder / "columns.csv", index=False)
