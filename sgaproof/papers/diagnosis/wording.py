"""What is left over, an instance and a mend, in the paper's own symbols."""

import re
from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from typing import Any

from sgaproof import language
from sgaproof.errors import InputError
from sgaproof.instances.checking.findings import shown
from sgaproof.instances.instance import Instance
from sgaproof.instances.model.meanings import signature
from sgaproof.instances.model.valuation import Outcome
from sgaproof.instances.search.backtracking import Refutation
from sgaproof.instances.search.families import each_text
from sgaproof.kernel.signature import INT, SCALARS, VECTOR
from sgaproof.kernel.syntax import ZERO
from sgaproof.kernel.terms import Term, subterms, variable
from sgaproof.language.sets import SET
from sgaproof.papers.diagnosis.symbols import Symbols, relation_of
from sgaproof.papers.diagnosis.unsaid import Supposition
from sgaproof.papers.document import Formula
from sgaproof.papers.settings import Reading
from sgaproof.proof.engine.logic import replace
from sgaproof.proof.one_of import written
from sgaproof.semantics import scalars
from sgaproof.semantics.frames import Frame

LONGEST = 120  # characters of a residual
HALVED = r"(?<![\w/*.])(\d+(?:/\d+)?)\*((?:y|norm\(y\))\*\*2)/2(?!\d)"  # as in 3*y**2/2
# On a line, a vector is written as a number.
ON_A_LINE = [
    (r"norm\((y|z)\)\*\*2", r"\1**2"),
    (r"\bnorm\(", "abs("),
    (r"\*unit1\b", ""),
    (r"\bunit1\b", "1"),
    (r"\b(y|z)1\b", r"\1"),
]


def is_turned(reading: Reading) -> bool:
    """Whether the paper writes the greater side first."""
    says = reading.statement.says
    return isinstance(says, Formula) and says.relation in (">", r"\ge")


def supposition(reading: Reading, one: Supposition) -> str:
    if isinstance(one.says, Term):
        return reading.text(one.says)
    return "".join(x if isinstance(x, str) else reading.text(x) for x in one.says.words)


def residual(reading: Reading, goal: Term, exact: Term | None = None) -> str:
    """By how much the sides differ, if that is short. `exact` is an identity near the goal."""
    a, b = relation_of(goal).args
    gaps = [a - b]
    if exact is not None:
        c, d = relation_of(exact).args
        gaps.append(a - c + d - b)
    forms = [form for gap in gaps for form in _collected(reading, gap)]
    if relation_of(goal).op == "eq":
        forms += _collected(reading, -gaps[-1])
    texts = [reading.text(form) for form in forms if form is not ZERO.get(form.sort)]
    if len(text := min(texts, key=len, default="")) not in range(1, LONGEST):
        return ""
    if relation_of(goal).op == "eq":
        return f"the sides differ by {text}"
    return f"the bound falls short by {text}"


def _collected(reading: Reading, gap: Term) -> Iterator[Term]:
    """A difference with like terms collected: with norms and products whole, and multiplied out."""
    for whole in (("norm", "dot", "expect", "sum", "call"), ("expect", "sum", "call")):
        parts = (t for t in subterms(gap) if t.op in whole and not isinstance(t.sort, tuple))
        names = {t: variable(f"_{n:04}", t.sort, t.random) for n, t in enumerate(parts)}
        back = {x: part for part, x in names.items()}
        with suppress(InputError):
            plain = replace(gap, names)
            yield replace(language.tidy(plain, reading.setting.step), back)
            if plain.sort in SCALARS:
                yield replace(language.cancel(plain), back)


def mend(reading: Reading, goal: Term, mended: Term) -> str:
    """The summand that changes, unless the change lies within a name that the paper defines."""
    old, new = relation_of(goal), relation_of(mended)
    if old.op != new.op or old.args == new.args[::-1]:
        smaller_first = (new.args[0] is old.args[0]) != is_turned(reading)
        return f"it holds with {'<=' if smaller_first else '>='} between its sides"
    whole, site = len(reading.text(old)), (old, new)
    if len(reading.text(new)) > whole + 14:
        return ""
    while old.op == new.op != "lambda" and len(old.args) == len(new.args):
        pairs = [(a, b) for a, b in zip(old.args, new.args, strict=True) if a is not b]
        if len(pairs) != 1:
            break
        if old.op in ("add", "eq", "le", "lt") and pairs[0][0].sort != INT and pairs[0][0].args:
            site = pairs[0] if _is_written(reading, pairs[0][0], goal) else site
        old, new = pairs[0]
    return f"it holds with {reading.text(site[1])} in place of {reading.text(site[0])}"


def _is_written(reading: Reading, part: Term, goal: Term) -> bool:
    return reading.text(part).lstrip("-") in reading.text(goal)


def counterexample(reading: Reading, symbols: Symbols, failure: Refutation) -> dict[str, str]:
    """The values that bear on a step, and those of its two sides."""
    instance, index, k = failure.instance, failure.finding.index, symbols.k
    found = {}
    for x in sorted(symbols.near, key=lambda x: (x.sort not in SCALARS, x.random)):
        with suppress(InputError):
            if x.sort in SCALARS and not x.random:
                found[reading.text(x)] = _number(instance.value(x))
            elif x in instance.model.recursions and x.sort == (INT, VECTOR):
                found[reading.text(x(0))] = _number(instance.value(x(0)))
            elif x.name in instance.values:
                found[_applied(reading, symbols, x)] = _formula(reading, instance, x)
    if index is not None:
        found[k.name] = str(index + reading.first(k))
    sides = _sides(symbols.goal, failure)[:: -1 if is_turned(reading) else 1]
    return found | dict(zip(("left side", "right side"), sides, strict=False))


def _applied(reading: Reading, symbols: Symbols, x: Term) -> str:
    """A symbol at its arguments, as the value of an instance names them."""
    if x.sort == SET:
        return reading.text(x)
    term, points = symbols.S._families.get(x, x), iter("yz")
    start = x in symbols.model.recursions
    while isinstance(term.sort, tuple):
        sort = term.sort[0]
        letter = "t" if sort in SCALARS and VECTOR in signature(term.sort)[0] else ""
        if sort == INT:
            term = term(0 if start else symbols.k)
        else:
            term = term(variable(letter or next(points, "y"), sort))
    return reading.text(language.tidy(term) if term.op == "call" else term)


def _formula(reading: Reading, instance: Instance, x: Term) -> str:
    S = instance.setting
    names = {name: variable(name, VECTOR) for name in ("y", "z", "unit1", "unit2")}

    def rewritten(text: str) -> str:
        if re.search(rf"\b{S.index.name}\b", text):
            with suppress(InputError):
                text = reading.text(language.parse(text, names | S._names))
        for pattern, plain in ON_A_LINE if instance.tree.dimension == 1 else ():
            text = re.sub(pattern, plain, text)
        return re.sub(
            HALVED, lambda found: f"{Fraction(found[1]) / 2}*{found[2]}", text
        ).removeprefix("1*")

    text = written(each_text(instance.values[x.name], rewritten))
    if x.sort == SET:
        return "the whole space" if text in ("True", "0 <= 0") else f"{{y: {text}}}"
    return text


def _number(value: Any) -> str:
    if isinstance(value, tuple):
        return _number(value[0]) if len(value) == 1 else f"[{', '.join(map(_number, value))}]"
    if value is None or isinstance(value, Term):
        raise InputError("the value is not a number")
    return shown(value)


def _sides(goal: Term, failure: Refutation) -> list[str]:
    """The values of both sides, on an outcome where the step fails."""
    tree, index = failure.instance.tree, failure.finding.index or 0
    here, relation = {tree.model.index: Fraction(index)}, relation_of(goal)

    def observe(outcome: Outcome) -> tuple[Any, ...]:
        return tuple(map(Frame(tree, outcome, here), (goal, *relation.args)))

    values, several = [failure.finding.left, failure.finding.right], relation.random
    with suppress(*scalars.OPEN):
        seen = list(dict.fromkeys(tree.values(observe)))
        values = next((sides for truth, *sides in seen if truth is False), values)
        several = len(seen) > 1
    with suppress(InputError):
        return [_number(x) + " on one outcome" * several for x in values]
    return []
