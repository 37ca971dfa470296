"""Write slides as the sections that reveal.js shows."""

import re
from html import escape
from string import ascii_uppercase as LETTERS

from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

from logreg_lib.book.notebooks.structure import Asked
from logreg_lib.book.slides.deck import Equations, Figure, Listing, Opening, Points, Slide, Vote
from logreg_lib.book.slides.text import beginning, html, sentences

ANSWER_WORDS = 45  # of an explanation. The notes have all of it
TALL = 1.6  # a diagram with less width than this for its height is larger with its words beside it


def section(slide: Slide) -> str:
    """One slide, with its notes."""
    heading = html(f"{'#' if isinstance(slide, Opening) else '##'} {slide.heading}")
    notes = html("\n\n".join([*slide.notes, *_replies(slide)]))
    tall = " tall" * (isinstance(slide, Figure) and _words_go_beside(slide))
    return (
        f'<section class="slide-{type(slide).__name__.lower()}{tall}"><div class="sheet">'
        f'{heading}{_body(slide)}</div><aside class="notes">{notes}</aside></section>'
    )


def _body(slide: Slide) -> str:
    match slide:
        case Opening(setting=setting, question=question):
            return _part("setting", html(setting)) + _part("opening-question", html(question))
        case Equations(equations=equations):
            each = [html(f"{lead}\n\n{equation}") for lead, equation in equations]
            return "".join(_part("equation" + " fragment" * (i > 0), e) for i, e in enumerate(each))
        case Vote(asked=asked, figure=figure):
            options = "".join(f"<li>{html(text)}</li>" for text, _ in _ballot(asked))
            prompt = html(f"**{asked.label}.** {asked.prompt}")
            then = _at_rest(figure) if figure else _answer(asked, repeat=False)
            return (
                _part("prompt", prompt)
                + f'<ol class="ballot {asked.key.kind}">{options}</ol>'
                + then
            )
        case Figure(html=figure, answers=asked):
            return figure + (_answer(asked, repeat=True) if asked else "")
        case Listing(code=code, printed=printed):
            output = printed and f'<pre class="printed">{escape(printed)}</pre>'
            return highlight(code, PythonLexer(), HtmlFormatter()) + output
        case Points(points=points):
            return "".join(
                _part("point" + " fragment" * (i > 0), html(p)) for i, p in enumerate(points)
            )
    raise TypeError(slide)


def _part(classes: str, content: str) -> str:
    return f'<div class="{classes}">{content}</div>'


def _words_go_beside(figure: Figure) -> bool:
    """They do for a tall diagram, unless it has an answer, which needs the slide's width."""
    if figure.answers or not re.search(r'class="(explore|still) diagram"', figure.html):
        return False
    sizes = re.findall(r'<svg viewBox="0 0 ([\d.]+) ([\d.]+)"', figure.html)
    return sum(float(w) for w, _ in sizes) < TALL * max(float(h) for _, h in sizes)


def _at_rest(figure: str) -> str:
    """A figure's first picture, with ids of its own, since both copies are in one page."""
    panels = "".join(re.findall(r"<svg.*?</svg>", figure, re.DOTALL))
    panels = re.sub(r"""(\bid="|url\(#|href="#)""", r"\1at-rest-", panels)
    return _part("at-rest mathjax_ignore", panels)


def _ballot(asked: Asked) -> list[tuple[str, bool]]:
    """The options on which a class votes, and whether each is right."""
    options = list(zip(asked.key.options, asked.options))
    if asked.key.kind != "choice":
        options.sort(key=lambda option: option[0])  # as written, the right one comes first
    ballot = [(asked.shown(option), option.is_right) for _, option in options]
    if asked.key.kind == "number":
        # A range of wrong answers would point to the right one, so it is left out.
        ballot = [(text, right) for text, right in ballot if right or " to " not in text]
    return ballot if len(ballot) > 1 else []


def _answer(asked: Asked, repeat: bool) -> str:
    """The right option's letter, with its words if they are out of sight, and the reason."""
    right = [
        (letter, text) for letter, (text, is_right) in zip(LETTERS, _ballot(asked)) if is_right
    ]
    if right:
        ((letter, text),) = right
        verdict = f"**{letter}: {text.rstrip('.')}.**" if repeat else f"**{letter}.**"
    else:
        verdict = asked.answer().removesuffix(asked.explanation)
    reason = beginning(sentences(asked.explanation.partition("\n\n")[0]), ANSWER_WORDS)
    return _part("answer fragment", html(" ".join([verdict, *reason])))


def _replies(slide: Slide) -> list[str]:
    """For the notes: the whole answer, and what to say to each wrong one."""
    asked = slide.asked if isinstance(slide, Vote) else getattr(slide, "answers", None)
    if not asked:
        return []
    lines = [f"- *{option.text}* {option.reply or '**Right.**'}" for option in asked.options]
    return ["\n".join(lines), asked.explanation]
