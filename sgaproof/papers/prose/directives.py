"""Sentences that put earlier assumptions in force, or set them aside."""

from __future__ import annotations

from sgaproof.papers.document import Formula, Region
from sgaproof.papers.prose import symbols as sy
from sgaproof.papers.prose.clauses import SECTION, Parse
from sgaproof.papers.prose.ledger import Ledger
from sgaproof.papers.prose.moods import HYPOTHETICAL, mood_at
from sgaproof.papers.prose.phrases import phrase
from sgaproof.papers.prose.references import GONE, Mention, drops
from sgaproof.papers.prose.scope import Given, Scope
from sgaproof.papers.prose.subjects import Topic, names_in
from sgaproof.papers.prose.terms import assumed
from sgaproof.papers.prose.wording import has, pattern
from sgaproof.papers.statements import Phrase, Statement

# Each property as a noun, and its opposite.
PROPERTIES = {
    "strongly convex": ("strong convexity", "non-?strongly[- ]convex"),
    "convex": ("(?<!strong )convexity", "non-?convex"),
    "smooth": ("(?<!expected )smoothness", "non-?smooth"),
    "differentiable": ("differentiability", "non-?differentiable"),
    "unbiased": ("unbiasedness", "biased"),
    "strongly monotone": ("strong monotonicity", ""),
    "monotone": ("(?<!strong )monotonicity", "non-?monotone"),
    "bounded gradients": ("bounded (sub)?gradients?", ""),
    "bounded variance": ("bounded variance", ""),
}
TURNING = (
    r"\bwe (\w+ )?(turn|return|move|allow|consider|study|treat|analy[sz]e)\b(?:(?!\b(and"
    r"|or)\b)[^.;])*"
)
SAID_OF = r"(?:(§) (?:is|are|be)\b(?:(?!§ (?:is|are|be))[^.;])*?|^for )"
MERELY = r"\b(merely|only|just) convex|\bonly (assume|that) .{0,20}(?<!strongly )convex"
CONVEX_CASE = r"^(the )?(general(ly)? |smooth )?convex (case|setting|functions|objectives|problems)"
PREMISES = r"\b(assumptions?|conditions?|hypothes[ei]s|setting|set-?up|notation|parameters)\b"
HOLDS = r"\b(hold|satisf|suppos|assum|under|sense|as in|according)"
# After "from now on c = 0", such words may give the symbol back its freedom.
FREES = r"\b(general|arbitrary|no longer|return\w* to|allow\w*|(drop|lift|relax|remov)\w*)\b"
OR = r"[⟫\d]\)?,? or (\w+ )?\(?$"
BUT = r"\b(but|except|instead|now|replac\w+)\b"
EXTRA = r"(momentum|inertia|clipping|weight decay|restarts?|projections?|extrapolation)\b"
# Words that change a method, with no formula for the change.
ALTERED = (
    r"\b(gradients?|steps?|iterates?|updates?)\b[^.;⟦]{0,30}\b(is|are) (\w+ )?(replaced by|clipped"
    r"|normali[sz]ed|truncated|rounded|quanti[sz]ed|delayed|perturbed)\b(?! §\W*$)"
    r"|\b(projected|clipped|accelerated|proximal|noisy|inexact|normali[sz]ed|restarted|momentum"
    r"|delayed|stochastic) (variant|version) of (the|this|our) (method|algorithm|scheme|iteration)"
    r"|\bwe (now |also )?add (an? )?(momentum|noise|clipping|weight decay|restarts)\b"
    r"|(\bwe now|\bnow,? we|\bin this (sub)?section,? we) ((incorporate|introduce|include|inject"
    rf"|add) (\w+ ){{0,2}}{EXTRA}|(replace|clip|normali[sz]e) (the|each) (\w+ )?"
    r"(gradient|step|update)s?\b(?![- ]size))"
    r"|\bwe (now )?(modify|augment|alter) (the|this|our) (method|algorithm|scheme|iteration|update)"
    rf"|\bthe same (method|algorithm|scheme|iteration),? (but )?with (\w+ ){{0,2}}{EXTRA}"
    rf"|\b(each|every) (\w+ )?(step|update) is (now )?followed by (\w+ ){{0,2}}{EXTRA}"
)
MADE = (
    r"\bwe\b[^.;]*\b(?:step|project|clip|averag|normali[sz])[^.;]* to (?:get|obtain|form|produce)"
    r" (?:the (?:\w+ ){1,2})?(§)|(§) is (?:now|instead) (?:obtained|computed|found|formed)"
)
# Only some of an assumption is meant, and no number tells what.
PARTLY = r"\b(parts?|items?|half|conditions?|inequality|bound|some|one) (of|in) (\w+ )?\(?$"
ALL_OF = r"\b(the|all|both) (conditions|parts|items) (of|in) (\w+ )?\(?$"
EXCEPTED = r"^\)?( holds?)?,? \(?(except|save|apart from|but for|other than)\b(?![^,.;]*⟪)"
ALONE = r"\b(only|just|merely) (\w+ ){0,2}\(?⟪|⟫\)? (only|alone|is all)\b(?! (in|for|when|where))"


def direct(ledger: Ledger, parse: Parse, scope: Scope, kind: str) -> list[Given]:
    """Sets aside what the sentence gives up, and returns what it invokes."""
    text, invoked, dropped = parse.line.text, list[Given](), list[Given]()
    for mention in ledger.layout.references.directives(parse, kind):
        givens = ledger.givens_of(ledger.stated(mention.target))
        if mention.dropped:
            scope.drop(*givens)
            dropped += givens
        elif mention.only:
            scope.remove(*givens)
            ledger.reserved[mention.section] += givens
            for given in givens:
                given.reach = SECTION
        else:
            meant = _meant(ledger, mention, parse)
            either = has(r"^\)?,? or\b", text[mention.end :]) or has(OR, text[: mention.at])
            partly = has(PARTLY, text[: mention.at]) and not has(ALL_OF, text[: mention.at])
            partly = partly or has(EXCEPTED, text[mention.end :])
            whole = getattr(mention.target, "kind", "") == "assumption"
            either = either or (partly and whole and sum(g.restricts for g in meant) > 1)
            # "As in Theorem 1, but with c < 2" may replace what that says of c.
            varied = parse.keys if has(BUT, text[mention.end :]) else set()
            unsure = [g for g in meant if either or (g.limits | {g.defines}) & varied]
            unsure = [g for g in unsure if either or g.limits or g.choice]
            scope.remove(*unsure)
            scope.doubt(*unsure)
            scope.explicit = scope.explicit or (either and whole)  # so citing it adds nothing
            invoked += [given for given in meant if given not in unsure]
    invoked = [given for given in invoked if given not in dropped]
    if kind == "theorem" and _dangles(ledger, parse):
        invoked.append(ledger.unread(parse))
    if has(ALONE, text) and (named := {g for g in invoked if ledger.is_numbered(g)}):
        scope.drop(
            *[g for g in scope.givens if ledger.is_numbered(g) and g.restricts and g not in named]
        )
    if kind in ("text", "theorem") and has(FREES, text):
        values = (
            g for g in scope.givens if g.defines in parse.keys and g.statement.role != "update"
        )
        freed = [g for g in values if g.choice or (len(g.keys) == 1 and "_" not in g.defines)]
        scope.remove(*freed)
        scope.doubt(*freed)
    decides = parse.reach or has(r"\b(we|now|here|assume|let|no longer)\b", text)
    if kind == "theorem" or (kind in ("text", "assumption") and decides and parse.aside):
        _give_up(ledger, parse, scope)
    return invoked


def alters(parse: Parse) -> bool:
    """Whether words change the method, or tell how the next iterate comes about."""
    made = (parse.line.chain(m[1] or m[2])[0] for m in pattern(MADE).finditer(parse.line.text))
    is_next = any(not f.relation and sy.lone(f.left) and has(r"\+ ?1", f.left) for f in made)
    # With no new sequence and no "now", they only describe the method that there is.
    stages = (sy.named(clause.chain[0]) for clause in parse.clauses if clause.chain)
    is_new = any(s and s.indices and not sy.GREEK.match(s.name) for s in stages)
    is_new = is_new or has(r"\b(now|instead)\b", parse.line.text)
    return (is_next and is_new) or has(ALTERED, parse.line.text)


def unsettle(ledger: Ledger, parse: Parse, scope: Scope) -> None:
    """Words have changed the method, so its formulas are no longer known to hold."""
    earlier = (each["="] for each in ledger.memory.latest.values() if "=" in each)
    held = dict.fromkeys([*scope.givens, *earlier])  # one of an earlier section would come back
    steps = [given for given in held if given.statement.role == "update"]
    scope.drop(*steps)
    for step in steps:
        lost = ledger.unread(parse, *sy.pieces(step.statement))
        lost.statement.role = "update"
        scope.add(lost)


def _dangles(ledger: Ledger, parse: Parse) -> bool:
    """Whether it assumes something by a label or a number that the paper does not have."""
    ends = {mention.end for mention in ledger.layout.references.within(parse.line.text)}
    written = pattern(
        r"⟪[^⟫]*⟫|(?<=s of )\[cite\]|\(\d+(\.\d+)*\)|\bassumptions? \d+(\.\d+)*"
    ).finditer(parse.line.text)
    lost = (match.start() for match in written if match.end() not in ends)
    return any(mood_at(parse.moods, at).mood in HYPOTHETICAL for at in lost)


def _give_up(ledger: Ledger, parse: Parse, scope: Scope) -> None:
    text = parse.line.text
    for name, subject in parse.denied:
        scope.deny(name, subject)
    for name, (noun, opposite) in PROPERTIES.items():
        nouns = pattern(rf"\b{noun}").finditer(text)
        gone = any(drops(text, m.start()) or has(GONE, text[m.end() :]) for m in nouns)
        if gone or (
            opposite and "⟦" not in text.split(":")[0] and has(rf"{TURNING}\b{opposite}", text)
        ):
            _deny(ledger, scope, name)
    for name, (_, opposite) in PROPERTIES.items():
        words = rf"{SAID_OF}(?<!or )\b(?:{opposite})\b(?! and| or)"
        if said := pattern(words).search(text) if opposite else None:
            scope.deny(name, names_in(parse.line.chain(said[1]), Topic())[0] if said[1] else "")
    if has(r"\bsmoothness (alone|only)|\b(only|just) smoothness", text):
        scope.deny("convex", "")
    if has(MERELY, text):
        _deny(ledger, scope, "strongly convex")


def entitle(ledger: Ledger, section: Region, scope: Scope, used: set[str]) -> None:
    """Sets aside what a title such as "The nonconvex case" gives up."""
    for name, (noun, opposite) in PROPERTIES.items():
        words = rf"\b(beyond|without) {noun}" + rf"|\b{opposite}" * bool(opposite)
        if has(words, section.title) and not has(r"\b(and|or|vs)\b", section.title):
            _deny(ledger, scope, name)
    strong = [given for given in scope.givens if given.sort == "strongly convex"]
    if has(CONVEX_CASE, section.title) and not any(given.constants & used for given in strong):
        _deny(ledger, scope, "strongly convex")


def _deny(ledger: Ledger, scope: Scope, name: str) -> None:
    """A function that is no longer strongly convex is still convex."""
    strong = [g.statement for g in scope.givens if g.sort == name == "strongly convex"]
    scope.deny(name, "")
    for said in strong:
        f = sy.pieces(said)[0].split("(")[0]
        weaker = Statement(said.place, said.region, "assumption", phrase("convex", f), said.words)
        weaker.for_all = said.for_all if isinstance(said.says, Phrase) else ()
        given = ledger.enrol(weaker)
        scope.add(*[given] * (not scope.bars(given)))


def _meant(ledger: Ledger, mention: Mention, parse: Parse) -> list[Given]:
    """What a reference puts in force."""
    target, text, layout = mention.target, parse.line.text, ledger.layout
    kind = target.kind if isinstance(target, Region) else "formula"
    found = ledger.stated(target)
    if isinstance(target, Region) and kind in ("theorem", "section"):
        lead = rf"({PREMISES}|\bas|\bsame)[^,.]{{0,30}}\b(of|in|from|as) (\w+ )?$"
        if not has(lead, text[: mention.at]):
            return []
        if kind == "theorem":
            return ledger.hypotheses.get(target) or [ledger.unread(parse)] * (not found)
        read = (ledger.taken[p] for p in layout.within(target) if p in ledger.taken)
        found = [statement for taken in read for statement in taken.statements]
        found = [s for s in found if layout.kinds[s.region] in ("text", "assumption")]
    if not found:  # it is stated only later
        return [ledger.unread(parse)] if kind in ("formula", "assumption", "algorithm") else []
    if givens := ledger.givens_of(found):
        whole = givens[0].statement.role == "update"
        mates = [g for g in givens[0].company if whole or g.declares or g.name]
        return givens + mates * (kind == "formula")
    worded = any(isinstance(clause.says, Phrase) for clause in parse.clauses)
    if has(HOLDS, text) and (kind == "formula" or (kind == "definition" and not worded)):
        return [ledger.enrol(assumed(s)) for s in found if isinstance(s.says, Formula)]
    return []
