# Reading a hypergraph, measuring it, and cutting it.

edge_table <- function(hg) {
  cells <- memberships(hg)
  members <- split(cells$node, factor(cells$hyperedge, colnames(hg$incidence)))
  data.frame(
    hyperedge = names(members), size = lengths(members),
    members = vapply(members, paste, "", collapse = ", "), row.names = NULL
  )
}

hypergraph_table <- function(hg, what, sort_by, node) {
  if (is.null(what)) what <- if (is.null(hg$tables$weights)) "edges" else "weights"
  table <- switch(what,
    memberships = memberships(hg),
    nodes = data.frame(node = hg$nodes, degree = unname(Matrix::rowSums(hg$incidence > 0))),
    edges = edge_table(hg),
    hg$tables[[what]]
  )
  if (is.null(table) && what == "edge_data") table <- data.frame(edge = colnames(hg$incidence))
  if (is.null(table)) refuse(paste("This hypergraph has no table", what))
  if (!is.null(node)) {
    if (what != "documents") refuse("`node` picks documents.")
    ids <- unique(as.character(if (is.data.frame(node)) node$node else node))
    table <- table[stats::na.omit(match(ids, table$doc)), , drop = FALSE]
  }
  if (is.null(sort_by)) {
    return(table)
  }
  sortable <- list(
    vocabulary = c("count", "doc_freq"), edges = "size", nodes = "degree", memberships = "weight"
  )
  if (!sort_by %in% sortable[[what]]) refuse("This table cannot be sorted so.")
  ties <- lapply(table[intersect(c("word", "hyperedge", "node"), names(table))], name_rank)
  table[do.call(order, c(list(-table[[sort_by]]), unname(ties))), ]
}

hg_get <- function(hg, what = NULL, sort_by = NULL, top = NULL, node = NULL, n = 10, topic = NULL,
                   group = NULL) {
  if (inherits(hg, "topic_model")) {
    table <- topic_model_table(hg, what, n, topic, group)
  } else {
    table <- hypergraph_table(hg, what, sort_by, node)
  }
  if (!is.null(top)) table <- table[seq_len(min(top, nrow(table))), , drop = FALSE]
  rownames(table) <- NULL
  table
}

# The hops between every two nodes, and Inf where there is no path.
hop_counts <- function(B) {
  meet <- B %*% t(B) > 0
  hops <- ifelse(diag(nrow(B)) == 1, 0, Inf)
  for (step in seq_len(nrow(B))) {
    further <- is.finite(hops) %*% meet > 0 & !is.finite(hops)
    if (!any(further)) break
    hops[further] <- step
  }
  hops
}

# The nodes of each component: the largest first, and then by first node.
components_of <- function(hops) {
  parts <- split(seq_len(nrow(hops)), apply(is.finite(hops), 1, which.max))
  unname(parts[order(-lengths(parts))])
}

hg_measures <- function(hg, what = c("nodes", "edges", "summary", "components")) {
  B <- unname(as.matrix(hg$incidence) > 0) * 1
  n <- nrow(B)
  m <- ncol(B)
  size <- colSums(B)
  neighbours <- rowSums(B %*% t(B) > 0 & diag(n) == 0)
  switch(match.arg(what),
    nodes = data.frame(
      node = hg$nodes, hyperdegree = rowSums(B), strength = as.vector(B %*% size),
      max_edge_size = apply(t(B) * size, 2, max), n_neighbors = neighbours
    ),
    edges = data.frame(edge = colnames(hg$incidence), size = size),
    summary = data.frame(
      measure = c("n_nodes", "n_hyperedges", "density", "avg_edge_size", "pairwise_participation"),
      value = c(
        n, m, if (all(size == size[1])) m / choose(n, size[1]) else mean(B), mean(size),
        sum(neighbours) / max(1, n * (n - 1))
      )
    ),
    components = {
      hops <- hop_counts(B)
      parts <- components_of(hops)
      data.frame(
        component = seq_along(parts), n_nodes = lengths(parts),
        n_edges = sapply(parts, function(part) sum(colSums(B[part, , drop = FALSE]) > 0)),
        share = lengths(parts) / n, diameter = sapply(parts, function(part) max(hops[part, part]))
      )
    }
  )
}

rows_in <- function(table, column, names) {
  if (!is.null(table)) table[table[[column]] %in% names, , drop = FALSE]
}

# The tables of `hg`, cut to these nodes and hyperedges and counted anew.
cut_tables <- function(hg, nodes, edges) {
  tables <- hg$tables
  tables$edge_data <- rows_in(tables$edge_data, "edge", edges)
  if (is.null(hg$construction)) {
    return(tables)
  }
  edge_kind <- if (hg$construction == "bag") setdiff(c("doc", "word"), hg$node_kind) else "edge"
  tables$weights <- rows_in(rows_in(tables$weights, hg$node_kind, nodes), edge_kind, edges)
  tables$sentences <- rows_in(tables$sentences, "edge", edges)
  kept <- stats::setNames(list(nodes, edges), c(hg$node_kind, edge_kind))
  cells <- tables$weights
  if (hg$construction == "sentence") {
    cells$doc <- tables$sentences$doc[match(cells$edge, tables$sentences$edge)]
    cells$count <- cells$weight
    kept$doc <- cells$doc
  }
  if (!is.null(kept$doc)) tables$documents <- rows_in(tables$documents, "doc", kept$doc)
  if (!is.null(kept$word)) tables$vocabulary <- rows_in(tables$vocabulary, "word", kept$word)
  if (!is.null(cells$count)) {
    by <- list(factor(cells$doc, tables$documents$doc), factor(cells$word, tables$vocabulary$word))
    counts <- unname(tapply(cells$count, by, sum, default = 0))
    tables$documents[c("n_tokens", "n_types")] <- list(rowSums(counts), rowSums(counts > 0))
    tables$vocabulary[c("count", "doc_freq")] <- list(colSums(counts), colSums(counts > 0))
  }
  tables
}

hg_subset <- function(hg, edges = NULL, nodes = NULL, where = NULL, size = NULL,
                      component = c("all", "largest"), drop_isolated = TRUE) {
  largest <- match.arg(component) == "largest"
  if (is.null(c(edges, nodes, where, size)) && !largest) refuse("Give a filter.")
  B <- as.matrix(hg$incidence) > 0
  if (!all(edges %in% colnames(B), nodes %in% rownames(B))) refuse("A name is unknown.")
  if (any(size < 1)) refuse("A size is below 1.")
  columns <- rep(TRUE, ncol(B))
  if (!is.null(edges)) columns <- colnames(B) %in% edges
  if (!is.null(size)) columns <- columns & colSums(B) %in% size
  for (name in names(where)) {
    cells <- hg$tables$edge_data[[name]]
    wanted <- as.character(unlist(where[[name]]))
    if (anyNA(wanted) || !all(wanted %in% cells)) refuse("No hyperedge has that value.")
    columns <- columns & as.character(cells) %in% wanted
  }
  if (is.null(nodes)) {
    rows <- !drop_isolated | rowSums(B[, columns, drop = FALSE]) > 0
  } else {
    rows <- rownames(B) %in% nodes
    columns <- columns & colSums(B[!rows, , drop = FALSE]) == 0
  }
  if (largest && any(rows)) {
    part <- components_of(hop_counts(B[rows, columns, drop = FALSE]))[[1]]
    rows <- seq_along(rows) %in% which(rows)[part]
    columns <- columns & colSums(B[rows, , drop = FALSE]) > 0
  }
  if (!any(columns)) refuse("No hyperedge is left.")
  tables <- cut_tables(hg, rownames(B)[rows], colnames(B)[columns])
  lost <- c(hg$nodes[!rows], setdiff(hg$tables$documents$doc, tables$documents$doc))
  part <- hypergraph_of(hg$incidence[rows, columns, drop = FALSE], tables)
  as_text_hypergraph(part, hg$construction, hg$node_kind, c(hg$dropped, lost))
}

dual_hypergraph <- function(hg) {
  if (!identical(hg$construction, "bag")) {
    return(hypergraph_of(Matrix::t(hg$incidence)))
  }
  dual <- hypergraph_of(Matrix::t(hg$incidence), hg$tables)
  as_text_hypergraph(dual, "bag", setdiff(c("doc", "word"), hg$node_kind), hg$dropped)
}
