"""The R package temis: cluster documents by their terms, and describe the clusters."""
