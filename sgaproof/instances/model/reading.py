"""The values that a user gives for symbols: numbers, formulas as text, lists and laws."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from difflib import get_close_matches
from functools import reduce
from itertools import count, product, takewhile
from typing import Any

from sgaproof import language
from sgaproof.errors import InputError, LimitError
from sgaproof.instances.model import meanings
from sgaproof.instances.model.meanings import (
    MEMBER,
    Body,
    Draw,
    Meaning,
    Model,
    Recursion,
    signature,
)
from sgaproof.kernel.signature import (
    FIELD,
    FORMULA,
    INT,
    OPERATOR,
    REAL,
    SCALARS,
    VECTOR,
    Sort,
    describe,
    fits,
)
from sgaproof.kernel.syntax import IDENTITY, TRUE, dot, eq, function, if_else, trace
from sgaproof.kernel.terms import Term, as_term, subterms, variable
from sgaproof.proof.context import Context
from sgaproof.proof.engine.filtration import FILTRATION
from sgaproof.proof.evaluation import exact
from sgaproof.proof.one_of import OneOf, one_of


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


def _is_shared(value: Any) -> bool:
    listed = isinstance(value := _plain(value), list | tuple)
    return all(map(_is_shared, filter(_is_drawn, value))) if listed else bool(value.shared)


def members_of(S: Context, symbol: Term) -> tuple[Term, ...]:
    """The member indices over which a symbol was declared."""
    return tuple(i for i in indices_of(S, symbol) if i in S._scope.members)


def indices_of(S: Context, symbol: Term) -> tuple[Term, ...]:
    """The same, after the index of its loop if it has one."""
    calls = (t for t in subterms(S._families.get(symbol, symbol)) if t.op == "call")
    return tuple(call.args[1] for call in calls if call.args[1] in S._scope.running)


def _is_listed(value: Any) -> bool:
    return isinstance(value, list | tuple) or getattr(value, "ndim", 0) > 0


def _of_each_member(value: Any, levels: int) -> Iterator[Any]:
    """The values in the outer lists, which go by member."""
    if levels and (isinstance(value, Mapping) or _is_listed(value)):
        listed = not isinstance(value, Mapping)
        for part in _plain(value) if listed else value.values():
            yield from _of_each_member(part, levels - listed)
    else:
        yield value


def parameters_of(S: Context, symbol: Term) -> list[Term]:
    """Variables for a symbol's arguments: the index, the members, and then y, z and a step t."""
    arguments, members = signature(symbol.sort)[0], indices_of(S, symbol)
    leading = len(list(takewhile(INT.__eq__, arguments)))
    integers = [*[S.index, MEMBER][: leading - len(members)], *members]
    points, rest = iter("yz"), arguments[leading:]
    letters = ("t" if sort == REAL and VECTOR in rest else next(points, "y") for sort in rest)
    found = [*integers, *map(variable, (f"_{letter}" for letter in letters), rest)]
    if (
        [x.sort for x in found] != arguments
        or INT in rest
        or len({x.name for x in found}) < len(found)
    ):
        raise InputError(f"{symbol}, a {describe(symbol.sort)}, cannot be given a value")
    return found


class Reader:
    """Puts values into a model. A name that the setting lacks is a helper for the formulas."""

    def __init__(self, S: Context, model: Model, values: Mapping[str, Any]) -> None:
        self.S, self.model, self.values, self.sizes = S, model, values, S._scope.members
        self.helpers = {name: value for name, value in values.items() if name not in S._names}
        self.used: set[str] = set()
        self.lists: list[tuple[Term, Term, int]] = []  # a family, a member index, and a length
        levels = {name: len(members_of(S, S._names.get(name, S.index))) for name in values}
        own = (x for name, value in values.items() for x in _of_each_member(value, levels[name]))
        sizes = {size for value in own for size in shape_of(value)}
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
                self.give(symbol, value, parameters_of(self.S, symbol))
        for name in sorted(self.helpers.keys() - self.used):
            nearest = get_close_matches(name, self.S._names, 1)
            hint = "".join(f"; did you mean {other}?" for other in nearest)
            raise InputError(f"the setting has no {name}, and no formula here uses it{hint}")
        for _, i, length in self.lists:
            if self.sizes[i].op == "var":
                self.model.meanings.setdefault(self.sizes[i], Meaning((), as_term(length)))

    def finish(self) -> None:
        """Let member indices stand for distinct members, and see that no list lacks a member."""
        taken = Counter[Term]()
        for t in self.S._scope.loops:
            self.model.meanings.setdefault(t, Meaning((), as_term(0)))
        for i, size in self.sizes.items():
            taken[size] += 1
            place = min(taken[size], self.model.whole(size) or 1)
            self.model.meanings.setdefault(i, Meaning((), as_term(place)))
        for symbol, i, length in self.lists:
            if (n := self.model.whole(size := self.sizes[i])) not in (None, length):
                raise InputError(
                    f"a list for {symbol} has a value for each member, and {size} is {n}; "
                    f"got {length}"
                )

    def give(self, symbol: Term, value: Any, parameters: list[Term]) -> None:
        try:
            if isinstance(value, Mapping) and any(isinstance(key, str) for key in value):
                value = self._with_its_step(symbol, value, parameters)
            body = self._of_members(symbol, value, parameters)
        except InputError as error:
            if symbol.name.startswith("_") and symbol.name[1:] not in self.helpers:
                raise  # a part of a value
            raise type(error)(f"in the value of {symbol.name.lstrip('_')}: {error}") from None
        fixed = not symbol.random or symbol in self.model.recursions
        drawn = any(meanings.draws_in(body)) or any(t.random for t in meanings.terms_in(body))
        if fixed and drawn:
            raise InputError(f"{symbol} is given a fixed value here, and cannot depend on a draw")
        self.model.meanings[symbol] = Meaning(tuple(parameters), body)

    def _part(self, name: str, body: Body, sort: Sort, parameters: Sequence[Term]) -> Term:
        """A term for a part of a value, by a symbol of its own."""
        random = any(meanings.draws_in(body)) or any(t.random for t in meanings.terms_in(body))
        whole = reduce(lambda inner, x: (x.sort, inner), reversed(parameters), sort)
        taken = {x.name for x in self.model.meanings} | {f"_{helper}" for helper in self.helpers}
        names = (f"_{name.lstrip('_')}_{n}" for n in count(1))
        part = variable(next(free for free in names if free not in taken), whole, random)
        self.model.meanings[part] = Meaning(tuple(parameters), body)
        return part(*parameters)

    def _of_members(self, symbol: Term, value: Any, parameters: list[Term], level: int = 0) -> Body:
        """The outer lists of a family go by member. A dict goes by index."""
        members, sort = members_of(self.S, symbol), signature(symbol.sort)[1]

        def part(value: Any, level: int) -> Term:
            body = self._of_members(symbol, value, parameters, level)
            plain = isinstance(body, Term) and fits(body.sort, sort)
            return body if plain else self._part(symbol.name, body, sort, parameters)  # type: ignore[return-value]

        if isinstance(value, Mapping):  # the value at the latest index serves for all others
            if self.S.index not in parameters or not value or {*map(type, value)} != {int}:
                raise InputError("only a sequence takes a dict, from its indices to its values")
            (_, found), *cases = ((at, part(value[at], level)) for at in sorted(value)[::-1])
            for index, case in cases:
                found = if_else(eq(self.S.index, index), case, found)
            return found
        if level < len(members) and _is_listed(value):
            if not len(value):
                raise InputError("the list is empty")
            self.lists.append((symbol, members[level], len(value)))
            return meanings.among(members[level], [part(x, level + 1) for x in _plain(value)])
        return self._body(value, sort, parameters)

    def _with_its_step(self, x: Term, value: Mapping[Any, Any], parameters: list[Term]) -> Any:
        """Take the recursion in a dict such as {0: 1, "k + 1": ...}, and give the rest."""
        k, [key, *others] = self.S.index, [key for key in value if isinstance(key, str)]
        shift = meanings.offset(language.parse(key, {k.name: k}), k)
        if others or shift is None or parameters != [k] or not meanings.may_recur(x):
            raise InputError(
                f'a sequence takes its start and one step, as {{0: 1, "{k} + 1": ...}}'
            )
        if x in self.model.recursions:
            raise InputError("the setting has its update; give its start alone")
        step = self._part(x.name, self._body(value[key], x.sort[1], [k]), x.sort[1], [k])
        if step.random and not x.random:
            raise InputError("it is not random, and cannot depend on a draw")
        self.model.recursions[x] = Recursion(shift, step)
        return {index: start for index, start in value.items() if index != key}

    def _body(self, value: Any, sort: Sort, parameters: list[Term]) -> Body:
        value = _plain(value)
        if isinstance(value, OneOf):
            return self._draw(value, sort, parameters)
        if isinstance(value, list | tuple):
            if sort not in (VECTOR, OPERATOR):
                raise InputError("a number is needed, not a list; a draw is written one_of(...)")
            inner = VECTOR if sort == OPERATOR else REAL
            return tuple(self._body(x, inner, parameters) for x in value)
        if isinstance(value, Mapping):
            raise InputError("only a sequence takes a dict, from its indices to its values")
        return self._formula(value, sort, parameters)

    def _draw(self, value: OneOf, sort: Sort, parameters: list[Term]) -> Body:
        indices, size = [x for x in parameters if x.sort == INT], self.model.dimension
        if indices and indices[0] is not self.S.index:
            raise InputError("a family that is drawn needs the index as its first argument")
        options = tuple(self._body(option, sort, parameters) for option in value.options)
        times = [x for x in indices if x is self.S.index or x in self.S._scope.loops]
        indices = times if (shared := value.shared and indices != times) else indices
        weights = tuple(self._formula(weight, REAL, indices) for weight in value.weights)
        numbers = [weight.data for weight in weights if weight.op == "number"]
        signed = any(weight.op == "neg" and weight.args[0].op == "number" for weight in weights)
        negative = signed or min(numbers, default=0) < 0
        if value.options and (negative or {*weights} == {as_term(0)}):
            raise InputError("weights must not be negative, or all zero")
        if not value.options and sort == INT:
            raise InputError("an integer is needed, not a normal draw")
        if not value.options and sort != REAL and size > 1:
            raise InputError(f"a normal {sort} needs {size} entries")
        if not shared:
            return Draw(tuple(indices) or (as_term(0),), options, weights)
        positions = tuple(as_term(n + 1) for n in range(len(options)))
        chosen = self._part("shared", Draw(tuple(indices), positions, weights), INT, indices)
        return meanings.among(chosen, [self._part("option", x, sort, parameters) for x in options])

    def _formula(self, value: Any, sort: Sort, parameters: list[Term]) -> Term:
        if callable(value) and not isinstance(value, Term):
            raise InputError('write a function as text in y, such as "y**2/2"')
        is_set = sort == INT and any(x.sort == VECTOR for x in parameters)
        if is_set and (value is True or (isinstance(value, str) and value == "True")):
            term = TRUE
        elif isinstance(value, Term):  # a function takes the last of the symbol's arguments
            arity = len(signature(value.sort)[0])
            term = value(*parameters[len(parameters) - arity :]) if arity else value
        elif isinstance(value, str):
            term = self._from_text(value, sort, parameters)
        else:
            term = exact("it", value)
        if is_set and term.sort == FORMULA:
            return if_else(term, 0, 1)
        if (sort == FIELD and term.sort != INT) or (sort == INT and not meanings.is_whole(term)):
            raise InputError(f"an integer is needed, not {term}")
        if sort == FIELD:  # that of so many draws
            return FILTRATION(term - self.model.lag)
        if term.sort in SCALARS and sort not in SCALARS and self.model.dimension > 1:
            if sort == OPERATOR:
                return term * IDENTITY
            if term.op == "number" or not term.variables - {*self.sizes, MEMBER}:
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
            for i in (
                i for i in self.S._scope.running if i in term.variables and i not in parameters
            ):
                raise InputError(f"it is not declared over {i}, and cannot depend on it")
            return self._with_helpers(term, parameters)
        raise failures[0]

    def _readings(self, text: str, parameters: list[Term]) -> Iterator[dict[str, Term]]:
        """The names of a formula. In dimension 1, a vector may be read as a number or as itself."""
        names = {f"unit{i}": unit for i, unit in enumerate(self.units, start=1)} | self.S._names
        for x in parameters:
            name = "j" if x is MEMBER else x.name if x.sort == INT else x.name[1:]
            names[name] = x  # in place of any symbol of that name
            if x.sort == VECTOR:
                for i, unit in enumerate(self.units, start=1):
                    names.setdefault(f"{name}{i}", dot(unit, x))
        members = [x for x in parameters if x.sort == INT and x is not self.S.index]
        helpers = {name: self._helper(name, members) for name in self.helpers}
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

    def _helper(self, name: str, members: list[Term]) -> Term:
        value = self.helpers[name]
        if len(shape_of(value)) > 2:
            raise InputError(f"{name} is nested deeper than a matrix")
        sort: Sort = (REAL, VECTOR, OPERATOR)[len(shape_of(value))]
        if not _is_drawn(value):
            return variable(f"_{name}", sort)
        if _is_shared(value):  # else each member has its own draw
            members = [t for t in members if t in self.S._scope.loops]
        for _ in members:
            sort = INT, sort
        return variable(f"_{name}", (INT, sort), True)(self.S.index, *members)

    def _with_helpers(self, term: Term, parameters: list[Term]) -> Term:
        integers = [x for x in parameters if x.sort == INT]
        for var in sorted(term.variables, key=lambda v: v.order):
            name = var.name.removeprefix("_")
            if name in self.helpers and var not in parameters and var not in self.model.meanings:
                if var.name in self.used:
                    raise InputError(f"{name} is defined by itself")
                self.used |= {var.name, name}
                self.give(var, self.helpers[name], integers[: len(signature(var.sort)[0])])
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
