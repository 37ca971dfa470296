"""A quick judgement, for tests that try thousands of wrong answers and read no message."""


def passes(exercise, function):
    """Whether it is right on every case. The first wrong one settles it, with no diagnosis."""
    key = exercise.key
    cases = zip(key.cases, key.expected)
    return all(key.agree(key.attempt(function, case), wanted) for case, wanted in cases)
