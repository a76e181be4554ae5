import time
from concurrent.futures import CancelledError

import pytest
import streamlit as st

import driftlab as dl
from driftlab.presets import JAWORSKI
from driftlab.ui.jobs import Job, in_turns
from driftlab.ui.visit import Visit


def test_an_address_that_lags_undoes_no_change_but_a_new_link_is_followed(monkeypatch):
    monkeypatch.setattr(st, "query_params", {})
    visit, first, second = Visit(), JAWORSKI["moving"], JAWORSKI["noisy"]
    visit.show(first)
    visit.adopt(visit.show(second))
    st.query_params["e"] = dl.link(first)
    assert (visit.follow_link(), visit.shown) == (None, second)
    st.query_params["e"] = dl.link(JAWORSKI["growing"])
    assert visit.follow_link() == JAWORSKI["growing"]


def test_endless_work_lets_others_have_their_turn_and_can_be_cancelled():
    def endless(progress):
        while True:
            time.sleep(0.005)
            progress(0.5)

    long = Job(lambda progress: in_turns(endless, progress))
    time.sleep(0.02)
    assert Job(lambda progress: in_turns(lambda _: 7, progress)).future.result(30) == 7
    long.cancelled = True
    with pytest.raises(CancelledError):
        long.future.result(30)
    assert in_turns(lambda _: 8, print) == 8
