# Stability under subsampling (Hennig 2007), and agreement between two labellings.

# The best Jaccard index between the set `members` and any of the sets `candidates`.
best_jaccard <- function(members, candidates) {
  max(sapply(candidates, function(other) {
    length(intersect(members, other)) / length(union(members, other))
  }))
}

# One row for each cluster of the full fit. `draws` are the connected subsamples.
subsample_scores <- function(hg, k, draws, fit) {
  full <- fit(hg, k)
  clusters <- split(full$node, factor(full$cluster, unique(full$cluster)))
  jaccard <- vapply(draws, FUN.VALUE = numeric(k), function(draw) {
    refit <- fit(draw, k)
    candidates <- split(refit$node, refit$cluster)
    sapply(clusters, function(members) best_jaccard(intersect(members, draw$nodes), candidates))
  })
  data.frame(
    k = k, cluster = names(clusters), size = lengths(clusters),
    jaccard = if (length(draws) > 0) rowMeans(jaccard) else NA_real_,
    n_dissolved = rowSums(jaccard <= 0.5), n_recovered = rowSums(jaccard > 0.75),
    n_runs = length(draws), row.names = NULL
  )
}

hg_stability <- function(hg, k, type = c("zhou", "random_walk"), resample = c("subset", "seeds"),
                         n_boot = 100, fraction = 0.5, seed = 1, what = c("k", "clusters"),
                         seeds = c(1, 99), nstart = 25) {
  type <- match.arg(type)
  what <- match.arg(what)
  for_each_k <- function(rows) {
    tie <- NULL
    note_tie <- function(warning) {
      tie <<- warning
      invokeRestart("muffleWarning")
    }
    parts <- withCallingHandlers(lapply(k, rows), hypergraphs_tied_spectrum = note_tie)
    if (!is.null(tie)) warning(tie)
    do.call(rbind, parts)
  }
  fit <- function(hg, k, with_seed = seed) {
    hg_cluster(hg, k, type, seed = with_seed, nstart = nstart)
  }

  if (match.arg(resample) == "seeds") {
    if (what == "clusters") refuse("There are no cluster scores without subsamples.")
    if (length(seeds) != 2 || seeds[1] == seeds[2]) refuse("Give two distinct seeds.")
    return(for_each_k(function(k) {
      a <- fit(hg, k, seeds[1])$cluster
      b <- fit(hg, k, seeds[2])$cluster
      data.frame(k = k, identical_partition = all(a == b), ari = adjusted_rand(table(a, b)))
    }))
  }

  n <- length(hg$nodes)
  m <- floor(fraction * n)
  if (fraction <= 0 || fraction >= 1) refuse("`fraction` must be between 0 and 1.")
  if (n_boot < 1 || n_boot != round(n_boot)) refuse("`n_boot` is a whole number from 1.")
  if (m <= max(k)) refuse("A subsample must have more than `k` nodes.")
  use_seed(seed)
  draws <- lapply(seq_len(n_boot), function(run) {
    rows <- hg$incidence[sample(n, m), , drop = FALSE]
    hypergraph_of(rows[, Matrix::colSums(rows) > 0, drop = FALSE])
  })
  draws <- Filter(is_connected, draws)

  result <- for_each_k(function(k) {
    scores <- subsample_scores(hg, k, draws, fit)
    if (what == "clusters") {
      return(scores)
    }
    data.frame(
      k = k, n_runs = length(draws), n_failed = n_boot - length(draws),
      mean_jaccard = mean(scores$jaccard), min_jaccard = min(scores$jaccard),
      n_stable = sum(scores$jaccard >= 0.75), n_dissolved = sum(scores$jaccard <= 0.5),
      eigengap = hg_cluster(hg, k, type, what = "eigenvalues")$gap[k]
    )
  })
  if (length(draws) < n_boot) {
    failed <- sprintf("%d subsamples were disconnected.", n_boot - length(draws))
    caution(failed, "hypergraphs_hypergraph_disconnected")
  }
  result
}

# Each index takes a cross-table. Two labellings that cannot differ, such as two constant ones,
# would give 0 / 0, and score 1.
score_or_one <- function(above, below) if (abs(below) < 1e-12) 1 else above / below

# Hubert and Arabie (1985).
adjusted_rand <- function(counts) {
  in_x <- sum(choose(rowSums(counts), 2))
  in_y <- sum(choose(colSums(counts), 2))
  by_chance <- in_x * in_y / max(1, choose(sum(counts), 2))
  score_or_one(sum(choose(counts, 2)) - by_chance, (in_x + in_y) / 2 - by_chance)
}

entropy <- function(counts) {
  p <- counts[counts > 0] / sum(counts)
  -sum(p * log(p))
}

# The mutual information, less `by_chance`, as a share of the mean entropy less the same.
scaled_information <- function(counts, by_chance = 0) {
  both <- entropy(rowSums(counts)) + entropy(colSums(counts))
  score_or_one(both - entropy(counts) - by_chance, both / 2 - by_chance)
}

# Vinh, Epps and Bailey (2010): with the margins fixed, each cell is hypergeometric.
expected_information <- function(counts) {
  n <- sum(counts)
  of_cell <- function(a, b) {
    both <- seq_len(min(a, b))
    sum(stats::dhyper(both, a, n - a, b) * both / n * log(n / a * both / b))
  }
  sum(outer(rowSums(counts), colSums(counts), Vectorize(of_cell)))
}

natural_sort <- function(labels) {
  numbers <- suppressWarnings(as.numeric(gsub("[^0-9.]", "", labels)))
  if (anyNA(numbers) || anyDuplicated(numbers)) sort_names(labels) else labels[order(numbers)]
}

read_labels <- function(table, node, label) {
  if (!is.data.frame(table)) table <- hg_get(table, "documents")
  if (is.null(node)) node <- intersect(c("node", "doc"), names(table))[1]
  usual <- c("predicted", "cluster", "community", "topic", "block", "label")
  if (is.null(label)) label <- intersect(usual, names(table))[1]
  if (!all(c(node, label) %in% names(table))) refuse("No such column.")
  if (anyDuplicated(table[[node]])) refuse("A node is listed twice.")
  data.frame(node = as.character(table[[node]]), label = as.character(table[[label]]))
}

hg_agreement <- function(x, y, what = c("summary", "table", "mapping"), method = "ari",
                         node = NULL, label = NULL) {
  what <- match.arg(what)
  pairs <- merge(
    read_labels(x, node[1], label[1]), read_labels(y, rev(node)[1], rev(label)[1]),
    by = "node", suffixes = c("_x", "_y")
  )
  if (anyNA(pairs)) caution("Nodes without a label were left out.", "hypergraphs_missing_labels")
  pairs <- stats::na.omit(pairs)
  if (nrow(pairs) == 0) refuse("The tables share no labelled node.")
  counts <- table(label_x = pairs$label_x, label_y = pairs$label_y)

  if (what == "table") {
    rows <- as.data.frame(t(counts), responseName = "n", stringsAsFactors = FALSE)
    rows <- rows[order(name_rank(rows$label_x), name_rank(rows$label_y)), ]
    return(data.frame(rows[rows$n > 0, c("label_x", "label_y", "n")], row.names = NULL))
  }
  overlap <- apply(counts, 1, max) # Among tied columns, the first by the locale wins below.
  if (what == "mapping") {
    rows <- data.frame(
      label_x = rownames(counts), n = rowSums(counts),
      label_y = colnames(counts)[apply(counts, 1, which.max)],
      overlap = overlap, share = overlap / rowSums(counts)
    )
    return(data.frame(rows[match(natural_sort(rows$label_x), rows$label_x), ], row.names = NULL))
  }
  indices <- list(
    ari = adjusted_rand(counts),
    ami = scaled_information(counts, expected_information(counts)),
    nmi = scaled_information(counts)
  )
  data.frame(
    n = nrow(pairs), agreement = mean(pairs$label_x == pairs$label_y), aligned = sum(overlap),
    indices[names(indices) %in% method]
  )
}
