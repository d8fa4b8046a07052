"""An import inside a function only defers a heavy library. `make lint` checks the layers, with import-linter."""

import ast
import subprocess
import sys
from pathlib import Path

import grimp
import pytest

ROOT = Path(__file__).parents[1]
HEAVY = {
    "altair",
    "captum",
    "chardet",
    "distributed",
    "filelock",
    "gensim",
    "huggingface_hub",
    "jieba",
    "joblib",
    "matplotlib",
    "numpy",
    "opencc",
    "openpyxl",
    "pandas",
    "peft",
    "pooch",
    "pyarrow",
    "pydantic",
    "pypinyin",
    "rich",
    "rjieba",
    "safetensors",
    "scipy",
    "sentencex",
    "sklearn",
    "streamlit",
    "tokenizers",
    "torch",
    "tqdm",
    "transformers",
    "uvicorn",
    "yaml",
    "textcls_core.evaluation.intervals",  # stands for scipy.stats, which the graph cannot tell from the rest of SciPy
}


def imports_in_functions(path):
    """Their line numbers."""
    tree = ast.parse(path.read_text(encoding="utf-8"))
    functions = [node for node in ast.walk(tree) if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef)]
    nodes = [node for function in functions for node in ast.walk(function)]
    return {node.lineno for node in nodes if isinstance(node, ast.Import | ast.ImportFrom)}


@pytest.fixture(scope="module")
def imports():
    """The graph of the imports that run when a module loads, and the deferred ones as (importer, imported)."""
    graph = grimp.build_graph(
        "textcls_core", "textcls_ui", include_external_packages=True, exclude_type_checking_imports=True, cache_dir=None
    )
    deferred = []
    for path in (*ROOT.glob("textcls_core/**/*.py"), *ROOT.glob("textcls_ui/**/*.py")):
        importer = ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__")
        inner = imports_in_functions(path)
        for imported in graph.find_modules_directly_imported_by(importer):
            lines = {one["line_number"] for one in graph.get_import_details(importer=importer, imported=imported)}
            if lines & inner:
                deferred.append((importer, imported))
            if lines <= inner:
                graph.remove_import(importer=importer, imported=imported)
    return graph, deferred


def test_an_import_inside_a_function_defers_a_heavy_library(imports):
    graph, deferred = imports

    def heavy(module):
        return HEAVY & {module, *graph.find_upstream_modules(module)}

    assert ("textcls_core.commands.explain", "textcls_core.classifier") in deferred
    needless = [f"{importer} -> {imported}" for importer, imported in deferred if heavy(imported) <= heavy(importer)]
    assert not needless, "\n".join(needless)


def test_an_import_inside_a_function_hides_no_cycle(imports):
    graph, deferred = imports
    assert [(importer, imported) for importer, imported in deferred if graph.chain_exists(imported, importer)] == []


@pytest.mark.parametrize(("command", "allowed"), [("--help", set()), ("checkpoints", {"pydantic", "numpy", "rich"})])
def test_help_and_listing_import_nothing_heavy(command, allowed):
    arguments = [sys.executable, "-X", "importtime", "-m", "textcls_core", command]
    printed = subprocess.run(arguments, capture_output=True, check=True, cwd=ROOT).stderr.decode()
    imported = {line.split("|")[-1].strip() for line in printed.splitlines()}
    assert "typer" in imported and imported & HEAVY <= allowed
