"""No result of the lectures is vacuous. Their readers rely on this, and skip the search."""

import pytest

import sgaproof as sga
from sgaproof.lectures import sections
from sgaproof.report.formulas import is_argued


@pytest.mark.parametrize("part", sections(), ids=lambda part: next(iter(part.labels)))
@pytest.mark.long
def test_each_argued_result_has_an_instance(part):
    # From the last back, since an instance of more hypotheses also serves for fewer.
    results = filter(is_argued, map(part.result, reversed(list(part.labels))))
    assert [result.label for result in results if result.instance is None] == []


@pytest.mark.parametrize("label", ["3.111", "3.170"])
def test_three_rates_are_not_stated_under_the_condition_of_the_first(label):
    result = sga.result(label)
    [first] = result._domain
    assert first not in result._context
    with pytest.raises(sga.InputError, match="tau"):
        result.evaluate(nu=1, tau="1/2", sigma_s=1)
