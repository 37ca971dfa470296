"""The controls of a slider figure. Each is a short list of positions."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from numbers import Real
from typing import Any

import numpy as np


@dataclass(frozen=True)
class Control:
    """The values that a slider can take, how each is shown, and where it starts."""

    values: tuple[Any, ...]
    texts: tuple[str, ...]
    start: int = 0
    label: str = ""
    seconds: float | None = None  # for which Play shows each position, if there is a Play
    stepped: bool = False  # whether it has Back and Next

    def index(self, value: Any) -> int:
        """The position at which the slider shows `value`."""
        if _text(value) not in self.texts:
            raise ValueError(f"{value!r} is not one of the positions: {', '.join(self.texts)}.")
        return self.texts.index(_text(value))


def choice(
    options: Iterable[Any] | Mapping[str, Any], *, start: Any = None, label: str = ""
) -> Control:
    """A slider over listed values, or over the values of a dict, which are shown by their keys.

    >>> choice({"raw": False, "standardised": True}, start="standardised").start
    1
    """
    names = list(options)
    values = list(options.values()) if isinstance(options, Mapping) else names
    if len(names) < 2:
        raise ValueError(f"A slider needs at least two positions, but this has {len(names)}.")
    control = Control(tuple(values), tuple(map(_text, names)), label=label)
    return control if start is None else replace(control, start=control.index(start))


def slider(
    low: float, high: float, step: float = 1, *, start: float | None = None, label: str = ""
) -> Control:
    """A slider from `low` to `high` in equal steps.

    >>> slider(0, 0.3, 0.1).values
    (0.0, 0.1, 0.2, 0.3)
    """
    if step <= 0:
        raise ValueError(f"A slider's step must be positive, but it is {step}.")
    count = math.floor((high - low) / step + 1e-9) + 1
    digits = 9 - math.floor(math.log10(step))
    values = [round(low + i * step, digits) + 0 for i in range(count)]  # adding 0 turns -0.0 to 0.0
    return choice(values, start=start, label=label)


def log_slider(
    low: float, high: float, count: int, *, start: float | None = None, label: str = ""
) -> Control:
    """A slider of `count` values in equal ratios, each rounded to two significant digits.

    >>> log_slider(0.01, 1, 5).values
    (0.01, 0.032, 0.1, 0.32, 1.0)
    """
    if not 0 < low < high:
        raise ValueError(f"A log slider needs 0 < low < high, but got {low} and {high}.")
    values = dict.fromkeys(float(f"{value:.2g}") for value in np.geomspace(low, high, count))
    return choice(list(values), start=start, label=label)


def play(
    values: Iterable[Any], *, seconds: float = 0.4, start: Any = None, label: str = ""
) -> Control:
    """A slider with a Play button, which shows each position in turn for `seconds`."""
    if not 0 < seconds < math.inf:
        raise ValueError(f"Play needs a positive number of seconds, but got {seconds}.")
    return replace(choice(values, start=start, label=label), seconds=seconds)


def steps(values: Iterable[Any], *, start: Any = None, label: str = "") -> Control:
    """A slider with Back and Next buttons, for stages that are read one at a time."""
    return replace(choice(values, start=start, label=label), stepped=True)


def as_control(name: str, spec: Any) -> Control:
    """Accept the shorthands too: (low, high, step) for a slider, a list or dict for a choice."""
    if isinstance(spec, tuple) and len(spec) in (2, 3):
        spec = slider(*spec)
    elif isinstance(spec, list | range | np.ndarray | Mapping):
        spec = choice(spec)
    elif not isinstance(spec, Control):
        raise TypeError(
            f"{name}={spec!r} is not a control. Use slider, log_slider, choice, play or steps."
        )
    return replace(spec, label=spec.label or name)


def _text(value: Any) -> str:
    if isinstance(value, Real) and not isinstance(value, bool):
        return f"{float(value):.10g}".replace("-", "−")
    return str(value)
