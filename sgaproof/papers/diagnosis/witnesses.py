"""Instances that show hypotheses to be consistent or a step to fail, and their stored form.

What is stored is not trusted. It is verified again, with no search and no solver.
"""

import json
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from functools import partial
from typing import Any

from sgaproof.errors import InputError
from sgaproof.instances.checking import always, findings
from sgaproof.instances.deciding import EVIDENCE, Evidence
from sgaproof.instances.instance import Instance
from sgaproof.instances.model.meanings import each_index
from sgaproof.instances.model.tree import Tree
from sgaproof.instances.saved import witnesses
from sgaproof.instances.saved.witnesses import Witness
from sgaproof.instances.search.requirements import Requirements
from sgaproof.instances.search.results import meeting
from sgaproof.kernel import saved
from sgaproof.kernel.syntax import TRUE
from sgaproof.kernel.terms import Term
from sgaproof.papers.diagnosis.extremes import spelt_out
from sgaproof.papers.diagnosis.pool import Pool
from sgaproof.proof.engine.logic import at
from sgaproof.proof.engine.members import for_every_member, free_members
from sgaproof.proof.errors import holding
from sgaproof.search.domains import needs
from sgaproof.semantics import scalars
from sgaproof.setting import Setting

Stored = dict[str, Any]
WORK = 4_000_000  # for a search
FIRST_INDICES = 0, 1, 2  # at which a claim that was not proved must hold


def consistent(S: Setting, at_hand: Iterable[Instance] = ()) -> bool:
    """Whether an exact instance meets a setting's hypotheses. Those `at_hand` are tried first."""
    return _found(S, S._scope.declared, (), at_hand) is not None


def witness(S: Setting, formulas: Iterable[Term], claims: Sequence[Term] = ()) -> Stored | None:
    """An instance of some hypotheses, on which each of the `claims` holds at the first indices."""
    formulas, plainest = list(formulas), list(Pool(S, TRUE).plainest())
    if not plainest and {*formulas} >= S._scope.declared.keys():
        return None  # the same search has failed with less to meet
    found = _found(S, formulas, claims, plainest)
    return found and _stored(found, partial(_meets, _demands(S, formulas, claims)))


def meets(
    S: Setting, formulas: Iterable[Term], stored: Stored, claims: Sequence[Term] = ()
) -> bool:
    """Whether what `witness` gave is an instance of these formulas."""
    return _verified(S, stored, partial(_meets, _demands(S, formulas, claims)))


def counterwitness(S: Setting, goal: Term, found: Witness) -> Stored | None:
    """An instance of a setting that breaks a goal, in the form that `breaks` verifies."""
    return _stored(found, partial(_breaks, S, goal))


def breaks(S: Setting, goal: Term, stored: Stored) -> bool:
    return _verified(S, stored, partial(_breaks, S, goal))


def _demands(S: Setting, formulas: Iterable[Term], claims: Sequence[Term]) -> tuple[Term, ...]:
    general = (for_every_member(S._scope.running, each_index(c, S.index)) for c in claims)
    return spelt_out([*formulas, *(at(c, S.index, n) for c in general for n in FIRST_INDICES)])


def _found(
    S: Setting, formulas: Iterable[Term], claims: Sequence[Term], at_hand: Iterable[Instance]
) -> Witness | None:
    with suppress(InputError):
        assumed = _demands(S, formulas, claims)
        # Hypotheses that silence a noise would prove what is false of the method.
        required = Requirements(S, assumed) if claims else Requirements.of(S, assumed, (), ())
        fitting = (one for one in at_hand if required.unmet(one) is None)
        if isinstance(instance := next(fitting, None) or meeting(required, WORK), Instance):
            return Witness(instance.model, instance._index_meeting(required.conditions) or 0)
    return None


def _meets(formulas: Sequence[Term], found: Witness) -> bool:
    tree, k = Tree(found.model, formulas), found.model.index
    return not found.model.missing(*formulas) and all(
        always.hold_at(tree, [h], found.at)
        if k in h.variables
        else any(always.holds_always(tree, h, thorough) for thorough in (False, True))
        for h in formulas
    )


def _breaks(S: Setting, goal: Term, found: Witness) -> bool:
    assumed, running = spelt_out(S._scope.declared, goal), S._scope.running
    if not _meets(assumed, found) or found.model.missing(goal):
        return False
    tree = Tree(found.model, assumed)
    local = any(h not in S._scope.ranges and free_members(running, h) for h in assumed)
    claim = goal if local else for_every_member(running, goal)
    defined = (need.condition for need in needs(claim, False, S._scope.domains) if not need.is_mean)
    failed = findings.along(tree, claim, [found.at]).status == "violated"
    return failed and always.hold_at(tree, list(defined), found.at)


def _stored(found: Witness, check: Callable[[Witness], bool]) -> Stored | None:
    with holding(EVIDENCE, evidence := Evidence()):
        if not check(found):
            return None
    stored: Stored = json.loads(saved.dump({}, **witnesses.write({"": found}, evidence)))
    return stored


def _verified(S: Setting, stored: Stored, check: Callable[[Witness], bool]) -> bool:
    with suppress(InputError, LookupError, *scalars.OPEN):
        named, evidence = witnesses.read(saved.load(json.dumps(stored))[1])
        with holding(EVIDENCE, evidence):
            return named[""].model.index is S.index and check(named[""])
    return False
