"""Base R, pam, fpc's resampling and helda."""

import pandas as pd

import hypernets_py as hn

LINES = [
    "dist points.csv --method manhattan",
    "as_dist square.csv",
    "hclust points.csv --method average --dist-method maximum",
    "cutree points.csv --k 2,3",
    "kmeans points.csv --centers 3 --nstart 2 --seed 1",
    "pam points.csv --k 3",
    "kmeansCBI points.csv --k 3 --seed 1",
    "kmeansruns points.csv --krange 2:4 --runs 3 --seed 1",
    "hclustCBI points.csv --k 3 --method average",
    "disthclustCBI points.csv --k 3 --method single",
    "claraCBI points.csv --k 3",
    "dbscanCBI points.csv --eps 1.5 --MinPts 3",
    "clusterboot points.csv --clustermethod kmeans --k 4 --B 4 --bootmethod boot,noise --seed 1",
    "nselectboot points.csv --clustermethod kmeans --krange 2:4 --B 3 --seed 1",
    "prediction_strength points.csv --Gmax 4 --M 3 --seed 1",
    "inertia points.csv --max-clusters 4",
    "compute_inertia_ahc points.csv --max-clusters 4",
    "compute_global_inertia points.csv",
    "cluster_centroid --i 2 --data grouped.csv --cluster-variable group",
]


def write_files(folder):
    points = pd.read_csv(folder / "points.csv", index_col=0)
    hn.dist(points).as_matrix().to_csv(folder / "square.csv")
    points.assign(group=[1, 2] * 15).to_csv(folder / "grouped.csv", index=False)
