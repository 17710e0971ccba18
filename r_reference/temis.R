# What the dialogs of RcmdrPlugin.temis compute, as functions on tm, ca, hclust and phyper.
# A `dtm` is a matrix of counts with dimnames, or anything that as.matrix turns into one.
# By default temis's faults are kept. `corrected = TRUE` gives the right answer instead.

corpus_dtm <- function(texts, language = "en", lowercase = TRUE, punctuation = TRUE, digits = TRUE,
                       stopwords = FALSE, stemming = TRUE) {
  docs <- if (is.null(names(texts))) paste0("doc_", seq_along(texts)) else names(texts)
  texts[is.na(texts)] <- ""
  if (lowercase) texts <- tolower(texts)
  if (punctuation) texts <- gsub("[\\p{P}\\p{S}\\p{Z}\\p{C}]", " ", texts, perl = TRUE)
  if (digits) texts <- tm::removeNumbers(texts)
  if (isTRUE(stopwords)) stopwords <- tm::stopwords(language)
  dtm <- tm::DocumentTermMatrix(
    tm::VCorpus(tm::VectorSource(unname(texts))),
    control = list(tolower = FALSE, wordLengths = c(2, Inf))
  )
  if (is.character(stopwords)) dtm <- dtm[, !tm::Terms(dtm) %in% stopwords]
  if (stemming && ncol(dtm) > 0) {
    dtm <- slam::rollup(dtm, 2, SnowballC::wordStem(tm::Terms(dtm), language))
  }
  dtm <- dtm[, order(colnames(dtm))]
  rownames(dtm) <- docs
  dtm
}

frequent_terms <- function(counts, sparsity) {
  sparsity == 1 | colSums(counts > 0) > nrow(counts) * (1 - sparsity)
}

chi_squared_points <- function(counts, term_totals = colSums(counts)) {
  sweep(counts * (1 / rowSums(counts)), 2, 1 / sqrt(term_totals / sum(term_totals)), "*")
}

corpus_clust <- function(dtm, sparsity = NULL, ca_dims = NULL) {
  all_counts <- as.matrix(dtm)
  if (is.null(sparsity)) sparsity <- (100 - ceiling(100 / nrow(all_counts))) / 100
  stopifnot(sparsity > 0, sparsity <= 1)
  kept <- frequent_terms(all_counts, sparsity) & colSums(all_counts) > 0
  counts <- all_counts[rowSums(all_counts[, kept, drop = FALSE]) > 0, kept, drop = FALSE]
  points <- if (is.null(ca_dims)) {
    chi_squared_points(counts)
  } else {
    fit <- ca::ca(counts, nd = ca_dims)
    axes <- seq_len(ca_dims)
    sweep(fit$rowcoord[, axes, drop = FALSE], 2, fit$sv[axes], "*")
  }
  tree <- stats::hclust(stats::dist(points), "ward.D")
  tree[c("sparsity", "terms", "docs", "skipped", "dtm")] <- list(
    sparsity, colnames(counts), rownames(counts),
    setdiff(rownames(all_counts), rownames(counts)), all_counts
  )
  tree
}

# The counts of each level of `variable`, or of each document if it is NULL.
pooled_counts <- function(counts, variable) {
  if (is.null(variable)) {
    return(counts)
  }
  known <- !is.na(variable)
  if (!all(known)) warning("Documents with a missing level are left out.")
  rowsum(counts[known, , drop = FALSE], factor(variable[known]))
}

# An order in which values that differ only by rounding keep their places.
order_with_ties <- function(values) {
  sorted <- sort(values)
  starts <- sorted[c(TRUE, diff(sorted) > 1e-12 * (1 + abs(sorted[-1])))[seq_along(sorted)]]
  order(findInterval(values, starts))
}

group_terms <- function(x, n, totals, total, p, n_max, corrected) {
  over <- x / n > totals / total
  if (corrected) {
    log_tail <- ifelse(
      over,
      stats::phyper(x - 1, n, total - n, totals, lower.tail = FALSE, log.p = TRUE),
      stats::phyper(x, n, total - n, totals, log.p = TRUE)
    )
    prob <- exp(log_tail)
    t <- ifelse(log_tail == 0, 0, stats::qnorm(log_tail, log.p = TRUE) * ifelse(over, -1, 1))
    listed <- which(log_tail <= log(p) + 1e-12)
    listed <- utils::head(listed[order_with_ties(log_tail[listed])], n_max)
    listed <- listed[order_with_ties(-t[listed])]
  } else {
    below <- stats::phyper(x - over, n, total - n, totals)
    prob <- ifelse(over, 1 - below, below)
    t <- stats::qnorm(below)
    listed <- which(prob <= p)
    listed <- utils::head(listed[order(prob[listed])], n_max)
    if (length(listed) == 1) stop("temis fails when a group has exactly one specific term.")
    listed <- listed[order(-t[listed])]
  }
  columns <- list(
    term = names(totals), "% Term/Level" = 100 * x / n, "% Level/Term" = 100 * x / totals,
    "Global %" = 100 * totals / total, Level = x, Global = totals, "t value" = t, "Prob." = prob
  )
  list2DF(lapply(columns, function(column) unname(column[listed])))
}

specific_terms <- function(dtm, variable = NULL, p = 0.1, n_max = 25, sparsity = NULL, min_occ = 2,
                           corrected = FALSE) {
  counts <- pooled_counts(as.matrix(dtm), variable)
  if (nrow(counts) < 2) stop("Specific terms need at least two groups.")
  sizes <- rowSums(counts)
  kept <- colSums(counts) >= max(min_occ, 1)
  if (!is.null(sparsity)) kept <- kept & frequent_terms(counts, sparsity)
  counts <- counts[, kept, drop = FALSE]
  totals <- colSums(counts)
  tables <- lapply(seq_along(sizes), function(g) {
    table <- group_terms(counts[g, ], sizes[[g]], totals, sum(sizes), p, n_max, corrected)
    cbind(group = rep(rownames(counts)[g], nrow(table)), table)
  })
  do.call(rbind, tables)
}

typical_documents <- function(counts, cluster, n_docs, corrected) {
  used <- counts[, colSums(counts) > 0, drop = FALSE]
  weights <- colSums(used) / sum(used)
  do.call(rbind, lapply(sort(unique(cluster)), function(k) {
    members <- used[which(cluster == k & rowSums(used) > 0), , drop = FALSE]
    gaps <- t(members / rowSums(members)) - colSums(members) / sum(members)
    distance <- colSums(gaps^2 / weights)
    nearest <- utils::head(if (corrected) order_with_ties(distance) else order(distance), n_docs)
    list2DF(list(
      cluster = rep(k, length(nearest)), doc = rownames(members)[nearest],
      "Chi2 dist. to centroid" = unname(distance[nearest])
    ))
  }))
}

variable_shares <- function(meta, cluster) {
  tables <- lapply(meta, function(values) table(factor(values), factor(cluster)))
  levels <- lapply(tables, rownames)
  ambiguous <- anyDuplicated(unlist(levels)) > 0
  labels <- Map(names(meta), levels, f = function(name, level) {
    if (length(level) == 1 && anyNA(cluster)) {
      return(name)
    }
    numeric <- !anyNA(suppressWarnings(as.numeric(level)))
    prefix <- if (ambiguous || numeric) paste0(substr(name, 1, 10), " ") else ""
    paste0(prefix, substr(level, 1, 30), recycle0 = TRUE)
  })
  counts <- do.call(rbind, tables)
  counts <- rbind(counts, colSums(counts))
  each <- function(values) rep(unname(values), each = ncol(counts))
  data.frame(
    variable = each(c(rep(names(meta), lengths(levels)), NA)), level = each(c(unlist(levels), NA)),
    label = each(c(unlist(labels), "Corpus")), cluster = sort(unique(cluster)),
    percent = as.vector(t(100 * counts / rowSums(counts)))
  )
}

# Not in temis: its description of clusters, for any partition. NA leaves a document out.
describe_clusters <- function(dtm, clusters, n_docs = 5, n_terms = 20, p = 0.1, min_occ = 2,
                              meta = NULL, corrected = FALSE) {
  counts <- as.matrix(dtm)
  sizes <- as.vector(table(clusters))
  meta <- meta[!names(meta) %in% c("cluster", "Cluster")]
  list(
    clusters = data.frame(doc = rownames(counts), cluster = clusters),
    summary = list2DF(list(
      cluster = sort(unique(clusters)), "Number of documents" = sizes,
      "% of documents" = 100 * sizes / sum(sizes)
    )),
    terms = if (n_terms > 0) specific_terms(counts, clusters, p, n_terms, NULL, min_occ, corrected),
    documents = if (n_docs > 0) typical_documents(counts, clusters, n_docs, corrected),
    variables = if (length(meta) > 0) variable_shares(meta, clusters)
  )
}

create_clusters <- function(tree, n_clusters = 5, n_docs = 5, n_terms = 20, p = 0.1, min_occ = 2,
                            meta = NULL, corrected = FALSE) {
  if (!corrected) {
    height <- floor(1e4 * rev(tree$height)[n_clusters - 1]) / 1e4
    if (sum(tree$height > height) != n_clusters - 1) stop("temis cuts at the wrong height here.")
  }
  cut <- stats::cutree(tree, n_clusters)
  cut <- match(cut, unique(cut[tree$order]))
  clusters <- cut[match(rownames(tree$dtm), tree$docs)]
  result <- describe_clusters(tree$dtm, clusters, n_docs, n_terms, p, min_occ, meta, corrected)

  last_merge <- numeric(n_clusters)
  cluster_of_step <- integer()
  for (step in seq_len(length(cut) - n_clusters)) {
    child <- tree$merge[step, 1]
    cluster_of_step[step] <- if (child < 0) cut[-child] else cluster_of_step[child]
    last_merge[cluster_of_step[step]] <- tree$height[step]
  }
  result$summary[["Within-cluster variance"]] <- last_merge
  result
}

corpus_dissimilarity <- function(dtm, x = NULL, y = NULL) {
  counts <- as.matrix(dtm)
  counts <- counts[, colSums(counts) > 0, drop = FALSE]
  points <- function(variable) chi_squared_points(pooled_counts(counts, variable), colSums(counts))
  rows <- points(x)
  columns <- if (is.null(y)) rows else points(y)
  squares <- apply(columns, 1, function(column) colSums((t(rows) - column)^2))
  squares <- matrix(squares, nrow(rows), dimnames = list(rownames(rows), rownames(columns)))
  if (is.null(y)) sqrt(squares) else squares
}
