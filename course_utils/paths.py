"""Where the course's files are. Notebooks import `DATA` from here. This module holds no mathematics."""

from pathlib import Path

PACKAGE = Path(__file__).resolve().parent

# An installed package has the data inside it. In a clone, the data lies beside the package.
COURSE = PACKAGE if (PACKAGE / "data").is_dir() else PACKAGE.parent
DATA = COURSE / "data"

# The folder with the course's untouched notebooks. A bundle keeps them inside the package, because the
# notebooks outside it are the student's own.
NOTEBOOKS = PACKAGE if (PACKAGE / "lectures").is_dir() else COURSE
