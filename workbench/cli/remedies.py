"""The command line's own words for a remedy: the flags of a setting, or a command to copy."""

import os
import re
import shlex
from collections.abc import Iterable

# Settings whose flag is not their own name with dashes.
_FLAGS = {
    "criteria.direction": "--maximize or --minimize",
    "criteria.levels": "--order",
    "groups.aggregation": "--geometric",
    "groups.parent": "--group",
    "groups": "--group",
    "input.corrections": "--correct",
    "input.rows": "--row",
    "methods.run": "--method",
    "methods.params": "--set",
    "consensus.rule": "--consensus",
    "consensus.voters": "--voter",
    "consensus.weights": "--method-weight",
    "weighting.scheme": "--weighting",
    "weighting.judgements": "--judge",
    "references": "--reference",
    "outcome.column": "--outcome",
    "outcome.levels": "--outcome-level",
    "outcome.direction": "--outcome-direction",
    "outcome.cuts": "--cut",
    "scorecard.columns": "--column",
    "experts.scores": "--expert-score",
    "experts.column": "--expert-column",
    "experts.order": "--expert-order",
    "experts.weights": "--expert-weight",
    "robustness.top": "--top-k",
    "robustness.importance": "--weight-order",
    "robustness.scalings": "--scaling",
    "robustness.parts": "--part",
    "decision.bands": "--band",
    "decision.ranking": "--decide-on",
    "report.sections": "--section",
    "report.profiles": "--profile",
}


def flag_of(setting: str) -> str:
    return _FLAGS.get(setting) or "--" + setting.rpartition(".")[2].replace("_", "-")


def with_flags(text: str, settings: Iterable[str]) -> str:
    flags = dict.fromkeys(map(flag_of, settings))
    return f"{text} (See {', '.join(flags)})" if flags else text


def command_line(words: Iterable[str]) -> str:
    """A command to copy, in double quotes where it can be: cmd.exe knows no others."""
    return " ".join(map(_quoted, words))


def _quoted(word: str) -> str:
    if re.fullmatch(r"[\w@+=:./-]+", word):
        return word
    if os.name == "nt":
        return '"' + word.replace('"', '""') + '"'
    return shlex.quote(word) if re.search(r'["$`\\!]', word) else f'"{word}"'
