"""The mood of each stretch of a sentence: whether it assumes, names, claims or only mentions."""

from __future__ import annotations

import re
from typing import Literal, NamedTuple

from sgaproof.papers.prose.wording import has, pattern

# "if" holds for its own sentence, and "provided" is an "if" that comes after what it qualifies.
Mood = Literal["plain", "assume", "if", "provided", "choose", "where", "claim", "notion"]
HYPOTHETICAL = ("assume", "if", "choose")

STEP = r"(?:an? |the )?(?:\w+ )?(?:step|learning)"
PARAMETER = (
    r"(?:(?:an?|the|any|some|now|instead|constant|fixed|decreasing|diminishing|positive|step"
    r"|(?:step[- ]?)?(?:size|length)s?|learning|rates?|parameters?|momentum|weights?|batch|of|to|be"
    r"|as|choice|value|optimal|particular|specific|small|large|enough|integer|number"
    r"|always|follows|so that|such that|satisfying|satisfy|according)[:,]? )*"
)
CUES = {
    "same": r"i\.e|that is,|namely|in the sense that|meaning that",
    "follow": r"by (?:the |our )?(?:\w+ )?(?:assumption|hypothesis|definition|choice|construction)"
    r"|(?:can|may) (?:\w+ )?(?:be )?(?:re)?(?:writ|express|bound|decompos)\w+|rewrit\w+"
    r"|(?:is|are) equivalent|equivalently|so that|in particular|then|whence"
    r"|(?:hence|thus|therefore)(?! (?:also )?(?:on|of) §, and)"
    r"|consequently|so(?! far| on|-)|since|because|due to|thanks to|impl(?:y|ies|ying)|in fact"
    r"|(?:note|noting|notice|observe|observing)(?= that| §|,| also| how)|recall\w*|indeed|clearly"
    r"|obviously"
    rf"|us(?:e|ed|es|ing)(?! {STEP}|(?: of)? the following [\w ]*assumption| § to denote"
    rf"| the (?:notation|shorthand|update))"
    r"|follows?(?= from| that| by)|show(?:s|n|ing)?|prov(?:es?|ing)|claim|conclude|deduce"
    r"|(?:^|(?<=, )|(?<=and ))as(?= §| \w+ (?:is|are)\b)|reduces to|becomes?|recovers?"
    r"|means?(?= that)|in which case|(?<=⟧, )for which|in terms of|amounts to|in other words"
    r"|(?:eliminat|substitut|unroll|expand|rearrang)ing|well-known|(?:standard|elementary"
    r"|classical) (?:inequality|fact|result|lemma)|consequences?|as a (?:result|consequence)"
    r"|it is (?:well[- ])?(?:known|easy|clear)|by (?=§|⟪|\(⟪|\w+ity\b)",
    "assume": r"without loss of generality|w\.?l\.?o\.?g|we (?:may|can) (?:take|suppose)(?= the| §)"
    r"|assum(?:e|ing)|suppos(?:e|ing)|(?:is|are) (?:only |now |also )?(?:assumed"
    r"|supposed|required)|fix|let(?!'s| us| me)|we (?:\w+ )?(?:require|impose|restrict|ask|allow)"
    r"|(?<!if )(?<!when )we (?:\w+ )?(?:work|operate|stay|remain|continue|are"
    r"|place ourselves)(?: now| here)? under"
    r"|given(?= an? | §| that| any)|(?:make|impose|need|adopt"
    r"|use(?: of)?) the following (?:\w+ ){0,3}(?:assumption|condition|hypothes)\w*|(?:assumptions?"
    r"|hypothes[ei]s)(?=:| is| are)|^\(?[AH]\d\)?(?=:| (?:for|there|the|each)\b)"
    r"|(?:all|what) we need(?! to)|we (?:\w+ )?strengthen|^instead,?(?= §)"
    r"|^\W*case(?=.{0,8}?[:.(])",
    "if": r"(?:(?<!only )(?<!as )(?<!even )if(?! and only)|when(?:ever)?|provided|as (?:long"
    r"|soon) as|in (?:the )?case|in the \w+ case(?= §))(?! (?:we|one) (?!(?:\w+ )?(?:choos|set"
    r"|tak|let|assum|pick|have|run)))(?=[^:]*(?:[⟦⟪#]|:?$))|under(?! which)|^whatever",
    "choose": r"(?:choos(?:e|ing)|chosen?|pick(?:s|ing)?|select(?:s|ing)?|tak(?:e|es|ing)|letting"
    rf"|(?<!the )(?<!a )set(?:s|ting)?|put(?:ting)?|tun(?:e|ing)|us(?:e|es|ing)(?= {STEP})"
    rf"|the choice)(?=:? {PARAMETER}§)|(?:sampl(?:e|es)|draws?)(?= (?:\w+ ){{0,3}}§)",
    "name": r"defin(?:e[sd]?|ing)|denot(?:e[sd]?|ing)|writ(?:e|ing)|abbreviat\w+|introduc\w+"
    r"|consider\w*|shorthand|notation|given by|generated|produced|iterat(?:es?|ion|ing)s?|updat\w+"
    r"|performs?|computes?|runs?|replac\w+|start(?:s|ing)?|initiali[sz]\w+|outputs?|returns?"
    r"|methods?|algorithms?|schemes?|recursion|rule|descent|sequences?|repeats?|call",
    "where": r"where(?:in)?|here|with(?! respect| probability)(?=:? (?:[\w-]+ ){0,8}§|:?$)"
    r"|for some|^for(?= [\w -]+,)|(?:for|after)(?= (?:[\w-]+ ){0,4}§)",
    "state": r"we (?:\w+ )?(?:have|get|obtain|find|see|arrive|reach|derive|are left)|holds?"
    r"|one (?:has|gets|obtains)|(?:it|there) holds|ha(?:s|ve)(?= (?:regret |error )?§(?!-))"
    r"|satisf(?:y|ies)|obeys?|giv(?:es|ing)|yield(?:s|ing)?|ensur(?:es?|ing)|guarantees?"
    r"|achieves?|leads? to|results? in|converges?|to (?:get|obtain)|enjoys?|says|(?<=this )reads",
    "again": r"and that(?! is)",
    "exists": r"there (?:exists?|is|are)|such that",
    "aim": r"we (?:\w+ )?(?:want|wish|aim|hope|seek|would like)|try to|(?:goal|aim|task) is"
    r"|subject to|s\.t(?=\.)|in order to|to (?:achieve|reach|guarantee|ensure|find)",
}
CUE = r"(?<![\w-])(?:{})(?:(?<= )|(?!\w))".format(
    "|".join(f"(?P<{kind}>{words})" for kind, words in CUES.items())
)
# The whole sentence explains a word, asks a question or denies something.
NOTION = (
    r"(\bwe (\w+ )?(say|call)|\b(is|are) (said|called|termed)"
    r"|^(recall\W* (that )?)?an? [^.]*(function|set|operator|map\w*|§) (is|satisfies|has)"
    r"|^(recall\W* (that )?)?(the \w+ )?§ is [\w⟦⟧ -]+(?= if))\b.*\b(iff?|when|whenever"
    r"|provided)\b|^[\w -]+ means(?! that)|\?\W*$"
    r"|\b(might (hope|expect|think|guess)|tempting|erroneous\w*|incorrectly|wrongly|mistakenly)\b"
    r"|^(\W*\w+\W+)?(show|prove|verify|check) that|\b(not|cannot|n't|fails? to"
    r"|never) (\w+ ){0,2}(hold|be true|true|valid)\b"
    r"|\b(but|though|although|yet|which),? (here )?we (\w+ )?(do|will|shall|need) ?n[o']t"
    r"( (do|assume|need|require))?( (so|it|this|that))?( here)?\W*$"
)
DISOWNED = (
    r"\b(not|cannot|n't|never|without|no longer|no need to) (\w+ ){0,2}?"
    r"(assum\w+|requir\w+|need\w*|impos\w+|ask|imply|have|seek|expect|guarantee|satisfy|suppos\w+)\b"
    r"|(\b(which|who|they|works?|authors|analys[ie]s)|\[cite\]),? (\w+ )?(assume|require"
    r"|impose)[sd]?\b|\b(instead of|in place of|rather than|in contrast to|unlike|without(?= the"
    r"| §))\b"
)
DENIAL_END = r"[;:]|, (?!§|i\.e)|\b(but|only|we)\b"
# "With this in place of (3), ..." and "... in place of (3) gives ..." go on to a claim.
STEP_FOLLOWS = (
    r"(?<!⟧), (?=§)|, (?=§\W*$)|\b(gives|yields|shows|leads|implies|results|one (has|gets|obtains)"
    r"|to (get|obtain))\b"
)
# In a proof, these are the theorem's. An induction hypothesis is the proof's own.
RECALLED = r"^(?!.*induct).*\b(the|our|its) (\w+ )?(assumptions?|hypothes[ei]s)$"
FACT = "⟪|inequality|fact|identity|bound|characteri[sz]ation|propert|lemma|estimate:"
LEADS = (
    r"(^|\(\w{1,3}\) |[,;:] (and |but |while |so )?|\b(that|then|and|but|now|hence|thus|so),? )$"
)


class Stretch(NamedTuple):
    start: int
    mood: Mood
    naming: bool = False  # the words announce a definition or a method
    cue: str = ""  # the words that set the mood


def stretches(text: str, kind: str, opening: Mood = "plain") -> list[Stretch]:
    """`text` has its quantifiers blanked out by `#`, and `kind` is that of the region."""
    if kind in ("text", "remark", "definition") and has(NOTION, text):
        return [Stretch(0, "notion")]
    found = [Stretch(0, opening, cue="assume" * (opening == "assume"))]
    began = 0  # of the present mood
    for cue in pattern(CUE).finditer(text):
        last, word = found[-1], cue[0].lower().strip()
        if cue.lastgroup == "again":  # it goes on from the last "that", past any consequence
            that = [*pattern(r"(?<!so )(?<!such )\bthat\b").finditer(text, 0, cue.start())][-1:]
            earlier = mood_at(found, that[0].start()) if that else last
            resumes = earlier.mood == "assume" and kind != "proof" and "then" not in last.cue
            found += [earlier._replace(start=cue.start())] * (resumes and last.mood == "claim")
            continue
        mood = Turn(text, cue, last, began, kind).mood()
        naming = cue.lastgroup in ("name", "choose", "where") or word == "let"
        kept = mood == last.mood and cue.lastgroup not in ("assume", "choose", "if")
        kept = kept and not has("^(defin|denot)", word)
        kept = kept or (cue.lastgroup == "choose" and mood == last.mood == "plain")
        began = began if mood == last.mood else cue.start()
        naming = last.naming if cue.lastgroup == "same" else naming
        found.append(Stretch(cue.start(), mood, naming, last.cue if kept else word))
    for denial in pattern(DISOWNED).finditer(text):
        ends = rf"{DENIAL_END}|{STEP_FOLLOWS}" if kind in ("proof", "theorem") else DENIAL_END
        ending = pattern(ends).search(text, denial.end())
        end = ending.start() if ending else len(text)
        resumed = mood_at(found, denial.start() - 1)._replace(start=end)
        outside = [s for s in found if not denial.start() <= s.start < end]
        found = sorted(
            [resumed, *outside, Stretch(denial.start(), "notion")], key=lambda s: s.start
        )
    return found


def mood_at(found: list[Stretch], at: int) -> Stretch:
    return next((s for s in reversed(found) if s.start <= at), found[0])


class Turn:
    """One cue, and the mood that it leads to from the present one."""

    def __init__(self, text: str, cue: re.Match[str], now: Stretch, began: int, kind: str) -> None:
        self.group, self.word, self.kind = cue.lastgroup, cue[0].lower().strip(), kind
        self.before, self.after = text[: cue.start()], text[cue.end() :]
        self.now, self.cue, self.since = now.mood, now.cue, text[began : cue.start()]
        self.supposing = now.mood in HYPOTHETICAL

    def mood(self) -> Mood:
        now, word = self.now, self.word
        match self.group:
            case "follow":
                return self._follow()
            case "assume" if word.startswith("instead") and self.kind != "text":
                return now
            case "assume" if self.kind == "proof" and has("required|we need$", word):
                return "provided"  # it is yet to be shown
            case "assume" if self.kind == "proof" and has(RECALLED, self.before + word):
                return "claim"
            case "assume":
                if has(
                    r"\b(since|as|because|recall(ing)?( that)?) (we|[^,]*⟧) (\w+ )?$",
                    self.before + word[:3] * (word[:3] == "we "),
                ):
                    return "claim"
                return "where" if (now, word) == ("claim", "given") else "assume"
            case "if":
                return self._if()
            case "choose" if word == "the choice" and self.kind == "proof" and self.before:
                return "claim"  # it recalls one
            case "choose" if has(
                r"^[^⟦]*\b(so that|such that|satisfy|follows|according)", self.after
            ):
                recalls = self.kind == "proof" or has(r"\b(was|were|been) $", self.before)
                return now if recalls or now in ("if", "notion") else "choose"
            case "choose":
                return now if now in ("if", "notion") else "choose"
            case "name" if now in ("claim", "notion") and has("^(defin|denot|abbrev|introd)", word):
                return "where"
            case "where":
                return self._where()
            case "exists" if self.kind == "theorem" and has(r"\bthere ", self.before + word):
                premise = now == "assume" or (self.supposing and "," not in self.since)
                return now if premise or (self.supposing and has("then", self.after)) else "claim"
            case "state":
                return self._state()
            case "aim" if self.kind == "text" and has("try|want|like", word):
                return "notion"
            case "aim" if not self.supposing and word != "s.t":
                shows = self.kind == "theorem" or has(r"^ (to )?(show|prove|bound)", self.after)
                return "claim" if shows else "provided" if self.kind == "proof" else "notion"
            case "aim" if not self.supposing and self.kind != "assumption":
                return "notion"
        return now

    def _follow(self) -> Mood:
        if self.now == "notion" and self.before.endswith(" to "):
            return self.now
        later = self.word == "then" and self.kind in ("text", "algorithm") and self.before
        if later and (self.now in ("plain", "where") or self.before.endswith("and ")):
            return self.now  # it tells of the order of steps
        purpose = self.word == "so that" and not self.before.endswith(", ")
        sized = self.kind != "proof" and has(r"(enough|sufficiently \w+) $", self.before)
        if purpose and (sized or has(r"choos|chos|pick|select|tak|set", self.cue)):
            return self.now
        if self.word == "by" and (self.now != "plain" or not has(LEADS, self.before)):
            return self.now
        if self.word == "by" and has("denot", self.before + self.after):
            return self.now
        if self.word[:2] == "us" and self.kind == "assumption":
            return self.now
        if self.word[:2] == "us" and self.supposing and self.kind != "proof":
            return self.now
        if self.word in ("use", "uses") and self.kind == "text" and self.now == "plain":
            return "claim" if has(FACT, self.after) else "where"
        spells = self.kind == "assumption" or (self.supposing and self.kind != "proof")
        return self.now if spells and self.word.startswith("mean") else "claim"

    def _if(self) -> Mood:
        if self.kind == "text" and has(r"\bcan be \w+ed $", self.before) and ": ⟦" in self.after:
            return self.now  # "this can be avoided if each worker ...:" goes on to a method
        leads = has(LEADS, self.before) or not has("§|⟪", self.before)
        if leads and (has(r"\bthen\b|[,:]", self.after) or not has("§", self.before)):
            return "if"
        return self.now if self.word == "under" else "provided"

    def _where(self) -> Mood:
        now, word = self.now, self.word
        if word == "with" and has(r"\b(combin|together|along|compar)\w*\b[^,]*$", self.before):
            return now if self.supposing else "claim"
        resumes = word == "where" or (word == "with" and has(r"\bseek\b.* by .*⟧,? $", self.before))
        if self.supposing or now == "provided" or (now == "notion" and not resumes):
            return now
        opens = has(LEADS, self.before) and not has(r"§|\b(is|are|remains?|conv\w+)\b", self.before)
        word = "for" if word == "after" else word
        if word in ("with", "for") and opens and self.kind in ("theorem", "proof"):
            return "choose" if word == "with" else "if"
        return now if word == "for" and self.kind != "theorem" else "where"

    def _state(self) -> Mood:
        """A verb such as "satisfies" starts the claim, unless it is within a hypothesis."""
        now, word, since = self.now, self.word, self.since
        if self.kind == "assumption" and now != "claim":
            return "assume" if has(r"satisf|obey|hold|ha(s|ve)$", word) else "claim"
        relative = has(r"\b(that|which|to|and|must|should) $", self.before) and word[:3] != "we "
        verb = has(r"^(satisf|obey|hold|ha[sv])", word)
        relative = relative and (verb or not has(", (which|and) $", self.before))
        if now in ("where", "plain") and verb:
            main = self.kind == "theorem" and not has(r"\bwhere\b[^,]*$", self.before)
            return "claim" if main and not relative else now
        if now == "notion" or (self.supposing and has(r"\bthen\b", self.after)):
            return now
        if now == "assume" and self.kind == "proof" and not verb and word != "we have":
            return "claim"
        if now == "assume" and self.cue.endswith("under") and not verb:
            return "claim"
        if now == "assume":
            parted = has(r"[⟧⟫\w)],(?: #+,?)? (?:the [\w -]+|§ )?$", since)
            parted = parted and not has(r"\b(and|that),? #+,? $", since)
            closed = has("ing$|given", self.cue) or (has("§|⟪", since) and not verb)
            return "claim" if parted and closed else now
        if self.supposing or now == "provided":
            inside = now != "choose" and "," not in since and not has(r"^(under|for)", self.cue)
            return now if relative or (inside and verb) else "claim"
        return "claim"
