"""What a step is offered on the finite sums in play, beyond their linearity and their order."""
