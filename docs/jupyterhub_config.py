"""Add this to a JupyterHub's configuration: it puts the course in each student's home at log-in."""

c = get_config()  # noqa: F821  (JupyterHub provides it)

# An upgrade keeps the student's work. If it fails, say on a full disk, the student can still log in.
c.Spawner.cmd = ["sh", "-c", 'course start "$HOME/course" --no-open; exec jupyterhub-singleuser "$@"', "sh"]
c.Spawner.default_url = "/lab/tree/course/lectures/00_start_here.ipynb"

# One thread each: otherwise every student's numba and BLAS start a thread for every core of the server.
c.Spawner.environment = {"NUMBA_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"}
