"""Each kind of argument that the certificate search knows, with the kernel as the judge."""

import random
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise

import pytest
from search.random_claims import random_claim

from sgaproof.errors import InputError
from sgaproof.kernel.certificate import check
from sgaproof.kernel.facts import obligations
from sgaproof.kernel.syntax import FALSE, TRUE, E, all_of, converges, implies, sequence
from sgaproof.kernel.terms import variable
from sgaproof.language import read_claim
from sgaproof.search.certify import find_certificate, used_facts

# A claim is written "vectors | hypotheses | goal".
AT_ONCE = [
    "| k >= 0 | k + 1 > 0",
    "| mu > 0; nu > 0 | mu*nu != 0",
    "| x != 0 | x/x == 1",
    "| x == y + 1; y == 2*z | x**2 == (2*z + 1)**2",
    "| x*y > 0; x > 0 | y > 0",
    "| x**2 + y**2 <= 0 | x == 0",
    "| X <= (1 - a)*Y + mu**2*Z; a <= 1; Y <= B; Z <= C | X <= (1 - a)*B + mu**2*C",
    "| x < 0 or y > 1; x >= 1 | y > 0",
    "| x > 0 | (x > 1 or x < 2) and x >= 0",
    "| | abs(x + y) <= abs(x) + abs(y)",
    "| | min(a, b) <= max(a, b)",
    "| | 2*x*y + 2*y <= 2*x**2 + y**2 + 2",
    "a b | e > 0 | 2*dot(a, b) <= e*norm(a)**2 + norm(b)**2/e",
    "a b c | a == 2*b; b == c | a == 2*c",
]
SCALARS = [
    # bounds on each variable in turn
    "| 0 < m <= x <= M; m <= y <= M; 0 <= p <= 1 "
    "| (p*x + (1 - p)*y)*(p/x + (1 - p)/y) <= (m + M)**2/(4*m*M)",
    "| 0 < mu <= h <= L; gamma == 2/(mu + L) | abs(1 - gamma*h) <= (L - mu)/(L + mu)",
    "| c > 0; k >= 1; 0 <= d <= 1/(c*(k + 1)) | d - c*d**2 <= 1/(c*(k + 2))",
    # roots
    "| k >= 0 | 2*(sqrt(k + 2) - sqrt(k + 1)) < 1/sqrt(k + 1)",
    "| k >= 1 | (k + 1)**(1/3) - k**(1/3) <= 1/(3*k**(2/3))",
    "| 0 < b < 1; v >= 0; eps > 0 | abs(g)/(sqrt(b*v + (1 - b)*g**2) + eps) <= 1/sqrt(1 - b)",
    "| A > 0; B > 0; T >= 1; D > 0; gamma == min(1/D, sqrt(A/(B*T))) "
    "| A/(gamma*T) + B*gamma <= A*D/T + 2*sqrt(A*B/T)",
    # a range that must be cut
    "| 0 < x <= 1/5 | 0 < 1 - 4*x + 18*x**2 - 60*x**3 + 105*x**4 < 1",
    "| | x**4 - 3*x**2 + x + 4 > 0",
    "| a >= 0; b >= 0; c >= 0 | 27*a*b*c <= (a + b + c)**3",
    # least where a derivative vanishes
    "| | (a + b + c)**4 <= 27*(a**4 + b**4 + c**4)",
    # by cases on the sign of a variable, or of a root's coefficient
    "| | (a + b)**6 <= 32*(a**6 + b**6)",
    "| | (a + b + c)**6 <= 243*(a**6 + b**6 + c**6)",
    "| | (x/sqrt(1 + x**2) - y/sqrt(1 + y**2))*(x - y) >= 0",
    "| v > 0 | g*(1/sqrt(v) - 1/sqrt(v + g**2)) <= g**2/v",
    # hypotheses that are not linear in the goal's variables
    "| x >= 0; a >= 0; b >= 0; x**2 <= a*x + b | x <= a + sqrt(b)",
    "| q > 0; r > 0; P > 0; P == a**2*P*r/(P + r) + q | abs(a*r/(P + r)) < 1",
    "| 0 < h; 0 <= b < 1; 0 < a < 2*(1 + b)/h; x**2 - y**2 - (1 + b - a*h)*x + b == 0; "
    "2*x*y - (1 + b - a*h)*y == 0 | x**2 + y**2 < 1",
    "| 0 < q; q**2 <= h <= 1; b == (1 - q)/(1 + q); x**2 - (1 + b)*(1 - h)*x + b*(1 - h) == 0 "
    "| x**2 <= (1 - q)**2",
    "| y**2 < x**2; x - y == y**2 | x*y**2 + 2*(x - y) <= x**3 + 2*y**2 + y**4",
    "| | abs(max(a, b) - max(c, d)) <= max(abs(a - c), abs(b - d))",
    "| a > 0; b > 0; c > 0 | (a + b)*(b + c)*(a + c) >= 8*a*b*c",
    "| x >= 0; y >= 0; x**2 + y**2 <= 1 | x + y <= sqrt(2)",
    "| x >= 0; y >= 0; x*y + x**2 + y**4 == 0 | x + y*z <= 0",
]
SMOOTH = "0 < mu <= L; dot(g - mu*e, L*e - g) >= 0"
VECTORS = [
    # multipliers that blow up where mu = L
    f"e g | {SMOOTH} | mu*norm(e)**2 <= dot(g, e) <= L*norm(e)**2",
    # strict
    f"e g | {SMOOTH}; norm(e) > 0 | norm(g) > 0",
    "s y | dot(s, y) > 0 | dot(s, y)/norm(y)**2 <= norm(s)**2/dot(s, y)",
    # multipliers that depend on a length
    f"e g n | {SMOOTH}; 0 < gamma <= 1/L; norm(n) <= s "
    "| norm(e - gamma*(g + n)) <= (1 - gamma*mu)*norm(e) + gamma*s",
    # tight, so that the worst case fixes the multipliers
    f"e g d | {SMOOTH}; mu < L; 0 <= eps <= mu/(4*L); 0 < gamma <= 1/L; norm(d - g) <= eps*norm(g)"
    " | norm(e - gamma*d) <= (1 - gamma*mu*(1 - eps))*norm(e)",
    "x g h | L > 0; 0 < t <= 1; F >= G + t*dot(h, g)/L + norm(g - h)**2/(2*L); "
    "0 >= F - dot(g, x) + norm(g)**2/(2*L); 0 >= G - dot(h, x - t*g/L) + norm(h)**2/(2*L) "
    "| G <= L*norm(x)**2/(4*t + 2)",
    # with room to spare, so that they are chosen
    "G g H c | L > 0; 0 < a <= 1; 0 < t <= a/(4*L); f1 <= f - t*dot(G, g) + L/2*norm(t*g)**2; "
    "norm(H - G) <= L*norm(t*g); norm(c - (H - g))**2 <= (1 - a)*norm(H - g)**2 "
    "| f1 + t/a*norm(g + c - H)**2 <= f + t/a*norm(g - G)**2 - t/2*norm(G)**2",
    # by triangle inequalities alone
    "a b c d | | norm(a + b + c + d)**4 <= 64*(norm(a)**4 + norm(b)**4 + norm(c)**4 + norm(d)**4)",
    "a b c | norm(b - a) <= norm(a); norm(c - b) <= norm(b) | norm(c)**3 <= 64*norm(a)**3",
    # through lengths, in a basis of the claim's own vectors
    "a b c | | norm(a - c) <= norm(a - b) + norm(b - c)",
    "u v w | | dot(v - x*w, 2*u) <= norm(v - x*w)*norm(2*u)",
    "a b | | dot(norm(a)*a - norm(b)*b, a - b) >= norm(a - b)**3/2",
    f"e g s | {SMOOTH}; 0 < t <= mu/(4*(L**2 + b**2)); norm(s)**2 <= b**2*norm(e)**2 "
    "| (norm(e - t*g + t*s)**4 + norm(e - t*g - t*s)**4)/2 <= (1 - t*mu)*norm(e)**4",
    "u v w | norm(u) == 1; norm(v) == 1; dot(u, v) == 0 "
    "| dot(u, w)**2 + dot(v, w)**2 <= norm(w)**2",
]
FALSE_CLAIMS = [
    "| x >= 0; x*y >= 0 | y >= 0",
    "| x >= 0 | x**2 > 0",
    "| | x/x == 1",
    "| | sqrt(x)**2 >= 0",
    "| 0 < x < 1 | x**2 - x + 0.2499 >= 0",
    "a b | | dot(a, b)**2 == norm(a)**2*norm(b)**2",
    f"e g | {SMOOTH} | norm(g)**2 <= mu**2*norm(e)**2",
    f"e g | {SMOOTH}; 0 < t <= 3/L | norm(e - t*g)**2 <= norm(e)**2",
]


def posed(claim):
    return list(claim.given), all_of([*obligations(*claim.given, claim.claim), claim.claim])


def read(text):
    vectors, given, goal = text.split("|")
    return posed(read_claim(goal, given.split(";"), vectors.split()))


def certified(facts, goal, effort=2):
    certificate = find_certificate(facts, goal, work=60_000_000, effort=effort)
    if certificate is not None:
        check(implies(*facts, goal), certificate)
        check(implies(*used_facts(facts, goal, certificate), goal), certificate)
    return certificate


@pytest.mark.parametrize("text", AT_ONCE)
def test_easy_goals_need_no_effort(text):
    assert certified(*read(text), effort=0)


@pytest.mark.parametrize("text", SCALARS + VECTORS)
def test_true_claims_get_a_certificate(text):
    assert certified(*read(text))


@pytest.mark.parametrize("text", SCALARS[::3] + VECTORS)
def test_names_and_order_do_not_matter(text):
    shuffle = random.Random(text).shuffle
    names = sorted(set(re.findall(r"[A-Za-z]\w*\b(?!\()", text)))
    numbers = list(range(len(names)))
    shuffle(numbers)
    new = {name: f"v{number}" for name, number in zip(names, numbers, strict=True)}
    facts, goal = read(re.sub(r"[A-Za-z]\w*", lambda word: new.get(word[0], word[0]), text))
    shuffle(facts)
    assert certified(facts, goal)


@pytest.mark.parametrize("text", FALSE_CLAIMS)
def test_false_claims_get_none(text):
    assert find_certificate(*read(text), work=60_000_000) is None


@pytest.mark.long
def test_every_certificate_for_a_random_claim_passes_the_kernel():
    found = 0
    for record in map(random_claim, range(150)):
        try:
            claim = read_claim(record["claim"], record["given"], record["vectors"])
        except InputError:
            continue
        found += certified(*posed(claim), effort=1) is not None
    assert found > 50


def test_contradictory_facts_prove_false_and_others_do_not():
    assert certified(read("| x > y; y > z; z > x | x > 0")[0], FALSE, effort=0)
    assert certified(read("| x*y > 1; 0 < x < 1; y < 1 | x > 0")[0], FALSE)
    assert certified(read("| b**2 == 2; c**4 == 8 | b > 0")[0], FALSE) is None
    assert certified([], TRUE)


def test_what_is_not_polynomial_counts_as_a_variable():
    x = variable("x", random=True)
    opaque = converges(sequence(lambda k: 1 / (k + 1)))
    assert certified([implies(opaque, E(x**2) <= 1), opaque], E(x**2) < 2, effort=0)
    assert certified([], E(x**2) >= 0) is None


def test_many_variables():
    x = [variable(f"x{i}") for i in range(200)]
    assert certified([a < b for a, b in pairwise(x)], x[0] < x[-1], effort=0)
    assert certified([], sum(x[:30]) ** 2 <= 30 * sum(a**2 for a in x[:30]), effort=0)


def test_unused_facts_are_left_out():
    facts, goal = read("| a > 0; z > 5; b != 0; y <= x/a; y < z; x <= 0 | a*y <= 0")
    assert used_facts(facts, goal, certified(facts, goal)) == [facts[0], facts[3], facts[5]]


def test_a_simple_claim_gets_one_short_identity():
    certificate = certified(*read("a b | e > 0 | 2*dot(a, b) <= e*norm(a)**2 + norm(b)**2/e"))
    assert not certificate.lemmas and len(certificate.summands) == 2


def test_no_time_gives_no_answer():
    assert find_certificate(*read(VECTORS[4]), work=0) is None


def test_threads_find_the_same_certificates():
    problems = list(map(read, SCALARS[:4] + VECTORS[:2]))
    alone = [certified(*problem) for problem in problems]
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(lambda problem: certified(*problem), problems)) == alone


def test_scalar_goals_import_no_heavy_library():
    script = (
        "import sys\n"
        "from sgaproof.kernel.terms import variable\n"
        "from sgaproof.search.certify import find_certificate\n"
        "x, y = variable('x'), variable('y')\n"
        "assert find_certificate([0 < x, x <= y, y <= 1], x * y**3 - x**2 * y**3 <= y)\n"
        "assert not {'sympy', 'scipy', 'clarabel', 'z3'} & set(sys.modules)\n"
    )
    subprocess.run([sys.executable, "-c", script], check=True)


@pytest.mark.parametrize(
    "goal", ["-x**2 <= x*f <= x**2", "(1 - 6*mu)*x**2 <= (x - mu*(2*x + f))**2"]
)
def test_a_bound_on_a_square_needs_no_long_search(goal):
    assert certified(*read(f"| 0 < mu <= 1/84; f**2 <= x**2 | {goal}"), effort=1)
