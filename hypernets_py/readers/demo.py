"""The corpus that comes with the package."""

from importlib import resources

import pandas as pd


def demo_corpus() -> pd.DataFrame:
    """Load 100 short, model-written texts on baking, astronomy, cycling and money.

    Returns
    -------
    pandas.DataFrame
        Columns ``doc``, ``theme`` and ``text``, with 25 rows for each theme.

    Examples
    --------
    >>> demo_corpus()["theme"].unique().tolist()
    ['baking', 'astronomy', 'cycling', 'money']
    """
    with resources.files(__package__).joinpath("demo_corpus.csv").open("rb") as file:
        return pd.read_csv(file)
