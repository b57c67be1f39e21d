"""Generates the CustomResourceDefinitions from the models. Run `python -m pagebinder_operator.crd`."""

import sys
from pathlib import Path
from typing import Any

import yaml
from pydantic import BaseModel

from pagebinder.contract.spec import EACH_RULE, ONE_CONTENTS_RULE, ConversionSpec, data
from pagebinder.contract.spec.layout import HTML_RULE
from pagebinder.contract.spec.location import FILE_RULE, FORM_RULE, KEY_PATTERN, KEY_RULE
from pagebinder.contract.spec.parts import CONTENTS_RULE
from pagebinder.contract.spec.pdf import ATTACHMENTS_RULE, ENCRYPTION_RULE, INVOICE_RULE, TAGS_RULE
from pagebinder_operator.resources import names
from pagebinder_operator.resources.base import Json
from pagebinder_operator.resources.conversion import ConversionStatus
from pagebinder_operator.resources.schedule import ScheduleSpec, ScheduleStatus
from pagebinder_operator.resources.ticks import CRON_PATTERN, CRON_RULE

# A chart can hold no file from outside its folder, so it has a copy.
FOLDERS = ("crds", "charts/pagebinder/files/crds")

_KEPT = ("type", "enum", "pattern", "minLength", "maxLength", "minimum", "maximum", "minItems", "maxItems")

_NAMES_FILE = (
    "!has({0}.s3) || !((has({0}.s3.path) && {0}.s3.path.endsWith('/'))"
    " || (has({0}.s3.key) && {0}.s3.key.endsWith('/')))"
)
# What the models' validators check, said again in CEL so that it is refused at apply time.
_RULES = {
    "Source": {
        "[has(self.html), has(self.url), has(self.configMapRef), has(self.s3), has(self.upload)]"
        ".exists_one(x, x)": "set exactly one of html, url, configMapRef and s3",
        "!has(self.url) || self.url.matches('^(?i)https?://')": "url must start with http:// or https://",
        _NAMES_FILE.format("self"): f"s3 {FILE_RULE}",
    },
    "Data": {
        # CEL cannot see `values`, which has no type. The operator checks the rest.
        "!(has(self.url) && has(self.s3))": data.ORIGIN_RULE,
        _NAMES_FILE.format("self"): f"s3 {FILE_RULE}",
    },
    "Each": {"!(has(self.password) && has(self.deliver) && self.deliver == 'OnePdf')": data.PASSWORD_RULE},
    "ConversionSpec": {
        "!has(self.parts) || self.parts.filter(p, has(p.toc) && p.toc).size() <= 1": ONE_CONTENTS_RULE,
        "!has(self.each) || has(self.data)": EACH_RULE,
        "(has(self.each) && (!has(self.each.deliver) || self.each.deliver == 'Files')) || !has(self.output)"
        f" || {_NAMES_FILE.format('self.output')}": f"output.s3 {FILE_RULE}",
    },
    "Part": {
        "!has(self.toc) || !self.toc"
        " || !(has(self.url) || has(self.select) || has(self.follow))": CONTENTS_RULE,
    },
    "MarginText": {
        "!has(self.html) || !(has(self.left) || has(self.center) || has(self.right))": HTML_RULE,
    },
    "ScheduleSpec": {
        f"self.schedule.matches(r'{CRON_PATTERN}')": CRON_RULE,
        "!has(self.template.spec.source.upload)": "a schedule's source cannot be an upload",
    },
    "Pdf": {
        "!(has(self.encryption) && has(self.variant) && self.variant.startsWith('PDF/A'))": ENCRYPTION_RULE,
        "!(has(self.attachments) && size(self.attachments) > 0"
        " && has(self.variant) && self.variant.startsWith('PDF/A-2'))": ATTACHMENTS_RULE,
        "!(has(self.tagged) && !self.tagged"
        " && has(self.variant) && self.variant.endsWith('PDF/UA-1'))": TAGS_RULE,
        "!has(self.facturX) || (!has(self.encryption)"
        " && (!has(self.variant) || self.variant.startsWith('PDF/A-3')))": INVOICE_RULE,
    },
    "Location": {
        "[has(self.endpoint), has(self.bucket), has(self.key), has(self.secretRef)]"
        ".all(x, x != has(self.path)) && !(has(self.path) && has(self.region))": FORM_RULE,
        f"!has(self.path) || self.path.matches(r'{KEY_PATTERN}')": f"path {KEY_RULE}",
        f"!has(self.key) || self.key.matches(r'{KEY_PATTERN}')": f"key {KEY_RULE}",
    },
}


def schema_of(model: type[BaseModel]) -> Json:
    """The model's JSON Schema in the structural form that Kubernetes takes."""
    schema = model.model_json_schema()
    return _structural(schema, schema.get("$defs", {}))


def _structural(node: Json, definitions: Json) -> Json:
    if "$ref" in node:
        target = definitions[node["$ref"].rpartition("/")[2]]
        return _structural(_without(target | node, "$ref") | {"title": target["title"]}, definitions)
    choices = [choice for choice in node.get("anyOf", []) if choice.get("type") != "null"]
    if len(choices) == 1:
        return _structural(choices[0] | _without(node, "anyOf"), definitions)

    schema = {"description": _description(node)} if "description" in node else {}
    result: Json = schema | {key: node[key] for key in _KEPT if key in node}
    if choices:
        text, number = choices
        if (text["type"], number["type"]) != ("string", "integer"):
            raise ValueError(f"a CRD cannot express the union {choices}")
        result |= {"x-kubernetes-int-or-string": True, "pattern": text["pattern"]}
    if not {"type", "anyOf", "enum", "const"} & node.keys():
        result["x-kubernetes-preserve-unknown-fields"] = True
    if "const" in node:
        result["enum"] = [node["const"]]
    for key in ("items", "additionalProperties"):
        if isinstance(node.get(key), dict):
            result[key] = _structural(node[key], definitions)
    if "properties" in node:
        result["properties"] = {
            name: _structural(child, definitions) for name, child in node["properties"].items()
        }
        if "required" in node:
            result["required"] = list(node["required"])
        if rules := _RULES.get(node["title"]):
            result["x-kubernetes-validations"] = [
                {"rule": rule, "message": message} for rule, message in rules.items()
            ]
    return result


def _description(node: Json) -> str:
    """A field's description, with its default.

    Defaults are described and not set: stored in a resource, a new one would look like an edit.
    """
    text = " ".join(node["description"].split())
    default = node.get("default")
    return (
        text
        if default in (None, False, "", -1)
        else f"{text} Default: {str(default).replace('True', 'true')}."
    )


def _without(node: Json, key: str) -> Json:
    return {name: value for name, value in node.items() if name != key}


def _column(name: str, path: str, kind: str = "string", **more: Any) -> Json:
    return {"name": name, "type": kind, "jsonPath": path, **more}


def _definition(
    kind: str, short_name: str, description: str, spec: Json, status: Json, columns: list[Json]
) -> Json:
    plural = f"{kind.lower()}s"
    # With no status at all, kstatus would call a new resource healthy.
    status["default"] = {"observedGeneration": -1}
    status["properties"]["conditions"] |= {
        "x-kubernetes-list-type": "map",
        "x-kubernetes-list-map-keys": ["type"],
    }
    schema = {
        "description": description,
        "type": "object",
        "required": ["spec"],
        "properties": {
            "apiVersion": {"type": "string"},
            "kind": {"type": "string"},
            "metadata": {"type": "object"},
            "spec": spec,
            "status": status,
        },
    }
    version = {
        "name": names.API_VERSION.partition("/")[2],
        "served": True,
        "storage": True,
        "subresources": {"status": {}},
        "additionalPrinterColumns": [
            *columns,
            _column("Message", '.status.conditions[?(@.type=="Ready")].message', priority=1),
            _column("Age", ".metadata.creationTimestamp", "date"),
        ],
        "schema": {"openAPIV3Schema": schema},
    }
    return {
        "apiVersion": "apiextensions.k8s.io/v1",
        "kind": "CustomResourceDefinition",
        "metadata": {"name": f"{plural}.{names.GROUP}"},
        "spec": {
            "group": names.GROUP,
            "scope": "Namespaced",
            "names": {"kind": kind, "plural": plural, "singular": kind.lower(), "shortNames": [short_name]},
            "versions": [version],
        },
    }


def definitions() -> list[Json]:
    return [
        _definition(
            names.KIND,
            "pdf",
            "Turns an HTML document, or a book of parts, into one PDF in an object store.",
            schema_of(ConversionSpec),
            schema_of(ConversionStatus),
            [
                _column("Phase", ".status.phase"),
                _column("Reason", '.status.conditions[?(@.type=="Ready")].reason'),
                _column("Done", ".status.chunks.done", "integer"),
                _column("Chunks", ".status.chunks.total", "integer"),
                _column("Pages", ".status.result.pages", "integer"),
            ],
        ),
        _definition(
            names.SCHEDULE_KIND,
            "pdfsched",
            "Makes a PdfConversion at each tick of a cron schedule.",
            schema_of(ScheduleSpec),
            schema_of(ScheduleStatus),
            [
                _column("Schedule", ".spec.schedule"),
                _column("Time zone", ".spec.timeZone"),
                _column("Reason", '.status.conditions[?(@.type=="Ready")].reason'),
                _column("Last", ".status.lastScheduleTime", "date"),
                _column("Next", ".status.nextScheduleTime"),
            ],
        ),
    ]


def files() -> dict[str, str]:
    """The text of each generated file, by its path in the repository."""
    notice = "# Generated from the models by `python -m pagebinder_operator.crd`. Do not edit.\n"
    return {
        f"{folder}/{crd['metadata']['name']}.yaml": notice + yaml.safe_dump(crd, sort_keys=False, width=110)
        for crd in definitions()
        for folder in FOLDERS
    }


if __name__ == "__main__":
    if not Path("charts/pagebinder").is_dir():
        sys.exit("run this at the top of the repository")
    for name, content in files().items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(content, encoding="utf-8")
