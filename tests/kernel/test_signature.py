import pytest
from kernel.symbols import G, J, P, a, f, k, p, u

from sgaproof.errors import InputError
from sgaproof.kernel import signature
from sgaproof.kernel.signature import BLOCK, FIELD, FORMULA, INT, OPERATOR, REAL, VECTOR
from sgaproof.kernel.terms import make, variable

# A letter for each sort: ? is a formula, b a block, and the capitals are functions.
SAMPLES = {"i": k, "r": a, "v": p, "o": P, "g": G, "?": a < 0, "b": make("imaginary")}
SAMPLES |= {"R": u, "V": variable("V", (INT, VECTOR)), "O": variable("O", (INT, OPERATOR))}
SAMPLES |= {"J": J, "D": variable("D", (VECTOR, VECTOR)), "H": variable("H", (VECTOR, OPERATOR))}
SAMPLES |= {"K": variable("K", (INT, J.sort)), "E": variable("E", (INT, (VECTOR, VECTOR)))}
SAMPLES |= {"F": f, "C": variable("C", (REAL, VECTOR))}

ROWS = {
    "add neg": "i:i r:r v:v o:o b:b",
    "mul": "ii:i rr:r rv:v ro:o rb:b",
    "div": "rr:r vr:v or:o br:b",
    "pow min max": "i:i r:r",
    "root abs exp log sign": "r:r",
    "ceil floor": "r:i",
    "power": "rr:r",
    "if": "?ii:i ?rr:r ?vv:v ?oo:o",
    "null": ":v",
    "norm gram": "v:r",
    "dot": "vv:r",
    "identity": ":o",
    "matmul": "ov:v oo:o bb:b",
    "outer": "vv:o",
    "transpose": "o:o b:b",
    "inverse": "o:o",
    "trace opnorm": "o:r",
    "spectrum": "orr:?",
    "lt le": "rr:?",
    "eq ne": "rr:? vv:? oo:?",
    "and or not always": "?:?",
    "implies": "??:?",
    "trivial": ":g",
    "join": "gr:g gv:g go:g",
    "coarser": "gg:?",
    "expect": "rg:r vg:v og:o bg:b",
    "finite": "rg:? vg:? og:?",
    "known": "rg:? vg:? og:? Jg:? Dg:? Rg:? Vg:? Og:? Kg:? Eg:?",
    "independent": " ".join(f"{x}{y}g:?" for x in "rvog" for y in "rvog"),
    "sum": "Rii:r Vii:v Oii:o",
    "tends_to": "Rr:? Vv:?",
    "limsup_le": "Rr:?",
    "summable converges": "R:?",
    "grad": "J:D",
    "hessian": "J:H",
    "slope": "Frr:? Crv:?",
    "mean_hessian": "Jvv:o",
    "differentiable twice_differentiable": "J:?",
    "imaginary": ":b",
    "lift": "r:b v:b o:b",
    "row column adjoint": "b:b",
    "block_eq block_le": "bb:?",
}
SHAPES = {op: row.split() for ops, row in ROWS.items() for op in ops.split()}


def test_there_are_no_other_operations_or_shapes():
    counts = {op: len(shapes) for op, shapes in signature.SHAPES.items()}
    assert counts == {op: len(shapes) for op, shapes in SHAPES.items()}


@pytest.mark.parametrize("op", SHAPES)
def test_an_operation_has_its_sorts_and_its_number_of_arguments(op):
    data = 2 if op in ("pow", "root") else None
    for shape in SHAPES[op]:
        args, sort = [SAMPLES[letter] for letter in shape[:-2]], SAMPLES[shape[-1]].sort
        assert make(op, args, data).sort == sort
    if op in ("add", "min", "max", "gram", "and", "or", "row", "column"):
        assert make(op, args * 3).sort == sort
        return
    with pytest.raises(InputError):
        make(op, [*args, *args[-1:]] if args else [a], data)


def test_only_an_integer_serves_for_another_sort():
    functions = [(INT, INT), (INT, REAL), (REAL, REAL), (INT, VECTOR)]
    sorts = [INT, REAL, VECTOR, OPERATOR, FORMULA, FIELD, BLOCK, *functions]
    fitting = {(s, t) for s in sorts for t in sorts if signature.fits(s, t)}
    assert fitting == {(s, s) for s in sorts} | {(INT, REAL), ((INT, INT), (INT, REAL))}


def test_the_sorts_of_variables():
    for sort in (INT, REAL, VECTOR, OPERATOR, FIELD, (INT, FIELD), (OPERATOR, (REAL, VECTOR))):
        assert signature.is_sort(sort)
    for sort in (FORMULA, BLOCK, "", (INT, FORMULA), (FIELD, REAL), (u.sort, REAL), (INT,) * 3):
        assert not signature.is_sort(sort)


def test_what_is_not_pointwise():
    of_the_law = {"always", "known", "finite", "independent", "coarser", "join"}
    assert {op for op in SHAPES if not signature.pointwise(op, None)} == of_the_law | {"expect"}
    for op in ("forall", "exists"):
        assert signature.pointwise(op, (INT, False))
        assert not signature.pointwise(op, (REAL, False))
        assert not signature.pointwise(op, (INT, True))


def test_sorts_are_described_in_words():
    assert (
        signature.describe((INT, J.sort)) == "function of integer to function of vector to scalar"
    )
    assert (OPERATOR, FORMULA, FIELD, BLOCK) == ("operator", "formula", "sigma-field", "block")
