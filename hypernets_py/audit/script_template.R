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
attach_stand_in <- function(file) {{
  message("Using the plain R version of the package in ", basename(file), ".")
  eval(parse(file, encoding = "UTF-8"), attach(NULL, name = "r_reference"))
}}
# Which characters are letters depends on the locale.
for (locale in c("C.UTF-8", "en_US.UTF-8")) {{
  if (!l10n_info()[["UTF-8"]]) suppressWarnings(Sys.setlocale("LC_CTYPE", locale))
}}
{loading}

saved <- readRDS(beside({data_file}))
{inputs}

# The analysis ----

{code}

# The check ----

tables <- list(
{tables}
)
is_same <- function(r, python, allowed) {{
  if (length(r) != length(python) || any(is.na(r) != is.na(python))) return(FALSE)
  if (!is.numeric(python)) return(all(as.character(r) == as.character(python), na.rm = TRUE))
  if (!is.numeric(r)) return(identical(as.character(r), as.character(python)))
  all(r == python | abs(r - python) <= if (is.null(allowed)) 0 else allowed, na.rm = TRUE)
}}
for (name in names(tables)) {{
  cat("\n", name, "\n", sep = "")
  print(tables[[name]], max = 200, row.names = FALSE)
  for (column in names(saved$python[[name]])) {{
    r <- tables[[name]][[column]]
    python <- saved$python[[name]][[column]]
    if (startsWith(column, "dim") && sum(r * python) < 0) r <- -r # An eigenvector has no sign.
    if (!is_same(r, python, saved$allowed[[name]][[column]])) {{
      stop("R's ", name, " differ from Python's in the column ", column, ".", call. = FALSE)
    }}
  }}
}}
cat("\nR reproduces the Python result.\n")
