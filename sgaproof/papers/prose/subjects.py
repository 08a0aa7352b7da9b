"""What a property is said of. In `text`, each stock property is blanked out by the sign ¤."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from typing import NamedTuple

from sgaproof.papers.document import Formula
from sgaproof.papers.prose import symbols as sy
from sgaproof.papers.prose.wording import Line, has, pattern
from sgaproof.papers.statements import Phrase

OWNING = r"has|have|having|admits?|attains?|achieves?|reach(?:es)?(?= its)|possess(?:es)?"
LINK = (
    rf"\b(is|are|be|being|remains?|stays?|satisf(?:y|ies|ying)|obeys?|denotes?|forms?|{OWNING})\b"
)
ADVERBS = (
    r"(?:(?:also|all|both|each|now|still|again|further|additionally|moreover|always|only|then|to"
    r"|itself|will|must|shall|can|may|need|does|do|not|assumed|supposed|taken|required|is|are"
    r"|in addition) )*"
)
NOUN = (
    r"(?:functions?|objectives?|loss(?:es)?|costs?|components?|regulari[sz]ers?|potential|sets?"
    r"|subsets?|domain|region|operators?|maps?|mappings?|matri(?:x|ces)|sequences?|estimat\w+"
    r"|(?:step|batch)[- ]?(?:size|length)s?|learning rates?|rates?|parameters?|constants?|numbers?"
    r"|scalars?|reals?|weights?|points?|vectors?|variables?|samples?|ind(?:ex|ices)|noises?|errors?"
    r"|stochastic|(?:sub)?gradients?|oracle|start\w*|initial\w*|iterates?|compress\w+|copies"
    r"|draws?|data|local|constraint|feasible|steps?|terms?|risks?|criterion|functionals?|energy"
    r"|parts?|fields?|schedules?|summands?|penalty|empirical|expected|population|aggregate"
    r"|regressors?|observations?|gains?)"
)
FILLER = (
    r"(?:an?|the|some|and|but|also|both|all|each|every|non-?empty|real(?:-valued)?|unique(?:ly)?"
    r"|global(?:ly)?|continuously|given|arbitrary|any|further|additionally|now|still|again|jointly"
    r"|possibly|finite|everywhere|assumed|to|be|mutually|conditionally|open|strictly|its|true|full"
    r"|almost|surely|chosen|drawn|sampled|at|least|one|not|necessarily|only|fresh|new|single|such"
    r"|random|usual|uniformly|even|moreover|then)"
)
BREAK = (
    r"[.;:]|\b(that|where|which|whose|if|then|since|because|so|hence|thus|we|let|when|while|i\.e)\b"
)
PART = r"(stochastic (?:sub)?gradient|second moment|\w+?)s?"
COMPLEMENT = r"(\b(on|over|by|in|from|with|of|for) (\w+ ){0,3}|(?<=¤) )§(?!-)"
DESCRIBED = r"(?: §)? of (?:(?!(?:of|on|over|in|at|by|for|with|to|and) )[\w¤-]+,? ){1,6}(§)(?!-)"
MEAN = r"(\\mathbb\{E\}|E)[^[(]*$"
OF = r"(?:(?<=⟧ )|(?<=set )|(?<=domain ))of(?= $)"  # as in "a set of diameter D"
# What follows is only one operand of the subject.
COMBINED = r"(§ (plus|minus|times|(composed|convolved) with)|(tion|uct) of § (with|to|by)) $"
PROBLEM = r"objective|function|loss|cost|risk|problem"


@dataclass
class Topic:
    """What the paper is about so far, for the phrases that leave it unsaid."""

    indices: set[str] = field(default_factory=lambda: set("ijkt"))  # of steps, and of members
    time: str = "k"
    objective: str = ""
    over: str = ""
    subjects: tuple[str, ...] = ("",)  # of the last phrase, for "it"
    functions: set[str] = field(default_factory=set)  # that are said to be smooth or convex
    costs: set[str] = field(default_factory=set)  # all names of functions, also f_i and ell_t
    classes: dict[str, list[Phrase | None]] = field(default_factory=dict)  # of functions, by name
    family: str = ""  # "the losses"
    step: str = ""  # "the step size"
    operators: bool = False  # so a solution need not be a minimiser

    @property
    def function(self) -> str:
        """What "the objective" means; empty if there is no telling."""
        return self.objective or (
            "" if len(self.functions) > 1 else min(self.functions, default="f")
        )

    def note_step(self, formulas: list[Formula]) -> None:
        for formula in filter(sy.is_recursion, formulas):
            size = re.search(r"-\s*(\\[a-z]+)(_(\w|\{\w\}))?", formula.right)
            self.step = size[0][1:].strip() if size and sy.GREEK.match(size[1]) else self.step

    def pose(self, objective: str, over: Formula | None) -> None:
        within = "" if over is None else over.right if over.relation == r"\in" else over.left
        self.objective, self.over = objective, "" if r"\mathbb" in within else within


class Subject(NamedTuple):
    names: list[str]  # one is empty if the paper names nothing
    part: str = ""  # "gradient", in "the gradient of f is ..."
    owns: bool = False  # as in "f has a ..."


def names_in(chain: list[Formula], topic: Topic) -> list[str]:
    r"""What a formula names: `f` in `f : A \to B`, and `\xi_k` in `\xi_0, \xi_1, \dots`."""
    first = chain[0]
    text = first.left if sy.symbols(first.left) or not first.right else first.right
    text = sy.split(text, (":", r"\colon"))[0]
    if mapped := re.fullmatch(r"(.+?)\s*\\mapsto\s*(.+)", sy.latex_of([first])):
        return [mapped[2].replace(f"({mapped[1]}", r"(\cdot", 1)]
    if sequence := re.fullmatch(r"\\\{(.*?)\\\}([_^].*)?|\((.*?)\)(_.*)?", text):
        text = sequence[1] or sequence[3] or text
    parts = sy.listed(text)
    if sy.DOTS.search(text) and len(parts) > 1:
        index = "i" if re.search(r"[_^,]\{?\(?\s*[nmbNMB]\)?\}?$", parts[-1]) else topic.time
        terms = [
            re.subn(r"(?<=[_^])(\{\(?\d\)?\}|\d)|(?<=,) ?\d(?=\})", index, part) for part in parts
        ]
        return list(dict.fromkeys(term for term, numbered in terms if numbered)) or [text]
    variable = r"(?<=[\w}])\(\s*(\\cdot|[a-z]|\\[a-z]+(\{\\?[a-z]+\})?)\s*\)$"
    return [re.sub(variable, "", part) for part in parts] or [""]


def of_predicate(line: Line, text: str, start: int, topic: Topic) -> Subject | None:
    """The subject of the property at `start`; None if that is not a predicate."""
    near = max(0, start - 240)
    links = list(
        pattern(rf"{LINK}|\b(with|whose|(?<=⟧ )(for|an?|the(?= (\w+ )?¤))|{OF})\b").finditer(
            text, near, start
        )
    )
    if (
        links
        and links[-1][0] == "the"
        and not has(r"\blet .*(and|,) § $", text[: links[-1].start()])
    ):
        links.pop()
    while links and has("^(with|for)$", links[-1][0]) and "⟦" in text[links[-1].end() : start]:
        links.pop()  # as in "is smooth with constant L and convex"
    if not links:
        return None
    verb, before = links[-1][0].lower(), text[near : links[-1].start()]
    gap = pattern(COMPLEMENT).sub("", text[links[-1].end() : start])
    gap = pattern(r"\b(sequence|family) of|\bin addition|\bin particular").sub("", gap)
    if (
        has(rf"{BREAK}|§|\b(of|by|for|than|from|on|over|in|to|before|after|via|near|around)\b", gap)
        or len(gap.split()) > 14
    ):
        return None
    if verb in ("a", "an", "the") and not has(r"(\b(be|is|let) .*(and|,)|\blet) § $", before):
        return None
    if verb == "for" and not has(r"\b(write|use|stands)\b", before):
        return None
    owns = has(f"^({OWNING}|with|whose|of)$", verb)
    relative = has(r"\b(which|that) $", before)
    before = pattern(r"(?<=⟧)(, (for )?(\w+ )?§,| \([^()]*\))(?= $)").sub("", before)
    before = pattern(rf"(,? (which|that))?,? {ADVERBS}$").sub("", before)
    several = rf"§(?:(?:,? and|,) (?:the |each |all )?(?:{NOUN} )*§)*"
    if said := pattern(rf"(?:\b{PART} (?:of|between) (?:\w+ ){{0,3}})?(?<!-)({several})$").search(
        before
    ):
        ahead = before[: said.start(2)]
        if (verb == "with" or relative) and has(r"\b(on|over|of) $", ahead):
            return Subject([*topic.subjects], "", owns)
        chains = [line.chain(mark) for mark in pattern("§").findall(said[2])]
        chains = chains[-1:] if len(chains) == 2 and ", and" in said[2] else chains  # two clauses
        if verb == "with" and chains[-1][0].relation in sy.ORDERS and ahead.endswith(", "):
            return Subject([*topic.subjects], "", owns)  # "is convex, c > 0, with a minimiser"
        chains = [c for c in chains if names_in(c, topic)[0] not in topic.indices] or chains
        alike = [c for c in chains if sy.is_bound(c) == sy.is_bound(chains[-1])]
        alike = (
            alike[1:]
            if has(rf"({LINK}|\b(by|on|over|with|constant|all|given)) $", ahead)
            else alike
        )
        chains = alike if has("^(are|be|have|denote|satisfy)$", verb) and alike else chains[-1:]
        part = (said[1] or "it" * has(COMBINED, ahead)).lower()
        part = "" if has(r"^(each|all|both|any|sequence|family|\w*ness)$", part) else part
        return Subject([name for chain in chains for name in names_in(chain, topic)], part, owns)
    described = pattern(r"(§) (?:is|be) an? [\w¤, -]+$").search(before)
    apposed = relative or verb in ("with", "whose", "of")
    if described and apposed and not has(r"\b(of|on|over|in|for|to)\b", described[0]):
        return Subject(names_in(line.chain(described[1]), topic), "", owns)
    earlier = pattern(r"(§) (?:is|may|need|can)\b[^⟦]*\bit$").search(before)
    if earlier and not has(r"\b(of|on|over|in) $", before[: earlier.start()]):
        return Subject(names_in(line.chain(earlier[1]), topic), "", owns)
    objective = topic.function
    if topic.family and has(
        r"\b((each|every) (\w+ )?(loss|cost|component|function)|(the|all) (\w+ )?(losses|costs"
        r"|components|functions))$",
        before,
    ):
        return Subject([topic.family], "", owns)
    if has(r"\b(the|all|our) (step[- ]?(size|length)|learning rate)s?$", before):
        return Subject([topic.step], "", owns)
    if has(rf"\b(the|our) (\w+ )?({PROBLEM})$", before):
        return Subject([objective], "", owns)
    if owned := pattern(rf"(?<!of )\b(its|their|whose|the|all|each|every) {PART}$").search(before):
        part, general = owned[2].lower(), owned[1].lower() not in ("its", "their", "whose")
        return Subject([objective] if general and "grad" in part else [*topic.subjects], part, owns)
    if has(r"\bit$", before) and not any(topic.subjects) and has(r"§[^⟦]*\bit$", before):
        named = names_in(line.marks(0, start)[-1][1], topic)
        return Subject(named if named == [objective] else [""], "", owns)
    if verb == "with" and has(r"¤ of [\w ]+$", before):  # "independent of the past, with mean zero"
        return Subject([*topic.subjects], "", owns)
    same = r"\b(and|but|it|they)$|,$" if not relative else rf"\b(is|be) .*(¤|{NOUN})$"
    if has(same, before) or verb == "whose" or (verb == "with" and has(rf"(¤|{NOUN})$", before)):
        return Subject([*topic.subjects], "", owns)
    return Subject([""], "it", owns)


def of_fragment(line: Line, text: str, start: int, topic: Topic) -> list[str]:
    """The subject of a property with no verb, as in "with $f$ convex" or "$f_i$, each convex"."""
    words = r"(?:\b(?:with|and|for|let|take|assume|suppose|given|each) (§)|(§), (?:each|all|both)) "
    said = pattern(words + r"(?:¤+,? (?:and )?)*$").search(text, max(0, start - 160), start)
    return names_in(line.chain(said[1] or said[2]), topic) if said else []


def of_adjective(line: Line, text: str, end: int, topic: Topic) -> list[str]:
    """The names that follow a property, as in "a closed convex set $C$"."""
    others = rf"(?:,? (?:¤+|{FILLER}(?= ¤)|(?:possibly )?non-?\w+,?))*"
    after = pattern(rf"{others}(?: {NOUN})*(?:,(?= §,))? (§)(?!-)").match(text, end)
    if after and has(
        r"\b(variance|moment|at most|bounded)( by)? $", line.text[end : after.start(1)]
    ):
        return []  # that is its size
    if not after or (", ⟦" in after[0] and line.chain(after[1])[0].relation):
        return []
    chain = line.chain(after[1])
    if sy.is_recursion(chain[0]) or not (
        sy.is_bound(chain) or sy.named(chain[0]) or sy.is_type(chain[0]) or not chain[0].relation
    ):
        return []
    names = names_in(chain, topic)
    return (
        names
        if all(sy.lone(name) or "cdot" in name or re.match(MEAN, name) for name in names)
        else []
    )


def complement(line: Line, text: str, end: int, leading: str, topic: Topic) -> str:
    """The formula that follows a property after one of the `leading` words."""
    words = leading.split("|")
    stop = pattern(BREAK if "is" in words else rf"{BREAK}|{LINK}|\b(case|setting),").search(
        text, end
    )
    window = text[end : stop.start() if stop else None]
    if not {"on", "of", "from", "size"} & set(words):  # a constant belongs to the nearest property
        window = window.split("¤")[0]
    between = rf"(?:(?:{FILLER}|{NOUN}|¤+,?|modulus|distribution|law|Lipschitz|value|same) )*"
    found = pattern(rf"(?:^|\b)(?:{leading}) {between}(§)(?!-)").search(window)
    if not found and leading == "of" and (found := pattern(DESCRIBED).match(window)):
        applied = re.fullmatch(r"\\?\w+(\{\w\})?\(\\?\w+\)", line.chain(found[1])[0].left)
        found = found if applied else None
    if not found or found[0].startswith(" and"):
        return ""
    first = line.chain(found[1])[0]
    if sy.is_recursion(first) or has(r"\b(means|way|help|terms|use) $", window[: found.start()]):
        return ""  # as in "the minimiser is sought by means of ..."
    if first.relation in (r"\in", r"\sim") and {"over", "from"} & set(words):
        return first.right
    if first.relation and not sy.is_bound([first]) and not sy.named(first):
        return ""
    whole = not first.relation and bool({"given", "from", "estimates"} & set(words))
    return first.left if whole else ", ".join(names_in(line.chain(found[1]), topic))
