"""The OpenAPI document, from the same models and the same table of errors that the API works with."""

from functools import cache
from importlib.metadata import version

from pydantic.json_schema import models_json_schema

from pagebinder.contract.spec import ConversionSpec
from pagebinder_operator.resources.base import Json
from pagebinder_operator.resources.conversion import OWN_RECORDS, ConversionStatus
from pagebinder_operator.web.problems import REASONS_BY_CODE
from pagebinder_operator.web.serving import PROBLEM_TYPE

_TEXT = {"type": "string"}
_NAMESPACE = {
    "name": "namespace",
    "in": "query",
    "schema": _TEXT,
    "description": "Default: the one in the job's id, else the service account's own, else `default`.",
}
_ID = {"name": "id", "in": "path", "required": True, "schema": _TEXT}
_PDF = {
    "description": "The PDF. One that ends short of its Content-Length is damaged.",
    "headers": {
        "Repr-Digest": {"description": "Its SHA-256, as in RFC 9530.", "schema": _TEXT},
        "Pagebinder-Pages": {"description": "Its number of pages.", "schema": {"type": "integer"}},
        "Pagebinder-Warnings": {
            "description": "How many warnings there were.",
            "schema": {"type": "integer"},
        },
    },
    "content": {
        f"application/{kind}": {"schema": {"type": "string", "format": "binary"}} for kind in ("pdf", "zip")
    },
}


def _content(schema: str, media_type: str = "application/json") -> Json:
    return {"content": {media_type: {"schema": {"$ref": f"#/components/schemas/{schema}"}}}}


def _operation(name: str, summary: str, code: int, answer: Json, *, takes_spec: bool = False) -> Json:
    errors = {
        str(code): {"description": ", ".join(reasons)} | _content("Problem", PROBLEM_TYPE)
        for code, reasons in REASONS_BY_CODE.items()
    }
    body = {"requestBody": {"required": True} | _content("ConversionSpec")} if takes_spec else {}
    return {
        "operationId": name,
        "summary": summary,
        "parameters": [_NAMESPACE] if takes_spec else [_ID, _NAMESPACE],
        "responses": {str(code): answer} | errors,
    } | body


def _open(name: str, summary: str) -> Json:
    answer = {"description": summary, "content": {"application/json": {"schema": {"type": "object"}}}}
    return {"get": {"operationId": name, "summary": summary, "security": [], "responses": {"200": answer}}}


def _schemas() -> Json:
    _, models = models_json_schema(
        [(ConversionSpec, "validation"), (ConversionStatus, "validation")],
        ref_template="#/components/schemas/{model}",
    )
    schemas: Json = models["$defs"]
    status = schemas.pop("ConversionStatus")["properties"]
    del schemas["Source"]["properties"]["upload"]
    for internal in ("Upload", "Run", "Published", "Notification"):
        del schemas[internal]
    shown = {name: field for name, field in status.items() if name not in OWN_RECORDS}
    reasons = [reason.value for reasons in REASONS_BY_CODE.values() for reason in reasons]
    return schemas | {
        "Job": {
            "type": "object",
            "required": ["id", "namespace", "phase"],
            "properties": {"id": _TEXT, "namespace": _TEXT} | shown,
        },
        "Problem": {
            "type": "object",
            "required": ["status", "reason", "detail"],
            "properties": {
                "type": _TEXT,
                "title": _TEXT,
                "status": {"type": "integer"},
                "reason": {"type": "string", "enum": reasons},
                "detail": _TEXT,
            },
        },
    }


@cache
def document() -> Json:
    job = {"description": "The job."} | _content("Job")
    return {
        "openapi": "3.1.0",
        "info": {"title": "pagebinder", "version": version("pagebinder")},
        "security": [{"kubernetes": []}],
        "paths": {
            "/convert": {"post": _operation("convert", "Convert, and wait", 200, _PDF, takes_spec=True)},
            "/jobs": {"post": _operation("startJob", "Start a conversion", 202, job, takes_spec=True)},
            "/jobs/{id}": {
                "get": _operation("getJob", "How a job stands", 200, job),
                "delete": _operation("deleteJob", "Cancel or remove a job", 204, {"description": "Deleted."}),
            },
            "/jobs/{id}/result": {"get": _operation("getResult", "A job's PDF", 200, _PDF)},
            "/health": _open("getHealth", "Whether the API is up"),
            "/version": _open("getVersion", "Its version"),
            "/openapi.json": _open("getOpenApi", "This document"),
        },
        "components": {
            "securitySchemes": {
                "kubernetes": {"type": "http", "scheme": "bearer", "description": "A Kubernetes token."}
            },
            "schemas": _schemas(),
        },
    }
