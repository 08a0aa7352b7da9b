"""No result of the lectures is vacuous. Their readers rely on this, and skip the search."""

import subprocess
import sys

import pytest

import sgaproof as sga
from sgaproof.lectures import sections
from sgaproof.report.formulas import is_argued


@pytest.mark.parametrize("part", sections(), ids=lambda part: next(iter(part.labels)))
def test_each_argued_result_has_an_instance(part):
    # From the last back, since an instance of more hypotheses also serves for fewer.
    results = filter(is_argued, map(part.result, reversed(list(part.labels))))
    assert [result.label for result in results if result.instance is None] == []


@pytest.mark.parametrize("label", ["3.111", "3.170"])
def test_three_rates_are_not_stated_under_the_condition_of_the_first(label):
    result = sga.result(label)
    [first] = result.domain
    assert first not in result.context
    with pytest.raises(sga.InputError, match="tau"):
        result.evaluate(nu=1, tau="1/2", sigma_s=1)


def test_an_offered_instance_costs_nothing_until_one_is_sought():
    program = """
import sys, sgaproof as sga
offers = sga.result("3.156").setting.book.offers
print([offer.cache_info().currsize for offer in offers])
print("sgaproof.calculus.instances.instance" in sys.modules)
"""
    run = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert run.stdout.split() == ["[0]", "False"]
