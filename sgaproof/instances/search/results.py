"""An instance of a result's hypotheses, or one on which a claim fails; and why there is none.

The results of one setting and its branches share what was found.
"""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any
from weakref import WeakKeyDictionary

from sgaproof.instances.instance import Instance, model_of
from sgaproof.instances.search import diagnosis
from sgaproof.instances.search.backtracking import IN_THE_PLANE, Refutation, Search, refutes
from sgaproof.instances.search.filling import number
from sgaproof.instances.search.requirements import Requirements, requirements
from sgaproof.kernel.signature import SCALARS
from sgaproof.kernel.terms import Term
from sgaproof.proof.context import Context
from sgaproof.proof.result import Result
from sgaproof.proof.state import Book
from sgaproof.semantics import scalars
from sgaproof.semantics.frames import Frame

__all__ = ["Refutation", "instance_of", "refutation", "why_none"]

# Attempts, and work.
REFUTING = 30, 4_000_000


@dataclass
class _Memory:
    instances: list[Instance] = field(default_factory=list)
    families: dict[Term, Any] = field(default_factory=dict)
    failures: dict[frozenset[Term], Search] = field(default_factory=dict)
    reasons: dict[Search, str] = field(default_factory=dict)


_memories: WeakKeyDictionary[Book[Result], _Memory] = WeakKeyDictionary()


def instance_of(result: Result) -> Instance | None:
    """An instance of all that bears on a result, with live noise: the user's, or one found."""
    found = _outcome(result)
    return _with_constant(found, result) if isinstance(found, Instance) else None


def why_none(result: Result) -> str:
    """What stood in the way of an instance, and how to give one; empty if there is one."""
    if isinstance(search := _outcome(result), Instance):
        return ""
    reasons = _memories[result.setting._book].reasons
    if search not in reasons:
        reasons[search] = diagnosis.explain(search)
    return reasons[search]


def refutation(S: Context, assumed: Sequence[Term], claim: Term) -> Refutation | None:
    """An instance on which all that is assumed holds, and the claim fails."""
    needs = Requirements(S, tuple(assumed), (claim,))
    for example in S._book.examples:
        if found := refutes(example, needs, claim):
            return found
    return Search(needs, claim).run(*REFUTING)


def _outcome(result: Result) -> Instance | Search:
    """An instance for the first conclusion if each has one; else the search that failed."""
    statement, used = result.statement, [h for h in result.hypotheses if h in result._context]
    if _named(result):
        statement = result._theorem.statement if result._theorem else result.term
        used.append(result.term)
    found = []
    for needs in requirements(result.setting, result._context, used, statement):
        found.append(_search(needs))
        if isinstance(found[-1], Search):
            return found[-1]
    return found[0]


def _search(needs: Requirements) -> Instance | Search:
    S = needs.S
    memory = _memories.setdefault(S._book, _Memory())
    if (key := frozenset(needs.assumed)) in memory.failures and not S._book.examples:
        return memory.failures[key]
    # What another branch left to its own equations would be missing from the printed values.
    open_symbols = model_of(S, {}, needs.equations).missing(*needs.assumed, *needs.subject)
    names = {x.name for x in open_symbols}
    earlier = (known for known in reversed(memory.instances) if names <= known.values.keys())
    for known in (*S._book.examples, *earlier):
        if needs.unmet(known) is None:
            return known
    if key in memory.failures:
        return memory.failures[key]
    search = first = Search(needs, hints=memory.families)
    found = search.run()
    if not found and (dimension := first.next_dimension):
        found = (search := Search(needs, dimension=dimension)).run(*IN_THE_PLANE)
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


def _with_constant(instance: Instance, result: Result) -> Instance:
    """The instance, with the value of the constant that a result names."""
    if not _named(result) or instance in result.setting._book.examples:
        return instance
    name, value = result.statement.args
    if value.sort in SCALARS and not value.random and result.setting.index not in value.variables:
        with suppress(*scalars.OPEN):
            values = instance.values | {name.name: number(Frame(instance.tree, None)(value))}
            S = instance.setting.branch()
            S._names[name.name] = name
            return Instance(S, values, instance.steps, instance.assumed, instance.tree.dimension)
    return instance
