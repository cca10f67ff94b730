"""Imports point one way, and the methods are plugins."""

import ast
from pathlib import Path

ROOT = Path(__file__).parent.parent
LAYERS = [
    "tables",
    "kernels",
    "expressions",
    "core",
    "fitting",
    "pipeline",
    "analysis",
    "charts",
    "views",
    "export",
    "app",
    "cli",
]
BELOW_ALL = ("workbench.messages.errors", "workbench.messages.wording")


def imports_of(path):
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def test_a_layer_imports_only_the_layers_before_it():
    assert {path.parent.name for path in ROOT.glob("workbench/*/__init__.py")} == set(LAYERS)
    wrong = [
        (str(path.relative_to(ROOT)), name)
        for place, layer in enumerate(LAYERS)
        for path in (ROOT / "workbench" / layer).rglob("*.py")
        for name in imports_of(path)
        if name.startswith("workbench.")
        and not name.startswith(BELOW_ALL)
        and name.split(".")[1] not in LAYERS[: place + 1]
    ]
    assert wrong == []


def test_methods_use_only_the_public_api():
    private = [
        (path.name, name)
        for path in ROOT.glob("methods/*.py")
        for name in imports_of(path)
        if name.startswith("workbench.")
    ]
    assert private == []
