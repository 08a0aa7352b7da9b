"""What a formula is stated for: "for all $x, y$", "for $k \\ge 1$", in words or beside it."""

from __future__ import annotations

import re
from collections.abc import Collection
from dataclasses import dataclass, field, replace

from sgaproof.papers.document import Formula, Place
from sgaproof.papers.prose import symbols as sy
from sgaproof.papers.prose.wording import Line, has, pattern

EVERY = r"(?:all|every|any|each|arbitrary|an arbitrary)"
NOUNS = (
    r"(?:(?:two|pairs? of|fixed|given|the|real|random|nonnegative|integers?|points?|vectors?"
    r"|matri(?:x|ces)|rounds?|iterations?|steps?|times?|ind(?:ex|ices)|workers?|clients?|nodes?"
    r"|machines?|devices?|agents?|components?|epochs?|numbers?|scalars?|samples?|realizations?"
    r"|comparators?|coordinates?) )*"
)
ITEM = rf"{NOUNS}§(?: (?:in|to) (?:the (?:\w+ ){{1,2}})?§)?"
QUANTIFIER = (
    rf"(?:\b(?:for|at|in|on|fix|given|and)(?: almost)? {EVERY} |\bfor ?all |\bfor (?:an? )?"
    rf"|\bfix (?:an? )?|\b(?:at|in) (?=round|iteration|step|time)"
    rf"|(?<=⟧, ){EVERY} (?={ITEM}(?:,|,? and {EVERY}) )){ITEM}"
    rf"(?:(?:,? and|,)(?: for)?(?: {EVERY})? {ITEM})*(?: (?:with|such that|satisfying) §(?=[,.:]"
    rf"|$| we | it ))?"
)
SUBGRADIENTS = (
    rf"\b(?:for )?{EVERY} subgradients? (§) of (§)(?: at (?:(?:a|any|every|each) point )?(?:(of"
    rf"|in) )?(§))?"
)
INDUCTIVE = r"\b(?:assume|suppose)(?: \w+)? that,? (for some (?:\w+ )?(§))"
SUMMING = r"\b(sum|summ\w+|add|adding|averag\w+|telescop\w+|unroll\w*|iterating)\b[^,.;:]*$"
# What restricts a formula in a way that no term can say.
CHANCE = r"with (high |positive |constant )?probability(?! (one|1)\b)|w\.h\.p|w\.p\.(?! ?1)"
HEDGE = (
    r"(for|when|if) (all )?(\w+ )?(sufficiently (large|small)|(§ )?(is )?(large|small) enough)"
    r"|for (large|small|big) §|§,? (unless|except|until)\b|infinitely (many|often)|at least one"
    r"|eventually|on the event|up to .{0,8}(constant|log|higher)"
    r"|\b(ignor|neglect)ing \S*order|to (first|leading) order"
    r"|\b(at|for) the (best|minimi[sz]ing) (index|iterat\w+)"
)
# What weakens a formula that it stands next to, unless that has a mean or a limit of its own.
ON_AVERAGE = (
    r"\b(on average|in (expectation|mean|the (mean|limit))|asymptotically|most of the time"
    r"|for most \S+)"
)
# What confines an assumption to points that no formula describes.
CONFINED = (
    r"\b(in|on|within|over|inside) (an?|the|some|any|every) (\w+ )?(ball|neighbou?rhood|region"
    r"|(sub-?)?level set|(feasible|constraint|bounded|compact) set)\b(?! §)"
    r"|\b(all|every|any) feasible|§ (near|close to|around)\b|\balong the (iterates|trajectory)"
)
BALL = r"(?:\w ?: ?)?((?:\\\||\\lVert) ?([u-z])(?![\w^(]).*)"  # as in "for all |x| < R"
HARMLESS = r"\b(a\.s|almost surely|with probability (one|1)|and|all|holds?|resp\w*)\b|[\W_]"


@dataclass
class Quantifier:
    names: tuple[str, ...]
    conditions: tuple[Formula, ...] = ()
    start: int = 0
    end: int = 0
    keys: set[str] = field(init=False)

    def __post_init__(self) -> None:
        self.keys = sy.keys(*self.names)


def unreadable(words: str, place: Place) -> Formula:
    """A condition that keeps its statement from being read."""
    return Formula(words, "", "", place, False)


def apart(formula: Formula) -> list[Formula]:
    r"""`L, \mu > 0` as two formulas."""
    lefts = sy.listed(formula.left)
    rights = sy.listed(formula.right) if formula.relation in sy.ORDERS else [formula.right]
    many = lefts if len(lefts) > 1 else rights
    if len(many) < 2 or formula.displayed or not formula.relation or not all(map(sy.lone, many)):
        return [formula]
    return [replace(formula, left=a, right=b, previous=None) for a in lefts for b in rights]


def ranging(
    chain: list[Formula], indices: Collection[str], every: bool = True
) -> Quantifier | None:
    """The names that a chain lets range. A bound on a parameter lets none."""
    pair = re.fullmatch(r"\\\{(.*)\\\}|\((.*)\)", chain[0].left)
    if pair and pair[2] and len(names := sy.listed(pair[2])) == 2 and all(map(sy.lone, names)):
        square = re.fullmatch(r"(?:\((.*)\)|([^^ ]+))\^(?:2|\{2\})", chain[0].right)
        if square and chain[0].relation == r"\in" and "times" not in square[0]:
            chain = [replace(chain[0], left=pair[2], right=square[1] or square[2]), *chain[1:]]
        elif every and not chain[0].relation:
            chain = [replace(chain[0], left=pair[2])]
    if pair and len(spaces := set(chain[0].right.replace(" ", "").split(r"\times"))) == 1:
        within = pair[1] or r"\times" in chain[0].right  # as in "for all (x, y) in X times X"
        chain = (
            [Formula(pair[1] or pair[2], r"\in", min(spaces), chain[0].place, False)]
            if within and chain[0].relation
            else chain
        )
    first = chain[0]
    if first.previous or (first.displayed and not every):
        return None
    sides = [first.left, *(f.right for f in chain if f.relation in sy.ORDERS)]
    parts = [part for side in sides for part in sy.listed(side) if sy.lone(part)]
    conditions = tuple(
        g for f in chain if f.relation for g in apart(f) if not sy.DOTS.match(g.left)
    )
    if counters := [part for part in parts if part in indices and sy.is_bound(chain)]:
        return Quantifier(tuple(dict.fromkeys(counters)), conditions)
    names = sy.listed(first.left)
    if not all(sy.lone(name) for name in names) or (sy.is_type(first) and not first.relation):
        return None
    if first.relation in ("", r"\in", r"\ne") and len(chain) == 1:
        interval = re.match(r"[(\[\]]|\\mathbb\s*\{?[NZ]|\\mathbb\s*\{?R\}?_", first.right)
        fixed = any("^" in s.name for name in names for s in sy.symbols(name))
        fixed = fixed or bool(
            re.match(r"(\\mathcal\{)?C\}?\^", first.right)
        )  # a class of functions
        if not interval and not fixed and (every or first.relation):
            return Quantifier(tuple(names), conditions)
    return None


def in_words(line: Line, indices: Collection[str], kind: str) -> list[Quantifier]:
    """Those of a sentence. One with no names is the range of a sum, and binds nothing."""
    found = [_subgradients(line, match) for match in pattern(SUBGRADIENTS).finditer(line.text)]
    for match in pattern(QUANTIFIER).finditer(line.text):
        found += _listed(line, match, indices, kind)
    for at, chain in line.marks():
        if not any(q.start <= at < q.end for q in found) and _counts(line, at, chain, kind):
            counter = ranging(chain, indices)
            if counter and set(counter.names) <= set(indices):
                found.append(replace(counter, start=at, end=line.text.index("⟧", at) + 1))
    for said in pattern(INDUCTIVE).finditer(line.text) if kind == "proof" else ():
        counter = ranging(line.chain(said[2]), indices)
        if counter and set(counter.names) <= set(indices):
            found.append(replace(counter, start=said.start(1), end=said.end(1)))
    summed = [q for q in found if has(SUMMING, line.text[max(0, q.start - 80) : q.start])]
    return [replace(q, names=()) if q in summed else q for q in found]


def _subgradients(line: Line, match: re.Match[str]) -> Quantifier:
    g, f = line.chain(match[1])[0].left, line.chain(match[2])[0].left
    at = line.chain(match[4])[0] if match[4] else None
    point = at.left if at and not match[3] else "u"
    where = [rf"{point} \in {at.left}"] if at and match[3] else []
    where += [sy.latex_of([at])] if at and at.relation else []
    conditions = [
        sy.relations(c, line.place)[0] for c in (*where, rf"{g} \in \partial {f}({point})")
    ]
    return Quantifier((point, g), tuple(conditions), *match.span())


def _listed(
    line: Line, match: re.Match[str], indices: Collection[str], kind: str
) -> list[Quantifier]:
    """In an assumption, "for all $c > 0$" is one too. Elsewhere it is a hypothesis on $c$."""
    found: list[Quantifier] = []
    if has("^fix", match[0]) and has("such that|satisfying", line.text[match.start() :]):
        return []
    if has(f"^{EVERY} ", match[0]) and not has(r"\bfor [^.;:]*$", line.text[: match.start()]):
        return []  # it goes on with no list, as it does in "for some c > 0, all x and all y"
    every = has(EVERY + "|forall|fix", match[0])
    start = match.start() + len("fix ") * has("^fix", match[0])  # the verb is also a cue
    for at, chain in line.marks(*match.span()):
        before, end = line.text[max(0, at - 30) : at], line.text.index("⟧", at) + 1
        last = found[-1] if found else None
        if last and has(r"⟧ (in|to) (the (\w+ ){1,2})?$", before):
            low = [rf"{f.right}, \dots, " for f in last.conditions[-1:]]
            sign = "=" if low else r"\in"
            bound = Formula(last.names[-1], sign, "".join(low) + chain[0].left, line.place, False)
            last.conditions, last.end = (bound,), end
        elif last and has(r"(with|that|satisfying) $", before):
            if not last.keys & sy.keys(sy.latex_of(chain)):
                break
            last.conditions, last.end = (*last.conditions, *chain), end
        elif last and (
            chain[0].displayed or not (sy.is_bound(chain) or chain[0].relation == r"\in")
        ):
            break
        elif every and not last and (ball := re.fullmatch(BALL, chain[0].left)):
            conditions = (replace(chain[0], left=ball[1]), *chain[1:])
            found.append(Quantifier((ball[2],), conditions, start, end))
        elif quantifier := ranging(chain, indices, every) or (
            kind in ("assumption", "definition") and every and not last and _parameter(chain)
        ):
            sizes = [name for name in quantifier.names if sy.GREEK.match(name) and name != r"\xi"]
            if not (kind == "theorem" and sizes and not chain[0].relation):  # "for any step size"
                found.append(replace(quantifier, start=start, end=end))
        start = end
    return found


def _counts(line: Line, at: int, chain: list[Formula], kind: str) -> bool:
    r"""Whether it may be a range with no "for", as in "let $k \ge 1$" or "$i = 1, \dots, n$"."""
    before, first = line.text[max(0, at - 80) : at], chain[0]
    if has(r"numbered|indexed|\bsome (\w+ )?$", before) or len(sy.latex_of(chain)) > 60:
        return False
    if first.relation == r"\in":
        return not has(r"random|uniform|sampl|draw|pick|choos", line.text)
    if first.relation in sy.ORDERS:
        return (kind != "proof" and not first.displayed) or has(r"\blet $", before)
    return first.relation == "=" and bool(sy.DOTS.search(first.right) or has(SUMMING, before))


def on_set(line: Line, at: int) -> list[Quantifier]:
    """The points of the formula at an offset range over a set, in "... on $C$"."""
    said = pattern(r"(§)(?: holds)? (?:on|over|throughout) (?:all of |the \w+ )?(§)").match(
        line.text, at
    )
    if not said:
        return []
    chain, over = line.chain(said[1]), line.chain(said[2])[0]
    if sy.named(chain[0]):
        return []
    within = over.right if over.relation == r"\in" else over.left
    points = [key for key in sorted(sy.keys(sy.latex_of(chain))) if key.split()[-1] in "uvwxyz"]
    conditions = [Formula(point, r"\in", within, line.place, False) for point in points]
    return [Quantifier(tuple(points), tuple(conditions))]


def _parameter(chain: list[Formula]) -> Quantifier | None:
    side = chain[0].left if sy.symbols(chain[0].left) else chain[0].right
    names = tuple(sy.listed(side))
    conditions = tuple(g for f in chain for g in apart(f))
    return Quantifier(names, conditions) if all(map(sy.lone, names)) else None


def beside(formula: Formula, indices: Collection[str]) -> list[Quantifier]:
    """What stands beside a formula. A part that is not understood is an unreadable condition."""
    if not formula.beside:
        return []
    text = re.sub(r"\\q?quad\b|;", " , ", formula.beside.strip(" ,.;"))
    if text.startswith("(") and len(sy.split(text, (" ", *sy.RELATIONS))) == 1:
        text = text[1:-1]
    found: list[Quantifier] = []
    parts = re.split(r"\\(?:text\w*|mbox)\s*\{([^{}]*)\}|\\forall\b", text)
    for words, latex in zip([None, *parts[1::2]], parts[::2], strict=True):
        stray = pattern(rf"\b(for|{EVERY}|where|if|with|when\w*)\b|{HARMLESS}").sub("", words or "")
        if stray and not pattern(NOUNS).fullmatch(stray + " "):
            return [Quantifier((), (unreadable(formula.beside, formula.place),))]
        for piece in _pieces(latex):
            chain = sy.relations(piece, formula.place)
            found.append(ranging(chain, indices) or _parameter(chain) or Quantifier((), (*chain,)))
    return found


def _pieces(latex: str) -> list[str]:
    r"""`x, y \in C, k = 0, 1, \dots` as its two conditions."""
    pieces: list[str] = []
    for part in sy.listed(re.sub(r"\\[,;:! ]", " ", latex).strip(" ,.:")):
        related = [len(sy.split(p, tuple(sy.RELATIONS))) > 1 for p in (*pieces[-1:], part)]
        counts = not related[-1] and bool(pieces) and re.search(r"=\s*\w", pieces[-1])
        if pieces and (not related[0] or counts):
            pieces[-1] += f", {part}"
        else:
            pieces.append(part)
    return pieces


def binding(
    at: int, keys: set[str], quantifiers: list[Quantifier], leading: bool
) -> list[Quantifier]:
    """Those that bear on a formula at an offset. Of two for one name, that on its proper side."""
    ranked = sorted(quantifiers, key=lambda q: ((q.start < at) != leading, abs(q.start - at)))
    chosen: list[Quantifier] = []
    wanted = set(keys)
    for _ in range(2):  # a condition may bring in a further name
        for quantifier in ranked:
            if quantifier.keys & wanted and not any(quantifier.keys <= q.keys for q in chosen):
                chosen.append(quantifier)
                wanted |= sy.keys(*(f.right for f in quantifier.conditions))
    return sorted(chosen, key=lambda q: q.start)
