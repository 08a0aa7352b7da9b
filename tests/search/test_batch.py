import json

import psutil
import pytest

from sgaproof.errors import InputError
from sgaproof.search import prove_file, prove_many
from sgaproof.search.worker import stop_workers

GOOD = '{"id": "μ", "claim": "μ² < μ", "given": ["0 < μ < 1"], "source": "a paper"}'


def test_a_bad_line_does_not_stop_the_rest(tmp_path):
    bad = {
        "not json": "line 3, column 1",
        r'{"claim": "\alpha > 0"}': "backslash",
        "[1]": "expected an object",
        '{"given": ["x > 0"]}': 'no "claim"',
        '{"claim": "x > 0", "givens": ["x > 1"]}': 'write "given"',
        '{"claim": "x > 0", "given": "x > 1", "given": []}': "twice",
        '{"claim": "x +"}': "x +",
        '{"claim": "1/x > 0"}': "undefined",
        '{"claim": 5}': "",
        '{"claim": ["x > 0"]}': "",
        '{"claim": "x > 0", "given": [{"a": null}]}': "",
        '{"claim": "x > 0", "vectors": 3}': "",
        "[" * 100_000: "line 15",
    }
    path = tmp_path / "claims.jsonl"
    path.write_bytes("\r\n".join([GOOD, "", *bad, '{"claim": "x > 0"}', ""]).encode("utf-8-sig"))
    verdicts = prove_file(path, timeout=60)
    first, *errors, last = (json.loads(json.dumps(v.to_dict())) for v in verdicts)
    assert len(verdicts) == len(bad) + 2
    assert (first["id"], first["status"], first["basis"]) == ("μ", "proved", "certificate")
    assert (last["id"], last["counterexample"]) == (len(bad) + 3, {"x": "0"})
    for error, words in zip(errors, bad.values(), strict=True):
        assert error["status"] == "error" and words in error["message"]


def test_a_json_array_will_do(tmp_path):
    path = tmp_path / "claims.json"
    path.write_text(json.dumps([json.loads(GOOD), {"claim": "x > 0"}], indent=2))
    assert [(v.id, v.status) for v in prove_file(path, 60)] == [("μ", "proved"), (2, "refuted")]


def test_a_missing_or_empty_file(tmp_path):
    with pytest.raises(InputError, match="cannot read"):
        prove_file(tmp_path / "claims.jsonl")
    (tmp_path / "claims.jsonl").write_text("\n")
    with pytest.raises(InputError, match="no claims"):
        prove_file(tmp_path / "claims.jsonl")


def test_answers_stream_and_leaving_early_stops_the_workers():
    before = set(psutil.Process().children())
    endless = {"claim": "exp(x)*exp(y) == exp(x + y)"}
    verdicts = prove_many([{"claim": "x**2 >= 0"}, *[endless] * 50], timeout=600, workers=2)
    assert next(verdicts).status == "proved"
    verdicts.close()
    stop_workers()
    assert set(psutil.Process().children()) <= before
