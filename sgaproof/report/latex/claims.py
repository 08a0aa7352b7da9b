"""What an entry says: a claim under its hypotheses, an assumption, or a definition."""

from collections.abc import Callable, Sequence
from itertools import groupby

from sgaproof.kernel.terms import Term
from sgaproof.language import latex_width
from sgaproof.proof.context import ADMITTED
from sgaproof.proof.forms import on_parameters
from sgaproof.proof.result import Result
from sgaproof.proof.wording.facts import Fact, solved_for
from sgaproof.proof.wording.formulas import formulas as set_formulas
from sgaproof.proof.wording.hypotheses import Hypotheses
from sgaproof.proof.wording.layout import displayed, punctuated, series
from sgaproof.proof.wording.phrases import Phrases, are_formulas
from sgaproof.proof.wording.theorem import Case, Wording, conclusion, is_local, provisos_of
from sgaproof.report import formulas
from sgaproof.report.latex.reasons import capital, leading_to
from sgaproof.report.latex.standing import FEW, Standing, is_a_sign, require_all_of

QUOTED = 1.5  # lines: a longer result is referred to, and not quoted
DISPLAYS = 2  # a claim with more parts, each with its own range, is set in the text
PLAIN = ("lt", "le", "eq", "and", "block_eq", "spectrum")


def claim(
    words: Phrases, standing: Standing, why: str = "", chain: Callable[[], str] | None = None
) -> str:
    """A result under all its hypotheses: the standing ones by number, and its own in full."""
    result = words.result
    own = [h for h in formulas.hypotheses(result) if h not in standing.stated]
    local = [h for h in own if is_local(h, result)]
    said = Hypotheses(words, [h for h in own if h not in local], standing.known)
    conditions = [f for f in said.facts if said.owner(f) is None and not said.class_of(f)]
    model = [fact for fact in said.facts if fact not in conditions]
    conditions += [fact for h in local for fact in words.facts(h)]
    under, cases = series(standing.references(result.hypotheses, in_runs=True)), cases_of(words)
    if result._kind == "derived" and result.statement.op == "eq":  # the claim introduces its name
        standing.known.add(result.statement.args[0])

    words.shown.clear()
    text = []
    if result.admitted and result._reason != ADMITTED:
        steps = words.listing(fact for h in result.admitted for fact in words.facts(h))
        text.append(rf"\textbf{{Take for granted, without proof,}} that {steps}.")
    if len(cases) > 1:
        given = words.listing(conditions)
        assumed = ", and ".join(filter(None, [under, given and f"that {given}"]))
        text += [assumed and f"Assume {assumed}.", conclusion(words, [], cases)]
    else:
        provisos, facts = cases[0] if cases else ((), [])
        conditions += [fact for guard in provisos for fact in words.facts(guard)]
        if_then = f"if {words.listing(conditions)}, then" if conditions else ""
        lead = " ".join(filter(None, [under and f"under {under},", if_then, why])) or "we have"
        body = chain() if chain else _claimed(words, facts, provisos) if cases else _value(said)
        text.append(capital(f"{leading_to(facts, lead)} {body}{'' if chain else '.'}"))
    text.insert(0, standing.introduce(said, model))
    require_all_of(said)
    return punctuated("\n".join(text))


def supposition(words: Phrases, standing: Standing) -> str:
    """An assumption or a definition, which claims nothing."""
    said, result = Hypotheses(words, (), standing.known), words.result
    facts = words.facts(result.statement)
    sides = [fact.formula.args for fact in facts if fact.formula.op in ("eq", "block_eq")]
    defined = {*map(solved_for, facts)}
    if result._value in words.names:
        text = f"Define {said.new.define([result.term])}"
    elif len(sides) == len(facts) and all(_is_a_name(words, *pair) for pair in sides):
        text = f"Define {said.new.define([name for name, _ in sides])}"
    elif result._kind == "assumption":
        text = f"Suppose that {_claimed(words, facts)}"
    elif None in defined:
        lead = "Set" if len(sides) == len(facts) and are_formulas(facts) else "By this we mean that"
        text = f"{lead} {_claimed(words, facts)}"
    else:
        standing.known.update(defined, (said.new.key(x) for x in words.meanings if x in defined))
        text = f"Let {words.listing(facts)}"
    return punctuated(f"{standing.introduce(said)}\n{text}.")


def quotation(result: Result, width: float) -> str:
    """A short result that is stated elsewhere, with those conditions that tell it apart."""
    words = Wording(width).words(result, ())
    if not cases_of(words):
        return f"There {_value(Hypotheses(words, (), set()))}."
    if latex_width(words.latex(result.statement)) > QUOTED * width:
        return ""
    step, repairs = result._setting.step, result.erratum._repairs(result) if result.erratum else []
    limits = [h for h in result.hypotheses if on_parameters(h) and step in h.variables]
    telling = repairs * (len(repairs) <= FEW) + [h for h in limits if not is_a_sign(h)]
    needed = words.listing(fact for h in telling for fact in words.facts(h))
    text = f"Under the conditions there, {_claimed(words, words.facts(result.statement))}."
    return text + (needed and f" They include that {needed}.")


def cases_of(words: Phrases) -> list[Case]:
    """What a result claims, under each of its provisos. A derived constant only has a value."""
    if words.result._kind == "derived" and words.result._value in words.names:
        return []
    facts = words.facts(words.result.statement)
    facts = [fact for fact in facts if not _compares_numbers(fact.formula)] or facts
    return [(provisos, [*run]) for provisos, run in groupby(facts, provisos_of)]


def _compares_numbers(formula: Term) -> bool:
    """Whether it is like 0 < 1, which a substitution leaves behind."""
    sides = [side.data for side in formula.args if side.op == "number"]
    return formula.op in ("lt", "le") and len(sides) == 2 and sides[0] < sides[1]


def _claimed(words: Phrases, facts: Sequence[Fact], provisos: Sequence[Term] = ()) -> str:
    """Some facts, less their `provisos`. A plain relation holds almost surely by convention."""
    facts = [f._replace(guards=tuple(g for g in f.guards if g not in provisos)) for f in facts]
    if are_formulas(facts) and all(fact.formula.op in PLAIN for fact in facts):
        return set_formulas(words, [fact.formula for fact in facts], prominent=True)[0]
    return words.listing(facts, claimed=len({fact[1:] for fact in facts}) <= DISPLAYS)


def _value(said: Hypotheses) -> str:
    """A derived constant with its value."""
    words, value = said.words, said.result.term
    said.known.add(said.new.key(value))
    return displayed([f"{words.latex(value)} = {words.latex(value, expand=True)}"], words.width)


def _is_a_name(words: Phrases, left: Term, right: Term) -> bool:
    """Whether an equation only says what a name stands for."""
    return left in words.names and words.latex(left, expand=True) == words.latex(right, expand=True)
