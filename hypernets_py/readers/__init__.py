"""Read tables as people save them, and R's own files."""
