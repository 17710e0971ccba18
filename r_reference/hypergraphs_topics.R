# The verbs around a clustering: sizes, keywords, memberships and the network of topics.

# Documents by words, both sorted: the raw counts of a text, or else the incidence itself.
document_counts <- function(hg) {
  if (is.null(hg$construction)) {
    return(hg$incidence)
  }
  cells <- hg_get(hg, "weights")
  if (hg$construction == "sentence") {
    sentences <- hg_get(hg, "sentences")
    cells$doc <- sentences$doc[match(cells$edge, sentences$edge)]
    cells$count <- cells$weight
  } else if (hg$construction != "bag") {
    refuse("This hypergraph does not count the words of each document.")
  }
  sides <- dimnames(hg$incidence)
  if (hg$construction == "sentence") sides[[2]] <- sort_names(unique(cells$doc))
  if (hg$node_kind == "word") sides <- rev(sides)
  Matrix::sparseMatrix(
    match(cells$doc, sides[[1]]), match(cells$word, sides[[2]]),
    x = as.numeric(cells$count), dims = lengths(sides), dimnames = sides
  )
}

is_document_bag <- function(hg) identical(hg$construction, "bag") && hg$node_kind == "doc"

# The members of each cluster, in the order of `units`. The clusters come in natural order.
cluster_members <- function(hg, clusters, units = hg$nodes) {
  labels <- read_clusters(hg, clusters, units)
  units <- units[units %in% names(labels)]
  split(units, factor(labels[match(units, names(labels))], natural_sort(unique(labels))))
}

# Clusters by columns: the sums of each cluster's rows.
cluster_sums <- function(X, members) {
  do.call(rbind, lapply(members, function(rows) Matrix::colSums(X[rows, , drop = FALSE])))
}

column_shares <- function(scores) {
  totals <- colSums(scores)
  sweep(scores, 2, ifelse(totals > 0, totals, Inf), "/")
}

stack_rows <- function(tables) data.frame(do.call(rbind, unname(tables)), row.names = NULL)

hg_topic_sizes <- function(hg, clusters, weights = NULL) {
  members <- cluster_members(hg, clusters)
  n <- unname(lengths(members))
  sizes <- data.frame(topic = names(members), n = n, share = n / sum(n))
  if (!is.null(weights)) {
    weights <- unlist(weights)
    sums <- unname(sapply(members, function(nodes) sum(weights[nodes])))
    if (anyNA(sums) || any(weights < 0)) refuse("Every clustered node needs a weight of 0 or more.")
    sizes$weighted_n <- sums
    sizes$weighted_share <- sums / sum(sums)
  }
  sizes
}

# Clusters by words: each word's centrality among the passages of a cluster.
word_centralities <- function(hg, members, centrality) {
  by_sentence <- hg$construction == "sentence"
  X <- if (by_sentence) hg$incidence else Matrix::t(hg$incidence)
  owner <- colnames(X)
  if (by_sentence) owner <- with(hg_get(hg, "sentences"), doc[match(owner, edge)])
  do.call(rbind, lapply(members, function(docs) {
    own <- X[, owner %in% docs, drop = FALSE]
    used <- Matrix::rowSums(own) > 0
    scores <- stats::setNames(numeric(nrow(X)), rownames(X))
    if (any(used)) {
      words <- list(nodes = rownames(X)[used], incidence = own[used, , drop = FALSE])
      scores[used] <- hg_centrality(words, centrality)[[centrality]]
    }
    scores
  }))
}

# A user's table of scores as a type, and two matrices of clusters by words.
summed_scores <- function(scores, members) {
  name <- setdiff(names(Filter(is.numeric, scores)), c("node", "word"))[1]
  if (is.na(name) || !all(is.finite(scores[[name]]))) refuse("`scores` needs finite numbers.")
  owner <- rep(names(members), lengths(members))[match(scores$node, unlist(members))]
  if (all(is.na(owner))) refuse("No row of `scores` is left.")
  cells <- list(factor(owner, names(members)), as.character(scores$word))
  list(
    type = name, score = tapply(scores[[name]], cells, sum, default = 0),
    n_docs = tapply(scores$node, cells, function(nodes) length(unique(nodes)), default = 0)
  )
}

ranked_keywords <- function(block, members, n, sort_by, min_docs, collapse) {
  share <- column_shares(block$score)
  stack_rows(lapply(seq_along(members), function(k) {
    rows <- data.frame(
      type = block$type, cluster = names(members)[k], size = length(members[[k]]), rank = 0L,
      word = colnames(share), score = block$score[k, ], share = share[k, ],
      n_docs = block$n_docs[k, ]
    )
    rows <- rows[rows$score > 0 & rows$n_docs >= min_docs, ]
    other <- setdiff(c("score", "share"), sort_by)
    rows <- utils::head(rows[order(-rows[[sort_by]], -rows[[other]], name_rank(rows$word)), ], n)
    rows$rank <- seq_len(nrow(rows))
    if (!collapse) {
      return(rows)
    }
    first <- utils::head(rows[c("type", "cluster", "size")], 1)
    data.frame(first, words = rep(paste(rows$word, collapse = ", "), nrow(first)))
  }))
}

hg_keywords <- function(hg, clusters, n = 10, type = NULL, sort_by = c("score", "share"),
                        min_docs = 1, centrality = c("pagerank", "clique", "Z", "H"),
                        scores = NULL, collapse = FALSE) {
  sort_by <- match.arg(sort_by)
  centrality <- match.arg(centrality)
  if (is.null(type) && is.null(scores)) type <- "mass"
  if (!all(type %in% c("mass", "frequency", "ctfidf", "centrality")) || anyDuplicated(type)) {
    refuse("`type` is one or more distinct scores.")
  }
  if (n < 1 || min_docs < 1) refuse("`n` and `min_docs` are at least 1.")
  if (identical(hg$construction, "bag") && hg$node_kind == "word") refuse("Nodes are words.")
  by_sentence <- identical(hg$construction, "sentence")
  if (!by_sentence && !is_document_bag(hg) && any(type != "mass")) refuse("No token counts.")
  X <- if (by_sentence) document_counts(hg) else hg$incidence
  members <- cluster_members(hg, clusters, rownames(X))

  blocks <- lapply(type, function(name) {
    counts <- if (name != "mass") cluster_sums(document_counts(hg), members)
    score <- switch(name,
      mass = cluster_sums(X, members),
      frequency = counts,
      ctfidf = {
        rarity <- log(floor(mean(rowSums(counts))) / pmax(colSums(counts), 1) + 1)
        sweep(counts / rowSums(counts), 2, rarity, "*")
      },
      centrality = word_centralities(hg, members, centrality)
    )
    list(type = name, score = score, n_docs = cluster_sums(X > 0, members))
  })
  if (!is.null(scores)) blocks <- c(blocks, list(summed_scores(scores, members)))
  stack_rows(lapply(blocks, ranked_keywords, members, n, sort_by, min_docs, collapse))
}

hg_membership <- function(hg, clusters, type = c("zhou", "random_walk"), edge_weights = NULL) {
  members <- cluster_members(hg, clusters)
  k <- length(members)
  embedding <- hg_cluster(hg, k, match.arg(type), edge_weights, seed = 1, what = "embedding")
  points <- as.matrix(embedding[paste0("dim", 1:k)])
  rownames(points) <- hg$nodes
  centres <- cluster_sums(points, members) / lengths(members)
  nodes <- hg$nodes[hg$nodes %in% unlist(members)]
  shares <- sapply(nodes, function(node) {
    squares <- colSums((t(centres) - points[node, ])^2)
    nearness <- if (any(squares < 2^-52)) squares < 2^-52 else 1 / squares
    nearness / sum(nearness)
  })
  own <- rep(names(members), lengths(members))[match(nodes, unlist(members))]
  data.frame(
    node = rep(nodes, each = k), cluster = rep(own, each = k), topic = names(members),
    membership = as.vector(shares)
  )
}

# The pairs above the diagonal whose weight exceeds `cutoff`, row by row.
weighted_pairs <- function(weights, cutoff) {
  at <- which(t(upper.tri(weights) & weights > cutoff), arr.ind = TRUE)[, 2:1, drop = FALSE]
  names <- rownames(weights)
  data.frame(source = names[at[, 1]], target = names[at[, 2]], weight = weights[at])
}

topic_network <- function(hg, clusters = NULL, topics = NULL, threshold = NULL, cutoff = 0.01,
                          similarity = c(
                            "none", "association", "cosine", "jaccard", "inclusion", "equivalence"
                          ), what = "edges") {
  similarity <- match.arg(similarity)
  if (what != "edges") refuse("Only the edges are given here.")
  if (is.null(clusters) == is.null(topics)) refuse("Give `clusters` or `topics`.")
  if (cutoff < 0 || cutoff >= 1) refuse("`cutoff` is from 0 to below 1.")
  if (is.null(topics)) {
    if (!is.null(threshold)) refuse("`threshold` is for `topics`.")
    s <- cluster_sums(hg$incidence > 0, cluster_members(hg, clusters))
  } else {
    check_topic_model(topics, hg)
    if (is.null(threshold)) {
      if (similarity != "none") refuse("`similarity` needs a `threshold`.")
      varies <- apply(topics$shares, 2, stats::sd) > 0
      if (!all(varies)) caution("A topic's share is constant.", "hypergraphs_constant_topics")
      return(weighted_pairs(stats::cor(topics$shares[, varies, drop = FALSE]), cutoff))
    }
    if (threshold <= 0 || threshold > 1) refuse("`threshold` is above 0 and at most 1.")
    s <- t(topics$shares >= threshold) * 1
  }
  a <- s %*% t(s)
  x <- diag(a)[row(a)]
  y <- diag(a)[col(a)]
  weighted_pairs(cutoff = 0, switch(similarity,
    none = a,
    association = a / (x * y),
    cosine = a / sqrt(x * y),
    jaccard = a / (x + y - a),
    inclusion = a / pmin(x, y),
    equivalence = a^2 / (x * y)
  ))
}

hg_relations <- function(hg, clusters, similarity = "none") {
  topic_network(hg, clusters, similarity = similarity)
}
