"""Finding the stock phrases in a sentence."""

from __future__ import annotations

import re
from collections.abc import Iterator

from sgaproof.papers.document import Formula
from sgaproof.papers.prose import idioms
from sgaproof.papers.prose import subjects as su
from sgaproof.papers.prose import symbols as sy
from sgaproof.papers.prose.idioms import Found
from sgaproof.papers.prose.lexicon import IDLE, PROPERTIES, TELLING, unknown_word
from sgaproof.papers.prose.phrases import ON, PHRASES, WITH, WORDS, phrase
from sgaproof.papers.prose.subjects import Subject, Topic, names_in
from sgaproof.papers.prose.wording import Line, has, pattern
from sgaproof.papers.statements import Phrase

PROPERTY = r"(?:(?P<constant>§)(?:-| (?=smooth|strongly|Lipschitz)))?\b(?:{})(?!\w)".format(
    "|".join(f"(?P<p{i}>{words})" for i, (_, words, _) in enumerate(WORDS))
)
# What makes a property another one than that of its name.
PREFIX = (
    r"\b(quasi|pseudo|log|exp|local(ly)?|block|coordinate|\w+wise|essentially|relatively|almost"
    r"|approximate(ly)?|nearly|restricted|average|expected|mean-squared?|one-point|hypo"
    r"|geodesically|generalized|weakly|star|one-sided|asymptotically|strongly|semi|individually"
    r"|(second|third|higher)-order|squared|Bregman|common|shared|weighted|scaled|either|or"
    r"|§(?=-))[- ]?$"
)
SUFFIX = (
    r"^ (relative|in expectation|on average|or\b|Hessians?|(second|third)[- ]"
    r"|by (parts|pieces|blocks?|coordinates?)|piece by piece)"
)
DRAWING = r"\b(draw|sampl|pick|choos|select)"
SUMMAND = r"\\sum.*?(\\?[a-zA-Z]+_\{?[ijm]\}?) ?\("
PAIR = r"¤+ and ¤+ with (?:constant|parameter|modul)\w+ (§) and (§)"
DENIAL = (
    r"\b(non-?|not (necessarily |even |be |assumed to be |(attain|achieve|reach) (its )?)?"
    r"|no longer |never |neither |nor )(an? )?$"
)
NORM = (
    r" (?:(?:with \w+|on|over|by) § )*(?:with respect to|w\.r\.t\.?|in|under|for) (?:\w+ ){0,3}(§)"
)
# What a property becomes when it is said of a part of the subject, as in "its gradient is ...".
PARTS = {
    ("gradient", "Lipschitz"): "smooth",
    ("derivative", "Lipschitz"): "smooth",
    ("gradient", "bounded set"): "bounded gradients",
    ("subgradient", "bounded set"): "bounded gradients",
    ("variance", "bounded set"): "bounded variance",
    ("second moment", "bounded set"): "bounded second moment",
}
MUTUAL = (
    r"\b(all (the )?\w+ are|across|different|each other|one another|mutually|among|between"
    r"|distinct)\b"
)
OF_ORACLE = ("unbiased", "bounded variance", "bounded second moment")
CLASS = r"(?:by (§) the|(§) (?:denotes?|is|be|for) the) (?:class|set|family) of(?= [^.;]*functions)"
# What follows "minimum" in "attains its minimum $m$ over $X$ at a point $x$".
ATTAINED = (
    r"(?P<value> §)?(?: (?:of|on|over) §)*(?:,?(?: which)?(?: is)? (?:attained|achieved|reached))?"
    r" at (?:(?:some|an?|the|one|unique|single|point|vector) )*(?P<point>§)"
)
GENERIC = r"^(for|on|under|in the|an?|any|every) (an?y? )?(¤+,? (and )?)*$"
NUMBER = r"^\$\\(alpha|beta|gamma|delta|eta|lambda|rho|tau|theta)(?![a-z(])|\\in [(\[]"
SIGNS = {"positive": ">", "nonnegative": r"\ge"}
LEAST = ("minimiser", "minimum value")
NOUNS = (*LEAST, "conditional expectation", "projection", "prox", "filtration", "Bregman", "norm")
DRAWN = ("uniform index", "iid", "independent", "distributed")
SIZED = (*OF_ORACLE, "variance", "diameter", "bounded below", "minibatch")
CLASSES = {
    "convex",
    "strongly convex",
    "concave",
    "smooth",
    "Lipschitz",
    "differentiable",
    "closed",
}
CLASSES |= {"PL", "monotone", "strongly monotone", "cocoercive"}
CHOSEN = (
    r"\b(?:choos|pick|select|set|tak)\w* (?:\w+ ){0,3}(§) (?:so as )?to (?:m..imi[sz]e|balance)"
)
ADJECTIVE = r"^ ?(\w+ly )?\S+(ive|ous|ic|al|ble|ed|ar|[ae]nt|ex)\b"
COMPLEMENTS = (
    rf"{su.BREAK}|§|⟪|\(|\b(of|for|with|by|on|over|in|from|as|to|at|but|onto|across"
    r"|and (the|its))\b"
)
PREDICATE = rf"(§) {su.ADVERBS}(is|are|be|has|have|satisf(?:y|ies)|obeys?) "
# What an independent draw is independent of, if it is drawn afresh.
AFRESH = (
    r"^(?! of)|^ of .{0,30}(§|past|history|previous|earlier|prior|before|preceding|other|another"
    r"|every|all|rest|randomness|iterat|current|noise|sampl|draw)"
)
# `f - c/2 |.|^2`, with the sign and the constant.
SHIFTED = (
    r"(?P<f>\\?\w+)(?:\((?:\\cdot"
    r"|\w)\))?(?P<sign>[+-])(?:\\[td]?frac\{?(?P<c>\\?[a-zA-Z]+)\}?\{?2\}?"
    r"|\(?(?P<d>\\?[a-zA-Z]+)/2\)?)(?:\\\||\\lVert)(?:\\cdot|\w)(?:\\\|"
    r"|\\rVert)(?:_\{?2\}?)?\^\{?2\}?"
)


def find(line: Line, topic: Topic) -> list[Found]:
    worded = idioms.matches(line)
    properties = [Property(line, match, topic) for match in pattern(PROPERTY).finditer(line.text)]
    text = line.text
    for each in properties:  # so that one does not hide the subject from the next
        text = text[: each.start] + "¤" * (each.end - each.start) + text[each.end :]
    topic.operators = topic.operators or has(r"monotone|variational ineq|saddle", line.text)
    if named := pattern(CLASS).search(line.text):
        listed = [each.of_any(text) for each in properties if each.start >= named.end()]
        topic.classes[line.chain(named[1] or named[2])[0].left] = listed or [None]
        return []
    found = [
        *(said for each in properties for said in each.read(text)),
        *_strange(line, text, topic),
    ]
    for match, name, parts in worded:
        found = [said for said in found if said.says or not match.start() <= said.at < match.end()]
        found += idioms.read(line, match, name, parts, topic)
    found.sort(key=lambda said: said.at)
    found = [said for said in found if not any(_says_more(other, said) for other in found)]
    found += _likewise(line, found, topic)
    found.sort(key=lambda said: said.at)
    return list({said[1:]: said for said in reversed(found)}.values())


def _says_more(full: Found, said: Found) -> bool:
    """Whether it is the same batch, with a size that the other leaves out."""
    a, b = full.says, said.says
    if not (isinstance(a, Phrase) and isinstance(b, Phrase) and a.name == b.name == "minibatch"):
        return False
    return a != b and all(y in ("", x) for x, y in zip(a.arguments, b.arguments, strict=True))


def _likewise(line: Line, found: list[Found], topic: Topic) -> list[Found]:
    """As in "the $a_k$ are independent, and so are the $b_k$"."""
    also = pattern(r",? (?:and so|as) are (?:[\w-]+ ){0,4}(§)").search(line.text)
    last = [said for said in found if also and said.at < also.start()][-1:]
    return [
        Found(said.at + 1, phrase(said.says.name, name), name)
        for said in last
        if also and isinstance(said.says, Phrase) and said.says.name in ("iid", "independent")
        for name in names_in(line.chain(also[1]), topic)
    ]


class Property:
    """One stock word in a sentence."""

    def __init__(self, line: Line, match: re.Match[str], topic: Topic) -> None:
        self.line, self.topic, self.word = line, topic, match[str(match.lastgroup)]
        self.name, _, self.leading = WORDS[int(str(match.lastgroup)[1:])]
        self.start, self.end = match.span()
        self.constant = match["constant"] or ""
        # With no hyphen, a formula before the word is its constant only after a verb.
        loose = self.constant and line.text[match.end("constant")] == " "
        if loose and not has(r"\b(is|are|be|and|an?) $", line.text[: self.start][-6:]):
            self.start, self.constant = match.end("constant") + 1, ""
        self.before = line.text[max(0, self.start - 60) : self.start]
        self.after = line.text[self.end : self.end + 120]
        self.attained = pattern(ATTAINED).match(self.after) if self.name in LEAST else None
        if self.attained and self.attained["value"] and has("^(min|opt)imum$", self.word):
            self.name = "minimum value"

    def _names(self, mark: str) -> list[str]:
        return names_in(self.line.chain(mark), self.topic)

    def of_any(self, text: str) -> Phrase | None:
        """What it says of any function of a class."""
        says = next(self.read(text, Subject(["f"]))).says if self.name in PHRASES else None
        return says if isinstance(says, Phrase) else None

    def read(self, text: str, subject: Subject | None = None) -> Iterator[Found]:
        equation = pattern(" of (§)").match(self.after) if self.name == "zero" else None
        if equation and self.line.chain(equation[1])[0].relation:
            return  # the equation says it all
        subject = subject or self._subject(text)
        arguments = [su.complement(self.line, text, self.end, w, self.topic) for w in self.leading]
        odd = has(SUFFIX, self.after) or (has(PREFIX, self.before) and "bounded" not in self.name)
        odd = odd or (self.name == "independent" and not has(AFRESH, self.after))
        pair = (m for m in pattern(PAIR).finditer(text) if m.start() <= self.start < m.start(1))
        if self.leading[:1] == (WITH,) and (both := next(pair, None)):  # each has its own
            arguments[0] = self._names(both[1 if both.start() == self.start else 2])[0]
        else:
            odd = odd or has(r"^ with (constants|parameters) § and", self.after)
        odd = odd or (len(subject.names) > 1 and "respectively" in self.after)
        if self.constant and self.name != "filtration":
            constants = self._names(self.constant)
            odd = odd or len(constants) > 1 or self.name in LEAST
            arguments[:1] = constants[:1] if self.leading[:1] != (ON,) else arguments[:1]
        if self.leading[-1:] == (ON,) and has(r"\bminimi[sz]", self.before) and not subject.owns:
            arguments[-1] = arguments[-1] if self.name in LEAST else ""  # the problem's set
        # A batch that is written as a list of samples is no set of indices.
        for name in (n for n in subject.names if self.name != "minibatch" or "," not in n):
            if variable := pattern(r" in (§)").match(self.after):  # as in "convex in x"
                name = name.replace(f"({self._names(variable[1])[0]}", r"(\cdot", 1)
            says = None if odd else self._says(name, subject, arguments)
            yield Found(self.start, says, name, has(DENIAL, self.before))
        if self.name == "minimum value" and self.attained and not odd:
            point = self._names(self.attained["point"])[0]
            f, over = arguments[0] or subject.part, arguments[1]
            says = self._least(point, f, over, Subject([]), "minimiser")
            yield Found(self.end, says, point, has(DENIAL, self.before))
        norm = pattern(NORM).match(self.after)
        written = self.line.chain(norm[1])[0].left if norm and subject.names else ""
        if has(r"cdot|ell", written) and not has(r"_\{?2", written):
            yield Found(self.start, phrase("norm", written, "general"), written)
        if subject.part.startswith(("stochastic", "oracle")):
            self.topic.subjects = ("",)
        elif self.name in LEAST and subject.owns:
            self.topic.subjects = (subject.part,)
        elif {*subject.names} - {"", *self.topic.indices} and self.name not in (*NOUNS, "integer"):
            self.topic.subjects = tuple(subject.names)
        if has("smooth|convex|differentiable|PL", self.name) and not subject.part:
            self.topic.costs.update(name for name in subject.names if not self._is_set(name))
        noun = pattern(r"(,? (and )?[\w-]+){0,3} (functions?|loss(es)?) §").match(self.after)
        if self.name in SIGNS and (
            noun or has(r"\b(functions?|loss) § (is|are|be) $", self.before)
        ):
            self.topic.costs.update(subject.names)
        if has("smooth|convex|PL", self.name) and not subject.part:
            indexed = [n for n in subject.names if re.fullmatch(r"\\?[a-zA-Z]+_\w", n)]
            self.topic.family = indexed[0] if indexed else self.topic.family
            plain = (n for n in subject.names if re.fullmatch(r"\\?\w+", n) and "_" not in n)
            self.topic.functions.update(name for name in plain if not self._is_set(name))

    def _subject(self, text: str) -> Subject:
        line, topic = self.line, self.topic
        if has("^minimi[sz]es?$", self.word):
            return Subject(names_in(line.marks(0, self.start)[-1][1], topic))
        said = su.of_predicate(line, text, self.start, topic)
        sized = self.name in SIZED and self.after[:2] == " ⟦"  # what follows it is its size
        if sized and has(r"of § whose $", self.before):
            return Subject([*topic.subjects])
        if sized and self.name != "minibatch" and self.word.lower() != "unbiased":
            return said or Subject([*topic.subjects] if self.name != "unbiased" else [])
        names = self._named(said) or su.of_adjective(line, text, self.end, topic)
        if self.name == "minimiser" and self.attained and not self.attained["value"]:
            names = self._names(self.attained["point"])
        if self.name in LEAST and said and said.owns:
            return Subject(names or [""], said.names[0], True)
        if names and not (sized and said and all(said.names)):
            return Subject(names)
        bare = su.of_fragment(line, text, self.start, topic) if self.name in CLASSES else []
        return Subject(bare) if bare else said or Subject(self._implied(text))

    def _named(self, said: Subject | None) -> list[str]:
        """The symbol that is brought in for it, as in "we denote the minimiser by $x$"."""
        naming = has(r"\b(denot|writ|call|mean)", self.line.text)
        before = rf"\b(?:by|call) (?:\w+ ){{0,3}}(§),? (?:we \w+ )?(?:{su.FILLER} )*$"
        if naming and (named := pattern(before).search(self.before)):
            return self._names(named[1])
        if self.name not in NOUNS:
            return []
        after = r"(?:[^,;]*?|[^;]*?, (?:which we )?\w+)(?<!generated)(?<!induced) (?:by|as) (§)"
        if naming and (named := pattern(after).match(self.after)):
            return self._names(named[1])
        named = pattern(r" is (?:denoted )?(?:by )?(§)").match(self.after)
        free = not (said and said.names[0] and not said.owns)
        return (
            self._names(named[1])
            if named and free and not self.line.chain(named[1])[0].right
            else []
        )

    def _implied(self, text: str) -> list[str]:
        """What it is said of, if the sentence does not say."""
        line, topic = self.line, self.topic
        if self.name in DRAWN:
            if has(r"(size|cardinality) § (\w+ )?$", self.before) and self.name == "uniform index":
                return []  # it is a batch that is drawn
            marks = line.marks(0, self.start)
            drawn = [names_in(c, topic) for at, c in marks if not has("size $", line.text[:at])]
            is_picked = has(rf"{DRAWING}\w* (an? )?(\w+ )?§ (\w+ly )?$", self.before)
            counters = {topic.time} if is_picked else topic.indices
            drawn = [d for d in drawn if all(sy.lone(n) and n not in counters for n in d)]
            if drawn and has(DRAWING, line.text):
                return drawn[-1]
            return [""] * has(MUTUAL, self.after)
        if self.name == "unbiased" and has(r"^ (stochastic )?(gradient|oracle)", self.after):
            return [""]
        if self.name in SIZED and self.before.endswith("⟧ and "):
            return [*topic.subjects]
        summands = has(r"^[^.;:]{0,40}?\b(losses|functions|components|terms|costs)\b", self.after)
        if self.name in CLASSES and summands and has(r"\b(sum|average|mean)\b.* of ", self.before):
            sums = (re.search(SUMMAND, sy.latex_of(chain)) for chain in line.chains)
            return [found[1] for found in sums if found][:1]
        assumes = has(r"\b(assum|suppos|add|requir|impos)\w* (only |also |now )?$", self.before)
        assumes = assumes or has(r"\bstrengthen \w+ to $", self.before)
        assumes = assumes or has(GENERIC, text[: self.start])
        return [topic.function] * (assumes and self.name in CLASSES)

    def _says(self, name: str, subject: Subject, arguments: list[str]) -> Phrase | Formula | None:
        """What the property amounts to for this subject."""
        kind, part, place = self.name, subject.part, self.line.place
        if kind in LEAST:
            return self._least(
                name, arguments[0] or part * subject.owns, arguments[1], subject, kind
            )
        if kind == "iid" and part == "data" and has("^ across", self.after):
            return None  # it makes the functions of the workers equal
        if kind in ("independent", "iid") and (part or not name) and has(MUTUAL, self.line.text):
            return phrase(kind, "")
        if kind == "zero mean" and not name and has(r"\bthe noise (has|is) $", self.before):
            kind = "unbiased"
        of_oracle = part.startswith("stochastic") or part == "oracle" or not name
        if of_oracle and (unnamed := PARTS.get((part, kind), kind)) in OF_ORACLE:
            return phrase(unnamed, "", *arguments[: unnamed != "unbiased"])
        if not part and name.startswith(r"\nabla") and ("gradient", kind) in PARTS:
            part, name = "gradient", name.removeprefix(r"\nabla").strip()
        kind = PARTS.get((part, kind), "") if part else kind
        if not kind or not name or (kind == "conditional expectation" and "E" not in name):
            return None
        if kind == "norm" and not has("cdot|ell", name):
            return None
        if kind == "convex" and (shifted := re.fullmatch(SHIFTED, name.replace(" ", ""))):
            modulus = shifted["c"] or shifted["d"]
            if shifted["sign"] == "-":
                return phrase("strongly convex", shifted["f"], modulus, arguments[0])
            return None if arguments[0] else phrase("weakly convex", shifted["f"], modulus)
        if kind in SIGNS:
            return Formula(name, SIGNS[kind], "0", place, False)
        if kind == "bounded set" and any(arguments[:1]) and self.word != "compact":
            measured = has(r"^\\(lVert|\||mathbb\{E)", name)
            return Formula(name, r"\le", arguments[0], place, False) if measured else None
        if kind in ("convex", "bounded set") and self._is_set(name):
            return phrase("convex set" if kind == "convex" else kind, name)
        return None if kind == "bounded set" else self._completed(kind, name, arguments)

    def _is_set(self, name: str) -> bool:
        typed = any(c[0].left == name and c[0].relation[:4] == r"\sub" for c in self.line.chains)
        nouns = r"((sub)?sets?|domain|region|body)\b"
        said = has(rf"^(,? (and )?[\w-]+){{0,3}} {nouns}", self.after.split("⟦")[0].split(" o")[0])
        said = said or has(rf"\b{nouns} § (is|be)\b[^⟧]*$", self.before)
        return typed or said or name == self.topic.over or self.word == "compact"

    def _least(self, name: str, f: str, over: str, subject: Subject, kind: str) -> Phrase | None:
        topic = self.topic
        if name and has(
            r"^solution (of|to) (the|this) (variational ineq|VI)", self.word + self.after
        ):
            return phrase("solution", name)
        other = has(r"^ (of|to) (?!(the )?(§|⟪|\(⟪|problem|objective|function|this))", self.after)
        if other or not (name or subject.owns) or (subject.part and not subject.owns):
            return None
        if self.word.lower() == "solution" and not topic.objective and topic.operators:
            return phrase("solution", name)
        if f and not topic.objective and sy.lone(f) and "_" not in f:
            topic.objective, topic.over = f, over
        if not (f := f or topic.function):
            return None
        valued = any(symbol.name.split("^")[0] == f for symbol in sy.symbols(name)[:1])
        over = over or (topic.over if f == topic.objective else "")
        over = "" if r"\mathbb" in over else over
        return phrase("minimum value" if valued else kind, name, f, over)

    def _completed(self, kind: str, name: str, arguments: list[str]) -> Phrase:
        """With the arguments that the rest of the sentence gives."""
        if kind in OF_ORACLE and "nabla" not in name:  # g(x) is drawn afresh at each call
            applied = (c[0].left for c in self.line.chains if not c[0].relation)
            name = next((g for g in applied if re.fullmatch(rf"{re.escape(name)}\(\w\)", g)), name)
        if kind == "norm":
            usual = "Euclidean" if has("Euclid|standard", self.word) else "general"
            arguments = ["dual" if "dual" in self.word else usual]
        elif kind == "Bregman" and not arguments[0]:
            arguments = [*re.findall(r"_\{?(\\?\w+)", name)][:1]
        elif kind == "unbiased" and has(r"^ (stochastic )?gradient of", self.after):
            arguments = [rf"\nabla {f}" if sy.lone(f) else f for f in arguments]
        elif kind == "projection" and not arguments[0] and has("^ onto it", self.after):
            arguments = [self.topic.subjects[-1]]
        elif kind == "minibatch":
            how = pattern(r"\b(with|without) replacement").search(self.line.text)
            arguments = [*arguments, how[1] if how else ""]
        elif kind in DRAWN and not arguments[0]:
            own = [chain[0] for chain in self.line.chains if chain[0].left == name]
            arguments = [f.right for f in own if f.relation in (r"\in", r"\sim")][:1]
        elif kind == "independent" and has("^ (at random )?from", self.after):
            kind = "iid"
        elif self.leading[:1] == (WITH,) and "," in arguments[0]:
            arguments[0] = ""
        return phrase(kind, name, *arguments[: len(PHRASES[kind]) - 1])


def _strange(line: Line, text: str, topic: Topic) -> Iterator[Found]:
    """Properties that are not stock ones, as in "$f$ is coercive"."""
    for said in pattern(CHOSEN).finditer(line.text):
        yield from (Found(said.end(1), None, name) for name in names_in(line.chain(said[1]), topic))
    for said in pattern(PREDICATE).finditer(text):
        words = pattern(COMPLEMENTS).split(pattern("^§-").sub("", text[said.end() :]))[0]
        first, *others = pattern(",| and ").split(words)
        adjectives = [w for w in others if has(ADJECTIVE, w)]
        described = has(r"^(the|our)\b", words) and not has("condition|property|inequality", words)
        number = line.chain(said[1])[0].relation in sy.ORDERS or has(
            NUMBER, line.spelled(*said.span(1))
        )
        if number and has(r"^an? (?!.*(small|large|suitabl|appropriat))", words):
            continue  # as in "c > 0 is a tuning parameter"
        chain = line.chain(said[1])
        if sy.named(chain[0]) and sy.is_bound(chain):
            continue  # as in "the choice c = 1 is classical"
        if described and (said[2] != "be" or "¤" in words):
            continue
        words = " ".join([first, *adjectives])
        plain = pattern(rf"\b({su.FILLER}|{su.NOUN}|no longer|once)\b").sub("", words)
        telling = has(rf"{TELLING}|\b({PROPERTIES})\b", words) and not has("equal|exact", words)
        telling = telling or has(r"^the (average|mean|sum)\b", words)
        if (telling or unknown_word(plain)) and not has(IDLE, plain):
            for name in names_in(line.chain(said[1]), topic):
                yield Found(said.start(2), None, name)
