import re
from pathlib import Path

import pytest
from openapi_spec_validator import validate

from pagebinder.contract.errors import Reason
from pagebinder.contract.settings import Settings
from pagebinder_operator.api import openapi
from pagebinder_operator.api.backlog import Backlog
from pagebinder_operator.api.endpoints import Endpoints
from pagebinder_operator.config import ApiConfig
from pagebinder_operator.web.problems import REASONS_BY_CODE, ProblemError, Refusal

CONFIG = ApiConfig(namespace="system", concurrent_conversions=2, queued_conversions=3)


def test_every_reason_has_one_code_and_the_manual_agrees():
    table = [(code, reason) for code, reasons in REASONS_BY_CODE.items() for reason in reasons]
    assert sorted(reason for _, reason in table) == sorted([*Reason, *Refusal])
    manual = (Path(__file__).parents[3] / "docs/http-api.md").read_text()
    rows = re.findall(r"^\| (\d{3}) \| (.*?) \|", manual, re.MULTILINE)
    assert {(int(code), name) for code, row in rows for name in re.findall(r"`(\w+)`", row)} == set(table)


def test_openapi_is_valid_and_names_every_route():
    document = openapi.document()
    validate(document)
    assert set(re.findall(r"schemas/(\w+)", str(document))) == set(document["components"]["schemas"])
    routes = Endpoints(CONFIG, Settings(), None, None, None).routes
    described = {(method.upper(), path) for path, methods in document["paths"].items() for method in methods}
    assert described == {(route.method, route.path) for route in routes}


def accepted(backlog, count):
    for number in range(count):
        try:
            with backlog.place_for(("team", f"new-{number}")):
                pass
        except ProblemError:
            return number
    return count


@pytest.mark.parametrize(
    ("phases", "room"),
    [
        ([], 5),
        (["Rendering", "Planning"], 3),
        (["Merging", "Merging", "Queued"], 2),
        (["Succeeded", "Failed"], 5),
    ],
)
def test_a_burst_stops_at_the_queues_limit(phases, room):
    backlog = Backlog(None, CONFIG)
    for number, phase in enumerate(phases):
        backlog.note(("team", str(number)), phase)
    assert accepted(backlog, 10) == room
