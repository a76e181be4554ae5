"""Starts a dashboard on 127.0.0.1 and drives it in Chromium. The benchmarks use this too."""

import os
import shutil
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

from playwright.sync_api import expect, sync_playwright

from driftlab import links

ROOT = Path(__file__).parents[2]
CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
FLAGS = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]
STREAMLIT = [sys.executable, "-m", "streamlit", "run"]
PATIENCE = 180_000  # ms; the first run compiles


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


@contextmanager
def server(command=(*STREAMLIT, "app.py"), cwd=ROOT, **environment):
    """Yields the address and the process."""
    port = free_port()
    options = ["--server.port", str(port), "--server.headless", "true"]
    process = subprocess.Popen(
        [*command, *options], cwd=cwd, env=os.environ | environment, stdout=subprocess.DEVNULL
    )
    try:
        for _ in range(3000):
            with socket.socket() as probe:
                if probe.connect_ex(("127.0.0.1", port)) == 0:
                    break
            assert process.poll() is None, "the server stopped"
            time.sleep(0.02)
        yield f"http://127.0.0.1:{port}/", process
    finally:
        process.terminate()
        try:
            process.wait(15)
        except subprocess.TimeoutExpired:
            process.kill()


@contextmanager
def chromium():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=FLAGS)


class Visitor:
    """A fresh browser profile at 1366×768."""

    def __init__(self, browser, address, **options):
        self.address, self.faults = address, []
        self.context = browser.new_context(**{"viewport": {"width": 1366, "height": 768}} | options)
        self.page = self.context.new_page()
        self.page.set_default_timeout(30_000)
        self.page.on("pageerror", lambda error: self.faults.append(str(error)))
        self.page.on("request", self._check_request)
        self.player = self.page.locator('[data-testid="stMain"] .dl-player').first

    def _check_request(self, request):
        if request.url.startswith("http") and urlsplit(request.url).hostname != "127.0.0.1":
            self.faults.append(f"a request left the machine: {request.url}")

    def open(self, path="", experiment=None):
        url = path if path.startswith("http") else self.address + path
        self.page.goto(url + (f"?e={links.link(experiment)}" if experiment else ""))
        return self.settle()

    def settle(self):
        """Wait for the page to show its result or a message, and to stay idle."""
        self.page.wait_for_function(
            """(token) => {
                const idle = document.querySelector('[data-test-script-state="notRunning"]')
                    && document.querySelector('.dl-chart .main-svg, .dl-error, '
                        + '[data-testid="stException"], [data-testid="stAlert"]');
                if (!idle || window.idle?.token !== token) window.idle = {token, since: performance.now()};
                return performance.now() - window.idle.since > 600;
            }""",
            arg=time.time(),
            polling=30,
            timeout=PATIENCE,
        )
        assert self.page.get_by_test_id("stException").all_inner_texts() == []
        return self

    def click(self, name, role="button"):
        self.page.get_by_role(role, name=name).first.click()
        return self.settle()

    def go(self, title):
        return self.click(title, "link")

    def select(self, label, option, exact=False):
        box = self.page.get_by_role("combobox", name=label, exact=exact).first
        box.click()
        box.fill(option)
        self.page.get_by_role("option", name=option, exact=exact).first.click()
        return self.settle()

    def type(self, label, text, role="textbox"):
        field = self.page.get_by_role(role, name=label).first
        field.fill(text)
        field.blur()
        return self.settle()

    def upload(self, path):
        self.page.locator('[data-testid="stSidebar"] input[type=file]').set_input_files(path)
        expect(self.page.get_by_text(f"In use: {Path(path).name}")).to_be_visible(timeout=PATIENCE)
        return self.settle()

    def download(self, name):
        with self.page.expect_download(timeout=PATIENCE) as download:
            self.page.get_by_role("button", name=name).first.click()
        return Path(download.value.path()).read_bytes()

    def chart(self, expression, number=0):
        """Evaluate an expression in `chart`, one of the player's Plotly nodes."""
        return self.player.locator(".dl-chart").nth(number).evaluate(f"chart => {expression}")

    def grab(self, slider, share):
        """Press the mouse at a share of a slider's length; return a function that drags it to another."""
        box = self.player.get_by_role("slider", name=slider).first.bounding_box()

        def move(to):
            self.page.mouse.move(box["x"] + to * box["width"], box["y"] + box["height"] / 2)

        move(share)
        self.page.mouse.down()
        return move

    @property
    def experiment(self):
        return links.open_link(parse_qs(urlsplit(self.page.evaluate("location.href")).query)["e"][0])

    @property
    def frame(self):
        return int(self.player.get_attribute("data-frame"))

    @property
    def cards(self):
        return self.player.locator(".dl-figures").all_inner_texts()

    @property
    def text(self):
        return self.page.get_by_test_id("stMain").inner_text()

    @property
    def errors(self):
        return self.page.locator(".dl-error").all_inner_texts()
