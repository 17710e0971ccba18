# Writes the files of this folder. Run it here, in a UTF-8 locale: Rscript make.R
# It needs fpc, Matrix, tm, quanteda and haven.
x <- cbind(a = c(0, 1, 2, 6, 7, 8, 13, 20), b = c(0, 2, 1, 5, 7, 5, 1, 2))
rownames(x) <- paste0("p", 1:8)

texts <- data.frame(
  doc = c("007", "NA", "null", "é"),
  text = c('a "quoted", word', "back\\slash", NA, iconv("café crème", "UTF-8", "latin1")),
  score = c(1.5, NA, -2, 1234.5),
  count = c(1L, 2L, NA, 4L),
  flag = c(TRUE, FALSE, TRUE, TRUE),
  level = factor(c("low", "high", NA, "low"), c("low", "high")),
  day = as.Date("2024-01-31") + 0:3
)
saveRDS(texts, "texts.rds")
saveRDS(texts, "texts_version2.rds", version = 2, compress = "bzip2")
saveRDS(texts, "texts_ascii.rds", ascii = TRUE, compress = "xz")
write.csv(texts, "write_csv.csv")
write.csv2(texts, "write_csv2.csv")
write.table(texts, "write_table.txt")
write.table(texts, "write_table.tsv", sep = "\t")

saveRDS(x, "matrix.rds")
saveRDS(dist(x, "manhattan"), "dist.rds")
saveRDS(hclust(dist(x), "average"), "hclust.rds")
saveRDS(c(first = "tin ore", second = "ore rye"), "named_texts.rds")
saveRDS(
  Matrix::sparseMatrix(c(1, 3), c(1, 2), x = c(2, 5), dimnames = list(c("u", "v", "w"), c("s", "t"))),
  "sparse.rds"
)

table <- as.data.frame(x)
helper <- compiler::cmpfun(function(v) v + 1)
boot <- fpc::clusterboot(
  x, B = 5, clustermethod = fpc::hclustCBI, method = "average", k = 2, seed = 7, count = FALSE
)
k <- 2
set.seed(2027)
save(table, helper, boot, k, .Random.seed, file = "workspace.RData")
other <- table[1:3, ]
save(table, other, file = "two_tables.RData")
bytes <- as.raw(1:3)
save(table, bytes, file = "raw.RData")
times <- data.frame(n = 1:2)
times$at <- as.POSIXlt(c("2020-03-02 10:30:05", NA), tz = "UTC")
saveRDS(list(a = 1, a = 2, times), "repeated_names.rds")

# Vectors that R saves in a short form. Format 2 has none, so it holds what R makes of each.
numbers <- c(0.1 + 0.2, 1 / 3, 1e5, 110000, 1e-4, 1e15 + 2, 2^53, -0, 5e-324, NA, NaN, -Inf)
under <- function(...) {
  old <- options(...)
  on.exit(options(old))
  as.character(numbers)
}
short <- list(
  as.character(c(7L, NA, 100000L)), under(), under(scipen = 100), under(scipen = -3),
  under(OutDec = ","), 5:-2, as.numeric(1:4), 3e9:(3e9 + 2), sort(c(b = 2, a = 1)),
  sort(c(3L, 1L)), .Internal(wrap_meta(c("b", NA), 0L, 0L)), .Internal(wrap_meta(list(1), 0L, 0L)),
  c(1i, NA), as.raw(c(0, 255)), c(TRUE, NA), c("a b\n\"é?\\", "")
)
saveRDS(short, "short.rds")
saveRDS(short, "short_ascii.rds", ascii = TRUE)
writeBin(serialize(short, NULL, ascii = NA), "short_hexadecimal.rds")
saveRDS(short, "short_zstd.rds", compress = "zstd")
writeBin(serialize(short, NULL, xdr = FALSE), "short_little_endian.rds")
saveRDS(short, "short_version2.rds", version = 2)

# The hour that New York has twice.
instants <- as.numeric(as.POSIXct("2024-11-03 05:30:00.25", "UTC")) + c(0, 3600, NA)
zones <- c(york = "America/New_York", tokyo = "Asia/Tokyo", posix = "UTC+3", utc = "UTC", local = "")
zoned <- data.frame(lapply(zones, .POSIXct, xx = instants))
zoned$parts <- as.POSIXlt(zoned$york)
saveRDS(zoned, "zones.rds")
saveRDS(
  data.frame(
    day = .Date(c(19000.7, Inf, NA, -Inf, 2932896)),
    at = .POSIXct(c(0, Inf, NA, -Inf, 253402300799), "Asia/Tokyo")
  ),
  "infinite.rds"
)

saveRDS(
  data.frame(
    listed = haven::labelled_spss(c(1, 99, 4), c(Refused = 99), na_values = 99),
    range = haven::labelled_spss(c(2L, -1L, -9L), na_range = c(-9, -1)),
    text = haven::labelled_spss(c("x", "a", "b"), na_values = "x"),
    labelled = haven::labelled(c(1, 99, haven::tagged_na("a")), c(Many = 99))
  ),
  "missing_codes.rds"
)

docs <- c(a = "ash elm elm", b = "elm oak", c = "ash oak oak oak")
dfm <- quanteda::dfm(quanteda::tokens(quanteda::corpus(docs, docvars = data.frame(year = 1:3))))
dfm@meta$system <- list()  # The folder and the user that made it.
corpus <- tm::VCorpus(tm::DataframeSource(data.frame(doc_id = names(docs), text = docs)))
dtm <- tm::DocumentTermMatrix(corpus)
tdm <- tm::TermDocumentMatrix(corpus)
weighted <- quanteda::dfm_weight(dfm, "prop")
weighted@meta$system <- list()
save(dfm, dtm, tdm, weighted, file = "counts.RData")

general <- Matrix::sparseMatrix(c(1, 1), c(1, 2), x = c(2, 5), dims = c(2, 2))
saveRDS(
  list(
    triplets = as(general, "TsparseMatrix"), rows = as(general, "RsparseMatrix"),
    dense = as(general, "unpackedMatrix"), pattern = as(general, "nMatrix"),
    symmetric = Matrix::forceSymmetric(general), unit = Matrix::diagN2U(Matrix::triu(general))
  ),
  "layouts.rds"
)

closure <- compiler::cmpfun(function(n, ...) function(v = n) for (i in v) if (i) sum(i, i))(1, 2)
loop <- new.env()
loop$self <- loop
delayedAssign("trap", stop("evaluated"), assign.env = loop)
formula <- reformulate(rep("x", 3000), "y")
setClass("Box", representation(size = "numeric", lid = "ANY"))
box <- new("Box", size = 2)
others <- list(sum, `if`, asNamespace("stats"), quote(a), expression(1), new("externalptr"))
long <- 1:2e9
nested <- Reduce(function(inner, i) list(inner), 1:2000, list())
save(closure, loop, formula, box, others, long, nested, table, file = "clutter.RData")
