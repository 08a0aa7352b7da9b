"""Whether a break in a display starts a new statement, or the old one goes on."""

import re
from itertools import accumulate

from sgaproof.language.scanning.tokens import OPERAND_STARTS, Token, ambiguous, quoted

STATEMENT_STARTS = OPERAND_STARTS | {"BAR", "NOT", "LIMIT"}
SEPARATORS = frozenset(
    {"COMMA", "AND", "OR", "IMPLIES", "COLON", "IF", "WHERE", "ELSE", "FOR", "QUANTIFIER", "EVERY"}
)
COMPARING = frozenset({"RELATION", "IN"})
_LABEL = re.compile(r"(\((?:\d\d?|[a-e]|[iv]{1,3})\))(?:\s|~|\\[ ;,]|\\quad)")
_WIDE_SPACE = re.compile(r"\\[; ]|\\hspace|\\tag|[~\n\t]|  ")


def is_wide_space(text: str, before: Token, after: Token) -> bool:
    """Whether two tokens stand further apart than factors do. No product starts with `1 `."""
    between = text[before.end : after.start]
    after_one = between == " " and text[before.start : before.end] == "1" and after.kind == "NAME"
    before_sign = after.kind == "SIGN" and (r"\," in between or text[before.end - 1] == ".")
    return after_one or before_sign or bool(_WIDE_SPACE.search(between))


def refuse_two_readings(text: str, statement: list[Token], tokens: list[Token], at: int) -> None:
    """After a whole comparison, what starts at `at` may not be a comparison and a sequel alike."""
    if row := comparison_at(tokens, at):
        first, second = quoted(text, statement[0], statement[-1]), quoted(text, row[0], row[-1])
        joint = " " if row[0].kind == "SIGN" else "*"
        raise ambiguous(row[0], f"`{first}, {second}`", f"`{first}{joint}{second}`")


def refuse_condition(text: str, statement: list[Token], tokens: list[Token], at: int) -> None:
    r"""In `log(x) < x \quad (x > 0)`, the bracket is as likely a condition as a second formula."""
    if comparison_at(tokens, at + 1):
        depths = accumulate((t.kind == "OPEN") - (t.kind == "CLOSE") for t in tokens[at:])
        end = next((place for place, depth in enumerate(depths, at) if not depth), at)
        if end == len(tokens) - 1:
            first = quoted(text, statement[0], statement[-1]).rstrip(",")
            second = quoted(text, tokens[at + 1], tokens[end - 1])
            raise ambiguous(tokens[at], f"`{first}, if {second}`", f"`{first} and {second}`")


def refuse_label(text: str, opening: Token, following: Token) -> None:
    """A statement that starts `(1) x` or `(a) x` was likely copied with its label."""
    label = _LABEL.match(text, opening.start)
    if label and following.kind in STATEMENT_STARTS and following.value != "(":
        place = Token("", None, *label.span(1))
        raise ambiguous(place, f"the product `{label[1]}*...`", "the formula without its label")


def comparison_at(tokens: list[Token], at: int) -> list[Token]:
    """The rest of the row from a place on, if it holds a comparison."""
    depth, compares, end = 0, False, at
    for end in range(at, len(tokens) + 1):
        if end == len(tokens):
            break
        token = tokens[end]
        depth += (token.kind == "OPEN") - (token.kind == "CLOSE")
        if depth < 0 or (depth == 0 and token.kind in SEPARATORS):
            break
        if depth == 0 and token.kind == "GAP" and (token.value or compares):
            break
        compares |= depth == 0 and token.kind in COMPARING
    return tokens[at:end] if compares else []
