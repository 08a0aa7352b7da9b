"""Resolves a mean or a probability: how far it reaches, and what it is given."""

from collections.abc import Sequence
from dataclasses import replace

from sgaproof.language.inference import scripts, usage
from sgaproof.language.inference.naming import Naming, fixed_at, indexed, is_member, keys_in
from sgaproof.language.inference.runs import BRACKETS, Run
from sgaproof.language.inference.scripts import (
    Item,
    Stem,
    inside,
    is_transpose,
    leaf,
    letter,
    listed,
    lone,
    node,
)
from sgaproof.language.tokens import ReadError, Token

_ITERATES = ("x", "w", "theta")
_FIELDS = {"F", "G", "H", "A", "I"}


def mean(run: Run, sign: Item, kind: str = "mean") -> Token:
    """Its parts are its body and perhaps a field. With no bracket it reaches to the next mean."""
    if not run.waiting:
        raise ReadError("expected a number, a name or a bracket after this", sign)
    steps = [x for x in sign.above if scripts.constant(x) is None]
    exponents = [x for x in sign.above if x not in steps]
    given = [_averaged(run.names, x) for x in (*sign.below, *steps) if not _is_all_draws(x)]
    is_row = run.next_is("(") and any(map(is_transpose, run.waiting[0].above))
    if len(given) > 1:
        raise ReadError("this mean is given two things", sign)
    if not run.next_is(*BRACKETS) or (is_row and len(run.waiting) > 1):
        body = run.product(until="E")
        return run.raised(Token(kind, "", sign.start, body.end, (body, *given)), exponents)
    bracket = run.waiting[0]
    within = bracket.value.parts[1]
    parts = within.parts if within.kind == "listing" else (within,)
    if "|" in scripts.commas(within):
        bar = 2 * scripts.commas(within).index("|") + 1
        # Once it is said what is given, it adds nothing to say what is averaged over.
        known = _given(run.names, parts[bar + 1 :: 2])
        is_the_past = known.kind == "field" or all(
            x.stem.letter in _ITERATES for x in keys_in(known)[:1]
        )
        if any(x.kind == "field" for x in given) and not (is_the_past and len(known.parts) == 1):
            raise ReadError("this mean is given two things", sign)
        given = [known]
        within = replace(within, parts=parts[:bar]) if bar > 1 else parts[0]
    value = Token(kind, bracket.bracket, sign.start, bracket.end, (run.resolve(within), *given))
    return run.closed(value, exponents)


def _latest(given: Token) -> Token:
    """To be given the iterates x_{1:t} is to be given x_t."""
    name = lone(given)
    if not name or name.value.letter not in _ITERATES or name.above:
        return given
    last = tuple(x.parts[-1] if x.kind == "span" else x for x in name.below)
    return scripts.run([replace(name, parts=last, below=last)])


def _is_all_draws(script: Token) -> bool:
    """Whether a subscript lists the draws so far, with dots, as xi_{[k]} or as xi_{0:k}."""
    if name := lone(script):
        return any(inside(x, "[") or x.kind == "span" for x in name.parts)
    if script.kind == "span":
        return script.parts[0].kind == "NUMBER"
    parts = listed(script)
    return (any(map(scripts.is_dots, parts)) and not _is_one_step(script)) or any(
        _is_all_draws(x) for x in parts if lone(x)
    )


def _is_one_step(script: Token) -> bool:
    """Whether a list runs over the members at one step, as xi_1^t, ..., xi_n^t does."""
    first, last = (lone(listed(script)[at]) for at in (0, -1))
    shared = {*map(scripts.shape, first.parts if first else ())}
    return any(
        scripts.shape(x) in shared
        for x in (last.parts if last else ())
        if usage.letters(x) & {*"ktrs"}
    )


def _averaged(names: Naming, script: Token) -> Token:
    """The subscript of a mean: a step, a sigma-field, or what is drawn."""
    drawn = listed(script)[-1]
    drawn = drawn.parts[0] if drawn.kind == "comparison" else drawn
    name = lone(drawn)
    if name and _is_a_field(name):
        return _given(names, [drawn])
    if name and (names.is_drawn(name.value) or not names.is_counter(letter(drawn))):
        may_be_given = name.value.letter in usage.POINTS - {*"gzvu"} and not names.is_drawn(
            name.value
        )
        if may_be_given and name.parts:  # it is given the iterate, or is over it
            return _unknown(names, script)
        members = all(letter(x) in ("i", "j") for x in listed(script))
        if may_be_given or (script.kind == "listing" and not (members or _is_one_step(script))):
            raise ReadError("it is not clear what this mean is given", script)
        if len({scripts.stems(x)[0] for x in listed(script) if lone(x)}) > 1:
            step = _step_of(names, "over", name)  # over all that the step draws
            return replace(step, value=step.value._replace(stem=Stem("draws")))
        return _step_of(names, "over", name)
    if not usage.may_be_whole(script):
        items = scripts.items_of(script)
        if [x.bracket for x in items] == ["", "("] and usage.letters(items[1]) & {"k", "t"}:
            return _unknown(names, script)  # such as a delay D(t)
        raise ReadError("expected a step here, or what is drawn", script)
    return node("field", "past", names.resolve(script))


def _unknown(names: Naming, script: Token) -> Token:
    """A sigma-field of which nothing is known, but that it changes with the step."""
    return node("unknown_field", None, names.resolve(script))


def _is_a_field(name: Item) -> bool:
    script = "cal" in name.value.labels or "scr" in name.value.labels
    return len(name.parts) == 1 and name.value.letter in (_FIELDS if script else "F")


def _step_of(names: Naming, kind: str, name: Item) -> Token:
    """The step at which something is drawn."""
    value = indexed(names.name(name)[0])
    steps = [x for x in value.parts if not is_member(x)] if names.is_timed(value) else []
    steps.sort(key=lambda x: any(str(key) in ("k", "t") for key in keys_in(x)))
    key = value.value._replace(stem=name.value)
    return node(kind, key, steps[-1] if steps else leaf("now", None, name))


def _given(names: Naming, trees: Sequence[Token]) -> Token:
    """What follows the bar. Of a list with dots, the latest has all that went before."""
    items = scripts.items_of(trees[0]) if len(trees) == 1 else []
    if len(items) == 2 and items[0].value == Stem("sigma") and items[1].bracket in BRACKETS:
        trees = listed(items[1].value.parts[1])
    dots = [at for at, tree in enumerate(trees) if scripts.is_dots(tree)]
    if dots:
        descends = dots[-1] + 1 == len(trees) or not usage.letters(trees[-1]) & usage.INDICES
        trees = trees[:1] if descends else trees[dots[-1] + 1 :]
    trees = [x.parts[0] if fixed_at(x) else _latest(x) for x in trees]
    name = lone(trees[0]) if len(trees) == 1 else None
    if name and _is_a_field(name):
        return node(
            "field", "filtration", names.resolve(inside(name.parts[0], "(") or name.parts[0])
        )
    if name and not name.parts and name.value.letter.lower() in ("past", "history"):
        raise ReadError("it is not clear at which step the past ends", name)
    if name and name.parts and (names.sample_in(trees[0]) or name.value.letter in ("i", "j")):
        if dots or _is_all_draws(trees[0]):
            return _step_of(names, "after", name)
        if any(names.seen("function", x) for x in scripts.stems(names.whole)):
            raise ReadError("it is not clear whether the earlier samples are given too", name)
    return node("join", None, *map(names.resolve, trees))
