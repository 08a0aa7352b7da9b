"""General families of simple values for a symbol of each sort, with the more telling ones first.

They follow the samples that the assumptions give, and serve alone for hypotheses that are bare
formulas. A family is a value as `S.example` takes it, with open coefficients: $a, $b and $c are
positive, $m and $n are best 0, and any other is best 1. Digits may follow the letter, as in $x2.
"""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from functools import partial
from itertools import product
from typing import Any

from sgaproof import language
from sgaproof.errors import InputError
from sgaproof.instances.model.meanings import Model, signature
from sgaproof.instances.model.reading import indices_of, members_of, shape_of
from sgaproof.instances.search.noises import MEMBER, POINT, Noise
from sgaproof.instances.search.requirements import Requirements
from sgaproof.kernel.normal import canonical, gap, normal, to_term
from sgaproof.kernel.polynomials import Polynomial
from sgaproof.kernel.signature import BLOCK, COST, FIELD, INT, OPERATOR, REAL, SCALARS, VECTOR, Sort
from sgaproof.kernel.syntax import ZERO, add_up, known, sqrt
from sgaproof.kernel.terms import Term, as_term, substitute, subterms, variable
from sgaproof.proof.engine import logic
from sgaproof.proof.one_of import OneOf, one_of, written
from sgaproof.semantics import scalars
from sgaproof.semantics.exact import Evaluation
from sgaproof.semantics.scalars import Scalar
from sgaproof.theories import samples

COEFFICIENT = re.compile(r"\$([a-z]\d*)")
COORDINATE = re.compile(r"\b(?:y|unit)(\d+)\b")
BASIS = variable("e", (INT, VECTOR))  # as a rule, the unit vectors


class Families:
    """The families for the symbols of some hypotheses. `model` has their equations alone."""

    def __init__(
        self, needs: Requirements, model: Model, symbols: list[Term], refuting: bool
    ) -> None:
        self.needs, self.model, self.refuting = needs, model, refuting
        self.k, self.flat = model.index.name, model.dimension == 1
        self.symbols = symbols
        means = (t.args[0] for t in subterms(*needs.said, *needs.subject) if t.op == "expect")
        self.averaged = {x for t in model.in_one_step().terms_needed(*means) for x in t.variables}
        self.anchors = [x.name for x in self.symbols if x.sort == VECTOR and not x.random][:2]

    def of(self, symbol: Term, lags: int) -> list[Any]:
        """`lags` is the number of starting values, if the symbol has a recursion."""
        found = self._of_one(symbol, lags)
        members = members_of(self.needs.S, symbol)
        if symbol is BASIS and self.model.dimension == 2:
            return [f"if({members[0] if members else self.k} == 1, unit1, unit2)", *found]
        if not members:
            return found
        unlike = [other for family in found[:3] if (other := _unlike(family, members)) != family]
        return [*found[:1], *unlike, *found[1:]] if self.refuting else [*found, *unlike]

    def _arguments(self, symbol: Term) -> tuple[list[Sort], Sort]:
        """The signature of a symbol, or of each member of a family."""
        arguments, sort = signature(symbol.sort)
        return arguments[len(indices_of(self.needs.S, symbol)) :], sort

    def _of_one(self, symbol: Term, lags: int) -> list[Any]:
        arguments, sort = self._arguments(symbol)
        if sort == FIELD:
            return [self.k] if arguments else [0, 1]
        if symbol in self.model.recursions:
            return self._starts(symbol, sort, lags)
        fixed = self._fixed(arguments, sort, symbol)
        if arguments == [INT] and symbol not in self.needs.S._drawn:
            fixed[1:1] = self._implied(symbol, sort)
        if not symbol.random:
            return fixed
        noise = Noise(self.needs.S, symbol, self.needs.said)
        mean = [] if noise.mean is None else [_text(noise.mean, noise)]
        drawn = list(self._draws(noise, arguments, sort))
        if any(symbol is other.symbol for other in self.needs.noises) and not self.refuting:
            return drawn
        S = self.needs.S
        if arguments == [INT] and symbol not in S._states:  # feedback from the state
            fixed[1:1] = [f"$x*{state}" for state in self._states(sort)]
        plain = symbol in S._states or symbol not in S._drawn | self.averaged
        if plain or not arguments or known(noise.value, S.past) in noise.said or noise.quiet:
            return [*mean, *fixed, *drawn]
        return [*drawn[:3], *mean, *fixed[:2], *drawn[3:], *fixed[2:]]

    def _implied(self, x: Term, sort: Sort) -> Iterator[Any]:
        """For a sequence that the hypotheses give implicitly, as by a condition of optimality."""
        k, S = self.model.index, self.needs.S
        about = [clause for clause in self.needs.said if x in clause.variables]
        if sort == REAL and not x.random:
            yield from (found for c in about if (found := _larger_root(c, x, self.model)))
        elif x in S._states and any(logic.occurrences(x(k + 1), c) for c in about):
            yield {0: self._constant(sort, "x"), f"{k} + 1": f"$z*{x}({k})/2"}
        elif x in S._states and sort == VECTOR:  # a direction that the state decides
            costs = [f for f in self.symbols if f.sort in (COST, (INT, COST)) and not f.random]
            for f, y in product(costs[:1], self._states(sort)[:1]):
                yield f"grad({f if f.sort == COST else f(k)})({y})"

    def richer(self, symbol: Term, family: Any) -> list[Any]:
        """Families that say more than one that is known to serve, and that no search needs.

        The members of a family differ, and a cost gets a curvature for each axis. A draw around a
        mean grows with the state, is skew, points off the axes, or goes along each of them in turn.
        """
        found, members = self._richer(symbol, family), members_of(self.needs.S, symbol)
        unlike = _unlike(family, members) if members else family
        return found if unlike == family else [unlike, *found]

    def _richer(self, symbol: Term, family: Any) -> list[Any]:
        arguments, sort = self._arguments(symbol)
        axes = range(1, self.model.dimension + 1)
        if not symbol.random:
            bowl = " + ".join(f"$a{i}*y{i}**2/2" for i in axes)
            return [bowl] if (arguments, sort) == signature(COST) and not self.flat else []
        each = [f"$b{i}*unit{i}" for i in axes]

        def along_each(mean: str) -> OneOf:
            return one_of(*(f"{mean} {sign} {x}" for x in each for sign in "-+"))

        if isinstance(family, list) and symbol.sort == VECTOR and symbol in self.averaged:
            return [along_each("0")]  # so that its covariance has full rank
        first = str(family.options[0]) if isinstance(family, OneOf) else ""
        mean, minus, size = first.rpartition(" - $b")
        if not minus or symbol in self.model.recursions:
            return []
        noise, plain = Noise(self.needs.S, symbol, self.needs.said), f"$b{size}"
        spatial = sort == VECTOR and not self.flat and size == "*unit1"
        found = [_spread(mean, f"({' + '.join(each)})")] if spatial else []
        sizes = self._amplitudes(noise, sort, arguments[-1:] == [VECTOR], "unit1")
        for other in [x for x in sizes if x and "unit1" not in x and f"*{x}" != size][:1]:
            beside = plain if size or sort != VECTOR else "$b*unit1"  # to add it to a vector
            found.append(_spread(mean, beside, f"$c*{other}"))
        # An open mean is taken as 0 here, which keeps the covariance diagonal.
        found += [along_each("0" if mean == "$m*unit1" else mean)] * spatial
        return [*found, one_of(f"{mean} - {plain}/3", f"{mean} + {plain}", weights=[3, 1])]

    def _starts(self, symbol: Term, sort: Sort, lags: int) -> list[Any]:
        last = self.model.recursions[symbol].shift - 1
        if lags < 2 or not self.flat:
            return [self._constant(sort, "x")]
        apart = {last: "$x", last - 1: "$z"}
        return [apart] if self.refuting else ["$x", apart]

    def _constant(self, sort: Sort, letter: str) -> Any:
        entries = [f"${letter}{i}" for i in range(self.model.dimension)]
        return entries if sort == VECTOR and not self.flat else f"${letter}"

    def _telling(self, A: Term) -> list[Any]:
        """To break a claim in the plane: a matrix that commutes with no other symbol's."""
        real = all(t.sort != BLOCK for t in subterms(*self.needs.said, *self.needs.subject))
        wanted = self.refuting and real and self.model.dimension == 2
        n = self.symbols.index(A)
        return [samples.skewed(n), samples.tilted(n)] if wanted else []

    def _matrices(self) -> list[Any]:
        """Two that take the parts of a complex vector, and then ever more general ones."""
        places, half = range(self.model.dimension), self.model.dimension // 2
        parts = [
            [[int(i < half and j == i + shift) for j in places] for i in places]
            for shift in (0, half)
        ]
        diagonal = [[f"$x{i}" if i == j else 0 for j in places] for i in places]
        full = [[f"$x{i}" if i == j else f"$m{i}0{j}" for j in places] for i in places]
        return [*parts, "$x", diagonal, full]

    def _fixed(self, arguments: list[Sort], sort: Sort, symbol: Term) -> list[Any]:
        if sort == INT and VECTOR in arguments:  # a set
            return [True, "norm(y)**2 <= $a", "y1 >= $m"] if arguments == [VECTOR] else [True]
        if sort == INT:
            return [1, 2, 0, *([self.k] if arguments else [])]
        if arguments[-1:] == [VECTOR]:
            return self._maps(sort)
        if arguments[-1:] == [REAL]:
            curves = ["$x", "$x*y", "$x*y**2", "$x/(1 + y**2)", "$x*exp(-y/2)", "$x*exp(-y)"]
            return [0, *curves] if self.flat else [0, 1]
        if sort == OPERATOR and not self.flat:
            return [*self._telling(symbol), *self._matrices()]
        constant = self._constant(sort, "m" if sort == VECTOR and not symbol.random else "x")
        if not arguments or not (self.flat or sort in SCALARS):
            return [constant]
        shapes = ["$a/(k + $b)", "$a/(k + $b)**2", "$a*(k + $b)", "$m + $x/(k + $b)"]
        shapes += ["if(k < 1, $x, $m)", "$m + $x*k", "$x/2**k"]
        return [constant, *(shape.replace("k", self.k) for shape in shapes)]

    def _maps(self, sort: Sort) -> list[Any]:
        """A constant map would hide a noise that is put into it, so it serves only without one."""
        constant = not self.needs.noises
        shifts = [f"y - {anchor}" for anchor in self.anchors]
        shifts += ["y - $m*unit1"] * (not self.anchors or self.flat)
        if sort == REAL:
            maps = [samples.BOWL, *(f"$a*norm({shift})**2/2 + $n" for shift in shifts[-1:])]
            maps += [samples.HUBER, samples.CONE]
            maps += [f"$a*norm({shift})**2/2 + $n" for shift in shifts[:-1]]
            maps += [samples.WELL, f"-{samples.BOWL}"]
            if not self.flat:  # with two curvatures
                maps.append("($a*y1**2 + $b*(norm(y)**2 - y1**2))/2")
            return maps + ["$x*y1 + $n"] * constant
        if sort != VECTOR:
            return ["$x"]
        maps = [samples.SCALING, samples.SATURATION, samples.AFFINE, f"-{samples.AFFINE}"]
        if self.flat:
            maps.insert(2, samples.INTERVAL)
        else:
            maps.insert(0, samples.ROTATION)
        return ["$x*y + $m*unit1"] * constant + maps

    def _draws(self, noise: Noise, arguments: list[Sort], sort: Sort) -> Iterator[Any]:
        """A mean, plus or minus an amplitude."""
        if sort == INT:
            yield from (one_of(0, 1), one_of(1, 2))
            return
        pointed = arguments[-1:] == [VECTOR]
        unit = "unit1" if sort == VECTOR and (pointed or not self.flat) else "1"
        means = (
            self._means(sort, pointed, unit) if noise.mean is None else [_text(noise.mean, noise)]
        )
        sizes = list(self._amplitudes(noise, sort, pointed, unit))
        pairs = (
            (i + 2 * j, mean, size) for i, size in enumerate(sizes) for j, mean in enumerate(means)
        )
        for _, mean, size in sorted(pairs, key=lambda pair: pair[0]):
            if size and size != mean:
                # In dimension 1, a formula with a gradient in it is read on vectors.
                vector = size == "1" and sort == VECTOR and re.search(r"(?<!\$)[^\W\d]", mean)
                amplitude = f"$b*{'unit1' if vector else size}".removesuffix("*1")
                yield one_of(*(f"{mean} {sign} {amplitude}" for sign in "-+"))
            elif mean != "0":
                factor = f"({mean})" if " " in mean or mean[0] == "-" else mean
                yield one_of(*(f"(1 {sign} $b)*{factor}" for sign in "-+"))
        if not pointed:  # rare and large, so that the fourth moment is not the second one squared
            options = (f"{means[0]} - $b*{unit}", means[0], f"{means[0]} + $b*{unit}")
            yield one_of(*(x.removesuffix("*1") for x in options), weights=[1, 6, 1])

    def _means(self, sort: Sort, pointed: bool, unit: str) -> list[str]:
        """For a draw whose mean is not declared: a constant, the point, or a map of the point."""
        constant = f"$m*{unit}".removesuffix("*1")
        if pointed and sort != VECTOR:
            return [samples.BOWL]
        fixed = [x for x in self.symbols if not x.random and sort == VECTOR]
        maps = [f"grad({f.name})" for f in fixed if f.sort == COST]
        maps += [F.name for F in fixed if F.sort == (VECTOR, VECTOR)]
        points = ["y"] if pointed else self._states(sort)
        moving = [*(f"{F}({y})" for F in maps for y in points), *(f"-$a*{y}" for y in points)]
        scaled = [f"$a*{y}" for y in points]
        return [*scaled, *moving, constant] if pointed else [constant, *moving, *scaled]

    def _amplitudes(self, noise: Noise, sort: Sort, pointed: bool, unit: str) -> Iterator[str]:
        """Constant; then as the declared bound suggests; and "" for a multiple of the mean."""
        sizes = ["y1" if pointed and sort == REAL else unit]
        declared = [substitute(bound, noise.indices) for bound in noise.bounds]
        for part in subterms(*declared):
            if part.op == "norm" and not part.loose and sort == VECTOR:
                sizes.append(_factor(part.args[0]))
            elif part.op == "call" and part.args[1] is self.model.index and part.sort in SCALARS:
                sizes.append(f"{_factor(part)}*{unit}")
        if pointed:
            sizes += ["y", "", samples.CLIP] if sort == VECTOR else [samples.SQUARE, ""]
        elif noise.symbol.sort != sort:
            sizes += self._states(sort)
        if isinstance(noise.symbol.sort, tuple):
            sizes += [f"{unit}/({self.k} + 1)"]
            # b/(1 + b) is at most the root of b, and vanishes only where b does.
            bounds = (_factor(bound) for bound in declared[:1] if bound.variables)
            sizes += [f"{b}/(1 + {b})*{unit}" for b in bounds]
        yield from dict.fromkeys(sizes)

    def _states(self, sort: Sort) -> list[str]:
        now = self.needs.S.now
        processes = (x for x in self.model.recursions if x.random)
        return [_text(x(now)) for x in processes if x.sort[1] == sort][:2]


def _larger_root(clause: Term, x: Term, model: Model) -> Any:
    """The value of a sequence, if an equation is quadratic in its latest term."""
    k = model.index
    if clause.op != "eq" or clause.random or clause.args[0].sort not in SCALARS:
        return None
    updates = {logic.tidy_indices(y(k + r.shift)): r.body for y, r in model.recursions.items()}
    difference = normal(logic.replace(logic.tidy_indices(gap(clause)), updates))
    latest = x(k + 1) if canonical(x(k + 1)) in difference.atoms() else x(k)
    parts = difference.split(lambda atom: atom is canonical(latest))
    if max(map(len, parts), default=0) != 2:
        return None
    c, b, a = (to_term(parts.get((canonical(latest),) * n, Polynomial())) for n in range(3))
    half = language.cancel(-b / (2 * a))
    root = _text(half + sqrt(language.cancel(half**2 - c / a)))
    return root if latest is x(k) else {0: "$x", f"{k} + 1": root}


def _spread(mean: str, *amplitudes: str) -> OneOf:
    """A mean, plus each amplitude with a fair sign of its own."""
    signs = product(*([f"- {x}", f"+ {x}"] for x in amplitudes))
    return one_of(*(" ".join([mean, *signed]) for signed in signs))


def _unlike(family: Any, members: Sequence[Term]) -> Any:
    """The same form, with other coefficients for the first member, or off the diagonal."""
    test = f"{members[0]} == {members[1] if members[1:] else 1}"
    return each_text(family, partial(COEFFICIENT.sub, rf"if({test}, \g<0>, \g<0>99)"))


def _text(term: Term, of: Noise | None = None) -> str:
    if term.op == "null":
        return "0"
    return language.to_text(
        substitute(term, {MEMBER: variable("j", INT), **(of.indices if of else {})})
    )


def _factor(term: Term) -> str:
    return _text(term) if term is POINT or term.op in ("var", "call") else f"({_text(term)})"


def number(value: Scalar) -> int | str:
    """A number as `S.example` takes it."""
    whole = isinstance(value, Fraction) and value.denominator == 1
    return scalars.integer(value) if whole else str(scalars.symbolic(value))


def least_dimension(family: Any) -> int:
    """The dimension that the lists, coordinates and unit vectors of a family call for."""
    return max([1, *shape_of(family), *map(int, COORDINATE.findall(written(family)))])


def tidied(value: Any, names: Mapping[str, Term]) -> Any:
    """A value as a person would write it: with no factor 1, and no summand 0."""

    def rewritten(text: str) -> int | str:
        units = {f"unit{i}": variable(f"unit{i}", VECTOR) for i in COORDINATE.findall(text)}
        for point in (VECTOR, REAL):  # in dimension 1, y may be read as a number
            with suppress(InputError):
                own = {"y": variable("y", point), "j": variable("j", INT)}
                own |= {} if "t" in names else {"t": variable("t")}
                term = _folded(language.parse(text, {**units, **names, **own}))
                text = "0" if term is ZERO.get(term.sort) else language.to_text(term)
                return int(text) if text.removeprefix("-").isdigit() else text
        return text

    return each_text(value, rewritten)


def each_text(value: Any, change: Callable[[str], Any]) -> Any:
    match value:
        case OneOf():
            return replace(value, options=tuple(each_text(x, change) for x in value.options))
        case list():
            return [each_text(x, change) for x in value]
        case dict():
            return {index: each_text(x, change) for index, x in value.items()}
    return change(value) if isinstance(value, str) else value


def _folded(term: Term) -> Term:
    """The same term, with its arithmetic on numbers carried out."""
    if term.sort in SCALARS and not term.variables and not term.loose:
        with suppress(*scalars.OPEN):
            if isinstance(value := Evaluation({}).value(term), Fraction):
                return as_term(value)
    parts, zero = [_folded(part) for part in term.args], ZERO.get(term.sort)
    match term.op, parts:
        case "add", _:
            return add_up([x for x in parts if x is not ZERO[x.sort]], term.sort)
        case "mul" | "div" | "neg", [first, *_] if zero is not None and first is ZERO[first.sort]:
            return zero
        case "mul", [factor, rest] if factor.op == "number" and factor.data < 0:
            return -_folded(-factor.data * rest)
        case "mul", [factor, rest] if factor is as_term(1):
            return rest
        case "div", [top, bottom] if top.op == "mul" and top.args[0].op == bottom.op == "number":
            if bottom.data and top.args[0].data % bottom.data == 0:
                return _folded(Fraction(top.args[0].data, bottom.data) * top.args[1])
        case "if", [_, then, otherwise] if then is otherwise:
            return then
        case "neg", [inner] if inner.op == "neg":
            return inner.args[0]
    return term.with_args(parts)
