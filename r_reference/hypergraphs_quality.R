# The coherence and exclusivity of topics.

# `holds` has a column for each top word, best first, and says which documents hold it.
coherence_of <- function(holds, type) {
  if (ncol(holds) < 2) {
    return(NA_real_)
  }
  scores <- utils::combn(ncol(holds), 2, function(pair) {
    a <- holds[, pair[1]]
    b <- holds[, pair[2]]
    if (type == "umass") {
      return(log((sum(a & b) + 0.01) / (sum(a) + 0.01)))
    }
    joint <- mean(a & b)
    if (joint %in% 0:1) 2 * joint - 1 else log(joint / (mean(a) * mean(b))) / -log(joint)
  })
  if (type == "umass") sum(scores) else mean(scores)
}

# Topics by words: how exclusive each word is to each topic.
word_exclusivities <- function(usage, type, frexw) {
  if (type == "share") {
    return(column_shares(usage))
  }
  used <- colSums(usage) > 0
  beta <- usage / rowSums(usage)
  standing <- function(values) {
    t(apply(values, 1, function(row) {
      ranks <- rank(row[used])
      replace(rep((sum(row[used] == 0) + 1) / 2, length(row)), used, ranks) / sum(used)
    }))
  }
  1 / (frexw / standing(column_shares(beta)) + (1 - frexw) / standing(beta))
}

# For each topic of a table of words, the places of its words in the vocabulary, best first.
listed_words <- function(words, vocabulary) {
  topic <- as.character(if (is.null(words[["topic"]])) words$cluster else words$topic)
  place <- match(words$word, vocabulary)
  if (anyNA(place) || anyDuplicated(data.frame(topic, place))) refuse("Unknown or repeated word.")
  by_rank <- if (is.null(words[["rank"]])) seq_along(place) else order(words$rank)
  split(place[by_rank], factor(topic[by_rank], natural_sort(unique(topic))))
}

hg_topic_quality <- function(hg, clusters = NULL, words = NULL, n = 10, min_docs = 1,
                             coherence = c("umass", "npmi", "npmi_cluster"),
                             exclusivity = c("frex", "share", "none"),
                             sort_by = c("probability", "share"), frexw = 0.7, topics = NULL) {
  coherence <- match.arg(coherence)
  exclusivity <- match.arg(exclusivity)
  by_share <- match.arg(sort_by) == "share"
  if (!is_document_bag(hg)) refuse("Quality needs a bag of words with documents as nodes.")
  if (frexw <= 0 || frexw >= 1) refuse("`frexw` is between 0 and 1.")
  counts <- document_counts(hg)
  usage <- NULL
  if (!is.null(topics)) {
    if (length(c(clusters, words)) || coherence == "npmi_cluster" || by_share || min_docs != 1) {
      refuse("A topic model is scored alone.")
    }
    check_topic_model(topics, hg)
    usage <- topics$probabilities
    eligible <- usage > 0
    sizes <- colSums(topics$shares)
  } else if (!is.null(clusters)) {
    members <- cluster_members(hg, clusters)
    usage <- cluster_sums(counts, members)
    eligible <- cluster_sums(counts > 0, members) >= min_docs
    sizes <- lengths(members)
  } else if (is.null(words) || coherence == "npmi_cluster" || exclusivity != "none") {
    refuse("This needs `clusters`.")
  }

  if (is.null(words)) {
    first <- if (by_share) column_shares(usage) else usage
    tops <- sapply(rownames(usage), simplify = FALSE, function(topic) {
      intersect(order(-first[topic, ], -usage[topic, ]), which(eligible[topic, ]))
    })
  } else {
    tops <- listed_words(words, colnames(counts))
    if (!is.null(usage) && !all(names(tops) %in% rownames(usage))) refuse("Unknown topic.")
  }
  exclusive <- if (exclusivity != "none") word_exclusivities(usage, exclusivity, frexw)
  stack_rows(lapply(names(tops), function(topic) {
    top <- utils::head(tops[[topic]], n)
    docs <- if (coherence == "npmi_cluster") members[[topic]] else rownames(counts)
    is_scored <- length(top) > 0 && exclusivity != "none"
    combine <- if (exclusivity == "frex") sum else mean
    data.frame(
      topic = topic, size = if (is.null(usage)) NA_integer_ else sizes[[topic]],
      n_words = length(top),
      coherence = coherence_of(as.matrix(counts[docs, top, drop = FALSE]) > 0, coherence),
      exclusivity = if (is_scored) combine(exclusive[topic, top]) else NA_real_,
      coherence_type = coherence, exclusivity_type = exclusivity
    )
  }))
}
