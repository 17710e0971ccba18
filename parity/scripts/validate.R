library(fpc)
set.seed(3)
x <- scale(faithful[1:60, ])
best <- pamk(x, krange = 2:4)
d <- dist(x)
indices <- cluster.stats(d, best$pamobject$clustering)
dense <- dbscan(x, eps = 0.4, MinPts = 4)
runs <- kmeansruns(x, 2:3, runs = 3)
ch <- calinhara(x, runs$cluster)
instability <- nselectboot(x, B = 3, clustermethod = kmeansCBI, classification = "centroid",
                           krange = 2:3)
strength <- prediction.strength(x, 2, 3, M = 3)
boot <- clusterboot(d, B = 4, bootmethod = c("boot", "subset"), clustermethod = disthclustCBI,
                    k = 2, method = "average", count = FALSE)
