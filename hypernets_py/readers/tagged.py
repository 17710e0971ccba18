"""Records that are written as tagged lines: RIS, PubMed, Web of Science, BibTeX and Alceste."""

import io
import re
from collections.abc import Callable, Mapping

import pandas as pd

from ..errors import BadInput
from .formats import library

Record = dict[str, str]

_RIS_TAG = r"[A-Z][A-Z0-9]  -"
# Web of Science gives each of these a line for each item. It wraps all other fields.
_WOS_LISTS = {"AU", "AF", "BA", "BF", "BE", "CA", "GP", "ED", "CR", "C1"}
_VERBATIM_FIELDS = {"url", "doi", "file", "eprint"}
_ALCESTE_HEADING = re.compile(r"^(\*{4}(?=\s)|\d{4,}(?=[ \t]+\*\w))(.*)", re.M)
_ALCESTE_THEME = re.compile(r"^-\*(\S+)[ \t]*\n?", re.M)


def parse_tagged(text: str) -> pd.DataFrame | None:
    """A row of text for each record, with "" in empty cells; or None for another format."""
    for start, parse in _FORMATS:
        if re.match(start, text[:10_000].replace("\r", "\n")):
            if not (records := parse(re.sub(r"\r+\n?", "\n", text))):
                raise BadInput("it has no records.")
            return pd.DataFrame(records, dtype=object).fillna("")
    return None


def _ris(text: str) -> list[Record]:
    rispy = library("rispy", "RIS", "references")
    # A wrapped line is not a further item of its field.
    text = re.sub(rf"[ \t]*\n\s*+(?!{_RIS_TAG})", " ", text)
    tags = re.findall(rf"^(?={_RIS_TAG})..", text, re.M)
    records = _with_rispy(rispy.RisParser, text, tags, "RIS")
    return [_joined(record, lambda tag: tag not in ("AB", "N2")) for record in records]


def _web_of_science(text: str) -> list[Record]:
    rispy = library("rispy", "Web of Science", "references")
    text = re.sub(r"\n\s*\n", "\n", text)
    tags = re.findall(r"^[A-Z][A-Z0-9]\b", text, re.M)
    records = _with_rispy(rispy.WokParser, text, tags, "Web of Science")
    return [_joined(record, _WOS_LISTS.__contains__) for record in records]


def _with_rispy(parser: type, text: str, tags: list[str], format: str) -> list[Mapping]:
    """The records under their own tags. By default, rispy drops the repeats of a tag."""
    reader = parser(
        mapping={tag: tag for tag in [*tags, "UK"]}, list_tags=set(tags), delimiter_tags_mapping={}
    )
    records = reader.parse(text)
    n_starts, n_ends = tags.count(reader.START_TAG), tags.count("ER")
    if not len(records) == n_starts == n_ends:
        raise BadInput(
            f"this {format} file starts {n_starts:,} record(s) with {reader.START_TAG} and ends "
            f"{n_ends:,} with ER; it may be cut short, so export it again."
        )
    return records


def _pubmed(text: str) -> list[Record]:
    medline = library("Bio.Medline", "PubMed", "references")
    text = re.sub(r" *\n {6,}", " ", text.lstrip())
    # Only a blank line ends a record, and files that were joined end to end may lack it.
    text = re.sub(r"\n\s*", "\n", text).replace("\nPMID-", "\n\nPMID-")
    if untagged := re.search(r"^(?![A-Z][A-Z0-9 ]{3}-).+", text, re.M):
        raise BadInput(f"the line {untagged[0][:50]!r} of this PubMed file has no tag; mend it.")
    return [_joined(record, lambda tag: True) for record in medline.parse(io.StringIO(text))]


def _joined(record: Mapping[str, str | list[str]], is_list: Callable[[str], bool]) -> Record:
    return {
        tag: value if isinstance(value, str) else ("; " if is_list(tag) else " ").join(value)
        for tag, value in record.items()
    }


def _bibtex(text: str) -> list[Record]:
    bibtexparser = library("bibtexparser", "BibTeX", "references")
    latex = library("pylatexenc.latex2text", "BibTeX", "references").LatexNodes2Text()

    def plain(name: str, value: str) -> str:
        if name not in _VERBATIM_FIELDS and re.search(r"[\\{]", value):
            # Exports leave these bare, and LaTeX would drop them, or all that follows a %.
            bare = "%&#$" if value.count("$") % 2 else "%&#"
            value = latex.latex_to_text(re.sub(rf"(?<!\\)([{bare}])", r"\\\1", value))
        return " ".join(value.split())

    records, model = [], bibtexparser.model
    parsed = bibtexparser.parse_string(text)
    abbreviations = "".join(f"{string.raw}\n" for string in parsed.strings)
    for block in parsed.blocks:
        if isinstance(block, model.DuplicateBlockKeyBlock):  # Two papers may share a key.
            block = bibtexparser.parse_string(abbreviations + block.raw).blocks[-1]
            if "@string" in block.raw[:7].lower():  # Files that were joined repeat these.
                continue
        if isinstance(block, model.ParsingFailedBlock):
            raise BadInput(
                f"the BibTeX entry on line {block.start_line + 1} has an unclosed brace, a missing "
                "comma or a repeated field; mend it."
            )
        if isinstance(block, model.Entry):
            fields = {field.key.lower(): str(field.value) for field in block.fields}
            fields = {name: plain(name, value) for name, value in fields.items()}
            records.append({"ID": block.key, "ENTRYTYPE": block.entry_type} | fields)
    return records


def _alceste(text: str) -> list[Record]:
    _, *parts = _ALCESTE_HEADING.split(text.strip() + "\n")
    records = []
    for mark, variables, body in zip(parts[::3], parts[1::3], parts[2::3], strict=True):
        record = {"doc": mark} if mark.isdigit() else {}
        record["text"] = _ALCESTE_THEME.sub("", body).strip()
        pairs = [word.partition("_")[::2] for word in re.findall(r"\*([^\s*]+)", variables)]
        pairs += [("themes", theme) for theme in _ALCESTE_THEME.findall(body)]
        values: dict[str, list[str]] = {}
        for name, value in pairs:
            values.setdefault(f"*{name}" if name in record else name, []).append(value or "TRUE")
        records.append(record | _joined(values, lambda name: True))
    return records


# Some publishers write a few lines about the export above the first RIS or BibTeX record.
_FORMATS: tuple[tuple[str, Callable[[str], list[Record]]], ...] = (
    (rf'\s*(?:[^\n"]*+\n++){{0,8}}TY  - .*\n+{_RIS_TAG}', _ris),
    (r"\s*PMID- *\d", _pubmed),
    (r"\s*(?:FN .*\n+VR \d|PT [A-Z]\n+[A-Z][A-Z0-9] )", _web_of_science),
    (
        r'(?:\s|%.*+)*+(?:[^\n",\t;]*+\n++){0,5}\s*'
        r"@(?:\w+\s*[{(][^\n,]*,\s*[\w-]+\s*=|(?i:string|preamble|comment)\s*\{)",
        _bibtex,
    ),
    (r"\s*(?:\*{4}[ \t]*\n|(?:\*{4}|\d{4,})[ \t]+\*\w)", _alceste),
)
