"""Declare what a notation stands for: gradients, subgradients, projections, norms and the like."""

from __future__ import annotations

from sgaproof.errors import InputError
from sgaproof.kernel.signature import INT
from sgaproof.kernel.syntax import eq, grad
from sgaproof.kernel.terms import Term
from sgaproof.papers.settings import declaring
from sgaproof.papers.settings.classes import as_a_convex_set, differentiable
from sgaproof.papers.settings.declaring import Stage
from sgaproof.papers.settings.definitions import Equation
from sgaproof.papers.settings.gradients import gradient
from sgaproof.papers.settings.minima import Map
from sgaproof.papers.settings.plan import Plan
from sgaproof.papers.settings.said import MAPS, Maybe, Said
from sgaproof.proof.engine.iterates import head, indices
from sgaproof.theories.composite.convex import ConvexOn
from sgaproof.theories.composite.subgradients import Subgradient

CONVENTIONS = {
    "prox": "{0} exists, and {1} is finite everywhere",
    **dict.fromkeys(["projection", "mirror_step", "linear_oracle"], "{0} exists"),
}
CONVEX = ("convex", "strongly convex", "strictly convex")
PHRASES = ("projection", "prox", "Bregman")


def declare(P: Plan) -> None:
    cast = P.cast
    if (N := P.norms[0]) is not None:
        P.call(Stage.SETS, "abstract_norm", N.name, dual=str(P.norms[1]))
    roles = (name.lower() for name in PHRASES)
    maps = {J: Map(J, cast.role(J), tuple(cast.of(J))) for J in cast.with_role(*roles)}
    for name in PHRASES:
        for J, of in (said.terms for said in P.givens if said.says(name) and said.terms[1:]):
            if head(J).sort in MAPS:
                maps[head(J)] = Map(head(J), name.lower(), (of,))
    for J, role, made_of in (maps | cast.maps).values():
        if role == "bregman" and J in cast.definitions.equations:
            continue  # the paper defines it otherwise
        P.unknown.add(J)
        if any(s.maps and s.term.op == "eq" and head(s.term.args[0]) is J for s in P.givens):
            continue  # and likewise by an argmin that is not the usual one
        if role == "projection" and "oblique" in cast.caveats and J not in cast.maps:
            continue
        with P.because(CONVENTIONS.get(role, "").format(J, *made_of, "its function")):
            _map(P, J, role, *made_of)
            P.unknown.discard(J)
            P.described.add(J.name)
    for g, f in cast.choices.items():
        if P.about(f, "weakly convex"):
            continue  # that class has the law of its subgradients
        P.unknown.add(head(g))
        with P.because(f"the subgradients {head(g)} depend on the point alone"):
            member = _as_convex(P, head(f))
            P.of_class(Stage.MAPS, Subgradient, head(g)(*indices(member)), member, P.domain(f))
            _doubt_convexity(P, head(f))
            P.unknown.discard(head(g))
    for f in filter(P.has_a_gradient, P.costs()):
        if definition := cast.definitions.equations.get(f):
            with P.because(definition.said):
                _gradient(P, definition)
        if f not in map(head, cast.choices.values()):  # or else its nabla may be a subgradient
            with P.because(f"{f} is differentiable"):
                differentiable(P, P.member(f))


def _map(P: Plan, J: Term, role: str, of: Maybe = None, over: Maybe = None) -> None:
    if of is None or of.op != "var" or J.op != "var":
        raise InputError(f"it is not known what {J} is made of")
    if role in ("projection", "linear_oracle"):
        as_a_convex_set(P, of)
        P.call(Stage.MAPS, role, J.name, **{"onto" if role == "projection" else "over": of})
    elif role == "prox" and over is not None:
        if not P.about(of, *CONVEX):
            raise InputError(f"{of} is not known to be convex")
        as_a_convex_set(P, over)
        P.add(Stage.STEPS, declaring.prox_over, J.name, of, over)  # after the other maps of h
    elif role == "mirror_step":
        as_a_convex_set(P, over)
        P.call(Stage.STEPS, role, J.name, of=of, over=over)
    else:
        P.call(Stage.MAPS, role, J.name, of=_as_convex(P, of) if role == "prox" else of)
        if role == "prox":
            _doubt_convexity(P, of)


def _as_convex(P: Plan, f: Term) -> Term:
    """A function that has subgradients or a proximal map is taken to be convex."""
    if not P.about(f, *CONVEX):
        if P.about(f, "weakly convex") or P.cast.is_missed(f) or "nonconvex" in P.cast.caveats:
            raise InputError(f"{f} is not known to be convex")
        with P.because(f"{f} is convex"):
            P.of_class(Stage.CONVEX, ConvexOn, P.member(f))
            _doubt_convexity(P, f)
    return P.member(f)


def _doubt_convexity(P: Plan, f: Term) -> None:
    """The laws of subgradients and of a proximal map are those of a convex function."""
    if not P.about(f, *CONVEX):
        P.doubt(f"{f} is convex")


def _gradient(P: Plan, definition: Equation) -> None:
    """The kernel does not differentiate a formula, so its gradient is a hypothesis."""
    said, f, lead, parameters, value = definition
    if not parameters:
        raise InputError(f"{f} is not defined at a point")
    *members, point = parameters
    value = P.cast.definitions.expand(value, parameters)
    if any(i.sort != INT for i in members):
        raise InputError(f"{f} has several arguments, and its gradient may be in any of them")
    for y in value.variables - {*parameters}:
        symbol = P.cast.V.symbols.get(y.name)
        is_unread = any(y.name in missed.defines for missed in P.cast.missed)
        if is_unread or (symbol and (symbol.opaque or symbol.role not in ("", "sample", "pick"))):
            raise InputError(f"the gradient of {f} is not worked out through {y}")
    time = [] if lead is None else [P.k + lead]
    slope = gradient(value, point)
    law = eq(grad(f(*time, *members))(point), slope)
    P.assume(P.translation.hypothesis(Said(said.statement, law, variables=(point,))))
    P.note(P.translation.as_written(law))
