"""A model in words, printed from the terms that are evaluated."""

from collections.abc import Iterator, Sequence

from sgaproof.instances.model.meanings import Body, Draw, Model, Revealed, defined_by, draws_in
from sgaproof.kernel.signature import VECTOR
from sgaproof.kernel.terms import Term, as_term, subterms, variable
from sgaproof.language import to_text
from sgaproof.proof.engine.logic import at, replace

ATOMS = ("var", "call", "number", "dot")  # need no brackets


def in_words(model: Model, hypotheses: Sequence[Term], *others: Term) -> str:
    """The values that some hypotheses and other terms need, less those that they state."""
    k, stated = model.index, {defined_by(model, h) for h in hypotheses}
    needed = model.symbols_needed(*hypotheses, *others)
    writer, parts = _Writer(model), list[str]()
    for x, (parameters, body) in model.meanings.items():
        if x not in needed or x in writer.units:
            continue
        head = writer.text(x(*parameters))
        if x in model.recursions:
            shift, step = model.recursions[x]
            parts.append(f"{head} = {writer.text(body)} for {k} <= {shift - 1}")
            head, body = writer.text(at(x(*parameters), k, k + shift)), step(*parameters[1:])
        if x not in stated:
            parts.append(f"{head} = {writer.text(body)}")
    size = model.dimension
    return ("; ".join(parts) or "any values") + f" (dimension {size})" * (size > 1)


class _Writer:
    """It drops the underscores that set an instance's own names apart, where they may go."""

    def __init__(self, model: Model) -> None:
        self.model = model
        parameters = (p for meaning in model.meanings.values() for p in meaning.parameters)
        symbols = [*model.meanings, *parameters]
        self.units = {x: i for x in model.meanings if (i := self._axis(x)) is not None}
        taken = {x.name for x in (model.index, *symbols)}
        plain = {x: x.name.lstrip("_") for x in symbols} | {
            x: f"unit{i + 1}" for x, i in self.units.items()
        }
        self.names = {
            x: variable(name, x.sort, x.random)
            for x, name in plain.items()
            if name.isidentifier() and name not in taken
        }

    def _axis(self, x: Term) -> int | None:
        body = self.model.meanings[x].body
        if x.name.startswith("_unit") and x.sort == VECTOR and isinstance(body, tuple):
            ones = [i for i, entry in enumerate(body) if entry is not as_term(0)]
            if len(ones) == 1 and body[ones[0]] is as_term(1):
                return ones[0]
        return None

    def text(self, body: Body) -> str:
        if isinstance(body, Term):
            term = replace(body, self.names)
            return to_text(term, dict(self._numbers(body)), self.model.index.name)
        if isinstance(body, Revealed):
            meanings, k = self.model.meanings.items(), self.model.index
            drawn = (x for x, (_, own) in meanings if not {*draws_in(own)}.isdisjoint(body.draws))
            return " and the draw of ".join(map(self.text, [body.past, *(x(k) for x in drawn)]))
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
                yield replace(part, self.names), self.text(part.args[vector])
