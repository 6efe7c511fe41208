"""Put one fault at a time into a copy of the mathematics, and see that its unit tests fail.

python tests/faults.py [PART OF A MODULE'S NAME]

Each line of faults.tsv gives a module, the test files to run, a piece of its code, and what replaces that.
"""

import csv
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]


def faults():
    with open(ROOT / "tests/faults.tsv", encoding="utf-8", newline="") as file:
        return list(csv.reader(file, delimiter="\t", quoting=csv.QUOTE_NONE))


def survives(copy, module, tests, right, wrong):
    path = copy / "course_utils" / module
    source = path.read_text("utf-8")
    path.write_text(source.replace(right, wrong), "utf-8")
    files = [next(copy.glob(f"tests/**/test_{name}.py")) for name in tests.split()]
    run = subprocess.run([sys.executable, "-B", "-m", "pytest", "-xq", *files], cwd=copy, capture_output=True)
    path.write_text(source, "utf-8")
    return b" failed" not in run.stdout and run.returncode >= 0  # an error in collecting proves nothing


if __name__ == "__main__":
    chosen = [fault for fault in faults() if "".join(sys.argv[1:]) in fault[0]]
    with tempfile.TemporaryDirectory() as folder:
        for part in "course_utils", "data", "tests":
            shutil.copytree(ROOT / part, Path(folder, part))
        shutil.copy(ROOT / "pyproject.toml", folder)
        survivors = 0
        for fault in chosen:
            survivors += (survived := survives(Path(folder), *fault))
            print("SURVIVED" if survived else "caught  ", fault[0], "|", fault[2], "->", fault[3], flush=True)
    print(f"{survivors} of {len(chosen)} faults survived.")
    sys.exit(bool(survivors))
