"""fpc's validation and its further methods."""

import pandas as pd

LINES = [
    "cluster_stats points.csv --clustering thirds.csv --alt-clustering halves.csv --G2 --G3",
    "calinhara points.csv --clustering thirds.csv",
    "pamk points.csv --krange 1:4",
    "pamkCBI points.csv --krange 2:4 --no-usepam --criterion multiasw --ns 2 --seed 1",
    "hclusttreeCBI points.csv --method average",
    "disthclusttreeCBI points.csv --method complete --minlevel 20",
    "dbscan points.csv --eps 1.5 --MinPts 3",
]


def write_files(folder):
    pd.DataFrame({"cluster": sorted([1, 2, 3] * 10)}).to_csv(folder / "thirds.csv", index=False)
    pd.DataFrame({"cluster": ["a", "b"] * 15}).to_csv(folder / "halves.csv", index=False)
