"""The instances in a saved proof: written as data or in words, and verified with no solver.

A file holds models, and the certificates and counterexamples that their evaluation calls for. None
of it is trusted. Each term and certificate is an exhibit of the file, and is named by its position.
"""

import json
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import TYPE_CHECKING, Any, NamedTuple

from sgaproof.errors import InputError
from sgaproof.instances.checking import always
from sgaproof.instances.deciding import EVIDENCE, Evidence
from sgaproof.instances.model import meanings
from sgaproof.instances.model.equations import defined_by
from sgaproof.instances.model.loops import STAGE
from sgaproof.instances.model.meanings import Body, Draw, Meaning, Model, Revealed, Seen, draws_in
from sgaproof.instances.model.tree import Tree
from sgaproof.instances.model.valuation import ANY
from sgaproof.kernel.certificate import Certificate
from sgaproof.kernel.normal import by_order
from sgaproof.kernel.signature import FIELD, INT, LINEAR, OPERATOR, REAL, VECTOR, Sort, fits
from sgaproof.kernel.terms import Term, as_term, subterms, variable
from sgaproof.kernel.theorem import Theorem
from sgaproof.language import to_text
from sgaproof.proof.engine import logic
from sgaproof.proof.engine.filtration import FILTRATION
from sgaproof.proof.errors import holding
from sgaproof.semantics import scalars

if TYPE_CHECKING:  # a replay loads no prover
    from sgaproof.proof.result import Result

MAX_SHIFT = 1000
ATOMS = ("var", "call", "number", "dot")  # need no brackets
Exhibit = Term | Certificate


class Witness(NamedTuple):
    """A model of a theorem's hypotheses, and an index at which its conditions hold."""

    model: Model
    at: int


def demands(theorem: Theorem) -> list[Term]:
    """The hypotheses, and the conditions of an implication; a random one need hold at times."""
    conditions = always.conditions_of(theorem.statement, random=True)
    return [*sorted(theorem.hypotheses, key=by_order), *always.possible(conditions)]


def witness_of(result: "Result") -> Witness | None:
    """The result's instance, if it has one."""
    if (instance := result.instance) is None:
        return None
    k = instance.model.index
    index = instance._index_meeting([h for h in demands(result.proof) if k in h.variables])
    return None if index is None else Witness(instance.model, index)


def unmet(theorems: Mapping[str, Theorem], witnesses: Mapping[str, Witness]) -> dict[str, Term]:
    """For each theorem whose witness is not seen to meet all that it demands, one such demand."""
    sharing, failures = defaultdict[int, list[str]](list), dict[str, Term]()
    for name, witness in sorted(witnesses.items()):
        sharing[id(witness.model)].append(name)
    for names in sharing.values():
        model, wanted = witnesses[names[0]].model, {name: demands(theorems[name]) for name in names}
        k, formulas = model.index, dict.fromkeys(h for each in wanted.values() for h in each)
        tree = Tree(model, list(formulas))
        valued = [h for h in formulas if h.variables <= {k, FILTRATION, *model.meanings}]
        general = (h for h in valued if k not in h.variables)
        met = {h for h in general if any(always.holds_always(tree, h, t) for t in (False, True))}
        for name in names:
            own = (h for h in valued if k in h.variables and h in wanted[name])
            here = met | {h for h in own if always.hold_at(tree, [h], witnesses[name].at)}
            if failed := [h for h in wanted[name] if h not in here]:
                failures[name] = failed[0]
    return failures


def gather(
    theorems: Mapping[str, Theorem], witnesses: Mapping[str, Witness]
) -> tuple[dict[str, Witness], Evidence]:
    """The witnesses that can be verified, cut down to what matters, with the evidence for that."""
    while True:
        subjects = defaultdict[int, list[Term]](list)
        for name, (model, _) in witnesses.items():
            own = (x for x in theorems[name].statement.variables if not model.missing(x))
            subjects[id(model)] += [*demands(theorems[name]), *own]
        models, equal = {id(model): model for model, _ in witnesses.values()}, dict[str, Model]()
        exhibits = _Exhibits()
        for key, whole in models.items():
            model = _restricted(whole, subjects[key])
            models[key] = equal.setdefault(json.dumps(exhibits.written(model)), model)
        kept = {name: Witness(models[id(model)], at) for name, (model, at) in witnesses.items()}
        with holding(EVIDENCE, evidence := Evidence()):
            failures = unmet(theorems, kept)
        if not failures:
            return kept, evidence
        witnesses = {name: one for name, one in witnesses.items() if name not in failures}


def _restricted(model: Model, terms: Sequence[Term]) -> Model:
    needed = model.symbols_needed(*terms)
    kept = {x: meaning for x, meaning in model.meanings.items() if x in needed}
    draws = {draw for meaning in kept.values() for draw in draws_in(meaning.body)}
    for x, (parameters, body) in kept.items():
        if isinstance(body, Revealed):
            seen = tuple(one for one in body.draws if one.draw in draws)
            kept[x] = Meaning(parameters, replace(body, draws=seen))
    recursions = {x: recursion for x, recursion in model.recursions.items() if x in needed}
    return Model(model.index, model.lag, model.dimension, kept, recursions)


class _Exhibits(dict[Exhibit, int]):
    """The position of each."""

    def __missing__(self, item: Exhibit) -> int:
        return self.setdefault(item, len(self))

    def written(self, model: Model) -> dict[str, Any]:
        draws = [draw for _, body in model.meanings.values() for draw in draws_in(body)]

        def data(body: Body) -> Any:
            if isinstance(body, Draw):
                return {"options": data(body.options), "weights": data(body.weights)}
            if isinstance(body, Revealed):
                seen = ((draws.index(draw), stage, members) for draw, members, stage in body.draws)
                places = [[n, stage, *members] if members else n for n, stage, members in seen]
                return {"past": self[body.past], "draws": places}
            return list(map(data, body)) if isinstance(body, tuple) else self[body]

        return {
            "index": self[model.index],
            "lag": model.lag,
            "dimension": model.dimension,
            "meanings": [[self[x], *map(data, meaning)] for x, meaning in model.meanings.items()],
            "recursions": [[self[x], r.shift, self[r.body]] for x, r in model.recursions.items()],
        }


def write(witnesses: Mapping[str, Witness], evidence: Evidence) -> dict[str, Any]:
    """The notes of a saved file, with the exhibits that they name."""
    exhibits, models = _Exhibits(), {id(model): model for model, _ in witnesses.values()}
    positions = {key: position for position, key in enumerate(models)}
    return {
        "instances": list(map(exhibits.written, models.values())),
        "met_by": {
            name: {"instance": positions[id(model)], "at": at}
            for name, (model, at) in witnesses.items()
        },
        "certificates": [[exhibits[x] for x in pair] for pair in evidence.certificates.items()],
        "points": [[exhibits[x] for x in (f, *values)] for f, values in evidence.points.items()],
        "exhibits": list(exhibits),
    }


def read(notes: Mapping[str, Any]) -> tuple[dict[str, Witness], Evidence]:
    """What `write` wrote. It raises `InputError` if that is not a model, or no evidence."""
    exhibits = notes.get("exhibits", [])
    with suppress(ValueError, LookupError, TypeError, AttributeError, *scalars.OPEN):
        models = [_Reader(exhibits, data).model for data in notes.get("instances", [])]
        witnesses = {
            name: Witness(models[met["instance"]], _whole(met["at"], 0, 10**30))
            for name, met in notes.get("met_by", {}).items()
        }
        evidence = Evidence(complete=True)
        for formula, certificate in notes.get("certificates", []):
            evidence.certificates[_term(exhibits[formula])] = exhibits[certificate]
            _require(isinstance(exhibits[certificate], Certificate))
        for point in notes.get("points", []):
            formula, *values = (_term(exhibits[position]) for position in point)
            evidence.points[formula] = tuple(values)
        return witnesses, evidence
    raise InputError("the saved instances are damaged")


class _Reader:
    """Reads one model, and sees that it gives each of its symbols a value of the right sort."""

    def __init__(self, exhibits: Sequence[Exhibit], data: Mapping[str, Any]) -> None:
        self.exhibits = exhibits
        k, lag = self.symbol(data["index"]), _whole(data["lag"], -MAX_SHIFT, MAX_SHIFT)
        self.model = model = Model(k, lag, _whole(data["dimension"], 1, meanings.MAX_DIMENSION))
        self.draws: list[Draw] = []
        symbols = [self.symbol(x) for x, _, _ in data["meanings"]]
        _require(k.sort == INT and k not in symbols and len({*symbols}) == len(symbols))
        self.known = {FILTRATION, *symbols}
        # A sigma-field names draws, so it is read once they are.
        rows = zip(symbols, data["meanings"], strict=True)
        signatures = {x: meanings.signature(x.sort) for x in symbols}
        model.meanings = dict.fromkeys(symbols, Meaning((), ()))
        for x, (_, names, body) in sorted(rows, key=lambda row: signatures[row[0]][1] == FIELD):
            (sorts, sort), parameters = signatures[x], tuple(map(self.symbol, names))
            _require([p.sort for p in parameters] == sorts and len({*parameters}) == len(sorts))
            model.meanings[x] = Meaning(parameters, self.body(body, sort, parameters))
        for position, shift, body in data["recursions"]:
            x = self.symbol(position)
            _require(x in symbols and meanings.may_recur(x))
            sort, shift = x.sort[1], _whole(shift, -MAX_SHIFT, MAX_SHIFT)
            model.recursions[x] = meanings.Recursion(shift, value := self.term(body, sort, (k,)))
            _require(fits(value.sort, REAL if sort == INT else sort))
        model.check()

    def symbol(self, position: int) -> Term:
        symbol = _term(self.exhibits[position])
        _require(symbol.op == "var" and symbol not in (ANY, FILTRATION))
        return symbol

    def term(self, position: int, sort: Sort, parameters: tuple[Term, ...]) -> Term:
        term = _term(self.exhibits[position])
        _require(self.model.can_serve(term.sort, sort))
        _require(term.variables <= {*self.known, *parameters})
        return term

    def seen(self, data: Any) -> Seen:
        position, stage, *members = data if isinstance(data, list) else (data, -1)
        (time, *further), most = (draw := self.draws[position]).indices, meanings.MAX_MEMBERS
        _require(time is self.model.index and len(further) == len(members))
        return Seen(draw, tuple(_whole(i, 0, most) for i in members), _whole(stage, -1, most))

    def body(self, data: Any, sort: Sort, parameters: tuple[Term, ...]) -> Body:
        if isinstance(data, list):
            _require(len(data) == self.model.dimension)
            inner = {VECTOR: REAL, OPERATOR: VECTOR}[str(sort)]
            return tuple(self.body(part, inner, parameters) for part in data)
        if not isinstance(data, dict):
            return self.term(data, sort, parameters)
        if "past" in data:
            draws = tuple(map(self.seen, data["draws"]))
            _require(sort == FIELD and parameters in [(k := self.model.index,), (k, STAGE)])
            return Revealed(self.term(data["past"], FIELD, parameters), draws)
        indices = tuple(x for x in parameters if x.sort == INT)
        weights = tuple(self.term(weight, REAL, indices) for weight in data["weights"])
        _require(sort in (INT, *LINEAR) and all(fits(weight.sort, REAL) for weight in weights))
        position = len(self.draws)
        self.draws.append(Draw((), (), ()))  # a draw comes before those among its options
        options = tuple(self.body(option, sort, parameters) for option in data["options"])
        normal = not options and len(weights) == 1 and (sort == REAL or self.model.dimension == 1)
        _require(normal or 0 < len(options) == len(weights))
        self.draws[position] = Draw(indices or (as_term(0),), options, weights)
        return self.draws[position]


def _require(condition: bool) -> None:
    if not condition:
        raise ValueError


def _term(exhibit: Exhibit) -> Term:
    if not isinstance(exhibit, Term) or exhibit.loose:
        raise ValueError
    return exhibit


def _whole(number: object, least: int, most: int) -> int:
    if type(number) is not int or not least <= number <= most:
        raise ValueError
    return number


def in_words(theorem: Theorem, witness: Witness) -> str:
    """The values that a theorem needs, less those that it states, printed from their terms."""
    (model, index), hypotheses = witness, demands(theorem)
    k, stated = model.index, {defined_by(model, h) for h in hypotheses}
    needed = model.symbols_needed(*hypotheses, theorem.statement)
    writer, parts = _Writer(model), list[str]()
    for x, (parameters, body) in model.meanings.items():
        if x not in needed or x in writer.units:
            continue
        head = writer.text(x(*parameters))
        if x in model.recursions:
            shift, step = model.recursions[x]
            parts.append(f"{head} = {writer.text(body)} for {k} <= {shift - 1}")
            head, body = writer.text(logic.at(x(*parameters), k, k + shift)), step(*parameters[1:])
        if x not in stated:
            parts.append(f"{head} = {writer.text(body)}")
    size = f" (dimension {model.dimension})" * (model.dimension > 1)
    placed = any(k in h.variables and h is not (k >= 0) for h in hypotheses)
    return ("; ".join(parts) or "any values") + size + f"; at {k} = {index}" * placed


class _Writer:
    """It drops the underscores that set an instance's own names apart, where they may go."""

    def __init__(self, model: Model) -> None:
        self.model = model
        axes: dict[Body, int] = {row: i for i, row in enumerate(meanings.axes(model.dimension))}
        named = (x for x in model.meanings if x.name.startswith("_unit") and x.sort == VECTOR)
        self.units = {x: axes[row] for x in named if (row := model.meanings[x].body) in axes}
        parameters = (p for meaning in model.meanings.values() for p in meaning.parameters)
        symbols = [*model.meanings, *parameters]
        taken = {x.name for x in (model.index, *symbols)}
        plain = {x: x.name.lstrip("_") for x in symbols}
        plain |= {x: f"unit{i + 1}" for x, i in self.units.items()}
        self.names = {
            x: variable(name, x.sort, x.random)
            for x, name in plain.items()
            if name.isidentifier() and name not in taken
        }

    def text(self, body: Body) -> str:
        if isinstance(body, Term):
            term = logic.replace(body, self.names)
            return to_text(term, dict(self._numbers(body)), self.model.index.name)
        if isinstance(body, Revealed):
            pairs, k = self.model.meanings.items(), self.model.index
            owners = {draw: x for x, (_, own) in pairs for draw in draws_in(own)}
            drawn = {
                self.text(owners[draw](k, *members))
                + f" (after stage {stage})" * (stage >= 0): None
                for draw, members, stage in body.draws
            }
            return " and the draw of ".join([self.text(body.past), *drawn])
        if not isinstance(body, Draw):
            return f"[{', '.join(map(self.text, body))}]"
        weights = ", ".join(map(self.text, body.weights))
        if not body.options:
            return f"normal with deviation {weights}"
        uneven = f" with weights {weights}" * (len({*body.weights}) > 1)
        return f"one of {{{', '.join(map(self.text, body.options))}}}{uneven}"

    def _numbers(self, term: Term) -> Iterator[tuple[Term, str]]:
        """In dimension 1, a vector and its one entry go by one name."""
        for part in subterms(term) if self.model.dimension == 1 else ():
            vector = part.op == "dot" and part.args[0] in self.units
            number = part.op == "mul" and part.args[1] in self.units
            if (vector or number) and not part.loose and part.args[vector].op in ATOMS:
                yield logic.replace(part, self.names), self.text(part.args[vector])
