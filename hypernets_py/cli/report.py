"""Find the clusters that are stable and beyond chance, and write them up as one HTML file.

FILE holds texts, memberships, a table of numbers or mixed types, or distances. The page opens
with the finding. Then come the plots, a card for each cluster, what was left out, the methods,
and the Python and R code that reproduce it. It works offline and prints well.

Texts are placed by latent semantic analysis (--model lsa), or by the sentence-embedding model that
--model names. Their language, stop words and rare words are chosen from the data unless given.
"""

import argparse

from .options import add_scheduler

EXAMPLES = (
    "abstracts.csv --column text --id doc --out report.html",
    "abstracts.xlsx --model all-MiniLM-L6-v2 --metadata year,journal --assignments clusters.csv",
    "patients.csv --id patient --columns age,bmi,smoker --k 2:6 --title 'Patient groups'",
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
