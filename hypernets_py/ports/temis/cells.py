"""What audit/variations.py still imports. Delete this file with that import."""

from scipy.sparse import csr_array


class Cells:
    of = csr_array
