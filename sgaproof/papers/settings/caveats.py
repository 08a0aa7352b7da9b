"""Words that no statement records, but which speak for or against a convention."""

import re

from sgaproof.papers.document import Sentence

CAVEATS = {
    "dependent": r"Markov(ian| chain| process)|without replacement|permut|shuffl|cyclic"
    r"|round.robin|(fixed|given|arbitrary) order|keep (it|them|\$[^$]*\$) fixed|autoregress"
    r"|random walk|(ergodic|mixing) (process|chain|sampl)|neighbou?r \$i|not yet (been )?\w+ed\b"
    r"|(sample|batch)[^.;]* (is|are) re-?used|decision.dependent|performative"
    r"|(law|distribution) of [^.;]*depends on the (current|iterate|decision)",
    "biased": r"greed|Southwell|importance|proportional to|non-?uniform|\bbiased"
    r"|asynchron|adversar\w+ (choo|chos|pick)"
    r"|(random|sampl|pick|draw)[^.;]* with (a )?(higher|larger|unequal) (weight|probabilit)",
    "correlated": r"(?<!un)correlated|(share|use)s? (the same|a common) (random|sample|seed)",
    "constrained": r"(\\min|minimi[sz]e\b).*(\bs\.t\b|subject to)"
    r"|\$\\min(\\limits)?_\{[xw] ?\\in ?(?!\\mathbb|(\\mathcal\W*)?[HER]\b)[\\A-Z]",
    "composite": r"\$\\min[^$=]*\b[a-z]\([xw]\) ?\+ ?\\?[a-z]+\([xw]\)[^$=]*\$",
    "oblique": r"\$ (is|be|denotes?) the (Bregman|weighted|generali[sz]ed) projection"
    r"|projection onto [^.;]*\b(in|with respect to) the (\w+ )?norm \$[^$]*_\W*[A-Z]",
    "maximised": r"\b(we|to) maximi[sz]e (an?|the|\$)|(?<!descent.)\bgradient ascent",
    "nonconvex": r"(regulari[sz]er|penalty|closed|proper|semi-?continuous)[^.;$]{0,30}"
    r"(non-?|not (necessarily )?)convex|non-?convex (set|regulari|penalt|constraint)",
    "uniform": r"\buniform(?!ly (bounded|continuous))|\bat random|\brandomly",
    "own law": r"(random(ly)?|sampled|drawn|picked|chosen|selected) (according to|in proportion"
    r"|from (a|the|some) (?!uniform)(\w+ )?distribution)",
    "common start": r"(start|initiali|begin)[^.;]* (same|common)\b"
    r"|(same|common) (\w+ )?(start|init)|\b(all|each|every) \w+ (start|begin|(is|are) initiali)",
    "own coins": r"own coin|(each|every) (worker|client|node|device)[^.]* (flips|tosses)"
    r"|independently (for|across|on|at) (each |every |the )?(worker|client|node|device|\$i)",
    "adaptive losses": r"adaptive (adversar|environment)|(non-|not )oblivious"
    r"|(adversary|environment|nature)[^.;]* after (seeing|observing)",
    "own inner product": r"inner product[^.;$]*\$\\langle[^$]*=[^$]*"
    r"(\^\{?(\\top|T)\}? ?[A-Z]|\\langle ?[A-Z]|, ?[A-Z])",
    "fresh calls": r"(each|every) (call|application|use|invocation)\b[^.;]*(fresh|independent)"
    r"|(second|another|independent|two),? (independent )?(call|compression|application)s?\b",
    "heavy tails": r"heavy.tail|infinite (variance|second)",
    "any sign": r"(either|any|arbitrary) sign|(possibly|may be|can be) negative"
    r"|negative (momentum|step)|not necessarily positive",
    "random start": r"(initial \w+|start\w* \w+|_[01]\$) (\S+ ){0,2}(is|be) (drawn|sampled|random)"
    r"|_[01](\$ has (the )?(law|distribution)| ?\\sim|\$ (is|be) the output of)"
    r"|random(ly)? (start|initiali)|initiali[sz]ed (at )?random",
}
APART = "independent members"
RANDOM = "random: "  # and a name, which words tie to the run of the method
TIED = (
    r"\$([^$=]+)\$,? (?:be |is |denotes? )?(?:the|an?) (?:(?:stopping|hitting|exit) time|output\b"
    r"|(?:first|last) (?:iteration|time|index|step|round|\$\w\$) (?:at|for|in|such|when|that|with)"
    r"|(?:best|largest|smallest|greatest|m..im\w+)\b[^.;$]*\b(?:iterates?|trajectory|run)\b)"
)
SEARCHED = "searched: "  # and a step-size, which then depends on the draw of its step
BY_A_SEARCH = r"\$([^$=]+)\$ (?:\w+ ){1,2}(?:by|via|with|using) [^.;$]*(?:line.?search|backtrack)"
MEMBERS = "(worker|client|node|machine|device|agent)s"
INDEPENDENT = (
    rf"{MEMBERS} (are|sample|draw|compress|quanti[sz]e|use|\w+ (their )?stochastic)"
    r" (\w+ ){0,3}independent(ly)?([.,;]|$| of (each other|one another))"
    rf"|independent(ly)? (across|between|among) (the |different )?{MEMBERS}"
    r"|(call|application|use) of (a|the) compressor (uses|draws) (fresh|independent)"
)
HEDGED = (
    r"\b((can)?not|no|never|without|may|might|if|when|unless|will|would|section|theorem|later"
    r"|often|usually|some|prior|earlier|previous|existing|analyses|works)\b"
)


def spelled(sentence: Sentence) -> str:
    """A sentence with its formulas between dollars."""

    def formulas(mark: re.Match[str]) -> str:
        sides = ((f.lead, f.left, f.relation, f.right) for f in sentence.math[int(mark[1])])
        return f"${' '.join(part for parts in sides for part in parts if part)}$"

    return re.sub(r"⟦(\d+)⟧", formulas, sentence.text)


def caveats_of(sentence: Sentence) -> set[str]:
    """The running text may also say, for the whole section, that the members draw apart."""
    text, is_running = spelled(sentence), sentence.region.kind in ("section", "document")
    is_stated = re.search(INDEPENDENT, text) and not re.search(HEDGED, text, re.IGNORECASE)
    tied = {RANDOM + name for name in re.findall(TIED, text)}
    tied |= {SEARCHED + name for name in re.findall(BY_A_SEARCH, text)}
    return caveats_in(text) | tied | ({APART} if is_running and is_stated else set())


def caveats_in(text: str) -> set[str]:
    return {name for name, words in CAVEATS.items() if re.search(words, text, re.IGNORECASE)}
