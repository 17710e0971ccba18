# Reading labels, and spreading a few over a hypergraph (Zhou, Huang and Schölkopf 2006).

# The labels as text, named by node, in their given order. `units` are the names that may occur.
read_clusters <- function(hg, clusters, units = hg$nodes) {
  if (is.data.frame(clusters)) {
    column <- intersect(c("label", "cluster", "community", "predicted"), names(clusters))
    if (length(column) == 0 || is.null(clusters[["node"]])) refuse("A column is missing.")
    clusters <- stats::setNames(clusters[[column[1]]], clusters$node)
  } else if (length(clusters) == 1 && is.null(names(clusters))) {
    documents <- hg$tables$documents
    if (!clusters %in% names(documents)) refuse("The documents have no such column.")
    clusters <- stats::setNames(documents[[clusters]], documents$doc)
  }
  labels <- stats::setNames(as.character(clusters), names(clusters))
  if (!all(names(labels) %in% c(units, hg$dropped))) refuse("A node is unknown.")
  labels <- labels[!is.na(labels)]
  if (!all(names(labels) %in% units)) {
    caution("Dropped documents were left out.", "hypergraphs_dropped_documents")
  }
  labels <- labels[names(labels) %in% units]
  if (any(labels != labels[match(names(labels), names(labels))])) refuse("A node has two labels.")
  labels[!duplicated(names(labels))]
}

hg_seeds <- function(embedding, n = 5) {
  ranked <- embedding[order(-embedding$pi, name_rank(as.character(embedding$node))), ]
  # The clusters follow the locale.
  seeds <- do.call(rbind, lapply(split(ranked, as.character(ranked$cluster)), utils::head, n))
  stats::setNames(as.character(seeds$cluster), seeds$node)
}

held_out <- function(labels, holdout, seed) {
  if (holdout <= 0 || holdout >= 1) refuse("`holdout` must be between 0 and 1.")
  use_seed(seed)
  # The classes follow the locale.
  unlist(lapply(split(names(labels), labels), function(nodes) {
    n <- length(nodes)
    hidden <- min(max(round(holdout * n), 1), n - 1)
    if (hidden > 0) nodes[sample(n, hidden)]
  }))
}

hg_classify <- function(hg, labels, xi = 0.99, type = c("zhou", "random_walk"),
                        normalization = c("none", "class_mass"), edge_weights = NULL,
                        holdout = NULL, seed = 1) {
  labels <- read_clusters(hg, labels)
  classes <- sort_names(unique(labels))
  if (length(classes) < 2 || xi <= 0 || xi >= 1) refuse("Give two classes, and `xi` in (0, 1).")
  if (is.character(edge_weights)) refuse("`edge_weights` must be numbers.")
  label <- unname(labels[match(hg$nodes, names(labels))])
  is_test <- hg$nodes %in% if (!is.null(holdout)) held_out(labels, holdout, seed)
  Y <- sapply(classes, function(class) label %in% class & !is_test) * 1
  S <- similarity_matrix(laplacian_factors(hg, match.arg(type), edge_weights))
  scores <- unname((1 - xi) * solve(diag(nrow(S)) - xi * S, Y))
  if (match.arg(normalization) == "class_mass") scores <- t(t(scores) / colSums(scores))
  ranked <- apply(scores, 1, sort, decreasing = TRUE)
  table <- data.frame(
    node = hg$nodes, label = label, predicted = classes[apply(scores, 1, which.max)],
    score = ranked[1, ], margin = ranked[1, ] - ranked[2, ]
  )
  if (!is.null(holdout)) {
    table$split <- ifelse(is_test, "test", ifelse(is.na(label), "unlabelled", "train"))
    table$correct <- ifelse(is_test, table$predicted == label, NA)
  }
  table
}
