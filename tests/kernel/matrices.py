"""Terms as NumPy arrays, in complex arithmetic that owes nothing to the kernel's `entries`."""

import numpy as np

from sgaproof.kernel.blocks import block_le
from sgaproof.kernel.syntax import IDENTITY
from sgaproof.kernel.terms import fresh, open_binder


class Values:
    """Values of variables in one dimension. A mean is taken over equally likely `outcomes`.

    A scalar is a 1 x 1 array and a vector a column. Derivatives are exact for quadratics only.
    """

    def __init__(self, dimension, values, outcomes=()):
        self.dimension, self.values, self.outcomes = dimension, dict(values), outcomes

    def given(self, values):
        return Values(self.dimension, self.values | values, self.outcomes)

    def holds(self, formula):
        if formula.op == "and":
            return all(map(self.holds, formula.args))
        if formula.op == "or":
            return any(map(self.holds, formula.args))
        if formula.op == "implies":
            return not self.holds(formula.args[0]) or self.holds(formula.args[1])
        if formula.op == "spectrum":
            H, low, high = formula.args
            return self.holds(block_le(low * IDENTITY, H) & block_le(H, high * IDENTITY))
        left, right = map(self, formula.args)
        assert left.shape == right.shape
        gap, slack = right - left, 1e-9 * (1 + abs(left).max() + abs(right).max())
        if formula.op in ("eq", "block_eq"):
            return abs(gap).max() <= slack
        assert formula.op in ("le", "block_le")
        return abs(gap - gap.conj().T).max() <= slack and np.linalg.eigvalsh(gap).min() >= -slack

    def __call__(self, term):
        if term.op == "var":
            value = self.values[term.name]
            return value if callable(value) else np.atleast_2d(value)
        if term.op == "lambda":
            x = fresh(term.data[0])
            return lambda value: self.given({x.name: value})(open_binder(term, x))
        if term.op == "expect":
            return np.mean([self.given(o)(term.args[0]) for o in self.outcomes], axis=0)
        args, unit = [self(arg) for arg in term.args], np.eye(self.dimension)
        match term.op, args:
            case "number", _:
                return np.array([[float(term.data)]])
            case "imaginary", _:
                return np.array([[1j]])
            case "identity", _:
                return unit
            case "null", _:
                return np.zeros((self.dimension, 1))
            case "lift", [x]:
                return x
            case "add", _:
                return np.sum(args, axis=0)
            case "neg", [x]:
                return -x
            case "mul" | "matmul", [x, y]:
                return x.item() * y if x.size == 1 else x @ y
            case "div", [x, y]:
                return x / y.item()
            case "pow", [x]:
                return x**term.data
            case "row" | "column", _:
                return np.hstack(args) if term.op == "row" else np.vstack(args)
            case "transpose" | "adjoint", [x]:
                return x.T if term.op == "transpose" else x.conj().T
            case "dot" | "outer", [x, y]:
                return x.T @ y if term.op == "dot" else x @ y.T
            case "trace", [x]:
                return np.array([[x.trace()]])
            case "norm" | "opnorm", [x]:
                return np.array([[np.linalg.norm(x, 2)]])
            case "call", [f, x]:
                return np.atleast_2d(f(round(x.item()) if term.args[1].sort == "integer" else x))
            case "grad", [f]:
                return gradient(f)
            case "hessian", [f]:
                return hessian(f)
        raise NotImplementedError(term.op)


def _differences(f, x):
    return [(f(x + step[:, None]) - f(x - step[:, None])) / 2 for step in np.eye(len(x))]


def gradient(f):
    return lambda x: np.vstack(_differences(f, x))


def hessian(f):
    return lambda x: np.hstack(_differences(gradient(f), x))
