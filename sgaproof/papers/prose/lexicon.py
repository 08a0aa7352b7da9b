"""The words that may stand beside a given without changing what it says, and those that never do.

Any other word may name something, as in "the tolerance $c > 0$". Elsewhere it is not understood.
"""

import re
from functools import cache

GRAMMAR = """
a about above across addition additionally again against all alone also always among an and another
any anything are as at back be because before being below besides between both but by can do does e
each entire every everything everywhere finally first following follows for from further furthermore
given has have having hence henceforth here hereafter herein however i in instead into is it its
itself just last lastly let's like merely moreover must namely nd new next nothing now of on one
only onto onwards other others our out over own per previous r remainder resp respectively rest s
same second sequel shall since so st still such t th that the them themselves then there therefore
thereof these they third this those three through throughout thus to together too toward towards two
under up us via w we we'll well what where whereas whereby which while who whole whose will with yet
"""
MANNER = """
accordingly actually afresh already anew arbitrarily carefully clearly concretely conditionally
consequently continuously deterministically directly equivalently exactly explicitly formally fully
globally identically implicitly indeed independently iteratively jointly likewise maximally more
mutually naturally necessarily obviously particular possibly potentially precisely randomly really
recursively repeatedly sequentially similarly simply simultaneously specifically strictly
subsequently surely tacitly uniformly
"""
VERBS = """
abbreviate accelerate access accompany accord achieve act adapt add address admit adopt aggregate
agree aim allocate allow analyse analysis analyze anchor appear applied applies apply arise arrange
ask assign associate assume attain average base begin behave belong bound broadcast build built
calculate calibrate call capture carry cast center centre characterise characterize charge choose
chose chosen climb collect combine come commit communicate complement compose compress comprise
compute concentrate concern confine connect consider consist construct contain continue control
converge correspond count couple cover cycle deal decide decompose define demand denote depend
derive descend describe designate determine discuss distribute divide download draw drawn ease
emphasise emphasize employ encode endow enjoy ensure enter equip establish evaluate examine exchange
execute exist explain explore express extend extrapolate face feed find fit fix flip focus follow
form formulate fulfil fulfill gather generate get give go govern grant guarantee held help hold
implement impose include incur index inherit initialise initialize interest interpolate introduce
investigate invoke involve iterate keep kept know known label land lead lean learn let lie lighten
link list locate look loop made maintain make mean measure meet mention met minimise minimize mix
model monitor move name need normalise normalize note notice number obey observe obtain occur
operate opt optimise optimize order output pair parameterize parametrise partition pass pay perform
perturb pick place play plug pose possess postulate predict prefer present preserve presume proceed
produce project propose prove provide put quantify quantise quantize queried queries query range
reach read rearrange recall receive record reduce refer refresh relate rely remain remark remind
repeat replace represent request require rescale restrict retain return reveal review revisit run
sample satisfied satisfies satisfy say scale see seek select send sent serve set settle share
shorten show simplify situate solve specialise specialize specified specify split stand start state
stay step stick stipulate store strengthen stress study substitute suffer suffice suggest sum
summarise summarize supplement supply suppose tackle take term toss track train transmit treat tune
turn update upload use verify want work write written yield
"""
NOUNS = """
abbreviation acceleration accuracy action adversary agent algorithm amount answer application
approach argument article assumption attention author basis batch boundedness brevity budget buffer
building chapter checkpoint choice claim clarity class classification client clock coefficient coin
column communication comparator competitor complexity component compression compressor computation
condition constant constraint context continuity contradiction convenience convention convergence
convexity coordinate copies copy corollary correction cost counter course criterion curvature data
dataset decision deep definition degree derivative descent deviation device differentiability
dimension direction disagreement discrepancy dissimilarity distance distortion distribution
divergence document domain drift duration edge eigenvalue element end energy engineering entries
entry environment epoch equation equilibrium error estimate estimation estimator evaluation example
excess exercise existence expectation exposition extragradient extrapolation factor family feature
feedback field formulation fraction framework frequency function functional game gap gd generality
geometry goal gossip gradient graph ground growth guess handout hessian heterogeneity hint history
horizon hypotheses hypothesis idea identity inclusion independence indices induction inequalities
inequality inertia information ingredient initialisation initialization input interior interval
iteration jacobian kind law learner learning lecture lemma length letter level limit lipschitzness
literature loss lyapunov machine magnitude manuscript map mapping matrices matrix max member memory
message method metric mini minibatch minimisation minimiser minimization minimizer minimum mirror
mixing modulus moment momentum monotonicity nature network neural node noise norm notation notes
object objective observation operator optimality optimisation optimiser optimization optimizer
optimum oracle outcome paper parameter part participant past path penalty performance period
perturbation piece pivot player point policy portion position potential prediction premise
presentation probability problem procedure process processor product program programme progress
projection proof properties property proposition purpose quality quantities quantity question radius
randomness rate ratio reader real realisation realization recursion reference regression regressor
regret regularisation regulariser regularity regularization regularizer relation replacement
requirement residual respect response result risk role round rule saddle sake sampling scalar
schedule scheme scope section selection sense sequence server setting setup sgd shape sheet shift
shorthand side signal silo simplicity site size slide smoothness snapshot solution source space
statement stepsize stochasticity strategy stream strength structure subdifferential subgradient
suboptimality subsection subset summand survey symbol synchronisation synchronization system table
talk target task technique terminology test text theorem theory thesis time today tolerance tool
topology total training trajectory transpose type unbiasedness uniqueness user value variable
variance variational vector velocity way week weight worker
"""
ADJECTIVES = """
above-mentioned absolute abstract adaptive additional aforementioned appropriate arbitrary auxiliary
available averaged backward basic celebrated central classical common composite computational
concrete conditional constrained convenient conventional convex crucial current customary
decentralised decentralized deterministic different dimensional distinct distributed dual elementary
empirical equal essential euclidean expected explicit extended extra familiar famous fast feasible
federated final finite first-order fixed formal forward fresh full fundamental general generic
global helpful hilbert implicit important individual induced initial inner integer intermediate
joint key left-hand local loopless lower main mathematical maximal maximum mild minimal minor
natural necessary noisy non-empty nonconvex nonempty nonnegative nonsmooth numerical old online open
optimal optimistic ordinary outer overall parallel penalised penalized plain popular population
positive possible practical preceding precise primal projected proximal random randomised randomized
real-valued recent regularised regularized respective right-hand scalar-valued separate sequential
simple single smooth sole specific spectral square squared standard standing statistical stochastic
strong subsequent suitable synchronous technical theoretical true unconstrained underlying uniform
unique unit universal unknown unnormalised unnormalized upper useful usual valid valued vanilla
vector-valued virtual weighted well-defined well-known
"""
NEUTRAL = frozenset(f"{GRAMMAR} {MANNER} {VERBS} {NOUNS} {ADJECTIVES}".split())

# Properties that no stock phrase says. Each assumes more, and takes nothing from its neighbours.
PROPERTIES = (
    r"(?:quadratic|linear)(?! (?:rate|conv|alg|min|opt|orac|speed|prog|comb|upper|lower|model))"
    r"|affine|coercive|separable|analytic|self-concordant|polyhedral|gaussian"
    r"|normal(?:ly)?|sub-?gaussian|sparse|invertible|orthogonal|connected|homogeneous|legendre"
    r"|(?:doubly|row|column)[- ]stochastic|diagonal|isotropic|summable|semi-?algebraic"
    r"|(?:small|larg)e(?:r|st)(?= (?:positive )?(?:root|solution|¤))"
)
# Plain words, which yet say something of a symbol that they are said of.
TELLING = (
    r"\b(feasible|optimal|equal|maximal|minimal|suitabl\w+|appropriat\w+|same|noisy|exact|growth"
    r"|condition|property)\b"
)
# A sentence that assumes anything of these, in however plain words, may bear on a step.
MATTERS = (
    r"\b(noises?|(sub)?gradients?|variances?|errors?|samples?|data|steps?|stepsizes?|iterates?"
    r"|functions?|loss(es)?|objectives?|workers|clients|batch(es)?|compressors?|weights)\b"
)
# What may be assumed at no cost: it holds in every setting, or is no mathematics.
IDLE = (
    r"\b(expectations?|integrals?|moments?|quantities|minima|variables|functions|maps)\b.*\b(exist"
    r"|finite|well[- ]defined|integrable|measurable)|\bnorms? (is|are) (the )?euclidean|\b(reader"
    r"|familiar\w*|no \w+ is assumed|following|as follows|access\w*|available|assumptions"
    r"|assumed only|never vanish\w*|comput(ed?|able)|cheap\w*|efficient\w*|easy|easily|simple"
    r"|tractable|friendly|closed[- ]form|expensive|huge|(?<!the )known|we (want|wish|would like"
    r"|are (given|interested)))\b|\b(above|below|previous|same|standing|these|our) (assumption"
    r"|condition|setting|hypothes)"
)
# What confines a line of a method to some of its steps.
TIMES = (
    r"(?:odd|even)(?:-numbered)? (?:§|iteration|step|round|epoch|time)s?|option|warm-?up|burn-in"
    r"|every (?:other|second)|every § (?:\w+ )?(?:iteration|step|round|epoch)s"
    r"|the (?:first|last|early|late|later|initial) (?:§ )?(?:iteration|step|round|epoch)s"
    r"|(?:during|in) the (?:first|last|second|initial|final) (?:epoch|phase|stage)"
    r"|sometimes|seldom|rarely|occasionally|periodically|eventually|ideally|optionally"
)
# With what denies or supposes. These stop even a definition.
CONDITIONS = (
    r"not|never|cannot|\w+n't|unless|except\w*|excluding|barring|until|otherwise|else|whether|if"
    rf"|when|whenever|provided|as (?:long|soon) as|would|could|might|{TIMES}"
)
# What confines a statement to some places or times.
LIMITS = (
    r"near|nearby|around|outside|inside|within|beyond|during|along|away|close to|large|small|enough"
    r"|neighbou?rhood|vicinity|phase|stage|regime|cases?|event|odd|even|most|many|few|several|half"
    r"|in (?:its|the|each) (?:second |last )?(?:argument|variable|block)|(?:all|anything) but"
    r"|almost|at least|(?:for|in) (?:the|our) (?:\w+ )?(?:lower bound|example|experiment)s?"
    r"|(?:at|in|for|on) (?:the (?:last|final)|one|some|a single) (?:iteration|step|round|epoch)"
    r"|(?:on|in|over) (?:every|any|each|all) (?:¤|compact) (?:sub)?sets?"
    r"|often|typically|usually|initially|ultimately|asymptotically|approximately|roughly|nearly"
    r"|locally|heuristically|informally|morally|hypothetically|alternatively|perhaps|maybe|probably"
    rf"|{TIMES}"
)
# With what reports. None of these is ever part of a name.
QUALIFIERS = (
    r"no|non|neither|nor|none|without|fail\w*|violat\w+|false|wrong\w*|save|apart|till|or|either"
    r"|wherever|once|up to|modulo|may|should|ought|was|were|had|did|their|his|her|he|she|et al"
    r"|\[(?:cite|\d+)\]|assumes|supposes|requires|imposes|hope\w*|wish\w*|conjectur\w+|tempt\w+"
    rf"|pretend\w*|imagin\w+|some|certain|{CONDITIONS}|{LIMITS}"
)
# Set phrases, in which such a word qualifies nothing. ¤ is a stock property, and # a quantifier.
_SET_PHRASES = (
    r"without (?:any )?loss of generality|w\.?l\.?o\.?g\.?|with(?:out)? replacement",
    r"almost (?:surely|everywhere|all|every)|a\.s\.?|with probability (?:one|1|§)|w\.p\. ?1",
    r"(?:we|one) (?:may|should) (?:\w+ )?(?:assume|suppose|take|write|define|set|choose)",
    r"(?:we|one) (?:wish\w*|would (?:\w+ )?like|hopes?) to (?:solve|minimi[sz]e|find)",
    r"(?:our|this|the present)(?: \w+){1,2} (?:assumes|requires)|it turns out",
    r"(?:for|and|with|by|exists?|is|are|at|be|given|from|of|fix|to|in|on|over) some"
    r"(?= (?:(?!of )[\w¤-]+,? ){0,4}(?:§|#))",
    r"(?:for|by|exists?|from) some(?: \w+)? (?:constant|distribution)s?",
    r"(?:an? )?certain (?=(?:\w+ ){0,2}§)|(?:one|§) or more|everything else|(?:un)?known",
    r"at most|at least(?= §| one ¤| two| as)|no (?:larger|greater|more|less|smaller|bigger) than",
    r"(?:sufficiently (?:small|large)|(?:small|large) enough)(?: that(?= §)|(?=: §|,? (?:so that"
    r"|such that|for|to (?:satisfy|ensure|guarantee)|s\.t\.?|namely|i\.e\.|that is),? §))",
    r"(?:(?:but|and|though) )?(?:not necessarily|possibly|potentially|(?:need|may|might)(?: not)?"
    r" be) (?:non-?)?[\w¤-]+(?: (?:or|nor) [\w¤-]+)?",
    r"non-?(?:empty|¤+|convex|smooth|zero)|even (?:if|when|though) [^,;]*",
    r"(?:that|which) may depend on|(?:does|do) not depend on|not depending on",
    r"(?:(?:as|like) (?:\w+ )?(?:in|by)|see|cf\.?|following|due to|(?:introduced|proposed)"
    r" (?:in|by))(?:,? e\.g\.,?)? \[cite\]",
    r"(?<!in )(?<!by )(?<!^)\[cite\](?! (?!(?:and|for|with|is|reads)\b)\w)",
    r"unless (?:\w+ )?(?:otherwise \w+|\w+ otherwise)|once and for all|(?:along|together) with",
    r"in (?:this|our|which|either|each|any|all|both|the general) cases?",
    r"in (?:many|most|several) (?:[\w-]+ ){0,3}(?:applications|problems|settings|tasks)",
    r"in (?:advance|hindsight|parallel|turn|total|short|summary)",
    r"until (?:sections?|chapters?|further notice)|for (?:instance|example),? [^,;⟦]*(?=,)",
    r"(?<![\w-])[\w-]+(?= (?:\w+ )?(?:gradient|mirror|coordinate) descent)(?<!not)(?<!unlike)",
    r"or equivalently|(?:or,? )?in other words|more \w+ly|as (?:usual|before|always|well as)",
    r"as is (?:\w+ )?(?:standard|common|customary|usual)(?: in the [\w ]*literature)?",
    r"their(?= ¤| (?:\w+ )?(?:variance|gradient|norm|mean|sum|average|second))",
)
SET_PHRASE = rf"(?<!\w)(?:{'|'.join(_SET_PHRASES)})(?!\w)"
_ENDINGS = (
    ("'?s$", ""),
    ("ie[sd]$", "y"),
    ("(es|ed|ing)$", ""),
    ("(ed|ing)$", "e"),
    (r"(.)\1(ed|ing)$", r"\1"),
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
