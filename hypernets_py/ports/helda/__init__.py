"""The R package helda: how much inertia each cut of a tree explains."""
