"""Every setting that a message names exists, and each front has its own words for it."""

import ast
import inspect
import re
import shlex
import typing
from pathlib import Path

import pytest
import typer

import workbench as wb
from workbench.cli.main import app
from workbench.cli.remedies import command_line, flag_of
from workbench.messages.keywords import keyword_of
from workbench.study.base import Section
from workbench.study.options import Options

ROOT = Path(__file__).parent.parent


def paths_in(hint, path=""):
    if isinstance(hint, type) and issubclass(hint, Section):
        for name, field in hint.model_fields.items():
            yield path + name
            yield from paths_in(field.annotation, f"{path}{name}.")
    for each in typing.get_args(hint):
        yield from paths_in(each, path)


def named_settings():
    """The texts in every list that is passed as `settings`, or as a Note's last argument."""
    for file in (*ROOT.glob("workbench/**/*.py"), *ROOT.glob("methods/*.py")):
        for call in ast.walk(ast.parse(file.read_text("utf-8"))):
            if isinstance(call, ast.Call):
                lists = [each.value for each in call.keywords if each.arg == "settings"]
                if ast.unparse(call.func).endswith("Note"):
                    lists += call.args[3:]
                for item in (each for one in lists for each in getattr(one, "elts", ())):
                    if isinstance(item, ast.Constant):
                        yield item.value


def flags_of(command):
    for each in command.params:
        yield from (*each.opts, *each.secondary_opts)
    for each in getattr(command, "commands", {}).values():
        yield from flags_of(each)


def test_every_named_setting_is_one_of_the_study():
    named = set(named_settings())
    assert len(named) > 30
    assert named - set(paths_in(wb.Study)) == set()


def test_every_flag_that_a_remedy_names_exists():
    offered = set(flags_of(typer.main.get_command(app)))
    named = {flag for each in named_settings() for flag in re.findall(r"--[\w-]+", flag_of(each))}
    assert named - offered == set()


def test_every_keyword_that_a_remedy_names_exists():
    offered = {*Options.__annotations__, *inspect.signature(wb.read).parameters}
    named = {word for each in named_settings() for word in re.findall(r"(\w+)=", keyword_of(each))}
    assert named - offered == set()


def test_each_front_words_the_remedy_itself(cli):
    with pytest.raises(wb.StudyError, match=r"\(See keep=\)$"):
        wb.compare("auto-mpg", keep={"Origin": "Mars"})
    assert cli("rank", "auto-mpg", "--keep", "Origin=Mars")[2].endswith("(See --keep)\n")


def test_an_option_that_takes_one_value_is_not_taken_twice(cli):
    status, _, errors = cli("rank", "cars", "--by", "cyl", "--by=gear")
    assert (status, "--by is given more than once" in errors) == (2, True)


def test_two_formulas_for_one_derived_column_are_refused(cli):
    status, _, errors = cli("rank", "cars", "--derive", "x=hp", "--derive", "x=wt")
    assert (status, "given twice for 'x'" in errors) == (2, True)


def test_a_printed_command_uses_quotes_that_every_shell_knows():
    words = ["workbench", "my table.csv", "--order", "size=small<big", "R&D", "--maximize", "*"]
    assert "'" not in command_line(words)
    assert shlex.split(command_line(words)) == words
