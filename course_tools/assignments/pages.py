"""The frame of the HTML pages that are printed or sent to students. They can run and fetch nothing."""

from html import escape

STYLE = """
body { font: 16px/1.45 system-ui, sans-serif; max-width: 50em; margin: 2em auto; padding: 0 1em }
table { border-collapse: collapse; margin: 0.6em 0 }
th, td { border: 1px solid #bbb; padding: 0.2em 0.7em; text-align: left }
pre { white-space: pre-wrap; overflow-wrap: anywhere; background: #f4f4f4; padding: 0.6em }
pre.output { background: none; border-left: 3px solid #bbb; white-space: pre; overflow-x: auto }
h1, p, li { overflow-wrap: anywhere }
img { max-width: 100% }
.wide { overflow-x: auto }
section:has(.room) { break-inside: avoid }
.answer { border-left: 4px solid #0072b2; padding-left: 1em }
h2 { break-after: avoid }
@page { margin: 18mm; @bottom-center { content: "Page " counter(page) " of " counter(pages); font: 10pt sans-serif } }
@media print { body { font-size: 11pt; margin: 0 auto } table { break-inside: avoid } }
"""


def page(title: str, body: str, extra_style: str = "") -> str:
    """Return a whole page around `body`, which must already be safe HTML."""
    return f"""<!doctype html>
<html lang="en"><head><meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<title>{escape(title)}</title><style>{STYLE}{extra_style}</style></head>
<body><h1>{escape(title)}</h1>{body}</body></html>
"""
