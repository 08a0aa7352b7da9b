"""The results that cross-references mean. Each is a section, to cost only what it names."""

from sgaproof import Setting
from sgaproof.lectures.catalogue import result, section

MEANT = {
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


def _declare(position: float, title: str, label: str, says: str, *meant: str) -> None:
    @section(position, title, {label: says})
    def restate() -> Setting:
        results = [result(other) for other in meant]
        S = results[-1].setting.branch()
        S.together(*results, label=label)
        return S


_declare(
    91,
    "A number that no formula of the lecture has: Example B stands in its place",
    "3.35",
    "no formula has this number; these are the constants of Example B",
    "exB-quadratic",
)
for _place, (_label, _entry) in enumerate(MEANT.items(), start=1):
    _declare(91 + _place / 10, "Cross-references in the first lecture", _label, *_entry)
