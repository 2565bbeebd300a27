"""Execute the notebooks in order, each in a fresh kernel."""

import logging
import shutil
from collections.abc import Sequence
from pathlib import Path

import papermill

from hslib.errors import HslibError, unknown
from hslib.paths import bundled, project_root


def find_notebooks(prefixes: Sequence[str] = ()) -> list[Path]:
    """The project's notebooks, or those whose names start with one of `prefixes`.

    Outside a project, hslib's notebooks and profiles are first written out, for the user to edit.
    """
    for name in ("notebooks", "params"):
        if not (project_root() / name).is_dir():
            shutil.copytree(bundled(name), project_root() / name)
    notebooks = sorted((project_root() / "notebooks").glob("[0-9]*.ipynb"))
    if not notebooks:
        raise HslibError(f"{project_root() / 'notebooks'} holds no numbered notebooks.")
    for prefix in prefixes:
        if not any(path.name.startswith(prefix) for path in notebooks):
            raise HslibError(unknown("notebook", prefix, [path.stem for path in notebooks]))
    return [path for path in notebooks if path.name.startswith(tuple(prefixes) or "")]


def execute(notebook: Path, profile: str, folder: Path) -> None:
    """Write the executed copy into `folder`. A failing cell is an error that names it."""
    folder.mkdir(parents=True, exist_ok=True)
    logging.getLogger("papermill.translators").setLevel(logging.ERROR)  # "Black is not installed"
    copy = folder / notebook.name
    try:
        papermill.execute_notebook(
            notebook,
            copy,
            parameters={"profile": profile},
            kernel_name="python3",
            cwd=project_root(),
            progress_bar={"desc": notebook.stem},
            request_save_on_cell_execute=False,
        )
    except papermill.PapermillExecutionError as error:
        raise HslibError(
            f"{notebook.name} failed in cell In [{error.exec_count}]:\n\n{error.source}\n\n"
            f"{error.ename}: {error.evalue}\nThe traceback is in {copy}."
        ) from error
