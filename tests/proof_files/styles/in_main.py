"""The whole proof is in `main`."""

import sgaproof as sga


def main():
    S = sga.Setting("a > 0")
    S.prove("a + 1/a >= 2", label="theorem")


if __name__ == "__main__":
    main()
