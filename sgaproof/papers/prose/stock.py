"""Finding the stock phrases in a sentence, each with what it is said of."""

from __future__ import annotations

import re
from dataclasses import dataclass
from typing import NamedTuple

from sgaproof.papers.document import Formula
from sgaproof.papers.prose import symbols as sy
from sgaproof.papers.prose.phrases import PHRASES, WORDS, phrase
from sgaproof.papers.prose.wording import Line, has, pattern
from sgaproof.papers.statements import Phrase

LINK = (
    r"\b(is|are|be|being|remains?|stays?|has|have|having|satisf(?:y|ies|ying)|admits?|obeys?"
    r"|attains?|achieves?|denotes?|stands? for|forms?|possess(?:es)?|for)\b"
)
ADVERBS = (
    r"(?:(?:also|all|both|each|now|still|again|further|additionally|moreover|always|only|then|itself"
    r"|to|will|must|shall|can|may|need|does|do|not|assumed|supposed|taken|required|is|are"
    r"|in addition) )*"
)
NOUN = (
    r"(?:functions?|objectives?|loss(?:es)?|costs?|components?|regulari[sz]ers?|potential|sets?"
    r"|subsets?|domain|region|operators?|maps?|mappings?|matri(?:x|ces)|sequences?|estimat\w+"
    r"|(?:step|batch)[- ]?sizes?|learning rates?|rates?|parameters?|constants?|numbers?|scalars?|reals?"
    r"|weights?|points?|vectors?|variables?|samples?|ind(?:ex|ices)|noise|errors?|stochastic"
    r"|(?:sub)?gradients?|oracle|start\w*|initial\w*|iterates?|compress\w+|copies|draws?|data)"
)
FILLER = (
    r"(?:an?|the|some|and|but|also|both|all|each|non-?empty|real(?:-valued)?|unique(?:ly)?|global(?:ly)?"
    r"|continuously|given|arbitrary|any|further|additionally|now|still|again|jointly|possibly|finite"
    r"|everywhere|local|assumed|to|be|mutually|conditionally|open|strictly|its|feasible|true|full"
    r"|almost|surely|chosen|drawn|sampled|at|least|one|not|necessarily|only|fresh|new|single|such)"
)
BREAK = (
    r"[.;:]|\b(that|where|which|whose|if|then|since|because|so|hence|thus|we|let|when|while|i\.e)\b"
)
OTHER_KIND = (
    r"\b(quasi|pseudo|log|exp|locally|local|block|coordinate|\w+wise|essentially|relatively|uniformly(?= $)"
    r"|almost|approximate(ly)?|nearly|restricted|average|expected|mean-squared?|one-point|hypo|geodesically"
    r"|generalized|weakly|star|piecewise|pairwise|one-sided|asymptotically|strongly|semi|either|or)[- ]?(§-)?$"
)
DENIAL = (
    r"\b(non-?|not (necessarily |even |be |assumed to be )?|no longer |neither |nor )(an? )?(§-)?$"
)
GENERAL_NORM = r"(?:with respect to|w\.r\.t\.?|in|for|under) (?:the |a |some )?(?:given |general )?(?:norm )?(§)"
# What a property becomes when it is said of a part of the subject, as in "its gradient is ...".
PARTS = {
    ("gradient", "Lipschitz"): "smooth",
    ("gradient", "bounded set"): "bounded gradients",
    ("subgradient", "bounded set"): "bounded gradients",
    ("variance", "bounded set"): "bounded variance",
    ("second moment", "bounded set"): "bounded second moment",
}
PART = r"(stochastic gradient|(?:sub)?gradient|variance|second moment|\w+?)s?"
SIGNS = {"positive": ">", "nonnegative": r"\ge"}
PROPERTY = "|".join(f"(?P<p{i}>{words})" for i, (_, words, _) in enumerate(WORDS))


@dataclass
class Topic:
    """What the paper is about so far, for the phrases that leave it unsaid."""

    time: str = "k"
    objective: str = "f"
    over: str = ""
    subject: str = ""  # of the last phrase, for "it"


class Found(NamedTuple):
    at: int
    end: int
    says: Phrase | Formula | None  # None for a property that is not a stock one
    subject: str
    denied: bool = False


def names_in(chain: list[Formula], topic: Topic) -> list[str]:
    r"""What a piece of mathematics names: `f` in `f : A \to B`, `\xi_k` in `\xi_0, \xi_1, \dots`."""
    text = chain[0].left if sy.symbols(chain[0].left) or not chain[0].right else chain[0].right
    text = sy.split(text, (":", r"\colon"))[0]
    if sequence := re.fullmatch(r"\\\{(.*)\\\}([_^].*)?|\((.*?)\)_.*", text):
        text = sequence[1] or sequence[3] or text
    parts = sy.listed(text)
    if sy.DOTS.search(text) and len(parts) > 1:
        member = re.search(r"[_^]\{?[nmNM]\}?$", parts[-1])
        return [re.sub(r"(?<=[_^])(\{\(?\d\)?\}|\d)", "i" if member else topic.time, parts[0])]
    return [re.sub(r"\(\s*(\\cdot|[a-z]|\\\w+(\{[a-z]\})?)\s*\)$", "", p) if _applied(p) else p
            for p in parts]  # fmt: skip


def _applied(latex: str) -> bool:
    return bool(sy.lone(re.sub(r"^\\nabla|\\cdot", " x" * ("cdot" in latex), latex)))


def _subject(line: Line, text: str, start: int, topic: Topic) -> tuple[str, list[str]] | None:
    """The part and the names that a predicate at `start` is said of; None if it is no predicate."""
    near = max(0, start - 240)
    links = list(pattern(rf"{LINK}|\b(with|whose|of(?= ¤))\b").finditer(text, near, start))
    while links and has(r"^(with|for)$", links[-1][0]) and "⟦" in text[links[-1].end() : start]:
        links.pop()  # as in "is smooth with constant L and convex"
    if not links:
        return None
    link = links[-1]
    gap, before = text[link.end() : start], text[near : link.start()]
    gap = pattern(
        r"\b(on|over|by|in|from|constant|parameter|modulus|with|of|for \w+) (\w+ ){0,2}§"
    ).sub("", gap)
    if has(rf"{BREAK}|§|\b(of|by|for|than|from|on|over|in)\b", gap) or len(gap.split()) > 14:
        return None
    if link[0].lower() == "for" and not has(r"\b(write|use) § $", before):
        return None
    before = pattern(rf"(,? (which|that))?,? {ADVERBS}$").sub("", before)
    before = pattern(rf"(?<=⟧)(,| \()(?: ?(?:for )?(?:\w+ )?§)[),]$").sub(
        "", before.rstrip(",") + "," * has(r"⟧, (\w+ ){0,2}§, $", text[: link.start()])
    )
    if said := pattern(
        rf"(?:{PART} of (?:\w+ ){{0,3}})?(§(?:(?:,? and|,) (?:the \w+ )?§)*)$"
    ).search(before):
        chains = [line.chain(mark) for mark in pattern("§").findall(said[2])]
        several = has(r"^(are|be|have|denote|satisfy)$", link[0]) and not has(
            rf"({LINK}|\b(by|on|over|with|constant|all)) $", before[: said.start(2)]
        )
        alike = [c for c in chains[:-1] if bool(c[0].relation) == bool(chains[-1][0].relation)]
        chains = [*alike, chains[-1]] if several else chains[-1:]
        part = "" if has(r"^(each|all|both|any|sequence|family)?$", said[1] or "") else said[1]
        if link[0].lower() == "with" and has(r"\b(on|over|of) $", before[: said.start(2)]):
            return "", [topic.subject]
        return part.lower(), [name for chain in chains for name in names_in(chain, topic)]
    if owned := pattern(rf"\b(its|their|whose|the|all) {PART}$").search(before):
        part = owned[2].lower()
        if has(r"^(objective|function|loss|cost|problem)$", part):
            return "", [topic.objective]
        of_objective = part.endswith("gradient") and owned[1].lower() in ("the", "all")
        return part, [topic.objective if of_objective else topic.subject]
    if has(r"\b(objective|loss|cost) function$", before):
        return "", [topic.objective]
    if has(rf"(\b(and|but|it|they)|,|¤|\b(an?|¤,?) {NOUN})$", before) or link[0] == "whose":
        return "", [topic.subject]
    return "it", [""]


def _apposed(line: Line, text: str, end: int, topic: Topic) -> list[str]:
    """The names that follow an adjective, as in "a closed convex set $C$"."""
    after = pattern(
        rf"(?:,? (?:¤+|{FILLER}(?= ¤)|non-?\w+))*((?: {NOUN})*)(?:,(?= §,))? (§)(?!-)"
    ).match(text, end)
    if not after:
        return []
    chain = line.chain(after[2])
    if ", ⟦" in after[0] and chain[0].relation:
        return []
    names = names_in(chain, topic)
    return names if all(sy.lone(name) or sy.is_type(chain[0]) for name in names) else []


def _argument(line: Line, text: str, end: int, before: str, topic: Topic) -> str:
    """The formula that follows a phrase after one of the given words."""
    stop = pattern(BREAK if "is" in before.split("|") else rf"{BREAK}|{LINK}(?<!for)").search(
        text, end
    )
    window = text[end : stop.start() if stop else None]
    if "on|" not in before and "of" not in before:  # a constant belongs to the nearest property
        window = window.split("¤")[0]
    fillers = rf"(?:(?:{FILLER}|{NOUN}|¤+,?|modulus|distribution|law|Lipschitz|smoothness|value) )*"
    found = pattern(rf"(?:^|\b)(?:{before}) {fillers}(§)(?!-)").search(window)
    if not found:
        return ""
    chain = line.chain(found[1])
    if chain[0].relation in (r"\in", r"\sim") and has(r"over|from", before):
        return chain[0].right
    whole = not chain[0].relation and has("given|from|estimat", before)
    return chain[0].left if whole else ", ".join(names_in(chain, topic))


def find(line: Line, topic: Topic) -> list[Found]:
    matches = list(
        pattern(
            rf"(?:(?P<constant>§)(?:-| (?=smooth|strongly|Lipschitz)))?\b(?:{PROPERTY})\b"
        ).finditer(line.text)
    )
    text = line.text
    for match in matches:  # so that one property does not hide the subject from the next
        start = _start(line, match)
        text = text[:start] + "¤" * (match.end() - start) + text[match.end() :]
    found = [f for match in matches for f in _property(line, text, match, topic)]
    return sorted(found + _strange(line, text, topic), key=lambda f: f.at)


def _start(line: Line, match: re.Match[str]) -> int:
    """Without a hyphen, a formula before a property is its constant only after a verb."""
    loose = match["constant"] and line.text[match.end("constant")] == " "
    if loose and not has(r"\b(is|are|be|and|an?) $", line.text[: match.start()][-6:]):
        return match.end("constant") + 1
    return match.start()


def _property(line: Line, text: str, match: re.Match[str], topic: Topic) -> list[Found]:
    name, _, after = WORDS[int(str(match.lastgroup)[1:])]
    start, end = _start(line, match), match.end()
    before, rest = line.text[max(0, start - 40) : start], line.text[end : end + 80]
    predicate = _subject(line, text, start, topic)
    names, part = _apposed(line, text, end, topic), ""
    if names and predicate and all(predicate[1]) and name in ("unbiased", "diameter", "bounded below",
            "bounded variance", "bounded second moment", "minibatch") and not has(NOUN, rest.split("⟦")[0]):  # fmt: skip
        names = []
    owner = (
        predicate[1]
        if predicate and has(r"\b(has|have|admits?|attains?|achieves?|with)\b[^⟧]*$", before)
        else []
    )
    if naming := pattern(rf"\bby (§),? (?:{FILLER} )*$").search(before):
        names = names_in(line.chain(naming[1]), topic)
    elif has(r"\bdenot", line.text) and (
        naming := pattern(r"[^,;]*?(, denoted)? (by|as) (§)").match(rest)
    ):
        names = names or (names_in(line.chain(naming[3]), topic) if name in NAMED else [])
    if not names and name in ("minimiser", "minimum value") and owner:
        names = [""]
    elif not names and predicate:
        part, names = predicate
    elif not names and name in DRAWN and (drawn := line.marks(max(0, start - 60), start)):
        names = names_in(drawn[-1][1], topic)
    elif not names and has(r"\b(assum\w+|suppos\w+) (only |also )?$", before):
        names = [topic.objective]
    constant = (
        ", ".join(names_in(line.chain(match["constant"]), topic))
        if match["constant"] and start == match.start()
        else ""
    )
    arguments = [_argument(line, text, end, words, topic) for words in after]
    if after[-1:] == ("on|over",) and name not in NAMED and has(r"\bminimi[sz]", line.text[:start]):
        arguments[-1] = ""  # the set is that of the problem
    if called := pattern(r"\bcall (?:\w+ ){0,3}(§) $").search(before):
        names = names_in(line.chain(called[1]), topic)
    if constant and arguments:
        arguments[0] = constant
    denied = has(DENIAL, before)
    odd = (
        "," in constant
        or has(OTHER_KIND, before)
        and name not in ("bounded set", "bounded below", "bounded gradients", "bounded variance")
        or has(r"^ (relative|in expectation|on average|or\b|in § for)", rest)
    )
    found: list[Found] = []
    for subject in names:
        says = None if odd else _phrase(line, match, name, part, subject, arguments, owner, topic)
        found.append(Found(start, end, says, subject, denied))
        if norm := pattern(rf" (?:with \w+ § )?(?:(?:on|over) § )?{GENERAL_NORM}").match(rest):
            written = line.chain(norm[1])[0].left
            if has(r"\\\||Vert|ell", written) and not has(r"_\{?2", written):
                found.append(Found(start, end, phrase("norm", written, "general"), written))
    if any(names) and name not in (*NAMED, *SIGNS):
        topic.subject = names[-1]
    return found


NAMED = (
    "minimiser",
    "minimum value",
    "conditional expectation",
    "projection",
    "prox",
    "filtration",
    "Bregman",
    "norm",
)
DRAWN = ("uniform index", "iid", "independent", "distributed")


def _phrase(line: Line, match: re.Match[str], name: str, part: str, subject: str,
            arguments: list[str], owner: list[str], topic: Topic) -> Phrase | Formula | None:  # fmt: skip
    """The phrase that a property amounts to for this subject."""
    rest = line.text[match.end() : match.end() + 60]
    if gradient := re.fullmatch(r"\\nabla\s*(.+)", subject):
        if not part and ("gradient", name) in PARTS:
            part, subject = "gradient", gradient[1]
    if part:
        name = PARTS.get((part, name), "")
    if name in SIGNS:
        return Formula(subject, SIGNS[name], "0", line.place, False) if subject else None
    if not name or not (subject or owner):
        return None
    typed = [
        c[0] for c in line.chains if c[0].left == subject and c[0].relation.startswith(r"\sub")
    ]
    is_set = bool(typed) or has(r"^(,? (and )?\w+){0,3} (sub)?sets?\b|^ (domain|region|body)", rest)
    is_set = is_set or has(r"\b(set|domain|region) § (is|be)\b[^⟧]*$", line.text[: match.start()])
    if name == "convex" and (is_set or subject == topic.over):
        return phrase("convex set", subject)
    if name == "bounded set" and (
        any(arguments) or not (is_set or "compact" in match[0] or subject == topic.over)
    ):
        return None
    if name in ("minimiser", "minimum value"):
        f = arguments[0] or "".join(owner[:1]) or topic.objective
        if subject and (sy.symbols(subject)[:1] or [sy.Symbol("", ())])[0].name.split("^")[0] == f:
            name = "minimum value"
        if has(r"^ (of|to) (?!(the )?(§|⟪|problem|objective|function))", rest):
            return None
        if "solution" in match[0] and not topic.objective:
            return phrase("solution", subject)
        arguments = [f, arguments[1] or (topic.over if f == topic.objective else "")]
    if name == "conditional expectation" and "E" not in subject:
        return None
    if name == "norm":
        return phrase(
            name,
            subject,
            "dual"
            if "dual" in match[0]
            else "Euclidean"
            if has("Euclid|standard", match[0])
            else "general",
        )
    if name == "minibatch":
        how = pattern(r"\b(with|without) replacement").search(line.text)
        arguments = [*arguments, how[1] if how else ""]
    if name in DRAWN and not arguments[0]:
        ranges = [
            c[0].right
            for c in line.chains
            if c[0].left == subject and c[0].relation in (r"\in", r"\sim")
        ]
        arguments = ranges[:1]
    if name == "independent" and arguments and arguments[0] and has(r"^ (at random )?from", rest):
        name = "iid"
    return phrase(name, subject, *arguments[: len(PHRASES[name]) - 1])


def _strange(line: Line, text: str, topic: Topic) -> list[Found]:
    """Properties that are not stock ones, as in "$f$ is coercive"."""
    found = []
    for said in pattern(
        rf"(§) {ADVERBS}(is|are|be|has|have|satisf(?:y|ies)|obeys?) (?!the (?!.{{0,40}}(condition|property|inequality)))"
    ).finditer(text):
        words = pattern(
            rf"{BREAK}|§|⟪|\b(of|for|with|by|on|over|in|from|as|to|at|and the|and its)\b"
        ).split(text[said.end() :])[0]
        known = rf"\b({FILLER}|{NOUN}|{LINK}|generated|produced|defined|computed|obtained|following|set|used|called|known|equal|run|updated|selected|picked|denoted|as|output|momentum|assumptions?)\b|[\W\d]"
        first, *others = pattern(r",| and ").split(words)
        adjectives = [
            w for w in others if has(r"^ ?\S+(ive|ous|ic|al|ble|ed|ar|ent|ant|ex|ian|ate)\b", w)
        ]
        if pattern(known).sub("", " ".join([first, *adjectives])):
            names = names_in(line.chain(said[1]), topic)
            found += [Found(said.start(2), said.end() + len(words), None, name) for name in names]
    return found
