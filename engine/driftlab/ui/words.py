"""Text and tables that may hold users' words. They are set as escaped HTML, where Markdown has no say."""

import html
from typing import TYPE_CHECKING

import streamlit as st

from driftlab.figures import tables

if TYPE_CHECKING:
    import pandas as pd


def error(text: str) -> None:
    st.html(f'<p class="dl-error" role="alert">{html.escape(text)}</p>')


def warning(text: str) -> None:
    st.html(f'<p class="dl-warning" role="status">{html.escape(text)}</p>')


def caption(text: str) -> None:
    st.html(f'<p class="dl-remark">{html.escape(text)}</p>')


def sentence(text: str) -> None:
    st.html(f'<p class="dl-lead">{html.escape(text)}</p>')


def table(frame: "pd.DataFrame") -> None:
    st.html(f'<div class="dl-scroll">{tables.web(frame)}</div>')
