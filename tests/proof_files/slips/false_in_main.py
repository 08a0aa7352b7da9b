"""A false step is taken in `main`.

Reported as: this is false: a < 1
"""

import sgaproof as sga

S = sga.Setting()
S.assume("a > 0", label="positive")


def main():
    S.prove("a < 1", label="theorem")


if __name__ == "__main__":
    main()
