# Repeats a call of {analysis} that was made with hypernets-py {version}, and checks the result.
# Run it with Rscript, or source() it. Keep it beside the files that were written with it.
# Input SHA-256: {digest}{notes}

script <- c(
  rev(unlist(lapply(sys.frames(), function(frame) if (is.character(frame$ofile)) frame$ofile))),
  gsub("~+~", " ", sub("^--file=", "", grep("^--file=", commandArgs(), value = TRUE)), fixed = TRUE)
)
beside <- function(name) {{
  found <- c(file.path(dirname(script), name), name)
  c(found[file.exists(found)], name)[1]
}}
{attach_port}# Which characters are letters depends on the locale.
for (locale in c("C.UTF-8", "en_US.UTF-8")) {{
  if (!l10n_info()[["UTF-8"]]) suppressWarnings(Sys.setlocale("LC_CTYPE", locale))
}}
{loading}

saved <- readRDS(beside({data_file}))
{inputs}

# The analysis ----

{code}

# The check ----

found <- ({view})(result)
print(found, max = 200)
plain <- function(names) tolower(gsub("[^[:alnum:]]", "", names))
# The part of `x` with this name, whatever its punctuation, or else at this position.
part_of <- function(x, name, position = NA) {{
  if (is.matrix(x) && !is.na(position)) x <- as.data.frame(x)
  if (is.atomic(x)) x <- c(list(values = x), attributes(x))
  at <- c(match(name, names(x)), match(plain(name), plain(names(x))), position)
  at <- c(at, suppressWarnings(as.integer(name)))
  at <- at[!is.na(at) & at <= length(x)]
  if (length(at) > 0) x[[at[1]]]
}}
is_same <- function(r, python, allowed) {{
  if (length(r) != length(python) || any(is.na(r) != is.na(python))) return(FALSE)
  if (!is.numeric(python)) return(all(as.character(r) == as.character(python), na.rm = TRUE))
  if (!is.numeric(r)) return(identical(as.character(r), as.character(python)))
  all(r == python | abs(r - python) <= if (is.null(allowed)) 0 else allowed, na.rm = TRUE)
}}
for (part in saved$python) {{
  table <- Reduce(part_of, part$path, found)
  if (is.null(table) && part$optional) next
  for (j in seq_along(part$table)) {{
    column <- names(part$table)[j]
    r <- part_of(table, column, j)
    python <- part$table[[j]]
    if (column %in% part$signless && sum(r * python) < 0) r <- -r
    if (!is_same(r, python, part$allowed[[column]])) {{
      stop("R's results differ from Python's in ", column, ".", call. = FALSE)
    }}
  }}
}}
cat("\nR reproduces the Python result.\n")
