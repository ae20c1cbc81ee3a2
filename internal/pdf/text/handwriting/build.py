"""Makes the three fonts in this folder, and prints the unicode-range of each for sign-handwriting.css.

Usage: python3 build.py FOLDER, where FOLDER is the node_modules that holds the @fontsource packages named below.
Needs Debian's python3-fonttools and python3-brotli.
"""

import io
import itertools
import sys
import unicodedata
from pathlib import Path

from fontTools import merge, subset
from fontTools.ttLib import TTFont

HERE = Path(__file__).parent
PACKAGES = {"flowing": "dancing-script", "formal": "great-vibes", "neat": "bad-script"}
SUBSETS = ["latin", "latin-ext", "vietnamese", "cyrillic"]
# Latin with Romanian, Vietnamese, Azerbaijani and Hawaiian letters, Cyrillic, dashes and quotes.
WANTED = [
    (0x20, 0x7E),
    (0xA0, 0x17F),
    (0x18F, 0x18F),
    (0x1A0, 0x1A1),
    (0x1AF, 0x1B0),
    (0x218, 0x21B),
    (0x259, 0x259),
    (0x2BB, 0x2BC),
    (0x400, 0x45F),
    (0x490, 0x491),
    (0x1E9E, 0x1E9E),
    (0x1EA0, 0x1EF9),
    (0x2013, 0x2014),
    (0x2018, 0x201E),
]
# The seal's line, in ems. With the same metrics, a browser puts the baseline where the seal does.
ASCENT, DESCENT = 0.975, 0.275
# Bad Script is drawn larger than the others, and would not fit the smallest fields.
EMS = {"neat": 1250}


def cut(path: Path, wanted: set[int]) -> io.BytesIO:
    """Returns a subset with only the wanted letters, and takes those that it has out of wanted."""
    font = TTFont(path)
    letters = wanted & set(font.getBestCmap())
    wanted -= letters
    # Without substitutions, a word that spans two subsets is joined like any other.
    options = subset.Options(layout_features=["kern"], hinting=False, notdef_outline=True)
    options.drop_tables += ["GSUB", "STAT", "gasp"]
    cutter = subset.Subsetter(options)
    cutter.populate(unicodes=letters)
    cutter.subset(font)
    font.flavor = None
    data = io.BytesIO()
    font.save(data)
    return data


def rename(font: TTFont, family: str) -> None:
    """The licence keeps a changed font from using a reserved name."""
    table = font["name"]
    table.names = [name for name in table.names if name.nameID == 0]
    for number, value in {1: family, 2: "Regular", 4: family, 6: family.replace(" ", "")}.items():
        table.setName(value, number, 3, 1, 0x409)


def unicode_range(letters: list[int]) -> str:
    runs = [
        [letter for _, letter in run]
        for _, run in itertools.groupby(enumerate(letters), lambda pair: pair[1] - pair[0])
    ]
    return ", ".join(f"U+{run[0]:X}" + (f"-{run[-1]:X}" if len(run) > 1 else "") for run in runs)


def build(name: str, package: Path) -> None:
    wanted = {c for low, high in WANTED for c in range(low, high + 1) if unicodedata.category(chr(c)) != "Cf"}
    paths = [package / "files" / f"{package.name}-{part}-400-normal.woff2" for part in SUBSETS]
    font = merge.Merger().merge([cut(path, wanted) for path in paths if path.exists()])
    rename(font, f"Paraph {name.title()}")
    font["head"].unitsPerEm = EMS.get(name, font["head"].unitsPerEm)
    em, lines, os2 = font["head"].unitsPerEm, font["hhea"], font["OS/2"]
    lines.ascent = os2.sTypoAscender = round(ASCENT * em)
    lines.descent = os2.sTypoDescender = -round(DESCENT * em)
    lines.lineGap = os2.sTypoLineGap = 0
    os2.version, os2.fsSelection = 4, 0xC0  # regular, and "use the typographic metrics"
    font["post"].formatType = 3
    font.save(HERE / f"{name}.ttf")
    (HERE / f"{name}.LICENSE").write_bytes((package / "LICENSE").read_bytes())
    print(f"{name}: {unicode_range(sorted(font.getBestCmap()))}")


if __name__ == "__main__":
    for font_name, package_name in PACKAGES.items():
        build(font_name, Path(sys.argv[1]) / "@fontsource" / package_name)
