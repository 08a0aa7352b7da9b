"""The words that may stand beside a given without changing what it says, and those that never do.

Any other word may name something, as in "the tolerance $c > 0$". Elsewhere it is not understood.
"""

import re
from functools import cache

GRAMMAR = """
a an the this that these those it its they them we us our one each every all any both two three
such following is are be being has have having do does will shall must can there here of by with
from to as in on at for over under into onto via through across between among per and also too then
now so thus hence therefore where which whose who i e that namely respectively resp moreover further
furthermore addition additionally besides finally lastly next again still always throughout
henceforth hereafter onwards sequel follows what rest remainder whole entire everywhere itself
themselves own only just merely instead but yet however above below given together well first second
third last new another other others same before previous let's s t w r
th st nd alone nothing everything anything up out about like whereby herein thereof
"""
MANNER = """
simply precisely specifically formally concretely explicitly exactly equivalently similarly likewise
globally jointly mutually conditionally independently identically uniformly randomly continuously
strictly arbitrarily recursively iteratively sequentially simultaneously consequently accordingly
particular clearly obviously naturally implicitly tacitly deterministically necessarily possibly
potentially carefully directly subsequently afresh anew more indeed actually already really fully surely
"""
VERBS = """
assume suppose let fix set take choose chosen chose pick select put define denote write written call
consider study analyse analyze analysis use make made impose require need ask adopt keep retain add
hold satisfy satisfied satisfies obey fulfil fulfill meet met verify exist admit possess attain achieve
reach remain stay lie belong contain mean say state read give yield get obtain generate produce
compute evaluate query queried queries return output receive observe reveal suffer incur play draw
drawn sample run start begin initialise initialize iterate update perform apply applied applies
follow solve minimise minimize optimise optimize find seek want aim focus restrict work operate
introduce recall note notice know known bound equip endow access provide supply send sent communicate
compress average converge stand count index number range depend accord govern control measure
associate correspond relate base rely turn move proceed continue interest concern deal look present
describe specify specified mention list collect store maintain form construct build treat allow
replace substitute accelerate agree employ invoke come go pose face enjoy share ensure guarantee see show prove establish derive
"""
NOUNS = """
function objective loss cost component summand term regulariser regularizer penalty potential risk
criterion functional energy problem optimisation optimization minimisation minimization programme
program task goal set subset domain space constraint operator map mapping field matrix matrices
sequence family estimate estimator step size stepsize length learning rate parameter constant modulus
coefficient factor scalar real weight point vector variable indices noise error gradient subgradient
subdifferential derivative hessian jacobian oracle iteration round time horizon epoch method
algorithm scheme rule recursion procedure process descent sgd gd copy copies data dataset batch
minibatch mini worker client node machine device agent server player learner adversary environment
nature value norm product distance radius dimension variance moment expectation probability
distribution law randomness past history information realisation realization outcome pair
assumption condition hypothesis hypotheses property properties inequality inequalities equation
identity relation definition notation convention setting setup model framework section subsection
chapter lecture paper article thesis part slide today theorem lemma proposition corollary result
proof claim statement simplicity convenience brevity clarity sake ease exposition presentation sense
choice momentum direction level sum mean solution minimiser minimizer minimum optimum compressor
compression input initialisation initialization comparator regret gap accuracy tolerance respect
replacement total order generality kind type class course end purpose way argument quantity
quantities coordinate entry entries element member smoothness convexity convergence unbiasedness
mirror copy literature attention application engineering signal training test
max policy schedule eigenvalue question interior contradiction induction exercise example lipschitzness feedback decision action query game topology graph network edge mixing gossip budget
"""
ADJECTIVES = """
stochastic random local global individual initial current final fixed common standard usual
classical basic main general mild simple natural standing key technical single fresh unique true full
finite nonempty open valued feasible empirical expected population aggregate euclidean inner dual
primal upper lower maximal maximum minimal optimal arbitrary universal absolute numerical available
constant composite unconstrained constrained online distributed federated proximal projected
conditional square squared uniform different distinct respective underlying unknown deterministic
noisy equal suitable appropriate additional extra well-defined real-valued non-empty first-order
smooth convex nonconvex nonsmooth randomized randomised induced
valid possible important dimensional hilbert latter present above-mentioned aforementioned averaged weighted
"""
NEUTRAL = frozenset(f"{GRAMMAR} {MANNER} {VERBS} {NOUNS} {ADJECTIVES}".split())

# Properties that no stock phrase says. Each assumes more, and takes nothing from its neighbours.
PROPERTIES = (
    r"quadratic|linear|affine|coercive|separable|analytic|self-concordant|polyhedral|gaussian"
    r"|normal(?:ly)?|sub-?gaussian|sparse|invertible|orthogonal|connected|homogeneous|legendre"
    r"|(?:doubly|row|column)[- ]stochastic|diagonal|isotropic|summable|semi-?algebraic"
)
# Plain words, which yet say something of a symbol that they are said of.
TELLING = r"\b(feasible|optimal|equal|maximal|minimal|suitabl\w+|appropriat\w+|same|noisy|exact)\b"
# What may be assumed at no cost: it holds in every setting, or is no mathematics.
IDLE = (
    r"\b(expectations?|integrals?|moments?|quantities|minima|variables|functions|maps)\b.*\b(exist"
    r"|finite|well[- ]defined|integrable|measurable)|\bnorms? (is|are) (the )?euclidean|\b(reader"
    r"|familiar|following|as follows|access\w*|available|assumptions|assumed only|comput(ed?|able)"
    r"|cheap\w*|efficient\w*|easy|easily|simple|tractable|friendly|closed[- ]form|expensive|huge"
    r"|(?<!the )known|we (want|wish|would like|are (given|interested)))\b"
    r"|\b(above|below|previous|same) (assumption|condition|setting|hypothes)"
)
# What denies, supposes, reports or confines. The little words of English are few, and all here.
LIMITS = (
    r"near|nearby|around|outside|inside|within|beyond|during|along|away|close to|large|small|enough"
    r"|neighbou?rhood|vicinity|phase|stage|regime|cases?|event|warm|burn|odd|even|option|most|many|few"
    r"|several|half|almost|every (?:other|second)|every § (?:\w+ )?(?:iteration|step|round"
    r"|epoch)s|the (?:first|last|early|late|later|initial) (?:§ )?(?:iteration|step|round|epoch)s"
    r"|in (?:its|the|each) (?:second |last )?(?:argument|variable|block)|(?:all|anything) but"
    r"|at least|(?:for|in) (?:the|our) (?:\w+ )?(?:lower bound|example|experiment)s?"
    r"|sometimes|often|seldom|rarely|occasionally|periodically|typically|usually|ideally|initially"
    r"|eventually|ultimately|asymptotically|approximately|roughly|nearly|locally|heuristically"
    r"|informally|morally|hypothetically|alternatively|optionally|perhaps|maybe|probably"
)
QUALIFIERS = (
    r"not|no|non|never|neither|nor|none|cannot|\w+n't|without|fail\w*|violat\w+|false|wrong\w*"
    r"|unless|except\w*|excluding|save|apart|barring|until|till|otherwise|else|whether|or|either"
    r"|if|when|whenever|wherever|provided|once|as (?:long|soon) as|up to|modulo"
    r"|would|could|might|may|should|ought|was|were|had|did|their|his|her|he|she|\[(?:cite|\d+)\]|et al"
    r"|assumes|supposes|requires|imposes|hope\w*|wish\w*|conjectur\w+|tempt\w+|pretend\w*|imagin\w+"
    rf"|some|certain|{LIMITS}"
)
# Set phrases, in which such a word qualifies nothing.
SET_PHRASES = (
    r"without (?:any )?loss of generality|w\.?l\.?o\.?g\.?|almost (?:surely|everywhere|all|every)"
    r"|a\.s\.?|with probability (?:one|1|§)|w\.p\. ?1|(?:we|one) (?:may|should) (?:\w+ )?(?:assume"
    r"|suppose|take|write|define|set|choose)|(?:for|and|with|by|exists?|is|are|at|be|given|from|of"
    r"|fix|to|in|on|over) some(?= (?:(?!of )[\w¤-]+,? ){0,4}(?:§|#))|(?:for|by|exists?|from) some"
    r"(?: \w+)? (?:constant|distribution)s?|at most|at least(?= §| one ¤| two| as)|no (?:larger|greater|more|less"
    r"|smaller|bigger) than|(?:(?:but|and|though) )?(?:not necessarily|possibly|potentially|(?:need"
    r"|may|might)(?: not)? be) (?:non-?)?[\w¤-]+(?: (?:or|nor) [\w¤-]+)?|non-?(?:empty|¤+|convex"
    r"|smooth|zero)|(?:un)?known|(?:as|like) (?:\w+ )?(?:in|by) \[cite\]|(?:see|cf\.?|following"
    r"|due to|introduced (?:in|by)|proposed (?:in|by))(?:,? e\.g\.,?)? \[cite\]"
    r"|(?<!in )(?<!by )(?<!^)\[cite\](?! \w+(?<!and)(?<!for)(?<!with)(?<!is)(?<!reads)\b)"
    r"|unless (?:\w+ )?(?:otherwise \w+|\w+ otherwise)|(?:our|this|the present)(?: \w+){1,2} "
    r"(?:assumes|requires)|in (?:this|our|which|either|each|any|all|both|the general) cases?"
    r"|or equivalently|or,? in other words|in other words|more (?:\w+ly)|as (?:usual|before"
    r"|always|well as|is (?:\w+ )?(?:standard|common|customary|usual)(?: in the [\w ]*literature)?)"
    r"|(?:that|which) may depend on|(?:does|do) not depend on|not depending on|with(?:out)? "
    r"replacement|(?:one|§) or more|in (?:advance|hindsight|parallel|turn|total|short|summary)"
    r"|once and for all|(?:along|together) with|(?:small|large) (?=(?:\w+ ){0,2}§)(?<!for small )"
    r"(?<!for large )|(?:we|one) (?:wish\w*|would (?:\w+ )?like|hopes?) to (?:solve|minimi[sz]e|find)"
    r"|(?:sufficiently (?:small|large)|(?:small|large) enough)(?: that(?= §)|(?=,? (?:so that|such that|that|for"
    r"|to (?:satisfy|ensure|guarantee)|s\.t\.?|namely|i\.e\.|that is),? §|: §))|everything else"
    r"|in (?:many|most|several) (?:[\w-]+ ){0,3}(?:applications|problems|settings|tasks)"
    r"|their(?= (?:\w+ )?(?:variance|gradient|norm|mean|sum|average|second)|¤| ¤)"
    r"|it turns out|(?:(?:a|an) )?certain (?=(?:\w+ ){0,2}§)|even (?:if|when|though) [^,;]*"
)


@cache
def is_neutral(word: str) -> bool:
    """In any of its forms; of a compound, each part."""
    if word in NEUTRAL or not word:
        return True
    if "-" in word:
        return all(map(is_neutral, word.split("-")))
    stems = (re.sub(ending, stem, word) for ending, stem in _ENDINGS)
    return any(stem in NEUTRAL for stem in stems)


def unknown_word(words: str) -> str:
    """The first that is not neutral."""
    return next((w for w in re.findall(r"[^\W\d][\w'-]*", words.lower()) if not is_neutral(w)), "")


_ENDINGS = (("'?s$", ""), ("(es|ed|ing)$", ""), ("(ed|ing)$", "e"), (r"(.)\1(ed|ing)$", r"\1"))
