"""The words that sheets use for directions, weights and summaries.

A row's label is only ever supporting evidence: its shape and arithmetic count in any language.
"""

import re
import unicodedata
from collections.abc import Sequence
from difflib import get_close_matches

from workbench.tables.cells import folded

FACTOR = ("factor", "factors", "faktor", "facteur", "direction", "directions", "polarity", "impact")
WEIGHT = ("weight", "weights", "weighting", "weightings", "gewicht", "gewichtung", "poids")

_UP = re.compile(
    r"\+|[↑▲⬆]|b|up|pos(itiv[eo]?|if)?|ma(x|ks)(im\w*)?\.?|ben(e?f\w*)?\.?|nutzen|gain|profit|zysk|fayda|"
    r"keuntungan|stymulanta|(high(er)?|more|larger)(is|the)better|higher|макс\w*|效益型?|"
    r"正向(指标)?|极大型"
)
_DOWN = re.compile(
    r"[↓▼⬇]|c|nb|down|neg(ativ[eo]?|atif)?|min(im\w*)?\.?|cost[seo]?|non[-_.]?ben\w*\.?|kosten|cout|"
    r"custo|koszt|maliyet|biaya|destymulanta|(low(er)?|less|smaller)(is|the)better|lower|мин\w*|"
    r"成本型?|[负逆]向(指标)?|极小型"
)
_DIRECTIONS = re.compile(
    r"\b(t[iy]p[eo]?s?|dire[ck]\w+|richtung|sens[eo]?|signs?|goal|objective)\b"
)
# Patterns for whole words, in lower case and without accents. Endings are spelt out where a name
# could start alike, as Viktor and Ponderosa do.
_WEIGHT_WORDS = r"""
    w[eia]{1,2}[gh]{1,2}t(s|age|ings?|ed)? w[ij1] importan[cz]\w+ gewicht\w* wichtigkeit weging
    poids pondera[cdtz]\w+ ponder[ei] pes[oi]s? vikt(er|ning)? v[aæ]e?gt(e|er|ing|ning)?
    paino(arvo)?t? wag[ai] waznosc vah[ay] tezin[ae] suly(ok)? ag[iı]rl[iı]k\w* onem(i|leri)?
    вес(а|ов\w+)? важност\w+ значимост\w+ ваг[аи] βαρ(οσ|η) bobot pemberat kepentingan trong\sso
    (指标)?(权重|權重|权值|重要性)(系数)? 重み 重要度
    وزن اوزان الوزن
""".split()  # noqa: SIM905
_WEIGHTS = re.compile(rf"\b({'|'.join(_WEIGHT_WORDS)})\b|权重|^w\W*$")
_ABOUT_WEIGHTS = re.compile(
    r"[ck]r[iy]t|крит|rel|norm|ahp|entrop|(de[rsl]|los|the)$|level|degree|grado|nivel|tingkat|nilai|"
    r"preferensi|derece|katsay|[ck]oef|коэф|wspo|fa[ck]tor"
)
_PARAMETERS = re.compile(
    r"^[pqv]j?$|\([pqv]\)|\b(thresholds?|indiff?eren\w+|veto|umbral\w*|esi[kg]\w*|prog|"
    r"\w*schwelle\w*|порог\w*|ambang)\b|阈值"
)
_SUMMARY_WORDS = """
    total totals subtotal sum sums summe gesamt insgesamt zwischensumme somme suma soma somma
    totale totaal toplam jumlah razem итого всего сумма 合计 总计 average avg mean mittelwert
    durchschnitt moyenne media promedio gemiddelde srednia ortalama среднее 平均 median minimum
    maximum min max best worst ideal nadir bestwert σ antiideal pis nis sqrt root sumsq
    keskiarvo gennemsnit medel medelvarde snitt prumer atlag rata yhteensa summa celkem osszesen
    squares norm std sd stdev deviation variance range count target threshold
    optimal optimum optimo wzorzec antywzorzec эталон 正理想解 负理想解 理想解 最优解 最劣解
    最大值 最小值 平均值 terbaik terburuk pembagi iyi kotu karekok mejor peor
""".split()  # noqa: SIM905
_NAMES_THAT_LOOK_MISSPELT = ("optima", "optimus", "maximus", "nadira", "norma", "ranger", "county")
_FILLERS = {"of", "the", "value", "values", "solution", "positive", "negative", "anti", "square"}
_FILLERS |= {"grand", "column", "standard", "overall", "dev", "en", "solusi", "solucion"}
_IDEAL_POINT = re.compile(r"[avfy][ij]?[+*−-]")  # as in A+ and V- of TOPSIS


def unaccented(text: str) -> str:
    letters = unicodedata.normalize("NFKD", text.casefold())
    return "".join(each for each in letters if not unicodedata.combining(each))


def direction_of(cell: str) -> int:
    """1 or -1 for a word or sign that gives a direction, else 0."""
    word = folded(unaccented(cell)).removeprefix("→").removeprefix("->")
    for part in (word, re.sub(r"^\((.*)\)$", r"\1", word), re.sub(r"\(.*\)$", "", word)):
        if _UP.fullmatch(part):
            return 1
        if _DOWN.fullmatch(part):
            return -1
    return 0


def speaks_of_directions(label: str) -> bool:
    return bool(_DIRECTIONS.search(unaccented(label)))


def speaks_of_weights(label: str) -> bool:
    """Not 'Weight Watchers': a longer label must also speak of criteria."""
    rest, found = _WEIGHTS.subn("", unaccented(label))
    return bool(found) and all(map(_ABOUT_WEIGHTS.match, re.findall(r"[^\W\d]{3,}", rest)))


def speaks_of_parameters(label: str) -> bool:
    """As the thresholds of PROMETHEE and ELECTRE are called."""
    return bool(_PARAMETERS.search(unaccented(label)))


def share_of_summary_words(label: str) -> float:
    """How much of a label speaks of a summary, misspelt or not: 1 for 'Sum of sqares'."""
    if _IDEAL_POINT.fullmatch(folded(label)):
        return 1.0
    words = [each for each in re.findall(r"\w+", unaccented(label)) if each not in _FILLERS]
    return sum(map(_is_summary_word, words)) / max(1, len(words))


def _is_summary_word(word: str) -> bool:
    if word in _SUMMARY_WORDS:
        return True
    may_be_misspelt = len(word) > 4 and word.isalpha() and word not in _NAMES_THAT_LOOK_MISSPELT
    return may_be_misspelt and bool(get_close_matches(word, _SUMMARY_WORDS, 1, 0.84))


def is_one_of_a_series(label: str, others: Sequence[str]) -> bool:
    """Whether a label is built as most others are: 'A7' among 'A1' and 'A2', or 'D' after 'C'."""
    alike = sum(_pattern(each) == _pattern(label) for each in others)
    return bool(label) and 2 * alike > len(others)


def _pattern(label: str) -> str:
    return re.sub(r"\d+|\b[^\W\d]\b", "#", label).replace(" ", "").casefold()
