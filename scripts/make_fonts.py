"""Cut the site's typefaces down to the weights and characters that a page needs.

Usage: python scripts/make_fonts.py FOLDER   (after `pip install "fonttools[woff]"`)

The folder holds the whole fonts named below. All three families are under the Open Font License
with no reserved name, and their notices stand beside the results.
"""

import sys
from pathlib import Path

from fontTools import subset
from fontTools.ttLib import TTFont
from fontTools.varLib.instancer import instantiateVariableFont

TARGET = Path(__file__).parents[1] / "logreg_lib/book/site/static/fonts"
FACES = {
    "literata": ("Literata[[]*", {"opsz": 14, "wght": 400}),
    "literata-bold": ("Literata[[]*", {"opsz": 14, "wght": 640}),
    "literata-italic": ("Literata-Italic[[]*", {"opsz": 14, "wght": 400}),
    "inter": ("Inter[[]*", {"opsz": 14, "wght": 400}),
    "inter-bold": ("Inter[[]*", {"opsz": 20, "wght": 640}),
    "iosevka": ("iosevka*400-normal.woff2", {}),
}
CHARACTERS = "".join(map(chr, [*range(0x20, 0x7F), *range(0xA0, 0x100), *range(0x3B1, 0x3CA)]))
CHARACTERS += "–—‘’“”…•−≤≥≈←→√∂ℓ⁻⁴⁶⁸₀₁₂₃Δ"

for name, (pattern, axes) in FACES.items():
    font = TTFont(next(Path(sys.argv[1]).rglob(pattern)))
    options = subset.Options(layout_features=["kern", "tnum"], hinting=False)
    subsetter = subset.Subsetter(options)
    subsetter.populate(text=CHARACTERS)
    subsetter.subset(font)
    if axes:
        font = instantiateVariableFont(font, axes)
    font.flavor = "woff2"
    font.save(TARGET / f"{name}.woff2")
