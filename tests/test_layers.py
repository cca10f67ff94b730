"""Imports point one way, the methods are plugins, and only the command line names its flags."""

import ast
import re
from pathlib import Path

ROOT = Path(__file__).parent.parent
PACKAGE = ROOT / "workbench"
LAYERS = [
    "arrays",
    "messages",
    "files",
    "tables",
    "kernels",
    "expressions",
    "study",
    "core",
    "pipeline",
    "views",
    "analyses",
    "comparing",
    "export",
    "app",
    "cli",
]


def files_of(layer):
    return [*(PACKAGE / layer).rglob("*.py"), *PACKAGE.glob(f"{layer}.py")]


def nodes_of(path):
    return ast.walk(ast.parse(path.read_text("utf-8")))


def imports_of(path):
    for node in nodes_of(path):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def test_every_folder_and_module_has_its_layer():
    found = {path.parent.name for path in PACKAGE.glob("*/__init__.py")}
    assert found | {path.stem for path in PACKAGE.glob("[!_]*.py")} == set(LAYERS)


def test_a_layer_imports_only_the_layers_before_it():
    wrong = [
        (str(path.relative_to(ROOT)), name)
        for place, layer in enumerate(LAYERS)
        for path in files_of(layer)
        for name in imports_of(path)
        if name.startswith("workbench.") and name.split(".")[1] not in LAYERS[: place + 1]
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


def test_only_the_command_line_names_its_flags():
    flags = [
        (str(path.relative_to(ROOT)), node.value)
        for layer in LAYERS[: LAYERS.index("app")]
        for path in files_of(layer)
        for node in nodes_of(path)
        if isinstance(node, ast.Constant) and re.search(r"(^|[ (])--[a-z]{2}", str(node.value))
    ]
    assert flags == []
