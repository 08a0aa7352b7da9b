"""Declare what is drawn at each step, and the moments that a paper takes for granted."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from sgaproof.errors import InputError
from sgaproof.kernel.normal import same
from sgaproof.kernel.signature import COST, INT, LINEAR, REAL, VECTOR
from sgaproof.kernel.syntax import E, eq, finite, grad, norm, sequence
from sgaproof.kernel.terms import Term, substitute, subterms
from sgaproof.papers.notation import Vocabulary, fields
from sgaproof.papers.settings import declaring
from sgaproof.papers.settings.cast import FRESH
from sgaproof.papers.settings.clock import ahead, moved, values_in
from sgaproof.papers.settings.declaring import Stage
from sgaproof.papers.settings.definitions import value_sort
from sgaproof.papers.settings.functions import Functions, Maybe, x
from sgaproof.papers.settings.said import Said, is_plain
from sgaproof.proof.engine.iterates import head
from sgaproof.theories.declaring import MAP

LAWS = ("unbiased", "zero mean", "bounded variance", "bounded second moment")
LAWS += ("compressor", "contractive compressor")
FINITE = "the iterates and what is drawn have finite second moments"


def for_each_sample(V: Vocabulary, givens: Sequence[Said], claims: Sequence[Said]) -> list[Said]:
    """What is assumed of f(x, xi) holds of f(x, xi_k), whatever that sample is called."""
    symbols = {V.symbols.get(y.name) for said in (*givens, *claims) for y in said.symbols}
    samples = sorted((s for s in symbols if s and s.role == "sample"), key=lambda s: s.name)
    timed = {s.term for s in symbols if s and s.indices[:1] == ("time",)}
    general = [
        said
        for said in givens
        if len(said.symbols & timed) == 1 and said.statement.role != "update"
    ]
    drawn = {
        y for said in (*givens, *claims) if said not in general for y in said.symbols - said.named
    }
    found = []
    for said in givens:
        own = [s for s in samples if s.term in said.symbols] if said in general else []
        others = [s for s in samples if own and s is not own[0] and s.of[0] == own[0].of[0]]
        others = [s for s in others if value_sort(s.term) == value_sort(own[0].term)]
        found += [said] * (not others or own[0].term in drawn)
        for other in others:
            members = list(V.members)[len(own[0].indices) - 1 : len(other.indices) - 1]
            value = other.term
            if members and len(own[0].indices) == 1:
                value = sequence(lambda k, s=other, at=members: s.term(k, *at))  # type: ignore[misc]
            if value.sort == own[0].sort:
                over = {fields(f"over_{own[0].name}"): fields(f"over_{other.name}")}
                found.append(said.changed({own[0].term: value, **over}))
    return found


class Draws:
    def __init__(self, functions: Functions) -> None:
        self.functions, self.plan, self.cast = functions, functions.plan, functions.cast
        self.k, self.T = self.plan.k, self.plan.translation

    def declare(self) -> None:
        for draw in self.cast.draws:
            with self.plan.reading(None):
                self._draw(draw)
                self._across_members(draw)
        if self.cast.draws or self.cast.means:
            with self.plan.reading(None):
                for formula in self._moments():
                    self.plan.convention(FINITE, Stage.MOMENTS, declaring.assume, formula)

    def _draw(self, draw: Term) -> None:
        plan, cast = self.plan, self.cast
        over, role, sort = tuple(cast.over(draw)), cast.role(draw), value_sort(draw)
        earlier = cast.earlier(draw)
        after = () if earlier is None else cast.twins[earlier]
        named = {"over": over, "after": after}
        first = len(plan.entries)
        if role == "pick":
            plan.call(
                Stage.DRAWS, "pick", draw.name, cast.among(draw), self._chances(draw), **named
            )
        elif role == "coin":
            self._coin(draw, **named)
        elif sort == COST and (found := self._mean_of(draw)):
            with plan.reading(found[0]):
                plan.call(Stage.DRAWS, "sampled_cost", draw.name, found[1], **named)
        elif sort in (COST, MAP):
            plan.add(Stage.DRAWS, declaring.drawn_cost, draw.name, sort, over, after)
        elif sort in LINEAR:
            plan.call(Stage.DRAWS, "draw", draw.name, sort, moments=2, **named)
        else:
            plan.unknown.add(draw)
        is_averaged = any(draw in t.variables for t in subterms(*cast.assumed) if t.op == "expect")
        is_described = any(
            draw in said.symbols for said in plan.givens if said.says("sample of", *LAWS)
        )
        if role not in ("pick", "coin") and not (
            is_averaged or is_described or self._mean_of(draw)
        ):
            plan.unknown.add(draw)
        if role and not cast.said_of(draw, *FRESH) and len(plan.entries) > first:
            plan.notes.append((None, f"{draw.name} is drawn afresh in each step"))

    def _chances(self, pick: Term) -> Maybe:
        for said in self.cast.said_of(pick, "probabilities"):
            _, i, chance = said.terms
            chance, member = self.T.term(chance), self.cast.among(pick)
            assert member is not None
            is_uniform = same(chance, 1 / self.cast.sizes[member])
            return None if is_uniform else substitute(chance, {i: member})
        if self.cast.said_of(pick, "uniform index"):
            return None
        if self.cast.said_of(pick, "distributed") or self.cast.is_missed(pick):
            self.plan.unknown.add(pick)
            raise InputError(f"the law of {pick} is not known")
        self.plan.notes.append((None, f"{pick.name} is uniform"))
        return None

    def _coin(self, coin: Term, **named: object) -> None:
        laws = (
            t
            for t in self.cast.assumed + self._facts()
            if t.op == "eq" and t.args[0].op == "expect"
        )
        chances = [t.args[1] for t in laws if head(t.args[0].args[0]) is coin]
        chances += [said.terms[1] for said in self.cast.said_of(coin, "coin") if said.terms[1:]]
        if not chances:
            self.plan.unknown.add(coin)
            raise InputError(f"the probability of {coin} is not named")
        p = self.T.term(chances[0])
        self.plan.sign(0 <= p)
        self.plan.sign(p <= 1)
        self.plan.call(Stage.DRAWS, "coin", coin.name, p, **named)

    def _facts(self) -> list[Term]:
        return [fact for said in (*self.plan.givens, *self.plan.claims) for fact in said.facts]

    def _mean_of(self, draw: Term) -> tuple[Said | None, Term] | None:
        """The cost of which a drawn one is an unbiased sample, and the given that says so."""
        if value_sort(draw) != COST:
            return None
        laws = [
            said for said in self.plan.givens if draw in said.symbols or self._defines(said, draw)
        ]
        for said in laws:
            if said.says("sample of"):
                return said, head(said.terms[1])
        names = self.cast.V.symbols[draw.name].of[:1]
        costs = [f for f in self.plan.costs() if f.name in names and not f.random]
        costs = costs or [f for f in self.plan.costs() if not f.random and f.sort == COST]
        for said in laws if len(costs) == 1 else ():
            if said.says("unbiased") and all(costs[0] in t.variables for t in said.terms[1:]):
                return said, costs[0]
        return None

    def _defines(self, said: Said, draw: Term) -> bool:
        """Whether a phrase is about a name for the gradient of a drawn cost."""
        subject = self.cast.definitions.expand(said.terms[0]) if said.property and said.terms else x
        return head(subject).op == "grad" and draw in head(subject).variables

    def _across_members(self, draw: Term) -> None:
        cast = self.cast
        if not cast.over(draw) or cast.role(draw) == "pick":
            return
        stated = cast.said_of(draw, *FRESH)
        stated += [said for said in self.plan.givens if said.says(*FRESH) and not said.named]
        if not stated:
            self.plan.unknown.add(draw)  # it is often left unsaid that workers are independent
        for said in stated[:1]:
            with self.plan.reading(said):
                self.plan.call(Stage.FORMULAS, "independent", cast.twins[draw])

    def law(self, said: Said) -> None:
        """A phrase on the mean or the moments of a draw, given all that came before it."""
        assert said.property is not None
        g, other = (*self.functions.arguments(said), None)[:2]
        if g is None:
            raise InputError("it does not say what is drawn")
        g = grad(g) if g.sort == COST and not said.says("unbiased") else g
        g = g(x) if isinstance(g.sort, tuple) and g.sort[0] == VECTOR else g
        if not g.random and not said.says("contractive compressor"):
            raise InputError(f"{g} is not known to be random")
        field = self.T.before_last(g)

        def mean(term: Term) -> Term:
            return E(term, field) if g.random else term

        if said.says("zero mean"):
            return self.functions.everywhere(eq(mean(g), 0))
        if said.says("compressor"):
            self.functions.everywhere(eq(mean(g), x))
        if said.says("unbiased"):
            if any(self._mean_of(draw) for draw in self.cast.draws if self._defines(said, draw)):
                return None
            other = None if other is None else self._estimated(g, other)
        if other is None:
            stated = (t for t in subterms(*map(self.T.term, self.cast.assumed)) if t.op == "expect")
            if not any(g.variables & {*self.T.draws} & t.variables for t in stated):
                raise InputError(
                    f"it does not say in a formula how {self.T.text(g)} is {said.property.name}"
                )
            return None
        if said.says("unbiased"):
            return self.functions.everywhere(eq(mean(g), other))
        if said.says("bounded second moment"):
            return self.functions.everywhere(mean(self.functions.size(g, dual=True) ** 2) <= other)
        if said.says("bounded variance"):
            spread = self.functions.size(g - self._centre(g, field), dual=True)
            return self.functions.everywhere(mean(spread**2) <= other)
        share = other if said.says("compressor") else 1 - other
        self.plan.sign(0 <= share)
        return self.functions.everywhere(mean(norm(g - x) ** 2) <= share * norm(x) ** 2)

    def _estimated(self, g: Term, of: Term) -> Term:
        """What g estimates. A gradient that is named without its point is taken at that of g."""
        of = grad(of) if of.sort == COST and g.sort == VECTOR else of
        if not isinstance(of.sort, tuple):
            return substitute(of, dict.fromkeys(_points(of) if x in g.variables else (), x))
        if g.op == "call" and g.args[1].sort == VECTOR:
            return of(g.args[1])
        states = [y for y in self.cast.updates if y.sort == (INT, VECTOR)]
        if len(states) != 1:
            raise InputError(f"it does not say at which point {self.T.text(g)} is unbiased")
        return of(self.cast.twins[states[0]](self.k))

    def _centre(self, g: Term, field: Term) -> Term:
        """The mean of a draw, as a given states it."""
        for draw in self.cast.draws:
            if (
                (found := self._mean_of(draw))
                and head(g).op == "grad"
                and draw in head(g).variables
            ):
                return grad(self.plan.member(found[1]))(g.args[1])
        for entry in self.plan.entries:
            for law in (
                entry.declaration.arguments if entry.declaration.declare is declaring.assume else ()
            ):
                if law.op == "eq" and law.args[0] is E(g, field):
                    return law.args[1]  # type: ignore[no-any-return]
        return E(g, field)

    def _moments(self) -> Iterator[Term]:
        cast, T = self.cast, self.T
        for y in (*cast.states, *cast.draws):
            if value_sort(y) in (REAL, VECTOR) and cast.role(y) != "coin":
                yield finite(norm(self.plan.member(y)) ** 2)
        for y in cast.symbols:
            if y.random and y not in cast.timed and value_sort(y) in (REAL, VECTOR):
                yield finite(norm(y(*cast.over(y))) ** 2)
        averaged = [mean.args[0] for mean in cast.means if not mean.loose]
        averaged += [t for t in cast.claimed if not cast.means or any(m.loose for m in subterms(t))]
        for term in (*cast.steps, *averaged):
            for call in self._calls(term):
                with self.plan.reading(None):
                    if not _points(call) and (call := T.term(call)).random:
                        leads = [ahead(time, self.k) for _, time in values_in(T.random, call)]
                        lead = min((n for n in leads if n is not None), default=0)
                        call = moved(call, self.k, -lead)
                        yield finite(norm(call) ** 2 if call.sort == VECTOR else call)

    def _calls(self, term: Term) -> Iterator[Term]:
        """The values of functions in a term, but for those whose moments smoothness gives."""
        for part in (t for t in subterms(term) if not t.loose):
            if part.op == "sum":
                members = [i for i, n in self.cast.sizes.items() if ahead(part.args[2], n) == 1]
                yield from self._calls(part.args[0]((members or [self.k])[0]))
            elif part.op == "call" and part.args[1].sort == VECTOR and part.sort in (REAL, VECTOR):
                is_smooth = not part.args[0].random and self.functions.has(part.args[0], "smooth")
                if not is_smooth and not any(self.cast.role(y) == "pick" for y in part.variables):
                    yield part


def _points(term: Term) -> list[Term]:
    return [y for y in term.variables if y.sort == VECTOR and is_plain(y)]
