# Coordinates for the nodes, and clusters of nodes and hyperedges together after Dhillon (2001).

hg_embed <- function(hg, dimensions = 2, type = c("zhou", "random_walk"),
                     method = c("spectral", "symnmf"), seed = NULL, nstart = 25, max_iter = 500,
                     tol = 1e-6) {
  rows <- hg_cluster(
    hg, dimensions, match.arg(type),
    seed = seed, nstart = nstart, what = "embedding", algorithm = match.arg(method),
    max_iter = max_iter, tol = tol
  )
  rows[names(rows) != "cluster"]
}

hg_cocluster <- function(hg, k, seed = NULL, nstart = 25, what = c("clusters", "embedding"),
                         role = c("all", "node", "hyperedge")) {
  what <- match.arg(what)
  role <- match.arg(role)
  X <- hg$incidence
  if (k != round(k) || k < 2) refuse("`k` is a whole number from 2.")
  count <- 1 + ceiling(log2(k))
  rows <- Matrix::rowSums(X)
  columns <- Matrix::colSums(X)
  if (count > min(dim(X))) refuse("There are too few singular pairs.")
  if (any(c(rows, columns) == 0)) refuse("A node or a hyperedge has no membership.")

  A <- Matrix::t(Matrix::t(X / sqrt(rows)) / sqrt(columns))
  is_large <- is_sparse(hg) && min(dim(X)) > 500
  close <- list(tol = 1e-13)
  pairs <- if (is_large) RSpectra::svds(A, count, opts = close) else svd(A, count, count)
  signs <- apply(pairs$u, 2, function(u) sign(u[which.max(abs(u))]))
  points <- rbind(pairs$u / sqrt(rows), pairs$v / sqrt(columns))
  points <- sweep(points, 2, signs, "*")[, -1, drop = FALSE]
  if (nrow(unique(round(points / max(abs(points)), 10))) < k) refuse("Too few distinct rows.")
  # Words that occur alike count as distinct when the starts are drawn.
  parted <- points * (1 + 1e-12 * seq_len(nrow(points)) / nrow(points))
  use_seed(seed)
  group <- finished_kmeans(parted, k, nstart)$cluster

  result <- data.frame(
    node = unlist(dimnames(X)), role = rep(c("node", "hyperedge"), dim(X)),
    cluster = paste("Cluster", match(group, unique(group)))
  )
  if (what == "embedding") result[paste0("dim", seq_len(count - 1))] <- as.data.frame(points)
  data.frame(result[role == "all" | result$role == role, ], row.names = NULL)
}
