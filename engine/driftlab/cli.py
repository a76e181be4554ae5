"""The `driftlab` command. It imports a subcommand only to run it, so that help comes at once."""

import signal
import sys
from importlib import import_module
from pathlib import Path

import click

COMMANDS = {
    "track": ("files", "Follow a column y against a column x of a file."),
    "classify": ("files", "Predict a file's label column, chunk by chunk."),
    "run": ("experiments", "Repeat an experiment that a page has saved."),
    "reproduce": ("experiments", "Put the papers' claims beside our figures."),
}
SUMMARY = "\n".join(f"{name:<10} {about}" for name, (_, about) in COMMANDS.items())


def main() -> None:
    name = sys.argv[1] if len(sys.argv) > 1 else ""
    if name not in COMMANDS:
        return dashboard(prog_name="driftlab")
    command = getattr(import_module(f"driftlab.commands.{COMMANDS[name][0]}"), name)
    command.help = COMMANDS[name][1] + "\n\n" + command.help
    try:
        command(sys.argv[2:], prog_name=f"driftlab {name}")
    except (ValueError, OSError) as error:
        sys.exit(f"Error: {error}")


@click.command(
    context_settings={"ignore_unknown_options": True, "help_option_names": ["-h", "--help"]},
    help="See, teach and tune learning under concept drift.\n\nWith no command, this opens the dashboard. "
    f"Streamlit's options, such as --server.port 8600, pass through.\n\n\b\nCommands:\n{SUMMARY}",
)
@click.version_option(package_name="driftlab")
@click.argument("options", nargs=-1, type=click.UNPROCESSED, metavar="[COMMAND]")
def dashboard(options: tuple[str, ...]) -> None:
    if options and not options[0].startswith("-"):
        raise click.UsageError(f"no such command {options[0]!r}; choose from {', '.join(COMMANDS)}")
    from streamlit.web.cli import main as streamlit

    package = Path(__file__).parent
    home = package / "_app" if (package / "_app").is_dir() else package.parents[1]  # a wheel, or a checkout
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())  # an orderly exit also ends the workers
    streamlit(["run", str(home / "app.py"), *options], prog_name="streamlit")
