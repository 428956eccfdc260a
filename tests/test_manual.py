"""The manual's examples, the example scripts and the notebooks, all run."""

import doctest
import re
import runpy
import shlex
import shutil
from fractions import Fraction
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient

import oddsverify as ov

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
SLOT_FILES = sorted([*ROOT.glob("examples/*/*.toml"), *ROOT.glob("benchmarks/slots/*/*.toml")])
BLOCK = re.compile(r"^```([\w{}-]*) ?(\S*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
SLOW_PAGES = {"README.md", "blackjack.md", "poker.md", "recipes.md"}
FLAGS = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE


def named(path):
    return path.name


def pages_with_examples():
    for page in PAGES:
        if re.search("```(pycon|console)", page.read_text("utf-8")):
            yield pytest.param(page, id=page.name, marks=[pytest.mark.slow] * (page.name in SLOW_PAGES))


@pytest.mark.parametrize("page", list(pages_with_examples()))
def test_examples_in_a_page(page, save, command):
    """A block with a file name is saved, a `pycon` block is a doctest, and a `console` block runs the command."""
    names = {}
    shutil.copytree(ROOT / "examples", "examples")
    for language, file, text in BLOCK.findall(page.read_text("utf-8")):
        if language.startswith("{"):  # A directive for the site, such as {toctree}.
            continue
        if file:
            save(file, text)
        elif language == "pycon":
            test, failures = doctest.DocTestParser().get_doctest(text, names, page.name, page.name, 0), []
            doctest.DocTestRunner(verbose=False, optionflags=FLAGS).run(test, out=failures.append, clear_globs=False)
            assert not failures, "".join(failures)
            names = test.globs
        elif language == "console":
            for run in re.split(r"^\$ oddsverify ", text, flags=re.MULTILINE)[1:]:
                line, _, expected = run.partition("\n")
                status, output, errors = command(*shlex.split(line, comments=True))
                assert status == line.endswith("# exits 1"), errors
                assert doctest.OutputChecker().check_output(expected, output, FLAGS), output
        else:
            assert language in ("sh", "text"), "an example that no test runs"


@pytest.mark.parametrize("page", PAGES, ids=named)
def test_links_lead_somewhere(page):
    prose = re.sub(r"`[^`\n]*`", "", BLOCK.sub("", page.read_text("utf-8")))
    for file, anchor in re.findall(r"\]\(([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / file if file else page
        assert target.exists(), file
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.MULTILINE)
            anchors = [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]
            assert anchor in anchors or anchors.count(anchor.removesuffix("-1")) == 2


@pytest.mark.parametrize("path", SLOT_FILES, ids=lambda path: f"{path.parent.name}/{path.name}")
def test_a_slot_file_of_ours_gets_no_warning(path):
    assert ov.load(path).warnings == ()


@pytest.mark.parametrize(
    ("folder", "claims"),
    [
        ("harbour", {"rtp": "544229791/567810000"}),
        ("book", {"rtp": "793305697801/826043450400", "hit_rate": "6526469/17493000"}),
        (
            "hold-and-win",
            {
                "rtp": "about 96.0950%",
                "buys.bonus.rtp": "about 95.8076%",
                "modes.respins.values.major.probability": "about 1 in 109.8",
            },
        ),
        ("tumbles", {"rtp": "15645383041327/16277943078000", "modes.base.longest_chain": 6}),
    ],
)
def test_an_example_slot_has_its_figures(folder, claims):
    ov.audit(ov.load(ROOT / "examples" / folder / "slot.toml"), claims).require()


def test_the_collector_collects_what_its_strips_give():
    example = runpy.run_path(str(ROOT / "examples" / "collector.py"))
    slot, values = example["game"], example["PEARLS"]
    windows = [[(strip * 2)[stop : stop + 3] for stop in range(len(strip))] for strip in example["STRIPS"]]

    def mean(reel, of_window):
        return Fraction(sum(map(of_window, reel)), len(reel))

    def pearls(window):
        return sum(values.get(symbol, 0) for symbol in window)

    def divers(window):
        return window.count("D")

    collected = sum(
        mean(one, lambda window: pearls(window) * divers(window))
        if one is other
        else mean(one, pearls) * mean(other, divers)
        for one in windows
        for other in windows
    )
    assert slot.figure("modes.base.effect.contribution") == collected
    assert (slot.rtp, slot.warnings) == (Fraction(975247253339, 1015412131440), ())


@pytest.mark.slow
@pytest.mark.parametrize("script", sorted(ROOT.glob("examples/*.py")), ids=named)
def test_an_example_script(script, capsys):
    runpy.run_path(str(script), run_name="__main__")
    assert "Everything holds" in capsys.readouterr().out


@pytest.mark.slow
@pytest.mark.parametrize("path", sorted(ROOT.glob("notebooks/*.ipynb")), ids=named)
def test_a_notebook_runs_and_was_saved_with_its_outputs(path):
    def shown(notebook):
        return "".join(
            output.get("text") or output["data"]["text/plain"]
            for cell in notebook.cells
            for output in cell.get("outputs", [])
            if output.get("name") != "stderr" and "image/png" not in output.get("data", {})
        )

    notebook = nbformat.read(path, as_version=4)
    saved = shown(notebook)
    NotebookClient(notebook, timeout=300, kernel_name="python3").execute(cwd=path.parent)
    assert shown(notebook) == saved != ""
