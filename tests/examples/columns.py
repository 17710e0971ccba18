"""The analyses of a table's columns."""

LINES = [
    "cor points.csv --method spearman",
]
