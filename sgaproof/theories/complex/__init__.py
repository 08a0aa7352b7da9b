"""Complex vectors and matrices, by their real and imaginary parts."""
