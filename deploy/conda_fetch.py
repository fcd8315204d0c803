"""Installs packages from conda-forge into a folder, with their licences in its licences/.

python conda_fetch.py FOLDER SPEC...
"""

import asyncio
import shutil
import sys
import tempfile
from pathlib import Path

import rattler


async def fetch(folder: Path, specs: list[str]) -> None:
    machine = rattler.VirtualPackage.detect()
    records = await rattler.solve(["conda-forge"], specs, virtual_packages=machine)
    with tempfile.TemporaryDirectory() as cache:
        await rattler.install(records, folder, cache_dir=Path(cache), show_progress=False)
        for licences in Path(cache).glob("*/info/licenses"):
            shutil.copytree(licences, folder / "licences" / licences.parents[1].name)


if __name__ == "__main__":
    asyncio.run(fetch(Path(sys.argv[1]).resolve(), sys.argv[2:]))
