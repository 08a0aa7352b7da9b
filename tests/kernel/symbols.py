"""The variables that the kernel's tests share."""

from sgaproof.kernel.signature import COST, FIELD, INT, OPERATOR, REAL, VECTOR
from sgaproof.kernel.terms import as_term, make, variable


def variables(names, sort=REAL, random=False):
    return [variable(name, sort, random) for name in names.split()]


def bound(index, sort=REAL, random=False):
    return make("bound", (), (index, sort, random))


zero, one = as_term(0), as_term(1)

# Constants
a, b, c = variables("a b c")
k, m, n = variables("k m n", INT)
p, q = variables("p q", VECTOR)
P, Q = variables("P Q", OPERATOR)
G, H, K = variables("G H K", FIELD)
u, v, w = variables("u v w", (INT, REAL))
f, g = variables("f g", (REAL, REAL))
J = variable("J", COST)

# Random variables
j = variable("j", INT, random=True)
r, s, t = variables("r s t", REAL, random=True)
x, y, z = variables("x y z", VECTOR, random=True)
A, B = variables("A B", OPERATOR, random=True)
U, V, W = variables("U V W", (INT, REAL), random=True)
L, M = variables("L M", COST, random=True)
