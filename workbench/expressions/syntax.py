"""Text to steps in postfix order. Whatever the grammar below does not name is refused."""

import re
from collections.abc import Iterable
from typing import Any, Literal, NamedTuple

from workbench.messages.errors import StudyError

LONGEST = 2_000
DEEPEST = 40

_NAME = r"[^\W\d]\w*"
_TOKEN = re.compile(
    rf"""(?P<number>(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?)
       | (?P<name>{_NAME})
       | (?P<column>`(?:[^`]|``)*`)
       | (?P<text>'(?:[^']|'')*'|"(?:[^"]|"")*")
       | (?P<row><row>)
       | (?P<symbol><=|>=|==|!=|\*\*|\S)""",
    re.VERBOSE,
)
COMPARISONS = ("<", "<=", ">", ">=", "==", "!=")
_AS_PRINTED = {"≤": "<=", "≥": ">=", "≠": "!="}
_BINDING = {
    "or": 1,
    "and": 2,
    **dict.fromkeys(COMPARISONS, 3),
    "+": 4,
    "-": 4,
    "*": 5,
    "/": 5,
    "^": 7,
}
_SIGN_BINDING = 6
_HINTS = {
    "=": "Compare with ==.",
    "**": "Write a power with ^.",
    "%": "Write a percentage as a plain number, and a remainder as mod(x, y).",
    "&": "Join conditions with 'and'.",
    "|": "Join conditions with 'or'.",
    ",": "Write numbers with a decimal point and no thousands separator.",
    **dict.fromkeys("`'\"", "It opens a quotation that is never closed."),
}


class ExpressionError(StudyError):
    """An expression cannot be read or computed. `position` counts characters from 1."""

    def __init__(self, text: str, position: int, why: str, settings: Iterable[str] = ()) -> None:
        start, end = max(0, position - 50), position + 50
        shown = ("..." if start else "") + text[start:end] + ("..." if end < len(text) else "")
        super().__init__(
            f'In the expression "{shown}", at position {position}: {why}', settings=settings
        )
        self.position = position

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self).__new__, (type(self), *self.args), vars(self)


class Step(NamedTuple):
    """A value to take up, or a call of `word` on the last `arguments` values."""

    kind: Literal["number", "column", "text", "row", "call"]
    word: str
    position: int
    arguments: int = 0


class _Token(NamedTuple):
    kind: str
    word: str
    position: int


def quoted(column: str) -> str:
    """A column's name as an expression writes it."""
    return column if re.fullmatch(_NAME, column) else "`" + column.replace("`", "``") + "`"


def names_in(expression: str) -> list[str]:
    """The columns that an expression names, in order of appearance.

    Text that is no expression is taken for one column's name, as `evaluate` would take it.

    >>> names_in("log(`unit price`) + fee * fee")
    ['unit price', 'fee']
    """
    return list(dict.fromkeys(name for name, _ in _names_and_spans(expression)))


def with_name_changed(expression: str, old: str, new: str) -> str:
    """The expression with the column `old` called `new`. Text and functions are left alone.

    >>> with_name_changed("log(log) > 1 and kind == 'log'", "log", "log size")
    "log(`log size`) > 1 and kind == 'log'"
    """
    if expression.strip() == old:
        return quoted(new)
    for name, (start, end) in reversed(_names_and_spans(expression)):
        if name == old:
            expression = expression[:start] + quoted(new) + expression[end:]
    return expression


def _names_and_spans(expression: str) -> list[tuple[str, tuple[int, int]]]:
    try:
        steps = parse(expression)
    except ExpressionError:
        return [(expression.strip(), (0, len(expression)))]
    spans = {token.start() + 1: token.span() for token in _TOKEN.finditer(expression)}
    return [(step.word, spans[step.position]) for step in steps if step.kind == "column"]


def parse(text: str) -> list[Step]:
    if len(text) > LONGEST:
        why = (
            f"It has {len(text):,} characters, and the limit is {LONGEST:,}. Derive a part of it"
            " first."
        )
        raise ExpressionError(text, LONGEST + 1, why)
    parser = _Parser(text)
    parser.expression(0, 0)
    parser.expect("", "an operator such as + or <")
    return parser.steps


class _Parser:
    def __init__(self, text: str) -> None:
        self.text = text
        self.steps: list[Step] = []
        found = [
            _Token(str(each.lastgroup), _AS_PRINTED.get(each[0], each[0]), each.start() + 1)
            for each in _TOKEN.finditer(text)
        ]
        self.ahead = [_Token("end", "", len(text) + 1), *reversed(found)]

    def expression(self, binding: int, depth: int) -> None:
        """An operand, and every operator after it that binds more tightly than `binding`."""
        if depth > DEEPEST:
            why = f"It is nested more than {DEEPEST} deep. Derive a part of it first."
            raise ExpressionError(self.text, self.ahead[-1].position, why)
        self.operand(depth + 1)
        while _BINDING.get(self.ahead[-1].word, 0) > binding:
            _, word, position = self.ahead.pop()
            self.expression(_SIGN_BINDING if word == "^" else _BINDING[word], depth + 1)
            self.steps.append(Step("call", word, position, 2))
            if word in COMPARISONS and self.ahead[-1].word in COMPARISONS:
                why = "Comparisons cannot be chained. Write a < b and b < c."
                raise ExpressionError(self.text, self.ahead[-1].position, why)

    def operand(self, depth: int) -> None:
        kind, word, position = token = self.ahead.pop()
        if word in ("-", "+"):
            self.steps.append(Step("number", "0", position))
            self.expression(_SIGN_BINDING, depth)
            self.steps.append(Step("call", word, position, 2))
        elif word == "(":
            self.expression(0, depth)
            self.expect(")", "an operator or a closing bracket")
        elif kind == "name" and self.accept("("):
            arguments = 0
            while not arguments or self.accept(","):
                self.expression(0, depth)
                arguments += 1
            self.expect(")", "an operator, a comma or a closing bracket")
            self.steps.append(Step("call", word, position, arguments))
        elif kind in ("column", "text"):
            inside = word[1:-1].replace(word[0] * 2, word[0])
            self.steps.append(Step("text" if kind == "text" else "column", inside, position))
        elif kind == "name":
            self.steps.append(Step("column", word, position))
        elif kind in ("number", "row"):
            self.steps.append(Step("row" if kind == "row" else "number", word, position))
        else:
            raise self.unexpected(token, "a number, a column or a function")

    def accept(self, word: str) -> bool:
        return self.ahead[-1].word == word and bool(self.ahead.pop())

    def expect(self, word: str, wanted: str) -> None:
        if not self.accept(word):
            raise self.unexpected(self.ahead[-1], wanted)

    def unexpected(self, token: _Token, wanted: str) -> ExpressionError:
        if token.kind == "end":
            return ExpressionError(
                self.text, token.position, f"It ends where {wanted} should follow."
            )
        hint = _HINTS.get(
            token.word, "A column's name goes in backticks if it has spaces or signs: `a b`."
        )
        return ExpressionError(
            self.text, token.position, f"Expected {wanted}, not '{token.word[:30]}'. {hint}"
        )
