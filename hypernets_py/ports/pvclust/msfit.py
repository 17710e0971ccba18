"""From how often an edge came back at each scale to its p-values.

With b the share of runs at scale r, -Φ⁻¹(b) is fitted by v √r + c / √r (Shimodaira 2002). Then
au = Φ(c - v), bp = Φ(-v - c), and si = 1 - Φ(v - c) / Φ(-c) (Terada and Shimodaira 2017).
"""

import math
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import chdtrc, ndtr, ndtri

from ...analysis.results import Result
from ...runtime.checks import Bools, Floats

FEWEST_SCALES = 3
_RAREST = 0.001
_P_VALUES, _COEFFICIENTS = pd.Index(["si", "au", "bp"]), pd.Index(["v", "c"])
EDGE_COLUMNS = [*_P_VALUES, *(f"se_{name}" for name in _P_VALUES), *_COEFFICIENTS, "pchi"]


@dataclass(frozen=True, repr=False, eq=False)
class Msfit(Result):
    """The curve of one edge, with the fields of R's ``msfit``.

    Attributes
    ----------
    p, se : pandas.Series
        The p-values ``si``, ``au`` and ``bp``, and their standard errors.
    coef : pandas.Series
        The signed distance ``v`` and the curvature ``c``.
    df, rss, pchi
        The test of the curve's fit. A small `pchi` casts doubt on the p-values.
    use, r, zz : ndarray or None
        Whether each scale was used; and for those that were, the scale and -Φ⁻¹(b). None if
        fewer than three had a share between 0.001 and 0.999, so that no curve was fitted.
    """

    p: pd.Series
    se: pd.Series
    coef: pd.Series
    df: int
    rss: float
    pchi: float
    use: Bools | None = None
    r: Floats | None = None
    zz: Floats | None = None

    def row(self) -> list[float]:
        """The edge's values for `EDGE_COLUMNS`."""
        return [*self.p.tolist(), *self.se.tolist(), *self.coef.tolist(), self.pchi]


def msfit(shares: Floats, r: Floats, nboot: int) -> Msfit:
    """Fit the `shares` of `nboot` runs that had an edge at the scales `r`."""
    if len(r) == 1:  # R would round the share to 0 or 1.
        error = math.sqrt(shares[0] * (1 - shares[0]) / nboot)
        named = _named([np.nan, np.nan, shares[0]], [np.nan, np.nan, error], [np.nan, np.nan])
        return Msfit(*named, df=0, rss=np.nan, pchi=np.nan)
    use = (shares > _RAREST) & (shares < 1 - _RAREST)
    if use.sum() < FEWEST_SCALES:
        certain = float(math.fsum(shares) / len(shares) >= 0.5)
        return Msfit(*_named([certain] * 3, [0] * 3, [0, 0]), df=0, rss=0.0, pchi=0.0)

    b, r = shares[use], r[use]
    z, roots = -ndtri(b), np.sqrt(r)
    weights = nboot * _density(z) ** 2 / (b * (1 - b))
    # z √r = v r + c is a straight line. Fitting it about the mean of r loses no digits.
    line_weights = weights / r
    total = line_weights.sum()
    middle = (line_weights * r).sum() / total
    spread = (line_weights * (r - middle) ** 2).sum()
    v = (line_weights * (r - middle) * z * roots).sum() / spread
    c = (line_weights * z * roots).sum() / total - v * middle

    def error_of(by_v: float, by_c: float) -> float:
        return math.sqrt((by_v - by_c * middle) ** 2 / spread + by_c**2 / total)

    with np.errstate(all="ignore"):
        selected = ndtr(-c)
        si = float(np.clip(1 - ndtr(v - c) / selected, 0, 1))
        alpha, beta = _density(v - c) / selected, ndtr(v - c) * _density(c) / selected**2
    errors = [
        error_of(alpha, beta - alpha) if 0 < si < 1 else 0.0,
        _density(v - c) * error_of(1, -1),
        _density(v + c) * error_of(1, 1),
    ]
    rss, df = float((weights * (z - v * roots - c / roots) ** 2).sum()), len(r) - 2
    named = _named([si, ndtr(c - v), ndtr(-v - c)], errors, [v, c])
    return Msfit(*named, df=df, rss=rss, pchi=float(chdtrc(df, rss)), use=use, r=r, zz=z)


def _density(z: Floats) -> Floats:
    return np.exp(-z * z / 2) / math.sqrt(2 * math.pi)


def _named(p: object, se: object, coef: object) -> tuple[pd.Series, pd.Series, pd.Series]:
    return (
        pd.Series(np.array(p, float), _P_VALUES),
        pd.Series(np.array(se, float), _P_VALUES),
        pd.Series(np.array(coef, float), _COEFFICIENTS),
    )
