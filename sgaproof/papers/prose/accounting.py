"""Accounting for the words of a sentence: a given is a fact only if none of them is left over."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from sgaproof.papers.prose import idioms
from sgaproof.papers.prose import lexicon as lex
from sgaproof.papers.prose import symbols as sy
from sgaproof.papers.prose.clauses import Clause, Parse
from sgaproof.papers.prose.moods import mood_at
from sgaproof.papers.prose.references import NUMBERED
from sgaproof.papers.prose.stock import CLASSES, PROPERTY
from sgaproof.papers.prose.wording import has, pattern
from sgaproof.papers.statements import Phrase

JOINT = (
    r"[,;:()]|(?<![\w-])(?=(?:and|(?<!all )(?<!anything )but|or|where|which|whose|so|then|while"
    r"|whereas|since|because|hence|thus|i\.e|that is|such that|unless|except|if|when|whenever"
    r"|provided|as (?:long|soon) as|we (?:have|get|obtain))\b)"
)
CONFINING = (
    r"in|on|for|at|under|over|within|inside|outside|along|during|near|around|after|beyond|until"
    r"|up to|away|close to"
)
# The start of a part of a sentence that tells when or where the rest holds.
ADVERBIAL = (
    rf"^ ?(?:(?:and|but|then|now|only|just|at least) )*(?:{CONFINING}|unless|except|save|apart"
    r"|if|when|whenever|wherever|provided|once|as long|as soon|or|otherwise|else|barring"
    r"|excluding|modulo|ignoring|neglecting|we do not\W*$|every (?:other|§)|according|depending"
    r"|sometimes|often|perhaps|\w+ly(?= ?$))\b"
)
PLACES = "in|on|at|for|over|among|under"
# What may follow one of those words, and confines nothing.
ANYWHERE = (
    r"[#@]|[^,]{0,40}§|\W*$|(?:every|each|all|any|both)\b(?! (?:coordinate|direction))|this|these"
    r"|that|what follows|the (?:rest|remainder|whole|entire|sequel|following|above|sense (?:that"
    r"|of @))|(?:[\w¤]+ ){0,2}(?:norms?|space|sense\W*$)|(?:its|their|the) domains?"
    r"|(?:the sake of )?(?:simplicity|convenience|brevity|contradiction)|addition|particular"
    r"|general|order|fact|expectation|average|random|example|instance|(?<=in )the ¤"
)
CONDITION = (
    r"^ ?(?:(?:and|but|only) )*(?:if(?: it is even)?|when(?:ever)?|provided|as (?:long|soon) as"
    r"|whatever|after(?= $| §)|(?:[io]n )?(?:the )?(?:\w+ )?case)\b"
)
GOVERNING = r"^.*\b(?:that|whether|assum\w+|suppos\w+|requir\w+|impos\w+)\b(?<!such that)"
EXPLAINING = r"^ ?(?:and )?(?:which|so|then|while|whereas|since|because|hence|thus)\b"
VERB = (
    r"\b(?:is|are|be|has|have|satisf\w+|obeys?|holds?|remains?|stays?|lies?|exists?|denotes?"
    r"|attains?)\b"
)
NAMING = r"(?:(?!(?:that|sets?|takes?|uses?|chooses?|picks?|[io]n|for|at|under|over)\b)[\w'-]+ )"
# Words that only name something: "the tolerance §", "Polyak's method is", "§ is a free parameter".
NAME = (
    rf"\b(?:the|an?|our|its|any|each|every|with|and|\w+'s) {NAMING}{{1,4}}(?=§)"
    rf"|^ ?{NAMING}{{1,2}}(?=§)"
    rf"|(?<![\w'])(?P<place>(?:{CONFINING}) )?(?:the|an?|our|its|each|every|\w+'s) {NAMING}{{1,4}}?"
    rf"(?={VERB}|(?:of|by|with|from|to|{CONFINING})\b|[ .]*$)"
)
SPELLING = (
    r"[,( ]*(?::|i\.e|that is|namely|such that|in the sense|in that|so that|so(?= §)|mean(?:s"
    r"|ing))"
)
RELATING = (
    r"\b(belongs?|lies?|stays?|remains?|contain\w+|between|equals?|exceeds?|than|at (most|least)"
    r"|within|bounded|(eigen)?values) (\w+ ){0,3}§"
)
# The start of words that set a theorem's scene.
SETTING = r"^ ?(with|in|under|consider|take|choose|set|use|pick|select)\b(?! (particular|addition))"
METHOD = r"\b[A-Z][\w-]*[A-Z][\w+-]*|\b[A-Z][\w-]+(?= (?:method|algorithm|scheme|iterat))"
SIZED = r"\b(?:sufficiently )?(?:small|large)(?: enough)?(?=(?: [\w-]+){1,2} (§))"
# Words that bound a quantity of the problem, with no word such as "assume".
BOUNDING = (
    r"\b(gradients?|variances?|moments?|noises?|step[- ]?sizes?|eigenvalues?|diameter)\b[^.;:]*"
    r"\b(at most|at least|between|within|exceeds?|than|bounded( \w+)? by|(?<=values )in) (§)"
)
TUNING = (
    r"\bthe (?!same|above|constant|fixed)(\w+ )?(step[- ]?(size|length)"
    r"|learning rate)(?!s? (above|of))"
)
ONWARDS = r"^(from (now|here) on|henceforth)"
COMMENT = (
    r"^\W*(the (\w+ )?case|when §,? this|this|these|such an?|note|notice|observe|remark"
    r"|for (example|instance)|see)\b"
)
BARRED = {  # by whether it is read strictly, and whether the words are only a title
    (True, False): lex.QUALIFIERS,
    (True, True): lex.LIMITS,
    (False, False): lex.CONDITIONS,
    (False, True): lex.TIMES,
}


class Segment(NamedTuple):
    start: int
    end: int
    joint: str  # the mark before it


class Account:
    """In `text` a formula is §, a quantifier #, a stock property ¤, and a set phrase is blank."""

    def __init__(self, parse: Parse, terms: list[tuple[int, int]]) -> None:
        """`terms` are the spans of the words that the paper has explained itself."""
        self.parse, line = parse, parse.line
        text = pattern(PROPERTY).sub(lambda said: "¤" * len(said[0]), line.text)
        for match, _, _ in idioms.matches(line):
            text = _blanked(text, *match.span())
        for start, end in terms:
            text = text[:start] + "¤" * (end - start) + text[end:]
        for said in pattern(SIZED).finditer(text):  # a formula says how small
            text = _blanked(text, *said.span()) if line.chain(said[1])[0].relation else text
        if parse.sentence.region.kind == "theorem":
            text = pattern(r"(?<=¤ )(case|setting)\b").sub(lambda word: " " * len(word[0]), text)
        for start, end in parse.quantified:
            text = text[:start] + "#" * (end - start) + text[end:]
        for said in pattern(lex.SET_PHRASE).finditer(text):
            text = _blanked(text, *said.span())
        self.text = pattern(rf"\(?⟪[^⟫]*⟫\)?|{NUMBERED}").sub(lambda m: "@" * len(m[0]), text)
        joints = list(pattern(JOINT).finditer(self.text))
        starts = [(0, ""), *((joint.end(), joint[0]) for joint in joints)]
        ends = [*(joint.start() for joint in joints), len(text)]
        self.segments = [Segment(a, b, joint) for (a, joint), b in zip(starts, ends, strict=True)]

    def qualifier(self, clause: Clause, strictly: bool) -> str:
        """A word that may change what a clause says. `strictly`, that is any unknown word."""
        for start, end, is_title in self._bearing(clause, strictly):
            if (
                is_title
                and strictly
                and (_is_starred(clause) or any(q.names for q in clause.ranges))
            ):
                continue  # the formula itself says where it holds
            words = self._words(start, end)
            barred = BARRED[strictly, is_title]
            if found := pattern(rf"(?<![\w-])(?:{barred})(?![\w'])").search(words):
                return found[0]
            # Whoever has a parameter or a start, and by whatever verb, it is the same one.
            is_free = start <= clause.at < end and clause.mood != "choose" and _is_slight(clause)
            is_free = is_free and start < clause.at and not has(f"{GOVERNING}|{ADVERBIAL}", words)
            if strictly and not (is_title or is_free) and (word := self._unknown(words)):
                return word
        return ""

    def place(self, clause: Clause) -> str:
        """Plain words can confine a condition too, as in "convex in one direction"."""
        for start, end, is_title in self._bearing(clause, strictly=True):
            words = self._words(start, end)
            if start < clause.at:
                found = pattern(rf"^ ?(?:at|on) (?!{ANYWHERE})|\bone (\w+ )?§").search(words)
            else:
                found = pattern(rf"\b(?:{PLACES}) (?!{ANYWHERE})|\bas §").search(words)
            if found and not is_title and not (_is_starred(clause) and has("the ¤", words)):
                return words[found.start() :]
        return self._point(clause)

    def unread(self, said: list[Clause], kind: str) -> Iterator[int]:
        """Where words assume something that none of some clauses says."""
        for segment in self.segments:
            start, end, _ = segment
            words, held = self._words(start, end), any(start <= c.at < end for c in said)
            if not words.strip(" .") or not self._is_assumed(segment, kind):
                continue
            if self._is_title(segment):
                continue
            if found := pattern(rf"\b({lex.PROPERTIES})\b").search(self.text, start, end):
                yield found.start()
            elif not held and not has(rf"@|{EXPLAINING}", words) and self._adds(segment):
                yield from [start] * (not has(lex.IDLE, self.parse.line.text[start:end]))

    def _is_assumed(self, segment: Segment, kind: str) -> bool:
        """After "if", that is not so of what follows from it."""
        words, last = self.text[segment.start : segment.end], segment.end - 1
        mood = mood_at(self.parse.moods, last).mood
        claims = [s.start for s in self.parse.moods if s.mood in ("claim", "notion")]
        if kind == "text" and mood in ("plain", "where") and last < self.parse.aside:
            said = pattern(BOUNDING).search(self.text, 0, segment.end)
            return not claims and said is not None and said.end() > segment.start
        if kind == "theorem" and has(rf"{SETTING}|\b(small|large)\b", words):
            return not any(start < last for start in claims)
        if kind == "proof":
            return mood != "claim" and has(ONWARDS, self.parse.line.text)
        opens = has(r"^ ?(and|but)\b|\b(assum|suppos|let|if|when|provided|where)", words)
        opens = opens or mood == "assume" or kind == "assumption"
        return opens and supposes(self.parse, last, kind)

    def _adds(self, segment: Segment) -> bool:
        """Whether words with no clause in them say something."""
        line, words = self.parse.line, self._words(segment.start, segment.end)
        related = pattern(RELATING).search(self.text, segment.start, segment.end)
        if related and not line.marks(0, related.end())[-1][1][0].relation:
            return True
        tunes = has(SETTING, words) and has(TUNING, words) and "⟦" not in words
        if tunes or has(r"\b(small|large)\b", words):
            return True
        if "#" in words:
            return False
        if has(r"§ ¤", words):
            return True  # a stock property that was matched to no subject
        if has(r"\b(assum|suppos)\w+( that)? §\W*$", words):
            return True  # a formula in which no relation was found
        leads = has(rf"{SETTING}|{ADVERBIAL}|^using|\bwe (?!(\w+ )?(assum|suppos))", words)
        if has(lex.MATTERS, words) and "⟦" not in words and not leads:
            return len(words.split()) > 2 and not has("^, §", self.text[segment.end :])
        if has(rf"{VERB}|{CONDITION}", words):
            telling = has(rf"¤|{lex.TELLING}|\b(zero|origin|constant\W*$|at (most|least)\b)", words)
            return telling or bool(self._unknown(pattern(CONDITION).sub("", words), "⟦" in words))
        further = has(r"^ ?(and|but) |\b(assum|suppos)", words) or has(SETTING, words)
        own = has(r"^ ?(and|but) (we|let|denote|write|call|define)\b|\b(not|no)\b", words)
        unknown = self._unknown(re.sub(r"\w+'s( [\w-]+){1,3}", "", words), names="⟦" in words)
        return further and not own and (bool(unknown) or has(r"\b(exact|deterministic)\b", words))

    def _is_title(self, segment: Segment) -> bool:
        """Whether a formula goes on to spell it out, as in "the noise is mild: ..."."""
        sized = has(r"\b(small|large|moderate)\b", self.text[segment.start : segment.end])
        if not (spelling := pattern(SPELLING + "|, (?=§)" * sized).match(self.text, segment.end)):
            return False
        later = (c for c in self.parse.clauses if c.at >= segment.end and c.asserts)
        return any(
            not sy.is_bound(c.chain) or not has(r"\w{5}|⟦", self.text[spelling.end() : c.at])
            for c in later
        )

    def _held(self, segment: Segment) -> list[Clause]:
        return [c for c in self.parse.clauses if segment.start <= c.at < segment.end]

    def _words(self, start: int, end: int) -> str:
        """Without an "if" whose condition has been read."""
        words = re.sub(METHOD, "method", self.text[start:end])
        words = re.sub(r"([ ¤#@])\1+", r"\1", words.lower())
        read = "@" in words or "#" in words or any(start <= c.at <= end for c in self.parse.clauses)
        return pattern(CONDITION).sub("", words) if read else words

    def _bearing(self, clause: Clause, strictly: bool) -> Iterator[tuple[int, int, bool]]:
        """Its own words, those that govern it, and those that tell when or where it holds.

        Each span comes with whether it is only a title for the formula.
        """
        at = max(i for i, segment in enumerate(self.segments) if segment.start <= clause.at)
        claims = (s.start for s in self.parse.moods if s.start > clause.at and s.mood == "claim")
        own, last = self.segments[at], next(claims, len(self.text))
        rest = pattern("^(§|¤+)").sub("", self.text[clause.at : own.end])
        yield own.start, own.end - len(rest), False
        if has(r"^ (the|an?|it|we|this|our|there)\b", rest) and clause.chain:
            last = min(last, own.end - len(rest))  # as in "if c < 1 the method ..."
        if strictly or has(ADVERBIAL, rest):  # a name may go on to be the subject of any verb
            yield clause.at, min(own.end, last), self._is_title(own) and has(VERB, rest)
        yield from self._before(clause, at)
        for segment in self.segments[at + 1 :]:
            words, held = self.text[segment.start : segment.end], self._held(segment)
            ends = has(rf"{EXPLAINING}|^ ?(and )?(let|we) (?!do not)", words)
            if segment.joint == ";" or segment.end > last or ends:
                break
            if has(ADVERBIAL, words) and not (has(CONDITION, words) and self._is_read(segment)):
                yield segment.start, held[0].at if held else segment.end, False
            elif held and has(r"^and ", words) and not has(VERB, words):
                tail = pattern("^(§|¤+)").sub("", self.text[held[-1].at : segment.end])
                if has(ADVERBIAL, tail):  # as in "A and B near the solution"
                    yield held[-1].at, segment.end, False

    def _before(self, clause: Clause, at: int) -> Iterator[tuple[int, int, bool]]:
        titled = False
        for segment, after in zip(self.segments[:at][::-1], self.segments[at:0:-1], strict=True):
            words = self.text[segment.start : segment.end]
            if after.joint == ";" or has(r"^ ?(since|because|although|while|whereas)\b", words):
                break
            if mood_at(self.parse.moods, segment.end - 1).mood == "notion":
                continue
            first = min((c.at for c in self._held(segment)), default=segment.end)
            is_one_of_them = clause.mood == "if" or has("case", clause.cue)
            if has(CONDITION, words) and (is_one_of_them or self._is_read(segment)):
                continue
            is_title = not titled and self._is_title(segment) and bool(words.strip())
            titled = titled or is_title
            opens = not has(CONDITION, words) or not segment.start or bool(segment.joint)
            if has(ADVERBIAL, words) and opens and not has(r"^ ?(in order|or)\b", words):
                yield segment.start, first, is_title and has(VERB, words)
            elif governing := pattern(GOVERNING).match(words[: first - segment.start]):
                is_resumed = has(r"\b(and|but) we\b", self.text[segment.end : clause.at])
                yield segment.start, segment.start + governing.end() * (not is_resumed), False
            if is_title and not _limits(clause):
                yield segment.start, segment.end, True

    def _is_read(self, segment: Segment) -> bool:
        return bool(self._held(segment)) or has("[@#]", self.text[segment.start : segment.end])

    def _unknown(self, words: str, names: bool = True) -> str:
        words = pattern(rf"\b({lex.PROPERTIES})\b").sub("", words)
        if names:
            words = pattern(NAME).sub(lambda name: name[0] if name["place"] else " ", words)
        return lex.unknown_word(words)

    def _point(self, clause: Clause) -> str:
        """As in "$f$ is smooth at $x$", if the clause has no argument for that place."""
        says, line = clause.says, self.parse.line
        if isinstance(says, Phrase) and says.name not in CLASSES:
            return ""
        said = pattern(r"(?:§|¤+)(?: holds)? (?:in|at|on|over) (?:[a-z]+ ){0,3}(§)").match(
            self.text, clause.at
        )
        if not said:
            return ""
        place = line.chain(said[1])[0]
        known = [f.right for q in clause.ranges for f in q.conditions]
        known += says.arguments if isinstance(says, Phrase) else ()
        free = r"mathbb\s*\{?R(?!\}?_)|cdot|ell|dom|^\\?[a-z]+$"
        if re.search(free, sy.latex_of([place])) or {place.left, place.right} & {*known} - {""}:
            return ""
        is_argument = has(" (on|over) ", said[0]) and not clause.chain
        return "" if is_argument else line.spelled(*said.span(1))


def may_assume(parse: Parse, kind: str) -> bool:
    if kind == "proof":
        return has(ONWARDS, parse.line.text)
    bounds = kind == "text" and has(BOUNDING, parse.line.text)
    return kind == "theorem" or bounds or any(supposes(parse, s.start, kind) for s in parse.moods)


def supposes(parse: Parse, at: int, kind: str) -> bool:
    """Whether the words at an offset are assumed in so many words."""
    _, mood, _, cue = mood_at(parse.moods, at)
    if kind == "assumption":
        return mood not in ("claim", "notion") and not has(COMMENT, parse.line.text)
    if kind == "text":
        talks = at >= parse.aside or has(r"\b(suppose we|assume more)\b", parse.line.text)
        return mood == "assume" and has("assum|suppos|requir|impos|let$", cue) and not talks
    return kind in ("theorem", "proof") and mood in ("assume", "if", "provided")


def _is_slight(clause: Clause) -> bool:
    """Whether it is a formula on parameters or on where a point lies."""
    return bool(clause.chain) and sy.is_bound(clause.chain)


def _limits(clause: Clause) -> bool:
    """Whether it bounds a parameter."""
    return _is_slight(clause) and not sy.named(clause.chain[0])


def _is_starred(clause: Clause) -> bool:
    return bool(clause.chain) and has(r"\*|star|ast", sy.latex_of(clause.chain))


def _blanked(text: str, start: int, end: int) -> str:
    return text[:start] + re.sub(r"[^⟦⟧\d]", " ", text[start:end]) + text[end:]
