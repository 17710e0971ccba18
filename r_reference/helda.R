# helda's inertia functions, on R's own hclust. They keep helda's faults: a column named `cluster`
# is left out of the inertia, one named `i` stands in for the cluster number, and one column fails.

cluster_centroid <- function(i, data, cluster_variable) {
  if ("i" %in% names(data)) i <- data[["i"]]
  rows <- which(data[[cluster_variable]] == i)
  colMeans(data[rows, names(data) != cluster_variable, drop = FALSE])
}

check_inertia_table <- function(data) {
  stopifnot(is.data.frame(data), ncol(data) > 1, vapply(data, is.numeric, NA))
}

compute_global_inertia <- function(data) {
  check_inertia_table(data)
  sum(vapply(data, stats::var, 0))
}

compute_inertia_ahc <- function(data, method = "ward.D", max_clusters = 10) {
  check_inertia_table(data)
  stopifnot(max_clusters >= 2)
  tree <- stats::hclust(stats::dist(data), method)
  vapply(2:max_clusters, FUN.VALUE = 0, function(k) {
    data$cluster <- stats::cutree(tree, k)
    centroids <- do.call(cbind, lapply(seq_len(k), cluster_centroid, data, "cluster"))
    squares <- colSums((centroids - rowMeans(centroids))^2)
    sum(tabulate(data$cluster) * squares) / (nrow(data) - 1)
  })
}

# Not in helda: the textbook decomposition on the same tree, straight from its definition.
inertia_table <- function(data, method = "ward.D", max_clusters = 10) {
  x <- as.matrix(data)
  tree <- stats::hclust(stats::dist(x), method)
  parts <- vapply(seq_len(max_clusters), FUN.VALUE = c(0, 0), function(k) {
    cluster <- stats::cutree(tree, k)
    fitted <- (rowsum(x, cluster) / tabulate(cluster))[cluster, , drop = FALSE]
    c(sum(sweep(fitted, 2, colMeans(x))^2), sum((x - fitted)^2)) / (nrow(x) - 1)
  })
  data.frame(
    k = seq_len(max_clusters), between = parts[1, ], within = parts[2, ],
    explained = parts[1, ] / colSums(parts)
  )
}
