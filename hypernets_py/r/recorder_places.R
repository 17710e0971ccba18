# Where in the script a call stands.

script <- sub("^--file=", "", grep("^--file=", commandArgs(), value = TRUE))
script <- gsub("~+~", " ", c(script, "")[1], fixed = TRUE) # How Rscript passes a space.
statement <- 1L
outlines <- new.env()

# The statements of a file, their first lines, and each mention of a ported function.
outline <- function(file) {
  key <- paste0("file ", file)
  if (is.null(outlines[[key]])) {
    outlines[[key]] <- tryCatch(suppressWarnings(read_outline(file)), error = function(e) list())
  }
  outlines[[key]]
}

read_outline <- function(file) {
  stopifnot(file.size(file) > 0) # A pipe can be read only once.
  before <- options(keep.parse.data = TRUE)
  on.exit(options(before))
  parsed <- parse(file, keep.source = TRUE)
  lines <- vapply(attr(parsed, "srcref"), `[`, 0L, 1L)
  statements <- parse(file, keep.source = FALSE)
  tokens <- utils::getParseData(parsed)
  wanted <- unlist(lapply(ports, `[[`, "functions"))
  rows <- which(tokens$terminal & gsub("[\"'`]", "", tokens$text) %in% wanted)
  sites <- lapply(rows, function(row) {
    site <- read_site(tokens, row)
    top <- tokens$id[row]
    while ((above <- tokens$parent[tokens$id == top]) > 0) top <- above
    site$statement <- match(top, tokens$id[tokens$parent == 0 & !tokens$terminal])
    whole <- statements[[site$statement]]
    site$owner <- if (is.call(whole) && length(whole) == 3L) all.names(whole[[2]])[1] else ""
    site
  })
  by_name <- split(sites, gsub("[\"'`]", "", tokens$text[rows]))
  list(statements = statements, lines = lines, sites = by_name)
}

read_site <- function(tokens, row) {
  parent <- function(id) tokens$parent[tokens$id == id]
  parts <- function(id) tokens[tokens$parent == id & id > 0 & tokens$token != "COMMENT", ]
  code <- function(id) {
    text <- paste0("(", utils::getParseText(tokens, id), ")")
    tryCatch(parse(text = text, keep.source = FALSE)[[1]][[2]], error = function(e) NULL)
  }
  id <- tokens$parent[row]
  is_called <- tokens$token[row] == "SYMBOL_FUNCTION_CALL"
  if (is_called) id <- parent(id)
  call <- code(id)
  around <- parts(parent(id))
  if (nrow(around) == 3L && around$id[3] == id && around$text[2] %in% c("|>", "%>%")) {
    id <- parent(id)
    if (around$text[2] == "|>") call <- code(id)
    around <- parts(parent(id))
  } else if (!is_called && nrow(around) > 3L && all.names(code(around$id[1]))[1] %in% "do.call") {
    id <- parent(id)
    around <- parts(parent(id))
  }
  side <- c(LEFT_ASSIGN = 1L, EQ_ASSIGN = 1L, RIGHT_ASSIGN = 3L)[around$token[2]]
  target <- if (!is.na(side) && around$id[side] != id) all.vars(code(around$id[side]))
  list(line = tokens$line1[row], call = call, target = c(target, "")[1])
}

# Without source references, a call is known by its text and by what is running.
place_of <- function(name, call, number) {
  file <- script
  current <- statement
  callers <- character(number - 1L)
  for (i in seq_along(callers)) {
    head <- sys.call(i)[[1]]
    if (is.name(head)) callers[i] <- as.character(head)
    if (callers[i] == "source" && is.character(sourced <- sys.frame(i)$ofile)) {
      file <- sourced
      current <- c(sys.frame(i)$i, 0L)[1]
    }
  }
  known <- outline(file)
  best <- list(line = c(known$lines[current], NA)[1], target = "")
  most <- 0
  piped <- if (length(call) > 1L && identical(call[[2]], quote(.))) call[-2]
  for (site in known$sites[[name]]) {
    is_same <- identical(site$call, call) || !is.null(piped) && identical(site$call, piped)
    score <- 4 * is_same + 2 * (site$statement == current) + site$owner %in% callers
    if (score > most) {
      best <- site
      most <- score
    }
  }
  list(file = file, line = best$line, target = best$target)
}
