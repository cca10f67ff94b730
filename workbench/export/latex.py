"""A document as LaTeX: its text and figures, and booktabs tables to copy into a paper."""

import re
import unicodedata
from collections.abc import Sequence

from workbench.export.figures import Figures
from workbench.export.latex_text import Escaper
from workbench.export.paper import Strip, caption_of, strips_of
from workbench.messages.errors import WorkbenchError
from workbench.messages.references import Reference
from workbench.views.blocks import Chart, Grid, Text, View
from workbench.views.document import Document

_PACKAGES = r"""\usepackage[a4paper,margin=2cm]{geometry}
\usepackage{array,booktabs,longtable,graphicx}
\setlength\parindent{0pt}\setlength\parskip{6pt}\setlength\emergencystretch{3em}
% A chart is shrunk to the page if need be, and left out if its file is not there.
\newsavebox\chartbox
\newcommand\chart[3]{\IfFileExists{#2}{\sbox\chartbox{\includegraphics[scale=0.7]{#2}}%
  \begin{minipage}{\linewidth}\textbf{#1}\par\smallskip
  \includegraphics[width=\ifdim\wd\chartbox<\linewidth\wd\chartbox\else\linewidth\fi,
    height=0.8\textheight,keepaspectratio]{#2}\par{\footnotesize #3\par}\end{minipage}}{}}"""
_TEXT_FORMS = {
    "plain": "%s",
    "aside": r"{\footnotesize %s\par}",
    "warning": r"\emph{%s}",
    "heading": r"\subsection*{%s}",
}
_SOURCE_FIELDS = {
    "article": "journal",
    "book": "publisher",
    "incollection": "booktitle",
    "misc": "howpublished",
}


def latex_bytes(document: Document, figures: Figures | None = None) -> bytes:
    """A whole file that compiles. It has charts if there are `figures` to take their files."""
    escape = Escaper()
    body = [
        rf"{{\LARGE\bfseries {escape(document.title)}\par}}",
        document.stamp and _TEXT_FORMS["aside"] % escape(document.stamp),
        escape(document.description),
    ]
    for view in document.front:
        body += _view(view, document.heading_of(view), escape, figures)
    if document.annex:
        body.append(r"\clearpage{\LARGE\bfseries Annex\par}")
    for view in document.annex:
        body += _view(view, view.title, escape, figures)
    head = [
        f"% !TEX program = {'xelatex' if escape.scripts else 'pdflatex'}",
        r"\documentclass{article}",
        escape.preamble(),
        _PACKAGES,
    ]
    parts = ["\n".join(head), r"\begin{document}", *filter(None, body), "\\end{document}\n"]
    return "\n\n".join(parts).encode()


def _view(view: View, heading: str, escape: Escaper, figures: Figures | None) -> list[str]:
    parts = [rf"\section*{{{escape(heading)}}}" if heading else "", escape(view.finding)]
    for block in view.blocks:
        if isinstance(block, Grid):
            parts += [_table(block.title, strip, escape) for strip in strips_of(block)]
            if caption := caption_of(block, view):
                parts.append(_TEXT_FORMS["aside"] % escape(caption))
        elif isinstance(block, Text) and block.kind == "formula":
            lines = [
                _keeping_spaces(escape(line)) + r"\strut\par" for line in block.text.split("\n")
            ]
            parts.append(
                "\n".join([r"{\footnotesize\ttfamily\raggedright\parskip0pt", *lines, "}"])
            )
        elif isinstance(block, Text):
            parts.append(_TEXT_FORMS[block.kind] % escape(block.text))
        elif figures:
            parts.append(_figure(block, figures, escape))
    return parts


def _figure(chart: Chart, figures: Figures, escape: Escaper) -> str:
    try:
        path = figures.add(chart)
    except WorkbenchError as error:
        return _TEXT_FORMS["warning"] % escape(error.text)
    return rf"\chart{{{escape(chart.title)}}}{{{path}}}{{{escape(chart.caption)}}}"


def _keeping_spaces(line: str) -> str:
    return re.sub(r"^ +| {2,}", lambda spaces: "~" * len(spaces[0]), line)


def _table(title: str, strip: Strip, escape: Escaper) -> str:
    def row(cells: Sequence[str]) -> str:
        return " & ".join(map(escape, cells)) + r" \\"

    columns = [
        (r">{\raggedleft" if numeric else r">{\raggedright")
        + rf"\arraybackslash}}p{{\dimexpr{width - 0.0005:.3f}\linewidth-2\tabcolsep}}"
        for numeric, width in zip(strip.numeric, strip.widths, strict=True)
    ]
    name = rf"\makebox[0pt][l]{{\normalsize\bfseries {escape(title)}}}"
    return "\n".join(
        [
            r"{\small\setlength\tabcolsep{4pt}\begin{longtable}[l]{",
            *columns,
            "}",
            rf"\multicolumn{{{len(columns)}}}{{@{{}}l}}{{{name}}} \\",
            r"\toprule",
            row(strip.headings),
            r"\midrule\endhead\bottomrule\endlastfoot",
            *map(row, strip.rows),
            r"\end{longtable}}",
        ]
    )


def bibtex_bytes(references: Sequence[str]) -> bytes:
    """A plugin's reference may be plain text, which becomes the note of an entry."""
    entries: dict[str, str] = {}
    for reference in references:
        stem = _key_of(reference)
        key, number = stem, 1
        while key in entries:
            number += 1
            key = f"{stem}-{number}"
        kind = reference.kind if isinstance(reference, Reference) else "misc"
        fields = [f"  {name} = {{{text}}}," for name, text in _fields(reference).items() if text]
        entries[key] = "\n".join([f"@{kind}{{{key},", *fields, "}\n"])
    return "\n".join(entries.values()).encode()


def _key_of(reference: str) -> str:
    """The first word and the year, as in `roy1991`."""
    plain = unicodedata.normalize("NFKD", reference).encode("ascii", "ignore").decode().lower()
    word, year = re.search("[a-z]{2,}", plain), re.search(r"\b\d{4}\b", plain)
    return (word[0] if word else "reference") + (year[0] if year else "")


def _fields(reference: str) -> dict[str, str]:
    def escape(text: str) -> str:
        return re.sub(r"([&%$#_])", r"\\\1", re.sub(r"[{}\\]", "", text))

    if not isinstance(reference, Reference):
        return {"key": _key_of(reference), "note": escape(reference)}
    # Braces keep an organisation's name whole, and a title's capitals.
    authors = [escape(name) if "," in name else f"{{{escape(name)}}}" for name in reference.authors]
    return {
        "author": " and ".join(authors),
        "year": str(reference.year or ""),
        "title": f"{{{escape(reference.title)}}}",
        _SOURCE_FIELDS[reference.kind]: escape(reference.source),
        "volume": reference.volume,
        "pages": re.sub("[-–]+", "--", reference.pages),
        "doi": reference.doi,
    }
