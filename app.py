"""The dashboard's navigation. Run it with `streamlit run app.py` or `driftlab`."""

from pathlib import Path

import streamlit as st

from driftlab.ui import routes, shell
from driftlab.ui.component import asset

PAGES = {
    "track": "Track",
    "recurring": "Recurring drift",
    "tune": "Tune",
    "compare": "Compare",
    "data": "Your data",
    "papers": "Papers",
    "learn": "Learn",
}


def main() -> None:
    st.set_page_config("Drift Lab", asset("icon.svg"), layout="wide")
    st.logo(asset("logo.svg"))
    folder = Path(__file__).parent / "pages"
    pages = [st.Page(folder / f"{name}.py", title=title) for name, title in PAGES.items()]
    shell.run(st.navigation(pages, position="top"))


app = st.App(main, routes=routes.ROUTES, middleware=routes.MIDDLEWARE, lifespan=shell.lifespan)
