"""The complex domain. Each lemma follows from its real one, by the transform in `algorithm`."""
