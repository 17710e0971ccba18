x <- iris[1:30, 1:4]
set.seed(7)
for (k in 2:4) km <- kmeans(x, k)
again <- kmeans(x, km$centers)
