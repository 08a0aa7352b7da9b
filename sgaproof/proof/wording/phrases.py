"""Facts in words and formulas, with their quantifiers in words.

A phrase that must be set off begins with a comma. `punctuated` closes the gaps.
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

from sgaproof.kernel.signature import INT, REAL, SCALARS, VECTOR
from sgaproof.kernel.syntax import TRIVIAL
from sgaproof.kernel.terms import Term, open_binder, subterms
from sgaproof.language.notation import event_of
from sgaproof.proof.engine.members import in_range
from sgaproof.proof.statements.conditions import ORDERS, tightest
from sgaproof.proof.statements.statement import is_event
from sgaproof.proof.wording.facts import Fact, is_equivalence, is_recursion
from sgaproof.proof.wording.formulas import formulas
from sgaproof.proof.wording.layout import series
from sgaproof.proof.wording.vocabulary import Vocabulary

WORDED = ("known", "independent", "summable", "converges")
SLIGHT = 4  # levels of a formula that is too slight to be displayed beside others


class Phrases(Vocabulary):
    """Words the facts of one result."""

    def listing(self, facts: Iterable[Fact], claimed: bool = False) -> str:
        """That all the facts hold. Those that are `claimed` are displayed, however short."""
        ranges: dict[object, list[Fact]] = {}
        self.stated.update(facts := [*facts])
        # The words that open a range may be read as reaching on, so the wider ranges come first.
        for fact in sorted(facts, key=lambda f: (_is_open(f), len(f.bound) + len(f.guards))):
            ranges.setdefault(fact if _is_open(fact) else fact[1:], []).append(fact)
        groups = [*ranges.values()]
        parts = [self._within_one_range(facts, claimed, len(groups) == 1) for facts in groups]
        ranged = sum(any(first[1:]) or _is_open(first) for first, *_ in groups)
        if len(parts) == 2 and ranged == 1:
            first, second = map(series, parts)
            return f"{first}{'' if second.startswith(',') else ','} and {second}"
        return series([*map(series, parts)], ";")

    def _within_one_range(self, facts: Sequence[Fact], claimed: bool, alone: bool) -> list[str]:
        if claimed and not facts[1:] and (likely := self._with_probability(facts[0])):
            return [likely]
        plain = [fact.formula for fact in facts if not _is_worded(fact.formula)]
        surely = any(is_event(f.formula) and (claimed or not _is_tacit(f)) for f in facts)
        surely &= self.convention.is_random
        is_main = claimed and (alone or any(formula.depth > SLIGHT for formula in plain))
        is_law = sum(map(_has_conditional_mean, plain)) > (
            not any(x.random for x in facts[0].bound)
        )
        shown = formulas(self, plain, is_main or is_law or any(map(is_recursion, facts)))
        parts = [*self._in_words([f for f in facts if _is_worded(f.formula)], claimed)]
        every, is_displayed = self._range(facts[0]), any("\n" in each for each in shown)
        parts += shown
        has_words = any(is_event(f.formula) and _is_worded(f.formula) for f in facts)
        if surely and (is_displayed or has_words):  # it must reach over them all
            parts[0] = f", almost surely, {parts[0]}"
        elif surely:
            parts[-1] += " almost surely"
        if not every:
            return parts
        # "Almost surely" must not seem to come before uncountably many values.
        is_countable = not surely or all(x.sort == INT for x in facts[0].bound)
        if len(plain) == len(facts) and is_countable and not is_displayed:
            return [f"{series(parts)} {every}"]
        return [f", {every}, {series(parts)}"]

    def _with_probability(self, fact: Fact) -> str:
        """`Pr[A] >= p` as "with probability at least p, A"; else "". Its range comes first."""
        least, chance = fact.formula.args if fact.formula.op == "le" else (TRIVIAL, TRIVIAL)
        event = event_of(chance)
        compares = any(event_of(part) is not None for part in subterms(least))
        if event is None or chance.args[1] is not TRIVIAL or compares:
            return ""
        convention, self.convention = self.convention, self.convention._replace(is_random=False)
        what = self.listing(self.split.facts(event, scope=fact), claimed=True).removeprefix(", ")
        self.convention, every = convention, self._range(fact)
        return f"{every and f', {every}'}, with probability at least {self.term(least)}, {what}"

    def _in_words(self, facts: Sequence[Fact], claimed: bool) -> Iterator[str]:
        """Each fact as a clause; but "x and y are deterministic" in one."""
        for field, run in groupby(facts, lambda f: f.formula.op == "known" and f.formula.args[1]):
            if field is False:
                yield from (self._clause(fact, claimed) for fact in run)
                continue
            names = [self.term(fact.formula.args[0]) for fact in run]
            how = "deterministic" if field is TRIVIAL else f"{self.term(field)}-measurable"
            yield f"{series(names)} {'are' if names[1:] else 'is'} {how}"

    def _clause(self, fact: Fact, claimed: bool) -> str:
        formula = fact.formula
        if is_equivalence(formula):
            sides = [[*self.split.facts(side, scope=fact)] for side in formula.args[0].args]
            first, second = (self.listing(side).removeprefix(", ") for side in sides)
            if all(len(side) == 1 and are_formulas(side) for side in sides):
                return f"{first} if and only if {second}"
            return f"the following are equivalent: (i)~{first}; (ii)~{second}"
        if formula.op == "exists":
            return self._existence(fact, claimed)
        if formula.op == "independent":
            x, y, field = formula.args
            given = "" if field is TRIVIAL else f" given {self.term(field)}"
            return f"{self._generators(x)} is independent of {self._generators(y)}{given}"
        if quality := smoothness(formula):
            return f"{self.term(quality[0])} is {quality[1]}"
        positive = formula.args[0] if formula.op == "not" else formula
        k = self.split.variable(INT, fact)
        member = positive.args[0](k)
        if positive.op != "summable":
            verb = "converges" if positive is formula else "does not converge"
            limit = "".join(f" to {self.term(x)}" for x in positive.args[1:])
            return rf"{self.term(member)} {verb}{limit} as ${self.latex(k)} \to \infty$"
        shown = self.latex(member, in_line=True)
        shown = rf"\bigl({shown}\bigr)" if member.op in ("add", "neg", "if") else shown
        verb = "converges" if positive is formula else "diverges"
        return rf"$\sum_{{{self.latex(k)}}} {shown}$ {verb}"

    def _generators(self, field: Term) -> str:
        """A field that some random quantities generate is given by them."""
        parts = [field]
        while parts[0].op == "join":
            parts[:1] = parts[0].args
        shown = [self.latex(part) for part in parts if part is not TRIVIAL or not parts[1:]]
        return f"$({', '.join(shown)})$" if shown[1:] else f"${shown[0]}$"

    def _existence(self, fact: Fact, claimed: bool) -> str:
        body, witnesses = fact.formula, list[Term]()
        while body.op == "exists":
            sort, scope = body.data[0], fact._replace(bound=(*fact.bound, *witnesses))
            letters = {INT: "NK", REAL: "CKR"}.get(sort, "")
            witnesses.append(self.split.variable(sort, scope, letters))
            body = open_binder(body, witnesses[-1])
        inner = [*self.split.facts(body, scope=fact._replace(bound=(*fact.bound, *witnesses)))]
        if not witnesses[1:] and all(_holds_from(witnesses[0], each, inner[0]) for each in inner):
            what = self.listing((Fact(each.formula) for each in inner), claimed)
            return f", for all large enough {self.term(inner[0].bound[0])}, {what}"
        some = series([self._some(*run) for _, run in groupby(witnesses, self.noun)])
        verb = "are" if witnesses[1:] else "is"
        return f"there {verb} {some} such that {self.listing(inner, claimed)}"

    def _some(self, first: Term, *more: Term) -> str:
        return f"{self.noun(first, bool(more))} {series([*map(self.term, (first, *more))])}"

    def _range(self, fact: Fact) -> str:
        """For all k >= 0 and all x with some guards; or "" if the fact has no range."""
        guards, kinds = tightest(fact.guards), list[tuple[str, str]]()
        for x in fact.bound:
            own = next((guard for guard in guards if _is_range_of(x, guard, fact)), None)
            kinds.append((self._ranging(x, own, fact), self.latex(x)))
            guards = [guard for guard in guards if guard is not own]
        runs = groupby(kinds, lambda pair: pair[0])
        every = series([kind.replace("#", ", ".join(x for _, x in run)) for kind, run in runs])
        if not guards:
            return every and f"for {every}"
        conditions = [each for guard in guards for each in self.split.facts(guard, scope=fact)]
        link = "with" if are_formulas(conditions) else "such that"
        return f"{f'for {every} {link}' if every else 'whenever'} {self.listing(conditions)}"

    def _ranging(self, x: Term, guard: Term | None, fact: Fact) -> str:
        """What a bound variable, written #, ranges over, with its own `guard`."""
        noun, where = self.kind(x.sort, x.random, many=True)
        if guard is None:
            is_point = x.sort == VECTOR and not x.random
            return rf"all $# \in {self.space(VECTOR)}$" if is_point else f"all {noun} $#${where}"
        if guard.op == "and":
            return rf"all $# \in {self.range(guard.args[1].args[1])}$"
        if guard.op == "known":
            where *= x.sort != VECTOR
            return f"all {self.term(guard.args[1])}-measurable {noun} $#${where}"
        sign, start = r"\ge" if guard.op == "le" else ">", self.latex(guard.args[0], in_line=True)
        places = (t.args[1] for t in subterms(*fact.terms) if t.op == "call")
        is_index = any(place.sort == INT and x in place.variables for place in places)
        return f"all {f'{noun} ' * (not is_index)}$# {sign} {start}$"


def _holds_from(start: Term, fact: Fact, first: Fact) -> bool:
    """Whether a fact is for the one integer of the `first`, from a `start` that it has no more."""
    if [x.sort for x in (start, *fact.bound)] != [INT, INT] or fact.bound != first.bound:
        return False
    return fact.guards == (start <= fact.bound[0],) and start not in fact.formula.variables


def _is_range_of(x: Term, guard: Term, fact: Fact) -> bool:
    """Whether a guard is x >= a, 1 <= x <= n or that x is measurable, with no later variable."""
    later = fact.bound[fact.bound.index(x) :]
    if guard.op == "and" and x.sort == INT and not x.random and guard.args[-1].op == "le":
        size = guard.args[-1].args[1]
        return size.sort == INT and guard is in_range(x, size) and size.variables.isdisjoint(later)
    if guard.op in ORDERS and guard.args[1] is x and x.sort in SCALARS and not x.random:
        return guard.args[0].variables.isdisjoint(later)
    is_known = guard.op == "known" and guard.args[0] is x and guard.args[1] is not TRIVIAL
    return is_known and guard.args[1].variables.isdisjoint(later)


def are_formulas(facts: Iterable[Fact]) -> bool:
    """Whether some facts need no words."""
    return not any(_is_worded(fact.formula) or fact.bound or fact.guards for fact in facts)


def smoothness(formula: Term) -> tuple[Term, str] | None:
    """The cost, and how differentiable a formula says that it is."""
    cases = formula.args if formula.op == "or" else [formula]
    if cases and all(c.op.endswith("differentiable") and c.args == cases[0].args for c in cases):
        return cases[0].args[0], min(case.op for case in cases).replace("_", " ")
    return None


def _is_open(fact: Fact) -> bool:
    """Whether its words could be read as going on over what follows them."""
    formula = fact.formula
    return is_equivalence(formula) or (formula.op == "exists" and not formula.random)


def _is_worded(formula: Term) -> bool:
    if formula.op == "not":
        return formula.args[0].op in ("summable", "converges", "tends_to")
    return formula.op in WORDED or _is_open(Fact(formula)) or smoothness(formula) is not None


def _has_conditional_mean(formula: Term) -> bool:
    return any(part.op == "expect" and part.args[1] is not TRIVIAL for part in subterms(formula))


def _is_tacit(fact: Fact) -> bool:
    """Whether an author assumes it without "almost surely", as an update or a finite mean."""
    formula = fact.formula
    is_rule = formula.op in ("eq", "block_eq", "or") and bool(fact.bound)
    return formula.op == "finite" or (is_rule and not _has_conditional_mean(formula))
