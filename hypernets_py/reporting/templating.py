"""Fill in a page's template."""

import functools
import re
from typing import Any

import jinja2

from .. import __version__
from ..findings import axes, chance, cooccurrence, terms
from ..findings.language import language_name
from ..plots.canvas import badge
from ..plots.embedding import MOST_IN_ONE_VIEW
from ..plots.inputs import colour_of
from ..plots.stability import score_text
from ..r.finding_code import HANDOVER
from ..resampling.jaccard import DISSOLVED, RECOVERED
from ..resampling.verdicts import verdict
from . import wording

# What HTML forbids or UTF-8 cannot hold.
_UNFIT = re.compile("[\0-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]")


def render_page(template: str, **values: Any) -> str:
    """The HTML of a template, with every value escaped."""
    return _UNFIT.sub("\ufffd", _environment().get_template(template).render(**values))


@functools.cache
def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {
        "amount": wording.amount,
        "commas": "{:,}".format,
        "counted": wording.counted,
        "joined": wording.joined,
        "language_name": language_name,
        "percent": wording.percent,
        "score": score_text,
        "span": wording.span,
        "tenths": wording.tenths,
        "verdict": verdict,
    }
    environment.globals |= {"colour_of": colour_of, "badge": badge, "version": __version__}
    environment.globals |= {"STABLE": RECOVERED, "DISSOLVED": DISSOLVED, "HANDOVER": HANDOVER}
    environment.globals |= {"MOST_IN_ONE_VIEW": MOST_IN_ONE_VIEW}
    # The methods quote these modules' constants.
    environment.globals |= {
        "axes": axes,
        "chance": chance,
        "shuffles": cooccurrence,
        "terms": terms,
    }
    return environment
