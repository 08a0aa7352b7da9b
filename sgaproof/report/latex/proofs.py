"""A proof in sentences: each step after the words that say why it holds."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from string import ascii_lowercase
from typing import NamedTuple

from sgaproof.kernel.terms import Term
from sgaproof.language import latex_width
from sgaproof.language.displays import RELATIONS, Row, display
from sgaproof.language.prose import prose
from sgaproof.proof.wording.layout import series
from sgaproof.proof.wording.phrases import Phrases, are_formulas
from sgaproof.report.latex.abridging import Argument, Step, is_absurd
from sgaproof.report.latex.reasons import MINOR, Why, capital, leading_to, phrases

IN_LINE = 0.42  # of the width: a longer step is displayed
BRIEF = 3  # links of a chain that may stand for its own claim
MANY = 3  # results that a step uses; beside more, a borrowed step is a detail
FEW = 2  # standing assumptions that a step names; if it uses more, naming them tells nothing


class Sources(NamedTuple):
    """How the document refers to what a proof uses."""

    label: Callable[[str], str]
    assumptions: Callable[[Iterable[Term]], list[str]]
    theorems: Mapping[str, str]  # the cited ones, by their names


class Proof:
    """Words an `argument`, as chains of steps. The last chain ends in the claim."""

    def __init__(self, argument: Argument, words: Phrases, sources: Sources) -> None:
        self.words, self.sources, self.last = words, sources, argument.last
        self.chains: list[list[Step]] = []
        for step in argument.steps:
            self.chains += [] if step.above else [[]]
            self.chains[-1].append(step)
        # The claim ends its chain, unless it is too long to write again.
        is_short = latex_width(words.latex(self.last.shown)) <= 0.75 * words.width
        self.chains += [] if self.last.above and is_short else [[]]
        self.chains[-1].append(self.last)
        # An earlier chain needs a mark, unless it is used straight away.
        remote = (self._used(n) for n in range(len(self.chains)) if not self._is_near(n))
        marked = sorted({n for used in remote for n in used})
        self.marks = dict(zip(marked, ascii_lowercase, strict=False))
        self.mentioned = set[str]()  # the other proofs that it has referred to

    @property
    def is_brief(self) -> bool:
        """Whether it is one step or one short chain, and so can lead up to the claim."""
        [chain, *more] = self.chains
        return not more and len(chain) <= BRIEF and not any(x.supposed for x in chain[:-1])

    @property
    def named(self) -> set[str]:
        """The cited theorems that its sentences name."""
        return {_key(reason) for chain in self.chains for step in chain for reason in step.reasons}

    def _used(self, n: int) -> list[int]:
        """The earlier chains that one uses."""
        premises = {each for step in self.chains[n] for each in (step.above, *step.premises)}
        return [k for k in range(n) if not premises.isdisjoint(self.chains[k])]

    def _is_near(self, n: int) -> bool:
        used = self._used(n)
        return used == list(range(n - len(used), n))

    def why(self, n: int, brief: bool = False) -> Why:
        """The reasons for a chain. A `brief` proof follows the list of its assumptions."""
        chain, used, (label, assumptions, theorems) = self.chains[n], self._used(n), self.sources
        if self._is_near(n):
            formulas = [["this", "these"][len(used) > 1]] * bool(used)
        else:
            formulas = [f"({self.marks[k]})" for k in used]
        formulas += dict.fromkeys(label(x) for step in chain for x in step.labels)

        reasons = [reason for step in chain for reason in step.reasons]
        actions, others = phrases(reason for reason in reasons if _key(reason) not in theorems)
        assumed = assumptions(h for step in chain for h in step.hypotheses)
        grounds = assumed * (len(assumed) <= FEW and not brief)
        grounds += [theorems[key] for key in map(_key, reasons) if key in theorems]
        grounds += map(prose, others)
        cited = {x for step in chain for x in step.labels}
        proofs = [*dict.fromkeys(x for step in chain for x in step.proofs if x not in cited)]
        proofs = [x for x in proofs if x not in self.mentioned or not (formulas or grounds)]
        if proofs and len(formulas) <= MANY:
            grounds.append(f"the proof{'s' * (len(proofs) > 1)} of {series([*map(label, proofs)])}")
        self.mentioned.update(proofs)
        if len(formulas) > 1 and all(action.startswith(MINOR[:2]) for action in actions):
            actions = []
        return Why(actions, formulas, [*dict.fromkeys(grounds)])

    def sentences(self) -> Iterator[str]:
        supposed: list[Term] = []
        for n, chain in enumerate(self.chains):
            now, why = chain[-1].supposed, self.why(n)
            if chain == [self.last]:
                yield why.closing()
                return
            if now and now != supposed:
                yield self._supposing(now, supposed)
            lead = "then" if now and now != supposed else "also," if n else "a calculation gives"
            lead = why.giving() or lead
            if supposed and not now:
                lead = f"in any case, {lead}".removesuffix(" hence").removesuffix(" also,")
            supposed = now
            if is_absurd(chain[-1].formula):
                yield why.closing("a contradiction")
            else:
                lead = leading_to(self.words.facts(chain[0].formula), lead)
                yield f"{capital(lead)} {self.shown(chain, self.marks.get(n, ''))}"

    def _supposing(self, now: Sequence[Term], before: Sequence[Term]) -> str:
        lead = "Now suppose only that" if before else "Suppose that"
        if before and {*before} < {*now}:
            lead, now = "Suppose also that", [h for h in now if h not in before]
        return f"{lead} {self.words.listing(f for h in now for f in self.words.facts(h))}."

    def shown(self, chain: Sequence[Step], mark: str = "") -> str:
        """A chain or a single step, with the full stop that ends its sentence."""
        words, tag = self.words, mark and f"({mark})"
        facts = words.facts(chain[0].formula)
        if len(chain) == 1 and (len(facts) > 1 or not are_formulas(facts)):
            return f"{tag and tag + '~'}{words.listing(facts).removeprefix(', ' * bool(tag))}."
        rows = [Row(words.latex(step.shown), relation=step.relation) for step in chain]
        line = " ".join([rows[0].latex, *(f"{RELATIONS[x.relation]} {x.latex}" for x in rows[1:])])
        if len(chain) == 1 and not re.search(r"\\sum|\\begin", line):
            short = words.latex(chain[0].shown, in_line=True)
            if latex_width(short) <= IN_LINE * words.width:
                return f"{tag and tag + '~'}${short}$."
        room = words.width - 0.5 - 4 * bool(tag)
        rows = [Row(line)] if latex_width(line) <= room else rows
        rows[-1] = Row(rows[-1].latex + ".", tag, rows[-1].relation)
        return "\n" + display(rows, room + 0.5)


def _key(reason: str) -> str:
    """The name of the cited theorem that a reason may stand for."""
    return re.sub(r"[ -]", "_", reason.removeprefix("the ").removesuffix(" theorem"))
