"""Writes settings.md from the parameters' declarations. Run `python docs/make_settings.py`."""

from pathlib import Path

from driftlab.analyses import ANALYSES
from driftlab.catalogue import LEARNERS, STREAMS, TRACKERS
from driftlab.experiment import SHARED
from driftlab.figures.tables import plain
from driftlab.parameters import Parameter
from driftlab.parts import Registry

HEAD = """# Settings

Every name and setting that an experiment can hold, with its bounds. `python docs/make_settings.py` writes
this page. Labels in the dashboard and options of the command follow the same declarations.
"""


def table(rows: list[tuple[str, str, Parameter]]) -> str:
    lines = ["| Setting | Of | Default | Allowed | Meaning |", "|---|---|---|---|---|"]
    for name, owners, p in rows:
        default = (
            "unset"
            if p.default is None
            else f"`{list(p.default) if isinstance(p.default, tuple) else p.default!r}`"
        )
        lines.append(f"| `{name}` | {owners} | {default} | {p.allowed} | {plain(p.help)} |")
    return "\n".join(lines) + "\n"


def section(title: str, registry: Registry) -> str:
    names, owners = ["| Name | What it is |", "|---|---|"], dict[tuple[str, str], list[str]]()
    for part, entry in registry.items():
        preset = "".join(f" `{name}={value!r}`" for name, value in entry.preset.items())
        names.append(f"| `{part}` | {entry.title}. {entry.description}{preset} |")
        for name, parameter in entry.parameters.items():
            owners.setdefault((name, repr(parameter)), []).append(part)
    rows = [
        (name, ", ".join(parts), registry[parts[0]].parameters[name]) for (name, _), parts in owners.items()
    ]
    return f"## {title}\n\n" + "\n".join(names) + f"\n\n{table(rows)}"


def page() -> str:
    registries = {"Streams": STREAMS, "Trackers": TRACKERS, "Learners": LEARNERS, "Analyses": ANALYSES}
    shared = table([(name, "the experiment", parameter) for name, parameter in SHARED.items()])
    return "\n".join([HEAD, shared, *(section(*item) for item in registries.items())])


if __name__ == "__main__":
    Path(__file__).with_name("settings.md").write_text(page(), encoding="utf-8")
