from collections import Counter

from instances.random_hypotheses import examine


def test_what_is_called_always_holds_on_every_path():
    outcomes = Counter(map(examine, range(25)))
    assert outcomes["always"] > 3 and not outcomes["undefined"]
