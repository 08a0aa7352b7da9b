"""A cell is read as the number that is meant, or refused with its readings."""

import re

import pytest

from sgaproof.errors import InputError
from sgaproof.numeric.models.csv_files import read_columns


def column(tmp_path, cells, other="x", separator=";", decimal=None):
    """The column a, beside one that is not used."""
    rows = (separator.join([other, f'"{cell}"', str(k)]) for k, cell in enumerate(cells))
    path = tmp_path / "data.csv"
    path.write_text("\n".join([separator.join(["other", "a", "y"]), *rows]), encoding="utf-8")
    return read_columns(path, "y", ["a"], None, decimal)[1][:, 0].tolist()


@pytest.mark.parametrize("other", ["01.02.2024", "12.30", "v1.2", "10.0.0.1", "0.5", "0,5", "A.1"])
@pytest.mark.parametrize("cell", ["1.278", "1,278"])
def test_a_column_that_is_not_used_decides_nothing(tmp_path, other, cell):
    with pytest.raises(InputError, match=r"line 2, column 'a': .* 1278 or 1\.278; give the dec"):
        column(tmp_path, [cell, "950"], other)
    assert column(tmp_path, [cell.replace("278", "5"), "950"], other) == [1.5, 950]


@pytest.mark.parametrize(
    ("cells", "options", "expected"),
    [
        (["1.278", "0.5"], {}, [1.278, 0.5]),
        (["1,278", "12,5"], {}, [1.278, 12.5]),
        (["1.278", "950"], {"separator": ","}, [1.278, 950]),
        (["1,5", "950"], {"separator": ","}, [1.5, 950]),
        (["1.278", "950"], {"decimal": ","}, [1278, 950]),
        (["1.278", "950"], {"decimal": "."}, [1.278, 950]),
        (["1.278", "2.000,5"], {}, [1278, 2000.5]),
        (["1,278", "-1,234,567.5"], {"separator": ","}, [1278, -1234567.5]),
        (["1 278", "2\u00a0000,5", "3\u202f000"], {}, [1278, 2000.5, 3000]),
        (["1'278.5", "2’000"], {}, [1278.5, 2000]),
        (["$12.50", "-$1,000.00", "3"], {}, [12.5, -1000, 3]),
        (["12,50 €", "−3 €"], {}, [12.5, -3]),
        (["−1,5E−3", "–2", "+,5"], {}, [-0.0015, -2, 0.5]),
    ],
)
def test_a_number_as_spreadsheets_write_it(tmp_path, cells, options, expected):
    assert column(tmp_path, cells, **options) == expected


@pytest.mark.parametrize(
    ("cells", "words"),
    [
        (["1,5", "2.500"], "2500 or 2.5"),
        (["1.5", "2,500"], "2500 or 2.5"),
        (["01.02", "1.278"], "give the decimal mark"),
        (["1,5", "2.5"], "'2.5' is not a number with a decimal comma, which '1,5' has"),
        (["1.234.567"], "may be 1234567 or a code"),
        (["12%"], "may be 12 or 0.12"),
        (["(3.5)"], "may be -3.5 or 3.5"),
        (["$1", "€2"], "is in €, and others in $"),
        (["5 kg"], "ends in 'kg'"),
        (["12:30"], "a date, a time or a version"),
        (["01.02.2024"], "a date, a time or a version"),
        (["1.2.3"], "a date, a time or a version"),
        (["1 2"], "not a finite number"),
        (["1e999"], "not a finite number"),
        (["NA"], "a missing value"),
        (["#DIV/0!"], "a missing value"),
    ],
)
def test_what_is_not_one_number_is_refused(tmp_path, cells, words):
    with pytest.raises(InputError, match=rf"line \d, column 'a': .*{re.escape(words)}"):
        column(tmp_path, cells)


@pytest.mark.parametrize("last", ["Total,14.5,10", "Average:,2.9,2", ",14.5,10"])
def test_a_row_of_totals_is_not_data(tmp_path, last):
    path, rows = tmp_path / "data.csv", "name,a,y\np,1,2\nq,2.5,1\nr,3,3\ns,4,1\nt,4,3\n"
    path.write_text(rows + last)
    with pytest.raises(InputError, match="line 7: this row sums up the others"):
        read_columns(path, "y", ["a"], None, None)
