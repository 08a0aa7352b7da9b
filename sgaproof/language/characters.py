"""Text in any script as ASCII for pdflatex, with the fonts of a basic TeX installation."""

import re
import unicodedata

from sgaproof.errors import InputError

# Letters that LaTeX has a command for, by their Unicode character.
_WORDS = {c: unicodedata.name(c).split()[-1] for c in "αβγδεζηθικλμνξπρστυφχψωΓΔΘΛΞΠΣΥΦΨΩ"}
LETTERS = {c: word.title() if c.isupper() else word.lower() for c, word in _WORDS.items()}
LETTERS |= {"λ": "lambda", "Λ": "Lambda", "ℓ": "ell", "ϖ": "varpi"}


def _table(characters: str, commands: str, form: str) -> dict[str, str]:
    return {c: form % word for c, word in zip(characters, commands.split(), strict=True)}


_MATHEMATICS = {
    **{c: "\\" + word for c, word in LETTERS.items()},
    **_table("ΑΒΕΖΗΙΚΜΝΟΡΤΧ", "A B E Z H I K M N O P T X", r"\mathrm{%s}"),
    **_table("ςϵϑϕϱµ∇∂∞", "varsigma epsilon vartheta phi varrho mu nabla partial infty", r"\%s"),
    **_table("≤≥≠≈∼≡⪯⪰∈∉", "le ge ne approx sim equiv preceq succeq in notin", r"\%s"),
    **_table("⊂⊆⊤⊥∘∗⋆", "subset subseteq top perp circ ast star", r"\%s"),
    **_table("→←↦⇒⇔±×·÷", "to gets mapsto Rightarrow Leftrightarrow pm times cdot div", r"\%s"),
    **_table("∑∏∫√∀∃⟨⟩‖", "sum prod int surd forall exists langle rangle |", r"\%s"),
    **_table("ℝℂℕℤ𝔼ℙ", "R C N Z E P", r"\mathbb{%s}"),
    **_table("⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻ⁿᵀ°′", r"0 1 2 3 4 5 6 7 8 9 + - n \top \circ \prime", "{}^{%s}"),
    **_table("₀₁₂₃₄₅₆₇₈₉₊₋ᵢₖₙₜ", "0 1 2 3 4 5 6 7 8 9 + - i k n t", "{}_{%s}"),
    **_table("ο−<>|½", r"o - < > | \tfrac12", "%s"),
}
_ESCAPES = {
    **{c: "\\" + c for c in "#$%&_{}"},
    **{c: rf"\ensuremath{{{latex}}}" for c, latex in _MATHEMATICS.items()},
    **_table("ßøØłŁæÆœŒı§¶†…", "ss o O l L ae AE oe OE i S P dag dots", r"\%s{}"),
    **_table("\\^~", "backslash asciicircum asciitilde", r"\text%s{}"),
    **_table("[]–—‑‘’“”„¿¡\xa0", "{[} {]} -- --- - ` ' `` '' ,, ?` !` ~", "%s"),
    **dict.fromkeys("\n\t\r\u2009\u202f", " "),
}
# LaTeX's default encoding lacks these.
_IN_T1 = _table("ðÐþÞđĐ«»", "dh DH th TH dj DJ guillemotleft guillemotright", r"\%s")
_IN_T1 |= _table("ąĄęĘįĮųŲ", "a A e E i I u U", r"\k{%s}")
_ESCAPES |= {c: rf"\mbox{{\fontencoding{{T1}}\selectfont{latex}}}" for c, latex in _IN_T1.items()}
_MARKS = "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0323\u0326\u0327"
_ACCENTS = _table(_MARKS, "` ' ^ ~ = u . \" r H v d textcommabelow c", r"\%s")
_GREEK_ACCENTS = {"\u0301": r"\acute", "\u0308": r"\ddot"}

# The Cyrillic font of the AMS has each letter in the place of an ASCII character, or below those.
_CYRILLIC = dict(zip("абвгдезиклмнопрстуфхцчшщыј", b"abvgdeziklmnoprstufhcqxwyj", strict=True))
_CYRILLIC |= {letter.upper(): place - 32 for letter, place in _CYRILLIC.items()}
_CYRILLIC |= dict(zip("ЊЉЏЭІЄЂЋњљџэієђћЮЖЙЁ", range(20), strict=True))
_CYRILLIC |= {"Я": 23, "ю": 24, "ж": 25, "й": 26, "ё": 27, "я": 31, "№": 125}
_CYRILLIC |= {"Ь": 94, "Ъ": 95, "ь": 126, "ъ": 127}
_SHAPES = {"{m}{n}": "r", "{m}{it}": "i", "{m}{sc}": "sc", "{bx}{n}": "b", "{b}{n}": "b"}
_CYRILLIC_FONT = r"\DeclareFontFamily{U}{wncy}{}%" + "".join(
    f"\n\\DeclareFontShape{{U}}{{wncy}}{shape}{{<->wncy{name}10}}{{}}%"
    for shape, name in _SHAPES.items()
)


def escape_latex(text: str) -> str:
    r"""Text that LaTeX sets literally. A character with no command is left for `for_pdflatex`.

    >>> print(escape_latex("50% of a_1, by Hölder"))
    50\% of a\_1, by H\"{o}lder
    """
    return "".join(map(_escape, unicodedata.normalize("NFC", text)))


def _escape(character: str) -> str:
    if character in _ESCAPES or character.isascii():
        return _ESCAPES.get(character, character)
    letter, mark = (decomposed := unicodedata.normalize("NFD", character))[0], decomposed[1:]
    if letter.isascii() and letter.isalpha() and mark in _ACCENTS:
        return f"{_ACCENTS[mark]}{{{letter}}}"
    if letter.isalpha() and letter in _MATHEMATICS and mark in _GREEK_ACCENTS:
        return rf"\ensuremath{{{_GREEK_ACCENTS[mark]}{{{_MATHEMATICS[letter]}}}}}"
    return character


def for_pdflatex(latex: str) -> str:
    """Finished LaTeX in ASCII. A character that pdflatex has no font for is refused by name."""
    latex = re.sub(r"[^\0-\x7f]+", lambda found: _in_any_mode(found[0]), latex)
    cyrillic = re.compile(f"[їЇ{''.join(_CYRILLIC)}]+")
    if lacking := re.search(f"[^ -~\nїЇ{''.join(_CYRILLIC)}]", latex):
        raise _no_font(latex, lacking.start())
    latex, words = cyrillic.subn(_in_cyrillic, latex)
    if words:  # after the opening comments, by which a file is known as ours
        return re.sub(r"\A(%.*\n)*", lambda found: f"{found[0]}{_CYRILLIC_FONT}\n", latex)
    return latex


def _in_any_mode(characters: str) -> str:
    """Characters from a user's own LaTeX, which may stand in a formula."""
    escapes = map(_escape, unicodedata.normalize("NFC", characters))
    return "".join(rf"{{\text{{{each}}}}}" if each.isascii() else each for each in escapes)


def _in_cyrillic(word: re.Match[str]) -> str:
    # The kerns keep the font from joining letters, as it would t and s.
    dotted = {"ї": r"\accent32\char61", "Ї": r"\accent32\char4"}
    letters = r"\kern0pt".join(dotted.get(c) or rf"\char{_CYRILLIC[c]}" for c in word[0])
    return rf"\mbox{{\fontencoding{{U}}\fontfamily{{wncy}}\selectfont{letters}}}"


def _no_font(latex: str, at: int) -> InputError:
    character = latex[at]
    name = f"U+{ord(character):04X} {unicodedata.name(character, '')}".strip()
    before, after = re.split(r"[{}$\\\n]", latex[:at])[-1], re.split(r"[{}$\\\n]", latex[at:])[0]
    return InputError(
        f"pdflatex has no font for {character!r} ({name}) in {(before[-30:] + after[:30])!r};"
        " write that title, label or notation in Latin, Greek or Cyrillic letters, or give the"
        " symbol a notation in LaTeX"
    )
