"""A class of 30 on one server at 127.0.0.1. Run `python -m benchmarks.load [SECONDS]`.

Two cores cannot hold 30 browsers, so the students speak Streamlit's protocol as a browser does. Beside them,
one visitor starts studies and cancels them, and two real browsers each hold a file of their own.
"""

import asyncio
import json
import random
import sys
import tempfile
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from time import perf_counter
from typing import Any
from urllib.request import ProxyHandler, build_opener

import numpy as np
import psutil
from streamlit.components.v2.bidi_component.main import _make_trigger_id
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.asyncio.client import connect

import driftlab as dl
from benchmarks.speed.reading import sensor
from benchmarks.speed.timing import duration, row, table
from driftlab.presets import GUZY, JAWORSKI
from tests.browser import harness
from tests.command import COMMAND

STUDENTS = 30
PAUSE = (2, 6)  # seconds between a student's moves
NEW_STREAM = 0.1  # the share of the moves that change the stream, and so rerun all four trackers


class Tab:
    """A browser tab, without the drawing."""

    def __init__(self, socket: Any, experiment: Any, page: str) -> None:
        self.socket, self.query, self.page = socket, f"e={dl.link(experiment)}", page
        self.script = ""
        self.known: list[str] = []
        self.ids: dict[str, str] = {}

    async def send(self, **widget: Any) -> None:
        message = BackMsg(
            rerun_script={"query_string": self.query, "page_name": self.page, "page_script_hash": self.script}
        )
        if widget:
            message.rerun_script.widget_states.widgets.add(**widget)
        await self.socket.send(message.SerializeToString())

    async def view(self, expected: Any) -> None:
        """Wait for the view of an experiment. Any other visitor's is a fault."""
        while True:
            message = ForwardMsg.FromString(await asyncio.wait_for(self.socket.recv(), 120))
            self.query = message.page_info_changed.query_string or self.query
            self.script = message.navigation.page_script_hash or self.script
            element = message.delta.new_element
            assert not element.HasField("exception"), element.exception.message
            assert 'class="dl-error"' not in element.html.body, element.html.body
            self.ids[element.slider.label] = element.slider.id
            if "secret" in (data := element.bidi_component.json):
                self.ids["player"] = _make_trigger_id(element.bidi_component.id, "events")
                shown = await asyncio.to_thread(self._fetch, **json.loads(data))
                assert shown.seed == expected.seed, "a visitor saw another's settings"
                if shown == expected:
                    return

    def _fetch(self, secret: str, key: str, turn: float) -> Any:
        url = "http://{}:{}/driftlab-api/latest".format(*self.socket.remote_address)
        question = json.dumps({"secret": secret, "key": key, "known": self.known}).encode()
        payload = build_opener(ProxyHandler({})).open(url, question).read()
        header = json.loads(payload[4 : 4 + int.from_bytes(payload[:4], "little")])
        self.known = [series["digest"] for chart in header["charts"] for series in chart["series"]]
        return dl.Experiment.from_json(header["experiment"])


async def student(url: str, seed: int, until: float, waits: dict[str, list[float]]) -> None:
    rng, experiment = random.Random(seed), JAWORSKI["moving"].set("seed", seed)
    await asyncio.sleep(rng.uniform(0, 10))
    async with connect(url, max_size=None, max_queue=None, proxy=None, subprotocols=["streamlit"]) as socket:
        tab, kind, widget = Tab(socket, experiment, ""), "Opening the page", {}
        while (began := perf_counter()) < until:
            await tab.send(**widget)
            await tab.view(experiment)
            waits[kind].append(perf_counter() - began)
            await asyncio.sleep(rng.uniform(*PAUSE))
            if rng.random() < NEW_STREAM:
                noise = rng.randrange(1, 20) / 5
                kind, experiment = "Moving the noise slider", experiment.set("stream.noise", noise)
                widget = {"id": tab.ids["Noise"], "string_array_value": {"data": [f"{noise:g}"]}}
            else:
                change = "models.0.lam", round(1 - 10 ** rng.uniform(-5, -1), 7)
                kind, experiment = "Moving the λ slider", experiment.set(*change)
                widget = {
                    "id": tab.ids["player"],
                    "json_trigger_value": json.dumps([{"event": "slide", "value": change}]),
                }


async def researcher(url: str, until: float) -> None:
    """Each new study cancels the last."""
    study = dl.Experiment.of(
        "clusters", [model.name for model in GUZY.models], analysis={"name": "study", "seeds": 1000}
    )
    async with connect(url, max_size=None, max_queue=None, proxy=None, subprotocols=["streamlit"]) as socket:
        while perf_counter() < until:
            study = study.set("seed", study.seed + 1000)
            await Tab(socket, study, "compare").send()
            await asyncio.sleep(20)


async def lesson(address: str, server: psutil.Process, length: float) -> None:
    url, until, waits = f"ws{address[4:]}_stcore/stream", perf_counter() + length, defaultdict(list)
    visitors = asyncio.gather(
        researcher(url, until), *(student(url, 100 + n, until, waits) for n in range(STUDENTS))
    )
    table("Memory", "After", "Server", "Its workers")
    for tenth in range(1, 11):
        await asyncio.wait([visitors], timeout=length / 10)
        own, *workers = (process.memory_info().rss / 1e6 for process in [server, *server.children(True)])
        row(f"{tenth * length / 10:.0f} s", f"{own:.0f} MB", f"{sum(workers):.0f} MB")
    await visitors
    table("From a move to its view", "Move", "Count", "Median", "95th percentile", "Longest")
    for kind, times in waits.items():
        row(kind, len(times), *map(duration, np.quantile(times, [0.5, 0.95, 1])))


def main(length: float) -> None:
    with (
        harness.server([COMMAND]) as (address, process),
        harness.chromium() as browser,
        tempfile.TemporaryDirectory() as folder,
    ):
        owners = {}
        for name in ("alpha", "omega"):
            sensor(20_000)[["x", "y"]].rename(columns={"x": name}).to_csv(
                path := Path(folder, f"{name}.csv"), index=False
            )
            owners[name] = harness.Visitor(browser, address).open("data").upload(path)
        with ThreadPoolExecutor(1) as thread:  # Playwright has this thread's event loop
            thread.submit(asyncio.run, lesson(address, psutil.Process(process.pid), length)).result()
        for name, owner in owners.items():
            text = owner.go("Track").text
            assert [other for other in owners if other in text] == [name] and not owner.faults
        print("\nNo error, and no visitor saw another's settings or file.")


if __name__ == "__main__":
    main(float(sys.argv[1]) if sys.argv[1:] else 300)
