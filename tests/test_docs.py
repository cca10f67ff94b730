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
def test_examples_run(page, cli, plugins, tmp_path, monkeypatch):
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


def anchors_of(page):
    """What GitHub makes of its headings."""
    prose = re.sub(r"^```.*?^```", "", page.read_text("utf-8"), flags=re.S | re.M)
    headings = re.findall(r"^#+ (.*)", prose, flags=re.M)
    return {re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings}


def test_links_lead_to_a_file_and_its_heading():
    for page in [*PAGES, ROOT / "CHANGELOG.md"]:
        for file, anchor in re.findall(r"\]\(([^)#:]*)(?:#([^)]*))?\)", page.read_text("utf-8")):
            target = page.parent / file if file else page
            assert target.exists(), (page.name, file)
            assert not anchor or anchor in anchors_of(target), (page.name, file, anchor)


def test_every_option_that_the_manual_names_exists():
    def options(text):
        # Blocks marked console call other programs, and so does uv.
        ours = re.sub(r"^```console.*?^```|`uv [^`]*`", "", text, flags=re.S | re.M)
        return set(re.findall(r"(?<![\w-])--[a-z][a-z-]+", ours))

    known = options(runpy.run_path(str(ROOT / "docs/generate.py"))["commands_page"]())
    known |= {"--help", "--host"}  # the second is Dask's
    known |= options((ROOT / "benchmarks/run.py").read_text("utf-8"))
    for page in PAGES:
        assert options(page.read_text("utf-8")) <= known, page.name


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
