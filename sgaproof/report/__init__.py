"""What became of each result, for the terminal, JSON, Jupyter and LaTeX."""

from sgaproof.report.checking import check
from sgaproof.report.records import Record
from sgaproof.report.summary import Report

__all__ = ["Record", "Report", "check"]
