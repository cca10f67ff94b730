"""The kinds of file that can be written, by their endings."""

from pathlib import Path

from workbench.messages.errors import WorkbenchError
from workbench.views.pictures import PictureSize

DOCUMENTS = ("docx", "html", "xlsx", "tex")
PICTURES = ("png", "svg", "pdf")
FORMATS = (*DOCUMENTS, "csv", "json", *PICTURES, "bib")


def format_of(path: str | Path) -> str:
    ending = Path(path).suffix.lower().lstrip(".")
    if ending not in FORMATS:
        raise WorkbenchError(
            f"The ending of {path} must say what to write: .{', .'.join(FORMATS)}."
        )
    return ending


def check_picture_options(kind: str, chart: str | None, size: PictureSize) -> None:
    """Refuse what a file of this kind would ignore."""
    if size.dpi is not None and kind != "png":
        raise WorkbenchError("A resolution is for a chart that is saved as .png.")
    if (chart is not None or size.width is not None) and kind not in PICTURES:
        raise WorkbenchError(
            "A chart's title or width is for a chart that is saved as .png, .svg or .pdf."
        )


def for_a_file(content: bytes, kind: str) -> bytes:
    """Excel reads a CSV file's accents rightly only after a byte order mark."""
    return b"\xef\xbb\xbf" + content if kind == "csv" and not content.isascii() else content
