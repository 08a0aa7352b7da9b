"""The order in which the statements of a paper may rest on each other."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from sgaproof.papers.document import Formula, Region
from sgaproof.papers.statements import Statement

# The words after a display give a reason for it, and draw no conclusion from it.
BECAUSE = re.compile(
    r"\b(because|since|us(e|ed|es|ing)|due to|thanks to|follows? from)\b"
    r"(?!.*\b(hence|thus|so|then|therefore|impl\w+|giv\w+|yield\w*|get|obtain|which)\b)[^;]*$"
)


def enclosing(region: Region | None) -> Iterator[Region]:
    """The proofs and theorems around a region, innermost first."""
    while region is not None:
        if region.kind in ("proof", "theorem"):
            yield region
        region = region.parent


def argument(statement: Statement) -> Region | None:
    """The theorem that a statement states or serves to prove; else its proof, if it is in one."""
    region = next(enclosing(statement.region), None)
    return region and (region.proves or region)


def theorem_of(statement: Statement) -> Region | None:
    """The theorem of whose statement it is a part."""
    region = next(enclosing(statement.region), None)
    return argument(statement) if region and region.kind == "theorem" else None


def concludes(statement: Statement) -> bool:
    """Whether a statement is a conclusion of a theorem."""
    return statement.role == "claim" and theorem_of(statement) is not None


def is_step(statement: Statement) -> bool:
    return isinstance(statement.says, Formula) and statement.says.displayed


def in_proof(statement: Statement) -> bool:
    region = next(enclosing(statement.region), None)
    return region is not None and region.kind == "proof"


def ordered(claims: Sequence[Statement]) -> list[Statement]:
    """The claims, each after all that it may use: a theorem comes at the end of its proof.

    What is cited from further on is brought forward with its whole proof. In a circle of
    citations, the last one is thereby lost.
    """
    ends = {
        region.proves or region: position
        for position, claim in enumerate(claims)
        for region in enclosing(claim.region)
    }
    rank = {
        claim: (ends[own], 1) if (own := argument(claim)) and concludes(claim) else (position, 0)
        for position, claim in enumerate(claims)
    }
    for step in (claim for claim in claims if is_step(claim) and BECAUSE.search(claim.reason)):
        for other in step.cites:  # as in "..., because $a \le b$"
            if other in rank and not is_step(other) and other.region is step.region:
                rank[other] = min(rank[other], (rank[step][0], -1))
    units = defaultdict[object, list[Statement]](list)
    for claim in sorted(claims, key=rank.__getitem__):
        units[_unit(claim)].append(claim)
    order: list[Statement] = []
    begun: set[object] = set()
    waiting = [(unit, False) for unit in sorted(units, key=lambda u: rank[units[u][-1]])[::-1]]
    while waiting:
        unit, ready = waiting.pop()
        if ready:
            order += units[unit]
        elif unit not in begun:
            begun.add(unit)
            cited = [
                _unit(other) for claim in units[unit] for other in claim.cites if other in rank
            ]
            waiting += [(unit, True), *((other, False) for other in reversed(cited))]
    return order


def _unit(claim: Statement) -> object:
    """The outermost theorem or proof of a claim; outside any, the claim itself."""
    *_, outermost = None, *enclosing(claim.region)
    return (outermost.proves or outermost) if outermost else claim
