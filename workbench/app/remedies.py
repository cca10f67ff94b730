"""Messages name the option that mends a fault. In the dashboard they name its page instead."""

import re

_PAGES = {
    "Data, Correct cells": ["correct"],
    "Data, Objects and gaps": ["exclude"],
    "Data, Read it another way": ["decimal", "header-row", "name", "sheet"],
    "Criteria": ["ignore", "order"],
    "Advanced, Weights and groups": ["importance", "judge"],
    "How sure, Outcomes": ["good", "outcome", "outcome-level"],
    "Advanced, Experts and outside rankings": ["reference"],
}
_PAGE_OF = {option: page for page, options in _PAGES.items() for option in options}
_OPTION = re.compile(rf"\(--({'|'.join(_PAGE_OF)})(?: [A-Z ]+| '.*?=min')?\)")


def with_pages(message: str) -> str:
    return _OPTION.sub(lambda found: f"(under {_PAGE_OF[found[1]]})", message)
