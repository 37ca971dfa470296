"""Open a file by its sort, and explain what went wrong if it will not open."""

import csv
from pathlib import Path
from zipfile import BadZipFile

from logreg_lib.tables import limits
from logreg_lib.tables.cells import PathError, TableError
from logreg_lib.tables.grid import Grid
from logreg_lib.tables.textfiles import read_text
from logreg_lib.tables.workbooks import read_workbook


def read_grid(path: str | Path, names: list[str], sheet: str | None, encoding: str) -> Grid:
    """Read the table whose header holds `names`."""
    path = Path(path).expanduser()
    if not path.is_file():
        raise PathError(f"Cannot open {path.resolve()}: there is no such file. Check the path.")
    limits.check_size(path, path.stat().st_size, limits.MAX_BYTES, "bytes")
    try:
        if path.suffix.lower() in {".xlsx", ".xlsm", ".xls", ".ods"}:
            return read_workbook(path, names, sheet)
        return read_text(path, names, encoding)
    except TableError:
        raise
    except UnicodeError as error:
        raise TableError(
            f"{path.name} is not {encoding} text ({error}). Save it as CSV UTF-8 or .xlsx, or name "
            "its encoding, such as encoding='cp1252' or encoding='utf-16'."
        ) from None
    except (BadZipFile, ImportError, LookupError, SyntaxError, ValueError, csv.Error) as error:
        raise TableError(f"Cannot read {path.name} ({error}). Save it as .xlsx or CSV.") from None
