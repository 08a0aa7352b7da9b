"""Tidy a term that has had values put in, and leave it as it was written where it has not."""

from collections.abc import Collection
from contextlib import suppress
from fractions import Fraction
from functools import cache

from sgaproof import language
from sgaproof.errors import InputError, LimitError
from sgaproof.kernel.normal import normal, same
from sgaproof.kernel.signature import INT, LINEAR, SCALARS
from sgaproof.kernel.syntax import ZERO, add_up
from sgaproof.kernel.terms import Term, as_term, subterms

ONE = as_term(1)
SMALL = 200  # a term with more parts is not multiplied out in the hope that it shrinks


class Folding:
    """Gives each term a shorter one with the same normal form, which the kernel takes for it.

    The parts of the `written` terms are left alone. Each term that is put in `names` is kept whole.
    """

    def __init__(self, written: Collection[Term], step: Term | None) -> None:
        self.written, self.step, self.names = set(subterms(*written)), step, set[Term]()
        self.fold = cache(self._fold)

    def _fold(self, term: Term) -> Term:
        if term in self.written or not term.args:
            return term
        term = term.with_args(map(self.fold, term.args))
        if term.sort not in (INT, *LINEAR) or term in self.names:
            return term
        forms = [_without_units(term)]
        if self._is_small(term):
            with suppress(LimitError):
                if same(collected := language.tidy(term, self.step), term):
                    forms.append(collected)
        return min(forms, key=self._size)

    def cancelled(self, term: Term) -> Term | None:
        """A shorter form without common factors. It is the same only if those are not zero."""
        if term.op in ("mul", "div") and self._is_small(term):
            with suppress(InputError):
                short = language.tidy(language.cancel(term), self.step)
                return short if self._size(short) < self._size(term) else None
        return None

    def _is_small(self, term: Term) -> bool:
        return term.sort in SCALARS and not (term.random or term.loose) and self._size(term) < SMALL

    def _size(self, term: Term) -> int:
        """How many symbols and numbers it shows."""
        leaf = term in self.names or not term.args
        return 1 if leaf else sum(map(self._size, term.args))


def _is_zero(term: Term) -> bool:
    return term is ZERO.get(term.sort)


def _without_units(term: Term) -> Term:
    """One operation, without x + 0, 0*x, 1*x and their like."""
    if all(arg.op == "number" for arg in term.args) and term.op != "call":
        with suppress(LimitError):
            if (value := normal(term).constant()) is not None:
                return as_term(Fraction(int(value.p), int(value.q)))
    match term.op, term.args:
        case "add", parts:
            flat = (x for part in parts for x in (part.args if part.op == "add" else [part]))
            signed = (-as_term(-x.data) if x.op == "number" and x.data < 0 else x for x in flat)
            return add_up((x for x in signed if not _is_zero(x)), term.sort)
        case "mul" | "neg" | "dot" | "matmul", parts if any(map(_is_zero, parts)):
            return ZERO[term.sort]
        case "div", [x, _] if _is_zero(x):
            return x
        case "mul", [x, y] if x is ONE or y is ONE:
            return y if x is ONE else x
        case "mul", [x, y] if y.op == "number" and x.op != "number":
            return _without_units(y * x)
        case "mul", [x, y] if x.op == "number" and y.op == "mul" and y.args[0].op == "number":
            return _without_units(as_term(x.data * y.args[0].data) * y.args[1])
        case "mul", [x, y] if x.op == "number" and x.data < 0:
            return -_without_units(as_term(-x.data) * y)
        case "div", [x, y] if y is ONE:
            return x
        case "neg", [x] if x.op == "neg":
            return x.args[0]
    return term
