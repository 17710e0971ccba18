"""Labels as R's ``factor`` makes them: codes into sorted text."""

import numpy as np
import pandas as pd

from ...runtime.checks import Ints
from .coerce import as_text
from .collation import natural_order, sort_order


def coded(labels: pd.Series | pd.Index, collation: str, natural: bool) -> tuple[Ints, pd.Index]:
    """Each label's place among the distinct ones (-1 if it is missing), and those, as text."""
    codes, distinct = pd.factorize(labels)
    texts = [str(text) for text in as_text(distinct)]
    names = list(dict.fromkeys(texts))  # 1 and "1" are one label.
    order = (natural_order if natural else sort_order)(names, collation)
    ordered = pd.Index([names[i] for i in order.tolist()])
    return np.append(ordered.get_indexer(texts), -1)[codes], ordered
