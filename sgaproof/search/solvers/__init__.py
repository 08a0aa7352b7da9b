"""The solvers that the search calls. None is trusted."""
