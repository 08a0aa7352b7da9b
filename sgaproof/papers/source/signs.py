"""The signs of mathematics at which a formula is cut, each in one spelling."""


def _spellings(table: dict[str, str]) -> dict[str, str]:
    return {each: name for name, others in table.items() for each in (name, *others.split())}


_PLAIN = (
    r"= \in \notin \ni \subset \subseteq \supset \supseteq \subsetneq \sim \prec \succ \equiv "
    r"\lesssim \gtrsim \ll \gg \propto \asymp \cong \nleq \ngeq \nless \ngtr \lessapprox "
    r"\gtrapprox \lneq \gneq"
)
RELATIONS = _spellings({
    "<": r"\lt", ">": r"\gt", r"\le": r"\leq \leqslant \leqq", r"\ne": r"\neq",
    r"\ge": r"\geq \geqslant \geqq", r"\gets": r"\leftarrow \longleftarrow ←",
    ":=": r"\coloneqq \coloneq \Coloneqq \colonequals \triangleq \doteq",
    "=:": r"\eqqcolon \eqcolon \equalscolon", r"\preceq": r"\preccurlyeq",
    r"\succeq": r"\succcurlyeq", r"\to": r"\rightarrow \longrightarrow →",
    r"\approx": r"\simeq \approxeq",
    **dict.fromkeys(_PLAIN.split(), ""),
})  # fmt: skip

ARROWS = _spellings({
    r"\implies": r"\Rightarrow \Longrightarrow \therefore",
    r"\iff": r"\Leftrightarrow \Longleftrightarrow",
    r"\impliedby": r"\Leftarrow \Longleftarrow",
})  # fmt: skip

KINDS = _spellings({
    "open": r"( [ \{ \langle \lVert \lvert \lfloor \lceil",
    "close": r") ] \} \rangle \rVert \rvert \rfloor \rceil",
    "sign": r"+ - / \cdot \times \pm \mp \circ \otimes \odot \cup \cap \setminus",
    "comma": ", ;",
    "column": "&",
    "gap": r"\quad",
    "quantifier": r"\forall \exists",
})  # fmt: skip
SPACES = (" ", "~", "\\ ", "\\;", "\\par", "\xa0")

# What a mark means after \left, \right, \middle, or a size with no side.
SIDED = {
    ("l", "|"): r"\lvert", ("r", "|"): r"\rvert", ("m", "|"): r"\mid",
    ("l", r"\|"): r"\lVert", ("r", r"\|"): r"\rVert", ("l", "]"): "(", ("r", "["): ")",
    **{(side, "<"): r"\langle" for side in ("l", "")},
    **{(side, ">"): r"\rangle" for side in ("r", "")},
}  # fmt: skip
BARS = {r"\lvert": "|", r"\rvert": "|", r"\lVert": r"\|", r"\rVert": r"\|"}

FONTS = {
    r"\bf": r"\mathbf", r"\rm": r"\mathrm", r"\cal": r"\mathcal", r"\it": r"\mathit",
    r"\sf": r"\mathsf", r"\tt": r"\mathtt", r"\sc": r"\mathrm",
}  # fmt: skip
TEXTS = {
    r"\mbox",
    r"\emph",
    *(r"\text" + font for font in ("", "rm", "it", "bf", "sf", "tt", "sc")),
}

_UNARY = (
    r"\mathbb \mathbf \mathcal \mathrm \mathit \mathsf \mathtt \mathscr \mathfrak \boldsymbol "
    r"\bar \hat \tilde \widehat \widetilde \overline \underline \vec \dot \ddot \check \breve "
    r"\mathring "
    r"\sqrt \substack"
)
ARITY = dict.fromkeys(_UNARY.split(), 1) | {r"\frac": 2, r"\binom": 2}

# These act on what follows them.
OPERATORS = (
    r"\sum", r"\prod", r"\int", r"\min", r"\max", r"\sup", r"\inf", r"\lim", r"\mathbb{E}",
    r"\operatorname{argmin}", r"\operatorname{argmax}",
)  # fmt: skip
