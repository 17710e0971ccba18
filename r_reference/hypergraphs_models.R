# Topic models: counts factorised under the Kullback-Leibler divergence (Lee and Seung 2001).

factorise_once <- function(C, k, max_iter, tol) {
  at <- Matrix::which(C > 0, arr.ind = TRUE)
  count <- C[at]
  scale <- sqrt(sum(count) / (prod(dim(C)) * k))
  W <- t(matrix(stats::runif(nrow(C) * k, 0.5, 1.5), k)) * scale
  H <- matrix(stats::runif(ncol(C) * k, 0.5, 1.5), k) * scale

  ratios <- function() {
    fitted <- rowSums(W[at[, 1], , drop = FALSE] * t(H)[at[, 2], , drop = FALSE])
    count / pmax(fitted, 2^-23)
  }
  Q <- function() Matrix::sparseMatrix(at[, 1], at[, 2], x = ratios(), dims = dim(C))
  divergence <- function() sum(count * log(ratios())) - sum(count) + sum(colSums(W) * rowSums(H))
  divisor <- function(sums) ifelse(sums > 0, sums, 2^-23)

  D <- divergence()
  converged <- FALSE
  for (step in seq_len(max_iter)) {
    W <- W * sweep(as.matrix(Q() %*% t(H)), 2, divisor(rowSums(H)), "/")
    H <- H * (as.matrix(t(W) %*% Q()) / divisor(colSums(W)))
    H[H < 2^-52] <- 0
    if (step %% 10 == 0 || step == max_iter) {
      before <- D
      D <- divergence()
      converged <- tol > 0 && abs(before - D) <= tol * before
      if (converged) break
    }
  }

  summing_to_one <- function(rows) rows / ifelse(rowSums(rows) > 0, rowSums(rows), 1)
  shares <- summing_to_one(sweep(W, 2, rowSums(H), "*"))
  by_prevalence <- order(-colMeans(shares))
  topics <- paste("Topic", 1:k)
  probabilities <- summing_to_one(H)[by_prevalence, ]
  list(
    shares = structure(shares[, by_prevalence], dimnames = list(rownames(C), topics)),
    probabilities = structure(probabilities, dimnames = list(topics, colnames(C))),
    divergence = D, iterations = step, converged = converged
  )
}

# A list with the `n` likeliest words of each topic.
likeliest_words <- function(fit, n) {
  words <- colnames(fit$probabilities)
  by_name <- name_rank(words)
  sapply(rownames(fit$probabilities), simplify = FALSE, function(topic) {
    utils::head(words[order(-fit$probabilities[topic, ], by_name)], n)
  })
}

average_jaccard <- function(a, b) {
  mean(sapply(seq_along(a), function(d) {
    length(intersect(a[1:d], b[1:d])) / length(union(a[1:d], b[1:d]))
  }))
}

# The column of each row in the one-to-one matching with the largest sum. Each row in turn takes
# a column, whose holder takes another, and so on, along the chain that gains most.
best_matching <- function(gains) {
  k <- nrow(gains)
  holder <- rep(NA_integer_, k)
  for (row in 1:k) {
    gain <- gains[row, ]
    from <- rep(NA_integer_, k)
    repeat {
      before <- gain
      for (held in which(!is.na(holder))) {
        onward <- gain[held] - gains[holder[held], held] + gains[holder[held], ]
        better <- onward > gain + 1e-12
        gain[better] <- onward[better]
        from[better] <- held
      }
      if (identical(gain, before)) break
    }
    column <- which.max(ifelse(is.na(holder), gain, -Inf))
    while (!is.na(from[column])) {
      holder[column] <- holder[from[column]]
      column <- from[column]
    }
    holder[column] <- row
  }
  order(holder)
}

hg_topics <- function(hg, k, nstart = 10, max_iter = 1000, tol = 1e-5, depth = 10, seed = 1,
                      parallel = FALSE, n_cores = NULL) {
  C <- document_counts(hg)
  if (k != round(k) || k < 2 || k >= min(dim(C))) refuse("`k` is from 2 to below both sides.")
  fits <- lapply(seq_len(nstart), function(start) {
    use_seed(seed + start - 1)
    factorise_once(C, k, max_iter, tol)
  })
  each <- function(field) sapply(fits, `[[`, field)
  winner <- which.min(each("divergence"))
  best <- fits[[winner]]
  if (tol > 0 && !best$converged) caution("The fit did not converge.", "hypergraphs_no_converge")

  leading <- likeliest_words(best, depth)
  agreement <- sapply(fits, function(fit) { # Topics by starts.
    indices <- sapply(likeliest_words(fit, depth), function(b) sapply(leading, average_jaccard, b))
    indices[cbind(1:k, best_matching(indices))]
  })
  structure(class = "topic_model", list(
    n_documents = nrow(C), n_words = ncol(C), shares = best$shares,
    probabilities = best$probabilities, hg = hg,
    agreement = if (nstart > 1) rowMeans(agreement[, -winner, drop = FALSE]) else NA_real_,
    restarts = data.frame(
      run = seq_len(nstart), divergence = each("divergence"), iterations = each("iterations"),
      converged = each("converged"), best = seq_len(nstart) == winner,
      agreement = colMeans(agreement)
    )
  ))
}

check_topic_model <- function(fit, hg) {
  totals <- function(hg) {
    C <- document_counts(hg)
    list(Matrix::rowSums(C), Matrix::colSums(C))
  }
  if (!inherits(fit, "topic_model") || !isTRUE(all.equal(totals(fit$hg), totals(hg)))) {
    refuse("`topics` is not a model of this hypergraph.")
  }
}

topic_model_table <- function(fit, what = NULL, n = 10, topic = NULL, group = NULL) {
  if (is.null(what)) what <- "topics"
  shares <- fit$shares
  topics <- colnames(shares)
  if (!all(topic %in% topics)) refuse("Unknown topic.")
  if (is.null(group) == (what == "prevalence")) refuse("`group` goes with the prevalence.")
  top_words <- sapply(likeliest_words(fit, 5), paste, collapse = ", ")
  rows <- switch(what,
    topics = data.frame(
      topic = topics, prevalence = colMeans(shares), documents = colSums(shares),
      agreement = fit$agreement, top_words = top_words
    ),
    shares = data.frame(
      node = rep(rownames(shares), each = ncol(shares)), topic = topics,
      share = as.vector(t(shares))
    ),
    words = stack_rows(Map(topics, likeliest_words(fit, n), f = function(name, words) {
      probability <- unname(fit$probabilities[name, words])
      data.frame(topic = name, rank = seq_along(words), word = words, probability = probability)
    })),
    documents = data.frame(
      node = rownames(shares), topic = topics[apply(shares, 1, which.max)],
      share = apply(shares, 1, max)
    ),
    restarts = fit$restarts,
    prevalence = {
      members <- cluster_members(fit$hg, group, rownames(shares))
      members <- members[sort_names(names(members))]
      sums <- cluster_sums(shares, members)
      stack_rows(lapply(topics, function(name) {
        data.frame(
          topic = name, group = names(members), prevalence = sums[, name] / lengths(members),
          documents = sums[, name], n = lengths(members), top_words = top_words[[name]]
        )
      }))
    },
    refuse(paste("A topic model has no table", what))
  )
  if (!is.null(topic) && what %in% c("shares", "words", "prevalence")) {
    rows <- rows[rows$topic %in% topic, ]
  }
  data.frame(rows, row.names = NULL)
}

hg_topic_search <- function(hg, k, nstart = 1, n = 10, frexw = 0.7, max_iter = 1000, tol = 1e-5,
                            seed = 1, parallel = FALSE, n_cores = NULL) {
  if (length(k) < 2 || anyDuplicated(k)) refuse("`k` is two or more distinct numbers.")
  rows <- stack_rows(lapply(sort(k), function(size) {
    fit <- hg_topics(hg, size, nstart, max_iter, tol, depth = n, seed = seed)
    quality <- hg_topic_quality(hg, topics = fit, n = n, frexw = frexw)
    best <- fit$restarts[fit$restarts$best, ]
    data.frame(
      k = size, coherence = mean(quality$coherence, na.rm = TRUE),
      exclusivity = mean(quality$exclusivity, na.rm = TRUE), divergence = best$divergence,
      agreement = mean(fit$agreement), converged = best$converged
    )
  }))
  below <- function(scores) outer(scores, scores, "<")
  beaten <- below(rows$coherence) & below(rows$exclusivity)
  data.frame(rows, frontier = rowSums(beaten, na.rm = TRUE) == 0)
}
