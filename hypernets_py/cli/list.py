"""List every analysis. Each is a command of its own name, and can be audited."""

import argparse

EXAMPLES = ("",)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    from .options import add_output

    add_output(parser)


def run(options: argparse.Namespace) -> int:
    import pandas as pd

    from ..analysis.declaration import analyses
    from .output import show_table

    rows = [
        {
            "command": name,
            "R package": (*analysis.package.names, analysis.package.stand_in)[0],
            "verify": "yes" if analysis.r else "saved results",
            "fragility": "yes" if analysis.outcome or analysis.cut else "",
            "purpose": (analysis.function.__doc__ or "").partition("\n")[0].replace("`", ""),
        }
        for name, analysis in analyses().items()
    ]
    show_table(pd.DataFrame(rows), options)
    return 0
