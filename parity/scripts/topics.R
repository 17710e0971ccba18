library(hypergraphs)
set.seed(4)
themes <- list(
  c("river", "water", "fish", "boat", "bank", "reed", "flood", "weir"),
  c("loan", "money", "rate", "debt", "bank", "fund", "bond", "coin")
)
sentence <- function(words) {
  paste(c("The study", sample(words, 12, TRUE), sample(unlist(themes), 3)), collapse = " ")
}
texts <- vapply(rep(themes, 12), sentence, "")
papers <- data.frame(doc = sprintf("d%02d", 1:24), text = texts)
papers <- clean_text(papers, column = "text")
hg <- text_hypergraph(papers, column = "text", id = "doc", stop_words = stop_words_en())
stability <- hg_stability(hg, k = 2:3, n_boot = 4, seed = 1)
clusters <- hg_cluster(hg, k = 2, seed = 1)
keywords <- hg_keywords(hg, clusters, n = 3)
drawn <- hg_cluster(hg, k = 3)
same <- hg_agreement(clusters, drawn)
model <- hg_topics(hg, k = 2, nstart = 2, depth = 3)
words <- hg_get(model, "words", n = 3)
quality <- hg_topic_quality(hg, topics = model, n = 3)
sizes <- hg_topic_sizes(hg, clusters)
ranks <- hg_pagerank(dual_hypergraph(hg))
