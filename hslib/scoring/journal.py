"""Scores kept on disk as they come, so that an interrupted job resumes. It holds no text."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any


class Journal:
    """A first line that names the job, then one line of JSON per chunk of rows."""

    def __init__(self, path: Path, job: str) -> None:
        self.path, self.rows = path, 0
        heading = job.encode() + b"\n"
        with path.open("a+b") as file:
            file.seek(0)
            sound = len(heading) if file.readline() == heading else 0
            for line in file if sound else ():
                try:
                    rows = len(json.loads(line))
                except ValueError:
                    break
                if not line.endswith(b"\n"):
                    break
                self.rows, sound = self.rows + rows, sound + len(line)
            file.truncate(sound)  # drops a half-written line, or another job's scores
            file.write(b"" if sound else heading)

    def add(self, rows: list[list[Any]]) -> None:
        with self.path.open("ab") as file:
            file.write(json.dumps(rows, separators=(",", ":")).encode() + b"\n")
        self.rows += len(rows)

    def __iter__(self) -> Iterator[list[Any]]:
        with self.path.open("rb") as file:
            file.readline()
            for line in file:
                yield from json.loads(line)
