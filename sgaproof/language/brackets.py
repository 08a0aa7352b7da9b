"""What each bar, break and quantifier does, so that the grammar sees one notation for each."""

from dataclasses import dataclass, replace

from sgaproof.errors import LimitError
from sgaproof.kernel.terms import MAX_DEPTH
from sgaproof.language import rows
from sgaproof.language.tokens import OPERAND_ENDS, OPERAND_STARTS, PHRASE_ENDS, Misread, Token

_NOTHING = Token("", "", 0, 0)
_SUFFIXES = ("IF", "WHERE", "ELSE", "EVERY", "SURELY", "AS")  # a comma may stand before these


@dataclass
class _Level:
    """The inside of a bracket, or the whole text."""

    bracket: Token
    owner: Token  # what stands before the bracket
    start: int  # of its present statement
    compares: bool = False  # whether that has a comparison so far
    independent: bool = False  # whether a bar says what an independence is given


def pair(text: str, tokens: list[Token]) -> list[Token]:
    """Settle `|`, `‖`, `<a, b>` and line breaks, and check that the brackets match."""
    tokens = _with_quantifiers(tokens)
    settled: list[Token] = []
    levels = [_Level(_NOTHING, _NOTHING, 0)]
    for at, token in enumerate(tokens):
        level, last = levels[-1], settled[-1] if settled else _NOTHING
        following = tokens[at + 1] if at + 1 < len(tokens) else _NOTHING
        after_operand = last.kind in OPERAND_ENDS
        if token.kind == "GAP":
            if last.kind not in PHRASE_ENDS:
                continue
            if following.value == "-" and level.compares:
                rows.refuse_two_readings(text, settled[level.start :], tokens, at + 1)
            new = following.kind in rows.STATEMENT_STARTS or (
                following.value == "-" and not after_operand
            )
            if not new or (len(levels) > 1 and not level.compares):
                continue
            token = replace(token, kind="COMMA", value=";")
        elif token.kind == "BAR":
            token = _bar(tokens, at, levels) if after_operand else replace(token, kind="OPEN")
        elif token.kind == "RELATION" and token.value == "<" and not after_operand:
            token = replace(token, kind="OPEN", value="⟨")
        elif token.kind == "RELATION" and token.value == ">" and level.bracket.value == "⟨":
            token = replace(token, kind="CLOSE", value="⟨")
        elif token.kind in _SUFFIXES and last.kind == "COMMA":
            settled.pop()

        could_start = token.kind in OPERAND_STARTS or token.value == "-"
        goes_on = level.compares and after_operand and could_start and tokens[at - 1].kind != "GAP"
        if goes_on and rows.is_wide_space(text, last, token):
            rows.refuse_two_readings(text, settled[level.start :], tokens, at)
        settled.append(token)
        if token.kind in rows.SEPARATORS:
            level.start, level.compares, level.independent = len(settled), False, False
        elif token.kind in rows.COMPARING:
            level.compares = True
        elif token.kind == "PREDICATE":
            level.independent = token.value == "independent"
        elif token.kind == "OPEN":
            levels.append(_Level(token, last, len(settled)))
            if len(levels) > MAX_DEPTH + 1:
                message = f"brackets are nested past the limit of {MAX_DEPTH} levels"
                raise Misread(message, token, LimitError)
        elif token.kind == "CLOSE":
            if len(levels) == 1:
                raise Misread("this bracket closes nothing", token)
            opening = levels.pop().bracket.value
            interval = level.owner.kind == "IN" and {opening, token.value} == {"(", "["}
            if opening != token.value and not interval:
                raise Misread(f"this does not close the bracket {opening}", token)
    if len(levels) > 1:
        bracket = levels[-1].bracket
        advice = {"⟨": "; comparisons are written <, <=, >, >=", "|": "; for a choice, write `or`"}
        raise Misread("this bracket is never closed" + advice.get(bracket.value, ""), bracket)
    return settled[:-1] if settled and settled[-1].kind == "COMMA" else settled


def _bar(tokens: list[Token], at: int, levels: list[_Level]) -> Token:
    """What a bar after an operand does."""
    bar, level = tokens[at], levels[-1]
    if level.bracket.value == bar.value:
        waiting = sum(outer.bracket.value == bar.value for outer in levels)
        between = any(token.kind in OPERAND_STARTS for token in tokens[at + 1 : at + 2])
        return replace(bar, kind="OPEN" if between and _must_open(tokens, at, waiting) else "CLOSE")
    if bar.value == "|" and level.independent:
        return replace(bar, kind="GIVEN")
    in_mean = (level.owner.kind, level.owner.value) == ("FUNCTION", "E")
    conditions = in_mean and bar.value == "|" and not _bars_ahead(tokens, at)
    return replace(bar, kind="COMMA" if conditions else "OPEN")


def _with_quantifiers(tokens: list[Token]) -> list[Token]:
    """Tell `for all x, y: ...` from `... for all k >= 0`, which follows its formula."""
    tokens = list(tokens)
    for at, token in enumerate(tokens):
        if token.kind != "QUANTIFIER":
            continue
        ahead = (tokens[place].kind for place in range(at + 1, len(tokens)))
        leads = next((kind for kind in ahead if kind in rows.SEPARATORS - {"COMMA"}), "") == "COLON"
        before = [t.kind for t in tokens[max(at - 2, 0) : at] if t.kind not in ("GAP", "COMMA")]
        if not leads and not PHRASE_ENDS.union({"BAR"}).intersection(before[-1:]):
            raise Misread("write a colon after the variables, as in `for all x: ...`", token)
        tokens[at] = token if leads else replace(token, kind="EVERY")
        place = at + 1
        while place < len(tokens) and tokens[place].kind == "SORT":
            place += 1
        while [t.kind for t in tokens[place : place + 3]] == ["NAME", "COMMA", "NAME"]:
            if not leads:
                message = "write several variables before the formula, as in `for all x, y: ...`"
                raise Misread(message, tokens[place + 1])
            tokens[place + 1] = replace(tokens[place + 1], kind="ALSO")
            place += 2
    return tokens


def _bars_ahead(tokens: list[Token], at: int) -> bool:
    """Whether another bar comes before the enclosing bracket closes."""
    depth = 0
    for place in range(at + 1, len(tokens)):
        kind = tokens[place].kind
        depth += (kind == "OPEN") - (kind == "CLOSE")
        if depth < 0 or (depth == 0 and kind == "BAR"):
            return depth == 0
    return False


def _must_open(tokens: list[Token], at: int, waiting: int) -> bool:
    """Whether a bar between two operands opens, as the second does in `|x - 2|y||`.

    It does if the next bars of its kind can only close, and are too many for those that wait.
    """
    closers = 0
    for place in range(at + 1, len(tokens)):
        token = tokens[place]
        if token.kind == "BAR" and token.value == tokens[at].value:
            after = tokens[place + 1].kind if place + 1 < len(tokens) else ""
            if after in OPERAND_STARTS or tokens[place - 1].kind not in OPERAND_ENDS | {"BAR"}:
                return False
            closers += 1
            if closers > waiting:
                return True
        elif token.kind == "RELATION":
            break
    return False
