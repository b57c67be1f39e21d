from pathlib import Path

import pytest
import yaml
from pydantic import ValidationError

from pagebinder.contract.errors import Reason
from pagebinder.contract.spec import ConversionSpec
from pagebinder.contract.spec.location import Location
from pagebinder_operator import crd
from pagebinder_operator.resources.schedule import ScheduleSpec

ROOT = Path(__file__).parents[2]


def test_generated_files_are_current():
    stored = {
        str(file.relative_to(ROOT)): file.read_text()
        for folder in crd.FOLDERS
        for file in (ROOT / folder).glob("*")
    }
    assert stored == crd.files(), "run: python -m pagebinder_operator.crd"


def fields(schema, path):
    for name, child in schema.get("properties", {}).items():
        yield f"{path}.{name}", child
        yield from fields(child.get("items", child), f"{path}.{name}")


@pytest.mark.parametrize("definition", crd.definitions(), ids=lambda one: one["metadata"]["name"])
def test_every_field_is_described(definition):
    schema = definition["spec"]["versions"][0]["schema"]["openAPIV3Schema"]["properties"]
    everything = [*fields(schema["spec"], "spec"), *fields(schema["status"], "status")]
    assert len(everything) > 100
    assert [path for path, field in everything if not field.get("description")] == []


@pytest.mark.parametrize(
    ("model", "page"), [(ConversionSpec, "pdfconversion"), (ScheduleSpec, "pdfschedule")]
)
def test_reference_names_every_field_of_the_spec(model, page):
    reference = (ROOT / f"docs/{page}.md").read_text()
    paths = (path for path, _ in fields(crd.schema_of(model), "spec") if ".template.spec." not in path)
    names = {path.rpartition(".")[2] for path in paths}
    assert [name for name in sorted(names) if name not in reference] == []


def test_examples_are_valid():
    documents = [
        document
        for file in (ROOT / "examples/kubernetes").rglob("*.yaml")
        for document in yaml.safe_load_all(file.read_text())
    ]
    specs = [document["spec"] for document in documents if document.get("kind") == "PdfConversion"]
    assert len([ConversionSpec.model_validate(spec) for spec in specs]) >= 3
    specs = [document["spec"] for document in documents if document.get("kind") == "PdfSchedule"]
    assert [ScheduleSpec.model_validate(spec) for spec in specs]


@pytest.mark.parametrize(
    "path", ["/a", "a//", "a//b", "../a", "a/../../b", "a/./b", "..", "a\\..\\b", "a\nb", "a\n"]
)
def test_path_stays_below_its_namespace(path):
    with pytest.raises(ValidationError, match="single slashes"):
        Location(path=path)


FOLDER = {"s3": {"path": "a/"}}


@pytest.mark.parametrize(
    "fields",
    [
        {"source": FOLDER},
        {"data": FOLDER},
        {"output": FOLDER},
        {"output": FOLDER, "data": {"url": "a.csv"}, "each": {"deliver": "Zip"}},
    ],
)
def test_only_the_files_of_a_batch_have_a_folder(fields):
    with pytest.raises(ValidationError, match="must name a file"):
        ConversionSpec.model_validate({"source": {"html": "x"}} | fields)


@pytest.mark.parametrize("path", ["a.pdf", ".hidden/a..b.pdf", "výkazy/leden 2027.pdf", "a/{date}.pdf"])
def test_ordinary_paths(path):
    assert Location(path=path).path == path


def test_troubleshooting_names_every_reason():
    page = (ROOT / "docs/troubleshooting.md").read_text()
    assert [reason for reason in Reason if f"`{reason}`" not in page] == []
