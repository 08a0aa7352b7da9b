"""A result as it is printed, wherever that is: true as it stands.

    <formula>[ almost surely][, if <condition> and ...][, where <name> == <value> and ...]

A result that is not a theorem ends with a caveat in square brackets.
"""

import textwrap
from collections.abc import Iterable, Iterator
from functools import cached_property

from sgaproof import language
from sgaproof.kernel.signature import INT
from sgaproof.kernel.terms import Term, open_binder, variable
from sgaproof.proof.engine.logic import tidy_indices
from sgaproof.proof.engine.members import size_of
from sgaproof.proof.forms import at_index, minimiser_in
from sgaproof.proof.state import Record
from sgaproof.proof.statements import conditions
from sgaproof.proof.statements.naming import LATEX, TEXT, WIDE, Naming, Style

CLAUSES = ("and", "or", "implies", "forall", "exists", "lambda", "if")  # need brackets in a list
NOTEBOOK = 52  # ems for a formula in Jupyter
MARGIN = 14  # ems that a fraction or a root, which cannot break, must leave free
ASSUMED = "assumed, not proved"


class Statement:
    """The parts of a result's statement. Each method gives one, in text or in another `Style`."""

    def __init__(self, result: Record, *other: Term) -> None:
        self.result, self.index = result, result._setting.index
        self.naming = Naming(result, *other)
        self.term = self.naming.show

    @cached_property
    def _hypotheses(self) -> list[Term]:
        return conditions.conditions_of(self.result)

    @cached_property
    def conditions(self) -> list[Term]:
        """The hypotheses that stand beside the formula, after "if"."""
        defining = conditions.vector_definitions(self.result._setting)
        return [each for each in self._hypotheses if each not in defining]

    @property
    def _equations(self) -> list[Term]:
        """Those that only say what a sequence of vectors from `let` is, and follow "where"."""
        defining = conditions.vector_definitions(self.result._setting)
        return [self._opened(each)[0] for each in self._hypotheses if each in defining]

    @property
    def is_random(self) -> bool:
        """Whether the formula is claimed almost surely. One that only gives a name is not."""
        claimed = self.result._theorem is not None and self.result._kind != "derived"
        return claimed and is_event(self.result.statement)

    @cached_property
    def abbreviations(self) -> dict[Term, str]:
        """Those in the formula, the conditions and the unproved steps."""
        others = (self._opened(each)[0] for each in (*self._hypotheses, *self.result.admitted))
        return self.naming.named_in(self.result.statement, *others)

    @property
    def cited(self) -> list[str]:
        """The labels under which a source states the rest of the hypotheses."""
        labels, result = self.result._setting._book.citations, self.result
        used = [] if result._kind in ("assumption", "definition") else conditions.model_of(result)
        return list(dict.fromkeys(label for h, label in labels.items() if h in used))

    @property
    def under(self) -> str:
        cited = ", ".join(f"({label})" for label in self.cited)
        return cited and f"under {cited}"

    def _operand(self, term: Term, style: Style, expand: bool = False) -> str:
        shown = self.term(term, style, expand)
        if term.op not in CLAUSES or conditions.is_chain(term):
            return shown
        return rf"\bigl({shown}\bigr)" if style.latex else f"({shown})"

    def formula(self, style: Style = TEXT) -> str:
        """The formula, with "almost surely" if it is random."""
        if not self.is_random:
            return self.term(self.result.statement, style)
        surely = r" \quad \text{almost surely}" if style.latex else " almost surely"
        return self._operand(self.result.statement, style) + surely

    def hypothesis(self, hypothesis: Term, style: Style = TEXT, listed: bool = False) -> str:
        """A hypothesis in the sense in which it is assumed; `listed` if others stand beside it."""
        body, indices = self._opened(hypothesis)
        members = self.result._setting._scope.members
        while free := [
            i for i in members if i not in body.variables and members[i] is size_of(body)
        ]:
            body = open_binder(body, free[0]).args[1]
            indices = [*indices, free[0]]
        if minimiser := minimiser_in(body):
            best, f = (self.term(part, style) for part in minimiser)
            shown = best + style.words("is an unconstrained minimiser of") + f
            surely = any(part.random for part in minimiser)
        elif (integer := conditions.integer_in(body)) is not None:
            words = r" \text{ is an integer}" if style.latex else " is an integer"
            shown, surely = self.term(integer, style) + words, False
        else:
            surely = is_event(body)
            followed = listed or surely or bool(indices)
            shown = self._operand(body, style) if followed else self.term(body, style)
        if surely:
            shown += r" \text{ almost surely}" if style.latex else " almost surely"
        for index in reversed(indices):
            every = self.term(index, style)
            is_any = index.op == "var" and index not in members
            shown += style.words("for all integers" if is_any else "for all")
            # A row is broken only at a space, and should not be within the range.
            shown += every.replace(r" \ge", r"\ge") if style.width < WIDE else every
        return shown

    def _opened(self, hypothesis: Term) -> tuple[Term, list[Term]]:
        """A hypothesis at one index, and the indices for which it is assumed, if it has any."""
        if hypothesis.op != "forall" or hypothesis.data != (INT, False):
            return hypothesis, []
        k = self._any_index
        if (body := at_index(hypothesis, k)) is not hypothesis:
            return body, [k >= 0]
        if hypothesis.args[0].op in CLAUSES or k in hypothesis.variables:
            return hypothesis, []
        return tidy_indices(open_binder(hypothesis, k)), [k]

    @cached_property
    def _any_index(self) -> Term:
        """The index, unless a condition singles out the present one."""
        k, hypotheses = self.index, self.result.hypotheses
        if not any(k in h.variables and h is not (k >= 0) for h in hypotheses):
            return k
        taken = {*self.naming.taken, *self.result._setting._names}
        names = (letter + "_prime" * n for n in range(len(taken) + 1) for letter in "nml")
        return variable(next(name for name in names if name not in taken), INT)

    def given(self, style: Style = TEXT) -> list[str]:
        """The conditions, ready to be joined by "and"."""
        listed = len(self.conditions) > 1
        return [self.hypothesis(each, style, listed) for each in self.conditions]

    def meaning(self, value: Term, style: Style = TEXT) -> str:
        """An abbreviation with its value."""
        equals = " = " if style.latex else " == "
        return self.term(value, style) + equals + self._operand(value, style, expand=True)

    def where(self, style: Style = TEXT) -> list[str]:
        """Each abbreviation, and each sequence of vectors from `let`, with its value."""
        return [self.meaning(value, style) for value in self.abbreviations] + self.defined(style)

    def defined(self, style: Style = TEXT) -> list[str]:
        every = style.words("for all integers") + self.term(self._any_index, style)
        return [self.term(equation, style) + every for equation in self._equations]

    def unproved(self, style: Style = TEXT) -> list[str]:
        """The steps behind the result that were admitted."""
        return [self.hypothesis(step, style) for step in self.result.admitted]

    @cached_property
    def doubt(self) -> str:
        """Why the result is "unknown", without the advice that follows. This may cost a search."""
        if self.result.status != "unknown":
            return ""
        return self.result.doubt.partition("\n")[0] or "no theorem of the kernel is behind it"

    @property
    def verdict(self) -> str:
        result = self.result
        noted = {"erratum": f" {result.erratum}, as corrected", "remark": f" {result.erratum}"}
        return result.status + noted.get(result.status, "") + ", our own" * result.own

    def text(self, caveat: bool = True) -> str:
        """The whole statement on one line."""
        given, where = " and ".join(self.given()), " and ".join(self.where())
        line = self.formula() + (given and f", if {given}") + (where and f", where {where}")
        if caveat and self.result.admitted:
            return f"{line} [{ASSUMED}: it rests on {'; '.join(self.unproved())}]"
        return f"{line} [unknown: {self.doubt}]" if caveat and self.doubt else line

    def latex(self, width: float = WIDE) -> str:
        """The whole statement for math mode: one line, or rows of at most `width` ems."""
        line = r" \quad ".join(" ".join(part) for part in self._parts(LATEX, WIDE))
        if width == WIDE or language.latex_width(line) <= width:
            return line
        return in_rows(self._parts(Style(True, width - MARGIN), width), width)

    def _parts(self, style: Style, width: float) -> Iterator[list[str]]:
        yield [self.formula(style)]
        for word, items in ("if", self.given(style)), ("where", self.where(style)):
            if items:
                more = (rf"\text{{ and }} {item}" for item in items[1:])
                yield [rf"\text{{{word} }} {items[0]}", *more]
        yield from ([line] for line in self.caveat_latex(width))

    def caveat_latex(self, width: float = WIDE) -> list[str]:
        """What keeps the result from being a theorem, in pieces that each fit a line."""
        words = ASSUMED if self.result.admitted else self.doubt and f"unknown: {self.doubt}"
        room = len(words) + 2 if width == WIDE else int(1.6 * width)
        lines = textwrap.wrap(f"({words})", room) if words else []
        return [rf"\text{{{language.escape_latex(line)}}}" for line in lines]

    def to_dict(self) -> dict[str, object]:
        """For JSON: the whole statement in text and in LaTeX, and what its names stand for."""
        where = {self.term(value): self.term(value, expand=True) for value in self.abbreviations}
        where |= {self.term(body.args[0]): self.term(body.args[1]) for body in self._equations}
        return {
            "formula": self.formula(),
            "conditions": self.given(),
            "statement": self.text(),
            "latex": self.latex(),
            "where": where,
            "under": self.cited,
        }

    def display(self) -> str:
        """The verdict and the statement, with each note on a line of its own."""
        label = self.result.label and f"({self.result.label}) "
        given, where = " and ".join(self.given()), " and ".join(self.where())
        head = f"{label}{self.verdict}: {self.formula()}" + (given and f", if {given}")
        notes = [where and f"where {where}", self.under, *self.warnings()]
        return "\n  ".join([head, *filter(None, notes)])

    def display_latex(self) -> str:
        tag = " ".join(filter(None, [self.result.label, self.verdict, self.under]))
        label = language.escape_latex(tag)
        return rf"$\displaystyle {self.latex(NOTEBOOK)} \qquad \text{{[{label}]}}$"

    def warnings(self) -> Iterator[str]:
        """What keeps the result from being a theorem, a line for each."""
        yield from (f"rests on the unproved step {step}" for step in self.unproved())
        if self.doubt:
            yield self.result.doubt or self.doubt


def is_event(formula: Term) -> bool:
    """Whether a formula may fail on some outcomes. A conditional mean may be infinite on some."""
    if formula.op in ("forall", "implies") and not formula.random:
        return is_event(formula.args[-1])
    return formula.random or (formula.op == "finite" and formula.args[1].op != "trivial")


def in_rows(parts: Iterable[list[str]], width: float) -> str:
    """Each part in rows of its own, of at most `width` ems, broken between items if it can be."""
    rows: list[str] = []
    for number, items in enumerate(parts):
        runs = (" ".join(run) for run in packed(items, width - 2))
        first, *more = (row for run in runs for row in language.latex_lines(run, width - 2))
        rows += [(r"&\quad " if number else "&") + first, *(rf"&\qquad {row}" for row in more)]
    return r"\begin{aligned}[t] " + r" \\ ".join(rows) + r" \end{aligned}"


def packed(formulas: Iterable[str], width: float, gap: float = 0) -> list[list[str]]:
    """As many formulas to a row as fit in `width` ems, and a wider one in a row of its own."""
    rows: list[list[str]] = []
    for formula in formulas:
        if not rows or sum(language.latex_width(f) + gap for f in (*rows[-1], formula)) > width:
            rows.append([])
        rows[-1].append(formula)
    return rows
