"""Small inputs for the source stage's tests."""

import io
import zipfile
from dataclasses import replace

from PIL import Image

from pagebinder.contract.network_policy import Policy, Rule
from pagebinder.contract.settings import Limits, Settings

RED, GREEN, BLUE = (255, 0, 0), (0, 255, 0), (0, 0, 255)


def png(colour=RED, size=(40, 40), format="PNG"):
    file = io.BytesIO()
    Image.new("RGB", size, colour).save(file, format)
    return file.getvalue()


def zipped(files, compression=zipfile.ZIP_DEFLATED):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", compression) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return file.getvalue()


def reaching(*servers, **limits):
    """Settings that allow these servers' ports on loopback, and deny everything else."""
    allow = tuple(Rule(cidr="127.0.0.1/32", ports=[server.port]) for server in servers)
    changed = {name: getattr(Limits(), name).at(value) for name, value in limits.items()}
    return Settings(Policy(allow, (Rule(host="*"),)), replace(Limits(), **changed))


def stored(bundle):
    """The names of the assets that were found."""
    return {url.split("/", 3)[3] for url in bundle.assets.found}


def text(bundle):
    return " ".join(bundle.tree.body.text(separator=" ").split())
