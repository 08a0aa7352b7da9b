"""From a sentence to its clauses, each with its mood and what it is stated for."""

from __future__ import annotations

from dataclasses import replace

from sgaproof.papers.document import Formula, Sentence
from sgaproof.papers.prose import quantifiers as qu
from sgaproof.papers.prose import stock
from sgaproof.papers.prose import symbols as sy
from sgaproof.papers.prose.binding import SOMETIMES, bind
from sgaproof.papers.prose.clauses import HEADS, Clause, Parse
from sgaproof.papers.prose.declarations import (
    braces,
    members,
    notation,
    numbering,
    problem,
    signs,
    toss,
)
from sgaproof.papers.prose.idioms import Found
from sgaproof.papers.prose.moods import HYPOTHETICAL, Mood, Stretch, mood_at, stretches
from sgaproof.papers.prose.phrases import NAMINGS
from sgaproof.papers.prose.subjects import Topic, names_in
from sgaproof.papers.prose.wording import Line, has, line_of, pattern
from sgaproof.papers.statements import Phrase

IN_WORDS = (
    r"\b((is|are) (at most|at least|bounded|no \w+ than|less than|equal to|of (the )?order|unique"
    r"|unbounded)|converges?|diverges?|tends? to|complexity|suffices?|terminates?|(de|in)creases?"
    r"|(requires?|needs?) .{0,12}§)"
)
FURTHER = r"⟧, and (the|it|they) [^⟦]*\b(is|are) [^⟦]*\b(if|when\w*|provided) $"
AND_THEN = r"(;|\band)( we have| moreover,?| also)? $"  # so the formula is a further conclusion
# A further conclusion, which no formula after it spells out.
BESIDES = (
    r"\b(with equality|equality (holds|is|if|only)|the same (\w+ )?(holds?|is true|applies)"
    r"|(also|still) (holds?|true|valid)|(remains?|stays?) (true|valid)|the converse|vice versa"
    r"|(is|are) (tight|sharp|strict|unimprovable)|(cannot|can not) be improved|(and )?likewise for"
    r"|and similarly for)\b"
)
SETTING = (
    r"\b(this (sub)?section|throughout|is|are|has|have|holds?|consider\w*|minimi[sz]\w+|study"
    r"|splits?|(oracle|worker|client) (returns|provides|outputs|computes)|solve|reveals?"
    r"|receives?|observes?|sees|suffers|incurs|work with|focus on)\b"
)
ROUND = r"\b(adversary|environment|nature|opponent) (then )?\w+s( with)? [\w⟦⟧, -]*$"
TALK = (
    r"\b(rates?(?<!learning rate)|converg\w+|known|later|next section|many|some problems|even"
    r"|often)\b"
)
GENERAL = r"^(an?|any|every) ([\w⟦⟧-]+,? ){0,4}functions?\b[^.]*\b(satisf|obey|has\b)"
# A value that is only mentioned.
EXAMPLE = (
    r"\b(e\.g\.|for (example|instance)|such as|say|allow\w*|possibly|including),? (\w+ ){0,2}$"
)
SPECIAL = (
    r"^§,? (corresponds|recovers|reduces|gives back|(is|being) (also )?(allowed|included|possible))"
)
# "The case c = 0 is ..." and "for c = 0 this is called ..." speak of a case, and assume none.
A_CASE = (
    r"(^\W*|[;:(] ?|\b(and|while|that|whereas) )the ([\w-]+ ){0,2}(case|regime|situation)s?"
    r"( of| where| when| in which| with)? (§,? (and |or )?)*$"
)
CALLED = (
    r"^§(,? and §)?,? ((this|it|that|the)( [\w-]+){0,2} |\(?⟪\d+⟫\)? )?((is|are) (\w+ )?(called"
    r"|known as|termed|referred to)|reduces to|recovers|corresponds to)\b"
    r"|^§(,? and §)?,? ((this|it) (is|becomes) (\w+ )?(the|an?)|we (recover|speak of|call))\b"
)
DOMAIN = r"\$[fF] ?(:|\\colon) ?(?P<set>[^$]*?) ?\\(to|rightarrow)"
PARTED = r"[⟧⟫)#], (?!.*\b(and|or|where|with|that|which|i\.e|let|given by|defin\w+)\b)[^,⟦]*$"
# Each holds in one variable. Said of the whole function, they would contradict each other.
SADDLE = r"\b(convex|concave) (in|with respect to) .*\b(?!\1)(convex|concave) (in|with respect to) "
PROXIMAL = r"prox|proj|^\\Pi(?![a-z])"
SEEKING = r"^we .*(seek|want|wish|aim)|goal|^to find"
MEANS = r"\b(by|via|using|means of|(iteration|recursion|update|step|rule|scheme|method)s?):? $"
QUALIFYING = r"\b(where|with|if|when\w*|provided|assum\w+|suppos\w+|let|for|under|as long)\b"
LONGEST = 2000  # signs in a sentence whose words are still read
VAGUE = (r"\approx", r"\ll", r"\gg", r"\simeq", r"\propto")


def parse(sentence: Sentence, kind: str, topic: Topic, opening: Mood = "plain") -> Parse:
    line = line_of(sentence)
    if len(line.text) > LONGEST:
        return _unparsed(sentence, line, topic)
    if kind != "proof" and "probability" in line.text:
        toss(line)
    ranges = qu.in_words(line, topic.indices, kind)
    text = line.text
    for quantifier in ranges:  # so that no cue is seen in them
        start, end = quantifier.start, quantifier.end
        text = text[:start] + "#" * (end - start) + text[end:]
    moods = stretches(text, kind, opening)
    clauses = [
        Clause(at, chain, "notion", ranging=True)
        if text[at] == "#"
        else Clause(at, chain, *mood_at(moods, at)[1:])
        for at, chain in line.marks()
        if chain[0].displayed or sy.is_type(chain[0]) or (chain[0].left and chain[0].right)
    ]
    if kind == "text":
        clauses += [*problem(line, clauses, topic), *numbering(line, clauses)]
    if kind == "theorem" and (domain := pattern(DOMAIN).search(line.spelled())):
        topic.over = "" if "mathbb" in domain["set"] else domain["set"]
    clauses += braces(clauses, kind)
    topic.note_step([clause.chain[0] for clause in clauses if clause.chain])
    denied = []
    for found in stock.find(line, topic) if "⟦" in line.text or kind != "proof" else ():
        if found.denied and isinstance(found.says, Phrase):
            denied.append((found.says.name, found.subject))
        elif not found.denied and not _counts(found, topic, ranged=text[found.at] == "#"):
            says = [found.says] if isinstance(found.says, Formula) else found.says
            clauses.append(Clause(found.at, says, *mood_at(moods, found.at)[1:], found.subject))
    clauses = [part for clause in clauses for part in members(clause, topic)]
    if kind != "proof":
        clauses = [part for clause in clauses for part in signs(clause, topic, line.text)]
    clauses.sort(key=lambda clause: clause.at)
    _main_clause(text, clauses)
    if kind == "text" and has(GENERAL, text) and moods[0].mood != "notion":
        for clause in clauses:  # it is said of any such function, and of none in particular
            shown = any(formula.displayed for formula in clause.chain)
            clause.mood = "claim" if shown else "notion" if clause.chain else "if"
    if kind == "theorem":
        clauses += _in_words(text, moods, clauses)
    types = (clause.chain for clause in clauses if clause.chain and sy.is_type(clause.chain[0]))
    typed = {name for chain in types for name in names_in(chain, topic)}
    for clause in clauses:
        _soften(clause, text, kind, topic, typed)
    unbound = bind(line, clauses, [q for q in ranges if q.names], topic, kind)
    _conditional(line, clauses, kind)
    if kind in ("text", "algorithm"):
        clauses = [part for clause in clauses for part in (clause, *_parameters(clause, topic))]
    spans = [(quantifier.start, quantifier.end) for quantifier in ranges]
    return Parse(sentence, line, moods, clauses, unbound, denied, topic.indices, spans)


def _counts(found: Found, topic: Topic, ranged: bool) -> bool:
    """Whether it adds nothing to a quantifier, or only says of an index that it is one."""
    name = found.says.name if isinstance(found.says, Phrase) else ""
    if ranged:
        return name not in ("vector", "matrix")
    return found.subject in topic.indices and name not in stock.DRAWN


def _unparsed(sentence: Sentence, line: Line, topic: Topic) -> Parse:
    """Its displays are claims, and what it may assume is unread."""
    clauses = [Clause(at, chain, "claim") for at, chain in line.marks() if chain[0].displayed]
    for clause in clauses:
        clause.ranges = [q for f in clause.chain for q in qu.beside(f, topic.indices)]
    clauses += [Clause(0, None, "assume")] * has(r"\b(assum|suppos|let|if)", line.text)
    return Parse(sentence, line, [Stretch(0, "claim")], clauses, [], [], topic.indices)


def _soften(clause: Clause, text: str, kind: str, topic: Topic, typed: set[str]) -> None:
    """Where the shape of a clause says more than the cue. The sentence brings in the `typed`."""
    if not clause.chain:
        restricts = isinstance(clause.says, Phrase) and clause.says.name not in NAMINGS
        if kind == "text" and clause.says and has(SEEKING, clause.cue):
            clause.mood = "where"  # it describes the problem
        if kind == "text" and restricts and has("^(recall|note)", clause.cue):
            if "nonexpansive" in getattr(clause.says, "name", "") and has(PROXIMAL, clause.subject):
                return  # it is a theorem, and no assumption
            clause.mood, clause.unsure = "plain", True
            return
        loose = kind == "text" and restricts and (clause.mood == "plain" or clause.cue == "with")
        introduced = clause.subject in typed and not has(r"^\W*(for|on|an?|any|every)\b", text)
        sets = has(SETTING, text[: clause.at + len("⟦0⟧ have")]) or has(ROUND, text[: clause.at])
        clause.unsure = loose and (has(TALK, text) or not (sets or introduced))
        clause.unsure = clause.unsure or (kind == "text" and has(SOMETIMES, text[: clause.at]))
        if clause.unsure and "⟦" not in text:  # as in "for convex problems the rate is known"
            clause.mood = "notion"
        if restricts and kind == "assumption" and has(SOMETIMES, text):
            clause.says = None
        if has("convex|concave", getattr(clause.says, "name", "")) and has(SADDLE, text):
            clause.says = None
        return
    first = clause.chain[0]
    if first.relation == r"\ni" and len(clause.chain) == 1 and not first.displayed:
        clause.says = [replace(first, left=first.right, relation=r"\in", right=first.left)]
        return
    listed, *sort = sy.split(first.left, (":", r"\colon"))
    if (sort or first.relation == r"\in") and sy.DOTS.search(listed) and not first.displayed:
        clause.says = [replace(first, left=" ".join([", ".join(names_in([first], topic)), *sort]))]
    if not first.displayed and (says := notation(first)):
        clause.says, clause.subject = says, first.left
        return
    # "f \in C^{1,1}, i.e., ..." is spelled out, and "s = s(f, D)" says what s depends on.
    spelled = first.relation == r"\in" and has(r"^§,? \(?(i\.e|that is)\W+§", text[clause.at :])
    history = "[" in first.left and has(r"^\(.*dots.*\)$", first.right)
    if not first.displayed and (spelled or history or first.right.startswith(f"{first.left}(")):
        clause.mood, clause.ranging = "notion", True
    means = sy.is_recursion(first) and has(MEANS, text[: clause.at])
    if kind == "text" and means and has(f"{SEEKING}|^in order", clause.cue):
        clause.mood, clause.naming = "plain", True  # the means to that end
    clause.unsure = kind == "text" and has(SOMETIMES, text[: clause.at])
    before, after = text[: clause.at], text[clause.at :]
    example = has(EXAMPLE, before) or has(SPECIAL, after)
    if _sets(clause) and not first.displayed and kind != "proof" and example:
        clause.mood, clause.ranging = "notion", True
    heads = has(HEADS, before) and has(r"^(in|throughout|for|from)\b[^⟦]{0,35}(⟦|$)", before)
    number = _sets(clause) and not sy.symbols(first.right) and not first.displayed
    if kind == "text" and heads and number and clause.mood == "plain":
        clause.mood, clause.cue = "assume", "assume"
    called = has(CALLED, after) and has(r"(^\W*|\b(if|when|for|with|case|§ and) )$", before)
    spoken = has(A_CASE, before) or called
    alone = all(has(r"^,? (and|or) $", gap) for gap in pattern("§").split(after)[1:-1])
    if spoken and alone and kind == "assumption" and sy.is_bound(clause.chain):
        clause.mood, clause.ranging = "notion", True
    some = has(r"\bsome (\w+ )?$", text[: clause.at])
    if kind == "theorem" and some and clause.keys & topic.indices:
        clause.mood, clause.ranging = "notion", True
    if kind in ("text", "remark") and first.relation in VAGUE and clause.mood != "claim":
        clause.mood = "notion"
    joined = has("#,? and $", text[: clause.at]) and has("^§,", text[clause.at :])
    if joined and clause.mood == "claim" and sy.is_bound(clause.chain) and not first.displayed:
        clause.mood = "where"  # as in "for all k and c < 1, ..."
    # In a proof, "with c < 1 we get" may recall a hypothesis as well as make one.
    recalls = has("^(with|for|given|under|provided|as )", clause.cue) and not sy.named(first)
    if kind == "proof" and recalls and clause.mood in ("if", "choose", "assume"):
        clause.mood = "provided" if sy.is_bound(clause.chain) and not first.displayed else "claim"


def _conditional(line: Line, clauses: list[Clause], kind: str) -> None:
    """An "if" within what is assumed or defined is a condition of that, and no assumption."""
    for index, clause in enumerate(clauses):
        further = pattern(FURTHER).search(line.text, 0, clause.at) if kind == "theorem" else None
        if further and clause.mood == "provided":  # it is a condition of those words alone
            clauses[index] = Clause(further.start() + 1, None, "claim")
            continue
        if clause.mood == "if" and kind in ("assumption", "algorithm"):
            ruled = [c for c in clauses[index:] if c.mood != "if"]
        elif clause.mood == "provided" and kind != "proof":
            ruled = [c for c in clauses[:index] if c.asserts and c.mood != "provided"][-1:]
            given = ruled and (ruled[0].mood in HYPOTHETICAL or sy.named(ruled[0].chain[0]))
            if not ruled or ruled[0].mood == "claim" or not (given or kind == "assumption"):
                continue
        else:
            continue
        clause.mood, clause.ranging = "notion", True
        chain = clause.chain or [qu.unreadable(f"if ${clause.subject}$ ...", line.place)]
        for other in ruled:
            names = tuple(s.name for s in sy.bounded(chain[0])[:1] if s.name.isalpha())
            other.ranges.append(qu.Quantifier(names, tuple(chain)))
            other.mood = "assume" if other.mood == "claim" else other.mood


def _parameters(clause: Clause, topic: Topic) -> list[Clause]:
    r"""In `x_{k+1} = x_k - c g_k, \quad 0 < c < 1`, there is one `c`, and this bounds it."""
    if not clause.chain or clause.mood in ("claim", "notion") or not sy.named(clause.chain[0]):
        return []
    beside = " ".join(formula.beside for formula in clause.chain)
    free = sy.keys(clause.chain[0].right) - sy.keys(clause.chain[0].left) - topic.indices
    own = [q for q in clause.ranges if q.conditions and q.keys and q.keys <= free and not q.end]
    if not own or not beside.strip() or has(rf"forall|\b(if|when\w*|for|{qu.EVERY})\b", beside):
        return []
    clause.ranges = [q for q in clause.ranges if q not in own]
    return [Clause(clause.at, [*q.conditions], "where", cue="where") for q in own]


def _main_clause(text: str, clauses: list[Clause]) -> None:
    """In "If A, B" no word says where the claim starts."""
    related = [c for c in clauses if c.asserts]
    for index, clause in enumerate(related):
        first, before, after = clause.chain[0], text[: clause.at], text[clause.at :]
        if clause.mood == "claim":
            return
        opened = clause.mood in ("if", "choose") or has("ing$|given", clause.cue)
        opened = opened and not has("^(pick|select|choose|take|set|sample|draw)s$", clause.cue)
        parted = has(r"[⟧⟫\w)\]](,( #+,?)?| #+,?|:) $", before) and not has(r"\bthen\b", after)
        listed = clause is not related[-1] and not first.displayed and sy.is_bound(clause.chain)
        awaited = any(c.mood == "claim" for c in related[index:]) and not first.displayed
        sets = sy.is_recursion(first) or has(
            r"\b(that|defin\w+|set\w*|let|choos\w+"
            r"|as follows)\W*$",
            before,
        )
        sets = sets or (
            index > 0 and not first.displayed and _sets(clause) and _sets(related[index - 1])
        )
        equals = has(r", the [^,]* (is|are)( given by| equal to)?:? $", before) and not awaited
        parted = parted or (first.displayed and has(PARTED, before) and not has(r"\bthen\b", after))
        if clause.mood == "if" and index and clause is related[-1] and not has("then|:$", after):
            parted = parted or first.displayed  # an "if" needs something to follow from it
        sets = sets or (
            not first.displayed and has("^(take|choose|pick|select|set|put)$", clause.cue)
        )
        # In "with c < 1, A, so B", it is A that is claimed first.
        sequel = has(r"^§, (and )?(so(?! that)|hence|thus|whence|therefore)\b", after)
        equals = equals or (sequel and not (sets or sy.is_bound(clause.chain) or sy.named(first)))
        if opened and ((parted and not (listed or sets or awaited)) or equals):
            for later in related[index:]:
                explains = has(r"\b(where|with)\b", text[clause.at : later.at])
                later.mood = "where" if explains and later.mood != "claim" else "claim"
            for later in (c for c in clauses if c.at > clause.at and not c.chain):
                if later.mood in HYPOTHETICAL and not has(QUALIFYING, text[clause.at : later.at]):
                    later.mood = "claim"  # the conclusion goes on in words
            return


def _sets(clause: Clause) -> bool:
    return bool(sy.named(clause.chain[0])) and sy.is_bound(clause.chain)


def _spells(clause: Clause) -> bool:
    return clause.mood == "where" and clause.cue == "with" and clause.asserts and not _sets(clause)


def _in_words(text: str, moods: list[Stretch], clauses: list[Clause]) -> list[Clause]:
    """A conclusion in words is a claim that cannot be read, unless a formula spells it out."""
    stated = [c.at for c in clauses if c.says and (c.mood in ("claim", "plain") or _spells(c))]
    closing = [c.at for c in clauses if c.mood in ("if", "choose") and c.says]
    if besides := pattern(BESIDES).search(text):
        return [Clause(besides.start(), None, "claim")]
    return [
        Clause(at, None, "claim")
        for at in (said.start() for said in pattern(IN_WORDS).finditer(text))
        if not any(other >= at and not has(AND_THEN, text[at:other]) for other in stated)
        and (
            mood_at(moods, at).mood in ("claim", "plain")
            or (not stated and closing and "," in text[closing[0] : at] and at > closing[-1])
        )
    ][:1]
