# PageRank and the other centralities, the tensor ones after Benson (2019).

# Applies `step` until the summed absolute change is below `tol`.
iterate <- function(step, x, max_iter, tol) {
  for (iteration in seq_len(max_iter)) {
    before <- x
    x <- step(x)
    if (sum(abs(x - before)) < tol) {
      return(x)
    }
  }
  caution("The scores did not converge.", "hypergraphs_no_converge")
  x
}

unit_length <- function(x) if (any(x != 0)) x / sqrt(sum(x^2)) else x

# The first `n` rows, perhaps from the highest score down.
listed_scores <- function(rows, sort_by, n) {
  if (!is.null(sort_by)) {
    if (!sort_by %in% names(rows)[-1]) refuse("`sort_by` is one of the scores.")
    rows <- rows[order(-rows[[sort_by]], name_rank(rows$node)), ]
  }
  data.frame(utils::head(rows, n), row.names = NULL)
}

walk_with_restarts <- function(hg, restart, damping, edge_weights, max_iter, tol) {
  X <- hg$incidence
  B <- (X > 0) * 1
  totals <- Matrix::colSums(X)
  w <- resolve_edge_weights(hg, "random_walk", edge_weights)
  degree <- as.vector(B %*% w)
  iterate(x = restart, max_iter = max_iter, tol = tol, step = function(x) {
    in_edges <- as.vector(ifelse(degree > 0, x / degree, 0) %*% B) * w
    stepped <- as.vector(X %*% ifelse(totals > 0, in_edges / totals, 0))
    damping * (stepped + sum(x[degree == 0]) * restart) + (1 - damping) * restart
  })
}

hg_pagerank <- function(hg, damping = 0.85, personalized = NULL, edge_weights = NULL,
                        sort_by = NULL, n = Inf, max_iter = 1000, tol = 1e-12) {
  if (damping <= 0 || damping > 1) refuse("`damping` is above 0 and at most 1.")
  if (any(Matrix::rowSums(hg$incidence) == 0)) refuse("A node is in no hyperedge.")
  if (damping == 1 && !is_connected(hg)) {
    refuse("The hypergraph is disconnected.", "hypergraphs_hypergraph_disconnected")
  }
  weights <- if (is.null(personalized)) hg$nodes else unlist(personalized)
  if (is.character(weights)) weights <- stats::setNames(rep(1, length(weights)), weights)
  if (!all(names(weights) %in% hg$nodes) || any(weights < 0) || sum(weights) == 0) {
    refuse("`personalized` needs known nodes, and weights of 0 or more with a positive sum.")
  }
  restart <- replace(numeric(length(hg$nodes)), match(names(weights), hg$nodes), weights)
  scores <- walk_with_restarts(hg, restart / sum(restart), damping, edge_weights, max_iter, tol)
  listed_scores(data.frame(node = hg$nodes, pagerank = scores), sort_by, n)
}

# How many hyperedges each two nodes share.
shared_hyperedges <- function(B) {
  A <- as.matrix(B %*% Matrix::t(B))
  diag(A) <- 0
  A
}

# For each component: its `nodes`, and the `values` and `vectors` of their shared hyperedges.
component_spectra <- function(B) {
  A <- shared_hyperedges(B)
  lapply(components_of(hop_counts(as.matrix(B))), function(nodes) {
    c(list(nodes = nodes), eigen(A[nodes, nodes, drop = FALSE], symmetric = TRUE))
  })
}

clique_centrality <- function(B) {
  parts <- component_spectra(B)
  largest <- max(sapply(parts, function(part) part$values[1]))
  x <- numeric(nrow(B))
  for (part in parts) {
    if (largest > 0 && part$values[1] >= largest * (1 - 2^-26)) {
      x[part$nodes] <- part$vectors[, 1] * sum(part$vectors[, 1])
    }
  }
  # Nodes with the same hyperedges tie, and the last bits of an eigenvector must not part them.
  hyperedges <- apply(B > 0, 1, function(is_member) paste(which(is_member), collapse = " "))
  unit_length(x[match(hyperedges, hyperedges)])
}

subhypergraph_centrality <- function(B) {
  x <- numeric(nrow(B))
  for (part in component_spectra(B)) {
    x[part$nodes] <- part$values[1] + log(part$vectors^2 %*% exp(part$values - part$values[1]))
  }
  x
}

katz_centrality <- function(B, alpha) {
  A <- shared_hyperedges(B)
  largest <- eigen(A, symmetric = TRUE, only.values = TRUE)$values[1]
  if (is.null(alpha) || alpha <= 0 || alpha * largest >= 1 - 1e-10) {
    refuse("`alpha` is positive, and below one over the largest eigenvalue.")
  }
  as.vector(solve(diag(nrow(A)) - alpha * A, alpha * rowSums(A)))
}

# Products are taken in logarithms, as those over large hyperedges would vanish.
tensor_centrality <- function(B, type, max_iter, tol) {
  n <- nrow(B)
  B <- B[, Matrix::colSums(B) > 1, drop = FALSE]
  if (ncol(B) == 0) {
    return(numeric(n))
  }
  root <- if (type == "H") max(Matrix::colSums(B)) - 1 else 1
  at <- Matrix::which(B > 0, arr.ind = TRUE)
  hyperedges <- unname(split(at[, 2], factor(at[, 1], 1:n)))
  log_sum <- function(logs) if (length(logs)) max(logs) + log(sum(exp(logs - max(logs)))) else -Inf
  iterate(x = rep(1 / sqrt(n), n), max_iter = max_iter, tol = tol, step = function(x) {
    logs <- log(pmax(x, .Machine$double.xmin))
    products <- as.vector(logs %*% B)
    y <- exp((sapply(hyperedges, function(own) log_sum(products[own])) - logs) / root)
    unit_length(x + y)
  })
}

hg_centrality <- function(x, type = c("clique", "Z", "H"), sort_by = NULL, n = Inf,
                          max_iter = 1000, tol = 1e-8, normalize = TRUE, damping = 0.85,
                          edge_weights = NULL, alpha = NULL) {
  if (damping <= 0 || damping >= 1) refuse("`damping` is between 0 and 1.")
  B <- (x$incidence > 0) * 1
  uniform <- rep(1 / nrow(B), nrow(B))
  scaled <- function(scores) if (normalize || all(scores == 0)) scores else scores / max(scores)
  scores <- sapply(unique(type), simplify = FALSE, function(name) {
    switch(name,
      clique = scaled(clique_centrality(B)),
      Z = ,
      H = scaled(tensor_centrality(B, name, max_iter, tol)),
      pagerank = walk_with_restarts(x, uniform, damping, edge_weights, max_iter, tol),
      subhypergraph = subhypergraph_centrality(B),
      katz = katz_centrality(B, alpha),
      refuse(paste("There is no centrality", name))
    )
  })
  listed_scores(data.frame(node = x$nodes, scores), sort_by, n)
}
