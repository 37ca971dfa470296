"""Cut the theme's icons, 700 kB of script and font, down to the dozen that the site shows."""

import re
from pathlib import Path

from fontTools import subset
from fontTools.ttLib import TTFont

GLYPH = re.compile(r'"\\(f[0-9a-f]{3})"')
ICON_RULE = re.compile(r'((?:\.fa-[\w-]+::?before,?)+)\{content:"\\(\w+)"\}')


def trim_icons(site: Path) -> None:
    """Empty the script, since the style sheet draws the same icons, and subset the font."""
    static = site / "_static"
    (static / "scripts" / "fontawesome.js").write_text("")
    css = "".join(path.read_text("utf-8") for path in static.glob("styles/*.css"))
    pages = (path.read_text("utf-8") for path in site.rglob("*.html"))
    named = {name for page in pages for name in re.findall(r"fa-[\w-]+", page)}
    glyphs = GLYPH.findall(ICON_RULE.sub("", css)) + [
        code
        for names, code in ICON_RULE.findall(css)
        if named & set(re.findall(r"fa-[\w-]+", names))
    ]
    for whole in static.glob("vendor/fontawesome/**/fa-solid-900.ttf"):
        font, subsetter = TTFont(whole), subset.Subsetter()
        subsetter.populate(unicodes=[int(code, 16) for code in glyphs])
        subsetter.subset(font)
        font.flavor = "woff2"
        font.save(whole.with_suffix(".woff2"))
