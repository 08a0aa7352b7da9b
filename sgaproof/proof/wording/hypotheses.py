"""The hypotheses of a result as sentences, in which each symbol is introduced before its use."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from sgaproof.kernel.syntax import TRIVIAL, eq
from sgaproof.kernel.terms import Term
from sgaproof.language.notation import is_sequence
from sgaproof.proof.engine.filtration import FILTRATION, GROWS
from sgaproof.proof.engine.members import family_of, free_members
from sgaproof.proof.state import Assumed
from sgaproof.proof.wording import classes
from sgaproof.proof.wording.facts import (
    Fact,
    adapted,
    implied_by,
    is_recurrence,
    is_recursion,
    solved_for,
    terms_of,
)
from sgaproof.proof.wording.introductions import Introductions, Sentence
from sgaproof.proof.wording.layout import punctuated, series
from sgaproof.proof.wording.order import Order, Stage, is_constant
from sgaproof.proof.wording.phrases import Phrases, are_formulas, smoothness


class Topic(NamedTuple):
    """What one sentence says of some symbols: some facts, and the classes that name them."""

    symbols: list[Term]
    facts: list[Fact]
    named: list[Assumed]


class Hypotheses:
    """Words some `hypotheses` of a result. It skips what is `known`, and adds to that."""

    def __init__(self, words: Phrases, hypotheses: Sequence[Term], known: set[object]) -> None:
        self.words, self.known, self.result = words, known, words.result
        self.named = classes.named(words)
        self.sources: dict[Fact, list[Term]] = {}
        # The introductions say these: that of the past, and that of each name that is shown.
        elsewhere = {GROWS, *words.meanings.values(), *words.convention.states}
        for hypothesis in classes.completed(hypotheses, self.named):
            for fact in () if hypothesis in elsewhere else words.facts(hypothesis):
                self.sources.setdefault(fact, []).append(hypothesis)
        self.facts = [fact for fact in self.sources if fact not in known]
        self.order = Order([*self.sources], words)
        self.new = Introductions(words, self.order, known)

    def class_of(self, fact: Fact) -> Assumed | None:
        """The assumption whose sentence goes with a fact. That of a draw is of the draw alone."""
        assumption = self.named.get(self.sources[fact][0])
        subject = assumption and assumption.subject
        if isinstance(subject, Term) and subject in self.result._setting._families.values():
            subject = family_of(subject)
        is_apart = isinstance(subject, Term) and subject.random and subject.op == "var"
        return None if is_apart and subject not in fact.symbols else assumption

    def owner(self, fact: Fact) -> Term | None:
        """The symbol of which a fact is said. A class of functions is spoken of only once."""
        if (assumption := self.class_of(fact)) is None:
            return self.order.owner(fact)
        parts = (each for each in self.sources if self.class_of(each) is assumption)
        others = [x for each in parts for x in each.symbols] * classes.is_fixed(assumption)
        return self.order.owner(fact, *classes.terms_in(assumption), *others)

    def _is_spelt(self, fact: Fact) -> bool:
        """Whether neither the name of its class nor another fact implies it."""
        is_implied = implied_by(fact, self.sources, self.words.index, self.result._context)
        return not (is_implied or self._is_named(fact))

    def unsaid(self) -> list[Term]:
        """The hypotheses that the text so far neither states nor implies."""
        needed = (f for f in self.facts if self._is_spelt(f) or self._is_named(f))
        return [self.sources[fact][0] for fact in needed if fact not in self.words.stated]

    def _is_named(self, fact: Fact) -> bool:
        return (assumption := self.class_of(fact)) is not None and classes.is_enough(assumption)

    def sentences(self, facts: Sequence[Fact], later: Sequence[Term] = ()) -> Iterator[Sentence]:
        """State some of its facts, and introduce their symbols and those of some `later` terms."""
        convention = self.words.convention
        if convention.latex and convention.latex not in self.known:
            self.known.update([convention.latex, *convention.explains])
            yield Sentence(tuple(convention.states), convention.latex.replace("#", self.words.size))

        bare = [fact for fact in facts if self.class_of(fact) is None]
        values = [fact for fact in bare if _gives_a_constant(fact)]
        signs = [fact for fact in bare if fact not in values and self.owner(fact) is None]
        model = [fact for fact in facts if fact not in values and fact not in signs]
        early = terms_of([*signs, *model])
        early += [t for a in map(self.class_of, model) if a for t in classes.terms_in(a)]
        # A constant that only its own equation needs is introduced by that.
        given = {*map(solved_for, values)}.difference(self.new.new_symbols(early), self.known)
        symbols = self.new.new_symbols([*early, *terms_of(values), *later])
        constants = [x for x in symbols if is_constant(x) and x not in given]
        for topic in Topic(constants, signs, []), *self._topics(model):
            yield from self._about(topic)
        if values:
            lead = "Let" if given >= {*map(solved_for, values)} else "Suppose that"
            self.known.update(given)
            yield from self._say(lambda: f"{lead} {self.words.listing(values)}", values)
        yield from self.new.before(later)
        yield from self.new.glossary()

    def _topics(self, facts: Iterable[Fact]) -> Iterable[Topic]:
        """The facts by the symbol that they are said of. The states are spoken of together."""
        order, topics, recurrences = self.order, dict[object, Topic](), list[Fact]()
        owned = [(self.owner(fact), fact) for fact in facts]
        owned.sort(key=lambda pair: order.rank(self.words.index if pair[0] is None else pair[0]))
        for x, fact in owned:
            if (assumption := self.class_of(fact)) is None and is_recurrence(fact):
                recurrences.append(fact)
                continue
            key: object = Stage.STATE if x in order.states else x
            if assumption and (
                x in order.states or not classes.is_quality(assumption, x, self.words)
            ):
                key = id(assumption)
            topic = topics.setdefault(key, Topic([], [], []))
            topic.facts.append(fact)
            if x is not None and x not in topic.symbols and key != id(assumption):
                topic.symbols.append(x)
            if assumption and id(assumption) not in map(id, topic.named):
                topic.named.append(assumption)
        return [*topics.values(), Topic([], recurrences, [])]

    def _about(self, topic: Topic) -> Iterator[Sentence]:
        """Let x be ..., such that ...; or, of symbols that are known, Suppose that ..."""
        symbols, facts, named = topic
        words, spelt = self.words, [*filter(self._is_spelt, facts)]
        spelt.sort(key=lambda f: f.formula.op != "eq" or f.formula.args[0].op != "expect")
        is_new = bool(symbols) and self.known.isdisjoint(symbols)
        if named and not symbols:
            yield from self._say(lambda: self._class(named[0], spelt), facts)
        elif is_new and not named and (found := _definition(symbols, spelt)):
            rule, form = found
            words.stated.add(rule)
            yield from self._say(lambda: f"Let {words.listing([form])}", [rule], symbols)
            yield from self._about(topic._replace(facts=[f for f in facts if f is not rule]))
        elif is_new and len({*map(words.noun, symbols)}) > 1 and not all(map(is_constant, symbols)):
            yield from self.new.before(symbols)
            yield from self._about(topic)
        elif is_new:
            yield from self._say(lambda: self._let(topic, spelt), facts, symbols)
        elif spelt or named:
            yield from self._say(lambda: self._suppose(topic, spelt), facts)

    def _say(
        self, wording: Callable[[], str], facts: Sequence[Fact], subject: Sequence[Term] = ()
    ) -> Iterator[Sentence]:
        """A sentence that introduces its `subject`, after those for all else that it shows."""
        self.words.shown.clear()
        text, new = wording(), self.new
        shown = [*self.words.shown]
        names = new.new_names(shown)
        after = [x for x in names if {*subject} & self.order.symbols(new.value(x).variables)]
        yield from new.before(shown, but=[*subject, *after])
        self.known.update([*subject, *facts])
        text += f", where {new.define(after)}." if after else "."
        sources = (hypothesis for fact in facts for hypothesis in self.sources[fact])
        yield Sentence((*dict.fromkeys(sources), *new.equations(after)), punctuated(text))

    def _class(self, assumption: Assumed, spelt: Sequence[Fact]) -> str:
        """A class's own sentence, and its formulas."""
        text = f"Suppose that {classes.sentence(assumption, self.words)}"
        self._note_as_stated([assumption])
        return f"{text}, in the sense that {self.words.listing(spelt)}" if spelt else text

    def _note_as_stated(self, named: Sequence[Assumed]) -> None:
        facts = filter(self._is_named, self.facts)
        self.words.stated.update(f for f in facts if id(self.class_of(f)) in map(id, named))

    def _let(self, topic: Topic, spelt: list[Fact]) -> str:
        words, [x, *more] = self.words, topic.symbols
        qualities, spelt = self._qualities(topic, spelt)
        updates = [fact for fact in spelt if is_recursion(fact)]
        start = [fact for fact in spelt if fact not in updates]
        if updates and qualities and all(map(_is_a_start, start)):
            iterates = series([words.typed(symbol) for symbol in topic.symbols])
            given = re.sub(" (is|are)(?= deterministic)", "", words.listing(start))
            text = f"Let the iterates {iterates} be {series(qualities)}"
            return f"{text}{given and f', with {given},'} and satisfy {words.listing(updates)}"
        if not qualities:
            text = words.introduction(topic.symbols)
        elif (over := words.over(x)) and not x.random and not (over[1:] or self._vary(topic)):
            text = f"Let {words.typed(x)} be {series(qualities)}"
        elif len(over) == 1:
            each = f"each {words.term(words.member(x))} is {series(qualities)}"
            text = f"{words.introduction(topic.symbols)} such that {each}"
        elif (is_sequence(x) and not over) or x.random:
            each = "each " * (is_sequence(x) and bool(topic.named))
            text = f"{words.introduction(topic.symbols)}, {each}{series(qualities)}"
        else:
            text = f"Let {words.typed(x)} be {series(qualities)}"
        if not (listing := words.listing(spelt)):
            return text
        is_short = not listing.startswith(",") and are_formulas(Fact(f.formula) for f in spelt)
        link = "with" if is_short and ";" not in listing else "such that"
        link = "and suppose that" if link != "with" and qualities and not x.random else link
        link = "in the sense that" if self._explain(topic, spelt) else link
        return f"{text}{',' * bool(qualities or more)} {link} {listing}"

    def _suppose(self, topic: Topic, spelt: list[Fact]) -> str:
        words, symbols = self.words, topic.symbols
        qualities, spelt = self._qualities(topic, spelt)
        listing = words.listing(spelt)
        if qualities:
            subject = series([words.name(x) for x in symbols])
            if is_sequence(symbols[0]) and topic.named and not words.over(symbols[0])[1:]:
                subject = f"each {words.term(words.member(symbols[0]))}"
            link = "in the sense that" if self._explain(topic, spelt) else "and that"
            text = f"Suppose that {subject} {'are' if symbols[1:] else 'is'} {series(qualities)}"
            return text + (listing and f", {link} {listing}")
        roles = (a._role for a in self.result._setting._assumptions if self._is_about(a, symbols))
        if (role := max(roles, default="")) and are_formulas(Fact(f.formula) for f in spelt):
            listing = f"the {role} {words.term(words.member(symbols[0]))} satisfies {listing}"
        return f"Suppose that {listing}"

    def _is_about(self, assumption: Assumed, symbols: Sequence[Term]) -> bool:
        return len(symbols) == 1 and classes.is_symbol(assumption.subject, symbols[0], self.words)

    def _vary(self, topic: Topic) -> bool:
        """Whether what is said of a family has constants that differ from member to member."""
        constants = (term for named in topic.named for term in classes.terms_in(named)[1:])
        return bool(free_members(self.words.members, *map(self.words.member, constants)))

    def _explain(self, topic: Topic, spelt: Iterable[Fact]) -> bool:
        """Whether some facts are just what the classes that a topic names mean."""
        return not topic.symbols[0].random and all(map(self.class_of, spelt))

    def _qualities(self, topic: Topic, spelt: list[Fact]) -> tuple[list[str], list[Fact]]:
        """What is said of some symbols in words, and the facts that this leaves to formulas."""
        words, symbols, k = self.words, topic.symbols, self.words.index
        if symbols and {*symbols} <= {adapted(fact, k) for fact in spelt} and not topic.named:
            words.shown.append(FILTRATION)
            rest = [fact for fact in spelt if adapted(fact, k) not in symbols]
            words.stated.update({*spelt}.difference(rest))
            return [f"adapted to {words.name(FILTRATION)}"], rest
        found = {fact: smoothness(fact.formula) for fact in spelt if not any(fact[1:])}
        smooth = {fact: how[1] for fact, how in found.items() if how and [how[0]] == symbols}
        is_tacit = any(classes.is_tacitly_differentiable(x, topic.named, words) for x in symbols)
        least = max(smooth.values(), default="differentiable" * is_tacit)
        qualities = [classes.quality(assumption, words) for assumption in topic.named]
        if least and not any(re.match(f"(twice )?{least}(,|$)", each) for each in qualities):
            qualities.insert(0, least)
        self._note_as_stated(topic.named)
        words.stated.update(smooth)
        return qualities, [fact for fact in spelt if fact not in smooth]


def _gives_a_constant(fact: Fact) -> bool:
    """Whether a fact is an equation such as beta**2 == 4*c."""
    x = solved_for(fact)
    return x is not None and is_constant(x) and are_formulas([fact])


def _definition(symbols: Sequence[Term], facts: Iterable[Fact]) -> tuple[Fact, Fact] | None:
    """An equation that says what a symbol is, and its form with that symbol on the left."""
    for fact in (fact for fact in facts if fact.formula.op == "eq"):
        turned = [] if fact.bound else [fact._replace(formula=eq(*fact.formula.args[::-1]))]
        for form in fact, *turned:
            if [solved_for(form)] == symbols and _gives_every_value(form, symbols[0]):
                return fact, form
    return None


def _gives_every_value(equation: Fact, x: Term) -> bool:
    left, right = equation.formula.args
    while left.op == "call" and left.args[1] in equation.bound:
        left = left.args[0]
    is_explicit = x not in right.variables and not equation.guards[1:]
    return is_explicit and left is x and x.random == right.random


def _is_a_start(fact: Fact) -> bool:
    formula = fact.formula
    is_fixed = formula.op == "known" and formula.args[1] is TRIVIAL and not any(fact[1:])
    return is_fixed or are_formulas([fact])
