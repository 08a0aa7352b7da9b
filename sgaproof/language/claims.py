"""A claim with its hypotheses, from any mixture of text, LaTeX, SymPy and terms."""

import sys
from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from itertools import pairwise
from typing import Any

from sgaproof.errors import InputError
from sgaproof.kernel.normal import by_order
from sgaproof.kernel.signature import FORMULA, VECTOR
from sgaproof.kernel.syntax import all_of, implies
from sgaproof.kernel.terms import Term, variable
from sgaproof.language.elaborator.nodes import formulas
from sgaproof.language.lexer.scanner import is_latex
from sgaproof.language.printer import to_text
from sgaproof.language.reader import declared_vectors, read
from sgaproof.language.symbol_table import SymbolTable
from sgaproof.language.sympy_terms import assumptions, from_sympy

# A formula knows the number pi as a variable between two bounds.
PI = variable("pi")
PI_BETWEEN = Fraction(103993, 33102), Fraction(104348, 33215)  # convergents, 10**-9 apart
PI_BOUNDS = (PI_BETWEEN[0] < PI) & (PI < PI_BETWEEN[1])


def makes_pi_a_variable(hypotheses: Iterable[Term]) -> bool:
    """Whether a hypothesis speaks of pi alone, as `0 < pi < 1` does."""
    return any(
        makes_pi_a_variable(h.args) if h.op == "and" else h.variables == {PI} for h in hypotheses
    )


@dataclass(frozen=True)
class Claim:
    """For all values of the variables, the hypotheses imply the claim."""

    claim: Term
    given: tuple[Term, ...] = ()
    vectors: tuple[str, ...] = ()

    def __str__(self) -> str:
        lines = [f"vectors {', '.join(self.vectors)}"] if self.vectors else []
        lines += [f"given   {to_text(hypothesis)}" for hypothesis in self.given]
        return "\n".join([*lines, f"claim   {to_text(self.claim)}"])


def read_claim(claim: Any, given: Any = (), vectors: Any = ()) -> Claim:
    """Read a `claim`, the hypotheses that it is `given` and its `vectors`, as `prove` does.

    What SymPy symbols assume of themselves joins the hypotheses, at the end.

    >>> print(read_claim("⟨a, b⟩ ≤ ε‖a‖² + ‖b‖²/(4ε)", given="ε > 0", vectors="a, b"))
    vectors a, b
    given   epsilon > 0
    claim   dot(a, b) <= epsilon*norm(a)**2 + norm(b)**2/(4*epsilon)
    """
    items = [claim, *(h for h in _several(given) if not isinstance(h, str) or h.strip())]
    names = declared_vectors(_several(vectors))
    try:
        return _read(items, names)
    except InputError:
        if (found := _as_typeset(items, names)) is None:
            raise
    return _read(*found)


def _as_typeset(
    items: list[Any], names: dict[str, Term]
) -> tuple[list[Any], dict[str, Term]] | None:
    """The items with their LaTeX read as a paper's, if that has gradients or iterates."""
    from sgaproof.language.inference.declared import in_a_claim  # few claims need it

    typeset = {at: x for at, x in enumerate(items) if isinstance(x, str) and is_latex(x)}
    if not typeset or (found := in_a_claim([*typeset.values()], names)) is None:
        return None
    terms = dict(zip(typeset, found[0], strict=True))
    used = {x.name: x for term in terms.values() for x in term.variables}
    if any(used[name] is not x for name, x in names.items() if name in used):
        return None
    # A vector x that is declared may occur only as x^k.
    kept = {name: x for name, x in names.items() if not any(y.startswith(f"{name}_") for y in used)}
    return [*(terms.get(at, x) for at, x in enumerate(items)), *found[1]], kept


def _read(items: list[Any], names: dict[str, Term]) -> Claim:
    read_as = {at: [_formula(x, names)] for at, x in enumerate(items) if not isinstance(x, str)}
    known = {v.name: v for [term] in read_as.values() for v in term.variables}
    texts = {at: item for at, item in enumerate(items) if isinstance(item, str)}
    hypotheses = []
    nodes = read(list(texts.values()), SymbolTable(names | known, in_proof=False), formulas)
    for at, (conditions, terms) in zip(texts, nodes, strict=True):
        if at and conditions:
            terms = [implies(*conditions, all_of(terms))]
        else:
            hypotheses += conditions
        read_as[at] = terms

    conclusion = all_of(read_as[0])
    hypotheses += [term for at in range(1, len(items)) for term in read_as[at]]
    assumed = assumptions([item for item in items if not isinstance(item, str | Term)], names)
    hypotheses += [fact for fact in assumed if fact not in hypotheses]

    used = sorted({v for term in [conclusion, *hypotheses] for v in term.variables}, key=by_order)
    spelled = sorted(v.name for v in used)
    if PI in used and PI.name not in known and not makes_pi_a_variable(hypotheses):
        hypotheses.append(PI_BOUNDS)
    if twins := [name for name, following in pairwise(spelled) if name == following]:
        raise InputError(f"two different variables are named {twins[0]}")
    if unused := [name for name in names if name not in spelled]:
        occurring = f"; the variables are {', '.join(spelled)}" if spelled else ""
        raise InputError(f"{unused[0]} is declared a vector but never occurs{occurring}")
    names = names | {v.name: v for v in used if v.sort == VECTOR}
    return Claim(conclusion, tuple(hypotheses), tuple(names))


def _several(items: Any) -> list[Any]:
    if items is None:
        return []
    if isinstance(items, set | frozenset):
        return sorted(items, key=str)
    single = isinstance(items, str | bytes) or not isinstance(items, Iterable)
    return [items] if single else list(items)


def _formula(item: Any, names: dict[str, Term]) -> Term:
    sympy = sys.modules.get("sympy")
    if isinstance(item, bool) or (sympy and (item is sympy.true or item is sympy.false)):
        raise InputError(
            f"this formula became {item} before it could be read: Python decides `==`, and SymPy "
            "decides what it can, unchecked. Pass it as text, or as Le(a, b, evaluate=False)"
        )
    if not isinstance(item, Term) and not (sympy and isinstance(item, sympy.Basic)):
        raise InputError(f"expected a formula as text or in SymPy, got {type(item).__name__}")
    term = item if isinstance(item, Term) else from_sympy(item, names)
    if term.sort != FORMULA:
        raise InputError(f"expected a comparison, such as x <= 1, got {term}")
    return term
