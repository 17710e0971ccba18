# clean_text, one step at a time. Where the package loses real text, this keeps it.

swap <- function(x, pattern, to = " ") gsub(pattern, to, x, perl = TRUE)

swap_fixed <- function(x, from, to) {
  for (i in seq_along(from)) x <- gsub(from[i], rep_len(to, length(from))[i], x, fixed = TRUE)
  x
}

# Replaces each match in one text by what `change` makes of it.
map_matches <- function(text, pattern, change, perl = TRUE) {
  found <- gregexpr(pattern, text, perl = perl)
  regmatches(text, found) <- list(vapply(regmatches(text, found)[[1]], change, ""))
  text
}

strip_html <- function(text) {
  entities <- c(
    nbsp = " ", amp = "&", lt = "<", gt = ">", quot = "\"", apos = "'", ndash = "-", mdash = "-",
    hellip = "...", lsquo = "'", rsquo = "'", ldquo = "\"", rdquo = "\""
  )
  text <- swap_fixed(swap(text, "<[A-Za-z/!][^>]*>"), paste0("&", names(entities), ";"), entities)
  map_matches(text, "&#([0-9]+|[xX][0-9A-Fa-f]+);", function(reference) {
    code <- as.numeric(paste0("0", gsub("[&#;]", "", reference)))
    intToUtf8(if (code == 0 || code > 0x10FFFF || code %in% 0xD800:0xDFFF) 0xFFFD else code)
  })
}

# The code point that Windows-1252 gives each byte. An unassigned byte stands for itself.
windows_codes <- function() {
  read <- iconv(as.list(as.raw(1:255)), "CP1252", "UTF-8")
  ifelse(is.na(read), 1:255, vapply(read, utf8ToInt, 1L))
}

repair_encoding <- function(text, windows) {
  garbled <- function(character) intToUtf8(windows[as.integer(charToRaw(character))])
  text <- swap_fixed(text, garbled("\ufffd"), "")
  run <- paste0("[\u00c2-\u00f4][", intToUtf8(union(windows[128:191], 128:191)), "]{1,3}")
  runs <- regmatches(text, gregexpr(run, text, perl = TRUE))[[1]]
  sound <- "^.[\u2018\u2019\u201c\u201d\u2013\u2014\u2026\u2022\u00ab\u00bb]+$"
  if (!all(grepl(sound, runs, perl = TRUE))) {
    text <- map_matches(text, run, function(found) {
      codes <- utf8ToInt(found)
      decoded <- rawToChar(as.raw(ifelse(codes > 255, match(codes, windows), codes)))
      Encoding(decoded) <- "UTF-8"
      if (validUTF8(decoded)) decoded else found
    })
  }
  common <- strsplit("\u2018\u2019\u201c\u201d\u2013\u2014\u2026\u00e9\u00a0", "")[[1]]
  text <- swap_fixed(text, vapply(common, garbled, ""), common)
  plain <- c(
    "'" = "[\u2018\u2019\u201a]", "\"" = "[\u201c\u201d\u201e]", "-" = "[\u2013\u2014\u2212]",
    "..." = "\u2026", " " = "[\u00a0\u202f]"
  )
  for (to in names(plain)) text <- swap(text, plain[[to]], to)
  swap(text, "[\u200b\ufeff]", "")
}

drop_addresses <- function(text) {
  address <- "(?i)\\b(https?://|www\\.|doi:?\\s*10\\.\\d{1,9}/|10\\.\\d{4,9}/)\\S*"
  map_matches(text, address, function(found) sub("^.*?([.,;:)]*)$", " \\1", found, perl = TRUE))
}

drop_copyright <- function(text, longest) {
  year <- "(?=\\s*(1[89]|20)\\d\\d(?!\\d))"
  sign <- paste0(
    "(?i)(\\bcopyright\\s*)?(\\(c\\)\\s*)?\u00a9|((\\bcopyright\\s*)?\\(c\\)|\\bcopyright)", year
  )
  at <- gregexpr(sign, text, perl = TRUE)[[1]]
  rest <- substring(text, at + attr(at, "match.length"))
  starts <- at[at > 0 & nchar(rest) <= longest & !grepl("\u00a9", rest, fixed = TRUE)]
  if (length(starts) > 0) text <- paste0(substr(text, 1, starts[1] - 1), " ")
  swap(text, "(?i)\\ball rights reserved\\.?")
}

drop_boilerplate <- function(text) {
  phrases <- c(
    "ieee", "elsevier", "springer( nature)?", "john wiley(~&~sons)?", "wiley(-blackwell)?",
    "taylor~&~francis( group)?", "taylor and francis( group)?", "informa uk( limited)?",
    "emerald( publishing)?( limited)?", "routledge", "sage publications", "mdpi",
    "frontiers media", "oxford university press", "cambridge university press",
    "american chemical society", "division of chemical education", "inc[.]?", "ltd[.]?",
    "llc[.]?", "gmbh[.]?", "b[.]v[.]?", "all rights reserved",
    "(under )?exclusive licen[cs]e( to)?", "the authors?(~[(]s[)])?", "published by",
    "open access", "creative commons", "cc by(-nc)?(-nd|-sa)?( [0-9][.][0-9])?", "copyright"
  )
  any_phrase <- swap_fixed(paste(phrases, collapse = "|"), c(" ", "~"), c("\\s+", "\\s*"))
  swap(text, paste0("(*UCP)(?i)\\b(", any_phrase, ")(?!\\w)"))
}

drop_citations <- function(text) {
  marker <- "\\(?(\\d{1,3}|[a-z]|[ivx]{1,5})[.)]\\s+"
  text <- sub(paste0("^", marker), "", swap(text, "\\[\\d+(\\s*[,-]\\s*\\d+)*\\]"), perl = TRUE)
  swap(swap(text, paste0("([.!?;:]\\s+)", marker), "\\1"), "\\b\\d++(\\.\\d++)+\\b")
}

drop_numbers <- function(text) {
  found <- gregexpr("[-+]?\\d+([.,]\\d+)*(%|st|nd|rd|th)?", text, perl = TRUE)
  number <- regmatches(text, found)[[1]]
  if (length(number) == 0) {
    return(text)
  }
  is_letter <- function(at) grepl("[[:alpha:]]", substring(text, at, at))
  in_front <- ifelse(endsWith(number, "%"), " %", number)
  unless_in_front <- ifelse(is_letter(found[[1]] + nchar(number)), in_front, " ")
  regmatches(text, found) <- list(ifelse(is_letter(found[[1]] - 1), number, unless_in_front))
  text
}

drop_words <- function(text, stop_words, min_chars) {
  text <- map_matches(text, "[[:alpha:]']+", perl = FALSE, function(word) {
    if (nchar(word) < min_chars || tolower(word) %in% tolower(stop_words)) " " else word
  })
  if (min_chars > 1) swap(text, "(\\s*\\.){2,}", ".") else text
}

tidy_text <- function(text) {
  text <- swap(swap(text, "\\s+([,.;:!?])", "\\1"), "\\(\\s*\\)|\\[\\s*\\]")
  text <- swap(swap(text, "[,;:](\\s*[,;:])+", ", "), ",\\s*\\.", ".")
  swap(swap(text, "\\s+"), "^[ ,.;:]+| +$", "")
}

clean_text <- function(x, column = NULL, html = TRUE, encoding = TRUE, citations = TRUE,
                       urls = TRUE, copyright = TRUE, copyright_max = 300, numbers = TRUE,
                       remove = NULL, stop_words = NULL, min_chars = 0, min_content = 0,
                       boilerplate = FALSE) {
  windows <- windows_codes()
  clean <- function(text) {
    text <- if (is.na(text)) "" else enc2utf8(text)
    if (html) text <- strip_html(text)
    if (encoding) text <- repair_encoding(text, windows)
    if (urls) text <- drop_addresses(text)
    if (copyright) text <- drop_copyright(text, copyright_max)
    if (boilerplate) text <- drop_boilerplate(text)
    if (citations) text <- drop_citations(text)
    for (pattern in remove) text <- swap(text, paste0("(?i)", pattern))
    letters_share <- nchar(gsub("[^[:alpha:]]", "", text)) / max(1, nchar(swap(text, "\\s", "")))
    if (letters_share < min_content) text <- ""
    if (numbers) text <- drop_numbers(text)
    tidy_text(drop_words(text, stop_words, min_chars))
  }
  if (!is.data.frame(x)) {
    return(stats::setNames(vapply(as.character(x), clean, ""), names(x)))
  }
  if (!isTRUE(column %in% names(x))) refuse("No such column.")
  x[[column]] <- unname(vapply(as.character(x[[column]]), clean, ""))
  x
}
