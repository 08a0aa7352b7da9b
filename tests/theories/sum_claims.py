"""Claims on finite sums, each for one step with no `using`. `Σ[t]` is the sum over 0 <= j < n."""

import re

import sgaproof as sga


def written_out(text):
    return re.sub(r"Σ\[([^\[\]]*(?:\[[^\[\]]*\][^\[\]]*)*)\]", r"sum(\1 for 0 <= j < n)", text)


def setting(hypotheses=""):
    """Sequences a, b and w of numbers, x and y of vectors, a table A, a cost f and a noise s."""
    S = sga.Setting()
    for name in "nmp":
        S.integer(name)
    for names, sort in (("abw", sga.REAL), ("xy", sga.VECTOR), ("A", (sga.INT, sga.REAL))):
        for name in names:
            S.symbol(name, (sga.INT, sort))
    S.vector("v"), S.assume("n >= 1")
    for hypothesis in filter(None, hypotheses.split("; ")):
        if hypothesis == "convex":
            S.cost("f", convex=True)
        elif hypothesis == "noise":
            S.noise("s", variance="sigma**2")
        else:
            S.assume(written_out(hypothesis))
    return S


X, Y = "sum(x(l) for 0 <= l < n)/n", "sum(y(l) for 0 <= l < n)/n"
STEPS = "c > 0; w(k) == c/sqrt(k + 1)"

# Each is a claim and its hypotheses.
QUICK = [
    ("Σ[2*a(j) + c*b(j) + 1] == 2*Σ[a(j)] + c*Σ[b(j)] + n", ""),
    ("Σ[dot(v, x(j))] == dot(v, Σ[x(j)])", ""),
    ("Σ[a(j)*v] == Σ[a(j)]*v", ""),
    (f"Σ[norm(x(j) - {X})**2] == Σ[norm(x(j))**2] - n*norm({X})**2", ""),
    ("Σ[w(j)*(a(j)/(n*w(j)))] == Σ[a(j)]/n", "w(k) > 0"),
    ("Σ[a(j)**2] >= 0", ""),
    ("Σ[w(j)] > 0", "w(k) > 0"),
    ("Σ[a(j)] <= Σ[b(j)]", "a(k) <= b(k)"),
    ("2*Σ[a(j)*b(j)] <= Σ[a(j)**2] + Σ[b(j)**2]", ""),
    ("Σ[w(j)*a(j)]/Σ[w(j)] <= c", "w(k) > 0; a(k) <= c"),
    ("norm(x(p) - v)**2 <= Σ[norm(x(j) - v)**2]", "0 <= p < n"),
    ("sum(a(j) for m <= j < n) <= Σ[a(j)]", "a(k) >= 0; 0 <= m <= n"),
    ("sum(a(j) for 0 <= j < m) + sum(a(j) for m <= j < n) == Σ[a(j)]", "0 <= m <= n"),
    ("Σ[a(j + 1) - a(j)] == a(n) - a(0)", ""),
    ("Σ[x(n - 1 - j)] == Σ[x(j)]", ""),
    ("a(n) + Σ[b(j)] <= a(0) + n*c", "a(k + 1) <= a(k) - b(k) + c"),
    ("Σ[if(j < m, b(j), 0)] == sum(b(j) for 0 <= j < m)", "0 <= m <= n"),
    ("Σ[j] == n*(n - 1)/2", ""),
    ("sum(j**2 for 1 <= j <= n) == n*(n + 1)*(2*n + 1)/6", ""),
    ("(1 - r)*Σ[r**j] == 1 - r**n", ""),
    ("norm(Σ[x(j)]) <= Σ[norm(x(j))]", ""),
]
LONG = [
    ("Σ[if(j == p, x(j), y(j))] == Σ[y(j)] + x(p) - y(p)", "0 <= p < n"),
    (
        "sum(if(j >= 0, b(j), 0) for n - m <= j < n) == sum(b(j) for max(0, n - m) <= j < n)",
        "m >= 0",
    ),
    ("norm(Σ[x(j)]/n - v)**2 <= Σ[norm(x(j) - v)**2]/n", ""),
    ("norm(Σ[w(j)*x(j)]/Σ[w(j)] - v)**2 <= Σ[w(j)*norm(x(j) - v)**2]/Σ[w(j)]", "w(k) > 0"),
    ("Σ[dot(x(j), y(j))]**2 <= Σ[norm(x(j))**2]*Σ[norm(y(j))**2]", ""),
    ("Σ[a(j)*b(j)] <= sqrt(Σ[a(j)**2])*sqrt(Σ[b(j)**2])", ""),
    ("n**2 <= Σ[w(j)]*Σ[1/w(j)]", "w(k) > 0"),
    ("Σ[sqrt(a(j))] <= sqrt(n*Σ[a(j)])", "a(k) >= 0"),
    ("norm(Σ[w(j)*x(j)]) <= c*Σ[w(j)]", "norm(x(k)) <= c; w(k) >= 0"),
    ("Σ[norm(x(j))**2] <= 2*B + 2*C", "Σ[norm(y(j))**2] <= B; Σ[norm(x(j) - y(j))**2] <= C"),
    (
        f"Σ[norm(x(j) - {X} - c*(y(j) - {Y}))**2]"
        f" <= 2*Σ[norm(x(j) - {X})**2] + 2*c**2*Σ[norm(y(j))**2]",
        "",
    ),
    ("f(Σ[x(j)]/n) <= Σ[f(x(j))]/n", "convex"),
    ("f(Σ[w(j)*x(j)]) <= Σ[w(j)*f(x(j))]", "convex; w(k) >= 0; Σ[w(j)] == 1"),
    ("f(2/(n*(n + 1))*Σ[(j + 1)*x(j)]) <= 2/(n*(n + 1))*Σ[(j + 1)*f(x(j))]", "convex"),
    ("E[Σ[norm(s(j))**2]] == Σ[E[norm(s(j))**2]]", "noise"),
    ("E[Σ[s(j)]] == 0", "noise"),
    ("E[norm(Σ[w(j)*s(j)]/n)**2] <= sigma**2*Σ[w(j)**2]/n**2", "noise"),
    (
        "n*(n + 1)*a(n) + Σ[(j + 1)*(j + 2)*b(j)] <= n",
        "a(k + 1) <= (1 - 2/(k + 2))*a(k) - b(k) + 1/(k + 2)**2",
    ),
    ("Σ[r**(n - 1 - j)] <= 1/(1 - r)", "0 <= r < 1"),
    ("Σ[j*r**j] <= r/(1 - r)**2", "0 <= r < 1"),
    ("Σ[r**(-(j + 1))] <= r**(-n)/(1 - r)", "0 < r < 1"),
    ("Σ[exp(-c*j)] <= 1/(1 - exp(-c))", "c > 0"),
    ("sum(r**(n - j)*a(j) for 0 <= j <= n) == r*Σ[r**(n - 1 - j)*a(j)] + a(n)", "r >= 0"),
    ("log(n + 1) <= Σ[1/(j + 1)] <= 1 + log(n)", ""),
    ("Σ[1/(c*(j + z))] <= log(1 + n/(z - 1))/c", "c > 0; z > 1"),
    ("2*sqrt(n + 1) - 2 <= sum(1/sqrt(j) for 1 <= j <= n) <= 2*sqrt(n)", ""),
    ("Σ[1/(j + 1)**2] <= 2 - 1/n", ""),
    ("Σ[1/((j + 1)*(j + 2))] == 1 - 1/(n + 1)", ""),
    ("Σ[1/(j + 1)**(2/3)] <= 3*n**(1/3)", ""),
    ("Σ[w(j)**2]/Σ[w(j)] <= c*(1 + log(n))/sqrt(n)", STEPS),
    ("Σ[sum(A(j, l) for 0 <= l < m)] == sum(Σ[A(j, l)] for 0 <= l < m)", "m >= 0"),
    ("Σ[sum(A(j, l) for 0 <= l <= j)] == sum(sum(A(j, l) for l <= j < n) for 0 <= l < n)", ""),
    ("Σ[sum(b(l) for 0 <= l < j)] == Σ[(n - 1 - j)*b(j)]", ""),
    ("Σ[sum(r**(j - 1 - l)*a(l) for 0 <= l < j)] <= Σ[a(j)]/(1 - r)", "0 <= r < 1; a(k) >= 0"),
    ("Σ[sum(a(l) for max(0, j - m) <= l < j)] <= m*Σ[a(j)]", "m >= 0; a(k) >= 0"),
    ("Σ[sum(a(l) for j - mod(j, m) <= l < j)] <= (m - 1)*Σ[a(j)]", "m >= 1; a(k) >= 0"),
]
FALSE = [
    ("Σ[a(j)] >= 0", ""),
    ("Σ[a(j)*b(j)] == Σ[a(j)]*Σ[b(j)]", ""),
    ("Σ[a(j + 1)] == Σ[a(j)]", ""),
    ("Σ[w(j)*a(j)] <= Σ[w(j)*b(j)]", "a(k) <= b(k)"),
    ("a(p) <= Σ[a(j)]", "a(k) >= 0; 0 <= p <= n"),
    ("Σ[if(j == p, a(j), 0)] == a(p)", ""),
    ("norm(Σ[x(j)])**2 <= Σ[norm(x(j))**2]", ""),
    ("Σ[f(x(j))]/n <= f(Σ[x(j)]/n)", "convex"),
    ("Σ[r**j] <= 1/(1 - r)", "-1 < r < 1"),
    ("Σ[1/(j + 1)] <= log(n + 1)", ""),
    ("Σ[sum(a(l) for max(0, j - m) <= l <= j)] <= m*Σ[a(j)]", "m >= 0; a(k) >= 0"),
]
