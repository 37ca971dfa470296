import nbformat
import pytest

from logreg_lib.book.site.launch import Repository
from logreg_lib.book.site.wheel import WHEEL
from logreg_lib.exercises.folders import COURSE

CHAPTER = COURSE / "chapters" / "01_linear_regression.ipynb"


@pytest.mark.parametrize("address", ["", "https://git.example.invalid/OWNER/REPO"])
def test_colab_and_binder_appear_only_with_an_address_on_github(address):
    assert "https" not in Repository(address, "main").links(CHAPTER.name)


def test_with_no_address_a_download_says_which_file_to_get(tmp_path, monkeypatch):
    Repository("", "main").write_download(CHAPTER, tmp_path)
    first_cell = nbformat.read(tmp_path / CHAPTER.name, 4).cells[0].source
    exec(first_cell, {})  # the library is here, so it does nothing
    monkeypatch.setattr("importlib.util.find_spec", lambda name: None)
    with pytest.raises(FileNotFoundError, match=f"Download {WHEEL} from the site"):
        exec(first_cell, {})
