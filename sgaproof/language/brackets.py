"""Which way each bar faces, so that the grammar sees only opening and closing brackets."""

from dataclasses import replace

from sgaproof.errors import LimitError
from sgaproof.kernel.terms import MAX_DEPTH
from sgaproof.language.tokens import OPERAND_ENDS, OPERAND_STARTS, Misread, Token


def pair(tokens: list[Token]) -> list[Token]:
    """Settle `|`, `‖`, `<a, b>` and line breaks, and check that the brackets match."""
    settled: list[Token] = []
    opened: list[int] = []  # places in `settled`
    for at, token in enumerate(tokens):
        after_operand = bool(settled) and settled[-1].kind in OPERAND_ENDS
        inner = settled[opened[-1]] if opened else Token("", "", 0, 0)
        opener = settled[opened[-1] - 1] if opened and opened[-1] else inner
        following = tokens[at + 1].kind if at + 1 < len(tokens) else ""
        if token.kind == "GAP":
            if opened or not after_operand or following not in OPERAND_STARTS | {"BAR", "NOT"}:
                continue
            token = replace(token, kind="COMMA")
        elif token.kind == "BAR":
            conditions = after_operand and (opener.kind, opener.value) == ("FUNCTION", "E")
            if after_operand and inner.value == token.value:
                waiting = sum(settled[place].value == token.value for place in opened)
                inside = following in OPERAND_STARTS and _must_open(tokens, at, waiting)
                token = replace(token, kind="OPEN" if inside else "CLOSE")
            elif conditions and token.value == "|" and not _bars_ahead(tokens, at):
                token = replace(token, kind="COMMA", value="|")
            else:
                token = replace(token, kind="OPEN")
        elif token.kind == "RELATION" and token.value == "<" and not after_operand:
            token = replace(token, kind="OPEN", value="⟨")
        elif token.kind == "RELATION" and token.value == ">" and inner.value == "⟨":
            token = replace(token, kind="CLOSE", value="⟨")

        if token.kind == "OPEN":
            opened.append(len(settled))
            if len(opened) > MAX_DEPTH:
                message = f"brackets are nested past the limit of {MAX_DEPTH} levels"
                raise Misread(message, token, LimitError)
        elif token.kind == "CLOSE":
            if not opened:
                raise Misread("this bracket closes nothing", token)
            interval = opener.kind == "IN" and {inner.value, token.value} == {"(", "["}
            if inner.value != token.value and not interval:
                raise Misread(f"this does not close the bracket {inner.value}", token)
            opened.pop()
        settled.append(token)
    if opened:
        bracket = settled[opened[-1]]
        advice = {"⟨": "; comparisons are written <, <=, >, >=", "|": "; for a choice, write `or`"}
        raise Misread("this bracket is never closed" + advice.get(bracket.value, ""), bracket)
    return settled[:-1] if settled and settled[-1].kind == "COMMA" else settled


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
