import base64
import json
import os
import subprocess
import sys
import zlib
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import driftlab as dl
from driftlab.analyses import ANALYSES
from driftlab.catalogue import LEARNERS, STREAMS, TRACKERS
from driftlab.parameters import Choice, Flag, Number, Several, Text
from driftlab.presets import JAWORSKI

STORED = Path(__file__).parent / "stored"
EVERY_PARAMETER = [
    (registry, part, name, parameter)
    for registry in (STREAMS, TRACKERS, LEARNERS, ANALYSES)
    for part, entry in registry.items()
    for name, parameter in entry.parameters.items()
]


def values(parameter):
    match parameter:
        case Number():
            return (st.integers if parameter.whole else st.floats)(parameter.low, parameter.high)
        case Choice():
            return st.sampled_from(list(parameter.options))
        case Flag():
            return st.booleans()
        case Text():
            return st.text(max_size=min(parameter.longest, 20))
        case Several():
            return st.lists(values(parameter.item), min_size=parameter.fewest, max_size=3)


def parts(registry):
    return st.one_of(
        st.fixed_dictionaries(
            {"name": st.just(name)}, optional={k: values(p) for k, p in entry.parameters.items()}
        )
        for name, entry in registry.items()
    )


@st.composite
def experiments(draw):
    stream = draw(parts(STREAMS))
    registry = LEARNERS if "chunk_size" in STREAMS[stream["name"]].parameters else TRACKERS
    models = draw(st.lists(parts(registry), min_size=1, max_size=4))
    return dl.Experiment.of(stream, models, draw(st.integers(0, 2**32 - 1)), 0, draw(parts(ANALYSES)))


@given(experiments())
def test_any_experiment_survives_a_link_and_a_file(experiment):
    assert dl.open_link(dl.link(experiment)) == experiment
    assert dl.Experiment.from_json(experiment.to_json(indent=2)) == experiment


@given(st.integers(0, 300), st.sampled_from("AZaz09-_%é "))
def test_a_changed_link_never_gives_another_experiment(place, character):
    link = dl.link(JAWORSKI["moving"])
    for damaged in (link[:place], link[:place] + character + link[place + 1 :]):
        try:
            assert dl.open_link(damaged) == JAWORSKI["moving"]
        except ValueError as error:
            assert "damaged" in str(error) or "cut short" in str(error)


def test_a_link_that_unpacks_to_too_much_is_refused():
    with pytest.raises(ValueError, match="at most 200,000 characters"):
        dl.open_link(base64.urlsafe_b64encode(zlib.compress(b" " * 100_000_000)).decode())


def test_a_link_keeps_its_meaning_when_a_default_changes(monkeypatch):
    experiment = dl.Experiment.of("moving", ["forgetting"])
    link = dl.link(experiment)
    monkeypatch.setitem(TRACKERS["forgetting"].preset, "H", 0.5)
    assert dl.Experiment.of("moving", ["forgetting"]) != experiment == dl.open_link(link)


@pytest.mark.parametrize("path", sorted(STORED.glob("*.json")), ids=lambda path: path.stem)
def test_what_users_have_stored_opens_whole(path):
    for stored in json.loads(path.read_text(encoding="utf-8")):
        opened = dl.open_link(stored["link"])
        assert opened == dl.Experiment.from_dict(stored["file"])
        assert opened.to_dict() == stored["file"]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"version": 2}, "unknown version 2"),
        ({"colour": 1}, "unknown field 'colour'"),
        ({"stream": "zigzag"}, "unknown stream 'zigzag'"),
        ({"stream": {"name": "moving", "self": 1}}, "no setting 'self'"),
        ({"stream": {"name": ["moving"]}}, "unknown stream"),
        ({"stream": 3}, "must be an object with a name"),
        ({"models": ["mlp"]}, "unknown tracker 'mlp'"),
        ({"models": "window"}, "must be a list"),
        ({"models": []}, "1 to 4"),
        ({"models": ["window"] * 5}, "1 to 4"),
        ({"seed": -1}, "seed must be"),
        ({"delay": 10**400}, "delay must be"),
        ({"analysis": {"name": "sweep", "across": "colour"}}, "cannot vary 'colour'"),
        ({"analysis": {"name": "sweep", "across": "D", "against": "D"}}, "two different"),
        ({"analysis": {"name": "study", "metric": "loss"}}, "metric must be one of amse"),
        ({"analysis": {"name": "study", "also": ["sea"]}}, "unknown scenario 'sea'"),
        (
            {
                "stream": {"name": "clusters", "chunk_size": 10_000, "features": 50},
                "models": [{"name": "mlp", "width": 2000, "steps": 100}],
            },
            "width × steps must be at most",
        ),
        ({"analysis": "survey"}, "needs a file"),
        (
            {"stream": {"name": "moving", "length": 10**7}, "analysis": {"name": "study", "seeds": 1000}},
            "the limit is",
        ),
        ({"stream": {"name": "curve_file", "sha256": "0" * 64}}, "needs the data file"),
    ],
)
def test_a_fault_is_named(change, message):
    with pytest.raises(ValueError, match=message):
        dl.run(dl.Experiment.from_json(json.dumps(JAWORSKI["moving"].to_dict() | change)))


@pytest.mark.parametrize("text", ["", "[]", "{", "[" * 100_000, b"\xff\xfe\x00"])
def test_what_is_no_experiment_is_refused(text):
    with pytest.raises(ValueError, match="JSON"):
        dl.Experiment.from_json(text)


def test_every_setting_has_a_bound_and_help():
    for registry, part, name, parameter in EVERY_PARAMETER:
        beyond = [{}, float("nan"), "x" * 1000, [0] * 6000]
        if isinstance(parameter, Number):
            beyond += [parameter.low - 1, parameter.high * 2]
        for value in beyond:
            with pytest.raises(ValueError, match=f"{name} must be"):
                registry.part(part, **{name: value})
        assert parameter.help and parameter.label


def test_a_model_sees_the_same_data_whatever_runs_beside_it():
    def accuracy(*models):
        stream = {"name": "clusters", "chunks": 60}
        code = f"import driftlab as dl; e = dl.Experiment.of({stream}, {list(models)}, 4)"
        code += "; print(dl.run(e).table.set_index('model').accuracy['D25'])"
        return subprocess.check_output([sys.executable, "-c", code])  # apart, so that no cache answers

    assert accuracy("mlp", "d25") == accuracy("d25", "mlp") == accuracy("d25")


def test_the_run_that_compiles_gives_the_same_digits_as_later_ones(tmp_path):
    code = """if True:
        import driftlab as dl
        X, y = dl.scenario("clusters", 1, chunks=60, features=7, classes=3).rows()
        for learner in (dl.DropoutMLP(), dl.ConceptMemory()):
            print(learner.test_then_train(X, y, 100, 3).probabilities[-9:].tolist())"""
    fresh = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path)}
    first, second = (subprocess.check_output([sys.executable, "-c", code], env=fresh) for _ in range(2))
    assert first == second


def test_the_library_loads_no_streamlit():
    code = "import sys, driftlab as dl; [getattr(dl, name) for name in dl.__all__]"
    code += "; print('streamlit' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code]).strip() == b"False"
