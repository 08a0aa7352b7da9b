"""The notation of the operations' records, and the shorter forms that special cases take."""

import re

from sgaproof.kernel.expectation import NORMS
from sgaproof.kernel.signature import FIELD, INT, OPERATOR, REAL, VECTOR, Sort
from sgaproof.kernel.syntax import TRIVIAL, E, if_else
from sgaproof.kernel.terms import Term, as_term, make
from sgaproof.semantics.operations import ARITHMETIC, OPERATIONS, Form, Level, remark

# The letters for bound variables, by which the reader knows their sorts.
BOUND_NAMES: dict[Sort, str] = {INT: "kjinml", VECTOR: "xyzuv", REAL: "trzy"}
BOUND_NAMES |= {OPERATOR: "ABC", FIELD: "FG"}

_NOTATION = {op: record.notation for op, record in OPERATIONS.items() if record.notation}
FORMS = {op: form for op, form in _NOTATION.items() if "#0" not in form.text}
# Operations whose first argument is a function or a quantifier's body.
BINDING = {op: form for op, form in _NOTATION.items() if "#0" in form.text}
# Those that LaTeX writes as a function's name before a round bracket, such as exp.
CALLED = frozenset(op for op in ARITHMETIC if op in FORMS and FORMS[op].latex.endswith("#r)"))

# Each comparison in text and LaTeX, read forwards and backwards.
RELATIONS = {
    "lt": (("<", "<"), (">", ">")),
    "le": (("<=", r"\le"), (">=", r"\ge")),
    "eq": (("==", "="), ("==", "=")),
    "ne": (("!=", r"\ne"), ("!=", r"\ne")),
}
EQUIVALENCE = Form("", r"#1 \iff #2", Level.CLAUSE)

# The same operations when their last argument is the trivial sigma-field.
UNCONDITIONAL = {
    "expect": Form("E[#1]", r"\mathbb{E}#l[#1#r]"),
    "finite": Form("E[abs(#1)] < oo", r"\mathbb{E}#l\lvert #1 #r\rvert < \infty", Level.RELATION),
    "known": remark("#1 is constant", r"#1 \text{ is deterministic}"),
    "independent": remark("#1 is independent of #2", r"#1 \perp #2"),
}

# That the mean of a norm or a square is finite: given a sigma-field, and outright.
SIZE_IS_FINITE = (
    Form("E[#1 | #2] < oo", r"\mathbb{E}#l[#1 \mid #2#r] < \infty", Level.RELATION),
    Form("E[#1] < oo", r"\mathbb{E}#l[#1#r] < \infty", Level.RELATION),
)

REMAINDER = Form("mod(#*)", r"\operatorname{mod}#l(#*#r)")
# The mean of an indicator, likewise.
PROBABILITY = (
    Form("Pr[#1 | #2]", r"\mathbb{P}#l(#1 \mid #2#r)"),
    Form("Pr[#1]", r"\mathbb{P}#l(#1#r)"),
)

DIVERGENT = Form("sum_#0 #1 diverges", r"\sum_{#0} #1 \text{ diverges}", Level.NOT, Level.PRODUCT)


def is_sequence(term: Term | None) -> bool:
    return term is not None and isinstance(term.sort, tuple) and term.sort[0] == INT


def probability(event: Term, given: Term = TRIVIAL) -> Term:
    """The probability of an event is the mean of its indicator."""
    return E(if_else(event, 1, 0), given)


def event_of(term: Term) -> Term | None:
    """The event, if a term is a probability."""
    if term.op == "expect" and term.args[0].op == "if":
        event, *values = term.args[0].args
        return event if values == [as_term(1), as_term(0)] else None
    return None


def is_size(term: Term) -> bool:
    """Whether a term is a norm or an even power, which needs no absolute value."""
    if term.op == "pow":
        return term.data % 2 == 0 or is_size(term.args[0])
    return term.op in NORMS


def remainder(a: Term, b: Term) -> Term:
    """`mod(a, b)`, which is a - b*floor(a/b)."""
    return make("add", [a, -(b * make("floor", [a / b]))])


def division_in(term: Term) -> tuple[Term, ...]:
    """The a and b of a term `mod(a, b)`; nothing for any other term."""
    last = term
    for op in ("add", "neg", "mul", "floor"):
        if last.op != op:
            return ()
        last = last.args[-1]
    return last.args if last.op == "div" and remainder(*last.args) is term else ()


def indexed(latex: str) -> str:
    """The format of a sequence that has its index as its last subscript."""
    merged = re.sub(r"_\{([^{}]*)\}$", r"_{\1,#1}", latex)
    return merged if "#" in merged else f"{{{latex}}}_{{#1}}" if "_" in latex else latex + "_{#1}"


def without_arguments(latex: str) -> str:
    """How a function is written by itself."""
    return re.sub(r"_\{#1\}|_#1|\(#1\)", "", latex).replace("#1", r"\cdot")
