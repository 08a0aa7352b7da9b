"""What each clause is stated for: its quantifiers, and the words that hedge it."""

from __future__ import annotations

import re
from dataclasses import replace

from sgaproof.papers.prose import quantifiers as qu
from sgaproof.papers.prose import symbols as sy
from sgaproof.papers.prose.clauses import Clause
from sgaproof.papers.prose.moods import HYPOTHETICAL
from sgaproof.papers.prose.subjects import Topic
from sgaproof.papers.prose.wording import Line, has, pattern

EXISTS = (
    r"\bthere (exists?\b|(is|are) (an?|some|constants|§ (such|with|so|and))\b)|\bsome (\w+ ){0,2}§"
)
TWO_WAYS = r"if and only if|\biff\b|(are|is) equivalent"
SOMETIMES = (
    r"\b(sometimes|occasionally|some (of (the|our) )?(results|cases|theorems)"
    r"|(for|in) the (\w+ ){1,2}(theorem|result|case)\b(?! that)|in (sub)?sections? [⟪\d])"
)
DENIED = (
    r"\b(not true|false|untrue) that\b|\bthere (is|are|exists?) no §|\bfor (no|a unique) §"
    r"|§ (fails|is (false|violated)|does not hold|need not hold|cannot hold)"
)
# A case that only words describe.
EVENT = (
    r"\b(if|when|whenever) (the|no|this|§) [^,]*\b(vanish(es)?|occurs|happens|stops|terminates"
    r"|is (not )?(zero|(in)?active|accepted|rejected|selected|skipped|clipped|feasible))\b"
)


def bind(
    line: Line, clauses: list[Clause], ranges: list[qu.Quantifier], topic: Topic, kind: str
) -> list[qu.Quantifier]:
    """Gives each clause its quantifiers, and returns those that are left over."""
    spoken = [c for c in clauses if not c.ranging]
    sides = {c: [q for f in c.chain for q in qu.beside(f, topic.indices)] for c in spoken}
    opening = min((q.start for q in ranges), default=0)
    used: list[qu.Quantifier] = []
    for index, clause in enumerate(spoken):
        keys, own = clause.keys, sides[clause]
        leading = not any(c.asserts and c.at < opening and c.mood == clause.mood for c in spoken)
        # What stands beside the last row of a display is meant for the rows above too.
        below = [c for c in spoken[index + 1 : index + 9] if sides[c]]
        below = [c for c in below if not has(r"\b(?!and)[a-z]", line.text[clause.at : c.at])]
        single = kind == "proof" and clause.mood in HYPOTHETICAL  # "assume that at step k ..."
        general = [q for q in ranges if has(qu.EVERY, line.text[q.start : q.end])]
        bare = [q for q in ranges if kind == "proof" and not q.conditions]  # "if it holds for k"
        fitting = [q for q in ranges if q in general or not (single or q in bare)]
        if clause.mood in HYPOTHETICAL:  # what follows the conclusion is said of that
            ends = min((c.at for c in spoken[index:] if c.mood == "claim"), default=len(line.text))
            verb = pattern(r"\b(then|we (have|get|obtain))\b").search(line.text, clause.at, ends)
            fitting = [q for q in fitting if q.start < (verb.start() if verb else ends)]
        others = qu.binding(
            clause.at, keys, fitting + [q for c in below for q in sides[c]], leading
        )
        clause.ranges = own + [q for q in others if not any(q.keys & mine.keys for mine in own)]
        used += others
        _unapply(clause)
        each = sy.keys(clause.subject) & topic.indices - {topic.time, clause.subject}
        bound = {name for q in clause.ranges for name in q.names}
        clause.ranges += [qu.Quantifier((member,)) for member in sorted(each - bound)]
        if clause.asserts and not sy.is_type(clause.chain[0]):
            clause.ranges += qu.on_set(line, clause.at)
            hedges = _hedges(line, clause, kind)
            clause.ranges += [qu.Quantifier((), (qu.unreadable(h, line.place),)) for h in hedges]
    return [q for q in ranges if not any(q is other for other in used)]


def _unapply(clause: Clause) -> None:
    r"""In "for all $g(x) \in \partial f(x)$", `g(x)` is one name, and `x` is another."""
    for at, quantifier in enumerate(clause.ranges):
        applied = re.fullmatch(r"(.+)\((\w)\)", "".join(quantifier.names[:1]))
        if applied and clause.chain and not clause.chain[0].displayed:
            old, new = applied[0], applied[1]
            clause.says = [replace(f, left=f.left.replace(old, new)) for f in clause.chain]
            conditions = (replace(f, left=f.left.replace(old, new)) for f in quantifier.conditions)
            clause.ranges[at] = qu.Quantifier((applied[2], new), tuple(conditions))


def _hedges(line: Line, clause: Clause, kind: str) -> list[str]:
    """The words that qualify a formula in a way that no term can say."""
    text, claims = line.text, clause.mood in ("claim", "plain")
    cuts = list(pattern(r"; |, (so|hence|and so|whence|thus)\b").finditer(text))
    start = max((cut.end() for cut in cuts if cut.end() <= clause.at), default=0)
    end = min((cut.start() for cut in cuts if cut.start() > clause.at), default=len(text))
    words = (
        [qu.CHANCE] if claims or not sy.is_bound(clause.chain) or sy.named(clause.chain[0]) else []
    )
    words += [qu.HEDGE, EVENT, DENIED] if claims else []
    words += [SOMETIMES] if kind == "assumption" else []
    words += [r"\bthere (is|exists) (an?|some) (index|worker|client|component|coordinate)\b"]
    words += [qu.CONFINED] if not sy.is_bound(clause.chain) and kind != "proof" else []
    words += [EXISTS] if claims and kind in ("theorem", "proof") else []
    some = clause.mood == "where" and has(r"\bfor some (\w+ )?§,? $", text[: clause.at])
    words += [EXISTS] if some and kind in ("theorem", "proof") else []
    words += [TWO_WAYS] if claims and kind == "theorem" else []
    drawn = pattern(r"(§),? (each )?with probability").search(text)
    is_law = has(r"§ (equals|takes the value) § with probability §", text)  # of an index
    if is_law or (drawn and line.chain(drawn[1])[0].relation == r"\in"):
        words = [each for each in words if each != qu.CHANCE]
    found = [pattern(each).search(text, start, end) for each in words]
    found.append(pattern(r"(?<=⟧),? or (?=⟦)").search(text, max(0, clause.at - 6), clause.at + 12))
    found.append(pattern(r"\beither\b.*\bor\b").search(text, start, end) if not claims else None)
    found.append(pattern(r"§ \(?(component|coordinate|entry)-?wise").match(text, clause.at))
    averaged = has(r"\\(mathbb\s*\{?E|sum|lim)|\bE\b", sy.latex_of(clause.chain))
    # Later in a sentence of a proof, it tells how a step was made.
    if not averaged and (not (claims and kind == "proof") or has(r"^in expectation, §", text)):
        before = rf"{qu.ON_AVERAGE}(?=,? (we have |that )?$)"
        found.append(pattern(before).search(text, start, clause.at))
        found.append(pattern(rf"§ (holds )?{qu.ON_AVERAGE}").match(text, clause.at))
    return [line.spelled(*match.span()) for match in found if match][:1]
