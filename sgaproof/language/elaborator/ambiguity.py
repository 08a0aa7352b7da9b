"""Refuses a formula in which an operator might reach further than its brackets say."""

from collections.abc import Sequence

from sgaproof.kernel.signature import FORMULA, SCALARS
from sgaproof.kernel.terms import Term
from sgaproof.language.elaborator.nodes import names_of, sort_of
from sgaproof.language.notation import is_sequence
from sgaproof.language.tokens import Token, ambiguous, quoted


def check(text: str, rule: str, parts: Sequence[Token]) -> None:
    """Look at the parts of one rule of the grammar."""
    if rule in ("adjacent", "product"):
        _check_prefixes(text, [factor for part in parts for factor in _factors(part)])
    elif rule == "total":
        _check_sums(text, parts)
    elif rule in ("disjunction", "implication"):
        _check_suffix(text, parts)
        _check_chain(text, parts)
    elif rule == "listing":
        _check_commas(text, parts)


def check_power(text: str, base: Token, caret: Token, exponent: Token) -> None:
    """On paper, E(x - y)^2 is the mean of a square as often as the square of a mean."""
    if base.kind != "call" or base.parts[0].value not in ("E", "log"):
        return
    function, opening, inside, _ = base.parts
    head = inside.parts[0].value if inside.kind == "call" else None
    state = isinstance(head, Term) and is_sequence(head)
    if inside.kind in ("TERM", "listing") or state:
        return
    if caret.value == "**":  # Python closes a call, but nobody squares the mean of x - E(x)
        last = inside.value.args[-1] if inside.kind == "total" else inside.value
        centred = inside.kind == "total" and last.op == "neg" and last.args[0].op == "expect"
        closed = opening.value == "[" or not centred
    else:
        closed = opening.value == "[" and sort_of(base) not in SCALARS
    if not closed:
        power = quoted(text, caret, exponent)
        inner = f"{quoted(text, function)}[({quoted(text, inside)}){power}]"
        raise ambiguous(base, f"`({quoted(text, base)}){power}`", f"`{inner}`")


def _factors(part: Token) -> list[Token]:
    if part.kind == "signed":
        return _factors(part.parts[1])
    return list(part.parts) if part.kind == "adjacent" else [part]


def _check_prefixes(text: str, factors: list[Token]) -> None:
    """Whether a later factor is beneath E matters only if it is random."""
    for at, factor in enumerate(factors[:-1]):
        if factor.kind == "raised":
            _check_exponent(text, factor, factors[at + 1 :])
        if factor.kind not in ("prefixed", "call"):
            continue
        function, rest = factor.parts[0], factors[at + 1 :]
        noisy = function.value == "E" and any(x.random for x in _terms(rest))
        if factor.kind == "call":
            unclosed = noisy and factor.parts[1].value == "(" and rest[0].kind != "TIMES"
            doubtful = unclosed and factor.parts[2].kind != "listing"
        else:
            doubtful = noisy or (function.value in ("log", "exp") and rest[0].value == "/")
        if doubtful:
            outer = f"({quoted(text, factor)}) {quoted(text, rest[0], rest[-1])}"
            inner = f"{quoted(text, function)}[{quoted(text, factor.parts[1], rest[-1])}]"
            raise ambiguous(factor, f"`{outer}`", f"`{inner}`")


def _check_exponent(text: str, power: Token, rest: list[Token]) -> None:
    """In `e^-2x` and `e^-x/2`, the exponent was likely meant to go on."""
    base, caret, exponent = power.parts
    goes_on = rest[0].kind != "TIMES" or rest[0].value == "/"
    if (base.value, caret.value, exponent.kind) == ("e", "^", "signed") and goes_on:
        outer = f"exp({quoted(text, exponent)}) {quoted(text, rest[0], rest[-1])}"
        raise ambiguous(power, f"`{outer}`", f"`exp({quoted(text, exponent, rest[-1])})`")


def _last(node: Token, *kinds: str) -> Token:
    """The node at the right end of another, looking through some kinds."""
    return _last(node.parts[-1], *kinds) if node.kind in kinds else node


def _terms(nodes: Sequence[Token]) -> list[Term]:
    return [node.value for node in nodes if isinstance(node.value, Term)]


def _occurs_in(nodes: Sequence[Token], binder: Token) -> bool:
    """Whether the variable of a sum, or of a closing quantifier, occurs in some other nodes."""
    name = next(names_of(binder.parts[2]))
    return any(var.name == name for term in _terms(nodes) for var in term.variables)


def _check_sums(text: str, parts: Sequence[Token]) -> None:
    """A sum ends at the next + or -, so its variable may not come after that."""
    for at, part in enumerate(parts):
        last = _last(part, "signed", "product", "adjacent")
        if last.kind == "summation" and _occurs_in(parts[at + 1 :], last):
            sign, summand = quoted(text, last, last.parts[-2]), last.parts[-1]
            outer = f"({quoted(text, last)}) {quoted(text, parts[at + 1], parts[-1])}"
            raise ambiguous(last, f"`{outer}`", f"`{sign} ({quoted(text, summand, parts[-1])})`")


def _check_suffix(text: str, parts: Sequence[Token]) -> None:
    """In `A or B almost surely`, the last words speak of B, or of the whole."""
    last, earlier = _last(parts[-1], "conjunction"), parts[:-1]
    if last.kind == "every":
        doubtful = _occurs_in(earlier, last)
    else:
        doubtful = last.kind == "surely" and any(x.random for x in _terms(earlier))
    if doubtful:
        whole = f"({quoted(text, parts[0], last.parts[0])}) {quoted(text, last.parts[1], last)}"
        before = quoted(text, parts[0], Token("", None, 0, last.start))
        raise ambiguous(last, f"`{whole}`", f"`{before} ({quoted(text, last)})`")


def _check_chain(text: str, parts: Sequence[Token]) -> None:
    """An author's `A => B => C` is two steps, and a logician's is `A => (B => C)`."""
    if parts[1].kind == "IMPLIES" and parts[2].kind == "implication":
        first, arrow, rest = parts
        steps = f"({quoted(text, first, rest.parts[0])}) and ({quoted(text, rest)})"
        nested = f"{quoted(text, first, arrow)} ({quoted(text, rest)})"
        raise ambiguous(rest.parts[1], f"`{steps}`", f"`{nested}`")


def _check_commas(text: str, parts: Sequence[Token]) -> None:
    """A comma may be a decimal one, and a condition may speak of one formula or of several."""
    commas = parts[1::2]
    spaced = any(text[comma.end : comma.end + 1] == " " for comma in commas)
    for left, comma, right in zip(parts[::2], commas, parts[2::2], strict=False):
        formulas = FORMULA in (sort_of(left), sort_of(right))
        if "conditional" in (left.kind, right.kind):
            one, other = quoted(text, left), quoted(text, right)
            raise ambiguous(comma, f"`({one}), ({other})`", f"`{one} and {other}`")
        around = text[comma.start - 1 : comma.end + 2].ljust(4)
        between_digits = around[1] == "," and (around[0] + around[2]).isdigit()
        if between_digits and (around[2] != "0" or around[3].isdigit()) and (formulas or spaced):
            one, other = quoted(text, left), quoted(text, right)
            raise ambiguous(comma, f"`{one}.{other}`", f"`{one}, {other}`")
