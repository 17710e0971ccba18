"""The HTML report of a stability analysis."""
