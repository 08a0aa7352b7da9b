"""What stands beside a formula: a range or a condition, a reason, or a word that leads on."""

import re

from sgaproof.papers.source.atoms import latex, visible
from sgaproof.papers.source.pieces import Piece


def _opening(words: str) -> re.Pattern[str]:
    return re.compile(rf"\W*(?:{words})\b", re.I)


_CONDITION = r"if(?! and only)|when|whenever|provided|unless|otherwise|else|as long as|assuming"
_EXTENT = (
    r"for(?! the| this| our)|a\.[se]|almost|w\.p|w\.h\.p|with (high )?prob\w*|on|uniformly|up to"
    r"|in (expectation|probability|distribution|law)|eventually|asymptotically|infinitely often"
)
CONDITIONAL = _opening(f"{_CONDITION}|in case|given")
QUALIFIES = _opening(f"(holds |true )?({_CONDITION}|in case|given|{_EXTENT})")
CONSTRAINS = _opening(r"s\.t|subject to")
LEADS = _opening(
    r"and|or|where|with|s\.t|subject to|such that|while|but|as well as|then|so|hence|thus|therefore"
    r"|i\.e|that is|equivalently|implies|which|iff|if and only if|yields|gives|means|we|becomes"
    r"|let|set|choose|find|pick|sample|draw|compute|update|return"
)
EXPLAINS = re.compile(r"\W*(by|since|because|as|using|from|due|cf|see|recall)\b|[(\[⟪]", re.I)
# Words that may limit the formula that they stand beside, and words that can only say why it holds.
_LIMITING = re.compile(
    rf"\b({_CONDITION}|{_EXTENT}|given|case|where|with\w*|near\w*|around|in|inside|outside|at|over"
    r"|under|along|after|until|except|only|not?|or|some|most|large|small|enough|constants?|terms?"
    r"|order|(ignor|neglect|approx|assum|suppos)\w*|\w+wise|\w+ly)\b|\$",
    re.I,
)
_REASONING = re.compile(
    r"inequality|lemma|theorem|definition|identity|convexity|smoothness|telescop|rearrang|expand"
    r"|complet\w+ the square|jensen|young|cauchy",
    re.I,
)
_DESCRIPTION = r"(is )?(an? |the )?((sub|stochastic )?gradient|step.?size|learning rate|uniform)"
REMARK = re.compile(
    r"[(\[].*(\\text|⟪)|(\\dots)*\([\w*.]{1,6}\)$"
    r"|[(\[]?\\(star|ast|dagger|because|(black)?square|Box|checkmark)"
    r"|:|//|\\(black)?triangle(right|left)|\\[lr]hd"
)
_LETTER = r"(?:\\(?:mathbf|boldsymbol)\{\\?[A-Za-z]+\}|\\[A-Za-z]+|[A-Za-z])"
_INDICES = frozenset("ijkmnstKNT")


def names(piece: Piece) -> list[str]:
    r"""The plain letters that a piece such as `0 \le k < K` or `x, y \in C` is about."""
    sides = [latex(side) for side in piece.sides()]
    about = sides[1] if len(sides) == 3 or (len(sides) == 2 and sides[0].isdigit()) else sides[0]
    return re.findall(_LETTER, about) if re.fullmatch(rf"{_LETTER}(, ?{_LETTER})*", about) else []


def _sign(piece: Piece) -> str:
    return piece.atoms[piece.signs[0]].text if piece.signs else ""


def _assigns(piece: Piece) -> bool:
    is_list = piece.signs and re.search(r", ?\\dots|^\d+, ?\d", latex(piece.sides()[1]))
    return _sign(piece) in ("=", ":=", "=:", "\\gets", "\\sim") and not is_list


def _is_small(piece: Piece) -> bool:
    """Whether a piece is no more than names, or a range for them."""
    is_short = len(visible(piece.sides()[-1])) < 20
    return not piece.signs or (bool(names(piece)) and is_short and not _assigns(piece))


def is_range(piece: Piece, formula: Piece, displayed: bool) -> bool:
    r"""Whether a piece such as `k \ge 0` only says for what the formula before it holds."""
    if not piece.signs:
        text = latex(piece.atoms)
        is_bracketed = text.startswith("(") and text.endswith(")")
        kinds = {atom.kind for atom in piece.atoms}
        return is_bracketed and (
            bool(kinds & {"relation", "quantifier"}) or _is_worded_range(piece)
        )
    used = {*re.findall(_LETTER, latex(formula.atoms))}
    about = used & {*names(piece)}
    if _assigns(piece) or not about or about & {*names(formula)}:
        return False
    # After a bound on a parameter, a bound on another one is a formula of its own.
    return about <= _INDICES or (displayed and not names(formula))


def _is_worded_range(piece: Piece) -> bool:
    return any(QUALIFIES.match(atom.note) for atom in visible(piece.atoms)[1:2])


def is_reason(rest: list[Piece], formula: Piece, in_chain: bool) -> bool:
    """Whether the rest of a row, which starts with mathematics, says why its formula holds."""
    piece = rest[0]
    text, columns = latex(piece.atoms), sum(atom.kind == "column" for atom in piece.after)
    inner = [atom for atom in piece.atoms if atom.kind in ("relation", "quantifier")]
    if _is_worded_range(piece):
        return False
    if not any(each.signs for each in rest) and _names_a_reason(rest, formula, in_chain):
        return True
    if not piece.signs and (REMARK.match(text) or (columns > 1 and not inner)):
        return True
    # Beside a link of a chain, a bound is a reason. Beside a lone formula it is a condition.
    letters = (
        {*re.findall(_LETTER, latex(piece.atoms[: piece.atoms.index(inner[0])]))}
        if inner
        else set()
    )
    is_scope = letters <= _INDICES or inner[0].text in ("\\in", "\\forall")
    is_aligned = piece.signs and any(atom.kind == "column" for atom in piece.atoms)
    is_apart = piece.parted_by("gap", "column") and not (formula.closed and piece.signs)
    return in_chain and is_apart and not (is_scope or is_aligned)


def _names_a_reason(rest: list[Piece], formula: Piece, in_chain: bool) -> bool:
    """Whether a remark is like "L-smoothness", or in a chain like "f is convex"."""
    words = " ".join(atom.note for piece in rest for atom in piece.atoms if "\\text" in atom.text)
    is_a_quality = in_chain and re.search("smooth|convex|Lipschitz|unbiased|monotone", words)
    is_plain = is_update(formula) and re.fullmatch(_DESCRIPTION, words)
    return bool(
        is_plain or ((is_a_quality or _REASONING.search(words)) and not _LIMITING.search(words))
    )


def is_a_choice(rest: list[Piece]) -> bool:
    """Whether the rest of a row is like "t by a line search or t = 1/L"."""
    name = latex(rest[0].atoms)
    is_worded = len(rest) == 3 and not (rest[0].signs or rest[1].is_math)
    return is_worded and _assigns(rest[2]) and latex(rest[2].sides()[0]) == name


def is_update(formula: Piece) -> bool:
    return _assigns(formula) and bool(re.search(r"\+ ?1\)?\}$", latex(formula.sides()[0])))


def is_comment(words: str, formula: Piece, in_chain: bool) -> bool:
    """Whether words that end a row, with no gap before them, have no sign of a condition."""
    if re.search(r"arg\W*(min|max)", latex(formula.sides()[-1])):  # no constant moves it
        words = re.sub(r"(ignor|drop)\w+ (the )?constants?( terms?)?", "", words)
    is_prose = in_chain and len(words.split()) > 2
    return bool(is_prose or _REASONING.search(words)) and not _LIMITING.search(words)


def extends(pieces: list[Piece], trails: bool) -> bool:
    """Whether the second of these pieces belongs to the qualifier that the first is part of."""
    before, piece, *following = pieces
    first, is_near = piece.first, trails and not piece.parted_by("gap", "column")
    if first.kind == "quantifier" or QUALIFIES.match(first.note):
        return True
    if first.kind == "words":
        if re.match(r"\W*(and|where)\b", first.note):
            return all(_is_small(each) or (is_near and not _assigns(each)) for each in following)
        return not EXPLAINS.match(first.note) and not re.match(r"\W*then", first.note)
    if first.kind == "arrow" or REMARK.match(latex(piece.atoms)):
        return False
    return not before.is_math or _is_small(piece) or (is_near and not _assigns(piece))
