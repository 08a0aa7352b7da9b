"""SymPy classes for what SymPy lacks: real matrices, means, norms, quantifiers and matrix orders.

Each is a subclass of the SymPy class that it is most like. This module imports SymPy, so import it
only when it is needed.
"""

import re
from functools import lru_cache, reduce
from operator import add, mul
from typing import Any

import sympy
from sympy import BlockMatrix, ImmutableMatrix, MatrixExpr, MatrixSymbol, ZeroMatrix
from sympy.core.function import AppliedUndef
from sympy.core.symbol import Str
from sympy.logic.boolalg import Boolean
from sympy.matrices.expressions.matexpr import MatrixElement
from sympy.printing.precedence import PRECEDENCE
from sympy.printing.pretty.stringpict import prettyForm

from sgaproof.language import notation
from sgaproof.semantics.operations import Form, Level

FORMS = notation.FORMS | notation.BINDING
FORMS |= {f"{op} outright": form for op, form in notation.UNCONDITIONAL.items()}
FORMS |= {
    "call": Form("#1(#+)", r"#1#l(#+#r)"),
    "limsup": Form("limsup_#0 #1", r"\limsup_{#0\to\infty} #1", Level.SUM, Level.PRODUCT),
    "forall random": Form("for all random #0: #1", r"\forall \text{ random } #0\colon #1"),
    "exists random": Form("for some random #0: #1", r"\exists \text{ random } #0\colon #1"),
}


class _Printed(sympy.Basic):  # type: ignore[misc]
    """`subs` finds it by the text that it prints as."""

    def _eval_subs(self, old: Any, new: Any) -> Any:
        if isinstance(old, sympy.Symbol | MatrixSymbol | AppliedUndef) and str(old) == str(self):
            return ZeroMatrix(*self.shape) if self.is_Matrix and new == 0 else new
        return None

    def _pretty(self, printer: Any) -> Any:
        return prettyForm(str(self))


class RealEntry(MatrixElement):  # type: ignore[misc]
    """An entry of a real matrix."""

    is_real = True

    def __new__(cls, matrix: Any, row: Any, column: Any) -> Any:
        if not isinstance(matrix, RealMatrix | MatrixOperation):  # it has been given a value
            return MatrixElement(matrix, row, column)
        symmetric = isinstance(matrix, SymmetricMatrix) or is_hessian(matrix)
        if symmetric and sympy.S(row - column).is_positive:
            row, column = column, row
        return super().__new__(cls, matrix, row, column)


class RealMatrix(_Printed, MatrixSymbol):  # type: ignore[misc]
    """A matrix symbol with real entries. Its size counts among the free symbols."""

    @property
    def free_symbols(self) -> set[Any]:
        return {self, *sympy.Tuple(*self.shape).free_symbols}

    def _entry(self, row: Any, column: Any, **_: Any) -> Any:
        return RealEntry(self, row, column)

    def _eval_adjoint(self) -> Any:
        return self.T

    def _eval_conjugate(self) -> Any:
        return self

    def _pretty(self, printer: Any) -> Any:
        return printer._print_MatrixSymbol(self)


class SymmetricMatrix(RealMatrix):
    """A real matrix symbol that is its own transpose."""

    def _eval_transpose(self) -> Any:
        return self


class Named(_Printed, MatrixExpr):  # type: ignore[misc]
    """A matrix that prints as its name, in text and in LaTeX. Its entries are its value's."""

    @property
    def value(self) -> Any:
        return self.args[2]

    @property
    def shape(self) -> Any:
        return self.value.shape

    def _entry(self, row: Any, column: Any, **options: Any) -> Any:
        return self.value._entry(row, column, **options)

    def doit(self, **hints: Any) -> Any:
        """The name stays, unless it hides blocks that are to be multiplied."""
        return self.value.doit(**hints) if isinstance(self.value, BlockMatrix) else self

    def _eval_subs(self, old: Any, new: Any) -> Any:
        # The name w(i) would be wrong once i has a value.
        if old in self.value.free_symbols and str(old) in re.split(r"[\W_]+", str(self))[1:]:
            return self.value._subs(old, new)
        return super()._eval_subs(old, new)

    def _eval_simplify(self, **_: Any) -> Any:
        return self

    def _sympystr(self, printer: Any) -> str:
        return str(self.args[0].name)

    def _latex(self, printer: Any) -> str:
        return str(self.args[1].name)


class BlockProduct(sympy.MatMul):  # type: ignore[misc]
    """A product of block matrices. SymPy's own is slow by entries, and leaves `(j I)**2` as is."""

    def doit(self, **_: Any) -> Any:
        return collapsed(self)

    def _entry(self, row: Any, column: Any, **options: Any) -> Any:
        if _is_sized(self) and all(sympy.S(n).is_Integer for n in (row, column)):
            return explicit(self)[row, column]
        return super()._entry(row, column, **options)


class _Applied(_Printed):
    """An operation, by its name, at some operands. One that binds a variable has that first."""

    @property
    def op(self) -> str:
        return str(self.args[0].name)

    @property
    def operands(self) -> Any:
        return self.args[1:]

    @property
    def bound_symbols(self) -> list[Any]:
        return [self.operands[0]] if "#0" in FORMS[self.op].text else []

    @property
    def free_symbols(self) -> set[Any]:
        return {x for arg in self.args for x in arg.free_symbols} - {*self.bound_symbols}

    def _eval_subs(self, old: Any, new: Any) -> Any:
        if any(str(old) == str(x) for x in self.bound_symbols):
            return self
        if self.op == "call" and old == self.operands[0]:  # a function is given its value
            if isinstance(new, sympy.Lambda):
                return new(*self.operands[1:])
            if not new.is_Symbol and not self.is_Matrix:
                return new
        return super()._eval_subs(old, new)

    def _eval_derivative(self, x: Any) -> Any:
        return None if x in self.free_symbols else self * 0

    def _filled(self, printer: Any, template: str) -> str:
        level = FORMS[self.op].arguments
        tight = PRECEDENCE["Pow" if level > Level.PRODUCT else "Add"] * (level >= Level.PRODUCT)
        shown = [printer.parenthesize(x, tight, strict=not tight) for x in self.operands]
        values = {"*": ", ".join(shown), "+": ", ".join(shown[1:]), "l": r"\left", "r": r"\right"}
        values |= {str(n): x for n, x in enumerate(shown, 0 if self.bound_symbols else 1)}
        return re.sub(r"#([\d*+lr])", lambda found: values[found[1]], template)

    def _sympystr(self, printer: Any) -> str:
        return self._filled(printer, FORMS[self.op].text)

    def _latex(self, printer: Any, exp: str = "") -> str:
        latex = self._filled(printer, FORMS[self.op].latex)
        return f"{{{latex}}}^{{{exp}}}" if exp else latex


class Operation(_Applied, sympy.Expr):  # type: ignore[misc]
    """A number such as `norm(x)`, `E[X]` or `mu(i)`; also a function or a sigma-field."""

    is_commutative = True

    @property
    def precedence(self) -> int:
        return int(PRECEDENCE["Func" if FORMS[self.op].level == Level.ATOM else "Add"])

    def _eval_is_real(self) -> bool | None:
        return self.operands[0].is_real if _is_mean(self) else True

    def _eval_is_extended_nonnegative(self) -> bool | None:
        inherited = _is_mean(self) and self.operands[0].is_extended_nonnegative
        return True if inherited or self.op in ("norm", "opnorm") else None

    def _eval_conjugate(self) -> Any:
        first, *others = self.operands
        return self.func(self.args[0], first.conjugate(), *others) if _is_mean(self) else self

    def doit(self, **hints: Any) -> Any:
        """Write out a norm or an inner product whose size is a number."""
        done = super().doit(**hints)
        first, last = done.operands[:1], done.operands[-1:]
        if _is_mean(done) and first[0].is_number:
            return first[0]
        if done.op not in ("norm", "opnorm", "dot") or not _is_sized(first[0]):
            return done
        A, B = explicit(*first), explicit(*last)
        if done.op == "opnorm":
            return done if A.free_symbols else A.norm(2)
        return A.dot(B) if done.op == "dot" else A.norm()


class MatrixOperation(_Applied, MatrixExpr):  # type: ignore[misc]
    """A vector or a matrix such as `grad(J)(w)` or `E[X]`. Its shape comes last."""

    @property
    def operands(self) -> Any:
        return self.args[1:-2]

    @property
    def shape(self) -> Any:
        return self.args[-2:]

    def _entry(self, row: Any, column: Any, **options: Any) -> Any:
        if _is_mean(self):
            first, *others = self.operands
            return Operation(self.args[0], first._entry(row, column, **options), *others)
        return RealEntry(self, row, column)

    def _eval_adjoint(self) -> Any:
        return super()._eval_adjoint() if _is_mean(self) else self.T

    def _eval_conjugate(self) -> Any:
        return super()._eval_conjugate() if _is_mean(self) else self

    def _eval_simplify(self, **_: Any) -> Any:
        return self


class _Formula(sympy.Basic):  # type: ignore[misc]
    def as_explicit(self) -> Any:
        """The same, with both sides of each relation between matrices multiplied out."""
        if isinstance(self, Equation | Order):
            return self.func(*self.args[:-2], explicit(self.lhs), explicit(self.rhs))
        return self.xreplace({part: part.as_explicit() for part in self.atoms(Equation, Order)})

    def _eval_simplify(self, **_: Any) -> Any:
        return self.doit()


class Statement(_Applied, _Formula, Boolean):  # type: ignore[misc]
    """A formula such as `for all x: ...`, which SymPy carries along and does not decide."""

    precedence = PRECEDENCE["Lambda"]


class Conjunction(_Formula, sympy.And):  # type: ignore[misc]
    """Formulas about matrices that all hold."""


class Order(Statement):
    """`lhs <= rhs`, which says that `rhs - lhs` is Hermitian and positive semidefinite."""

    precedence = PRECEDENCE["Relational"]
    lhs = property(lambda self: self.args[1])
    rhs = property(lambda self: self.args[2])

    def doit(self, **hints: Any) -> Any:
        """Decide it, if its entries are numbers."""
        if _is_sized(self.lhs) and not (gap := explicit(self.rhs - self.lhs)).free_symbols:
            holds = gap.is_hermitian and gap.is_positive_semidefinite
            return self if holds is None else sympy.S(holds)
        return super().doit(**hints)


class Equation(_Formula, sympy.Equality):  # type: ignore[misc]
    """An equation between matrices. It keeps its two sides until `doit` decides it."""

    def __new__(cls, lhs: Any, rhs: Any, **_: Any) -> Any:
        return super().__new__(cls, lhs, rhs, evaluate=False)

    @property
    def canonical(self) -> Any:
        return self

    @property
    def negated(self) -> Any:
        return sympy.Ne(*self.args, evaluate=False)

    def doit(self, **_: Any) -> Any:
        """Multiply both sides out. It is true if they are then equal, whatever the symbols are."""
        sized = all(map(_is_sized, self.args))
        opened = (side.replace(Named, lambda name, latex, value: value) for side in self.args)
        lhs, rhs = map(explicit if sized else collapsed, opened)
        gap = (lhs - rhs).expand() if sized else collapsed(lhs - rhs)
        parts = [*gap] if sized else [*gap.blocks] if isinstance(gap, BlockMatrix) else [gap]
        if all(part == 0 or getattr(part, "is_ZeroMatrix", False) for part in parts):
            return sympy.true
        if any(part.is_number and part.is_zero is False for part in parts):
            return sympy.false
        return Equation(lhs, rhs)

    def __bool__(self) -> bool:
        verdict = self.doit()
        return bool(super().__bool__() if isinstance(verdict, Equation) else verdict)


def applied(kind: type, op: str, *operands: Any) -> Any:
    return kind(Str(op), *operands)


def named(name: str, latex: str, value: Any) -> Any:
    return Named(Str(name), Str(latex), value)


def is_hessian(A: Any) -> bool:
    """Whether a matrix is the Hessian of a cost at a point, and so symmetric."""
    function = A.operands[0] if isinstance(A, MatrixOperation) and A.op == "call" else None
    return isinstance(function, Operation) and function.op == "hessian"


def _is_mean(node: _Applied) -> bool:
    return node.op.startswith("expect")


def _is_sized(A: Any) -> bool:
    return all(sympy.S(n).is_Integer for part in A.atoms(MatrixExpr) for n in part.shape)


@lru_cache(maxsize=32)
def explicit(A: Any) -> Any:
    """A matrix whose size is a number, multiplied out entry by entry."""

    def entries(A: Any) -> Any:
        match A:
            case Named():
                return entries(A.value)
            case sympy.MatMul() | sympy.MatAdd():
                return reduce(mul if A.is_MatMul else add, map(entries, A.args))
            case BlockMatrix():
                rows = (ImmutableMatrix.hstack(*map(entries, row)) for row in A.blocks.tolist())
                return ImmutableMatrix.vstack(*rows)
            case sympy.Transpose():
                return entries(A.arg).T
            case sympy.Adjoint():
                return entries(A.arg).H
            case MatrixExpr():
                return A.as_explicit()
        return A.doit().replace(sympy.Trace, lambda B: explicit(B).trace())

    if not _is_sized(A):
        raise ValueError("the size is a symbol; give it a number first, as by subs('M', 3)")
    return entries(A).expand()


def collapsed(A: Any) -> Any:
    """A matrix of any size, multiplied out block by block."""

    def squared(base: Any, n: Any) -> Any:
        factor, matrix = base.as_coeff_mmul()
        return factor**n * matrix.doit() ** n

    def expanded(block: Any) -> Any:
        return block.replace(sympy.MatPow, squared).expand().doit()

    whole = sympy.block_collapse(A.replace(BlockProduct, sympy.MatMul).doit())
    if not isinstance(whole, BlockMatrix):
        return expanded(whole)
    return BlockMatrix([[*map(expanded, row)] for row in whole.blocks.tolist()])
