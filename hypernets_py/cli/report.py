"""Find how many clusters the data support, and write it up as one HTML file.

The page opens with the finding. Then come the plots, a card for each cluster, what was left out,
the methods, and the Python and R code that reproduce it. It works offline and prints well.
"""

import argparse

from .options import add_scheduler

EXAMPLES = (
    "abstracts.csv --column text --id doc --stop-words en --k 2:8 --out report.html",
    "abstracts.xlsx --stop-words en --k 2:12 --n-clusters 10 --title 'Ten themes'",
    "attendance.csv --actor person --group meeting",
)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    from ..reporting.page import report
    from .inputs import add_input
    from .signature import add_signature

    group = parser.add_argument_group("the analysis and the page")
    own = add_signature(group, report, ["x"])
    add_scheduler(group)
    group.add_argument("--quiet", action="store_true", help="show no notes, only warnings")
    loading = add_input(parser, "hypergraph") | {"neighbors": "neighbors"}
    parser.set_defaults(arguments=own | loading)


def run(options: argparse.Namespace) -> int:
    from ..reporting.page import report
    from .scheduler import scheduler_of

    given = vars(options)
    arguments = {name: given[dest] for dest, name in options.arguments.items() if dest in given}
    with scheduler_of(options):
        print(report(options.file, **arguments))
    return 0
