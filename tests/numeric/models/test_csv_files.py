import re

import numpy as np
import pytest

import sgaproof as sga
from sgaproof.errors import InputError

CLEAN = "a,b,y\n1.5,2,1\n-1,0.25,0\n3,1,1\n"
EXPECTED = sga.LMS.from_data([[1.5, 2], [-1, 0.25], [3, 1]], [1, 0, 1]).w_o


def load(tmp_path, content, kind="lms", **options):
    path = tmp_path / "data.csv"
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return sga.model_from_csv(kind, path, "y", **options)


@pytest.mark.parametrize(
    ("content", "options"),
    [
        (CLEAN, {}),
        ("\ufeff" + CLEAN.replace("\n", "\r\n"), {}),
        (CLEAN.replace("\n", "\r"), {}),
        (CLEAN.replace(",", " , ").replace("-", "−").strip(), {}),
        ("\n" + CLEAN.replace("\n", ",,\n,,,,\n"), {}),
        (re.sub(r"[^,\n]+", r'"\g<0>"', CLEAN), {}),
        (CLEAN.replace(",", ";").replace(".", ","), {"delimiter": ";", "decimal": ","}),
        (CLEAN.replace(",", "\t"), {"delimiter": "tab"}),
        (CLEAN.replace(",", ";").replace(".", ","), {}),
        (CLEAN.replace(",", "\t"), {}),
        (CLEAN.upper(), {"features": ["a", "b"]}),
        ("Results of run 3,,\nExported, 2.1.2027\n\n" + CLEAN, {}),
        ("sep=;\n" + CLEAN.replace(",", ";"), {}),
        ("y,name,a,b\n1,x,1.5,2\n0,,-1,0.25\n1,z,3,1\n", {"features": ["a", "b"]}),
    ],
)
def test_a_file_as_spreadsheets_save_it(tmp_path, content, options):
    assert np.array_equal(load(tmp_path, content, **options).w_o, EXPECTED)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "is empty"),
        ("a,b,y\n", "no rows"),
        ("y\n1\n", "no column besides"),
        (CLEAN.replace("0.25", ""), "line 3, column 'b': the cell is empty"),
        (CLEAN.replace("0.25", "n/a"), "line 3, column 'b': 'n/a' is not"),
        (CLEAN.replace("0.25", "NaN"), "line 3, column 'b': 'NaN' is not"),
        (CLEAN.replace("0.25", "1_0"), "line 3, column 'b'"),
        (CLEAN.replace("0.25", '"0,25"'), "decimal mark"),
        (CLEAN.replace("0.25", "0,25"), "line 3: 4 cells, but the header has 3"),
        (CLEAN.replace("0.25,", ""), "line 3: 2 cells"),
        (CLEAN.replace("0.25", '"0.25'), "unexpected end of data"),
        ("a;y\n1,234;1\n2,500;0\n", "1,234 may be thousands or a decimal"),
        ("a;y\n1,5;1\n2.5;0\n", "line 3, column 'a': '2.5' is not"),
        (CLEAN.replace("y", "yy"), "did you mean 'yy'"),
        ("7,8,9\n" + CLEAN, "line 1: no column 'y'; the first row has '7'"),
        ("Results\n\n" + CLEAN.replace("0.25", ""), "line 5, column 'b'"),
        (CLEAN.replace("b", "a"), "2 columns are named 'a'"),
        (CLEAN.replace("a", ""), "column 1 has data but no name"),
        ("a,b,c,y\n1,2,3,1\n2,1,3,0\n0,1,1,1\n", "column 'c' is a combination of 'a', 'b'"),
        ("a,b,y\n1,0,1\n2,0,0\n", "column 'b' is all zero"),
        (CLEAN.encode("utf-16"), "not UTF-8"),
    ],
)
def test_a_fault_is_reported_with_its_place(tmp_path, content, message):
    with pytest.raises(InputError, match=message):
        load(tmp_path, content)


def test_both_codings_of_labels_give_one_model(tmp_path):
    files = CLEAN, CLEAN.replace(",0\n", ",-1\n")
    first, second = (load(tmp_path, text, "logistic", rho=1, intercept=True) for text in files)
    assert first.w_o.shape == (3,) and np.array_equal(first.w_o, second.w_o)
    with pytest.raises(InputError, match="line 3, column 'y': found 2"):
        load(tmp_path, CLEAN.replace(",0\n", ",2\n"), "logistic", rho=1)
