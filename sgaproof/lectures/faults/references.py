"""The results that cross-references mean. Each is a section, to cost only what it names."""

from sgaproof.calculus import Setting
from sgaproof.calculus.conjunctions import together
from sgaproof.lectures.catalogue import result, section

MEANT = {
    "3.35": ("no formula has this number; Example B stands in its place", "exB-quadratic"),
    "3.60-example-reference": (
        "the noise of Examples 3.1 and 3.3 meets both conditions",
        "3.21",
        "3.63",
    ),
    "3.71-term-reference": ("Cauchy-Schwarz bounds the fourth term", "3.71"),
    "3.116-reference": ("in real form, (3.116) is the noisy step (3.5)", "3.146"),
    "3.148-reference": ("(3.148) follows from (3.116)", "3.148"),
    "3.153-reference": ("(3.153) follows from the conditional (3.134)", "3.153"),
    "lemma-3.6-reference": ("Lemma 3.6 holds under (3.114)", "lemma-3.6"),
}


def _declare(position: float, label: str, says: str, *meant: str) -> None:
    @section(position, "Numbers and cross-references in the first lecture", {label: says})
    def restate() -> Setting:
        results = [result(other) for other in meant]
        return together(results[-1].setting.branch(), *results, label=label).setting


for _place, (_label, _entry) in enumerate(MEANT.items()):
    _declare(91 + _place / 10, _label, *_entry)
