# Laplacians and clustering, after Zhou, Huang and Schölkopf (2006) and Hayashi et al. (2020).

is_connected <- function(hg) {
  reached <- seq_along(hg$nodes) == 1
  repeat {
    edges <- as.vector(reached %*% hg$incidence) > 0
    further <- reached | as.vector(hg$incidence %*% edges) > 0
    if (all(further == reached)) {
      return(all(reached))
    }
    reached <- further
  }
}

resolve_edge_weights <- function(hg, type, edge_weights) {
  m <- ncol(hg$incidence)
  if (identical(edge_weights, "idf")) {
    if (is.null(hg$idf)) refuse("idf weights need a tf-idf bag with document nodes.")
    return(hg$idf)
  }
  if (is.null(edge_weights) && type == "random_walk") {
    cells <- memberships(hg)
    spread <- function(values) sqrt(mean((values - mean(values))^2))
    edge <- factor(cells$hyperedge, colnames(hg$incidence))
    return(1 + as.vector(tapply(cells$weight, edge, spread, default = 0)))
  }
  w <- if (is.null(edge_weights)) 1 else edge_weights
  if (!is.numeric(w) || !length(w) %in% c(1, m) || !all(is.finite(w) & w > 0)) {
    refuse("`edge_weights` is one positive number, or one for each hyperedge.")
  }
  rep_len(w, m)
}

# The stationary distribution of the walk whose transition matrix is `to_edge %*% to_node`.
stationary <- function(to_edge, to_node) {
  n <- nrow(to_edge)
  if (is.matrix(to_edge) || n < 3) {
    # pi (I - P) = 0 and sum(pi) = 1 together say that pi (I - P + 1) = 1.
    return(as.vector(solve(t(diag(n) - as.matrix(to_edge %*% to_node) + 1), rep(1, n))))
  }
  step <- function(v, args) as.vector((v %*% to_edge) %*% to_node)
  v <- Re(RSpectra::eigs(step, k = 1, n = n, opts = list(tol = 1e-14))$vectors[, 1])
  v / sum(v)
}

# Both Laplacians are I - (G + t(G)) / 2. G is `left %*% right`, left as two factors because
# the product of a large sparse hypergraph is not sparse.
laplacian_factors <- function(hg, type, edge_weights) {
  if (!is_connected(hg)) {
    refuse("The hypergraph is disconnected.", "hypergraphs_hypergraph_disconnected")
  }
  w <- resolve_edge_weights(hg, type, edge_weights)
  used <- Matrix::colSums(hg$incidence) > 0 # An empty hyperedge adds nothing.
  X <- hg$incidence[, used, drop = FALSE]
  B <- (X > 0) * 1
  d <- as.vector(B %*% w[used])
  if (type == "zhou") {
    left <- B / sqrt(d)
    right <- Matrix::t(left) * (w[used] / Matrix::colSums(B))
    return(list(left = left, right = right, pi = d / sum(d), w = w))
  }
  to_edge <- B / d
  to_node <- Matrix::t(X) * (w[used] / Matrix::colSums(X))
  pi <- stationary(to_edge, to_node)
  right <- Matrix::t(Matrix::t(to_node) / sqrt(pi))
  list(left = to_edge * sqrt(pi), right = right, pi = pi, w = w)
}

similarity_matrix <- function(factors) {
  G <- as.matrix(factors$left %*% factors$right)
  (G + t(G)) / 2
}

hg_laplacian <- function(hg, type = c("zhou", "random_walk"), edge_weights = NULL) {
  factors <- laplacian_factors(hg, match.arg(type), edge_weights)
  L <- diag(length(hg$nodes)) - similarity_matrix(factors)
  structure(L, pi = factors$pi, edge_weights = factors$w)
}

# The Laplacian's eigenvalues from the smallest up, and their vectors: k + 1 if sparse, else all.
laplacian_spectrum <- function(factors, k, sparse) {
  n <- length(factors$pi)
  if (sparse && k + 1 < n) {
    times <- function(v, args) {
      forward <- factors$left %*% (factors$right %*% v)
      backward <- (v %*% factors$left) %*% factors$right
      (as.vector(forward) + as.vector(backward)) / 2
    }
    found <- RSpectra::eigs_sym(times, k + 1, which = "LA", n = n)
    return(list(values = 1 - found$values, vectors = found$vectors))
  }
  found <- eigen(diag(n) - similarity_matrix(factors), symmetric = TRUE)
  list(values = rev(found$values), vectors = found$vectors[, n:1])
}

symnmf_once <- function(S, k, max_iter, tol) {
  misfit <- function(H) sum((S - H %*% t(H))^2)
  H <- matrix(stats::runif(nrow(S) * k, 0.5, 1.5), ncol = k) * sqrt(mean(S) / k)
  objective <- misfit(H)
  for (iteration in seq_len(max_iter)) {
    proposal <- H * sqrt((S %*% H) / pmax(H %*% (t(H) %*% H), 1e-12))
    mix <- 1
    candidate <- proposal
    while (misfit(candidate) > objective * (1 + 1e-12) && mix >= 2^-20) {
      mix <- mix / 2
      candidate <- (1 - mix) * H + mix * proposal
    }
    H <- pmax(candidate, 1e-12)
    before <- objective
    objective <- misfit(H)
    if (abs(before - objective) <= tol * before) break
  }
  list(H = H, objective = objective)
}

symnmf <- function(S, k, seed, nstart, max_iter, tol) {
  fits <- lapply(seq_len(nstart), function(restart) {
    if (!is.null(seed)) use_seed(seed + restart - 1)
    symnmf_once(S, k, max_iter, tol)
  })
  fits[[which.min(sapply(fits, `[[`, "objective"))]]$H
}

# k-means from the centres `start`. A run that stops early goes on from where it got to.
finished_start <- function(x, start, iter_max) {
  run <- function(centres, ...) suppressWarnings(stats::kmeans(x, centres, ...))
  fit <- run(start, iter_max)
  for (rerun in 1:20) {
    if (fit$ifault == 0) break
    before <- fit$tot.withinss
    fit <- run(fit$centers, iter_max)
    if (fit$tot.withinss >= before) break
  }
  if (fit$ifault == 0) fit else run(fit$centers, 1000, algorithm = "Lloyd")
}

# The starts are those that kmeans(x, k, nstart = nstart) draws.
finished_kmeans <- function(x, k, nstart, iter_max = 100) {
  starts <- list(if (nstart == 1) x[sample.int(nrow(x), k), , drop = FALSE])
  if (nstart > 1 || anyDuplicated(starts[[1]])) {
    rows <- unique(x)
    if (nrow(rows) < k) refuse("There are too few distinct rows.")
    starts <- lapply(seq_len(nstart), function(i) rows[sample.int(nrow(rows), k), , drop = FALSE])
  }
  fits <- lapply(starts, finished_start, x = x, iter_max = iter_max)
  if (any(unlist(lapply(fits, `[[`, "ifault")) != 0)) {
    caution("A k-means start did not converge.", "hypergraphs_no_converge")
  }
  fits[[which.min(sapply(fits, `[[`, "tot.withinss"))]]
}

hg_cluster <- function(hg, k, type = c("zhou", "random_walk"), edge_weights = NULL, seed = NULL,
                       nstart = 25, what = c("clusters", "embedding", "eigenvalues", "membership"),
                       n = Inf, algorithm = c("spectral", "symnmf"), max_iter = 500, tol = 1e-6,
                       parallel = FALSE, n_cores = NULL) {
  type <- match.arg(type)
  what <- match.arg(what)
  algorithm <- match.arg(algorithm)
  if (k != round(k) || k < 2 || k >= length(hg$nodes)) refuse("`k` is from 2 to nodes - 1.")
  if (algorithm == "spectral" && what == "membership") refuse("Memberships need symnmf.")
  factors <- laplacian_factors(hg, type, edge_weights)

  if (what == "eigenvalues") {
    value <- laplacian_spectrum(factors, k, is_sparse(hg))$values
    rows <- data.frame(index = seq_along(value), value = value, gap = c(diff(value), NA))
    return(rows[seq_len(min(n, nrow(rows))), ])
  }
  if (algorithm == "spectral") {
    spectrum <- laplacian_spectrum(factors, k, is_sparse(hg))
    if (diff(spectrum$values)[k] < 2^-26 * max(1, spectrum$values[k])) {
      caution("Eigenvalues k and k + 1 tie.", "hypergraphs_tied_spectrum")
    }
    vectors <- spectrum$vectors[, 1:k]
    embedding <- vectors / sqrt(rowSums(vectors^2))
    use_seed(seed)
    group <- finished_kmeans(embedding, k, nstart)$cluster
  } else {
    embedding <- symnmf(similarity_matrix(factors), k, seed, nstart, max_iter, tol)
    group <- apply(embedding, 1, which.max)
  }

  by_appearance <- unique(c(group, 1:k))
  clusters <- data.frame(node = hg$nodes, cluster = paste("Cluster", match(group, by_appearance)))
  dimnames(embedding) <- list(NULL, paste0("dim", 1:k))
  switch(what,
    clusters = clusters,
    embedding = data.frame(clusters, pi = factors$pi, embedding, row.names = NULL),
    membership = data.frame(
      node = rep(hg$nodes, each = k), cluster = paste("Cluster", 1:k),
      membership = as.vector(t(embedding[, by_appearance] / rowSums(embedding)))
    )
  )
}
