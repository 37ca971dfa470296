"""Hold each chapter to its claims and its printed results. Figures are not compared."""

import gc

from nbval.plugin import IPyNbCell

from logreg_lib.book.refresh import printed

pytest_plugins = ["claiming.plugin"]


def pytest_collection_finish():
    gc.freeze()  # the tests and their imports stay to the end, so no sweep need visit them


compare_outputs = IPyNbCell.compare_outputs


def compare_printed(cell, outputs, stored, skip_compare=None):
    return compare_outputs(cell, printed(outputs), printed(stored), skip_compare)


IPyNbCell.compare_outputs = compare_printed
