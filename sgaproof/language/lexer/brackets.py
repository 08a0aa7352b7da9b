"""The last pass of the lexer, which decides the tokens that depend on the brackets around them.

A bar may open, close or mean "given". A break in a display may start a new statement, or not.
"""

import re
from dataclasses import dataclass, replace
from itertools import accumulate, islice

from sgaproof.errors import LimitError
from sgaproof.kernel.terms import MAX_DEPTH
from sgaproof.language.lexer.spellings import CLAUSE_ENDS, OPERAND_ENDS, OPERAND_STARTS
from sgaproof.language.tokens import NO_TOKEN, ReadError, Token, ambiguous, quoted, token_at

_STATEMENT_STARTS = OPERAND_STARTS | {"BAR", "NOT", "LIMIT"}
_JOINING = {"AND", "OR", "IMPLIES", "COLON", "IF", "WHERE", "ELSE", "FOR", "QUANTIFIER", "EVERY"}
_SEPARATORS = _JOINING | {"COMMA"}
_COMPARING = frozenset({"RELATION", "IN"})
_LABEL = re.compile(r"(\((?:\d\d?|[a-e]|[iv]{1,3})\))(?:\s|~|\\[ ;,]|\\quad)")
_WIDE_SPACE = re.compile(r"\\[; ]|\\hspace|\\tag|[~\n\t]|  ")
_LOOKAHEAD = 200  # tokens, for the bars that settle one bar
_FOUR_BARS = re.compile(r"\|([\w\\]+)\|([\w\\][^|<>=]*)\|")
_SUFFIXES = (
    "IF",
    "WHERE",
    "ELSE",
    "EVERY",
    "SURELY",
    "LIKELY",
    "AS",
)  # a comma may stand before these


@dataclass
class _Level:
    """The inside of a bracket, or the whole text."""

    bracket: Token
    owner: Token  # what stands before the bracket
    start: int  # of its present statement
    compares: bool = False  # whether that has a comparison so far
    independent: bool = False  # whether a bar says what an independence is given
    opened: int = 0  # the place after the bracket


def pair_brackets(text: str, tokens: list[Token]) -> list[Token]:
    """Decide `|`, `‖`, `<a, b>` and line breaks, and check that the brackets match."""
    tokens = _with_quantifiers(tokens)
    settled: list[Token] = []
    levels = [closed := _Level(closing := NO_TOKEN, NO_TOKEN, 0)]
    for at, token in enumerate(tokens):
        level, last = levels[-1], settled[-1] if settled else NO_TOKEN
        following = token_at(tokens, at + 1)
        after_operand = last.kind in OPERAND_ENDS
        if token.kind == "GAP":
            ended = last.kind == "COMMA" or (level.compares and last.kind in CLAUSE_ENDS)
            if ended and following.value == "(" and not token.value and len(levels) == 1:
                _refuse_condition(text, settled, tokens, at + 1)
            if last.kind not in CLAUSE_ENDS:
                continue
            if following.value == "-" and level.compares:
                _refuse_second_row(text, settled[level.start :], tokens, at + 1)
            negative = following.value == "-" and not after_operand
            new = negative or following.kind in _STATEMENT_STARTS
            if not new or (len(levels) > 1 and not level.compares):
                continue
            token = replace(token, kind="COMMA", value=";")
        elif token.kind == "BAR" or (token.value == "|" and _is_half_a_pair(tokens, at, level)):
            token = _bar(text, tokens, at, levels) if after_operand else replace(token, kind="OPEN")
        elif token.kind == "RELATION" and token.value == "<" and not after_operand:
            token = replace(token, kind="OPEN", value="⟨")
        elif token.kind == "RELATION" and token.value == ">" and level.bracket.value == "⟨":
            token = replace(token, kind="CLOSE", value="⟨")
        elif token.kind in _SUFFIXES and last.kind == "COMMA":
            settled.pop()

        could_start = token.kind in OPERAND_STARTS or token.value == "-"
        goes_on = level.compares and after_operand and could_start and tokens[at - 1].kind != "GAP"
        if goes_on and _is_wide_space(text, last, token):
            _refuse_second_row(text, settled[level.start :], tokens, at)
        settled.append(token)
        if token.kind in _SEPARATORS:
            level.start, level.compares, level.independent = len(settled), False, False
        elif token.kind in _COMPARING:
            level.compares = True
        elif token.kind == "PREDICATE":
            level.independent = token.value == "independent"
        elif token.kind == "OPEN":
            subscripted = closed.owner.kind == "UNDER" and last is closing  # as in E_k[x | y]
            owner = token_at(settled, closed.opened - 3) if subscripted else last
            levels.append(_Level(token, owner, len(settled), opened=len(settled)))
            if len(levels) > MAX_DEPTH + 1:
                message = f"brackets are nested past the limit of {MAX_DEPTH} levels"
                raise ReadError(message, token, LimitError)
        elif token.kind == "CLOSE":
            if len(levels) == 1:
                raise ReadError("this bracket closes nothing", token)
            closed, closing = levels.pop(), token
            opening = closed.bracket.value
            if len(levels) == 1 and closed.start == levels[0].start + 1:
                _refuse_label(text, closed.bracket, following)
            interval = level.owner.value == "in" and {opening, token.value} == {"(", "["}
            if opening != token.value and not interval:
                raise ReadError(f"this does not close the bracket {opening}", token)
    if len(levels) > 1:
        bracket = levels[-1].bracket
        advice = {"⟨": "; comparisons are written <, <=, >, >=", "|": "; for a choice, write `or`"}
        raise ReadError("this bracket is never closed" + advice.get(bracket.value, ""), bracket)
    return settled[:-1] if settled and settled[-1].kind == "COMMA" else settled


def _bar(text: str, tokens: list[Token], at: int, levels: list[_Level]) -> Token:
    """What a bar after an operand does."""
    bar, level = tokens[at], levels[-1]
    if level.bracket.value == bar.value:
        waiting = sum(outer.bracket.value == bar.value for outer in levels)
        between = token_at(tokens, at + 1).kind in OPERAND_STARTS
        if between and _must_open(tokens, at, waiting):
            return replace(bar, kind="OPEN")
        if between and waiting == 1:
            _refuse_two_pairings(text, level.bracket, tokens, at)
        return replace(bar, kind="CLOSE")
    if bar.value == "|" and level.independent:
        return replace(bar, kind="GIVEN")
    in_mean = level.owner.kind == "FUNCTION" and level.owner.value in ("E", "Pr")
    in_call = level.owner.kind == "NAME" and level.bracket.value == "("  # as in D(x || y)
    parts = (in_mean or level.bracket.value == "⟨") if bar.value == "|" else in_call
    return replace(bar, kind="COMMA" if parts and not _bars_ahead(tokens, at) else "OPEN")


def _is_half_a_pair(tokens: list[Token], at: int, level: _Level) -> bool:
    r"""Whether a bar in a mean is sized against `\left.` or `\right.`, and so has no fellow."""
    if level.owner.value != "E" or level.bracket.value == "|":
        return False
    ahead = islice(tokens, at + 1, at + _LOOKAHEAD)
    closing = (x.value for x in ahead if x.kind == "CLOSE" and x.value in ("|", "["))
    unpaired = tokens[at].kind == "CLOSE" or next(closing, "") != "|"
    return unpaired and tokens[at - 1].kind in OPERAND_ENDS | {"BAR"}


def _with_quantifiers(tokens: list[Token]) -> list[Token]:
    """Tell `for all x, y: ...` from `... for all k >= 0`, which follows its formula."""
    tokens = list(tokens)
    for at, token in enumerate(tokens):
        if token.kind != "QUANTIFIER":
            continue
        ahead = (tokens[place].kind for place in range(at + 1, len(tokens)))
        leads = next((kind for kind in ahead if kind in _JOINING), "") == "COLON"
        before = [t.kind for t in tokens[max(at - 2, 0) : at] if t.kind not in ("GAP", "COMMA")]
        if not leads and not CLAUSE_ENDS.union({"BAR"}).intersection(before[-1:]):
            raise ReadError("write a colon after the variables, as in `for all x: ...`", token)
        tokens[at] = token if leads else replace(token, kind="EVERY")
        place = at + 1
        while place < len(tokens) and tokens[place].kind == "SORT":
            place += 1
        while [t.kind for t in tokens[place : place + 3]] == ["NAME", "COMMA", "NAME"]:
            if not leads:
                message = "write several variables before the formula, as in `for all x, y: ...`"
                raise ReadError(message, tokens[place + 1])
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

    It does if the later bars of its kind that can only close are too many for all that may wait.
    """
    after_operand = False
    for place in range(at + 1, min(at + _LOOKAHEAD, len(tokens))):
        token, ahead = tokens[place], [t.kind for t in tokens[place + 1 : place + 3]] + ["", ""]
        if token.kind == "RELATION":
            break
        if token.kind != "BAR" or token.value != tokens[at].value:
            after_operand = token.kind in OPERAND_ENDS or (token.kind == "BAR" and after_operand)
        elif after_operand and ahead[0] == "BAR" and ahead[1] in OPERAND_STARTS:
            break  # as in ||u||t||v||
        else:
            after_operand = after_operand and ahead[0] not in OPERAND_STARTS
            waiting += -1 if after_operand else 1
            if waiting < 0:
                return True
    return False


def _refuse_two_pairings(text: str, first: Token, tokens: list[Token], at: int) -> None:
    """In `|a|b|c|`, with no space to tell, either pair of bars may be the inner one."""
    if match := _FOUR_BARS.match(text, tokens[at].start):
        a, (b, c) = text[first.end : tokens[at].start], match.groups()
        if text[first.start - 1 : first.start] != "|" and a == a.strip():
            raise ambiguous(tokens[at], f"`abs({a})*{b}*abs({c})`", f"`abs({a}*abs({b})*{c})`")


def _is_wide_space(text: str, before: Token, after: Token) -> bool:
    """Whether two tokens stand further apart than factors do. No product starts with `1 `."""
    between = text[before.end : after.start]
    after_one = between == " " and text[before.start : before.end] == "1" and after.kind == "NAME"
    before_sign = after.kind == "SIGN" and (r"\," in between or text[before.end - 1] == ".")
    return after_one or before_sign or bool(_WIDE_SPACE.search(between))


def _refuse_second_row(text: str, statement: list[Token], tokens: list[Token], at: int) -> None:
    """After a whole comparison, what starts at `at` might be a new one, or continue it."""
    if row := _comparison_at(tokens, at):
        first, second = quoted(text, statement[0], statement[-1]), quoted(text, row[0], row[-1])
        joint = " " if row[0].kind == "SIGN" else "*"
        raise ambiguous(row[0], f"`{first}, {second}`", f"`{first}{joint}{second}`")


def _refuse_condition(text: str, statement: list[Token], tokens: list[Token], at: int) -> None:
    r"""In `log(x) < x \quad (x > 0)`, the bracket is as likely a condition as a second formula."""
    if _comparison_at(tokens, at + 1):
        depths = accumulate((t.kind == "OPEN") - (t.kind == "CLOSE") for t in tokens[at:])
        end = next((place for place, depth in enumerate(depths, at) if not depth), at)
        if end == len(tokens) - 1:
            first = quoted(text, statement[0], statement[-1]).rstrip(",")
            second = quoted(text, tokens[at + 1], tokens[end - 1])
            raise ambiguous(tokens[at], f"`{first}, if {second}`", f"`{first} and {second}`")


def _refuse_label(text: str, opening: Token, following: Token) -> None:
    """A statement that starts `(1) x` or `(a) x` was likely copied with its label."""
    label = _LABEL.match(text, opening.start)
    if label and following.kind in _STATEMENT_STARTS and following.value != "(":
        place = Token("", None, *label.span(1))
        raise ambiguous(place, f"the product `{label[1]}*...`", "the formula without its label")


def _comparison_at(tokens: list[Token], at: int) -> list[Token]:
    """The rest of the row from a place on, if it holds a comparison."""
    depth, compares, row = 0, False, []
    for token in islice(tokens, at, None):
        depth += (token.kind == "OPEN") - (token.kind == "CLOSE")
        if depth < 0 or (depth == 0 and token.kind in _SEPARATORS):
            break
        if depth == 0 and token.kind == "GAP" and (token.value or compares):
            break
        compares |= depth == 0 and token.kind in _COMPARING
        row.append(token)
    return row if compares else []
