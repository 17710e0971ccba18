"""The hypergraph verbs."""

import pandas as pd

import hypernets_py as hn

TEXTS = "texts.csv --column text --id doc"
LINES = [
    "stop_words_en",
    f"text_hypergraph {TEXTS} --min-count 2",
    "group_hypergraph texts.csv --node doc --hyperedge theme",
    "hypergraph texts.csv --action doc --session theme",
    f"dual_hypergraph {TEXTS}",
    "knn_hypergraph points.csv --k 4 --weight binary",
    f"hg_get {TEXTS} --what documents",
    f"hg_laplacian {TEXTS} --type random_walk",
    f"cluster {TEXTS} --k 3 --seed 1 --what embedding",
    f"stability {TEXTS} --k 2,4 --n-boot 4",
    f"hypergraphCBI {TEXTS} --k 3",
    "hg_agreement clusters.csv --y themes.csv",
    f"hg_subset {TEXTS} --size 2:9",
    f"hg_measures {TEXTS}",
    f"hg_pagerank {TEXTS}",
    f"hg_centrality {TEXTS}",
    f"hg_classify {TEXTS} --labels themes.csv",
    f"hg_classify {TEXTS} --labels theme --holdout 0.3",
    f"hg_keywords {TEXTS} --clusters clusters.csv --n 3",
    f"hg_membership {TEXTS} --clusters clusters.csv",
    f"hg_topic_quality {TEXTS} --clusters clusters.csv",
    f"hg_topic_sizes {TEXTS} --clusters clusters.csv",
    f"hg_relations {TEXTS} --clusters clusters.csv",
    "hg_seeds embedding.csv --n 2",
    "clean_text texts.csv --column text",
]


def write_files(folder):
    texts = pd.read_csv(folder / "texts.csv")
    embedding = hn.hg_cluster(hn.text_hypergraph(texts, "text", "doc"), 3, seed=1, what="embedding")
    embedding.to_csv(folder / "embedding.csv", index=False)
    embedding[["node", "cluster"]].to_csv(folder / "clusters.csv", index=False)
    labels = pd.DataFrame({"node": texts["doc"], "label": texts["theme"]})
    labels[::3].to_csv(folder / "themes.csv", index=False)
