"""Run the examples of the README and the tutorials, and check the output that they show."""

import doctest
import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from conftest import DATA, EXAMPLES, ROOT, sentences

import polyseme

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/tutorial-*.md")), ROOT / "docs" / "api.md"]
FLAGS = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE


@pytest.fixture
def reader_s_folder(tmp_path, monkeypatch):
    """Stand-ins for the files that the tutorials ask their reader to bring."""
    shutil.copytree(EXAMPLES, tmp_path / "examples")
    (tmp_path / "texts").mkdir()
    (tmp_path / "texts" / "a.txt").write_text("\n\n".join(sentences(300)))
    shutil.copy(DATA / "sample.data.xml", tmp_path / "ALL.data.xml")
    shutil.copy(DATA / "sample.gold.key.txt", tmp_path / "ALL.gold.key.txt")
    shutil.copy(DATA / "sample.gold.key.txt", tmp_path / "mine.key")
    shutil.make_archive(tmp_path / "semcor3.0", "gztar", DATA, "br-z01.sgml")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)


def run_command(command, shown):
    if command.startswith("polyseme serve"):
        with subprocess.Popen(
            [*shlex.split(command), "--port", "0"], stderr=subprocess.PIPE
        ) as server:
            line = server.stderr.readline()
            server.terminate()
        assert b"Serving on http://127.0.0.1" in line
        return
    result = subprocess.run(command, shell=True, capture_output=True, encoding="utf-8")
    assert result.returncode == 0, result.stderr
    shown = re.sub(r" 0\.\d\d ", " ... ", shown)  # Another processor rounds a little differently.
    assert doctest.OutputChecker().check_output(shown or "...", result.stdout, FLAGS), result.stdout


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_examples(page, reader_s_folder):
    blocks = re.findall(r"(?ms)^```(\w*)\n(.*?)^```", page.read_text(encoding="utf-8"))
    assert blocks
    names = {}
    for language, block in blocks:
        if language == "console":
            for command, shown in re.findall(r"(?ms)^\$ (.*?)\n(.*?)(?=^\$ |\Z)", block):
                run_command(command, shown)
        elif language == "pycon":
            test = doctest.DocTestParser().get_doctest(block, names, page.name, None, 0)
            assert not doctest.DocTestRunner(optionflags=FLAGS).run(test, clear_globs=False).failed
            names = test.globs
        else:  # What installs the project is run by CI.
            assert language == "sh"
            assert set(block.splitlines()) <= set((ROOT / ".ci" / "run").read_text().splitlines())


def test_the_package_s_docstring():
    assert doctest.testmod(polyseme) == (0, 3)


def test_links_lead_to_files():
    for page in [ROOT / "README.md", *ROOT.glob("docs/*.md")]:
        for link in re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text(encoding="utf-8")):
            assert (page.parent / link).exists(), (page.name, link)
