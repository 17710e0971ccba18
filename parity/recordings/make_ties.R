# Writes ties.json and its inputs. Run it from this folder, with R on x86-64 Linux.
stopifnot(startsWith(R.version$platform, "x86_64"))
set.seed(1)
tables <- list(faithful = faithful, likert = as.data.frame(matrix(sample(5, 480, TRUE), 120)))
cases <- list()
add <- function(name, table, fun, args, expected) {
  cases[[length(cases) + 1]] <<- list(
    name = name, input = list(file = sprintf("inputs/ties_%s.csv", table)), `function` = fun,
    args = args, expected = expected, warnings = list()
  )
}
for (table in names(tables)) {
  write.csv(tables[[table]], sprintf("inputs/ties_%s.csv", table), row.names = FALSE)
  x <- as.matrix(tables[[table]])
  for (method in c("complete", "average", "ward.D2")) {
    fit <- fpc::hclustCBI(x, k = 4, method = method)
    expected <- list(partition = unname(fit$partition))
    add(paste("cut", table, method, sep = "_"), table, "hclustCBI", list(k = 4, method = method), expected)

    args <- list(B = 20, clustermethod = "hclustCBI", k = 4, method = method, seed = 1)
    fit <- do.call(fpc::clusterboot, c(list(x, count = FALSE, clustermethod = fpc::hclustCBI), args[-2]))
    expected <- list(partition = unname(fit$partition), bootresult = fit$bootresult, bootmean = fit$bootmean)
    add(paste("boot", table, method, sep = "_"), table, "clusterboot", args, expected)
  }
}
json <- function(value) jsonlite::toJSON(value, auto_unbox = TRUE, digits = I(17))
writeLines(c(
  sprintf('{"source":"fpc %s, R %s, %s",', packageVersion("fpc"), getRversion(), R.version$platform),
  '"notes":["Distances tie, so the last bit of scale decides the clusters."],',
  '"cases":[', paste(vapply(cases, json, ""), collapse = ",\n"), "]}"
), "ties.json")
