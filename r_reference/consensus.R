# ConsensusClusterPlus and calcICL in plain R, without the plots and their colours. Unlike the
# package, these work with maxK = 2 and with km on drawn features.

consensus_distances <- function(x, distance, corUse) {
  d <- if (distance %in% c("pearson", "spearman")) {
    stats::as.dist(1 - stats::cor(x, method = distance, use = corUse))
  } else if (distance %in% c("euclidean", "maximum", "manhattan", "canberra", "binary", "minkowski")) {
    stats::dist(t(x), distance)
  } else {
    get(distance, globalenv())(t(x))
  }
  if (anyNA(d)) stop("a distance is missing")
  d
}

# The labels of one subsample for k = 2, ..., maxK.
consensus_labels <- function(d, points, maxK, clusterAlg, innerLinkage) {
  if (clusterAlg == "hc") tree <- stats::hclust(d, innerLinkage)
  lapply(2:maxK, function(k) {
    switch(clusterAlg,
      hc = stats::cutree(tree, k),
      pam = cluster::pam(d, k, cluster.only = TRUE),
      km = stats::kmeans(points, k, iter.max = 10, nstart = 1)$cluster,
      get(clusterAlg, globalenv())(d, k)
    )
  })
}

ConsensusClusterPlus <- function(d, maxK = 3, reps = 10, pItem = 0.8, pFeature = 1,
                                 clusterAlg = "hc", title = NULL, innerLinkage = "average",
                                 finalLinkage = "average", distance = "pearson", ml = NULL,
                                 tmyPal = NULL, seed = NULL, plot = NULL, writeTable = FALSE,
                                 weightsItem = NULL, weightsFeature = NULL, verbose = FALSE,
                                 corUse = "everything") {
  stopifnot(is.matrix(d) || inherits(d, "dist"), is.null(ml), maxK >= 2)
  set.seed(if (is.null(seed)) as.numeric(Sys.time()) else seed)
  is_dist <- inherits(d, "dist")
  n <- if (is_dist) attr(d, "Size") else ncol(d)
  draws_features <- !is_dist && (pFeature < 1 || !is.null(weightsFeature))
  square <- if (is_dist) {
    as.matrix(d)
  } else if (!draws_features && clusterAlg != "km") {
    as.matrix(consensus_distances(d, distance, corUse))
  }

  drawn <- matrix(0, n, n)
  together <- rep(list(drawn), maxK - 1)
  for (repetition in seq_len(reps)) {
    items <- sort(sample(n, floor(n * pItem), prob = weightsItem))
    features <- if (draws_features) {
      sort(sample(nrow(d), floor(nrow(d) * pFeature), prob = weightsFeature))
    } else {
      TRUE
    }
    # R computes only the argument that the algorithm uses.
    labels <- consensus_labels(
      d = if (draws_features) {
        consensus_distances(d[features, items, drop = FALSE], distance, corUse)
      } else {
        stats::as.dist(square[items, items])
      },
      points = if (is_dist) square[items, items] else t(d[features, items, drop = FALSE]),
      maxK, clusterAlg, innerLinkage
    )
    drawn[items, items] <- drawn[items, items] + 1
    for (place in seq_along(labels)) {
      same <- outer(unname(labels[[place]]), unname(labels[[place]]), "==")
      together[[place]][items, items] <- together[[place]][items, items] + same
    }
  }

  c(list(NULL), lapply(2:maxK, function(k) {
    consensus <- together[[k - 1]] / pmax(drawn, 1)
    tree <- stats::hclust(stats::as.dist(1 - consensus), finalLinkage)
    classes <- stats::setNames(stats::cutree(tree, k), if (is_dist) labels(d) else colnames(d))
    list(consensusMatrix = consensus, consensusTree = tree, consensusClass = classes, ml = consensus)
  }))
}

calcICL <- function(res, title = NULL, plot = NULL, writeTable = FALSE) {
  items <- rev(res[[2]]$consensusTree$order)
  by_cluster <- by_item <- NULL
  for (k in 2:length(res)) {
    consensus <- res[[k]]$consensusMatrix
    classes <- res[[k]]$consensusClass
    item_names <- if (is.null(names(classes))) seq_along(classes) else names(classes)
    for (cluster in seq_len(k)) {
      members <- which(classes == cluster)
      within <- consensus[members, members, drop = FALSE]
      by_cluster <- rbind(by_cluster, c(k, cluster, mean(within[lower.tri(within)])))
      means <- vapply(items, function(item) mean(consensus[item, setdiff(members, item)]), 0)
      by_item <- rbind(by_item, data.frame(k, cluster, item = item_names[items], itemConsensus = means))
    }
  }
  colnames(by_cluster) <- c("k", "cluster", "clusterConsensus")
  list(clusterConsensus = by_cluster, itemConsensus = by_item)
}
