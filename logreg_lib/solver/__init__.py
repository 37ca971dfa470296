"""The default solver: Newton's method, arranged so that it is quick at any size.

Read `default` first. It chooses among the other parts, and `convergence` says when they are done.
"""

from logreg_lib.solver.default import solve

__all__ = ["solve"]
