"""Terms as SymPy objects. Vectors and operators become matrices of a symbolic size."""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from copy import copy
from itertools import chain, count
from typing import Any

import sympy
from sympy import BlockMatrix, Identity, MatAdd, MatMul, MatrixExpr, ZeroMatrix
from sympy.matrices.expressions import MatrixSlice

from sgaproof.kernel.blocks import adjoint
from sgaproof.kernel.signature import BLOCK, COMPARISONS, FORMULA, OPERATOR, SCALARS, VECTOR
from sgaproof.kernel.terms import Term, open_binder, subterms, variable
from sgaproof.language import notation as forms
from sgaproof.language import sympy_objects as objects
from sgaproof.language.printer import to_latex
from sgaproof.language.sympy_objects import MatrixOperation, RealMatrix, SymmetricMatrix, applied
from sgaproof.semantics.operations import OPERATIONS, operands

_PLAIN = re.compile(r"\w+(\(\w+( [-+] \d+)?\))?")  # a name such as R_u or w(i - 1), and no formula


class _Misfit(Exception):
    """Two matrices do not fit together unless the halves of a vector are padded."""


def write(
    term: Term, names: Mapping[Term, str], notation: Mapping[str, str], halves: Sequence[Term]
) -> Any:
    """An identity is written in full, so that it multiplies out. Other formulas keep `names`."""

    def written(names: Mapping[Term, str]) -> Any:
        with suppress(_Misfit):
            return _Writer(term, names, notation, halves, padded=False).whole()
        return _Writer(term, names, notation, halves, padded=True).whole()

    taken = {x.name for x in term.variables}
    names = {part: n for part, n in names.items() if _PLAIN.fullmatch(n) and n not in taken}
    blocks = [part for part in subterms(term) if part.sort == BLOCK and part in names]
    if blocks and term.sort == FORMULA and not any(map(_is_defined, blocks)):
        full = written(_without_blocks(names))
        if full.doit() is sympy.true:
            return full
    return written(names)


def _without_blocks(names: Mapping[Term, str]) -> dict[Term, str]:
    return {part: name for part, name in names.items() if part.sort != BLOCK}


def _is_defined(part: Term) -> bool:
    """The left side of a definition is a row of one block."""
    return part.op == "row" and len(part.args) == 1


class _Writer:
    """Writes an operation by its method here, such as `_add`, or else by its record.

    A term takes the `halves` P v and Q v of a vector with 2M entries to be `padded` with M zeros.
    Leaving the zeros out, and cutting the identities in a block matrix down to M by M, keeps a
    true equation or order true.
    """

    def __init__(
        self,
        term: Term,
        names: Mapping[Term, str],
        notation: Mapping[str, str],
        halves: Sequence[Term],
        padded: bool,
    ) -> None:
        self.term, self.names, self.notation = term, names, notation
        self.taken = {x.name for x in term.variables}
        self.half = sympy.Symbol(self.unused("MN"))
        self.size = 2 * self.half if halves else self.half
        is_complex = not term.variables.isdisjoint(halves[:3])
        if halves and halves[3] in term.variables and term.sort in SCALARS and not is_complex:
            self.size = sympy.Symbol(halves[3].name) * self.half  # h = 1 gives the real formula
        self.halved = is_complex and not padded
        one, zero = Identity(self.half), ZeroMatrix(self.half, self.half)
        values = [BlockMatrix([[one, zero]]), BlockMatrix([[zero, one]]), one]
        if padded:
            tops = [one, zero], [zero, one], [one, zero]
            values = [BlockMatrix([top, [zero, zero]]) for top in tops]
        self.constants = dict(zip(halves, [*values, sympy.S(2)], strict=True)) if is_complex else {}
        self.written: dict[tuple[Term, bool], Any] = {}
        self.cut_down: set[Term] = set()
        self.unnamed = copy(self)
        self.unnamed.names, self.unnamed.written = _without_blocks(names), {}

    def whole(self) -> Any:
        value = self.write(self.term)
        # In a hypothesis, the smaller identity could assume less than the term does.
        premises = (t.args[0] for t in subterms(self.term) if t.op in ("implies", "not", "if"))
        if self.cut_down and not self.cut_down.isdisjoint(subterms(*premises)):
            raise _Misfit
        return self.with_named_slices(value).replace(
            lambda A: isinstance(A, MatMul) and any(isinstance(x, BlockMatrix) for x in A.args),
            lambda A: objects.BlockProduct(*A.args),
        )

    def with_named_slices(self, value: Any) -> Any:
        """Blocks with names, such as J_xx, are symbols if nothing else tells of their matrix."""
        slices = {
            A: (SymmetricMatrix if _is_symmetric(A) else RealMatrix)(self.names[part], *A.shape)
            for (part, _), A in self.written.items()
            if isinstance(A, MatrixSlice) and part.sort != BLOCK and part in self.names
        }
        renamed = value.xreplace(slices | {A.T: symbol.T for A, symbol in slices.items()})
        return value if renamed.has(*(A.parent for A in slices)) else renamed

    def unused(self, letters: str, *others: str) -> str:
        spellings = chain(letters, (f"{letters[0]}_{n}" for n in count(1)))
        return next(name for name in spellings if name not in self.taken and name not in others)

    def write(self, part: Term, conjugate: bool = False) -> Any:
        key = part, conjugate and part.sort == BLOCK
        if key not in self.written:
            named = part.sort == BLOCK and not self.names.keys().isdisjoint([part, adjoint(part)])
            self.written[key] = self.by_name(*key) if named else self.in_full(*key)
        return self.written[key]

    def by_name(self, part: Term, conjugate: bool) -> Any:
        """A named block matrix, or the adjoint of one. Its value hides no other name."""
        whole = part if part in self.names else adjoint(part)
        value = _matrix(self.unnamed.write(whole))
        # A name is not to hide a grid of blocks, or plain symbols, which SymPy takes to be complex.
        grid = isinstance(value, BlockMatrix) or part.variables <= self.constants.keys()
        if not _is_defined(part) and (grid or value.conjugate().has(sympy.conjugate)):
            return self.in_full(part, conjugate)
        name = self.names[whole]
        matrix = objects.named(name, to_latex(whole, self.notation, {whole: name}), value)
        matrix = matrix if whole is part else matrix.adjoint()
        return matrix.conjugate() if conjugate else matrix

    def in_full(self, part: Term, conjugate: bool) -> Any:
        if part in self.constants:
            return self.constants[part]
        if part.op == "lambda" and part in self.names:
            return sympy.Symbol(self.names[part])
        if part.op == "implies" and self.write(part.args[0]) is sympy.false:
            return sympy.true
        if part.op in forms.BINDING:
            return self.binding(part)
        if part.op in ("mul", "div", "neg"):
            return _scaled(self.factors(part, conjugate))
        if part.op == "imaginary":
            return -sympy.I if conjugate else sympy.I
        args = [self.write(arg, conjugate ^ (part.op == "adjoint")) for arg in part.args]
        value = getattr(self, "_" + part.op, self.by_record)(part, *args)
        if part.sort in (VECTOR, OPERATOR) and value.has(BlockMatrix):
            return sympy.block_collapse(self.split(value))  # so that P v is a half of v
        return value

    def factors(self, part: Term, conjugate: bool) -> list[Any]:
        """The factors of a product, all at once: SymPy multiplies out a number times a sum."""

        def inner(x: Term) -> list[Any]:
            further = x.op in ("mul", "div", "neg") and not (x.sort == BLOCK and x in self.names)
            return self.factors(x, conjugate) if further else [self.write(x, conjugate)]

        first, last = part.args[0], part.args[-1]
        if part.op == "mul":
            return [*inner(first), *inner(last)]
        return [*inner(first), sympy.S(-1) if part.op == "neg" else 1 / self.write(last)]

    def by_record(self, part: Term, *args: Any) -> Any:
        translation = OPERATIONS[part.op].sympy
        if not translation or any(arg.is_Matrix for arg in args):
            return self.operation(part, part.op, args)
        if callable(translation):
            return translation(sympy, *operands(part, [*args]))
        decided = part.variables and part.variables <= self.constants.keys()  # as h == 1 is
        options = {"evaluate": bool(decided)} if part.op in COMPARISONS else {}
        return getattr(sympy, translation)(*operands(part, [*args]), **options)

    def operation(self, part: Term, op: str, args: Sequence[Any]) -> Any:
        """What SymPy has no class for."""
        if op in forms.UNCONDITIONAL and part.args[-1].op == "trivial":
            op, args = f"{op} outright", args[:-1]
        if part.op == "expect" and args[0].is_Matrix:
            return applied(MatrixOperation, op, *args, *args[0].shape)
        if part.op not in ("norm", "opnorm", "finite", "known"):
            sides = [n for A in args if A.is_Matrix for n in A.shape if n != 1]
            _alike(*sides, *([] if op == "dot" else [self.size]))
        if part.sort in (VECTOR, OPERATOR):
            return applied(MatrixOperation, op, *args, *self.shape(part))
        return applied(objects.Statement if part.sort == FORMULA else objects.Operation, op, *args)

    def shape(self, part: Term) -> tuple[Any, Any]:
        return self.size, (self.size if part.sort == OPERATOR else sympy.S.One)

    def binding(self, part: Term) -> Any:
        binder = part if part.op in ("lambda", "forall", "exists") else part.args[0]
        sort, random = binder.data if binder.op in forms.BINDING else (binder.sort[0], False)
        name = self.unused(forms.BOUND_NAMES.get(sort, "fgh"), *(x.name for x in part.variables))
        x = variable(name, sort, random)
        body = open_binder(binder, x) if binder.op in forms.BINDING else binder(x)
        bound, inside, *others = map(self.write, [x, body, *part.args[1:]])
        if part.op == "limsup_le":
            limit = applied(objects.Operation, "limsup", bound, inside)
            return sympy.LessThan(limit, *others, evaluate=False)
        if part.op == "sum":
            others[1] -= 1
            if part.sort in SCALARS:
                return sympy.Sum(inside, (bound, *others))
        op = f"{part.op} random" if random and part.sort == FORMULA else part.op
        return self.operation(part, op, [bound, inside, *others])

    def split(self, A: Any) -> Any:
        """The same matrix, with each whole vector and operator in it cut into halves."""
        if isinstance(A, MatMul | MatAdd | sympy.Transpose):
            return A.func(*map(self.split, A.args)).doit(deep=False)
        if A == Identity(self.size):
            return BlockMatrix(sympy.BlockDiagMatrix(*[Identity(self.half)] * 2).blocks)
        if not isinstance(A, RealMatrix | MatrixOperation) or self.size not in A.shape:
            return A
        cuts = [(0, self.half), (self.half, self.size)]
        rows, columns = (cuts if n == self.size else [(0, n)] for n in A.shape)
        grid = [[MatrixSlice(A, r, c) for c in columns] for r in rows]
        if objects.is_hessian(A):
            grid[1][0] = grid[0][1].T
        return BlockMatrix(grid)

    def matched(self, *matrices: Any) -> list[Any]:
        """Beside a block matrix, the others are cut into blocks too."""
        cut = self.size != self.half and any(A.has(BlockMatrix) for A in matrices)
        return [self.split(_matrix(A)) if cut else _matrix(A) for A in matrices]

    def sides(self, *sides: Any) -> list[Any]:
        matrices = self.matched(*sides)
        shape = next((A.shape for A in matrices if not A.is_ZeroMatrix), matrices[0].shape)
        matrices = [ZeroMatrix(*shape) if A.is_ZeroMatrix else A for A in matrices]
        _alike(*(A.shape for A in matrices))
        return matrices

    def _number(self, part: Term) -> Any:
        return sympy.Rational(*part.data.as_integer_ratio())

    def _var(self, part: Term) -> Any:
        if part.sort in (VECTOR, OPERATOR):
            return RealMatrix(part.name, *self.shape(part))
        return sympy.Symbol(part.name)

    def _call(self, part: Term, function: Any, argument: Any) -> Any:
        heads = function.operands if part.args[0].op == "call" else [function]
        return self.operation(part, "call", [*heads, argument])

    def _null(self, part: Term) -> Any:
        return ZeroMatrix(self.size, 1)

    def _identity(self, part: Term) -> Any:
        return Identity(self.size)

    def _lift(self, part: Term, x: Any) -> Any:
        return x

    def _add(self, part: Term, *terms: Any) -> Any:
        if not any(x.is_Matrix for x in terms):
            return sympy.Add(*terms)
        total = MatAdd(*self.sides(*terms)).doit(deep=False)
        return sympy.block_collapse(total) if part.variables <= self.constants.keys() else total

    def _matmul(self, part: Term, A: Any, B: Any) -> Any:
        if not A.is_Matrix or not B.is_Matrix:
            return _scaled([A, B])
        if A.shape == (1, 1) and B.rows != 1:
            return _scaled([sympy.Trace(A), B])
        _alike(A.cols, B.rows)
        return MatMul(*self.matched(A, B)).doit(deep=False)

    def _outer(self, part: Term, x: Any, y: Any) -> Any:
        return self._matmul(part, x, y.T)

    def _transpose(self, part: Term, A: Any) -> Any:
        return A.T if A.is_Matrix else A

    _adjoint = _transpose  # its argument is already conjugated

    def _inverse(self, part: Term, A: Any) -> Any:
        _alike(*A.shape, self.size)
        return sympy.Inverse(A)

    def _trace(self, part: Term, A: Any) -> Any:
        _alike(*A.shape)
        return sympy.Trace(A).doit() if isinstance(A, Identity) else sympy.Trace(A)

    def _row(self, part: Term, *blocks: Any) -> Any:
        return _stacked([self.block(*pair) for pair in zip(part.args, blocks, strict=True)], True)

    def _column(self, part: Term, *blocks: Any) -> Any:
        return _stacked([self.block(*pair) for pair in zip(part.args, blocks, strict=True)], False)

    def block(self, part: Term, A: Any) -> Any:
        """One block of a row or a column."""
        factor, unit = _matrix(A).as_coeff_mmul()
        if not self.halved or unit.rows != self.size:
            return _matrix(A)
        if unit.doit() == Identity(self.size):
            self.cut_down.add(part)
            return _scaled([factor, Identity(self.half)])
        return ZeroMatrix(self.half, self.half) if A.is_ZeroMatrix and A.is_square else A

    def _eq(self, part: Term, a: Any, b: Any) -> Any:
        return self._block_eq(part, a, b) if a.is_Matrix else self.by_record(part, a, b)

    def _ne(self, part: Term, a: Any, b: Any) -> Any:
        return self._block_eq(part, a, b).negated if a.is_Matrix else self.by_record(part, a, b)

    def _block_eq(self, part: Term, A: Any, B: Any) -> Any:
        return objects.Equation(*self.sides(A, B))

    def _block_le(self, part: Term, A: Any, B: Any) -> Any:
        return applied(objects.Order, "block_le", *self.sides(A, B))

    def _spectrum(self, part: Term, A: Any, low: Any, high: Any) -> Any:
        below, above = (_scaled([c, Identity(self.size)]) for c in (low, high))
        return self._and(part, self._block_le(part, below, A), self._block_le(part, A, above))

    def _and(self, part: Term, *formulas: Any) -> Any:
        about_matrices = any(formula.has(MatrixExpr) for formula in formulas)
        return (objects.Conjunction if about_matrices else sympy.And)(*formulas)


def _is_symmetric(block: Any) -> bool:
    return objects.is_hessian(block.parent) and block.rowslice == block.colslice


def _alike(*sizes: Any) -> None:
    if len(set(sizes)) > 1:
        raise _Misfit


def _matrix(x: Any) -> Any:
    """A number as a matrix with one entry."""
    return x if x.is_Matrix else _scaled([x, Identity(1)])


def _scaled(factors: Sequence[Any]) -> Any:
    number = sympy.Mul(*(x for x in factors if not x.is_Matrix))
    matrices = [x for x in factors if x.is_Matrix]
    if number.is_number and [*map(type, matrices)] == [MatAdd]:
        return MatAdd(*(_scaled([number, A]) for A in matrices[0].args)).doit(deep=False)
    return MatMul(number, *matrices).doit(deep=False) if matrices else number


def _stacked(matrices: Sequence[Any], across: bool) -> Any:
    """Matrices side by side, or one under another, as one grid of blocks if their own line up."""
    if len(matrices) == 1:
        return matrices[0]
    _alike(*(A.rows if across else A.cols for A in matrices))
    grids = [A if isinstance(A, BlockMatrix) else BlockMatrix([[A]]) for A in matrices]
    if len({tuple(A.rowblocksizes if across else A.colblocksizes) for A in grids}) > 1:
        return BlockMatrix([[*matrices]] if across else [[A] for A in matrices])
    rows = [A.blocks.tolist() for A in grids]
    return BlockMatrix(
        [[*chain(*r)] for r in zip(*rows, strict=True)] if across else [*chain(*rows)]
    )
