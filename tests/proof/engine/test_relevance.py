from sgaproof.proof.engine import relevance


def test_indices_and_sigma_fields_tie_nothing_together(S):
    mean = S["E[c*norm(s(k)) | past]"]
    assert relevance.symbols(mean) == {S.c, S.s} and relevance.objects(mean) == {S.s}


def test_formulas_are_linked_through_each_other(S):
    near, far = [S["p < q"], S["q < t"], S["0 < 1"]], [S["u < v"]]
    assert relevance.linked([*near, *far], [S["p > 0"]]) == set(near)
    assert list(relevance.groups_of([*near[:2], *far])) == [set(near[:2]), set(far)]


def test_groups_on_symbols_of_their_own_are_outlying_only_if_they_are_many(S):
    central, seeds = S["norm(a) <= L"], [S["norm(a) <= 2*L"]]
    others = [abs(S[f"p{n}"]) <= S.L for n in range(relevance.FEW + 1)]
    assert relevance.outlying([central, *others], seeds) == [{other} for other in others]
    assert relevance.outlying([central, *others[1:]], seeds) == []
