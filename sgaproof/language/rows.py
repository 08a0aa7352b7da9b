"""Whether a break in a display starts a new statement, or the old one goes on."""

import re

from sgaproof.language.tokens import OPERAND_STARTS, Token, ambiguous, quoted

STATEMENT_STARTS = OPERAND_STARTS | {"BAR", "NOT", "LIMIT"}
SEPARATORS = frozenset(
    {"COMMA", "AND", "OR", "IMPLIES", "COLON", "IF", "WHERE", "ELSE", "FOR", "QUANTIFIER", "EVERY"}
)
COMPARING = frozenset({"RELATION", "IN"})
_WIDE_SPACE = re.compile(r"\\[; ]|\\hspace|[~\n\t]|  ")


def is_wide_space(text: str, before: Token, after: Token) -> bool:
    """Whether two tokens stand further apart than factors do. No product starts with `1 `."""
    between = text[before.end : after.start]
    after_one = between == " " and text[before.start : before.end] == "1" and after.kind == "NAME"
    return after_one or bool(_WIDE_SPACE.search(between))


def refuse_two_readings(text: str, statement: list[Token], tokens: list[Token], at: int) -> None:
    """After a whole comparison, what starts at `at` may not be a comparison and a sequel alike."""
    if row := comparison_at(tokens, at):
        first, second = quoted(text, statement[0], statement[-1]), quoted(text, row[0], row[-1])
        joint = " " if row[0].kind == "SIGN" else "*"
        raise ambiguous(row[0], f"`{first}, {second}`", f"`{first}{joint}{second}`")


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
