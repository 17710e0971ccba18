# The hypergraph object, and the constructors that take no text.
#
# The hypergraphs_*.R files stand in for hypergraphs 0.7.10. They were written from a description
# of its behaviour, not from its source, and are tested against results recorded from it. They are
# meant to be obvious, and share no design with the Python.
#
# Names sort by code point. After options(r_reference.order = "locale") they follow R's locale, as
# they did in hypernets 0.6.0.

options(r_reference.order = "code point")

sort_names <- function(names) {
  by_locale <- identical(getOption("r_reference.order"), "locale")
  sort(enc2utf8(as.character(names)), method = if (by_locale) "shell" else "radix")
}

# Numbers that order() sorts as sort_names() would sort the names.
name_rank <- function(names) match(names, sort_names(unique(names)))

# Seeds R's generator, and puts the stream back as it was when the calling function returns.
use_seed <- function(seed, caller = parent.frame()) {
  if (is.null(seed)) {
    return(invisible())
  }
  before <- globalenv()$.Random.seed
  restore <- function() {
    rm(".Random.seed", envir = globalenv())
    if (!is.null(before)) assign(".Random.seed", before, globalenv())
  }
  do.call(on.exit, list(as.call(list(restore)), add = TRUE, after = FALSE), envir = caller)
  set.seed(seed)
}

refuse <- function(message, class = "hypergraphs_bad_input") {
  stop(errorCondition(message, class = class))
}

caution <- function(message, class) warning(warningCondition(message, class = class))

# `cells` has the columns node, edge and value. Values that fall on one cell are added.
new_hypergraph <- function(cells, sparse, nodes = cells$node, tables = list()) {
  nodes <- sort_names(unique(nodes))
  edges <- sort_names(unique(cells$edge))
  incidence <- Matrix::sparseMatrix(
    match(cells$node, nodes), match(cells$edge, edges),
    x = as.numeric(cells$value), dims = c(length(nodes), length(edges)),
    dimnames = list(nodes, edges)
  )
  incidence <- incidence[, Matrix::colSums(incidence) > 0, drop = FALSE]
  hypergraph_of(if (sparse) incidence else as.matrix(incidence), tables)
}

hypergraph_of <- function(incidence, tables = list()) {
  list(
    nodes = rownames(incidence), incidence = incidence, tables = tables,
    n_nodes = nrow(incidence), n_hyperedges = ncol(incidence)
  )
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

column_aliases <- list(
  from = c(
    "from", "source", "sender", "tail", "ego", "actor1", "node1", "sourceid", "fromid", "i"
  ),
  to = c("to", "target", "receiver", "head", "alter", "actor2", "node2", "targetid", "toid", "j"),
  node = c("actor", "person", "member", "student", "participant", "user", "id", "name", "node"),
  hyperedge = c(
    "group", "event", "context", "room", "class", "meeting", "venue", "team", "channel", "hyperedge"
  )
)

find_column <- function(data, role) {
  at <- stats::na.omit(match(column_aliases[[role]], gsub("[^a-z0-9]", "", tolower(names(data)))))
  if (length(at) > 0) names(data)[at[1]]
}

# `actor` and `group` are what hypernets called `node` and `hyperedge`.
group_hypergraph <- function(data, node = NULL, hyperedge = NULL, weight = NULL, nodes = NULL,
                             sparse = FALSE, separator = NULL, from = NULL, to = NULL,
                             actor = node, group = hyperedge) {
  if (!missing(group) && missing(actor)) refuse("Frequent sets are not covered.")
  if (is.null(c(actor, group))) {
    if (is.null(from)) from <- find_column(data, "from")
    if (is.null(to)) to <- find_column(data, "to")
  }
  if (is.null(actor)) actor <- find_column(data, "node")
  if (is.null(group)) group <- find_column(data, "hyperedge")
  if (!all(c(actor, group, weight, from, to) %in% names(data))) refuse("No such column.")
  row <- seq_len(nrow(data))
  if (!is.null(from) && !is.null(to)) {
    node <- c(as.character(data[[from]]), as.character(data[[to]]))
    cells <- data.frame(node = node, edge = paste0("e", row), row = row)
    others <- setdiff(names(data), c(from, to, weight))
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
    refuse("Name `node` and `hyperedge`, or `from` and `to`.")
  }
  cells$value <- if (is.null(weight)) 1 else data[[weight]][cells$row]
  if (anyNA(cells)) caution("Incomplete rows were dropped.", "hypergraphs_dropped_rows")
  cells <- cells[stats::complete.cases(cells), ]
  if (!is.numeric(cells$value) || any(cells$value < 0)) refuse("Weights must be 0 or more.")
  if (!any(cells$value > 0)) refuse("No row can be used.")
  if (is.null(nodes)) nodes <- cells$node
  if (!all(cells$node %in% nodes)) refuse("`nodes` must cover the members.")

  counted <- if (is.null(weight)) cells[!duplicated(cells[c("node", "edge")]), ] else cells
  hg <- new_hypergraph(counted, sparse, as.character(nodes))

  edges <- colnames(hg$incidence)
  hg$tables$edge_data <- data.frame(edge = edges)
  for (column in others) {
    filled <- cells[!is.na(data[[column]][cells$row]), ]
    values <- data[[column]][filled$row]
    if (all(lengths(lapply(split(values, filled$edge), unique)) == 1)) {
      name <- if (column == "edge") "edge_1" else column
      hg$tables$edge_data[[name]] <- values[match(edges, filled$edge)]
    }
  }
  hg
}

hypergraph <- function(data, ..., action = NULL, actor = NULL, session = NULL) {
  if (!is.data.frame(data)) refuse("Only tables are covered.")
  if (is.null(action)) {
    return(if (is.null(actor)) group_hypergraph(data, ...) else group_hypergraph(data, actor, ...))
  }
  units <- c(actor, session)
  if (is.null(units) || !all(c(action, units) %in% names(data)) || anyNA(data[units])) {
    refuse("Give `actor` or `session`, with no missing value.")
  }
  if (length(units) == 2) {
    pair <- paste(match(data[[actor]], data[[actor]]), match(data[[session]], data[[session]]))
    first <- !duplicated(pair)
    names <- make.unique(paste(data[[actor]], data[[session]], sep = ".")[first], sep = "#")
    data[[session]] <- names[match(pair, pair[first])]
  }
  group_hypergraph(data, node = action, hyperedge = units[length(units)], ...)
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
  rank <- name_rank(names)
  neighbourhood <- function(i) {
    similarity <- colSums(t(unit) * unit[i, ])
    nearest <- setdiff(order(-similarity, rank), i)[1:k]
    value <- if (weight == "cosine") c(1, similarity[nearest]) else 1
    data.frame(node = names[c(i, nearest)], edge = names[i], value = unname(value))
  }
  cells <- do.call(rbind, lapply(seq_along(names), neighbourhood))
  if (any(cells$value <= 0)) {
    refuse("A neighbour's similarity is 0 or less.", "hypergraphs_nonpositive_similarity")
  }
  new_hypergraph(cells, sparse = FALSE)
}
