"""Topic models, co-clusters, embeddings, the null test and the options of the older verbs."""

TEXTS = "texts.csv --column text --id doc"
# So few steps that equally frequent words have not yet come to tie.
MODEL = "--min-count 3 --max-iter 12 --tol 0"
LINES = [
    f"hg_topics {TEXTS} {MODEL} --k 3 --nstart 2",
    f"hg_topic_search {TEXTS} {MODEL} --k 2,4 --n 4",
    f"topic_network {TEXTS} --max-words 20 --topics 2 --threshold 0.2 --similarity cosine",
    f"hg_cocluster {TEXTS} --min-count 3 --k 3 --seed 1 --what embedding",
    f"hg_embed {TEXTS} --dimensions 3",
    f"hg_null_test {TEXTS} --max-words 20 --n 19 --seed 1",
]
