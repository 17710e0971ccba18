# arm_script.rds is what `hypernets-py record` saves of this, with R on Arm Linux.
set.seed(42)
x <- matrix(sample(12, 180, TRUE) / 10, 60)
km <- kmeans(x, 3)
d <- dist(x)
tree <- hclust(d, "complete")
groups <- cutree(tree, 3)
fit <- fpc::clusterboot(x, B = 10, clustermethod = fpc::hclustCBI, method = "complete", k = 4, scaling = FALSE, seed = 1, count = FALSE)
