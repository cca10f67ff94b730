"""How a Python program gives each setting of the study."""

# Settings that are a keyword of `compare` or `read` under another name, or outside their section.
_KEYWORDS = {
    "criteria.direction": "maximize= or minimize=",
    "criteria.levels": "order=",
    "criteria.weight": "weights=",
    "criteria.target": "targets=",
    "criteria.denominator": "denominators=",
    "criteria.group": "groups=",
    "criteria.label": "labels=",
    "criteria.unit": "units=",
    "groups.aggregation": "geometric=",
    "groups.weight": "weights=",
    "groups.parent": "groups=",
    "methods.run": "methods=",
    "consensus.rule": "consensus=",
    "consensus.weights": "method_weights=",
    "input.corrections": "corrections=",
    "input.derive": "derive=",
    "input.criteria": "criteria=",  # a table of criteria, which the study holds only as its rows
}
_FLAT_SECTIONS = ("criteria", "objects", "shape", "methods", "consensus", "relevance")


def keyword_of(setting: str) -> str:
    """`outcome.good` is `outcome={'good': ...}`, and `objects.gaps` is `gaps=`."""
    section, _, name = setting.partition(".")
    if setting in _KEYWORDS:
        return _KEYWORDS[setting]
    if not name or section in _FLAT_SECTIONS:
        return f"{name or section}="
    if section == "input":
        return f"read({name}=)"
    return f"{section}={{'{name}': ...}}"
