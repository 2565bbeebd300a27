"""The `hslib` command. Each subcommand imports what it needs, so that `--help` is instant."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from hslib.errors import HslibError
from hslib.paths import outputs_dir

if TYPE_CHECKING:
    from hslib.experiments.plan import Job

app = typer.Typer(
    help="Multilingual hate speech detection: two papers reproduced and questioned.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,  # its tracebacks could print posts
    rich_markup_mode=None,
)

ProfileName = Annotated[str, typer.Option(help="A name under params/, or a YAML file.")]
Only = Annotated[list[str] | None, typer.Option(help="Only this one. May be repeated.")]
DryRun = Annotated[bool, typer.Option("--dry-run", help="Print the estimated cost and stop.")]


@app.command()
def run(profile: ProfileName = "class", notebook: Only = None, dry_run: DryRun = False) -> None:
    """Fetch the corpora and execute the notebooks in order, into outputs/PROFILE/."""
    from hslib.experiments.plan import plan
    from hslib.experiments.profile import load_profile
    from hslib.lessons import execute, find_notebooks

    settings = load_profile(profile)
    jobs = plan(settings)
    notebooks = find_notebooks(notebook or ())
    _prepare(settings.corpus, jobs)
    if dry_run:
        return
    folder = outputs_dir() / settings.name
    for path in notebooks:
        execute(path, str(Path(profile).resolve()) if Path(profile).is_file() else profile, folder)
    typer.echo(f"Notebooks, figures and results are in {folder}")


@app.command()
def grid(
    profile: ProfileName = "class",
    scenario: Only = None,
    model: Only = None,
    language: Only = None,
    dry_run: DryRun = False,
) -> None:
    """Run a profile's experiments without the notebooks. Finished runs are skipped."""
    from hslib.experiments.grid import run_grid, select_jobs
    from hslib.experiments.plan import plan
    from hslib.experiments.profile import load_profile
    from hslib.store import Store

    settings = load_profile(profile)
    jobs = select_jobs(plan(settings), scenario or (), model or (), language or ())
    if not jobs:
        raise HslibError(f"Profile {settings.name} has no run that meets all of these filters.")
    _prepare(settings.corpus, jobs)
    if dry_run:
        return
    store = Store(outputs_dir() / settings.name)
    counts = run_grid(settings, jobs, store)["status"].value_counts()
    typer.echo(", ".join(f"{n} {status}" for status, n in counts.items()) + f": see {store.folder}")


@app.command()
def fetch(
    to: Annotated[Path | None, typer.Option(help="Fill this folder as a mirror.")] = None,
    laser: Annotated[bool, typer.Option("--laser", help="Also LASER's weights.")] = False,
    muse: Annotated[
        list[str] | None, typer.Option(help="Also this language's MUSE vectors.")
    ] = None,
) -> None:
    """Download and verify the corpora."""
    from hslib.corpora.supplied import SUPPLIED_SOURCES
    from hslib.mirror import gather, wanted_files

    files = wanted_files(laser=laser, muse=muse or ())
    gather(files, to)
    typer.echo(
        f"{len(files)} files verified." + (f" To use them, set HSLIB_MIRROR={to}" if to else "")
    )
    typer.echo("Optional sources that you must ask for, and then put under data/supplied/:")
    for source in SUPPLIED_SOURCES:
        typer.echo(f"  {source.name}.csv: {source.credit}, {source.ask_at}")


@app.command()
def report(
    profile: Annotated[str | None, typer.Option(help="Only this folder under outputs/.")] = None,
) -> None:
    """Redraw every table and figure from stored results, with no corpus or model."""
    from hslib.analysis.report import Report

    stored = sorted(path.parent for path in outputs_dir().glob("*/results.csv"))
    folders = [folder for folder in stored if profile is None or folder.name == Path(profile).stem]
    if not folders:
        raise HslibError(f"{outputs_dir() / (profile or '')} holds no results. Try `hslib run`.")
    for folder in folders:
        typer.echo(f"{len(Report(folder).redraw())} tables and figures in {folder}")


def _prepare(corpus: str, jobs: "list[Job]") -> None:
    from hslib.experiments.estimate import estimate
    from hslib.mirror import gather, wanted_files

    if corpus == "real":
        gather(wanted_files())
    typer.echo(estimate(jobs))


def main() -> None:
    try:
        app(prog_name="hslib")
    except (HslibError, OSError) as error:
        sys.exit(f"Error: {error}")
