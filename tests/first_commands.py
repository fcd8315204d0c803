"""Copies a compilation database into a folder, with only the first command for each file."""

import json
import sys
from pathlib import Path

database, folder = Path(sys.argv[1]), Path(sys.argv[2])
commands = {command["file"]: command for command in reversed(json.loads(database.read_text()))}
for command in commands.values():  # Clang does not know this option of GCC's.
    command["command"] = command["command"].replace(" -mstringop-strategy=libcall", "")
folder.mkdir(exist_ok=True)
(folder / database.name).write_text(json.dumps(list(commands.values())))
