from collections import Counter

import pytest
from search.random_claims import examine, random_claim


@pytest.mark.long
def test_no_disagreement_with_z3_or_exact_evaluation():
    outcomes = Counter(examine(random_claim(seed)) for seed in range(120))
    for outcome in ("proved by certificate", "refuted", "undefined", "contradictory"):
        assert outcomes[outcome, True] >= 5
