# The hypergraph object, the constructors that take no text, and hg_get.
#
# The hypernets_*.R files stand in for hypernets 0.6.0. They were written from a description of
# its behaviour, not from its source, and are tested against results recorded from it. They are
# meant to be obvious, and share no design with the Python.

refuse <- function(message, class = "hypernets_bad_input") {
  stop(errorCondition(message, class = class))
}

caution <- function(message, class) warning(warningCondition(message, class = class))

# `cells` has the columns node, edge and value. Values that fall on one cell are added.
new_hypergraph <- function(cells, sparse, nodes = cells$node, tables = list()) {
  nodes <- sort(unique(nodes))
  edges <- sort(unique(cells$edge))
  incidence <- Matrix::sparseMatrix(
    match(cells$node, nodes), match(cells$edge, edges),
    x = as.numeric(cells$value), dims = c(length(nodes), length(edges)),
    dimnames = list(nodes, edges)
  )
  hypergraph_of(if (sparse) incidence else as.matrix(incidence), tables)
}

# The drawn rows of an incidence matrix make a hypergraph too, so empty hyperedges go here.
hypergraph_of <- function(incidence, tables = list()) {
  incidence <- incidence[, Matrix::colSums(incidence) > 0, drop = FALSE]
  list(nodes = rownames(incidence), incidence = incidence, tables = tables)
}

is_sparse <- function(hg) !is.matrix(hg$incidence)

# The non-zero cells, hyperedge by hyperedge.
memberships <- function(hg) {
  at <- Matrix::which(hg$incidence > 0, arr.ind = TRUE)
  data.frame(
    node = hg$nodes[at[, 1]], hyperedge = colnames(hg$incidence)[at[, 2]],
    weight = hg$incidence[at]
  )
}

hg_get <- function(hg, what = NULL) {
  if (is.null(what)) what <- if (is.null(hg$tables$weights)) "edges" else "weights"
  if (what %in% names(hg$tables)) {
    return(hg$tables[[what]])
  }
  cells <- memberships(hg)
  members <- split(cells$node, factor(cells$hyperedge, colnames(hg$incidence)))
  switch(what,
    memberships = cells,
    nodes = data.frame(node = hg$nodes, degree = as.vector(table(factor(cells$node, hg$nodes)))),
    edges = data.frame(
      hyperedge = names(members), size = lengths(members),
      members = sapply(members, paste, collapse = ", "), weight = NA_real_, row.names = NULL
    ),
    refuse(paste("This hypergraph has no table", what))
  )
}

column_aliases <- list(
  from = c(
    "from", "source", "sender", "tail", "ego", "actor1", "node1", "sourceid", "fromid", "i"
  ),
  to = c("to", "target", "receiver", "head", "alter", "actor2", "node2", "targetid", "toid", "j"),
  actor = c("actor", "person", "member", "student", "participant", "user", "id", "name"),
  group = c("group", "event", "context", "room", "class", "meeting", "venue", "team", "channel")
)

find_column <- function(data, role) {
  at <- stats::na.omit(match(column_aliases[[role]], gsub("[^a-z0-9]", "", tolower(names(data)))))
  if (length(at) > 0) names(data)[at[1]]
}

group_hypergraph <- function(data, actor = NULL, group = NULL, weight = NULL, nodes = NULL,
                             sparse = FALSE, separator = NULL, from = NULL, to = NULL) {
  if (is.null(c(actor, group, from, to))) {
    from <- find_column(data, "from")
    to <- find_column(data, "to")
    actor <- find_column(data, "actor")
    group <- find_column(data, "group")
  }
  if (!all(c(actor, group, weight, from, to) %in% names(data))) refuse("No such column.")
  row <- seq_len(nrow(data))
  if (!is.null(from) && !is.null(to)) {
    node <- c(as.character(data[[from]]), as.character(data[[to]]))
    cells <- data.frame(node = node, edge = paste0("e", row), row = row)
    others <- setdiff(names(data), c(from, to))
  } else if (!is.null(actor) && !is.null(group)) {
    node <- as.character(data[[actor]])
    if (!is.null(separator)) {
      parts <- lapply(strsplit(node, separator, fixed = TRUE), trimws)
      parts <- lapply(parts, function(names) names[nzchar(names)])
      node <- unlist(parts)
      row <- rep(row, lengths(parts))
    }
    cells <- data.frame(node = node, edge = as.character(data[[group]])[row], row = row)
    others <- setdiff(names(data), c(actor, group))
  } else {
    refuse("Name `actor` and `group`, or `from` and `to`.")
  }
  cells$value <- if (is.null(weight)) 1 else data[[weight]][cells$row]
  cells <- cells[stats::complete.cases(cells), ]
  if (!is.numeric(cells$value) || any(cells$value < 0)) refuse("Weights must be 0 or more.")
  if (!any(cells$value > 0)) refuse("No row can be used.")
  if (is.null(nodes)) nodes <- cells$node
  if (!all(cells$node %in% nodes)) refuse("`nodes` must cover the members.")

  counted <- if (is.null(weight)) cells[!duplicated(cells[c("node", "edge")]), ] else cells
  hg <- new_hypergraph(counted, sparse, as.character(nodes))

  edges <- colnames(hg$incidence)
  is_constant <- function(column) {
    all(tapply(data[[column]][cells$row], cells$edge, function(v) length(unique(v)) == 1))
  }
  constant <- data[cells$row[match(edges, cells$edge)], Filter(is_constant, others), drop = FALSE]
  hg$tables$edge_data <- data.frame(edge = edges, constant, row.names = NULL, check.names = FALSE)
  hg
}

knn_hypergraph <- function(embeddings, k, weight = c("cosine", "binary")) {
  weight <- match.arg(weight)
  embeddings <- as.matrix(embeddings)
  names <- rownames(embeddings)
  norms <- sqrt(rowSums(embeddings^2))
  if (is.null(names) || anyDuplicated(names)) refuse("Rows need distinct names.")
  if (anyNA(embeddings) || any(norms == 0)) refuse("A row is zero or has a missing value.")
  if (k != round(k) || k < 1 || k >= length(names)) refuse("`k` is from 1 to rows - 1.")
  unit <- embeddings / norms
  neighbourhood <- function(i) {
    similarity <- colSums(t(unit) * unit[i, ])
    nearest <- setdiff(order(-similarity, names), i)[1:k]
    value <- if (weight == "cosine") c(1, similarity[nearest]) else 1
    data.frame(node = names[c(i, nearest)], edge = names[i], value = unname(value))
  }
  cells <- do.call(rbind, lapply(seq_along(names), neighbourhood))
  if (any(cells$value <= 0)) {
    refuse("A neighbour's similarity is 0 or less.", "hypernets_nonpositive_similarity")
  }
  new_hypergraph(cells, sparse = FALSE)
}
