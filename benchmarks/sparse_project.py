"""Measure the time and the peak memory of the final project on a sparse matrix of cells. It needs Linux.

python benchmarks/sparse_project.py [NUMBER_OF_CELLS]

The counts are simulated, and have a row for each of 32,738 genes, as the files of 10x Genomics do.
"""

import subprocess
import sys
import tempfile
import time
from pathlib import Path

import matplotlib
from scipy import sparse

from course_utils import project


def report(step):
    """Print the processor time and the peak memory of this process so far."""
    status = Path("/proc/self/status").read_text()
    peak = int(status.split("VmHWM:")[1].split()[0]) // 1000
    print(f"== After {step}: {time.process_time():.0f} s, peak {peak:,} MB", flush=True)


def run_project(path):
    matplotlib.use("agg")
    work = project.Project()
    work.read(path, features_are_rows=True)
    report("reading")
    work.add_labels()
    work.choose_columns()
    work.prepare("log-counts", pca_first=30)
    report("preparing")
    work.choose_look()
    work.fit("t-SNE", 30)
    report("the map")
    work.show_features()
    work.stress_test()
    work.draw()
    work.export(Path(path).parent)
    report("exporting")


def main(n_cells=20_000):
    from peers import simulated_counts

    counts = simulated_counts(int(n_cells), 32_738, 1100).astype("int32")
    print(f"A cell has {counts.nnz // counts.shape[0]:,} genes with a count above 0.", flush=True)
    with tempfile.TemporaryDirectory() as folder:
        sparse.save_npz(f"{folder}/cells.npz", counts.T, compressed=False)
        # The project gets a process of its own, so that the simulation's memory is not counted.
        subprocess.run([sys.executable, __file__, "--run", f"{folder}/cells.npz"], check=True)


if __name__ == "__main__":
    if sys.argv[1:2] == ["--run"]:
        run_project(sys.argv[2])
    else:
        main(*sys.argv[1:])
