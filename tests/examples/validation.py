"""The cluster package, and base R's ways to prepare a table."""

import pandas as pd

import hypernets_py as hn

LINES = [
    "silhouette labels.csv --dist points.csv",
    "daisy mixed.csv --type symm:smoker,ordratio:b --weights 1,2,1,1,1",
    "clara points.csv --k 3 --sampsize 12 --rngR --seed 1",
    "clusGap points.csv --FUNcluster kmeans --K-max 4 --B 3 --nstart 2 --seed 1",
    "maxSE gap.csv --method Tibs2001SEmax",
    "scale points.csv",
    "prcomp points.csv --scale --rank 2",
    "cmdscale points.csv --method manhattan --eig",
    "hclust mixed.csv --metric gower --method average",
]


def write_files(folder):
    points = pd.read_csv(folder / "points.csv", index_col=0)
    pd.DataFrame({"cluster": [1] * 12 + [2] * 8 + [5] * 10}).to_csv(folder / "labels.csv")
    mixed = points.assign(job=["cook", "nurse", "clerk"] * 10, smoker=[True, False] * 15)
    mixed.to_csv(folder / "mixed.csv")
    hn.clusGap(points, hn.pam, 4, B=3, seed=1).Tab.to_csv(folder / "gap.csv")
