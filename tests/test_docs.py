"""The manual's examples run, its links lead somewhere, and its generated pages are current."""

import re
import runpy
import shlex
import tomllib
from pathlib import Path

import pytest

import workbench as wb

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_examples_run_and_links_lead_somewhere(page, cli, plugins, tmp_path, monkeypatch):
    """Blocks marked python, sh and toml run in order in an empty folder.

    Those marked console need more.
    """
    monkeypatch.chdir(tmp_path)
    text, names = page.read_text("utf-8"), {"__name__": "example"}
    for language, code in re.findall(r"^```(\w+)\n(.*?)^```", text, flags=re.S | re.M):
        if language == "python":
            exec(compile(code, page.name, "exec"), names)
        elif language == "toml":
            wb.Study.parse(tomllib.loads(code))
            Path("study.toml").write_text(code)
        elif language == "sh":
            for words in filter(
                None,
                (
                    shlex.split(line, comments=True)
                    for line in code.replace("\\\n", " ").splitlines()
                ),
            ):
                assert words[0] == "workbench", words
                status, _, errors = cli(*words[1:])
                assert status == 0, (words, errors)
    for link in re.findall(r"\]\(([^)#:]+)(?:#[^)]*)?\)", text):
        assert (page.parent / link).exists(), link


def test_generated_pages_are_current():
    for file, page in runpy.run_path(str(ROOT / "docs/generate.py"))["PAGES"].items():
        assert (ROOT / "docs" / file).read_text("utf-8") == page(), "Run: python docs/generate.py"


def test_the_readme_lists_every_page_and_the_reference_every_public_name():
    readme, reference = (
        (ROOT / "README.md").read_text("utf-8"),
        (ROOT / "docs/python.md").read_text("utf-8"),
    )
    assert [page.name for page in PAGES[1:] if f"docs/{page.name}" not in readme] == []
    assert [name for name in wb.__all__ if f"wb.{name}" not in reference] == []


def test_the_audit_catches_copras_in_the_example_plugin(plugins):
    keys = wb.load_plugin(ROOT / "examples/pymcdm-plugin/workbench_pymcdm.py")
    result = wb.compare("cars", methods=keys)
    assert list(result.ranks) == keys
    with pytest.raises(wb.PluginError, match="below one that it dominates"):
        wb.check_method("pymcdm-copras")
