"""The role of each clause. A claim taken for a given is a wrong verdict, so doubt means claim."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

from sgaproof.papers.document import Formula
from sgaproof.papers.prose import symbols as sy
from sgaproof.papers.prose.clauses import Clause, Parse
from sgaproof.papers.prose.moods import HYPOTHETICAL
from sgaproof.papers.prose.quantifiers import apart
from sgaproof.papers.prose.scope import NAMINGS, Scope
from sgaproof.papers.prose.wording import has
from sgaproof.papers.statements import Phrase, Role, Statement

OF_DRAWS = (
    "unbiased",
    "zero mean",
    "bounded variance",
    "bounded second moment",
    "nonincreasing",
    "nondecreasing",
)
INSTANCE = r"⟪|\[cite\]|\b(appl(y|ying|ied)|invok\w+|substitut\w+|plug\w*|inequality|lemma)\b"


@dataclass
class Context:
    """Where a sentence stands."""

    kind: str  # of the nearest region that decides roles; "text" for running text
    scope: Scope
    seen: set[str]  # the symbols of the theorem, proof or section so far
    fresh: set[str]  # those that only the sentence before has brought in

    def new(self, symbol: sy.Symbol, text: str = "") -> bool:
        late = has(r"^(here|where|with|in which)\b", text)
        return not any(
            (key in self.seen and not (late and key in self.fresh)) or self.scope.mentions(key)
            for key in {symbol.key, symbol.family}
        )


def statements(parse: Parse, context: Context) -> Iterator[tuple[Clause, Statement]]:
    claimed = False
    for clause in parse.clauses:
        says, sentence = clause.says, parse.sentence
        said: list[tuple[Role, Formula | Phrase | None]] = []
        if isinstance(says, list):
            roles = _chain(says, clause, parse, context, claimed)
            said = [(r, g) for r, f in zip(roles, says, strict=True) for g in apart(f)]
            said = [
                (r, f) for r, f in said if isinstance(f, Formula) and (f.relation or sy.is_type(f))
            ]
            said = said or [("claim", None)] * (context.kind == "theorem" and roles == ["claim"])
        else:
            said = [(_phrase(says, clause, parse, context, claimed), says)]
        for role, what in said:
            shown = isinstance(what, Formula) and what.displayed
            if role == "notion" and not shown and (clause.mood != "notion" or clause.ranging):
                continue
            if (
                what is None
                and role != "assumption"
                and (role, context.kind) != ("claim", "theorem")
            ):
                continue
            claimed = claimed or role == "claim"
            conditions = (*(f for q in clause.ranges for f in q.conditions), *clause.hedges)
            yield clause, Statement(
                what.place if isinstance(what, Formula) else sentence.place, sentence.region, role, what,
                parse.line.spelled(), tuple(dict.fromkeys(n for q in clause.ranges for n in q.names)), conditions,
                mentions=(clause.subject,) if what is None and clause.subject else (),
            )  # fmt: skip


def _phrase(
    says: Phrase | None, clause: Clause, parse: Parse, context: Context, claimed: bool
) -> Role:
    kind, mood = context.kind, clause.mood
    subject = sy.lone(clause.subject)
    names = says is not None and says.name in NAMINGS
    new = subject is not None and context.new(subject, parse.line.text)
    if mood == "notion" or (kind == "definition" and not names):
        return "notion"
    if says is None and (
        mood == "plain"
        and kind != "assumption"
        and not parse.reach
        or clause.subject
        and not sy.keys(clause.subject)
    ):
        return "claim" if kind == "theorem" else "notion"
    if says is None and any(
        c.at > clause.at
        and isinstance(c.says, list)
        and c.mood == mood
        and not sy.bounded(c.says[0])[:1]
        for c in parse.clauses
    ):
        return "notion"  # the formula after it spells it out
    if mood in (*HYPOTHETICAL, "provided"):
        return "assumption"
    if mood == "claim":
        return "assumption" if names and new and clause.naming else "claim"
    if kind in ("assumption", "algorithm"):
        return "assumption"
    if names and (
        new or says is not None and says.name in ("conditional expectation", "filtration", "norm")
    ):
        return "assumption"
    if kind == "theorem":
        return "assumption" if mood == "where" or _leads_to_claim(clause, parse) else "claim"
    defined = subject is not None and context.scope.definition(subject.key) is not None
    if (
        kind == "proof"
        or (claimed and not new)
        or (defined and says is not None and says.name in OF_DRAWS)
    ):
        return "claim"
    return "assumption"


def _chain(
    chain: list[Formula], clause: Clause, parse: Parse, context: Context, claimed: bool
) -> list[Role]:
    roles: list[Role] = []
    for link in chain:
        symbol = sy.named(link)
        if not roles and not link.previous:
            roles.append(_first(chain, clause, parse, context, claimed))
        elif clause.mood == "notion":
            roles.append("notion")
        elif (
            link.relation in (":=", "=:")
            and (symbol := symbol or sy.lone(link.right))
            and not context.scope.definition(symbol.key)
        ):
            roles.append("definition")
        elif not roles:
            roles.append("claim")
        elif roles[-1] == "assumption" and not (sy.named(chain[0]) and context.kind == "proof"):
            roles.append("assumption")
        elif (
            roles[-1] in ("definition", "update")
            and link.relation == "="
            and (start := sy.lone(link.left))
            and (start.key != start.family or context.new(start))
        ):
            roles.append("definition")  # as in x_0 = y_0 = 0
        elif (
            roles[-1] == "definition"
            and clause.mood in HYPOTHETICAL
            and context.kind in ("theorem", "assumption")
            and link.relation != "="
        ):
            roles.append("assumption")
        elif (
            roles[-1] == "claim"
            and link is chain[-1]
            and link.relation == "="
            and clause.naming
            and (end := sy.lone(link.right))
            and context.new(end)
            and end.key not in sy.keys(chain[0].left)
        ):
            roles.append("definition")
        else:
            roles.append("notion" if roles[-1] == "notion" else "claim")
    return roles


def _first(
    chain: list[Formula], clause: Clause, parse: Parse, context: Context, claimed: bool
) -> Role:
    """The role of the first link of a chain."""
    first, kind, mood, text = chain[0], context.kind, clause.mood, parse.line.text
    if (
        mood == "notion"
        and not clause.ranging
        and (first.relation, first.right) == (">", "0")
        and not first.displayed
        and kind != "proof"
    ):
        return "assumption" if (s := sy.lone(first.left)) and context.new(s) else "notion"
    if mood == "notion":
        return (
            "definition"
            if first.relation == ":="
            and (s := sy.named(first))
            and context.new(s)
            and not has(r"\bif\b", text)
            else "notion"
        )
    if sy.is_type(first):
        return "assumption"
    if (symbol := sy.named(first)) and (role := _equation(first, symbol, clause, parse, context)):
        return role
    if kind == "definition":
        return (
            "assumption" if mood != "claim" and len(sy.keys(sy.latex_of(chain))) == 1 else "notion"
        )
    bounds = [s for link in chain[:2] for s in sy.bounded(link)]
    declares = first.relation not in sy.EQUATIONS and any(context.new(s, text) for s in bounds)
    if mood == "choose" and kind == "proof":
        purpose = has(r"\b(such that|so that|satisfying|with)\b", text[: clause.at])
        return "assumption" if bounds or purpose else "claim"
    if mood in (*HYPOTHETICAL, "provided"):
        return "assumption"
    if mood == "claim":
        return "claim"
    if kind in ("assumption", "algorithm"):
        return "assumption"
    if kind == "proof":
        return "assumption" if declares and len(sy.keys(sy.latex_of(chain))) == 1 else "claim"
    defined = any(
        context.scope.definition(s.key) or s.key in _defined_here(parse, clause) for s in bounds[:1]
    )
    if kind == "theorem":
        premise = mood == "where" or (not first.displayed and _leads_to_claim(clause, parse))
        return "assumption" if premise and _is_bound(chain) and not defined else "claim"
    if claimed:
        return "assumption" if declares and len(sy.keys(sy.latex_of(chain))) == 1 else "claim"
    small = (
        not first.displayed
        and bool(bounds)
        and first.relation not in sy.EQUATIONS
        and "(" not in first.left[:9]
    )
    setting = (
        mood == "where"
        or parse.reach == "section"
        or has(r"\b(such that|satisf\w+|i\.e|that is)\b", text[: clause.at])
        and any(
            isinstance(c.says, Phrase)
            and c.at < clause.at
            and not context.scope.definition("".join(sy.keys(c.subject) - {"k", "t"}))
            for c in parse.clauses
        )
    )
    if (
        small
        and not defined
        and (
            declares
            or setting
            or has(
                r"(size|rate|parameter|constant|from|point|start\w*|ity|weights?)s? $",
                text[: clause.at],
            )
        )
    ):
        return "assumption"
    return "assumption" if setting and not defined else "claim"


def _is_bound(chain: list[Formula]) -> bool:
    """Whether it is on parameters alone: it has no mean, norm or value of a function."""
    return not has(
        r"\\mathbb\s*\{?[EP]|\\\||Vert|\\nabla|\\langle|\b[fFgh]\s*\(", sy.latex_of(chain)
    )


def _leads_to_claim(clause: Clause, parse: Parse) -> bool:
    """Whether it is in the subject of a claim, as in "the iterates ... satisfy"."""
    claim = next(
        (c for c in parse.clauses if c.mood == "claim" and c.at > clause.at and c.says), None
    )
    between = parse.line.text[clause.at : claim.at] if claim else ""
    return (
        claim is not None
        and has(r"\b(satisf|obey|yield|giv|ensur|guarant|achiev|converg|we have|holds)", between)
        and not has(
            r"\b(hence|thus|so|therefore|particular|consequently|moreover|impl\w+|and (we|it|the|§|satisf\w+))\b",
            between,
        )
    )


def _defined_here(parse: Parse, clause: Clause) -> set[str]:
    firsts = [c.says[0] for c in parse.clauses if isinstance(c.says, list) and c is not clause]
    return {symbol.key for first in firsts if (symbol := sy.named(first))}


def _equation(
    first: Formula, symbol: sy.Symbol, clause: Clause, parse: Parse, context: Context
) -> Role | None:
    """The role of an equation for one symbol, if its shape decides it."""
    kind, mood, text, scope = context.kind, clause.mood, parse.line.text, context.scope
    given: Role = "update" if sy.is_recursion(first) else "definition"
    old, new = scope.definition(symbol.key), context.new(symbol, text)
    earlier = (
        sy.named(c.says[0]) for c in parse.clauses if c.at < clause.at and isinstance(c.says, list)
    )
    new = new and not (kind == "proof" and any(s and s.key == symbol.family for s in earlier))
    explicit = first.relation in (":=", "=:", r"\gets")
    if mood in ("if", "provided"):
        return given if explicit or (given == "update" and kind != "proof") else "assumption"
    if kind == "proof":
        inherited = old is not None and old.statement.region.kind not in ("proof", "item")
        if not new and mood == "choose" and not explicit:
            parameter = given == "definition" and not any(
                symbol.name in g.statement.for_all for g in scope.givens
            )
            return (
                "assumption"
                if parameter and (scope.mentions(symbol.key) or not has(INSTANCE, text))
                else "notion"
            )
        if (
            new
            and mood != "claim"
            and (
                clause.naming
                or given == "definition"
                and not has(r"^\W*§|\b(by|from|taking)\b", text)
            )
        ):
            return given
        free = not inherited and not any(
            symbol.key in g.keys for g in scope.givens if g.statement.role == "update"
        )
        free = free and symbol.key == symbol.family
        if (new or free) and (
            explicit
            or (clause.naming and mood == "assume")
            or has(r"\b(define|denote)\b", text[: clause.at])
            and mood != "claim"
        ):
            return given
        return "assumption" if mood == "assume" else "claim"
    if kind == "theorem":
        if (
            explicit
            or mood in (*HYPOTHETICAL, "where")
            or (clause.naming and _leads_to_claim(clause, parse))
        ):
            return given
        return "claim"
    if kind in ("algorithm", "assumption", "definition"):
        return given if mood != "claim" or explicit or kind == "algorithm" else "claim"
    if mood == "claim":
        return (
            given
            if old is None and (explicit or given == "update" or (new and clause.naming))
            else "claim"
        )
    if old is None or explicit or clause.naming or mood != "plain":
        return given
    return (
        given
        if symbol.key not in context.seen or has(r"\b(now|instead)\b|:\s*§", text)
        else "claim"
    )
