# The journal is an .rds file of one list of raw vectors, so an entry can be added at its end.

FORMAT <- "hypernets-py recording"
COUNT_AT <- 18 # The offset of the list's length.
MOST_HELD <- 2^28 # Bytes of values kept in memory, to know them again.
MOST_SHORT <- 20L # A vector up to this length is not worth knowing again.
path <- getOption("hypernets_py.recording", "calls.rds")
n_entries <- 0L
pending <- list()
held <- new.env()
held_bytes <- 0
n_recent <- 0L # The calls in the current statement.
flushed_at <- 0

omitted <- function(environment) "omitted"

add_entry <- function(entry) {
  bytes <- serialize(entry, NULL, xdr = FALSE, version = 2, refhook = omitted)
  if (length(bytes) > .Machine$integer.max) stop("a value is larger than 2 GB")
  pending[[length(pending) + 1L]] <<- bytes
  n_entries <<- n_entries + 1L
}

flush_entries <- function() {
  journal <- file(path, "r+b")
  on.exit(close(journal))
  seek(journal, 0, "end", rw = "write")
  heads <- rbind(rep(24L, length(pending)), lengths(pending)) # 24 is the type of a raw vector.
  heads <- matrix(writeBin(c(heads), raw(), endian = "big"), 8L)
  for (i in seq_along(pending)) writeBin(c(heads[, i], pending[[i]]), journal)
  pending <<- list()
  seek(journal, COUNT_AT, rw = "write") # Last, so that half an entry is never counted.
  writeBin(n_entries, journal, endian = "big")
}

# Writing takes longer than a small call does, so a long burst of them is written in batches.
flush_after_call <- function() {
  n_recent <<- n_recent + 1L
  now <- proc.time()[[3L]]
  if (n_recent <= 100L || now - flushed_at > 0.1) {
    flush_entries()
    flushed_at <<- now
  }
}

# The number of the entry that holds a value.
store <- function(value) {
  if (is.atomic(value) && length(unclass(value)) <= MOST_SHORT) {
    return(add_entry(list(kind = "value", value = value)))
  }
  is_plain <- is.numeric(value) && !is.object(value) && length(value) > MOST_SHORT
  key <- sprintf("%s %a", typeof(value), if (is_plain) sum(value[2:20], 0) else length(value) + 0)
  for (known in held[[key]]) if (identical(known$value, value)) return(known$number)
  number <- add_entry(list(kind = "value", value = value))
  bytes <- pending[[length(pending)]]
  if (held_bytes > MOST_HELD) {
    held <<- new.env()
    held_bytes <<- 0
  }
  held_bytes <<- held_bytes + length(bytes)
  if (isNamespaceLoaded("data.table")) { # It changes values in place, so keep a copy.
    value <- unserialize(bytes, refhook = function(x) emptyenv())$value
  }
  alike <- c(list(list(value = value, number = number)), held[[key]])
  held[[key]] <- alike[seq_len(min(length(alike), 16L))]
  number
}

begin_journal <- function() {
  if (file.exists(path) && !length(grepRaw(FORMAT, readBin(path, "raw", 200), fixed = TRUE))) {
    stop(path, " is not a recording. Name another file in options(hypernets_py.recording = ).")
  }
  writeBin(serialize(list(), NULL, version = 2), path)
  path <<- normalizePath(path) # The script may change the folder.
  add_entry(list(
    kind = FORMAT, version = 1L, script = script, R = as.character(getRversion()),
    platform = R.version$platform, locale = Sys.getlocale()
  ))
  flush_entries()
}
