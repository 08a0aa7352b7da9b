"""Finite sums in a step: their normal form, their means, and what their terms say of them."""
