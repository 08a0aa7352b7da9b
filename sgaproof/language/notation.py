"""How each operation is written. One that is missing here prints as `name(arguments)`."""

import re
from enum import IntEnum
from typing import NamedTuple

from sgaproof.kernel.signature import FIELD, INT, OPERATOR, REAL, VECTOR, Sort
from sgaproof.kernel.terms import Term

# The letters for bound variables, by which the reader knows their sorts.
BOUND_NAMES: dict[Sort, str] = {
    INT: "kjinml",
    REAL: "trzy",
    VECTOR: "xyzuv",
    OPERATOR: "ABC",
    FIELD: "FG",
}


class Level(IntEnum):
    """How tightly a printed term holds together; a looser one needs brackets inside a tighter."""

    CLAUSE = 0
    OR = 1
    AND = 2
    NOT = 3
    RELATION = 4
    SUM = 5
    SIGNED = 6  # one product, after a minus sign
    PRODUCT = 7
    POWER = 8
    ATOM = 9


class Form(NamedTuple):
    """In a format, #1 is the first argument and #* all of them.

    In LaTeX, #l and #r stand before a bracket that grows with what it holds.
    """

    text: str
    latex: str
    level: Level = Level.ATOM
    arguments: Level = Level.CLAUSE  # what an argument needs to go without brackets


def _relation(text: str, latex: str) -> Form:
    return Form(text, latex, Level.RELATION, Level.SUM)


def _remark(text: str, latex: str) -> Form:
    return Form(text, latex, Level.NOT, Level.RELATION)


FORMS = {
    "abs": Form("abs(#1)", r"#l\lvert #1 #r\rvert"),
    "min": Form("min(#*)", r"\min#l\{#*#r\}"),
    "max": Form("max(#*)", r"\max#l\{#*#r\}"),
    "exp": Form("exp(#1)", r"\exp#l(#1#r)"),
    "log": Form("log(#1)", r"\log#l(#1#r)"),
    "ceil": Form("ceil(#1)", r"#l\lceil #1 #r\rceil"),
    "if": Form("#2 if #1 else #3", r"#2 \text{ if } #1, \text{ else } #3", Level.CLAUSE, Level.OR),
    "null": Form("0", "0"),
    "norm": Form("norm(#1)", r"#l\lVert #1 #r\rVert"),
    "opnorm": Form("norm(#1)", r"#l\lVert #1 #r\rVert"),
    "dot": Form("dot(#*)", r"#l\langle #* #r\rangle"),
    "gram": Form("gram(#*)", r"\det\operatorname{Gram}#l(#*#r)"),
    "identity": Form("I", "I"),
    "outer": Form("#1*#2^T", "", Level.PRODUCT, Level.ATOM),
    "transpose": Form("#1^T", r"#1^{\top}", Level.POWER, Level.ATOM),
    "inverse": Form("#1**-1", r"#1^{-1}", Level.POWER, Level.ATOM),
    "trace": Form("trace(#1)", r"\operatorname{Tr}#l(#1#r)"),
    "spectrum": Form("#2*I <= #1 <= #3*I", r"#2 I \preceq #1 \preceq #3 I", Level.RELATION),
    "imaginary": Form("j", "j"),
    "row": Form("row(#*)", r"\operatorname{row}#l\{#*#r\}"),
    "column": Form("col(#*)", r"\operatorname{col}#l\{#*#r\}"),
    "adjoint": Form("#1^H", r"#1^{*}", Level.POWER, Level.ATOM),
    "block_eq": _relation("#1 == #2", "#1 = #2"),
    "block_le": _relation("#1 <= #2", r"#1 \preceq #2"),
    "not": Form("not #1", r"\lnot #1", Level.NOT, Level.ATOM),
    "implies": Form("#1 implies #2", r"#1 \implies #2", Level.CLAUSE, Level.OR),
    "always": _remark("#1 almost surely", r"#1 \text{ almost surely}"),
    "trivial": Form("trivial", r"\{\emptyset, \Omega\}"),
    "join": Form("sigma(#*)", r"\sigma#l(#*#r)"),
    "coarser": _relation("#1 is coarser than #2", r"#1 \subseteq #2"),
    "expect": Form("E[#1 | #2]", r"\mathbb{E}#l[#1 \mid #2#r]"),
    "finite": Form(
        "E[abs(#1) | #2] < oo",
        r"\mathbb{E}#l[#l\lvert #1 #r\rvert \mid #2#r] < \infty",
        Level.RELATION,
    ),
    "known": _remark("#1 is known given #2", r"#1 \text{ is } #2\text{-measurable}"),
    "independent": _remark("#1 is independent of #2 given #3", r"#1 \perp #2 \mid #3"),
    "grad": Form("grad(#1)", r"\nabla #1", arguments=Level.ATOM),
    "hessian": Form("hessian(#1)", r"\nabla^{2} #1", arguments=Level.ATOM),
    "mean_hessian": Form("mean_hessian(#*)", r"\overline{\nabla^{2} #1}#l(#2, #3#r)"),
    "slope": _relation("#1'(#2) == #3", r"#1'#l(#2#r) = #3"),
    "differentiable": _remark("#1 is differentiable", r"#1 \text{ is differentiable}"),
    "twice_differentiable": _remark(
        "#1 is twice differentiable", r"#1 \text{ is twice differentiable}"
    ),
}

EQUIVALENCE = Form("", r"#1 \iff #2", Level.CLAUSE)

# The same operations when their last argument is the trivial sigma-field.
UNCONDITIONAL = {
    "expect": Form("E[#1]", r"\mathbb{E}#l[#1#r]"),
    "finite": Form("E[abs(#1)] < oo", r"\mathbb{E}#l\lvert #1 #r\rvert < \infty", Level.RELATION),
    "known": _remark("#1 is constant", r"#1 \text{ is deterministic}"),
    "independent": _remark("#1 is independent of #2", r"#1 \perp #2"),
}

# That the mean of a norm or a square is finite: given a sigma-field, and outright.
SIZE_IS_FINITE = (
    Form("E[#1 | #2] < oo", r"\mathbb{E}#l[#1 \mid #2#r] < \infty", Level.RELATION),
    Form("E[#1] < oo", r"\mathbb{E}#l[#1#r] < \infty", Level.RELATION),
)

# Operations whose first argument is a function or a quantifier's body: #0 is the bound variable.
BINDING = {
    "lambda": Form("#0 -> #1", r"#0 \mapsto #1", Level.CLAUSE),
    "forall": Form("for all #0: #1", r"\forall #0\colon #1", Level.CLAUSE),
    "exists": Form("for some #0: #1", r"\exists #0\colon #1", Level.CLAUSE),
    "sum": Form("sum(#1 for #2 <= #0 <= #3)", r"\sum_{#0=#2}^{#3} #1", Level.SUM, Level.PRODUCT),
    "tends_to": _relation("#1 -> #2 as #0 -> oo", r"\lim_{#0\to\infty} #1 = #2"),
    "limsup_le": Form(
        "limsup_#0 #1 <= #2", r"\limsup_{#0\to\infty} #1 \le #2", Level.RELATION, Level.SUM
    ),
    "summable": Form(
        "sum_#0 #1 converges", r"\sum_{#0} #1 \text{ converges}", Level.NOT, Level.PRODUCT
    ),
    "converges": _remark("#1 converges as #0 -> oo", r"#1 \text{ converges as } #0\to\infty"),
}
DIVERGENT = Form("sum_#0 #1 diverges", r"\sum_{#0} #1 \text{ diverges}", Level.NOT, Level.PRODUCT)


def is_size(term: Term) -> bool:
    """Whether a term is a norm or an even power, which needs no absolute value."""
    if term.op == "pow":
        return term.data % 2 == 0 or is_size(term.args[0])
    return term.op in ("norm", "opnorm", "abs")


def indexed(latex: str) -> str:
    """The format of a sequence that has its index as its last subscript."""
    merged = re.sub(r"_\{([^{}]*)\}$", r"_{\1,#1}", latex)
    return merged if "#" in merged else f"{{{latex}}}_{{#1}}" if "_" in latex else latex + "_{#1}"


def without_arguments(latex: str) -> str:
    """How a function is written by itself."""
    return re.sub(r"_\{#1\}|_#1|\(#1\)", "", latex).replace("#1", r"\cdot")


# Each comparison in text and LaTeX, read forwards and backwards.
RELATIONS = {
    "lt": (("<", "<"), (">", ">")),
    "le": (("<=", r"\le"), (">=", r"\ge")),
    "eq": (("==", "="), ("==", "=")),
    "ne": (("!=", r"\ne"), ("!=", r"\ne")),
}
