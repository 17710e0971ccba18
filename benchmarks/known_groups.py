"""How well `find_clusters`, with no options, recovers groups that are known.

python -m benchmarks.known_groups [--seeds 1] [FILE ...]

Each FILE is a table with the columns ``text`` and ``topic``. The unassigned count as one group.
The peer is LSA and k-means from scikit-learn, told the true number of groups.
"""

import argparse
import time
from pathlib import Path

import pandas as pd
from sklearn import datasets
from sklearn.cluster import KMeans
from sklearn.decomposition import TruncatedSVD
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics import normalized_mutual_info_score
from sklearn.preprocessing import normalize, scale

import hypernets_py as hn


def cases(files):
    demo = hn.demo_corpus()
    yield "demo", demo["text"].tolist(), demo["theme"]
    yield "iris", *datasets.load_iris(return_X_y=True)
    wine, cultivars = datasets.load_wine(return_X_y=True)
    yield "scaled wine", scale(wine), cultivars
    for file in files:
        table = hn.read_table(file, as_text=True)
        yield file.name.partition(".")[0], table["text"].fillna("").tolist(), table["topic"]


def told_k(data, k, seed):
    if isinstance(data, list):
        words = TfidfVectorizer(sublinear_tf=True, min_df=2, stop_words="english")
        data = normalize(
            TruncatedSVD(20, random_state=seed).fit_transform(words.fit_transform(data))
        )
    return KMeans(k, n_init=10, random_state=seed).fit_predict(data)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="*", type=Path)
    parser.add_argument("--seeds", type=int, default=1)
    options = parser.parse_args()
    print("| Data | Rows | Seed | True k | Found | Unassigned | NMI | Peer, told k | Seconds |")
    print("|---|--:|--:|--:|--:|--:|--:|--:|--:|")
    for name, data, truth in cases(options.files):
        for seed in range(1, options.seeds + 1):
            start, k = time.perf_counter(), pd.Series(truth).nunique()
            found = hn.find_clusters(data, seed=seed)
            seconds = time.perf_counter() - start
            ours = normalized_mutual_info_score(truth, found.labels.fillna(0).to_numpy(int))
            theirs = normalized_mutual_info_score(truth, told_k(data, k, seed))
            print(
                f"| {name} | {len(truth):,} | {seed} | {k} | {found.k} | "
                f"{found.labels.isna().mean():.0%} | {ours:.3f} | {theirs:.3f} | {seconds:.1f} |",
                flush=True,
            )


if __name__ == "__main__":
    main()
