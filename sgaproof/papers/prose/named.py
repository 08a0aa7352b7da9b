"""Methods and conditions that a result only names, written out in its own letters.

Each is a guess, so it is doubtful: a step that needs it is `conditional`.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from sgaproof.papers.prose import symbols as sy
from sgaproof.papers.prose.clauses import Parse
from sgaproof.papers.prose.scope import Scope
from sgaproof.papers.prose.wording import has, pattern
from sgaproof.papers.statements import Role

NEXT = (
    r"(?P<x>(?:\\(?:boldsymbol|mathbf)\{)?(?:[xw]|\\theta)\}?)(?P<script>[_^])\{(?P<open>\()?"
    r"(?P<k>[kt]) ?\+ ?1\)?\}"
)
STEP = r"\\(?:alpha|gamma|eta)(?![a-z])(?:_(?:[kt]|\{[kt]\}))?"
ESTIMATE = (
    r"(?<![a-z\\])g[_^](?:[kt]|\{[kt]\})|\\nabla ?[fF](?:_\{i_\{?[kt]\}?\}\((?P<at>[^(),;]*)\)"
    r"|\((?P<point>[^(),;]*)[,;][^()]*\))"
)
DESCENT = r"\b(gradient (descent|method)|GD)\b"
VARIANT = (
    r"\b(stochastic|project\w+|accelerat\w+|prox\w*|coordinate|online|conditional|mirror|momentum"
    r"|heavy|fast|conjugate|normali[sz]ed|precondition\w+|inexact|noisy|delay\w*)\b"
)
COSTS = ("smooth", "strongly convex", "convex", "differentiable", "PL")
CONSTANT = r"(?: condition| property)?(?: holds?)? with (?:\w+ ){0,2}(§)"


class Guess(NamedTuple):
    role: Role
    latex: str


def guesses(parses: list[Parse], scope: Scope) -> Iterator[Guess]:
    costs = {sy.pieces(g.statement)[0] for g in scope.givens if g.name in COSTS} or {"f"}
    costs = {name for name in costs if re.fullmatch(r"\\?[a-zA-Z]+", name)}
    f = costs.pop() if len(costs) == 1 else ""
    words = " ".join(f"{parse.sentence.region.title} {parse.line.text}" for parse in parses)
    if not f or not has(r"gradient|\bS?GD\b|growth|interpolat", words):
        return
    steps = [" ".join(sy.pieces(g.statement)) for g in scope.givens if g.statement.role == "update"]
    latex = " ".join([*steps, *(sy.latex_of(c) for parse in parses for c in parse.line.chains)])
    if not (after := re.search(NEXT, latex)):
        return
    now = re.sub(r" ?\+ ?1", "", after[0])
    step, estimate = re.search(STEP, latex), re.search(ESTIMATE, latex)
    gradient = rf"\nabla {f}({now})"
    is_plain = has(DESCENT, words) and not has(VARIANT, words) and r"\mathbb{E" not in latex
    if not steps and step and is_plain and not estimate:
        yield Guess("update", f"{after[0]} = {now} - {step[0]} {gradient}")
    if not estimate:
        return
    g = estimate[0]
    if not steps and step and has(r"\bSGD\b|subgradient (method|descent)", words):
        yield Guess("update", f"{after[0]} = {now} - {step[0]} {g}")
    others = (given for given in scope.givens if given.statement.role != "update")
    if g[0] == "g" and not any("g_" in given.keys for given in others):
        if is_plain:
            yield Guess("definition", f"{g} = {gradient}")
        elif has("subgradient", words) and r"\mathbb{E" not in latex:
            yield Guess("definition", rf"{g} \in \partial {f}({now})")
    yield from _growth(parses, latex, estimate, f, now)


def _growth(
    parses: list[Parse], latex: str, estimate: re.Match[str], f: str, now: str
) -> Iterator[Guess]:
    moment = rf"\mathbb{{E}}[\|{estimate[0]}\|^2] \le"
    star = re.search(re.escape(re.split("[_^]", now)[0]) + r"[_^]\{?(\*|\\star|\\ast)\}?", latex)
    point = estimate["at"] or estimate["point"]
    for line in (parse.line for parse in parses):
        if said := pattern(f"strong growth{CONSTANT}").search(line.text):
            rho = line.chain(said[1])[0].left
            yield Guess("assumption", rf"{moment} {rho} \|\nabla {f}({now})\|^2")
        if star and (said := pattern(f"weak growth{CONSTANT}").search(line.text)):
            rho = line.chain(said[1])[0].left
            yield Guess("assumption", f"{moment} 2 {rho} L ({f}({now}) - {f}({star[0]}))")
        if star and point and has(r"(?<!without )\binterpolation\b", line.text):
            yield Guess("assumption", f"{estimate[0].replace(point, star[0], 1)} = 0")
