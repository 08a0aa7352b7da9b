"""Terms as ASCII text and as LaTeX, with the brackets that they need and no others."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from itertools import chain, count, pairwise
from math import gcd, inf
from typing import NamedTuple

from flint import fmpz

from sgaproof.kernel import blocks
from sgaproof.kernel.normal import canonical
from sgaproof.kernel.signature import BINDERS, FIELD, INT, SCALARS, VECTOR
from sgaproof.kernel.terms import Term, as_term, open_binder, subterms, variable
from sgaproof.language import names
from sgaproof.language import notation as forms
from sgaproof.language.characters import escape_latex
from sgaproof.language.line_breaking import latex_width
from sgaproof.language.notation import FORMS, RELATIONS, UNCONDITIONAL
from sgaproof.language.sets import membership_in
from sgaproof.language.simplify import tidy
from sgaproof.semantics.operations import Form, Level

_FUNCTION_NAMES = {*names.FUNCTIONS, *names.UNKNOWN_FUNCTIONS, "E"}
_FOR_ALL = r"\\forall (?:\\text\{ random \} )?"  # two of these in a row become `for all x, y`
_TWO_QUANTIFIERS = re.compile(rf"^({_FOR_ALL}\w)\\colon {_FOR_ALL}(?=[\w, ]+\\colon)")
_BRACKET = re.compile(r"(\\[bB]igl)?\(")
_OPEN_MEAN = re.compile(r"\\mathbb\{E\}(?!(\\[bB]igl)?\[)")  # which might reach over a later factor


def to_text(
    term: Term,
    abbreviations: Mapping[Term, str] = {},
    index: str = "k",
    members: Mapping[Term, Term] = {},
) -> str:
    """A `term` in ASCII, with the subterms in `abbreviations` shown by their names.

    A bound integer is called `index` wherever that name is free. A sum from 1 to n takes the index
    that has this size in `members`.

    >>> to_text(sga.exp(2) + 1, {sga.exp(2): "c"})
    'c + 1'
    """
    return _Printer(False, {}, abbreviations, index, inf, members).print(term)


def to_latex(
    term: Term,
    notation: Mapping[str, str] = {},
    abbreviations: Mapping[Term, str] = {},
    width: float = inf,
    index: str = "k",
    members: Mapping[Term, Term] = {},
) -> str:
    r"""A `term` in math mode, for amsmath; `abbreviations`, `index` and `members` as in `to_text`.

    `notation` gives the LaTeX of a name; that of a function may place the arguments, as in
    `\tilde{w}_{#1}`. A fraction or a root wider than `width` ems is set so that it may break.
    With a `width`, averages and blocks of zeros are also set as authors write them.

    >>> print(to_latex(sga.Setting()["mu/2"], {"mu": r"\eta"}))
    \frac{\eta}{2}
    """
    return _Printer(True, notation, abbreviations, index, width, members).print(term)


class Shown(NamedTuple):
    """Printed text, and how tightly its outermost operator binds."""

    text: str
    level: Level = Level.ATOM


def _sized(template: str, inside: str) -> str:
    r"""Choose the size of brackets. Unlike `\left` and `\right`, these let a line break inside."""
    tall = re.search(r"\\frac|\\sum|\\Big", inside)
    size = r"\Big" if tall else r"\big" if re.search(r"[(\[]", inside) else ""
    return template.replace("#l", size and size + "l").replace("#r", size and size + "r")


@dataclass
class _Printer:
    """Prints an operation by its method here, such as `_mul`, or else by its record's notation."""

    latex: bool
    notation: Mapping[str, str]
    abbreviations: Mapping[Term, str]
    index_name: str
    width: float
    members: Mapping[Term, Term]

    def print(self, whole: Term) -> str:
        self.taken = {v.name for term in [whole, *self.abbreviations] for v in term.variables}
        self.taken |= {*self.abbreviations.values(), *self.notation}
        self.taken |= {i.name for i in self.members}
        self.in_use = set(whole.variables)  # a member index is not bound where it is in use
        self.shown: dict[tuple[Term, frozenset[Term]], Shown] = {}
        return self.show(whole).text

    def show(self, term: Term) -> Shown:
        if term in self.abbreviations:
            name = self.abbreviations[term]
            return self.name(name if self.latex else _shifted(name))
        key = term, frozenset(self.in_use.intersection(self.members))
        if key not in self.shown:
            special = getattr(self, "_" + term.op, None)
            self.shown[key] = special(term) if special else self.by_table(term)
        return self.shown[key]

    def at(self, level: Level, term: Term) -> str:
        shown = self.show(term)
        return shown.text if shown.level >= level else self.bracket(shown.text)

    def bracket(self, text: str) -> str:
        return _sized("#l(", text) + text + _sized("#r)", text) if self.latex else f"({text})"

    def name(self, name: str) -> Shown:
        if not self.latex:
            return Shown(name.encode("ascii", "backslashreplace").decode())
        latex = forms.without_arguments(self.notation.get(name) or names.name_to_latex(name))
        return Shown(latex, Level.POWER if "^" in latex else Level.ATOM)

    def fill(self, form: Form, arguments: list[str], bound: str = "") -> Shown:
        values = {"0": bound, "*": ", ".join(arguments)}
        values |= {str(n): argument for n, argument in enumerate(arguments, 1)}
        template = _sized(form.latex, values["*"]) if self.latex else form.text
        return Shown(re.sub(r"#([\d*])", lambda m: values.get(m[1], ""), template), form.level)

    def by_table(self, term: Term) -> Shown:
        if term.op in forms.BINDING:
            return self.binding(term, forms.BINDING[term.op])
        if term.op == "not" and term.args[0].op == "summable":
            return self.binding(term.args[0], forms.DIVERGENT)
        if member := membership_in(term):
            x, X = (self.at(Level.SUM, part) for part in member)
            return Shown(rf"{x} \in {X}" if self.latex else f"{x} in {X}", Level.RELATION)
        if term.op in RELATIONS:
            flipped = term.args[0].op == "number" and term.args[1].op != "number"
            first, second = (forms.event_of(side) is not None for side in term.args)
            flipped |= second and not first
            return self.chain([term], flipped and term.op in ("lt", "le"))
        plain = term.op in UNCONDITIONAL and term.args[-1].op == "trivial"
        if (event := forms.event_of(term)) is not None and term.args[0] not in self.abbreviations:
            sides = [self.show(part).text for part in (event, term.args[1])]
            return self.fill(forms.PROBABILITY[plain], sides)
        form = (UNCONDITIONAL if plain else FORMS).get(term.op)
        if form is None:
            form = Form(f"{term.op}(#*)", rf"\operatorname{{{escape_latex(term.op)}}}#l(#*#r)")
        if plain and term.op == "expect" and self.latex:
            inside = term.args[0].args[0] if term.args[0].op == "pow" else term.args[0]
            is_named = not self.abbreviations.keys().isdisjoint([inside, term.args[0]])
            if inside.op in ("norm", "opnorm", "abs") and not is_named:
                form = Form("", r"\mathbb{E}#1", Level.POWER)
        if term.op == "finite" and forms.is_size(term.args[0]):
            form = forms.SIZE_IS_FINITE[plain]
        return self.fill(form, [self.at(form.arguments, arg) for arg in term.args])

    def binding(self, term: Term, form: Form) -> Shown:
        binder, *others = [term] if term.op in BINDERS else term.args
        sort, random = binder.data if binder.op in BINDERS else (INT, False)
        letters = forms.BOUND_NAMES.get(sort, "fgh")
        spare = chain([self.index_name], letters, (f"{letters[0]}_{n}" for n in count(1)))
        taken = self.taken | ({self.index_name} if sort != INT else set())
        taken |= {"j"} if any(part is blocks.j for part in subterms(binder)) else set()
        name = next(name for name in spare if name not in taken)
        member = self.member_in(term)
        var = variable(name, sort, random) if member is None else member
        if term.op == "sum":
            others[1] = others[1] - 1
        limits = [self.index(x) if x.sort == INT else self.at(Level.SUM, x) for x in others]
        if isinstance(sort, tuple) and sort[0] == INT:  # f_j would be read as a declared sequence
            self.notation = {**self.notation, name: names.name_to_latex(name) + "(#1)"}
        self.taken.add(name)
        self.in_use.add(var)
        body = open_binder(binder, var) if binder.op in BINDERS else binder(var)
        needed = Level.CLAUSE if term.op == "sum" and not self.latex else form.arguments
        word = r"\text{ random } " if self.latex else "random "
        bound = word * random + self.show(var).text
        if self.latex and term.op == "forall" and _starts_from(body, var):
            bound, body = rf"{bound} \ge {self.show(body.args[0].args[0]).text}", body.args[1]
        if member is not None and term.op == "sum" and not self.latex:
            form = form._replace(text="sum(#1 for #0)")
        shown = self.fill(form, [self.at(needed, body), *limits], bound)
        if self.latex and term.op == body.op == "forall" and term.data == body.data:
            shown = shown._replace(text=_TWO_QUANTIFIERS.sub(r"\1, ", shown.text, count=1))
        self.taken.remove(name)
        self.in_use.discard(var)
        return Shown(shown.text) if term.op == "sum" and not self.latex else shown

    def member_in(self, term: Term) -> Term | None:
        """A member index that has the range of a sum or of a quantifier, and is not in use."""
        for i, n in ((i, n) for i, n in self.members.items() if i not in self.in_use):
            if term.op == "sum" and term.args[1:] == (as_term(1), canonical(n + 1)):
                return i
            limited = term.data == (INT, False) and term.args[0].op == "implies"
            if limited and open_binder(term, i).args[0] is (1 <= i) & (i <= n):
                return i
        return None

    def index(self, term: Term) -> str:
        """An integer with its arithmetic done: k + 1 - 1 is k."""
        if term not in self.abbreviations and not term.loose:
            term = tidy(term)
        return self.show(term).text

    def chain(self, links: list[Term], backwards: bool) -> Shown:
        first, second = (1, 0) if backwards else (0, 1)
        words = [self.at(Level.SUM, links[0].args[first])]
        for link in links:
            sign = RELATIONS[link.op][backwards][self.latex]
            words += [sign, self.at(Level.SUM, link.args[second])]
        return Shown(" ".join(words), Level.RELATION)

    def _var(self, term: Term) -> Shown:
        if self.latex and term.sort == FIELD and term.name not in self.notation:
            return self.name(re.sub(r"^([A-Z])(?=_|$)", r"\1_cal", term.name))
        return self.name(term.name)

    def _lift(self, term: Term) -> Shown:
        return self.show(term.args[0])

    def _row(self, term: Term) -> Shown:
        return self.show(term.args[0]) if len(term.args) == 1 else self.by_table(term)

    def _column(self, term: Term) -> Shown:
        if not self.latex or any(r.op != "row" or r in self.abbreviations for r in term.args):
            return self.by_table(term)
        rows = (" & ".join(self.show(entry).text for entry in r.args) for r in term.args)
        return Shown(r"{\begin{bmatrix}" + r" \\ ".join(rows) + r"\end{bmatrix}}")

    def _bound(self, term: Term) -> Shown:
        return self.name(f"bound_{term.data[0]}")

    def _number(self, term: Term) -> Shown:
        # Python's own `str` refuses very long integers.
        top, bottom = (str(fmpz(n)) for n in abs(term.data).as_integer_ratio())
        fraction = rf"\frac{{{top}}}{{{bottom}}}" if self.latex else f"{top}/{bottom}"
        text = top if bottom == "1" else fraction
        if term.data < 0:
            return Shown("-" + text, Level.SIGNED)
        return Shown(text, Level.ATOM if bottom == "1" else Level.PRODUCT)

    def _add(self, term: Term) -> Shown:
        if division := forms.division_in(term):
            return self.fill(forms.REMAINDER, [self.show(x).text for x in division])
        first, *rest = (self.at(Level.SUM, arg) for arg in term.args)
        signed = (f" - {text[1:]}" if text[0] == "-" else f" + {text}" for text in rest)
        return Shown(first + "".join(signed), Level.SUM) if rest else self.show(term.args[0])

    def _neg(self, term: Term) -> Shown:
        return Shown("-" + self.at(Level.PRODUCT, term.args[0]), Level.SIGNED)

    def leading(self, term: Term, before: Term) -> Shown:
        """The first factor of a product, whose minus sign needs no brackets."""
        shown = self.show(term)
        if before.random and _OPEN_MEAN.search(shown.text):
            return Shown(self.bracket(shown.text), Level.PRODUCT)
        if shown.level == Level.SIGNED:
            return shown
        return Shown(self.at(Level.PRODUCT, term), Level.PRODUCT)

    def _join(self, term: Term) -> Shown:
        """The field that a field and some terms generate, without the nesting."""
        parts = [term]
        while parts[0].op == "join" and parts[0] not in self.abbreviations:
            parts[:1] = parts[0].args
        shown = [self.show(part).text for part in parts if part.op != "trivial"]
        return self.fill(FORMS["join"], shown)

    def _mul(self, term: Term) -> Shown:
        if self.width < inf and [self.show(x).text for x in term.args] == ["0", "I"]:
            return Shown("0")  # only on a page, as it would read back as a number
        if self.latex and self.show(term.args[0]).text in ("1", "-1"):
            return self.show(term.args[1] if self.show(term.args[0]).text == "1" else -term.args[1])
        (left, level), right = self.leading(*term.args), self.at(Level.PRODUCT, term.args[1])
        if not self.latex:
            right = f"({right})" if re.match(r"\d+/", right) else right
            return Shown(f"{left}*{right}", level)
        if term.args[1].op == "sum" and level == Level.PRODUCT:
            right, level = self.show(term.args[1]).text, Level.SUM
        return Shown(_side_by_side(term.args[0], left, right), level)

    def _outer(self, term: Term) -> Shown:
        if not self.latex:
            return self.by_table(term)
        left, right = self.at(Level.POWER, term.args[0]), self.at(Level.ATOM, term.args[1])
        return Shown(_side_by_side(term.args[0], left, right + r"^{\top}"), Level.PRODUCT)

    def _spectrum(self, term: Term) -> Shown:
        operator, *bounds = (self.at(Level.PRODUCT, arg) for arg in term.args)
        for at, bound in enumerate(term.args[1:] if self.latex else ()):
            bounds[at] += r" \cdot" if _needs_dot(bound, bounds[at], "I") else r"\,"
        return self.fill(FORMS["spectrum"], [operator, *bounds])

    def _implies(self, term: Term) -> Shown:
        condition, conclusion = term.args
        last = self.closed(self.at(Level.OR, conclusion), condition)
        return self.fill(FORMS["implies"], [self.at(Level.OR, condition), last])

    def closed(self, formula: str, *earlier: Term) -> str:
        """A formula whose `almost surely` is not to reach back over the earlier ones."""
        reaches = re.search(r"almost surely\}?$", formula) and any(x.random for x in earlier)
        return self.bracket(formula) if reaches else formula

    def _div(self, term: Term) -> Shown:
        top, bottom = term.args
        is_average = top.op == "sum" and top not in self.abbreviations
        i = self.member_in(top) if is_average and not self.latex else None
        if i is not None and bottom is canonical(self.members[i]):
            return Shown("mean" + self.by_table(top).text.removeprefix("sum"))
        if self.latex and is_average and latex_width(self.show(bottom).text) <= self.width < inf:
            return self.show(1 / bottom * top)  # on a page, as authors write it
        if self.latex:
            sign, above, below = "", self.show(top).text, self.show(bottom).text
            if self.show(top).level == Level.SIGNED:
                sign, above = "-", above[1:]
            if max(latex_width(above), latex_width(below)) <= self.width:
                level = Level.SIGNED if sign else Level.PRODUCT
                return Shown(rf"{sign}\frac{{{above}}}{{{below}}}", level)
        left, level = self.leading(top, bottom)
        return Shown(f"{left}/{self.at(Level.POWER, bottom)}", level)

    def raised(self, base: Term, exponent: Term) -> Shown:
        below = self.at(Level.ATOM, base)
        whole = exponent.op == "number" and exponent.sort == INT
        # In brackets, e is not Euler's number, and x^0 is not an iterate.
        like_an_iterate = self.latex and whole and exponent.data < 2 and below[-1] != ")"
        if like_an_iterate or (below == "e" and not whole):
            below = self.bracket(below)
        if not self.latex:
            return Shown(f"{below}**{self.at(Level.ATOM, exponent)}", Level.POWER)
        if base.op in ("root", "expect", *forms.CALLED) and self.show(base).level == Level.ATOM:
            below = below if base in self.abbreviations else self.bracket(below)
        above = str(exponent.data) if exponent.op == "number" else self.show(exponent).text
        return Shown(f"{below}^{{{above}}}", Level.POWER)

    def _pow(self, term: Term) -> Shown:
        [base] = term.args
        is_root = base.op == "root" and base not in self.abbreviations
        if is_root and gcd(term.data, base.data) == 1 < term.data:
            return self.raised(base.args[0], as_term(Fraction(term.data, base.data)))
        return self.raised(base, as_term(term.data))

    def _power(self, term: Term) -> Shown:
        return self.raised(*term.args)

    def _root(self, term: Term) -> Shown:
        inside = self.show(term.args[0]).text
        if self.latex and latex_width(inside) <= self.width:
            return Shown(rf"\sqrt{'' if term.data == 2 else [term.data]}{{{inside}}}")
        if not self.latex and term.data == 2:
            return Shown(f"sqrt({inside})")
        return self.raised(term.args[0], as_term(Fraction(1, term.data)))

    def _matmul(self, term: Term) -> Shown:
        left, right = term.args
        if self.latex or right.sort != VECTOR or self.show(left).level < Level.ATOM:
            (first, level), second = self.leading(left, right), self.at(Level.PRODUCT, right)
            text = _side_by_side(left, first, second) if self.latex else f"{first}*{second}"
            return Shown(text, level)
        return Shown(f"{self.show(left).text}({self.show(right).text})")

    def _call(self, term: Term) -> Shown:
        head, given = term, list[Term]()
        while head.op == "call" and (head is term or head not in self.abbreviations):
            head, given = head.args[0], [head.args[1], *given]
        texts = [self.index(x) if x.sort == INT else self.show(x).text for x in given]
        named = self.abbreviations.get(head) or (head.name if head.op == "var" else "")
        if not self.latex:
            return Shown(f"{self.at(Level.ATOM, head)}({', '.join(texts)})")
        template = self.notation.get(named, "")
        if "#" not in template:
            template = self.show(head).text if named else self.at(Level.ATOM, head)
            # A subscript within a subscript, as in y_{j_k}, is for a page: it does not read back.
            nested = self.width == inf and any(
                t.op == "call" for x in given[:2] if x.sort == INT for t in subterms(x)
            )
            if named and head.sort[0] == INT and not nested:
                if head.sort[1] == FIELD and named not in self.notation:
                    template = self.show(variable(named, FIELD)).text
                template = forms.indexed(template)
                if self.members and [x.sort for x in given[:2]] == [INT, INT]:
                    third = self.width < inf and [x.sort for x in given[2:3]] == [INT]
                    template = template.replace("#1", "#1,#2" + ",#3" * third)
        used = max(map(int, re.findall(r"#(\d)", template)), default=0)
        text = self.fill(Form("", template), texts[:used]).text
        if texts[used:]:
            return Shown(text + self.bracket(", ".join(texts[used:])))
        return Shown(text, Level.POWER if "^" in template else Level.ATOM)

    def _and(self, term: Term) -> Shown:
        links = list(term.args)
        implications = [link.op for link in links] == ["implies"] * 2
        if self.latex and implications and links[0].args == links[1].args[::-1]:
            return self.fill(forms.EQUIVALENCE, [self.at(Level.OR, side) for side in links[0].args])
        compared = (link.op in ("lt", "le", "eq") and not membership_in(link) for link in links)
        if len(links) > 1 and all(compared):
            for backwards in (False, True):
                joined = (a.args[1 - backwards] is b.args[backwards] for a, b in pairwise(links))
                if all(joined) and not (backwards and any(link.op == "eq" for link in links)):
                    return self.chain(links, backwards)
        return self.connect(links, "and", Level.AND, r"\top" if self.latex else "True")

    def _or(self, term: Term) -> Shown:
        return self.connect(list(term.args), "or", Level.OR, r"\bot" if self.latex else "False")

    def connect(self, formulas: list[Term], word: str, level: Level, empty: str) -> Shown:
        if len(formulas) < 2:
            return self.show(formulas[0]) if formulas else Shown(empty)
        between = rf" \text{{ {word} }} " if self.latex else f" {word} "
        needed = level if self.latex and word == "and" else Level.NOT
        *earlier, last = (self.at(needed, formula) for formula in formulas)
        last = self.closed(last, *formulas[:-1]) if word == "or" else last
        return Shown(between.join([*earlier, last]), level)


def _side_by_side(first: Term, left: str, right: str) -> str:
    """A product in LaTeX, from its first factor and the LaTeX of both."""
    last = re.split(r"[ -]", left)[-1]
    worded = right.startswith(r"\mathit") or (last.startswith(r"\mathit") and right[0].isalpha())
    space = r" \cdot " if _needs_dot(first, left, right) else r"\, " if worded else " "
    return left + space + right


def _needs_dot(first: Term, left: str, right: str) -> bool:
    """Whether two adjacent factors could be read as something other than their product."""
    last = re.split(r"[ -]", left)[-1]
    letter = re.sub(r"\\(math[a-z]+|tilde|hat|bar|check)|[_^].*|[\\{}]", "", last)
    like_a_function = letter in names.FUNCTION_LETTERS and first.sort in SCALARS
    called = letter in _FUNCTION_NAMES or (like_a_function and _BRACKET.match(right))
    numeric = right[0].isdigit() or (last.isdigit() and re.match(r"\\frac\{\d", right))
    slashed = first.op in ("mul", "div", "neg", "matmul") and "/" in left
    return bool(numeric or called or slashed) or last == "0" or left.endswith("^{T}")


def _shifted(name: str) -> str:
    """`r_k_plus_1` as `r_{k+1}`, which reads back as the same name."""
    match = re.fullmatch(r"([^\W_]+)_([a-z](?:_[a-z])*)_(plus|minus)_(\d+)((?:_[a-z])*)", name)
    if not match:
        return name
    stem, index, sign, shift, members = match.groups()
    subscript = f"{index}{'+-'[sign == 'minus']}{shift}{members}".replace("_", ",")
    return f"{stem}_{{{subscript}}}"


def _starts_from(body: Term, var: Term) -> bool:
    """Whether a quantifier's body reads `first <= var implies ...`."""
    if body.op != "implies" or body.args[0].op != "le":
        return False
    first, bounded = body.args[0].args
    return bounded is var and var not in first.variables
