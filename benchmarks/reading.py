"""`read_table` beside `pandas.read_csv` on clean files of 20 MB: time, and the process's growth in memory.

python benchmarks/reading.py
"""

import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

from course_utils.tables import read_with_lines

MEASURE = """import time, pandas, course_utils.tables
def peak(): return int(next(line for line in open("/proc/self/status") if "VmHWM" in line).split()[1]) / 1000
before, start = peak(), time.process_time()
{reader}({path!r})
print(time.process_time() - start, peak() - before)"""


def tables():
    random = np.random.default_rng(0)
    measured = pd.DataFrame(random.normal(size=(120_000, 20)).round(5)).add_prefix("x")
    yield "measurements", measured.assign(kind=random.choice(["cat", "dog"], len(measured)))
    yield "counts", pd.DataFrame(random.poisson(0.5, (5_000, 2_000))).add_prefix("gene")
    who, what, plays = random.integers(30_000, size=(3, 800_000))
    yield (
        "a log",
        pd.DataFrame({"who": [f"user{n}" for n in who], "what": [f"band {n}" for n in what], "n": plays}),
    )


def measure(reader, path):
    program = MEASURE.format(reader=reader, path=str(path))
    return np.array(subprocess.check_output([sys.executable, "-c", program]).split()[-2:], dtype=float)


with tempfile.TemporaryDirectory() as folder:
    for name, table in tables():
        table.to_csv(path := Path(folder, "table.csv"), index=False)
        pd.testing.assert_frame_equal(read_with_lines(path)[0], pd.read_csv(path))
        runs = [
            [measure(reader, path) for reader in ("course_utils.tables.read_table", "pandas.read_csv")]
            for _ in range(3)
        ]
        ours, peer = np.median(runs, axis=0)
        (seconds, megabytes), (slower, larger) = ours, ours / peer
        size = path.stat().st_size / 1e6
        print(
            f"{name}, {size:.0f} MB: {seconds:.2f} s ({slower:.1f}x pandas), {megabytes:.0f} MB ({larger:.1f}x)"
        )
