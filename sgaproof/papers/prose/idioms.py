"""Relations that are put in words, as in "the step size never exceeds $1/L$"."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from sgaproof.papers.document import Formula
from sgaproof.papers.prose import symbols as sy
from sgaproof.papers.prose.phrases import PHRASES, phrase
from sgaproof.papers.prose.subjects import Topic, names_in
from sgaproof.papers.prose.wording import Line, pattern
from sgaproof.papers.statements import Phrase

A, B, C = (f"(?P<{name}>§)" for name in "abc")
IS = "(?:is|be|denotes?)"
KIND_OF = r"(?:an? |two )?(?:(?:mixing|gossip|weight|square|real) )?"
NOT_ABOVE = (
    r"(?:(?:that |which )?(?:never exceeds?|do(?:es)? not exceed)|not exceed(?:ing)?|(?:(?:is|are"
    r"|be) )?(?:at most|not? (?:larger|greater|bigger|more) than|(?:less|smaller) than or equal to"
    r"|bounded (?:from )?above by))"
)
STEPS = rf"(?:step[- ]?size|learning rate)s? (?:{A} )?(?:(?:is|are) [\w, -]+ and )?"
SUPPOSED = r"\b(?:if|assume|suppose|let|that|where|and) (?:the (?:[\w-]+ ){1,2})?"
BOUND = rf"(?:{IS} )?(?:an? |the )(?:uniform |upper )*bound on the"
MODULUS = "(?:constant|parameter|modulus|moduli)s?"
CONTAINS = r"\bset\b[^.;]*? (?:that|which) contains (?:the \w+ )?"
# The words, the relation, phrase or formula that they are, and its arguments.
# Besides the formulas a, b and
# c, these are the objective f, the step size, and what was last spoken of ("it").
IDIOMS: list[tuple[str, str, str]] = [
    (rf"(?:(?<=write )|(?<=writing )){A} for {B}", ":=", "a b"),
    (rf"\bwrit\w+ § for §(?:,? and|,) {A} for {B}", ":=", "a b"),
    (rf"{A} (?:to )?(?:denotes?|stands? for|abbreviates?|be) {B}(?=[,.;:]|$| and)", ":=", "a b"),
    (rf"(?:denot|abbreviat)\w+ {B} (?:by|as|to) {A}", ":=", "a b"),
    (rf"{A} {IS} (?:an|the) upper bound on (?:the \w+ )?{B}", r"\le", "b a"),
    (rf"{A} {IS} a lower bound(?: (?:on|of|for) (?:{B}|it))?", "bounded below", "b|f a"),
    (rf"{STEPS}{NOT_ABOVE} {B}", r"\le", "a|step b"),
    (rf"{STEPS}(?:do not|does not|never) increases?", "nonincreasing", "a|step"),
    (rf"{A} (?:is|lies) within distance {C} of {B}", r"\|{a} - {b}\| \le {c}", ""),
    (rf"{C} {IS} the distance (?:from|between) {A} (?:to|and) {B}", r"{c} := \|{a} - {b}\|", ""),
    (rf"{A} (?:are [\w-]+ and )?sums? (?:up )?to (?:one|1)\b", r"\sum_{i} {a} = 1", ""),
    (rf"{A} {IS} (?:an? \w+ )?strictly between {B} and {C}", "{b} < {a} < {c}", ""),
    (rf"{A} {IS} (?:an? \w+ )?between {B} and {C}", r"{b} \le {a} \le {c}", ""),
    (rf"points (?:of|in) {A} are at most {B} apart", "diameter", "a b"),
    (
        rf"\b(?:sub)?gradients? (?:of {B} )?(?:(?:on|over|at (?:all |the )?points (?:of|in)) {C} )?"
        rf"ha(?:s|ve) (?:Euclidean )?norms? (?:at most|bounded by) {A}",
        "bounded gradients",
        "b|loss a c",
    ),
    (rf"{SUPPOSED}{A} {NOT_ABOVE} {B}", r"\le", "a b"),
    (rf"{SUPPOSED}{A} (?:is|are|be) (?:at least|no (?:less|smaller) than) {B}", r"\ge", "a b"),
    (rf"{SUPPOSED}{A} (?:is|are|be) (?:strictly )?(?:less|smaller) than {B}", "<", "a b"),
    (rf"{SUPPOSED}{A} (?:is|are|be) (?:strictly )?(?:greater|larger) than {B}", ">", "a b"),
    (rf"{A} {BOUND} diameter of {B}", "diameter", "b a"),
    (
        rf"{A} {BOUND} (?:norms? of the )?(?:sub)?gradients(?: of {B})?",
        "bounded gradients",
        "b|f a",
    ),
    (rf"{A} {IS} (?:an?|any) (?:arbitrary |fixed )?(?:point|element) (?:of|in) {B}", r"\in", "a b"),
    (rf"{A} (?:be|are) (?:arbitrary |fixed )?(?:points|elements) (?:of|in) {B}", r"\in", "a b"),
    (rf"{A} (?:(?:lies?|stays?|remains?) in|belongs? to) {B}", r"\in", "a b"),
    (rf"{B} (?:be|is) an? [^.;]*?\bset\b[^.;,]* containing (?:the \w+ \w* ?)?{A}", r"\in", "a b"),
    (rf"{B} (?:is|be) [\w, -]+(?:,| and) contains {A}", r"\in", "a b"),
    (rf"{CONTAINS}{A}", r"\in", "a it"),
    (rf"{CONTAINS}§ and (?:the \w+ )?{A}", r"\in", "a it"),
    (rf"two points (?:of|in) {A} are (?:at|within) distance (?:at most )?{B}", "diameter", "a b"),
    (
        rf"{A} (?:equals|takes the value) {B} with probability {C}",
        r"\mathbb{{P}}({a} = {b}) = {c}",
        "",
    ),
    (rf"{A},? (?:each )?with probability {B}", "uniform index", "a b"),
    *(
        (words.replace("SORT", plural), sort, "a")
        for sort, plural in (("vector", "vectors?"), ("matrix", "matri(?:x|ces)"))
        for words in (
            rf"\b(?:all|any|every|two) SORT {A}",
            rf"\b(?:all|any|every|two) SORT § and {A}",
            rf"{A}(?= and § be {KIND_OF}SORT)",
            rf"{A} be {KIND_OF}SORT",
        )
    ),
    (rf"{A} {IS} the {B}[- ]norm", "norm", "a b"),
    (rf"{A} {IS} an? (?:\w+ )?(?:Banach|normed)(?: \w+)? space", "norm", "a a"),
    (rf"(?:\b(?:Banach|normed) (?:\w+ )?space|\bany norm on) {A}", "norm", "a a"),
    (rf"{A} (?:now )?conditions on {B}", "conditional expectation", "a b"),
    (rf"\b(?:with|has) (?:an? |the )?(?:unique )?zero {A}", "zero", "a it"),
    (rf"{A} projects onto {B}", "projection", "a b"),
    (rf"{A} {IS} the smoothness {MODULUS}(?: of {B})?", "smooth", "b|f a"),
    (rf"{A} {IS} the strong[- ]convexity {MODULUS}(?: of {B})?", "strongly convex", "b|f a"),
    *(
        (rf"{pair} (?:be|are|denote) the {order} {MODULUS}(?: of {B})?", name, "b|f a")
        for order, names in (
            ("smoothness and strong[- ]convexity", ("smooth", "strongly convex")),
            ("strong[- ]convexity and smoothness", ("strongly convex", "smooth")),
        )
        for pair, name in zip((f"{A} and §", f"§ and {A}"), names, strict=True)
    ),
    (
        rf"{A} {IS} (?:the|a) Lipschitz constant of {B}(?: (?:on|over) [\w ]*{C})?",
        "Lipschitz",
        "b a c",
    ),
]


class Found(NamedTuple):
    at: int
    says: Phrase | Formula | None  # None for a property that is not a stock one
    subject: str
    denied: bool = False


def matches(line: Line) -> list[tuple[re.Match[str], str, str]]:
    rows = IDIOMS if "⟦" in line.text else []
    return [(m, name, parts) for w, name, parts in rows for m in pattern(w).finditer(line.text)]


def read(line: Line, match: re.Match[str], name: str, parts: str, topic: Topic) -> Iterator[Found]:
    chains = {key: line.chain(mark) for key, mark in match.groupdict().items() if mark}
    known = {key: chain[0].left for key, chain in chains.items()}
    known |= {"f": topic.function, "step": topic.step, "it": topic.subjects[-1]}
    known |= {"loss": topic.family or topic.function}
    if not parts:
        yield from _filled(line, match.start("a"), name, known)
        return
    if name in ("vector", "matrix"):
        listed = names_in(chains["a"], topic)
        yield from (Found(match.start("a"), phrase(name, each), each) for each in listed)
        return
    first, second, *rest = (
        next((known[k] for k in p.split("|") if k in known), "") for p in [*parts.split(), "", ""]
    )
    at = match.start("a" if "a" in chains else "b" if "b" in chains else 0)
    if name == "norm":
        usual = "b" in chains and "2" in second
        says_norm = phrase(
            name, r"\|\cdot\|" if "b" not in chains else first, "Euclidean" if usual else "general"
        )
        yield Found(at, says_norm, says_norm.arguments[0])
    elif name == "uniform index":
        drawn, last = chains["a"][0], re.search(r"(\w)\\?[}\]]$", chains["a"][0].right)
        if drawn.relation == r"\in" and last and re.sub(r"\\frac|\W", "", second) == f"1{last[1]}":
            yield Found(at, phrase(name, first, drawn.right), first)
    elif name == "conditional expectation" and not re.match(r"(\\[a-z]+\s*\{?)*E", first):
        yield Found(at, None, first)
    elif name in PHRASES:
        first = names_in(chains["b"], topic)[0] if parts[0] == "b" and "b" in chains else first
        if name == "Lipschitz" and first.startswith(r"\nabla"):
            name, first = "smooth", first.removeprefix(r"\nabla").strip()
        says_phrase = phrase(name, *[first, second, *rest][: len(PHRASES[name])])
        yield Found(at, says_phrase if first else None, first)
    elif name != ":=" or _abbreviates(chains["a"][0], chains["b"][0]):
        if name == r"\in" and chains["a"][0].relation in ("=", ":="):
            first = chains["a"][0].right  # it does not define the name a second time
        says = Formula(first, name, second, line.place, False)
        yield Found(at, says if first and second else None, first)


def _filled(line: Line, at: int, template: str, known: dict[str, str]) -> list[Found]:
    """A formula in which {i} is the last index of {a}."""
    symbol = sy.lone(known["a"])
    index = "".join(symbol.indices[-1:]) if symbol else ""
    if "{i}" in template and not index:
        return [Found(at, None, known["a"])]
    latex = template.format(i=f"{{{index}}}", **known)
    links = (replace(link, previous=None) for link in sy.relations(latex, line.place))
    return [Found(at, link, known["a"]) for link in links]


def _abbreviates(name: Formula, meaning: Formula) -> bool:
    plain = not (name.relation or meaning.relation or sy.DOTS.search(meaning.left))
    return (
        plain and bool(sy.lone(name.left) and sy.keys(meaning.left)) and not sy.lone(meaning.left)
    )
