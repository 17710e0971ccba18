# Hypergraphs from texts.

# The Snowball project's English stop list (snowballstem.org, BSD licence).
snowball_words <- function() {
  scan(what = "", quiet = TRUE, quote = "", text = "
    a about above after again against all am an and any are aren't as at be because been before
    being below between both but by can't cannot could couldn't did didn't do does doesn't doing
    don't down during each few for from further had hadn't has hasn't have haven't having he he'd
    he'll he's her here here's hers herself him himself his how how's i i'd i'll i'm i've if in
    into is isn't it it's its itself let's me more most mustn't my myself no nor not of off on
    once only or other ought our ours ourselves out over own same shan't she she'd she'll she's
    should shouldn't so some such than that that's the their theirs them themselves then there
    there's these they they'd they'll they're they've this those through to too under until up
    very was wasn't we we'd we'll we're we've were weren't what what's when when's where where's
    which while who who's whom why why's with won't would wouldn't you you'd you'll you're you've
    your yours yourself yourselves")
}

stop_words_en <- function(type = c("minimal", "snowball")) {
  if (match.arg(type) == "snowball") {
    return(snowball_words())
  }
  scan(what = "", quiet = TRUE, text = "
    a about all also among an and any are as at be because been being between both but by can
    could during each for from had has have here how in into is it its may more most no not of on
    or other our some such than that the their then there these they this those through to was we
    were what when where which while who will with would")
}

# A list with the words of each text.
tokenise <- function(texts, lowercase, separator = NULL) {
  if (lowercase) texts <- tolower(texts)
  texts <- gsub("\u2019", "'", texts, fixed = TRUE)
  if (!is.null(separator)) {
    around <- "[ -/:-@[-`{-~\u2013\u2014\u2018\u201c\u201d\u00ab\u00bb]+"
    return(lapply(strsplit(texts, separator, fixed = TRUE), function(parts) {
      parts <- gsub("[[:space:]\u00a0]+", " ", parts)
      parts <- gsub(paste0("^", around, "|", around, "$"), "", parts, perl = TRUE)
      parts[nzchar(parts)]
    }))
  }
  lapply(strsplit(texts, "[^[:alpha:]']+"), function(words) {
    words <- gsub("^'+|'+$", "", words)
    words[nzchar(words)]
  })
}

# How often each of `levels` occurs in `values`.
tally <- function(values, levels) tabulate(match(values, levels), length(levels))

choose_vocabulary <- function(tokens, min_count, max_words, coverage) {
  words <- sort_names(unique(tokens))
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
  pair <- paste(match(word, word), group)
  first <- !duplicated(pair)
  rows <- data.frame(group = group[first], word = word[first], count = tally(pair, pair[first]))
  data.frame(rows[order(name_rank(rows$group), name_rank(rows$word)), ], row.names = NULL)
}

# The distinct words of each window of one document.
windows_of <- function(tokens, window, window_mode) {
  n <- length(tokens)
  starts <- if (window_mode == "sliding") 1:max(1, n - window + 1) else seq(1, n, by = window)
  lapply(starts, function(start) sort_names(unique(tokens[start:min(n, start + window - 1)])))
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

# `node_kind` is "doc" or "word". `dropped` are the names that labels may still mention.
as_text_hypergraph <- function(hg, construction, node_kind, dropped = NULL) {
  hg$construction <- construction
  hg$node_kind <- node_kind
  hg$dropped <- dropped
  if (identical(node_kind, "doc")) hg$idf <- hg$tables$vocabulary$idf
  hg
}

# Generated columns, and then the user's.
document_table <- function(own, meta) {
  clashes <- names(meta) %in% names(own)
  if (any(clashes)) caution("A column was renamed.", "hypergraphs_renamed_column")
  names(meta)[clashes] <- paste0("input_", names(meta)[clashes])
  data.frame(own, meta, row.names = NULL, check.names = FALSE)
}

text_knn_hypergraph <- function(documents, k, embeddings) {
  if (is.null(embeddings)) refuse("Give `embeddings`.", "hypergraphs_missing_embeddings")
  if (!all(documents$ids %in% rownames(embeddings))) refuse("A document has no embedding.")
  hg <- knn_hypergraph(embeddings[documents$ids, , drop = FALSE], k)
  hg$tables <- list(
    weights = stats::setNames(memberships(hg), c("doc", "edge", "weight")),
    documents = document_table(list(doc = documents$ids), documents$meta),
    vocabulary = data.frame(word = character(), count = integer(), doc_freq = integer())
  )
  as_text_hypergraph(hg, "knn", "doc")
}

text_hypergraph <- function(x, column = NULL, id = NULL,
                            construction = c("bag", "window", "sentence", "knn"),
                            nodes = c("doc", "word"), weight = c("n", "tfidf"),
                            stop_words = NULL, min_count = 1, max_words = Inf, coverage = 1,
                            min_chars = 1, lowercase = TRUE, window = 3,
                            window_mode = c("sliding", "tumbling"), k = 10, embeddings = NULL,
                            model = NULL, sparse = NULL, separator = NULL) {
  construction <- match.arg(construction)
  nodes <- match.arg(nodes)
  weight <- match.arg(weight)
  window_mode <- match.arg(window_mode)
  if (coverage <= 0 || coverage > 1 || min(min_count, max_words, min_chars) < 1 || window < 2) {
    refuse("A filter or `window` is out of range.")
  }
  if (!is.null(separator) && construction != "bag") refuse("`separator` needs a bag.")
  if (weight == "tfidf" && construction != "bag") refuse("tfidf needs the bag construction.")
  documents <- read_documents(x, column, id)
  if (construction == "knn") {
    if (!is.null(stop_words) || max(min_count, min_chars) > 1 || max_words < Inf || coverage < 1) {
      refuse("Neighbourhoods have no words to filter.")
    }
    return(text_knn_hypergraph(documents, k, embeddings))
  }

  if (lowercase) stop_words <- tolower(stop_words)
  tokens <- lapply(tokenise(documents$texts, lowercase, separator), function(words) {
    words[!words %in% stop_words & nchar(words) >= min_chars]
  })
  if (all(lengths(tokens) == 0)) refuse("No word is left.", "hypergraphs_empty_corpus")
  words <- choose_vocabulary(unlist(tokens), min_count, max_words, coverage)
  if (length(words) == 0) refuse("No word is left.", "hypergraphs_empty_corpus")
  in_vocabulary <- function(groups) lapply(groups, function(group) group[group %in% words])
  tokens <- stats::setNames(in_vocabulary(tokens), documents$ids)
  kept <- lengths(tokens) > 0
  if (!all(kept)) caution("Documents with no word were dropped.", "hypergraphs_dropped_documents")
  tokens <- tokens[kept]

  bag <- count_words(tokens)
  tables <- list(
    documents = document_table(
      list(doc = names(tokens), n_tokens = lengths(tokens), n_types = lengths(lapply(tokens, unique))),
      documents$meta[kept, , drop = FALSE]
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
  node_kind <- if (construction == "bag") nodes else "word"
  as_text_hypergraph(hg, construction, node_kind, documents$ids[!kept])
}
