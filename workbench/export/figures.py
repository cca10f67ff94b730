"""The charts of a LaTeX file, as PDF files in a folder beside it."""

import io
import re
import zipfile
from collections.abc import Sequence
from pathlib import Path, PurePath

from workbench.files import make_folder, write_whole
from workbench.views.blocks import Chart
from workbench.views.pictures import pdf_bytes


class Figures:
    """Gathers the charts while the LaTeX file at `path` is made. Other formats add none."""

    def __init__(self, path: str | Path) -> None:
        self.path = PurePath(path)
        self.folder = re.sub(r"[^\w.-]", "-", self.path.stem) + "-figures"  # no sign of TeX's own
        self.files: dict[str, bytes] = {}

    def add(self, chart: Chart) -> str:
        """Draw the chart, and give its file's path from the LaTeX file."""
        words = re.findall("[a-z0-9]+", chart.title.lower())[:6]
        name = f"{self.folder}/{'-'.join([str(len(self.files) + 1), *words])}.pdf"
        self.files[name] = pdf_bytes(chart, titled=False)
        return name

    def write(self, protected: Sequence[str | Path | None]) -> None:
        beside = Path(self.path).parent
        if self.files:
            make_folder(beside / self.folder)
        for name, content in self.files.items():
            write_whole(beside / name, content, protected)

    def zipped_with(self, latex: bytes) -> bytes:
        buffer = io.BytesIO()
        with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
            for name, content in {self.path.name: latex, **self.files}.items():
                archive.writestr(name, content)
        return buffer.getvalue()
