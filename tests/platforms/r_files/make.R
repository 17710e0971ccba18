# Run from this folder by R on Arm Linux: `python run.py test --platform arm` sets up one in
# .envs/arm/bin. The tables are R's own `faithful`, and generated answers from 1 to 5.
stopifnot(startsWith(R.version$platform, "aarch64"))
read <- function(name) read.csv(file.path("../../../parity/recordings/inputs", name))
linkages <- c("ward.D", "ward.D2", "single", "complete", "average", "mcquitty", "median", "centroid")
grown <- function(d) {
  trees <- lapply(setNames(nm = linkages), function(linkage) hclust(d, linkage))
  list(d = c(d), trees = lapply(trees, `[`, c("merge", "height")))
}
likert <- read("ties_likert.csv")[1:50, ]
gaps <- as.matrix(read("ties_faithful.csv")[1:50, 2:1])
gaps[seq(3, 50, 7), 1] <- NA
saveRDS(lapply(list(likert = dist(scale(likert)), gaps = dist(gaps)), grown), "arm_trees.rds")

answers <- read("ties_likert.csv")
saveRDS(hclust(dist(answers), "average"), "arm_hclust.rds")
fit <- fpc::clusterboot(
  answers, B = 10, clustermethod = fpc::hclustCBI, method = "average", k = 4, seed = 1,
  count = FALSE
)
saveRDS(fit, "arm_clusterboot.rds")
