"""Measure how JupyterHub responds when ten students move sliders at the same time.

    python benchmarks/hub.py

This starts a real JupyterHub on this computer, with the settings in docs/jupyterhub_config.py. The program
`configurable-http-proxy` must be on the PATH.

Each simulated student sends the messages that a browser would send. Ten real browsers would take processor time
away from the server that is being measured.
"""

import json
import secrets
import socket
import subprocess
import tempfile
import time
import uuid
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from statistics import median

import psutil
import requests
import websocket

N_STUDENTS, TOKEN = 10, secrets.token_hex(16)
AUTH_HEADERS = {"Authorization": f"token {TOKEN}"}
OPEN_EXPLORERS = """from course_utils import datasets, explore
explorers = explore.lle(*datasets.swiss_roll(1500)), explore.tsne(*datasets.mnist(1000))
print(*(explorer.controls[0].model_id for explorer in explorers))"""


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def wait_until(condition):
    """Wait until `condition()` is true. A failed request counts as false, because the server may still be starting."""
    for _ in range(600):
        with suppress(requests.RequestException):
            if condition():
                return
        time.sleep(0.3)
    raise TimeoutError("JupyterHub did not answer within three minutes.")


class Student:
    """A simulated student, with a server and a kernel in which two explorers are open."""

    def __init__(self, address, name):
        requests.post(f"http://{address}/hub/api/users/{name}", headers=AUTH_HEADERS).raise_for_status()
        requests.post(
            f"http://{address}/hub/api/users/{name}/server", headers=AUTH_HEADERS
        ).raise_for_status()
        api = f"{address}/user/{name}/api"
        lecture = f"http://{api}/contents/course/lectures/04_lle.ipynb"
        wait_until(
            lambda: requests.get(lecture, headers=AUTH_HEADERS, allow_redirects=False).status_code == 200
        )
        kernel = requests.post(f"http://{api}/kernels", headers=AUTH_HEADERS).json()["id"]
        self.channels = f"ws://{api}/kernels/{kernel}/channels"
        self.connect()
        replies = self.send("execute_request", {"code": OPEN_EXPLORERS, "silent": False})
        printed = "".join(
            reply["content"]["text"] for reply in replies if reply["content"].get("name") == "stdout"
        )
        self.sliders = dict(zip(["K", "perplexity"], printed.split(), strict=True))

    def connect(self):
        """Open a new connection to the kernel. The server closes a connection that is not read for a while."""
        self.socket = websocket.create_connection(self.channels, 300, header=AUTH_HEADERS)

    def send(self, kind, content, until=b""):
        """Send a message to the kernel, and return its replies.

        Wait until the kernel is idle. If `until` is given, also wait for a binary message that contains it.
        """
        header = {
            "msg_id": uuid.uuid4().hex,
            "msg_type": kind,
            "session": "",
            "username": "",
            "version": "5.3",
        }
        self.socket.send(
            json.dumps(dict(header=header, parent_header={}, metadata={}, content=content, channel="shell"))
        )
        replies, is_idle, has_arrived = [], False, not until
        while not (is_idle and has_arrived):
            if isinstance(received := self.socket.recv(), bytes):
                has_arrived |= until in received
            elif (reply := json.loads(received))["parent_header"].get("msg_id") == header["msg_id"]:
                replies.append(reply)
                is_idle |= reply["content"].get("execution_state") == "idle"
        return replies

    def move(self, slider, values):
        """Move the slider to each value, and return the seconds that each finished picture took."""
        self.connect()
        times = []
        for value in values:
            start = time.perf_counter()
            update = {"method": "update", "state": {"value": value}, "buffer_paths": []}
            self.send(
                "comm_msg", {"comm_id": self.sliders[slider], "data": update}, until=b'"isFinished": true'
            )
            times.append(time.perf_counter() - start)
        return times


with tempfile.TemporaryDirectory() as folder:
    address = f"127.0.0.1:{free_port()}"
    config = (Path(__file__).parents[1] / "docs/jupyterhub_config.py").read_text("utf-8")
    config += f"""
c.JupyterHub.bind_url = "http://{address}"
c.JupyterHub.hub_bind_url = "http://127.0.0.1:{free_port()}"
c.ConfigurableHTTPProxy.api_url = "http://127.0.0.1:{free_port()}"
c.JupyterHub.authenticator_class = "null"
c.JupyterHub.spawner_class = "simple"
c.SimpleLocalProcessSpawner.home_dir_template = "{folder}/{{username}}"
c.Spawner.args = ["--allow-root"]
c.Spawner.http_timeout = 120
c.JupyterHub.services = [{{"name": "class", "api_token": "{TOKEN}"}}]
scopes = ["admin:users", "admin:servers", "access:servers"]
c.JupyterHub.load_roles = [{{"name": "class", "services": ["class"], "scopes": scopes}}]
"""
    Path(folder, "jupyterhub_config.py").write_text(config, "utf-8")
    hub = psutil.Popen(["jupyterhub"], cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    try:
        wait_until(lambda: requests.get(f"http://{address}/hub/api").ok)
        hub_processes = {hub, *hub.children(True)}
        students = [Student(address, f"student{number}") for number in range(N_STUDENTS)]
        for slider, values in {"K": [8, 10, 14, 16, 18, 20], "perplexity": [20, 24, 28, 32, 36, 40]}.items():
            # The student who works alone uses other values, so that no picture comes from a cache later.
            alone = median(students[0].move(slider, [value + 1 for value in values]))
            with ThreadPoolExecutor(N_STUDENTS) as pool:
                moves = [pool.submit(student.move, slider, values) for student in students]
            together = median(seconds for student in moves for seconds in student.result())
            print(
                f"{slider}: alone {alone:.2f} s, {N_STUDENTS} at once {together:.2f} s ({together / alone:.1f}x slower)"
            )
        memory = [process.memory_full_info() for process in set(hub.children(True)) - hub_processes]
        rss, pss = (sum(getattr(info, kind) for info in memory) / N_STUDENTS / 1e6 for kind in ("rss", "pss"))
        print(
            f"Per student, server and kernel: {rss:.0f} MB resident, {pss:.0f} MB with shared pages divided"
        )
    finally:
        hub.terminate()
        hub.wait()
