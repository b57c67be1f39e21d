from contextlib import ExitStack
from datetime import date

import pytest

from pagebinder.contract.errors import ConversionError
from pagebinder.contract.spec import ConversionSpec
from pagebinder.contract.steps import Request
from pagebinder.source import fetch
from pagebinder.source.gather import gather
from tests.source.helpers import reaching
from tests.support.server import Server


@pytest.fixture(autouse=True)
def _short_pauses(monkeypatch):
    monkeypatch.setattr(fetch, "_PAUSES", (0.01,) * len(fetch._PAUSES))


@pytest.fixture
def serve():
    with ExitStack() as servers:
        yield lambda routes=None, **options: servers.enter_context(Server(routes, **options))


@pytest.fixture
def site(tmp_path):
    """Writes files below one folder, and returns the first."""

    def write(files):
        for name, content in files.items():
            path = tmp_path / "site" / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content.encode() if isinstance(content, str) else content)
        return tmp_path / "site" / next(iter(files))

    return write


@pytest.fixture
def gathered(tmp_path):
    """Gathers inline HTML, a file, or a server's front page."""

    def run(
        origin, settings=None, *, source=None, root=None, secrets=None, signed_url=None, private=False, **spec
    ):
        fields, file = {"html": origin}, None
        if isinstance(origin, Server):
            fields, settings = {"url": origin.url()}, settings or reaching(origin)
        elif isinstance(origin, dict):
            fields = origin
        elif not isinstance(origin, str):
            fields, file, root = {"html": ""}, origin, root or origin.parent
        conversion = ConversionSpec.model_validate({"source": fields | (source or {}), **spec})
        request = Request(conversion, date(2027, 1, 4), file, root, signed_url, secrets or {}, private)
        return gather(request, settings or reaching(), tmp_path / "out")

    return run


@pytest.fixture
def refused(gathered):
    def run(*arguments, **options):
        with pytest.raises(ConversionError) as raised:
            gathered(*arguments, **options)
        return raised.value

    return run
