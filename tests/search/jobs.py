"""Jobs that misbehave, for the worker's tests."""

import os
import time

from sgaproof.search import budget


def busy_in_c():
    yield os.getpid()
    yield 7 ** (10**9) > 0


def asleep():
    yield os.getpid()
    time.sleep(600)


def charging():
    yield os.getpid()
    while True:
        time.sleep(0.01)
        budget.charge(1)


def greedy():
    yield os.getpid()
    hoard = []
    for _ in range(100):
        hoard.append(b"x" * 10**7)
        time.sleep(0.02)


def crashing():
    yield os.getpid()
    os._exit(1)


def noisy():
    os.write(1, b"noise\n")
    yield os.getpid()
