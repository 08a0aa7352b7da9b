"""A `ComplexTransform` as text and as LaTeX. The complex derivatives are shown in w."""

from collections.abc import Callable
from itertools import count, product
from typing import Any

import sympy

WIDTH = 100  # of a line
MAX_NODES = 1500  # of a formula that is shown unasked
MAX_LISTED = 16  # the entries of a matrix that is too wide for a grid

_GRADIENTS = r"\left[\nabla_{w} J, \; (\nabla_{w^{*}} J)^{\top}\right]"
# Each attribute, with its heading in text and in LaTeX.
_MATRICES = {
    "real_gradient": ("real_gradient", r"\nabla_{v} J"),
    "gradient_in_w": ("complex_gradient", _GRADIENTS),
    "real_hessian": ("real_hessian", r"\nabla_{v}^{2} J"),
    "hessian_in_w": ("complex_hessian", r"\nabla_{w}^{2} J"),
}
_CLAIMS = {
    "real": ("J is real", r"J \text{ is real}"),
    "gradient": (
        "real_gradient*D.H/2 == complex_gradient",
        r"\tfrac{1}{2} [\nabla_{v} J] D^{*} = " + _GRADIENTS,
    ),
    "hessian": (
        "real_hessian == D.H*complex_hessian*D",
        r"\nabla_{v}^{2} J = D^{*} [\nabla_{w}^{2} J] D",
    ),
}
_VERDICTS = {True: "checked", False: "not decided"}


def text(t: Any) -> str:
    lines = [f"J = {t.J}" if _is_within(t.J, MAX_NODES) else "J is too long to show"]
    lines.append("where " + ", ".join(_coordinates(t, str, "I*", "...")))
    for name, (heading, _) in _MATRICES.items():
        lines += _matrix_lines(heading, getattr(t, name))
    lines += [f"{_VERDICTS[shown]}: {_CLAIMS[name][0]}" for name, shown in t.checks.items()]
    return "\n".join(lines)


def latex(t: Any, nodes: float) -> str:
    def typeset(x: Any) -> str:
        shown = _is_within(x, nodes)
        return str(sympy.latex(x, imaginary_unit="j")) if shown else r"\text{(too long to show)}"

    lines = [f"J = {typeset(t.J)}", r", \quad ".join(_coordinates(t, typeset, "j ", r"\dots"))]
    lines += [f"{sign} = {typeset(getattr(t, name))}" for name, (_, sign) in _MATRICES.items()]
    lines += [rf"\text{{{_VERDICTS[v]}: }} {_CLAIMS[name][1]}" for name, v in t.checks.items()]
    return "\\begin{aligned}\n& " + " \\\\\n& ".join(lines) + "\n\\end{aligned}"


def _is_within(x: Any, nodes: float) -> bool:
    return all(n < nodes for n, _ in zip(count(), sympy.preorder_traversal(x)))


def _coordinates(t: Any, show: Callable[[Any], str], j: str, dots: str) -> list[str]:
    each = [f"{show(w)} = {show(x)} + {j}{show(y)}" for w, x, y in zip(t.w, t.x, t.y, strict=True)]
    return each if len(each) <= 3 else [each[0], dots, each[-1]]


def _matrix_lines(name: str, A: Any) -> list[str]:
    """A grid if it fits, or else one entry to a line, or else only the size."""
    if _is_within(A, MAX_NODES):
        cells = [[str(entry) for entry in row] for row in A.tolist()]
        widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
        if sum(widths) + 2 * len(widths) + 2 <= WIDTH:
            return [f"{name} =", *(f"  [{', '.join(map(str.rjust, r, widths))}]" for r in cells)]
        if len(A) <= MAX_LISTED:
            places = product(range(A.rows), range(A.cols))
            return [f"{name}[{k}, {n}] = {cells[k][n]}" for k, n in places]
    return [f"{name} is {A.rows} by {A.cols}, and too long to show"]
