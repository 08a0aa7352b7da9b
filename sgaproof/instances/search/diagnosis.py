"""Say why a search found no instance, in no more words than were shown to be true."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from keyword import iskeyword
from typing import Any

from sgaproof.instances.instance import Instance, as_typed
from sgaproof.instances.model.meanings import at_present, from_the_start
from sgaproof.instances.search.ansatz import Ansatz
from sgaproof.instances.search.backtracking import Search
from sgaproof.instances.search.choices import Choices
from sgaproof.instances.search.noises import POINT, Noise, clauses
from sgaproof.instances.search.requirements import Requirements
from sgaproof.kernel.normal import canonical, normal, to_term
from sgaproof.kernel.polynomials import Polynomial
from sgaproof.kernel.syntax import known, ne
from sgaproof.kernel.terms import Term, subterms
from sgaproof.proof.engine.filtration import GROWS
from sgaproof.proof.errors import trying
from sgaproof.proof.one_of import OneOf

SUSPECTS = 6  # hypotheses that are left out in turn
BRIEFLY = 8, 6_000_000  # the attempts and the work for each of them


def explain(search: Search) -> str:
    needs = search.needs
    lines = list(_degenerate(search) or _unmet(search))
    lines += (_unfit(needs, example) for example in needs.S._book.examples)
    return "\n  ".join(lines)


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
                f"the noise of {noise.symbol} must vanish: {_text(needs, use)} is not random given "
                f"{_field(noise)}, because of {_listed(needs, culprits)}",
                _ADVICE,
            ]
    alone = (n for n in needs.noises if not Search(replace(needs, noises=(n,))).run(*BRIEFLY))
    silent = (needs.noises[1:] and list(alone)) or needs.noises
    names = " or ".join(str(noise.symbol) for noise in silent) or "the update"
    lines = [
        f"the only instances found are those on which the noise of {names} vanishes"
        + _culprits(search, "it can be random", "with noise, ")
    ]
    return [*lines, _ADVICE, _skeleton(needs)]


_ADVICE = "mend the hypotheses, or say openly that there is no noise, by a variance of 0"


def _forced(needs: Requirements, noise: Noise) -> tuple[Term, list[Term]] | None:
    """A use of a draw that is proved to be known before it is drawn, with the hypotheses for it.

    Either the prover sees that, or an equation can be solved for the use.
    """
    S = needs.S.branch()
    for use in (use for use in noise.uses if POINT not in use.variables):
        ways = [(known(use, noise.field), list[Term]())]
        for h in needs.hypotheses:
            for clause in clauses(h, S.index):
                if clause.op == "eq" and (solved := _solved(clause, use)):
                    factor, rest = solved
                    ways.append((ne(factor, 0) & known(rest, noise.field), [h]))
        for goal, equation in ways:
            with trying("prove {}", goal):
                theorem = S._scope.show(goal, effort=1)
                if theorem.hypotheses <= {*needs.assumed}:
                    used = theorem.hypotheses | {*equation}
                    return use, [h for h in needs.assumed if h in used and _is_stated(needs, h)]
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


def _unmet(search: Search) -> Iterator[str]:
    yield "no instance of the hypotheses was found" + _culprits(search, "there is one", "")
    yield _skeleton(search.needs)


def _culprits(search: Search, cure: str, case: str) -> str:
    needs = search.needs
    if culprits := _dispensable(search):
        which = "this hypothesis" if len(culprits) == 1 else "any one of these hypotheses"
        return f"; {cure} without {which}: {_listed(needs, culprits)}"
    blamed = _listed(needs, _suspects(search)[:4])
    return blamed and f"; {case}these were not met together: {blamed}"


def _suspects(search: Search) -> list[Term]:
    """The hypotheses that failed most often, and the equations that define what they mention."""
    needs, model = search.needs, search.bare
    blamed = [
        part for source, _ in search.conflicts.most_common() for part in (source, *source.args)
    ]
    failed = [h for h in blamed if h in needs.assumed]
    symbols = model.symbols_needed(*search.conflicts)
    defining = [
        h
        for h in reversed(needs.equations)
        if h.variables & symbols & model.meanings.keys()
        and any(clause.op == "eq" for clause in clauses(h, needs.S.index))
    ]
    return [h for h in dict.fromkeys([*failed[:4], *defining, *failed]) if _is_stated(needs, h)]


def _dispensable(search: Search) -> list[Term]:
    """The hypotheses of which it is enough to leave out one."""
    needs, found = search.needs, []
    for suspect in _suspects(search)[:SUSPECTS]:
        rest = tuple(h for h in needs.assumed if h is not suspect)
        if Search(replace(needs, assumed=rest)).run(*BRIEFLY):
            found.append(suspect)
    return [h for h in needs.assumed if h in found]


def _is_stated(needs: Requirements, hypothesis: Term) -> bool:
    """Whether a hypothesis says more than that time runs forwards."""
    return hypothesis not in (GROWS, needs.S.index >= 0)


def _unfit(needs: Requirements, example: Instance) -> str:
    unmet = needs.unmet(example)
    if isinstance(unmet, Noise):
        fault = f"does not make {unmet.symbol} random at each step, given {_field(unmet)}"
    elif unmet is None or example.model.missing(unmet):
        missing = example.model.missing(*needs.assumed, *needs.subject)
        fault = f"has no value for {', '.join(x.name for x in missing)}"
    elif unmet in needs.hypotheses and (found := example._meets(unmet)).status != "violated":
        fault = f"is not shown to meet {_text(needs, unmet)} always"
        fault += f" (it does for {found.scope})" if found else ""
    else:
        fault = f"does not meet {_text(needs, unmet)}"
    return f"the example {example} {fault}"


def _skeleton(needs: Requirements) -> str:
    """A call with a value for each symbol that the setting leaves open."""
    everything = tuple(dict.fromkeys([*needs.S._scope.declared, *needs.assumed]))
    choices = Choices(replace(needs, assumed=everything))
    ansatz = Ansatz(choices, {x: options[0] for x, options in choices.options.items()})
    values = ansatz.values(ansatz.solver.wanted)
    named = {name: value for name, value in values.items() if name in needs.S._names}
    return f"if there is an instance, give it by changing the values in S.example({_call(named)})"


def _call(values: Mapping[str, Any]) -> str:
    plain = {name: v for name, v in values.items() if name.isidentifier() and not iskeyword(name)}
    odd = {name: value for name, value in values.items() if name not in plain}
    parts = [f"{name}={_python(value)}" for name, value in plain.items()]
    return ", ".join([*parts, *(f"**{{{name!r}: {_python(v)}}}" for name, v in odd.items())])


def _python(value: Any) -> str:
    if isinstance(value, OneOf):
        weights = [f"weights={list(value.weights)}"] * (len({*value.weights}) > 1)
        return f"sga.one_of({', '.join([*map(_python, value.options), *weights])})"
    return f'"{value}"' if isinstance(value, str) else repr(value)


def _field(noise: Noise) -> str:
    return "the past" if noise.field is noise.S.past else "what is drawn before it"


def _listed(needs: Requirements, formulas: Sequence[Term]) -> str:
    return "; ".join(_text(needs, formula) for formula in formulas)


def _text(needs: Requirements, term: Term) -> str:
    return as_typed(needs.S, from_the_start(term))
