# Writes the files of this folder. Run it here, in a UTF-8 locale: Rscript make.R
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
