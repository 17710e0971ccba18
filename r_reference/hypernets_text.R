# Hypergraphs from texts.

stop_words_en <- function() {
  scan(what = "", quiet = TRUE, text = "
    a about all also among an and any are as at be because been being between both but by can
    could during each for from had has have here how in into is it its may more most no not of on
    or other our some such than that the their then there these they this those through to was we
    were what when where which while who will with would")
}

# A list with the words of each text.
tokenise <- function(texts, lowercase) {
  if (lowercase) texts <- tolower(texts)
  runs <- strsplit(gsub("\u2019", "'", texts, fixed = TRUE), "[^[:alpha:]']+")
  lapply(runs, function(words) {
    words <- gsub("^'+|'+$", "", words)
    words[nzchar(words)]
  })
}

# How often each of `levels` occurs in `values`.
tally <- function(values, levels) tabulate(match(values, levels), length(levels))

choose_vocabulary <- function(tokens, min_count, max_words, coverage) {
  words <- sort(unique(tokens))
  counts <- tally(tokens, words)
  ranked <- order(-counts) # Ties stay in collation order.
  covered <- cumsum(counts[ranked]) / sum(counts) >= coverage - sqrt(.Machine$double.eps)
  kept <- utils::head(ranked, min(sum(counts >= min_count), max_words, which(covered)[1]))
  if (length(kept) < length(words)) {
    share <- 100 * sum(counts[kept]) / sum(counts)
    message(sprintf("Kept %d of %d words, %.1f%% of tokens.", length(kept), length(words), share))
  }
  words[sort(kept)]
}

# One row for each word of each named group of tokens, with its count, in collation order.
count_words <- function(groups) {
  group <- rep(names(groups), lengths(groups))
  word <- unlist(groups, use.names = FALSE)
  pair <- paste(word, group) # A word has no space in it.
  first <- !duplicated(pair)
  rows <- data.frame(group = group[first], word = word[first], count = tally(pair, pair[first]))
  place <- function(names) match(names, sort(unique(names)))
  data.frame(rows[order(place(rows$group), place(rows$word)), ], row.names = NULL)
}

# The distinct words of each window of one document.
windows_of <- function(tokens, window, window_mode) {
  n <- length(tokens)
  starts <- if (window_mode == "sliding") 1:max(1, n - window + 1) else seq(1, n, by = window)
  lapply(starts, function(start) sort(unique(tokens[start:min(n, start + window - 1)])))
}

read_documents <- function(x, column, id) {
  if (is.data.frame(x)) {
    if (is.null(column) || !all(c(column, id) %in% names(x))) refuse("No such column.")
    texts <- x[[column]]
    ids <- if (!is.null(id)) x[[id]]
    meta <- x[setdiff(names(x), c(column, id))]
  } else {
    texts <- x
    ids <- names(x)
    meta <- data.frame(row.names = seq_along(x))
  }
  ids <- if (is.null(ids)) paste0("doc_", seq_along(texts)) else as.character(ids)
  if (anyNA(ids) || !all(nzchar(ids)) || anyDuplicated(ids)) refuse("Ids must be unique.")
  list(ids = ids, texts = ifelse(is.na(texts), "", as.character(texts)), meta = meta)
}

text_knn_hypergraph <- function(documents, k, embeddings) {
  if (is.null(embeddings)) refuse("Give `embeddings`.", "hypernets_missing_embeddings")
  if (!all(documents$ids %in% rownames(embeddings))) refuse("A document has no embedding.")
  hg <- knn_hypergraph(embeddings[documents$ids, , drop = FALSE], k)
  hg$tables <- list(
    weights = stats::setNames(memberships(hg), c("doc", "edge", "weight")),
    documents = data.frame(doc = documents$ids, documents$meta, check.names = FALSE),
    vocabulary = data.frame(word = character(), count = integer(), doc_freq = integer())
  )
  hg
}

text_hypergraph <- function(x, column = NULL, id = NULL,
                            construction = c("bag", "window", "sentence", "knn"),
                            nodes = c("doc", "word"), weight = c("n", "tfidf"),
                            stop_words = NULL, min_count = 1, max_words = Inf, coverage = 1,
                            min_chars = 1, lowercase = TRUE, window = 3,
                            window_mode = c("sliding", "tumbling"), k = 10, embeddings = NULL,
                            model = NULL, sparse = NULL) {
  construction <- match.arg(construction)
  nodes <- match.arg(nodes)
  weight <- match.arg(weight)
  window_mode <- match.arg(window_mode)
  stopifnot(coverage > 0, coverage <= 1, min_count >= 1, max_words >= 1, window >= 2)
  if (weight == "tfidf" && construction != "bag") refuse("tfidf needs the bag construction.")
  documents <- read_documents(x, column, id)
  if (construction == "knn") {
    return(text_knn_hypergraph(documents, k, embeddings))
  }

  tokens <- lapply(tokenise(documents$texts, lowercase), function(words) {
    words[!words %in% stop_words & nchar(words) >= min_chars]
  })
  if (all(lengths(tokens) == 0)) refuse("No word is left.", "hypernets_empty_corpus")
  words <- choose_vocabulary(unlist(tokens), min_count, max_words, coverage)
  if (length(words) == 0) refuse("No word is left.", "hypernets_empty_corpus")
  in_vocabulary <- function(groups) lapply(groups, function(group) group[group %in% words])
  tokens <- stats::setNames(in_vocabulary(tokens), documents$ids)
  kept <- lengths(tokens) > 0
  if (!all(kept)) caution("Documents with no word were dropped.", "hypernets_dropped_documents")
  tokens <- tokens[kept]

  bag <- count_words(tokens)
  tables <- list(
    documents = data.frame(
      doc = names(tokens), n_tokens = lengths(tokens), n_types = lengths(lapply(tokens, unique)),
      documents$meta[kept, , drop = FALSE],
      row.names = NULL, check.names = FALSE
    ),
    vocabulary = data.frame(
      word = words, count = tally(unlist(tokens), words), doc_freq = tally(bag$word, words)
    )
  )

  if (construction == "bag") {
    value <- bag$count
    if (weight == "tfidf") {
      tables$vocabulary$idf <- log((1 + sum(kept)) / (1 + tables$vocabulary$doc_freq)) + 1
      value <- value * tables$vocabulary$idf[match(bag$word, words)]
    }
    tables$weights <- data.frame(doc = bag$group, bag[c("word", "count")], weight = value)
    cells <- data.frame(node = bag$group, edge = bag$word, value = value)
    if (nodes == "word") names(cells) <- c("edge", "node", "value")
  } else {
    if (construction == "window") {
      groups <- unlist(lapply(tokens, windows_of, window, window_mode), recursive = FALSE)
      names(groups) <- sapply(groups, paste, collapse = "+")
    } else {
      sentences <- lapply(strsplit(documents$texts[kept], "[.!?;]+"), function(pieces) {
        Filter(length, in_vocabulary(tokenise(pieces, lowercase)))
      })
      doc <- rep(names(tokens), lengths(sentences))
      number <- sequence(lengths(sentences))
      groups <- stats::setNames(unlist(sentences, recursive = FALSE), paste0(doc, "#", number))
      tables$sentences <- data.frame(
        edge = names(groups), doc = doc, sentence = number, n_tokens = unname(lengths(groups))
      )
    }
    counts <- count_words(groups)
    tables$weights <- stats::setNames(counts, c("edge", "word", "weight"))
    cells <- data.frame(node = counts$word, edge = counts$group, value = counts$count)
  }

  if (is.null(sparse)) sparse <- as.numeric(sum(kept)) * length(words) >= 1e6
  hg <- new_hypergraph(cells, sparse, tables = tables)
  if (nodes == "doc") hg$idf <- tables$vocabulary$idf
  hg
}
