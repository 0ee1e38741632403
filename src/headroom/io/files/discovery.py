"""List the data files of a path, a directory or a glob."""

import glob
from itertools import product
from pathlib import Path

from headroom.errors import InputError

_TABLE_FORMAT_LOGS = {
    "_delta_log": "Delta",
    ".hoodie": "Hudi",
    "metadata/[v0]*.metadata.json": "Iceberg",
}


def list_files(pattern: str) -> list[Path]:
    """Return the data files of `pattern`. An existing path is never expanded as a glob."""
    path = Path(pattern).expanduser().absolute()
    if path.exists() and not (path.is_file() or path.is_dir()):
        raise InputError(
            "it is a pipe or a device, and Headroom reads its input more than once.\n"
            "Save the table to a file first."
        )
    glob_paths = glob.glob(str(Path(pattern).expanduser()), recursive=True)  # noqa: PTH207
    matches = [Path(name).absolute() for name in glob_paths if is_data_path(Path(Path(name).name))]
    files: set[Path] = set()
    for match in [path] if path.exists() else matches:
        descendants = (file for file in match.rglob("*") if is_data_path(file.relative_to(match)))
        files.update(file for file in [match, *descendants] if file.is_file())
    if not pattern.strip() or not files:
        raise InputError(
            f"no file found.\nCheck headroom_records; a relative path starts from {Path.cwd()}."
        )
    if not any(file.stat().st_size for file in files):
        raise InputError("it is empty. Export the table again.")
    for directory, log in product(
        {directory for file in files for directory in file.parents}, _TABLE_FORMAT_LOGS
    ):
        if not path.is_file() and any(directory.glob(log)):
            raise InputError(
                f"{directory} is a table in {_TABLE_FORMAT_LOGS[log]} format, whose files also "
                "hold deleted and older rows.\nExport its current version as Parquet."
            )
    return sorted(files)


def is_data_path(relative: Path) -> bool:
    """Return False for Spark's _SUCCESS and checksums, hidden files and Excel's lock files."""
    return not any(part.startswith((".", "_", "~$")) for part in relative.parts)
