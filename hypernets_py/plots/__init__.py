"""Matplotlib pictures of the results. Each function takes and returns axes."""
