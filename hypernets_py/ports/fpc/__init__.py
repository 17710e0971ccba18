"""R's fpc package: ``clusterboot``, its clustering methods, and two ways to choose k."""
