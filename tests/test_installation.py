"""The wheel works outside the checkout, and the checkout works beside an installed wheel."""

import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

ROOT = Path(__file__).parent.parent
SMOKE = """
import sys, workbench as wb
assert wb.__file__.startswith(sys.argv[1]), wb.__file__
first = wb.compare("strijov", methods="uti").consensus["rank"].idxmin()
print(len(wb.list_methods()), len(wb.list_examples()), first)
"""


def test_the_wheel_holds_one_package_with_everything_in_it(tmp_path):
    source, site = tmp_path / "source", tmp_path / "site"
    for name in ("workbench", "methods", "datasets"):
        shutil.copytree(ROOT / name, source / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, source)
    build = "from setuptools.build_meta import build_wheel; build_wheel('dist')"
    subprocess.run([sys.executable, "-c", build], cwd=source, check=True, capture_output=True)
    with zipfile.ZipFile(next(source.glob("dist/*.whl"))) as wheel:
        wheel.extractall(site)
    assert [path.name for path in site.iterdir() if path.suffix != ".dist-info"] == ["workbench"]
    shipped = {path.relative_to(site) for path in site.glob("workbench/**/*")}
    assert {path.relative_to(source) for path in source.glob("workbench/**/*")} <= shipped

    environment = os.environ | {"PYTHONPATH": str(site), "NUMBA_DISABLE_JIT": "1"}
    for folder, expected in ((tmp_path, site), (source, source)):
        command = [sys.executable, "-c", SMOKE, str(expected)]
        assert (
            subprocess.check_output(command, cwd=folder, env=environment, text=True)
            == "16 12 Object3\n"
        )
