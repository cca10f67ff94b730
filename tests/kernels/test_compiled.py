import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import workbench

PROGRAM = """
import logging, numpy as np, workbench.kernels as kernels
logging.basicConfig(level="INFO")
usual = kernels.Preference("usual", 0, 0, 0)
print(kernels.promethee_flows(np.array([[1.0], [2.0]]), [usual]).ravel())
"""


@pytest.fixture
def announces(tmp_path):
    """Run a kernel from an install beside which nothing can be cached, not even by root."""
    package = tmp_path / "workbench"
    shutil.copytree(
        Path(workbench.__file__).parent, package, ignore=shutil.ignore_patterns("__pycache__")
    )
    (package / "kernels" / "__pycache__").touch()

    def run(home):
        inherited = {name: value for name, value in os.environ.items() if name != "NUMBA_CACHE_DIR"}
        environment = inherited | {"HOME": str(home), "XDG_CACHE_HOME": str(home)}
        done = subprocess.run(
            [sys.executable, "-c", PROGRAM],
            cwd=tmp_path,
            env=environment,
            capture_output=True,
            text=True,
        )
        assert done.stdout == "[-1.  1.]\n", done.stderr
        return done.stderr.count("Compiling")

    return run


def test_a_read_only_install_compiles_once_and_says_so(announces, tmp_path):
    assert [announces(tmp_path / "home") for _ in range(2)] == [1, 0]


def test_kernels_run_where_nothing_can_be_cached(announces, tmp_path):
    (tmp_path / "home").touch()
    assert announces(tmp_path / "home") == 1


@pytest.mark.parametrize("ending", ["nbi", "nbc"])
def test_an_emptied_file_in_the_cache_is_compiled_anew(announces, tmp_path, ending):
    announces(tmp_path / "home")
    for file in (tmp_path / "home").rglob(f"*.{ending}"):
        file.write_bytes(b"")
    assert [announces(tmp_path / "home") for _ in range(2)] == [1, 0]
