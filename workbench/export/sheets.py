"""A file for each object, with its own result."""

import io
import re
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import pandas as pd

from workbench.analyses.report.own_sheet import own_sheets
from workbench.core.comparison import Comparison
from workbench.export.documents import document_bytes
from workbench.export.formats import DOCUMENTS
from workbench.export.saving import input_files
from workbench.files import check_writable, make_folder, write_whole
from workbench.kernels.executor import report
from workbench.messages.errors import StudyError, WorkbenchError
from workbench.study.names import as_tuple
from workbench.views.blocks import distinct

MOST_SHEETS = 2_000
LONGEST_NAME = 60  # letters of up to four bytes, where a file's name has 255
LABEL = "Writing the sheets"
_WINDOWS_DEVICE = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\.|$)", re.IGNORECASE)


def save_sheets(
    result: Comparison,
    folder: str | Path,
    *,
    format: str = "docx",
    objects: Sequence[object] | None = None,
) -> list[Path]:
    """Write each object its own result, naming no evaluator and no rival but the winner.

    Args:
        result: A comparison. If its study has a decision, each sheet gives the outcome.
        folder: Where the files go. It is made if it is not there.
        format: "docx", "html", "xlsx" or "tex".
        objects: Write only their sheets.

    Returns:
        The files' paths. Each is named after its object.

    >>> import tempfile, workbench as wb
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     [path.name for path in wb.save_sheets(wb.compare("cars"), folder, objects=["Valiant"])]
    ['Valiant.docx']
    """
    return write_sheets(result, Path(folder), format, objects, input_files(result))


def write_sheets(
    result: Comparison,
    folder: Path,
    kind: str,
    objects: Sequence[object] | None,
    protected: Sequence[str | Path | None],
) -> list[Path]:
    labels = _labels(result, kind, objects)
    paths = [folder / name for name in _file_names(labels, kind)]
    contents = _contents(result, labels, kind)
    make_folder(folder)
    for path in paths:
        check_writable(path, protected)
    for path, content in zip(paths, contents, strict=True):
        write_whole(path, content)
    return paths


def sheets_zip(result: Comparison, kind: str = "docx") -> bytes:
    labels, buffer = _labels(result, kind, None), io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in zip(
            _file_names(labels, kind), _contents(result, labels, kind), strict=True
        ):
            archive.writestr(name, content)
    return buffer.getvalue()


def _labels(result: Comparison, kind: str, objects: Sequence[object] | None) -> pd.Index:
    if kind not in DOCUMENTS:
        raise WorkbenchError(f"A sheet is written as {', '.join(DOCUMENTS)}, not as '{kind}'.")
    labels = result.objects
    if objects is not None:
        labels = pd.Index([result.label(name) for name in as_tuple(objects)]).unique()
        if len(absent := labels.difference(result.objects)):
            raise StudyError(f"'{absent[0]}' is left out of this ranking, so it has no result.")
    if len(labels) > MOST_SHEETS:
        raise WorkbenchError(
            f"That would be {len(labels):,} files, and the limit is {MOST_SHEETS:,}. Save the"
            " ranks as CSV for a mail merge."
        )
    return labels


def _contents(result: Comparison, labels: pd.Index, kind: str) -> Iterator[bytes]:
    for done, sheet in enumerate(own_sheets(result, labels).values(), 1):
        yield document_bytes(sheet, kind)
        report(LABEL, done, len(labels))


def _file_names(labels: Iterable[object], kind: str) -> list[str]:
    """Names that every system takes, and that differ even where case is ignored."""
    stems = []
    for label in labels:
        stem = re.sub(r'[\x00-\x1f<>:"/\\|?*]', "_", str(label))[:LONGEST_NAME].strip(". ") or "_"
        stems.append(f"_{stem}" if _WINDOWS_DEVICE.match(stem) else stem)
    numbered = distinct(stem.casefold() for stem in stems)
    return [
        f"{stem}{free[len(stem.casefold()) :]}.{kind}"
        for stem, free in zip(stems, numbered, strict=True)
    ]
