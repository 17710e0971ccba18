"""The ported R packages, each under its own name."""
