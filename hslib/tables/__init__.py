"""Users' tables in and out, a row at a time, with every cell as it was."""
