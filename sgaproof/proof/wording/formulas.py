"""Formulas as an author sets them: short ones in the line, and the others in one display."""

import re
from collections.abc import Iterator, Sequence

from sgaproof.kernel.signature import INT
from sgaproof.kernel.syntax import TRIVIAL, E, coarser
from sgaproof.kernel.terms import Term
from sgaproof.language import latex_width, tidy
from sgaproof.language.notation import is_size
from sgaproof.proof.statements.conditions import chained, tightest
from sgaproof.proof.wording.facts import Fact
from sgaproof.proof.wording.layout import displayed
from sgaproof.proof.wording.vocabulary import Vocabulary
from sgaproof.semantics.coordinates import conjuncts

IN_LINE = 0.62  # of the width: a formula that takes more than this is displayed
TALL = ("sum", "limsup_le", "column", "if")
_WHOLE = re.compile(r"(?:^|(?<=\\preceq ))([01])(?:\\,| \\cdot) I(?= \\preceq|$)")  # 0 I and 1 I
CLAUSES = ("or", "implies", "exists", "forall")  # these need brackets among other formulas


def formulas(words: Vocabulary, terms: Sequence[Term], prominent: bool = False) -> list[str]:
    """Each of some formulas in the line, or all in one display. `prominent` ones are displayed."""
    terms = chained(tightest([*conjuncts(terms)])) if terms[1:] else terms
    tall = any(part.op in TALL for term in terms for part in _visible(words, term))
    in_line, apart = ([*_each(words, terms, short)] for short in (True, False))
    return set_out(words.width, in_line, apart, prominent or tall)


def set_out(width: float, in_line: list[str], apart: list[str], prominent: bool) -> list[str]:
    """Choose between two forms of some formulas."""
    widths = [*map(latex_width, in_line)]
    prominent |= any(r"\Big" in latex for latex in in_line)
    if apart and (prominent or max(widths) > IN_LINE * width or sum(widths) > width):
        return [displayed(apart, width)]
    return [f"${latex}$" for latex in in_line]


def _visible(words: Vocabulary, term: Term) -> Iterator[Term]:
    if term not in words.names:
        yield term
        yield from (part for arg in term.args for part in _visible(words, arg))


def _each(words: Vocabulary, terms: Sequence[Term], in_line: bool) -> Iterator[str]:
    """The formulas, with two inclusions of sigma-fields as one equation or one chain."""
    rest = [*terms]
    while rest:
        first = rest.pop(0)
        latex = formula(words, first, in_line)
        if first.op in CLAUSES and (in_line or terms[1:]) and _variable_of(first) is None:
            latex = rf"\bigl({latex}\bigr)"
        if first.op == "coarser" and rest and rest[0].op == "coarser":
            if rest[0] is coarser(*first.args[::-1]):
                latex = " = ".join(map(words.latex, rest.pop(0).args[::-1]))
            elif rest[0].args[0] is first.args[1]:
                latex += rf" \subseteq {words.latex(rest.pop(0).args[1])}"
        yield latex


def formula(words: Vocabulary, term: Term, in_line: bool = False) -> str:
    """One formula in math mode, in the usual form if the printer's is not that."""
    if (x := _variable_of(term)) is not None:
        values = ", ".join(words.latex(case.args[1]) for case in term.args)
        return rf"{words.latex(x)} \in \{{{values}\}}"
    if term.op == "finite" and term.args[1] is TRIVIAL and is_size(term.args[0]):
        return rf"{words.latex(E(term.args[0]), in_line=in_line)} < \infty"
    if term.op == "limsup_le" and (lower := _lower_limit(words, term)):
        return lower
    if term.op == "le" and all(side.op == "pow" and side.data == 2 for side in term.args):
        size, bound = (side.args[0] for side in term.args)
        term = size <= bound if is_size(size) and bound.op == "number" and bound.data > 0 else term
    elif term.op == "eq" and term.args[1].op == "if" and term.args[1] not in words.names:
        return f"{words.latex(term.args[0])} = {value(words, term.args[1])}"
    latex = words.latex(term, in_line=in_line)
    return _WHOLE.sub(lambda found: "0I"[int(found[1])], latex) if term.op == "spectrum" else latex


def _lower_limit(words: Vocabulary, term: Term) -> str:
    """liminf u >= c, for limsup -u <= -c; else ""."""
    k, (sequence, bound) = words.split.variable(INT, Fact(term)), term.args
    if (member := sequence(k)).op != "neg" or member in words.names or bound in words.names:
        return ""
    [member], least = member.args, bound.args[0] if bound.op == "neg" else tidy(-bound)
    shown = words.latex(member)
    shown = rf"\bigl({shown}\bigr)" if member.op in ("add", "neg", "if") else shown
    return rf"\liminf_{{{words.latex(k)}\to\infty}} {shown} \ge {words.latex(least)}"


def _variable_of(formula: Term) -> Term | None:
    """The x of a formula x == a or x == b."""
    cases = formula.args if formula.op == "or" else ()
    lefts = {case.args[0] if case.op == "eq" else None for case in cases}
    return lefts.pop() if len(lefts) == 1 else None


def value(words: Vocabulary, term: Term, in_line: bool = False) -> str:
    """The right side of a definition, which may have cases."""
    if term.op == "if":
        condition, first, second = (words.latex(x, in_line=True) for x in term.args)
        widest = max(latex_width(first), latex_width(second)) + max(latex_width(condition), 4)
        if widest <= words.width - 10 and "if" not in (x.op for x in term.args):
            cases = rf"{first} & \text{{if }} {condition}, \\ {second} & \text{{otherwise}}"
            return rf"\begin{{cases}} {cases} \end{{cases}}"
        return rf"\bigl({words.latex(term, expand=True)}\bigr)"
    return words.latex(term, expand=True, in_line=in_line)
