"""Schematics drawn from code: boxes, wires, arrays and small graphs."""

from logreg_lib.viz.diagrams.diagram import Diagram, holds_diagram

__all__ = ["Diagram", "holds_diagram"]
