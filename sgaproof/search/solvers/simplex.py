"""An exact simplex method, for small programs whose best vertex must be known exactly."""

from collections.abc import Mapping, Sequence
from typing import Any

from flint import fmpq

Column = Mapping[Any, fmpq]
Row = dict[int, fmpq]
VALUE = -1  # where a row keeps its right side


class Tableau:
    """The points x >= 0 at which the sum of x[j] * columns[j] is the target."""

    def __init__(self, columns: Sequence[Column], target: Column) -> None:
        self.rows: list[Row] = []
        for key in dict.fromkeys(key for column in (target, *columns) for key in column):
            row = {j: column[key] for j, column in enumerate(columns) if column.get(key)}
            row[VALUE] = fmpq(target.get(key, 0))
            self.rows.append({j: -c for j, c in row.items()} if row[VALUE] < 0 else row)
        self.count = len(columns)
        self.basis = [self.count + i for i in range(len(self.rows))]  # artificial, at first
        self.barred: set[int] = set()
        self.maximise(dict.fromkeys(self.basis, fmpq(-1)))
        self.feasible = all(j < self.count for j in self.vertex())

    def vertex(self) -> Row:
        """The coordinates that are not zero."""
        return {j: r[VALUE] for j, r in zip(self.basis, self.rows, strict=True) if r.get(VALUE)}

    def maximise(self, objective: Row) -> bool:
        """Move to a best vertex among those best for each earlier objective; False if unbounded."""
        gains = dict(objective)
        for j, row in zip(self.basis, self.rows, strict=True):
            _subtract(gains, gains.pop(j, fmpq(0)), row)
            gains.pop(j, None)
        # Bland's rule: the least index enters and leaves, so no cycle is possible.
        while rising := [j for j, c in gains.items() if c > 0 and j >= 0 and j not in self.barred]:
            j = min(rising)
            rows = [(i, row) for i, row in enumerate(self.rows) if row.get(j, 0) > 0]
            if not (limits := [(row.get(VALUE, 0) / row[j], self.basis[i], i) for i, row in rows]):
                return False
            self._pivot(min(limits)[2], j, gains)
        self.barred |= {j for j, c in gains.items() if c < 0 and j >= 0}
        return True

    def _pivot(self, i: int, j: int, gains: Row) -> None:
        pivot = self.rows[i] = {n: c / self.rows[i][j] for n, c in self.rows[i].items()}
        for row in (*self.rows, gains):
            if row is not pivot and j in row:
                _subtract(row, row[j], pivot)
        self.basis[i] = j


def _subtract(row: Row, times: fmpq, other: Row) -> None:
    for j, c in other.items() if times else ():
        if value := row.get(j, 0) - times * c:
            row[j] = value
        else:
            row.pop(j, None)
