"""The first-order terms of the steady state: the mean-square deviation and the excess risk."""
