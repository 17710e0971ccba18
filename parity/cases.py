"""Read the recordings: calls made to the real R packages, each with the result that R gave."""

import dataclasses
import json
import math
from pathlib import Path

import pandas as pd

RECORDINGS = Path(__file__).parent / "recordings"
CONSTRUCTORS = ("text_hypergraph", "group_hypergraph", "knn_hypergraph", "hypergraph")
# Facts that the recorder noted, which are no part of a result. `Prob.` is there unrounded too.
_NOT_RESULTS = ("n_vocabulary_full", "token_share", "Prob.")


@dataclasses.dataclass(repr=False)
class Case:
    file: Path
    record: dict

    def __repr__(self):
        return f"{self.file.stem}-{self.record['name']}"

    @property
    def function(self):
        return self.record["function"]

    @property
    def input(self):
        return self.record["input"]

    @property
    def expected(self):
        """What R gave or, where R is wrong, the right answer."""
        expected = _results_only(self.record.get("corrected", self.record["expected"]))
        if self.is_older and "tables" in expected:
            expected["tables"].get("edges", {}).pop("weight", None)  # All NA, and since removed.
        return expected

    @property
    def is_older(self):
        """Whether hypernets 0.6.0 made it, and not hypergraphs 0.7.10."""
        return self.file.name.startswith("hypernets")

    @property
    def collation(self):
        """The argument that gives the order of the release that made it."""
        return {"collation": self.record.get("collation", "icu")} if self.is_older else {}

    @property
    def refusal(self):
        """The class of R's error, if it gave one. "error" stands for any class."""
        is_refused = isinstance(self.expected, dict) and "error" in self.expected
        return _renamed(self.expected["error"]) if is_refused else None

    @property
    def warnings(self):
        return {name for name in map(_renamed, self.record["warnings"]) if "hypergraphs_" in name}

    def table(self, name):
        return pd.read_csv(
            self.file.parent / name, keep_default_na=False, na_values=["NA"], dtype={"doc": str}
        )

    def data(self):
        """The first argument of the constructor if there is one, or else of the function."""
        table = self.table(self.input["file"])
        table = table[self.input.get("skip", 0) :][: self.input.get("head")]
        table = table.reset_index(drop=True)
        if "knn_hypergraph" in (self.function, self.input.get("constructor")):
            return table.set_index(table.columns[0])
        if "names" in self.input:
            return table.set_index(self.input["names"])[self.input["vector"]]
        return table[self.input["vector"]].tolist() if "vector" in self.input else table

    def arguments(self, recorded, stop_words_en):
        """Recorded arguments under their R names, with files read and shorthands spelt out."""
        arguments = dict(recorded)
        for name, value in recorded.items():
            if name == "embeddings":
                arguments[name] = self.table(value["file"]).set_index("doc")
            elif name in ("clusters", "labels", "words", "scores") and not isinstance(value, str):
                arguments[name] = pd.DataFrame(value)
            elif (name, value) == ("stop_words", "en"):
                arguments[name] = stop_words_en
            elif value == "Inf":
                arguments[name] = math.inf
        return arguments

    def word_rule(self, function):
        """The multilingual cases record how R cuts Hindi, Chinese and loose accents."""
        is_multilingual = "multilingual" in self.input.get("file", "")
        return {"tokens": "r"} if is_multilingual and function == "text_hypergraph" else {}


def _renamed(r_class):
    return r_class.replace("hypernets_", "hypergraphs_")


def _results_only(expected):
    if not isinstance(expected, dict):
        return expected
    return {
        "Prob." if name == "prob_unrounded" else name: _results_only(part)
        for name, part in expected.items()
        if name not in _NOT_RESULTS
    }


def recorded_cases(config, pattern="*.json"):
    """The cases in the recordings, and in the folder of the `--corpora` option.

    A case whose result the later release changed gives way to the one that supersedes it.
    """
    files = sorted(RECORDINGS.glob(pattern))
    if folder := config.getoption("corpora"):
        assert any(folder.glob("*.json")), f"There are no recordings in {folder}."
        files += sorted(folder.glob(pattern))
    cases = [
        Case(file, record)
        for file in files
        for record in json.loads(file.read_text(encoding="utf-8"))["cases"]
    ]
    superseded = {case.record.get("supersedes") for case in cases}
    return [case for case in cases if not (case.is_older and case.record["name"] in superseded)]
