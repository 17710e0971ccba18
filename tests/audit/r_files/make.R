# Makes the saved results in this folder. Run it from the project's root:
#   LC_ALL=C.UTF-8 Rscript tests/audit/r_files/make.R
for (file in Sys.glob("r_reference/*.R")) source(file)
texts <- read.csv("parity/recordings/inputs/hg_ids60.csv", colClasses = "character")
arrests <- read.csv("parity/recordings/inputs/tr_usarrests.csv")
setwd("tests/audit/r_files")

stability <- function(...) hg_stability(text_hypergraph(texts, "text", "doc"), 2:4, n_boot = 10, ...)
boot <- function() {
  fpc::clusterboot(arrests, B = 8, clustermethod = fpc::kmeansCBI, k = 4, seed = 1, count = FALSE)
}
clusters <- function() hg_cluster(text_hypergraph(texts, "text", "doc"), k = 3, seed = 1)

saveRDS(stability(), "stability.rds")
write.csv2(stability(what = "clusters"), "stability_clusters.csv")
write.csv(clusters(), "clusters.csv", row.names = FALSE)
hg <- text_hypergraph(texts[1:3, ], "text", "doc")
ks <- 2:4
scores <- stability()
first <- head(texts, 3)
save(first, hg, ks, scores, stability, file = "workspace.RData")
by_cluster <- stability(what = "clusters")
save(scores, by_cluster, file = "two_results.RData")
fit <- boot()
save(arrests, fit, file = "clusterboot.RData")
write.csv(fit$bootresult, "bootresult.csv")
write.csv(fit$bootmean, "bootmean.csv")
saveRDS(compute_inertia_ahc(arrests), "inertia.rds")
tree <- corpus_clust(corpus_dtm(setNames(texts$text, texts$doc)))
description <- create_clusters(tree, 3, n_terms = 4, corrected = TRUE)
saveRDS(description, "description.rds")
write.csv(data.frame(description$terms), "terms.csv", row.names = FALSE)

suppressWarnings(RNGkind(sample.kind = "Rounding"))
saveRDS(stability(), "stability_rounding.rds")
saveRDS(boot(), "clusterboot_rounding.rds")
options(r_reference.order = "locale") # As in hypernets 0.6.0.
icuSetCollate(locale = "root")
saveRDS(stability(), "stability_icu_rounding.rds")
RNGkind(sample.kind = "Rejection")
saveRDS(stability(), "stability_icu.rds")
