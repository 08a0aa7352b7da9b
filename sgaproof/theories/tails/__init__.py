"""Probabilities of events, sub-Gaussian noise, concentration, and Markov sampling."""
