"""Save an experiment, open one, repeat it in Python, or take its view or predictions along."""

from io import BytesIO
from pprint import pformat

import streamlit as st

from driftlab.evaluation.running import run_in
from driftlab.experiment import Experiment
from driftlab.figures.views import page
from driftlab.streams.files import EXAMPLE
from driftlab.ui import words
from driftlab.ui.visit import go_to, visit


def menu(experiment: Experiment) -> None:
    lab = visit().lab
    popover = st.popover(
        "Save, open and share", icon=":material/share:", width="stretch", key="share", on_change="rerun"
    )
    if not popover.open:
        return
    with popover:
        st.caption("The address of this page holds the whole experiment: copy it to share what you see.")
        with st.container(horizontal=True):
            about = "A small JSON file that this page or `driftlab run` opens."
            download("Save the experiment", experiment.to_json(indent=2), "experiment.json", about)
            about = "One HTML file that plays offline." + " It shows rows of your data." * experiment.on_file
            download("Download the view", lambda: page(run_in(lab, experiment)), "driftlab.html", about)
        key = f"open:{visit().uploads}"
        if saved := st.file_uploader(
            "Open an experiment", "json", key=key, max_upload_size=1, help="A saved JSON file."
        ):
            try:
                opened = Experiment.from_json(saved.getvalue())
            except ValueError as error:
                words.error(str(error))
            else:
                visit().uploads += 1
                go_to(opened)
        st.code(python(experiment), height=220)


def python(experiment: Experiment) -> str:
    """The lines that repeat an experiment."""
    data = ', data="your-file.csv"' * (experiment.stream.settings.get("sha256", EXAMPLE) != EXAMPLE)
    return (
        f"import driftlab as dl\n\nexperiment = dl.Experiment.from_dict(\n"
        f"{pformat(experiment.to_dict(), width=90, sort_dicts=False, compact=True)}\n)\n"
        f"result = dl.run(experiment{data})\nprint(result.table)\n"
    )


def predictions(experiment: Experiment, place: int) -> None:
    lab, model = visit().lab, experiment.models[place]

    def export() -> BytesIO:
        from driftlab.evaluation.export import write_predictions

        write_predictions(lab, experiment.only(model), file := BytesIO())
        return file

    about = f"A CSV with what {model.entry.title} said of each row before it learned from it."
    download("Export predictions", export, "predictions.csv", about)


def download(label: str, data: object, name: str, about: str) -> None:
    st.download_button(label, data, name, help=about, on_click="ignore", icon=":material/download:")  # type: ignore[arg-type]
