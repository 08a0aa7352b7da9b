"""The values that a user gives for symbols: numbers, formulas as text, lists and laws."""

from collections.abc import Iterator, Mapping
from difflib import get_close_matches
from itertools import product
from typing import Any

from sgaproof import language
from sgaproof.errors import InputError, LimitError
from sgaproof.instances.model import meanings
from sgaproof.instances.model.meanings import Body, Draw, Meaning, Model, signature
from sgaproof.kernel.signature import FIELD, INT, OPERATOR, REAL, SCALARS, VECTOR, Sort, describe
from sgaproof.kernel.syntax import IDENTITY, dot, eq, function, if_else, trace
from sgaproof.kernel.terms import Term, as_term, variable
from sgaproof.proof.context import Context
from sgaproof.proof.engine.filtration import FILTRATION
from sgaproof.proof.evaluation import exact
from sgaproof.proof.one_of import OneOf, one_of

MEMBER = variable("_member", INT)


def _plain(value: Any) -> Any:
    """Arrays as lists, and the laws of a simulation as lists of draws."""
    kind = getattr(value, "generator", None)
    if kind == "finite":
        rows = [row[0] if len(row) == 1 else row for row in value.values.tolist()]
        return one_of(*rows, weights=value.probabilities.tolist())
    if kind in ("gaussian", "sign"):
        sizes = value.deviations.tolist()
        draws = [one_of(-d, d) if kind == "sign" else OneOf((), (d,)) for d in sizes]
        return draws[0] if len(draws) == 1 else draws
    if kind is not None:
        raise InputError(f"{value!r} is neither finite nor normal")
    return value.tolist() if hasattr(value, "ndim") else value


def shape_of(value: Any) -> tuple[int, ...]:
    value = _plain(value)
    if isinstance(value, OneOf | Mapping):
        parts = value.options if isinstance(value, OneOf) else value.values()
        return max(map(shape_of, parts), key=len, default=())
    if isinstance(value, list | tuple):
        return len(value), *max(map(shape_of, value), key=len, default=())
    return ()


def _is_drawn(value: Any) -> bool:
    value = _plain(value)
    listed = isinstance(value, list | tuple)
    return any(map(_is_drawn, value)) if listed else isinstance(value, OneOf)


class Reader:
    """Puts values into a model. A name that the setting lacks is a helper for the formulas."""

    def __init__(self, S: Context, model: Model, values: Mapping[str, Any]) -> None:
        self.S, self.model, self.values = S, model, values
        self.helpers = {name: value for name, value in values.items() if name not in S._names}
        self.used: set[str] = set()
        sizes = {size for value in values.values() for size in shape_of(value)}
        if len(sizes) > 1 or 0 in sizes:
            lengths = " and ".join(map(str, sorted(sizes)))
            raise InputError(f"all lists must have one length, the dimension; got {lengths}")
        model.dimension = max(sizes, default=model.dimension)
        if model.dimension > (limit := meanings.MAX_DIMENSION):
            raise LimitError(f"the dimension is {model.dimension}; the limit is {limit}")
        self.units = [variable(f"_unit{i}", VECTOR) for i in range(model.dimension)]
        for unit, row in zip(self.units, meanings.axes(model.dimension), strict=True):
            model.meanings[unit] = Meaning((), row)

    def read_all(self) -> None:
        for name, value in self.values.items():
            if name not in self.helpers:
                symbol = self.S._names[name]
                if symbol.op != "var" or symbol is self.S.index:
                    raise InputError(f"{name} is not a symbol that takes a value: it is {symbol}")
                self.give(symbol, value)
        for name in sorted(self.helpers.keys() - self.used):
            nearest = get_close_matches(name, self.S._names, 1)
            hint = "".join(f"; did you mean {other}?" for other in nearest)
            raise InputError(f"the setting has no {name}, and no formula here uses it{hint}")

    def give(self, symbol: Term, value: Any) -> None:
        arguments, sort = signature(symbol.sort)
        times = [self.S.index, MEMBER][: arguments.count(INT)]
        parameters = [*times, *(variable("_y", kind) for kind in arguments[len(times) :])]
        if [x.sort for x in parameters] != arguments or len(parameters) > len(times) + 1:
            raise InputError(f"{symbol}, a {describe(symbol.sort)}, cannot be given a value")
        try:
            body = self._body(value, sort, parameters)
        except InputError as error:
            raise type(error)(f"in the value of {symbol.name.lstrip('_')}: {error}") from None
        fixed = not symbol.random or symbol in self.model.recursions
        if fixed and (_is_drawn(value) or any(term.random for term in meanings.terms_in(body))):
            raise InputError(f"{symbol} is given a fixed value here, and cannot depend on a draw")
        self.model.meanings[symbol] = Meaning(tuple(parameters), body)

    def _body(self, value: Any, sort: Sort, parameters: list[Term]) -> Body:
        value, size = _plain(value), self.model.dimension
        if isinstance(value, OneOf):
            indices = tuple(x for x in parameters if x.sort == INT) or (as_term(0),)
            options = tuple(self._body(option, sort, parameters) for option in value.options)
            weights = tuple(self._formula(weight, REAL, []) for weight in value.weights)
            numbers = [weight.data for weight in weights if weight.op == "number"]
            signed = any(weight.op == "neg" and weight.args[0].op == "number" for weight in weights)
            negative = signed or min(numbers, default=0) < 0
            if value.options and (negative or {*weights} == {as_term(0)}):
                raise InputError("weights must not be negative, or all zero")
            if not value.options and sort == INT:
                raise InputError("an integer is needed, not a normal draw")
            if not value.options and sort != REAL and size > 1:
                raise InputError(f"a normal {sort} needs {size} entries")
            return Draw(indices, options, weights)
        if isinstance(value, list | tuple):
            if sort not in (VECTOR, OPERATOR):
                raise InputError("a number is needed, not a list; a draw is written one_of(...)")
            inner = VECTOR if sort == OPERATOR else REAL
            return tuple(self._body(x, inner, parameters) for x in value)
        if isinstance(value, Mapping):
            return self._by_index(value, sort, parameters)
        return self._formula(value, sort, parameters)

    def _by_index(self, values: Mapping[Any, Any], sort: Sort, parameters: list[Term]) -> Term:
        """A value for each of some indices; the last serves for all others."""
        if parameters != [self.S.index] or not values or {*map(type, values)} != {int}:
            raise InputError("only a sequence takes a dict, from its indices to its values")
        cases: list[Term] = []
        for index, value in sorted(values.items(), reverse=True):
            self.give(part := variable(f"_at{len(self.model.meanings)}", sort), value)
            cases.append(if_else(eq(self.S.index, index), part, cases[-1]) if cases else part)
        return cases[-1]

    def _formula(self, value: Any, sort: Sort, parameters: list[Term]) -> Term:
        if callable(value) and not isinstance(value, Term):
            raise InputError('write a function as text in y, such as "y**2/2"')
        if isinstance(value, Term):  # a function takes the last of the symbol's arguments
            count = len(signature(value.sort)[0])
            term = value(*parameters[len(parameters) - count :]) if count else value
        elif isinstance(value, str):
            term = self._from_text(value, sort, parameters)
        else:
            term = exact("it", value)
        if sort in (INT, FIELD) and term.sort != INT:
            raise InputError(f"an integer is needed, not {term}")
        if sort == FIELD:  # that of so many draws
            return FILTRATION(term - self.model.lag)
        if term.sort in SCALARS and sort not in SCALARS and self.model.dimension > 1:
            if sort == OPERATOR:
                return term * IDENTITY
            if term.op == "number":
                return sum(self.units[1:], self.units[0]) * term
        if not self.model.can_serve(term.sort, sort):
            raise InputError(f"a {sort} is needed, not the {describe(term.sort)} {value}")
        return term

    def _from_text(self, text: str, sort: Sort, parameters: list[Term]) -> Term:
        failures = []
        for names in self._readings(text, parameters):
            try:
                term = language.parse(text, names)
            except InputError as error:
                failures.append(error)
                continue
            known = {var for name in names.values() for var in name.variables}
            for var in sorted(term.variables - known, key=lambda v: v.order):
                raise InputError(f"{var} is not a name of the setting, and has no value here")
            if not isinstance(term.sort, tuple) and self.S.index in term.variables - {*parameters}:
                raise InputError(f"it cannot depend on the index {self.S.index}, or on a draw")
            return self._with_helpers(term, parameters)
        raise failures[0]

    def _readings(self, text: str, parameters: list[Term]) -> Iterator[dict[str, Term]]:
        """The names of a formula. In dimension 1, a vector may be read as a number or as itself."""
        k, names = self.S.index, dict(self.S._names)
        names = {f"unit{i}": unit for i, unit in enumerate(self.units, start=1)} | names
        for x in parameters:
            names[x.name if x is k else "j" if x is MEMBER else "y"] = x
            if x.sort == VECTOR:
                for i, unit in enumerate(self.units, start=1):
                    names.setdefault(f"y{i}", dot(unit, x))
        helpers = {name: self._helper(name, k, MEMBER in parameters) for name in self.helpers}
        names |= helpers
        if self.model.dimension > 1:
            yield names
            return
        [unit] = self.units
        yield {name: _as_number(term, unit) for name, term in names.items()}
        mentioned = [name for name, x in helpers.items() if name in text and x.sort == REAL][:4]
        for lifted in product([False, True], repeat=len(mentioned)):
            pairs = zip(mentioned, lifted, strict=True)
            yield names | {name: helpers[name] * unit for name, lift in pairs if lift}

    def _helper(self, name: str, k: Term, in_batch: bool) -> Term:
        value = self.helpers[name]
        if len(shape_of(value)) > 2:
            raise InputError(f"{name} is nested deeper than a matrix")
        sort: Sort = (REAL, VECTOR, OPERATOR)[len(shape_of(value))]
        if not _is_drawn(value):
            return variable(f"_{name}", sort)
        if in_batch:  # each member has its own draw
            return variable(f"_{name}", (INT, (INT, sort)), True)(k, MEMBER)
        return variable(f"_{name}", (INT, sort), True)(k)

    def _with_helpers(self, term: Term, parameters: list[Term]) -> Term:
        for var in sorted(term.variables, key=lambda v: v.order):
            name = var.name.removeprefix("_")
            if name in self.helpers and var not in parameters and var not in self.model.meanings:
                if var.name in self.used:
                    raise InputError(f"{name} is defined by itself")
                self.used |= {var.name, name}
                self.give(var, self.helpers[name])
                self.used.remove(var.name)
        return term


def _as_number(term: Term, unit: Term) -> Term:
    """In dimension 1: the same quantity or function, with numbers for vectors and operators."""
    if isinstance(term.sort, tuple):
        argument = term.sort[0]
        if argument == OPERATOR or (term.op == "lambda" and term.random and argument == VECTOR):
            return term
        if argument == VECTOR:
            return function(REAL, lambda t: _as_number(term(t * unit), unit))
        return function(argument, lambda t: _as_number(term(t), unit))
    if term.sort == VECTOR:
        return dot(unit, term)
    return trace(term) if term.sort == OPERATOR else term
