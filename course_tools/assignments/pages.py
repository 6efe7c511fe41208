"""The frame of the HTML pages that are printed or sent to students. They can run and fetch nothing."""

from html import escape

# Chromium draws only the core of MathML: no boxes, strokes or aligned columns.
MATHS_STYLE = """
math { max-width: 100%; overflow: auto hidden; padding: 0.15em 0 }
math { font-family: "Latin Modern Math", "STIX Two Math", "Cambria Math", "DejaVu Math TeX Gyre", math }
math[display="block"] { padding: 0.4em 0 }
mtd[columnalign="right"] { text-align: -webkit-right; padding-right: 0 }
mtd[columnalign="left"] { text-align: -webkit-left }
menclose[notation="box"] { border: 1px solid; padding: 0.2em }
menclose[notation*="strike"] { background: linear-gradient(to top left, #0000 46%, red 46% 54%, #0000 54%) }
"""
STYLE = """
body { font: 16px/1.45 system-ui, sans-serif; max-width: 50em; margin: 2em auto; padding: 0 1em }
table { border-collapse: collapse; margin: 0.6em 0 }
th, td { border: 1px solid #bbb; padding: 0.2em 0.7em; text-align: left }
pre { white-space: pre-wrap; overflow-wrap: anywhere; background: #f4f4f4; padding: 0.6em }
h1, p, li { overflow-wrap: anywhere }
img { max-width: 100% }
.wide { overflow-x: auto }
section:has(.room) { break-inside: avoid }
.room { height: 14em }
.answer { border-left: 4px solid #0072b2; padding-left: 1em }
"""


def page(title: str, body: str) -> str:
    """A whole page round `body`, which must already be safe HTML."""
    return f"""<!doctype html>
<html lang="en"><head><meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<title>{escape(title)}</title><style>{STYLE}{MATHS_STYLE}</style></head>
<body><h1>{escape(title)}</h1>{body}</body></html>
"""
