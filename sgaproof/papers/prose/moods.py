"""The mood of each stretch of a sentence: whether it assumes, names, claims or only mentions."""

from __future__ import annotations

import re
from typing import Literal, NamedTuple

from sgaproof.papers.prose.wording import has, pattern

# "if" holds for its own sentence, and "provided" is an "if" that comes after what it qualifies.
Mood = Literal["plain", "assume", "if", "provided", "choose", "where", "claim", "notion"]
HYPOTHETICAL = ("assume", "if", "choose")

PARAMETER = (
    r"(?:(?:an?|the|any|some|now|instead|constant|fixed|decreasing|diminishing|positive|step[- ]?sizes?"
    r"|step|learning|rates?|parameters?|momentum|weights?|batch|size|of|to|be|as|choice|value|optimal"
    r"|particular|specific|small|large|enough|integer|number|:|,) ?)*"
)
CUES = {
    "same": r"i\.e\b|that is,|namely|in the sense that|meaning that|(?:which|this) means",
    "follow": r"by (?:the |our )?(?:\w+ )?(?:assumption|hypothesis|definition|choice|construction)"
    r"|(?<!where )(?:can|may) (?:also |then |now |thus )?(?:be )?(?:re)?(?:writ|express|bound|decompos)\w+"
    r"|(?:is|are) equivalent|equivalently|rewrit\w+|so that|in particular|then|hence|thus|therefore"
    r"|consequently|whence|so(?! far| on|-)|since|because|due to|thanks to|impl(?:y|ies|ying)"
    r"|not(?:e|ing|ice)(?= that| §|,| also)|observ\w+(?= that)|recall\w*|us(?:ed|es|ing)(?! (?:an?|the) (?:\w+ )?(?:step|learning))"
    r"|follows?(?= from| that| by)|show(?:s|n|ing)?|prov(?:es?|ing)|claim|conclude|deduce|in fact|indeed|clearly"
    r"|(?:^|(?<=, )|(?<=and ))as(?= §| \w+ (?:is|are)\b)|reduces to|becomes?|recovers?|as a (?:result|consequence)",
    "assume": r"assum(?:e|ing)|suppos(?:e|ing)|(?:is|are) (?:assumed|supposed|required)|let(?!'s| us)"
    r"|we (?:\w+ )?(?:require|impose|restrict|focus on)|given(?= an? | §| that| any)|fix"
    r"|(?:make|impose|need|adopt) the following (?:\w+ )?(?:assumption|condition|hypothes)\w+|assumptions?:|hypothes[ei]s:|case\b[^:§]{0,6}[:.(]",
    "if": r"if(?! and only)|when(?:ever)?|provided|as (?:long|soon) as|under(?! which)|in (?:the )?case",
    "choose": rf"(?:choos(?:e|ing)|chosen?|pick(?:s|ing)?|select(?:s|ing)?|tak(?:e|es|ing)|set(?:s|ting)?"
    rf"|letting|put(?:ting)?|us(?:e|es|ing)(?= (?:an?|the) (?:\w+ )?(?:step|learning))|the choice)(?= {PARAMETER}§)"
    r"|(?:sampl|draw)(?:e|es|s)?(?= (?:\w+ ){0,3}§)",
    "name": r"defin(?:e[sd]?|ing)|denot(?:e[sd]?|ing)|writ(?:e|ing)|abbreviat\w+|introduc\w+|consider\w*"
    r"|shorthand|notation|given by|generated|produced|iterat(?:es?|ion|ing)s?|updat\w+|performs?|computes?|runs?"
    r"|replace\w*|start(?:s|ing)?|initiali[sz]\w+|outputs?|returns?|methods?|algorithms?|schemes?|recursion"
    r"|rule|descent|sequences?|forms?(?= the)|we call",
    "where": r"where(?:in)?|here|with(?! respect| probability)|for some|for(?= (?:an?y? |all |every )?(?:\w+ ){0,3}§)",
    "state": r"we (?:\w+ )?(?:have|get|obtain|find|see|arrive|reach|derive)|one (?:has|gets|obtains)|(?:it|there) holds|ha(?:s|ve)(?= §(?!-))"
    r"|holds?|satisf(?:y|ies)|obeys?|giv(?:es|ing)|yields?|yielding|ensur(?:es?|ing)|guarantees?|achieves?"
    r"|leads? to|results? in|converges?|to (?:get|obtain)|enjoys?",
    "aim": r"we (?:\w+ )?(?:want|wish|aim|hope|seek|would like|try)|(?:goal|aim|task) is|subject to|s\.t\."
    r"|in order to|to (?:achieve|reach|guarantee|ensure|find)",
}  # fmt: skip
CUE = (
    r"(?<![\w⟪:-])(?:" + "|".join(f"(?P<{k}>{v})" for k, v in CUES.items()) + r")(?![\w])(?![^⟪]*⟫)"
)
TERM = (
    r"\b(we (\w+ )?(say|call)|(is|are) (said|called|termed)|^(recall:? (that )?)?an? [^.]*\b(is|satisfies)"
    r"|^(recall:? (that )?)?(the \w+ )?§ is [\w⟦⟧ -]+(?= if))\b.*\b(if|iff|when|whenever|provided)\b"
    r"|^[\w ]+ means\b|^(an?|any|every) (\w+ )?function (with|that|which)|\?\W*$|^(\W*\w+\W+)?(show|prove|verify|check) that"
)
UNTRUE = r"\b(not|cannot|n't|fails? to|never) (\w+ ){0,2}(hold|be true|true|valid)\b"
DISOWNED = (
    r"\b(not|cannot|n't|never|without|no longer|no need to) (\w+ ){0,2}?"
    r"(assum\w+|requir\w+|need\w*|impos\w+|ask|imply|have|expect|guarantee|satisfy|suppos\w+)\b"
    r"|\b(instead of|in place of|rather than|unlike)\b"
)


class Stretch(NamedTuple):
    start: int
    mood: Mood
    naming: bool = False  # the words announce a definition or a method


def stretches(text: str, kind: str, opening: Mood = "plain") -> list[Stretch]:
    """`text` has its quantifiers blanked out, and `kind` is that of the region."""
    if kind not in ("proof", "theorem", "assumption", "algorithm") and has(TERM, text):
        return [Stretch(0, "notion")]
    found = [Stretch(0, opening)]
    for cue in pattern(CUE).finditer(text):
        found.append(Stretch(cue.start(), *_next(text, cue, found, kind)))
    for denial in pattern(DISOWNED).finditer(text):
        ending = pattern(r"[;:]|, |\b(but|only)\b").search(text, denial.end())
        end = ending.start() if ending else len(text)
        resumed = [mood_at(found, denial.start() - 1)._replace(start=end)]
        kept = [s for s in found if not denial.start() <= s.start < end]
        found = sorted([*resumed, *kept, Stretch(denial.start(), "notion")], key=lambda s: s.start)
    return [Stretch(0, "notion")] if has(UNTRUE, text) and kind != "proof" else found


def mood_at(found: list[Stretch], at: int) -> Stretch:
    return next((s for s in reversed(found) if s.start <= at), found[0])


def _next(text: str, cue: re.Match[str], found: list[Stretch], kind: str) -> tuple[Mood, bool]:
    _, mood, naming = found[-1]
    word, before, after = cue[0].lower(), text[: cue.start()], text[cue.end() :]
    began = next((s.start for s in reversed(found) if s.mood != mood), -1)
    since = text[next(s.start for s in found if s.start >= began and s.mood == mood) : cue.start()]
    opens = not has(r"§|⟪", before) and all(
        s.mood != "claim" or kind != "proof" or s is found[-1] for s in found
    )
    awaited = mood in HYPOTHETICAL and has(r"\bthen\b", after)
    match cue.lastgroup:
        case "follow":
            purpose = word == "so that" and mood == "choose" and not before.endswith(", ")
            if purpose or (word == "using" and mood in HYPOTHETICAL and kind == "theorem"):
                return mood, naming
            if kind == "assumption" and word == "then" and mood != "if":
                return "claim", False
            return ("assume" if kind == "assumption" and word == "then" else "claim"), False
        case "assume":
            if mood == "claim" and word == "given":
                return "where", naming
            return "assume", word == "let"
        case "if":
            leads = opens or has(
                r"(^|[,;:] (and |but |while |so )?|\b(that|then|and|but),? )$", before
            )
            follows = leads and (has(r"\bthen\b|,", after) or not has("§", before))
            return ("if" if follows else mood if word == "under" else "provided"), False
        case "choose":
            return mood if mood in ("if", "notion") else "choose", True
        case "name":
            fresh = has(r"^(defin|denot|abbreviat|introduc)", word) and mood in ("claim", "notion")
            return ("where" if fresh else mood), True
        case "where":
            if mood in (*HYPOTHETICAL, "provided") or (mood == "notion" and word != "where"):
                return mood, True
            if word in ("with", "for") and opens and kind in ("theorem", "proof"):
                return ("choose" if word == "with" else "if"), True
            if word == "for" and kind != "theorem":
                return mood, naming
            return "where", True
        case "state":
            relative = has(r"\b(that|which|to|and|must|should) $", before) and not word.startswith(
                "to "
            )
            if kind == "assumption" and mood != "claim":
                return "assume", False
            if mood == "assume":
                ends = has(r"(§|⟫|\w),(?: #+,?)? (?:the [\w -]+|§ )?$", since) and not has(
                    r"\b(and|that),? #+,? $", since
                )
                ends = (
                    ends
                    and has("§|⟪", since)
                    and not has(r"^(holds?|satisf\w+|obeys?)$", word)
                    or ends
                    and has(r"^\w+ing\b|^given", since)
                )
                return ("claim" if ends and not awaited else mood), False
            if mood in (*HYPOTHETICAL, "provided"):
                inside = (
                    mood != "choose"
                    and "," not in since
                    and not has(r"^(under|for)", since)
                    and not word.startswith("we ")
                )
                return (
                    mood
                    if awaited or inside or (relative and not word.startswith("we "))
                    else "claim"
                ), False
            if mood in ("where", "plain") and has(r"^(satisf|obey|hold)", word):
                main = kind == "theorem" and not has(r"\bwhere\b[^,]*$", before) and not relative
                return ("claim" if main else mood), False
            return ("notion" if mood == "notion" else "claim"), False
        case "aim":
            if mood in HYPOTHETICAL:
                return mood, naming
            if kind == "proof":
                return ("claim" if has(r"^ (to )?(show|prove|bound)", after) else "provided"), False
            return ("claim" if kind == "theorem" else "notion"), False
    return mood, naming
