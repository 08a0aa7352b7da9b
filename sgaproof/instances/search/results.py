"""An instance of a result's hypotheses, or the reason why none was found.

The results of one setting and its branches share what was found.
"""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from keyword import iskeyword
from typing import Any
from weakref import WeakKeyDictionary

from sgaproof.instances.instance import Instance, as_typed, model_of
from sgaproof.instances.model.meanings import at_present, from_the_start
from sgaproof.instances.search.ansatz import Ansatz, Choices
from sgaproof.instances.search.backtracking import IN_THE_PLANE, WORK, Search
from sgaproof.instances.search.families import number
from sgaproof.instances.search.noises import POINT, Noise, clauses
from sgaproof.instances.search.requirements import Requirements, requirements
from sgaproof.kernel.normal import canonical, normal, to_term
from sgaproof.kernel.polynomials import Polynomial
from sgaproof.kernel.signature import SCALARS
from sgaproof.kernel.syntax import known, ne
from sgaproof.kernel.terms import Term, subterms
from sgaproof.proof.engine.filtration import GROWS
from sgaproof.proof.errors import trying
from sgaproof.proof.one_of import OneOf
from sgaproof.proof.result import Result
from sgaproof.proof.state import Book
from sgaproof.semantics import scalars
from sgaproof.semantics.frames import Frame

SUSPECTS = 6  # hypotheses that are left out in turn
BRIEFLY = 8, 6_000_000  # the attempts and the work for each of them
ADVICE = "mend the hypotheses, or say openly that there is no noise, by a variance of 0"


@dataclass
class _Memory:
    instances: list[Instance] = field(default_factory=list)
    families: dict[Term, Any] = field(default_factory=dict)
    failures: dict[frozenset[Term], Search] = field(default_factory=dict)


_memories: WeakKeyDictionary[Book[Result], _Memory] = WeakKeyDictionary()


def instance_of(result: Result) -> Instance | None:
    """An instance of all that bears on a result, with live noise: the user's, or one found."""
    if isinstance(found := _outcome(result), Search):
        return None
    if _named(result) and found not in result.setting._book.examples:  # give the name its value
        name, value = result.statement.args
        fixed = not value.random and result.setting.index not in value.variables
        with suppress(*scalars.OPEN):
            if value.sort in SCALARS and fixed:
                values = found.values | {name.name: number(Frame(found.tree, None)(value))}
                S = found.setting.branch()
                S._names[name.name] = name
                return Instance(S, values, found.steps, found.assumed, found.tree.dimension)
    return found


def why_none(result: Result) -> str:
    """What stood in the way of an instance, and how to give one; empty if there is one."""
    if isinstance(search := _outcome(result), Instance):
        return ""
    search.reason = search.reason or explain(search)
    return search.reason


def _outcome(result: Result) -> Instance | Search:
    """An instance for the first conclusion if each has one; else the search that failed."""
    statement, used = result.statement, [h for h in result.hypotheses if h in result._context]
    if _named(result):
        statement = result._theorem.statement if result._theorem else result.term
        used.append(result.term)
    outcomes = map(meeting, requirements(result.setting, result._context, used, statement))
    if isinstance(first := next(outcomes), Search):
        return first
    return next((other for other in outcomes if isinstance(other, Search)), first)


def meeting(needs: Requirements, work: float = WORK) -> Instance | Search:
    """An instance that meets some requirements, or else the search that failed."""
    S = needs.S
    memory = _memories.setdefault(S._book, _Memory())
    if (key := frozenset(needs.assumed)) in memory.failures and not S._book.examples:
        return memory.failures[key]
    # What another branch left to its own equations would be missing from the printed values.
    open_symbols = model_of(S, {}, needs.equations).missing(*needs.assumed, *needs.subject)
    names = {x.name for x in open_symbols}
    earlier = (found for found in reversed(memory.instances) if names <= found.values.keys())
    for instance in (*S._book.examples, *earlier):
        if needs.unmet(instance) is None:
            return instance
    if key in memory.failures:
        return memory.failures[key]
    search = first = Search(needs, hints=memory.families)
    found = search.run(work=work)
    if not found and (dimension := first.next_dimension):
        search, (attempts, most) = Search(needs, dimension=dimension), IN_THE_PLANE
        found = search.run(attempts, most * work / WORK)
    if not found:
        return memory.failures.setdefault(key, first)
    memory.instances.append(found.instance)
    memory.families |= {x: family for x, family in search.ansatz.chosen.items() if x.name in names}
    return found.instance


def _named(result: Result) -> bool:
    """Whether the statement only gives a name to a term."""
    match result.statement.op, result.statement.args:
        case "eq", [name, value] if name.op == "var" and value is result._value:
            return result._kind in ("derived", "definition")
    return False


def explain(search: Search) -> str:
    """Why a search found no instance, in no more words than were shown to be true."""
    needs = search.needs
    if not (lines := _degenerate(search)):
        culprits = _culprits(search, "there is one", "")
        lines = [f"no instance of the hypotheses was found{culprits}", _skeleton(needs)]
    return "\n  ".join([*lines, *(_unfit(needs, example) for example in needs.S._book.examples)])


def _degenerate(search: Search) -> list[str]:
    """If the hypotheses are met once a noise or a parameter may vanish: which one, and why."""
    needs = search.needs
    bare = replace(needs, noises=(), nonzero=())
    if not (needs.noises or needs.nonzero) or not Search(bare).run():
        return []
    for x, formula in needs.unindexed.items():
        if not Search(replace(bare, nonzero=(formula,))).run(*BRIEFLY):
            k = needs.S.index
            timed = [h for h in needs.hypotheses if {x, k} <= at_present(h, k).variables]
            return [
                f"the only instances found have {x} = 0, since {x} is one constant and this is "
                f"assumed at every {k}: {_listed(needs, timed)}",
                f"if {x} varies, write {x}({k})",
            ]
    for noise in needs.noises:
        if proof := _forced(needs, noise):
            use, culprits = proof
            return [
                f"the noise of {noise.symbol} must vanish: {_listed(needs, [use])} is not random "
                f"given {_field(noise)}, because of {_listed(needs, culprits)}",
                ADVICE,
            ]
    alone = (n for n in needs.noises if not Search(replace(needs, noises=(n,))).run(*BRIEFLY))
    silent = (needs.noises[1:] and list(alone)) or needs.noises
    names = " or ".join(str(noise.symbol) for noise in silent) or "the update"
    only = f"the only instances found are those on which the noise of {names} vanishes"
    return [only + _culprits(search, "it can be random", "with noise, "), ADVICE, _skeleton(needs)]


def _forced(needs: Requirements, noise: Noise) -> tuple[Term, list[Term]] | None:
    """A use of a draw that is proved to be known before it is drawn, with the hypotheses for it.

    Either the prover sees that, or an equation can be solved for the use.
    """
    S = needs.S.branch()
    for use in (use for use in noise.uses if POINT not in use.variables):
        ways = [(known(use, noise.field), list[Term]())]
        for h in needs.hypotheses:
            for clause in clauses(h, S):
                if clause.op == "eq" and (solved := _solved(clause, use)):
                    factor, rest = solved
                    ways.append((ne(factor, 0) & known(rest, noise.field), [h]))
        for goal, equation in ways:
            with trying("prove {}", goal):
                theorem = S._scope.show(goal, effort=1)
                if theorem.hypotheses <= {*needs.assumed}:
                    used = theorem.hypotheses | {*equation}
                    return use, _stated(needs, (h for h in needs.assumed if h in used))
    return None


def _solved(equation: Term, use: Term) -> tuple[Term, Term] | None:
    """The constant c and the rest r, if an equation says that c*use + r is 0."""
    gap = equation.args[1] - equation.args[0] if use.sort == equation.args[0].sort else None
    if gap is None or use not in subterms(gap) or POINT in gap.variables:
        return None
    atom = canonical(use)
    parts = normal(gap).split(lambda other: atom in subterms(other))
    if (atom,) not in parts or parts.keys() - {(), (atom,)} or to_term(parts[atom,]).random:
        return None
    return to_term(parts[atom,]), to_term(parts.get((), Polynomial()), use.sort)


def _culprits(search: Search, cure: str, case: str) -> str:
    """The hypotheses of which it is enough to leave out one; or else those that failed most."""
    needs, suspects = search.needs, _suspects(search)
    rests = {h: tuple(g for g in needs.assumed if g is not h) for h in suspects[:SUSPECTS]}
    enough = [h for h in rests if Search(replace(needs, assumed=rests[h])).run(*BRIEFLY)]
    if culprits := [h for h in needs.assumed if h in enough]:
        which = "this hypothesis" if len(culprits) == 1 else "any one of these hypotheses"
        return f"; {cure} without {which}: {_listed(needs, culprits)}"
    blamed = _listed(needs, suspects[:4])
    return blamed and f"; {case}these were not met together: {blamed}"


def _suspects(search: Search) -> list[Term]:
    """The hypotheses that failed most often, and the equations that define what they mention."""
    needs, model = search.needs, search.bare
    blamed = (h for source, _ in search.conflicts.most_common() for h in (source, *source.args))
    failed = [h for h in blamed if h in needs.assumed]
    symbols = model.symbols_needed(*search.conflicts)
    defining = [
        h
        for h in reversed(needs.equations)
        if h.variables & symbols & model.meanings.keys()
        and any(clause.op == "eq" for clause in clauses(h, needs.S))
    ]
    return _stated(needs, [*failed[:4], *defining, *failed])


def _stated(needs: Requirements, hypotheses: Iterable[Term]) -> list[Term]:
    """Those that say more than that time runs forwards."""
    return [h for h in dict.fromkeys(hypotheses) if h not in (GROWS, *needs.S._scope.ranges)]


def _unfit(needs: Requirements, example: Instance) -> str:
    unmet = needs.unmet(example)
    if isinstance(unmet, Noise):
        fault = f"does not make {unmet.symbol} random at each step, given {_field(unmet)}"
    elif unmet is None or example.model.missing(unmet):
        missing = example.model.missing(*needs.assumed, *needs.subject)
        fault = f"has no value for {', '.join(x.name for x in missing)}"
    elif unmet in needs.hypotheses and (found := example._meets(unmet)).status != "violated":
        fault = f"is not shown to meet {_listed(needs, [unmet])} always"
        fault += f" (it does for {found.scope})" if found else ""
    else:
        fault = f"does not meet {_listed(needs, [unmet])}"
    return f"the example {example} {fault}"


def _skeleton(needs: Requirements) -> str:
    """A call with a value for each symbol that the setting leaves open."""
    everything = tuple(dict.fromkeys([*needs.S._scope.declared, *needs.assumed]))
    choices = Choices(replace(needs, assumed=everything))
    ansatz = Ansatz(choices, {x: options[0] for x, options in choices.options.items()})
    values = ansatz.values(ansatz.solver.wanted)
    named = {name: _python(value) for name, value in values.items() if name in needs.S._names}
    plain = [name for name in named if name.isidentifier() and not iskeyword(name)]
    odd = (f"**{{{name!r}: {text}}}" for name, text in named.items() if name not in plain)
    call = ", ".join([*(f"{name}={named[name]}" for name in plain), *odd])
    return f"if there is an instance, give it by changing the values in S.example({call})"


def _python(value: Any) -> str:
    if isinstance(value, OneOf):
        weights = [f"weights={list(value.weights)}"] * (len({*value.weights}) > 1)
        return f"sga.one_of({', '.join([*map(_python, value.options), *weights])})"
    return f'"{value}"' if isinstance(value, str) else repr(value)


def _field(noise: Noise) -> str:
    return "the past" if noise.field is noise.S.past else "what is drawn before it"


def _listed(needs: Requirements, formulas: Sequence[Term]) -> str:
    return "; ".join(as_typed(needs.S, from_the_start(formula)) for formula in formulas)
