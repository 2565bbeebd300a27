"""Lets `python -m hslib` stand in for the `hslib` command."""

from hslib.cli import main

main()
