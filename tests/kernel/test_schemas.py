"""An annotation limits the sort of a schema's argument, and whether it may be random."""

from typing import get_args

import pytest

from sgaproof.kernel import schemas
from sgaproof.kernel.signature import COST, FIELD, FORMULA, INT, OPERATOR, REAL, VECTOR


@pytest.mark.parametrize(
    "name, sorts, may_be_random",
    [
        ("Int", [INT], False),
        ("Const", [REAL], False),
        ("Scalar", [REAL], True),
        ("Vector", [VECTOR], True),
        ("Operator", [OPERATOR], True),
        ("Linear", [REAL, VECTOR, OPERATOR], True),
        ("Field", [FIELD], False),
        ("Formula", [FORMULA], True),
        ("Cost", [COST], False),
        ("Sequence", [(INT, REAL)], False),
        ("Path", [(INT, REAL), (INT, VECTOR)], False),
        ("Process", [(INT, REAL)], True),
        ("Family", [(INT, REAL), (INT, VECTOR), (INT, OPERATOR)], True),
        ("Filtration", [(INT, FIELD)], False),
    ],
)
def test_the_limits(name, sorts, may_be_random):
    assert get_args(getattr(schemas, name))[1:] == (tuple(sorts), may_be_random)
