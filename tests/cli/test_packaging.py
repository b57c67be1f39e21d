"""An installed pagebinder needs nothing from the checkout."""

import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.pdf import ENGINES, Pdf

CHECKOUT = Path(__file__).parents[2]


def run(*command, folder):
    subprocess.run(list(map(str, command)), cwd=folder, check=True, capture_output=True)


@pytest.mark.parametrize("origin", ["wheel", "git"])
def test_an_installed_package_converts_a_file(origin, tmp_path):
    if origin == "wheel":
        run("uv", "build", "--wheel", "--out-dir", tmp_path, CHECKOUT, folder=tmp_path)
    package = next(tmp_path.glob("*.whl")) if origin == "wheel" else f"git+{CHECKOUT.as_uri()}"
    run("uv", "venv", "--python", sys.executable, "env", folder=tmp_path)
    run("uv", "pip", "install", "--python", "env", package, folder=tmp_path)
    (tmp_path / "in.html").write_text("<p>Installed")
    for engine in ENGINES:
        run("env/bin/pagebinder", "convert", "in.html", "-o", "out.pdf", "--engine", engine, folder=tmp_path)
        assert Pdf(tmp_path / "out.pdf").text == "Installed"
