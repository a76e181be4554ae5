"""HTML that carries Plotly and the player within it, so that it works offline."""

import base64
import html
from collections.abc import Iterable
from functools import cache
from importlib.resources import files

PAGE_STYLE = """
:root { color-scheme: light dark; }
body { max-width: 1400px; margin: 12px auto; padding: 0 16px; font: 16px/1.4 system-ui, sans-serif;
  color: light-dark(#1f2430, #e8eaf0); background: light-dark(#fff, #12151c); }
table { margin: 12px 0; border-collapse: collapse; }
td, th { padding: 4px 10px; text-align: left; border-bottom: 1px solid #80869459; }
"""
START = """
for (const node of document.querySelectorAll("[data-payload]")) {
  new Player(node, Plotly).show(Uint8Array.from(atob(node.dataset.payload), (c) => c.charCodeAt(0)));
}
"""


@cache
def asset(name: str) -> str:
    return (files("driftlab.figures") / "player" / name).read_text(encoding="utf-8")


@cache
def plotly_script() -> bytes:
    return (files("plotly") / "package_data" / "plotly.min.js").read_bytes()


def document(title: str, parts: Iterable[str | bytes]) -> str:
    """A page of HTML fragments (str) and views' payloads (bytes)."""
    body = "".join(
        part if isinstance(part, str) else f'<div data-payload="{base64.b64encode(part).decode()}"></div>'
        for part in parts
    )
    return (
        '<!doctype html><html lang="en"><meta charset="utf-8">'
        f'<meta name="viewport" content="width=device-width"><title>{html.escape(title)}</title>'
        f"<style>{PAGE_STYLE}{asset('player.css')}</style><body>{body}"
        f"<script>{plotly_script().decode()}</script><script>{asset('player.js')}{START}</script></body></html>"
    )


def embedded(page: str, height: int) -> str:
    style = f"width:100%;height:{height}px;border:0"
    return f'<iframe title="Drift Lab" srcdoc="{html.escape(page)}" style="{style}"></iframe>'
