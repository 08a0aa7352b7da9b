"""Classes of costs, derivatives, and the laws of exp and log."""
