"""Any text as LaTeX that prints it as it is, and the fonts that its scripts need."""

import re
import unicodedata
from itertools import groupby

_SPECIAL = {
    **{sign: "\\" + sign for sign in "&%$#{}"},
    **{sign: "{" + sign + "}" for sign in "[]*"},  # or the end of the row before would read them
    "_": r"\_\allowbreak{}",
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    '"': r"\textquotedbl{}",
    "`": r"\textasciigrave{}",
}
_SYMBOLS = "≥geq ≤leq ≠neq ≈approx ↑uparrow ↓downarrow →rightarrow ←leftarrow √surd ∞infty ∑sum"
_LETTERS = "αalpha βbeta λlambda μmu ρrho σsigma τtau χchi ΔDelta ΣSigma"
_SPECIAL |= {each[0]: f"$\\{each[1:]}$" for each in _SYMBOLS.split()} | {"−": "$-$"}
_LONE_GREEK = {each[0]: f"$\\{each[1:]}$" for each in _LETTERS.split()}
_LATIN = re.compile("[\x20-\x7e\xa0-\u0125\u0128-\u0137\u0139-\u013e\u0141-\u0148\u014a-\u0165"
                    "\u0168-\u017e\u0218-\u021b–—‘’“”„•…‰€™]")  # fmt: skip
_LIGATURE = re.compile(r"([-',])(?=\1)")
_EAST_ASIAN = ("Cjk", "Hiragana", "Katakana", "Hangul", "Ideographic", "Fullwidth", "Halfwidth")
_RIGHT_TO_LEFT = ("Arabic", "Hebrew")
_SHAPED = (*_RIGHT_TO_LEFT, "Devanagari", "Bengali", "Tamil", "Telugu", "Gujarati", "Thai", "Khmer")
# Those of Linux, Windows and macOS. The first that is installed and has the script is used.
_FONTS = ("DejaVu Serif", "DejaVu Sans", "Times New Roman", "Nirmala UI", "Tahoma")
_EAST_ASIAN_FONTS = ("Noto Sans CJK SC", "Microsoft YaHei", "Malgun Gothic", "Droid Sans Fallback")
_CHOOSING_FONTS = r"""\usepackage{iftex}\RequireXeTeX
\usepackage{fontspec}
\TeXXeTstate=1 \XeTeXlinebreaklocale "zh" \tracinglostchars=2
\newcommand\tryfont[4]{\ifdefined#1\else\IfFontExistsTF{#4}{{\fontspec{#4}%
  \iffontchar\font"#2 \gdef#1{\fontspec[#3]{#4}}\fi}}{}\fi}
\newcommand\sign[1]{{\inSigns\iffontchar\font"#1 \char"#1 \else[U+#1]\fi}}"""


class Escaper:
    """Escapes text, and remembers which scripts it has met that pdfLaTeX cannot print."""

    def __init__(self) -> None:
        self.scripts: dict[str, str] = {}  # each with one of its letters

    def __call__(self, text: str) -> str:
        text = unicodedata.normalize("NFC", re.sub(r"\s", " ", text))
        scripts = [_script_of(letter) for letter in text]
        for place in range(1, len(text) - 1):  # a space goes with the words on both its sides
            if text[place] == " " and scripts[place - 1] == scripts[place + 1] != "Signs":
                scripts[place] = scripts[place - 1]
        runs = groupby(zip(scripts, text, strict=True), key=lambda pair: pair[0])
        return "".join(self._run(script, "".join(c for _, c in run)) for script, run in runs)

    def _run(self, script: str, letters: str) -> str:
        if not script:
            return _LIGATURE.sub(
                r"\1\\kern0pt{}", "".join(_SPECIAL.get(each, each) for each in letters)
            )
        if letters in _LONE_GREEK:
            return _LONE_GREEK[letters]
        self.scripts.setdefault(script, letters[0])
        if script == "Signs":
            return "".join(rf"\sign{{{ord(each):04X}}}" for each in letters)
        if script in _RIGHT_TO_LEFT:
            return rf"{{\leavevmode\in{script}\beginR {letters}\endR}}"
        return rf"{{\in{script} {letters}}}"

    def preamble(self) -> str:
        """The font packages for everything that has been escaped."""
        if not self.scripts:
            return (
                r"\usepackage{iftex}" "\n"
                r"\ifPDFTeX\usepackage[T1]{fontenc}\usepackage{lmodern}\fi"
            )  # fmt: skip
        lines = [_CHOOSING_FONTS, r"\AtBeginDocument{%"]
        for script, letter in self.scripts.items():
            shaping = f"Script={script}" if script in _SHAPED else ""
            usual = _EAST_ASIAN_FONTS if script in _EAST_ASIAN else (f"Noto Sans {script}", *_FONTS)
            for font in (*usual, "Arial Unicode MS"):
                lines.append(rf"\tryfont\in{script}{{{ord(letter):X}}}{{{shaping}}}{{{font}}}%")
            lines.append(rf"\providecommand\in{script}{{}}%")
        return "\n".join([*lines, "}"])


def _script_of(letter: str) -> str:
    """Nothing for what every engine prints; else the first word of the letter's Unicode name."""
    if letter in _SPECIAL or _LATIN.match(letter):
        return ""
    script = re.split(r"\W", unicodedata.name(letter, ""))[0].capitalize()
    is_writing = unicodedata.category(letter)[0] in "LM" or script in (*_EAST_ASIAN, *_SHAPED)
    return script if is_writing and script else "Signs"
