"""How a page begins."""

import streamlit as st

from driftlab.experiment import Experiment
from driftlab.ui import files, sharing
from driftlab.ui.visit import visit


def begin(experiment: Experiment) -> Experiment:
    """Put the experiment in the address, and the means to save it in the sidebar."""
    experiment = visit().show(files.reguessed(experiment))
    with st.sidebar:
        sharing.menu(experiment)
    return experiment
