"""The record of a checked exercise: its solution, cases, hints and known mistakes."""

import ast
import inspect
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from logreg_lib.exercises.checker import Key, judge
from logreg_lib.exercises.verdict import Note, Verdict

Function = Callable[..., Any]
Cases = Callable[[np.random.Generator], Sequence[tuple[Any, ...]]]


@dataclass(eq=False)
class Exercise:
    """A checked exercise. Its prompt and stub are in the chapter's notebook."""

    id: str
    key: Key = field(repr=False)
    hints: Sequence[str] = field(repr=False)
    _hints_given: int = field(default=0, repr=False)

    def check(self, function: Function) -> Verdict:
        """Run `function` on the exercise's cases and say how it did."""
        return Verdict(self.id, *judge(self.key, function))

    def hint(self) -> Note:
        """One more hint than last time, each giving away a little more."""
        self._hints_given = min(self._hints_given + 1, len(self.hints))
        return Note(
            "\n\n".join(
                f"**Hint {i + 1} of {len(self.hints)}.** {hint}"
                for i, hint in enumerate(self.hints[: self._hints_given])
            )
        )

    def solution(self) -> Note:
        """The solution, ready to paste over the stub."""
        return Note(f"```python\n{self.source}```")

    @property
    def source(self) -> str:
        """The source of the solution, without its decorator and type annotations."""
        lines = inspect.getsource(self.key.solution).splitlines(keepends=True)
        definition = ast.parse("".join(lines)).body[0]
        assert isinstance(definition, ast.FunctionDef)
        for argument in definition.args.args:
            argument.annotation = None
        header_end = next(
            i for i in range(definition.lineno - 1, len(lines)) if lines[i].rstrip().endswith(":")
        )
        header = f"def {definition.name}({ast.unparse(definition.args)}):\n"
        return header + "".join(lines[header_end + 1 :])


def exercise(
    id: str,
    *,
    cases: Cases,
    hints: Sequence[str],
    mistakes: Mapping[str, Function],
    probe: Function | None = None,
    rtol: float = 1e-6,
    atol: float = 1e-9,
) -> Callable[[Function], Exercise]:
    """Make a record from the solution that this decorates.

    `cases(rng)` lists argument tuples, the easiest to read first. `mistakes` maps each diagnosis
    to a function that makes that mistake. Where many answers are right, `probe(function,
    *arguments)` calls the function and returns what they all share, which is compared instead.
    """
    return lambda solution: Exercise(id, Key(solution, cases, mistakes, probe, rtol, atol), hints)
