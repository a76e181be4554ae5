"""What a player may ask of the server, and what lies beyond."""

import json

import pytest

import driftlab as dl

SHORT = dl.Experiment.of({"name": "gradual", "length": 3000}, ["forgetting"])


@pytest.fixture
def ask(visitor):
    """Asks as this visitor's player does."""
    with visitor.page.expect_request("**/driftlab-api/latest") as request:
        visitor.open("", SHORT)

    def post(route, **fields):
        question = {"secret": request.value.post_data_json["secret"], "known": []} | fields
        return visitor.page.request.post(f"{visitor.address}driftlab-api/{route}", data=json.dumps(question))

    return post


def test_a_player_gets_only_its_own_view_and_the_arrays_that_it_lacks(ask):
    whole = ask("latest", key="track").body()
    size = int.from_bytes(whole[:4], "little")
    header = json.loads(whole[4 : 4 + size])
    assert dl.Experiment.from_json(header["experiment"]) == SHORT
    assert len(ask("latest", key="track", known=list(header["arrays"])).body()) < size < len(whole) / 5
    assert "this visit is over" in ask("latest", key="track", secret="another").text()


def test_a_request_beyond_its_bounds_is_refused_with_the_cause(ask):
    def preview(experiment, *change):
        return ask("preview", experiment=experiment.to_json(), change=change)

    assert preview(SHORT, "models.0.lam", 0.9).ok
    for response, cause in [
        (preview(SHORT, "models.0.lam", 2), "lam must be"),
        (preview(SHORT, "stream.noise", 2), "only a tracker's settings"),
        (preview(SHORT.set("stream.length", 2_000_000), "models.0.lam", 0.9), "longer than 1,000,000"),
        (preview(SHORT, "models.7.lam", 0.9), "no view"),
        (preview(SHORT, 3, 0.9), "no view"),
        (ask("latest", key=[]), "no view"),
        (ask("latest", key="track", known=["0" * 500_000]), "at most 500,000 bytes"),
    ]:
        assert response.status in (400, 413) and cause in response.text()
