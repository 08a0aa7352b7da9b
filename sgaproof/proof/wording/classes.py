"""What a theorem says of an `Assumption`: its sentence, its formulas, or both.

Only the package's own classes may leave their formulas unsaid, as "convex" does. A subclass does
not inherit that, since it may assume more.
"""

import re
from collections.abc import Iterable, Mapping, Sequence

from sgaproof.kernel.signature import COST, VECTOR
from sgaproof.kernel.syntax import grad
from sgaproof.kernel.terms import Term, subterms
from sgaproof.language.notation import is_sequence
from sgaproof.language.prose import escaped, prose
from sgaproof.proof.forms import minimiser_in
from sgaproof.proof.state import Assumed
from sgaproof.proof.wording.phrases import smoothness
from sgaproof.proof.wording.vocabulary import Vocabulary


def _stated_by(assumption: Assumed) -> str:
    has_words = any(isinstance(word, Term) or word for word in assumption.words)
    return str(vars(type(assumption)).get("_stated_by", "both")) if has_words else "formulas"


def is_enough(assumption: Assumed) -> bool:
    """Whether its sentence implies its hypotheses."""
    return _stated_by(assumption) == "sentence"


def named(words: Vocabulary) -> dict[Term, Assumed]:
    """The assumption whose sentence speaks for each hypothesis."""
    found: dict[Term, Assumed] = {}
    reworded = {h for h, form in words.convention.formulas.items() if form is not h}
    reworded.update(words.convention.states, words.convention.spelt)
    for assumption in words.result.assumptions:  # one comes after those that it is made of
        formulas = assumption.formulas
        in_force = {*formulas} <= {*words.result._context} and reworded.isdisjoint(formulas)
        if in_force and _stated_by(assumption) != "formulas":
            found |= dict.fromkeys(formulas, assumption)
    return found


def completed(hypotheses: Iterable[Term], named: Mapping[Term, Assumed]) -> Iterable[Term]:
    """Some hypotheses, with the rest of each class of functions: a name means all of it."""
    whole: dict[Term, None] = {}
    for hypothesis in hypotheses:
        assumption = named.get(hypothesis)
        parts = assumption.formulas if assumption and is_fixed(assumption) else [hypothesis]
        whole |= dict.fromkeys(parts)
    return whole


def is_fixed(assumption: Assumed) -> bool:
    """Whether it is about something that is not random."""
    return assumption.subject is not None and not assumption.subject.random


def terms_in(assumption: Assumed) -> list[Term]:
    return [word for word in assumption.words if isinstance(word, Term)]


def is_quality(assumption: Assumed, x: Term | None, words: Vocabulary) -> bool:
    """Whether its sentence reads "x is ...", and so may follow "Let x be"."""
    pieces: list[object] = [*assumption.words, "", "", ""]
    empty, head, verb = pieces[:3]
    is_head = x is not None and empty == "" and is_symbol(head, x, words)
    is_steady = x is not None and (is_sequence(x) or not _varies(assumption, words))
    return is_head and is_steady and isinstance(verb, str) and verb.startswith(" is ")


def is_symbol(term: object, x: Term, words: Vocabulary) -> bool:
    """Whether a term is a symbol, or its arbitrary member."""
    return isinstance(term, Term) and (term is x or words.member(term) is words.member(x))


def quality(assumption: Assumed, words: Vocabulary) -> str:
    """What follows "x is"."""
    return _precise(assumption.words[2:], assumption, words).removeprefix(" is ")


def sentence(assumption: Assumed, words: Vocabulary) -> str:
    every = words.every(*(_shown(term, words) for term in terms_in(assumption)))
    return (every and f", {every}, ") + _precise(assumption.words, assumption, words)


def _precise(pieces: Sequence[str | Term], assumption: Assumed, words: Vocabulary) -> str:
    """Beside a map that may be a projection, a minimiser could be taken for one over its set."""
    text, has_map = _worded(pieces, words), any(x.sort == (VECTOR, VECTOR) for x in words.symbols)
    if latex := vars(type(assumption)).get("_in_latex"):  # the end of the sentence, as a formula
        terms = [words.latex(_shown(term, words), in_line=True) for term in terms_in(assumption)]
        text = text.partition(" is ")[0] + re.sub(r"#(\d)", lambda n: terms[int(n[1]) - 1], latex)
    if has_map and any(map(minimiser_in, assumption.formulas)):
        text = text.replace(" is a minimiser", " is an unconstrained minimiser")
    return text + _subgradients(assumption, words)


def _varies(assumption: Assumed, words: Vocabulary) -> bool:
    return any(words.index in words.member(term).variables for term in terms_in(assumption))


def _worded(pieces: Sequence[str | Term], words: Vocabulary) -> str:
    text = ""
    for piece, after in zip(pieces, [*pieces[1:], ""], strict=True):
        if isinstance(piece, str):
            text += prose(piece) if re.search(r"[*^<>=]", piece) else escaped(piece)
        elif piece.op in ("add", "neg", "div") and isinstance(after, str) and after[:1] == "-":
            text += f"$({words.latex(piece, in_line=True)})$"
        else:
            text += words.term(_shown(piece, words))
    return text.rstrip(". ")


def _shown(term: Term, words: Vocabulary) -> Term:
    """A sequence or a family by its arbitrary member, and a matrix as a whole."""
    if (matrix := words.varying_matrix(term)) is not None:
        return matrix
    return term if words.over(term)[1:] else words.member(term)


# Where a cost has no gradient, the kernel's is any vector. So it may be a subgradient.


def _is_differentiable(f: Term, words: Vocabulary) -> bool:
    """Whether the setting says so, whatever the proof used."""
    context = (h for h in words.result._context if f in h.variables)
    if any((smoothness(hypothesis) or [None])[0] is f for hypothesis in context):
        return True
    return any(a._differentiable and a.subject is f for a in words.setting._assumptions)


def is_tacitly_differentiable(f: Term, named: Iterable[Assumed], words: Vocabulary) -> bool:
    """Whether a cost's gradient is shown, and nothing that is said of the cost gives it one."""
    f = words.member(f) if words.over(f) else f
    if f.sort != COST or any(assumption._differentiable for assumption in named):
        return False
    return grad(f) in subterms(*words.naming.terms) and _is_differentiable(f, words)


def _subgradients(assumption: Assumed, words: Vocabulary) -> str:
    """The word "convex" gives its inequality only if the slope in it is a subgradient."""
    f = assumption.subject
    if f is None or f.sort != COST or f.random or _is_differentiable(f, words):
        return ""
    is_unsaid = is_enough(assumption) and grad(f) in subterms(*assumption.formulas)
    return f" (with subgradients {words.term(grad(f))})" if is_unsaid else ""
