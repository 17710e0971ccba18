"""Writing R code and data, and running R."""
