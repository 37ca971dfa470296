"""Ways to take a chapter off the site: a download, Colab and Binder."""

from dataclasses import dataclass
from html import escape
from pathlib import Path
from urllib.parse import quote, urlsplit

import nbformat
from nbformat.v4 import new_code_cell

PAGES_BRANCH = "gh-pages"  # Colab opens notebooks from GitHub only, so it reads the site's branch


@dataclass(frozen=True)
class Repository:
    """Where the course is published, as `_config.yml` gives it. The address may be empty."""

    url: str
    branch: str

    def links(self, name: str) -> str:
        """The row of links above the title of the notebook called `name`."""
        links = [f'<a href="../notebooks/{name}" download>Download the notebook</a>']
        address = urlsplit(self.url)
        if address.hostname == "github.com":
            project = address.path.strip("/").removesuffix(".git")
            branch = quote(self.branch, safe="")
            services = {
                "Colab": "https://colab.research.google.com/github/"
                f"{project}/blob/{PAGES_BRANCH}/notebooks/{name}",
                "Binder": f"https://mybinder.org/v2/gh/{project}/{branch}?labpath=chapters/{name}",
            }
            links += [f'<a href="{escape(to)}">Open in {s}</a>' for s, to in services.items()]
        return f'<div class="launch">{" ".join(links)}</div>'

    def write_download(self, source: Path, folder: Path) -> None:
        """Copy a notebook, adding a first cell that installs the library if it is missing."""
        notebook = nbformat.read(source, as_version=4)
        if self.url:
            requirement = f"logreg-lib[notebooks] @ git+{self.url}@{self.branch}"
            install = (
                "import importlib.util, subprocess, sys\n\n"
                'if importlib.util.find_spec("logreg_lib") is None:\n'
                f'    install = [sys.executable, "-m", "pip", "install", {requirement!r}]\n'
                "    subprocess.run(install, check=True)\n"
                "    importlib.invalidate_caches()"
            )
            notebook.cells.insert(0, new_code_cell(install, id="install"))
        folder.mkdir(parents=True, exist_ok=True)
        nbformat.write(notebook, folder / source.name)
