# A hypergraph against random ones with the same degrees and hyperedge sizes. B is of 0 and 1.

null_statistics <- list(
  pairwise_participation = function(B) pairs_that_meet(B) / max(choose(nrow(B), 2), 1),
  avg_jaccard = function(B) {
    shared <- crossprod(B)
    either <- outer(diag(shared), diag(shared), "+") - shared
    if (ncol(B) > 1) mean((shared / pmax(either, 1))[upper.tri(shared)]) else NA_real_
  },
  repeated_edges = function(B) sum(duplicated(t(B))),
  repeated_pairs = function(B) sum(choose(colSums(B), 2)) - pairs_that_meet(B)
)

pairs_that_meet <- function(B) {
  shared <- tcrossprod(B)
  sum(shared[upper.tri(shared)] > 0)
}

swapped_table <- function(B, attempts) {
  draw <- function(n) sample.int(n, attempts, replace = TRUE)
  r1 <- draw(nrow(B))
  r2 <- draw(nrow(B))
  c1 <- draw(ncol(B))
  c2 <- draw(ncol(B))
  for (i in seq_len(attempts)) {
    rows <- c(r1[i], r2[i])
    columns <- c(c1[i], c2[i])
    block <- B[rows, columns]
    if (block[1] == block[4] && block[2] == block[3] && block[1] != block[2]) {
      B[rows, columns] <- 1 - block
    }
  }
  B
}

configured_table <- function(B) {
  nodes <- rep(seq_len(nrow(B)), rowSums(B))[sample.int(sum(B))]
  replace(0 * B, cbind(nodes, rep(seq_len(ncol(B)), colSums(B))), 1)
}

# NULL if some node finds too few hyperedges with room.
try_assignment <- function(B) {
  drawn <- 0 * B
  room <- colSums(B)
  degree <- rowSums(B)
  for (node in order(-degree)) {
    open <- which(room > 0)
    if (length(open) < degree[node]) {
      return(NULL)
    }
    if (degree[node] == 0) next
    chosen <- if (length(open) == 1) open else open[sample.int(length(open), degree[node])]
    drawn[node, chosen] <- 1
    room[chosen] <- room[chosen] - 1
  }
  drawn
}

assigned_table <- function(B) {
  for (attempt in 1:100) {
    drawn <- try_assignment(B)
    if (!is.null(drawn)) {
      return(drawn)
    }
  }
  refuse("No assignment was found.", "hypergraphs_no_converge")
}

hg_null_test <- function(hg, statistic = names(null_statistics),
                         method = c("swap", "configuration", "assignment"), n = 199, seed = NULL,
                         alternative = c("two_sided", "greater", "less")) {
  statistic <- unique(match.arg(statistic, several.ok = TRUE))
  method <- match.arg(method)
  alternative <- match.arg(alternative)
  if (n != round(n) || n < 19) refuse("`n` is a whole number from 19.")
  B <- unname(as.matrix(hg$incidence > 0)) * 1
  b <- sum(B)
  measure <- function(table) unname(sapply(null_statistics[statistic], function(f) f(table)))

  null <- matrix(NA_real_, n, length(statistic))
  kept <- numeric(n)
  use_seed(seed)
  drawn <- if (method == "swap") swapped_table(B, 10 * b)
  for (i in 1:n) {
    drawn <- switch(method,
      swap = swapped_table(drawn, b),
      configuration = configured_table(B),
      assignment = assigned_table(B)
    )
    null[i, ] <- measure(drawn)
    kept[i] <- sum(drawn) / b
  }
  if (1 - mean(kept) > 0.01) caution("Memberships merged.", "hypergraphs_configuration_collapse")
  observed <- measure(B)
  if (anyNA(observed)) caution("A statistic is undefined.", "hypergraphs_undefined_statistic")

  stack_rows(lapply(seq_along(statistic), function(j) {
    values <- null[, j]
    extremity <- switch(alternative,
      two_sided = function(x) abs(x - mean(values)),
      greater = function(x) x,
      less = function(x) -x
    )
    ends <- stats::quantile(values, c(0.025, 0.975), names = FALSE, na.rm = TRUE)
    spread <- stats::sd(values)
    data.frame(
      statistic = statistic[j], observed = observed[j], null_mean = mean(values),
      null_lo = ends[1], null_hi = ends[2],
      z = if (isTRUE(spread > 0)) (observed[j] - mean(values)) / spread else NA_real_,
      p_value = (1 + sum(extremity(values) >= extremity(observed[j]) - 2^-26)) / (n + 1),
      n = n, method = method
    )
  }))
}
