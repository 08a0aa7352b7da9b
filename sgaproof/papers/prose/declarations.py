"""Formulas that say more than their relation: a problem, a numbering, a notation, a name."""

from __future__ import annotations

import re
from dataclasses import replace

from sgaproof.papers.document import Formula
from sgaproof.papers.prose import symbols as sy
from sgaproof.papers.prose.clauses import Clause
from sgaproof.papers.prose.moods import Mood
from sgaproof.papers.prose.phrases import phrase
from sgaproof.papers.prose.subjects import Topic, names_in
from sgaproof.papers.prose.wording import Line, has, pattern
from sgaproof.papers.statements import Phrase

MINIMUM = (
    r"\s*(?:\\arg\s*)?\\(?:min|inf|operatorname\*?\{(?:arg\W*)?min\w*\})(?:\\limits)?\s*_"
    r"(?P<over>\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*\}|\\?\w+)\s*(?P<of>.*)"
)
NONNEGATIVE = (
    r"\\(to|rightarrow)\s*(\\mathbb\s*\{?R\}?\s*[_^]\{?\s*(\+|\\geq?\s*0)\s*\}?"
    r"|\[\s*0\s*,\s*\+?\s*\\infty\s*\))\s*$"
)
INTERVAL = r"\\(to|rightarrow)\s*[\[(](?!\s*-\s*\\infty)[^,]*,[^,]*[\])]\s*$"
WHOLE_SPACE = r"(:|\\colon)\s*\\mathbb\s*\{?R\}?\s*\^\{?\w\}?\s*\\(to|rightarrow)"
SOMEWHERE = r"^(§|[\w-]+)( and [\w⟦⟧-]+)? (on|at|over|in|along|near|around|within|when\w*|if)\b"
# Nesterov's names for classes of functions.
CLASSES = {
    r"C\^1": ("differentiable",),
    r"C\^2": ("twice differentiable",),
    r"C\^1,1_(?P<L>L|\\beta)": ("smooth",),
    r"F(\^1,1_|_0,)(?P<L>L|\\beta)": ("convex", "smooth"),
    r"[FS](\^1,1)?_(?P<mu>\\mu|m),(?P<L>L)": ("strongly convex", "smooth"),
}
SET = r"(?:(?:we |it |the \w+ )?(?:set|keep|take|put|let|use|compute)s? )?"
OTHERWISE = r"(?:otherwise|else|with probability (?P<q>§))"
TOSSES = tuple(
    rf"{first}[,;]? (?:and |while )?{second}"
    for first in (
        r"(?P<a>§) with probability (?P<p>§)",
        rf"with probability (?P<p>§),? {SET}(?P<a>§)",
    )
    for second in (rf"{SET}(?P<b>§) {OTHERWISE}", rf"{OTHERWISE},? {SET}(?P<b>§)")
)
INDICES = r"(\[\w\]|\\\{ ?1,.*dots.*\\\})"
UNIFORM = rf"(?:\\\w+\{{)?(?:U|[Uu]nif\w*)\}}? ?(?:{INDICES}|\({INDICES}\))"
POSING = "problem|solv|minimi|consider|optimi|interested|stud|goal|train|learn|task|objective"


def problem(line: Line, clauses: list[Clause], topic: Topic) -> list[Clause]:
    r"""Notes the objective and its set. `\min_x f(x) := ...` defines `f`."""
    words = (
        r"\bminimi[sz](?:e|ing|ation of) (?:(?!\bthen\b)[^.;])*?(§)"
        r"(?:[^.;⟦]*? (?:over|subject to) [^.;⟦]*(§))?"
    )
    if (posed := pattern(words).search(line.text)) and (
        sy.lone(name := names_in(line.chain(posed[1]), topic)[0])
    ):
        topic.pose(name, line.chain(posed[2])[0] if posed[2] else None)
    if posed := pattern(
        r"\b(?:objective|cost|(?:the|training) loss|the (?:\w+ )?risk)\b[\w ]{0,24}(§)"
    ).search(line.text):
        first = line.chain(posed[1])[0]
        is_map = sy.is_type(first) and not first.relation
        named = sy.lone(names_in([first], topic)[0]) if is_map else sy.named(first)
        if named and not named.indices and not topic.objective:
            topic.pose(names_in(line.chain(posed[1]), topic)[0], None)
    found, is_posed = [], False
    for at, chain in line.marks():
        first = chain[0]
        if is_posed and first.relation == "=" and names_in(chain, topic) == [topic.objective]:
            for clause in (c for c in clauses if c.says is chain and c.mood == "notion"):
                clause.mood, clause.naming = "where", True
        trails = first.relation == "=:" and first.right.endswith(")")  # as in \min ... =: f(x)
        valued = bool(sy.named(first)) and not trails  # as in f^* := \min ...
        least = re.match(MINIMUM, first.right if valued else first.left, re.S)
        if (
            not least
            or not (trails or first.relation in ("", "=", ":=", r"\in"))
            or re.search(r"\\le|<", least["over"])
        ):
            continue
        inner = re.sub(r"^(\\\{|\[|\{)(.*?)(\\\}|\]|\})$", r"\2", least["of"].strip())
        links = sy.relations(inner, first.place)
        if trails:
            links, inner = [Formula(first.right, ":=", inner, first.place, False)], first.right
        elif first.relation and not valued:
            links = [replace(f, displayed=False, previous=None) for f in chain]
            links[0].left = (sy.listed(inner) or [""])[-1]  # as in "min f(x), f(x) = ..."
        defines = bool(sy.named(links[0]))
        if not (
            (defines and valued)
            or links[0].relation == ":="
            or len(sy.listed(inner)) > 1
            or has(POSING, line.text)
            or not line.text[0].isalpha()
        ):
            continue
        over = sy.relations(least["over"].removeprefix("{").removesuffix("}"), line.place)[0]
        least_of = sy.split(inner)[0] if first.relation and not valued else links[0].left
        objective = re.sub(r"\([^()]*\)", "", least_of).strip()
        if sy.lone(objective) or not topic.objective:  # or else it is a side problem
            topic.pose(objective, over if over.right else None)
        is_posed = True
        if valued and not defines:
            continue
        for clause in clauses:
            clause.mood = "notion" if clause.says is chain else clause.mood
        if valued:
            kind = "minimiser" if "arg" in first.right[: least.start("over")] else "minimum value"
            says = phrase(kind, first.left, topic.objective, topic.over)
            found.append(Clause(at, says, "assume"))
        if defines:
            found += [Clause(at, [g], "assume", True) for f in links for g in _unnested(f)]
    return found


def _unnested(formula: Formula) -> list[Formula]:
    r"""`f := \sum_i (f_i := ...)` as two definitions."""
    nested = re.fullmatch(r"([^()]*)\((.*:=.*)\)", formula.right)
    inner = sy.relations(nested[2], formula.place) if nested else []
    right = f"{nested[1]} {inner[0].left}" if nested else formula.right
    return [replace(formula, right=right, previous=None), *inner]


def numbering(line: Line, clauses: list[Clause]) -> list[Clause]:
    """As in "rounds are numbered $t = 1, 2, ...$"."""
    found = []
    for clause in clauses if has(r"\b(numbered|indexed|counted)\b", line.text) else ():
        if clause.chain and sy.DOTS.search(clause.chain[0].right):
            first, clause.mood = clause.chain[0], "notion"
            says = phrase("index", first.left, sy.listed(first.right)[0])
            found.append(Clause(clause.at, says, "assume"))
    return found


def toss(line: Line) -> None:
    """Spells "$w = a$ with probability $p$, and $w = b$ otherwise" as one formula with cases."""
    said = next(filter(None, (pattern(words).search(line.text) for words in TOSSES)), None)
    if not said:
        return
    [heads, *_], [tails, *_], [chance, *_] = (line.chain(said[name]) for name in "abp")
    rest = line.chain(said["q"])[0].left if said["q"] else f"1-{chance.left}"
    fits = heads.left == tails.left and rest.replace(" ", "") == f"1-{chance.left.strip()}"
    if not fits or heads.displayed or tails.displayed or not (sy.named(heads) and sy.named(tails)):
        return
    rows = ((heads.right, chance.left), (tails.right, rest))
    cases = r"\\".join(rf"{value} & \text{{with probability }} {p}" for value, p in rows)
    marks = line.add([replace(heads, right=rf"\begin{{cases}} {cases} \end{{cases}}")])
    marks += f" with {said['p']}" * bool(chance.relation)
    line.text = f"{line.text[: said.start()]}{marks}{line.text[said.end() :]}"


def notation(formula: Formula) -> Phrase | None:
    r"""What `E_k[\cdot] = E[\cdot \mid F_k]` and `F_k = \sigma(x_0, ...)` say."""
    given = re.search(r"\\cdot\s*(?:\\mid|\||\\vert)(.*?)(\]|\)|\\\})$", formula.right)
    if given and formula.relation in sy.EQUATIONS and "E" in formula.left:
        return phrase("conditional expectation", formula.left, given[1].strip())
    uniform = re.fullmatch(UNIFORM, formula.right) if formula.relation == r"\sim" else None
    if uniform and sy.lone(formula.left):
        return phrase("uniform index", formula.left, uniform[1] or uniform[2])
    made = re.fullmatch(r"\\sigma\s*(?:\(|\\\{)(.*)(?:\)|\\\})", formula.right)
    return phrase("filtration", formula.left, made[1]) if made and "F" in formula.left else None


def braces(clauses: list[Clause], kind: str) -> list[Clause]:
    """A name under a brace is a definition. Outside a proof, it is one only if it is new."""
    sign = ":=" if kind == "proof" else "="
    mood: Mood = "where" if kind == "proof" else "claim"
    named = ((c.at, f, *pair) for c in clauses for f in c.chain for pair in f.names)
    return [
        Clause(at, [Formula(name, sign, term, formula.place, False)], mood, naming=True)
        for at, formula, name, term in named
        if sy.lone(name) and r"\text" not in name[:6]
    ]


def signs(clause: Clause, topic: Topic, text: str) -> list[Clause]:
    r"""The sign of a function is that of all its values: `f \ge 0`, or `f : A \to [0, \infty)`."""
    if len(clause.chain) != 1 or (first := clause.chain[0]).displayed or clause.ranging:
        return [clause]
    typed = sy.is_type(first) and re.search(NONNEGATIVE, sy.latex_of([first]))
    names = names_in([first], topic) if typed else [first.left.strip()]
    bounds = [replace(clause, says=phrase("bounded below", f, "0"), subject=f) for f in names]
    unread = [replace(clause, says=None, subject=f) for f in names]
    if sy.is_type(first) and re.search(INTERVAL, sy.latex_of([first])) and not typed:
        return [clause, *(replace(clause, says=None, subject=f) for f in names_in([first], topic))]
    if typed:
        return [clause, *(bounds if re.search(WHOLE_SPACE, sy.latex_of([first])) else unread)]
    floor = sy.lone(first.right)
    is_cost = names[0] in (*topic.costs, topic.objective)
    if is_cost and first.relation == r"\ge" and floor and floor.name.startswith(f"{names[0]}^"):
        says = phrase("bounded below", names[0], first.right)
        return unread if has(SOMEWHERE, text[clause.at :]) else [replace(bounds[0], says=says)]
    if first.right.strip() != "0" or first.relation not in (">", r"\ge", r"\geq"):
        return [clause]
    if names[0] not in topic.costs and "cdot," not in names[0].replace(" ", ""):
        unclear = clause.subject and has(r"^[fFgh]\b(?!\()", names[0])
        return [replace(clause, says=None) if unclear else clause]
    if has(SOMEWHERE, text[clause.at :]):
        return unread
    return bounds + unread * (first.relation == ">")


def members(clause: Clause, topic: Topic) -> list[Clause]:
    r"""`f \in F` as the properties of the class `F`, if the paper has listed them."""
    first = clause.chain[0] if len(clause.chain) == 1 else None
    if not first or first.displayed or first.relation != r"\in":
        return [clause]
    return [
        replace(clause, says=says and Phrase(says.name, (f, *says.arguments[1:])), subject=f)
        for f in names_in([first], topic)
        for says in topic.classes.get(first.right) or _usual_class(first.right)
    ] or [clause]


def _usual_class(latex: str) -> list[Phrase | None]:
    name = re.sub(r"\\math(cal|scr)|[{}\s]|\(\\mathbb.*\)$", "", latex)
    name = re.sub(r"^(\w)(_[^^]+)\^1,1$", r"\1^1,1\2", name)
    for written, names in CLASSES.items():
        if found := re.fullmatch(written, name):
            constants = {"smooth": "L", "strongly convex": "mu"}
            return [phrase(n, "f", *[found[constants[n]]] if n in constants else ()) for n in names]
    return []
