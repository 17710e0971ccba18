"""The machine: compiled kernels, threads and memory limits."""
