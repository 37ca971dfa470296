"""The half of a claim's test that runs in the chapter's kernel."""

import ast
import functools
import io
import pickle
import sys
import traceback
from collections import defaultdict
from contextlib import redirect_stdout
from pathlib import Path

import cloudpickle
from _pytest.assertion.rewrite import rewrite_asserts

from claiming import EACH

turns = defaultdict(list)  # for each cell's id, the values noted at each turn of its loop


class Copier(cloudpickle.Pickler):
    """Copies the chapter's functions too, with the variables that they use."""

    def reducer_override(self, value):
        if getattr(value, "__module__", None) == "__main__":
            if isinstance(value, type):
                return NotImplemented  # cloudpickle would rewrite the chapter's own class
            if hasattr(value, "cache_clear"):
                return functools.cache, (value.__wrapped__,)  # or it would share its results
        return super().reducer_override(value)


def copies(names):
    """The chapter's variables, as copies through which nothing can reach the originals."""
    chapter = vars(sys.modules["__main__"])
    if missing := [name for name in names if name not in chapter]:
        raise NameError(f"The chapter has not defined {', '.join(missing)} by this cell.")
    stream = io.BytesIO()
    Copier(stream).dump({name: chapter[name] for name in names})
    return pickle.loads(stream.getvalue())


def note_turn(cell_id, names):
    turns[cell_id].append(copies(names))


@functools.cache
def load(file):
    """A file of claims, with asserts that show their values when they fail, as pytest's do."""
    source = Path(file).read_bytes()
    tree, contents = ast.parse(source), {"__name__": "claims"}
    rewrite_asserts(tree, source, file)
    exec(compile(tree, file, "exec"), contents)
    return contents


def arguments(claim):
    values = copies([name for name in claim.parameters if not name.startswith(EACH)])
    for name in claim.loop_names:
        if not turns[claim.cell_id]:
            raise LookupError(f"{EACH}{name} needs a `for` loop in the cell, and none has run.")
        values[EACH + name] = [turn[name] for turn in turns[claim.cell_id]]
    return values


def fault(file, name):
    """What is wrong with a claim, or "" if it holds."""
    try:
        claim = load(file)[name]
        with redirect_stdout(io.StringIO()):
            claim.function(**arguments(claim))
    except Exception as error:
        return "".join(traceback.format_exception(error, limit=-1)[1:])
    return ""
