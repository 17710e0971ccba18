"""temis."""

TEXTS = "texts.csv --column text --id doc"
LINES = [
    f"corpus_dtm {TEXTS} --stopwords",
    f"corpus_clust {TEXTS}",
    f"tree {TEXTS} --n-clusters 3 --n-terms 4",
    f"describe_clusters {TEXTS} --clusters theme --n-terms 4",
    f"specific_terms {TEXTS} --variable theme --n-max 4",
    f"corpus_dissimilarity {TEXTS} --x theme",
]
