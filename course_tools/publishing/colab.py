"""The site's "Open in Colab" links. Colab opens a notebook from the students' repository, which holds a bundle."""

import re
from pathlib import PurePosixPath
from urllib.parse import quote

from .plan import Plan

FRONT_PAGE_TEXT = """If you cannot install anything, use the link *Open in Colab* at the top of a lecture or an
assignment. It runs the notebook on Google's computers, and needs a Google account."""
# The notebook then runs in the same folder as on a student's computer, beside the lecturer's own files.
SETUP_CELL = """%pip install -q git+https://github.com/{repository}
!course start ~/my-course --no-open
%cd "~/my-course/{folder}"
from google.colab import output
output.enable_custom_widget_manager()"""
INSTRUCTIONS = """<details class="colab"><summary><a href="{address}" target="_blank" rel="noopener">Open in Colab</a>
(click here for its setup cell)</summary>

In Colab, add a code cell at the top of the notebook. Paste these lines into it, and run it.

```text
{setup_cell}
```

To keep your work, choose *File > Save a copy in Drive*. Delete the setup cell before you hand in an assignment.

</details>"""


def github_name(plan: Plan) -> str:
    """Return OWNER/NAME if the students' repository is on GitHub, or else ""."""
    match = re.fullmatch(r"https://(?:www\.)?github\.com/([\w.-]+/[\w.-]+?)(?:\.git)?/?", plan.repository)
    return match[1] if match else ""


def instructions(plan: Plan, name: str) -> str:
    """Return the link and the setup cell for the notebook with this path, in Markdown, or "" if there are none."""
    repository = github_name(plan)
    if not repository or not name.startswith(("lectures/", "exercises/")):
        return ""
    return INSTRUCTIONS.format(
        address=f"https://colab.research.google.com/github/{repository}/blob/main/course_utils/{quote(name)}",
        setup_cell=SETUP_CELL.format(repository=repository, folder=PurePosixPath(name).parent),
    )


def problems(plan: Plan) -> list[str]:
    """Return a sentence if `course.toml` names a repository from which Colab cannot open a notebook."""
    if not plan.repository or github_name(plan):
        return []
    return [
        "The site has no links to Colab, because Colab opens notebooks only from GitHub. To get the links, "
        "write the repository in course.toml as https://github.com/OWNER/NAME."
    ]
