"""Install conda-forge packages into a folder: `python -m gifty.local.download FOLDER SPEC...`."""

import asyncio
import sys
import tempfile
from pathlib import Path

import rattler


async def download(prefix: Path, specs: list[str]) -> None:
    with tempfile.TemporaryDirectory(dir=prefix.parent) as cache:
        records = await rattler.solve(
            ["conda-forge"],
            specs,
            gateway=rattler.Gateway(cache_dir=Path(cache, "index")),
            virtual_packages=rattler.VirtualPackage.detect(),
        )
        await rattler.install(records, prefix, cache_dir=Path(cache, "packages"), show_progress=False)


if __name__ == "__main__":
    asyncio.run(download(Path(sys.argv[1]), sys.argv[2:]))
