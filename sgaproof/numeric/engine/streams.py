"""One random stream for each run, fixed by the seed and the run's number alone."""

import numpy as np
from numpy.typing import NDArray

LANES = 32  # runs that advance together, as one group


def aligned(*shape: int) -> NDArray[np.float64]:
    """Zeros with a last axis of LANES, starting on a cache line."""
    size = LANES * int(np.prod(shape))
    memory = np.zeros(size + 8)
    skip = -memory.ctypes.data % 64 // 8
    return memory[skip : skip + size].reshape(*shape, LANES)


def streams(seed: int, groups: range) -> NDArray[np.uint64]:
    """SFC64 states, indexed by group, word (a, b, c, counter) and lane."""
    source = np.random.PCG64DXSM(seed).advance(groups.start * 3 * LANES)
    states = aligned(len(groups), 4).view(np.uint64)
    states[:, :3] = source.random_raw((len(groups), 3, LANES))
    states[:, 3] = 1
    return states
