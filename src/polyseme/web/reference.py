"""The OpenAPI description as a page that works offline."""

import json
from collections.abc import Mapping
from html import escape
from pathlib import Path
from typing import Any
from urllib.parse import urlencode

from polyseme.formats import jsonl

EXAMPLES = Path(__file__).with_name("examples.json")  # A request and its reply, for each route.
_OPENING = """<!doctype html>
<html lang="en"><meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Polyseme's API</title>
<link rel="icon" href="data:,">
<link rel="stylesheet" href="base.css">
<style>body { max-width: 52rem; } h3 { margin-top: 1rem; font-size: .9rem; }
nav { display: flex; flex-wrap: wrap; gap: .3rem 1rem; } dt { color: inherit; }</style>
<header><h1>Polyseme's API</h1><a href="./">Back to the page</a></header>"""


def reference_page(api: Mapping[str, Any]) -> str:
    examples = json.loads(EXAMPLES.read_bytes())
    parts = [
        _OPENING,
        f"<p>{escape(api['info']['description'])} A refusal has a status of 400 or more, and its "
        "cause in <code>detail</code>. The examples' lists are cut short. Programs can read "
        '<a href="openapi.json">openapi.json</a>.</p>',
        "<nav>",
        *(f'<a href="#{path}">{path}</a>' for path in api["paths"]),
        "</nav>",
    ]
    for path, operations in api["paths"].items():
        for verb, operation in operations.items():
            parts += [
                f'<section class="card" id="{path}"><h2>{verb.upper()} {path}</h2>',
                f"<p>{escape(operation['description'])}</p>",
                _fields(operation, api["components"]["schemas"]),
                _example(verb, path, **examples[path]),
                "</section>",
            ]
    return "\n".join([*parts, "</html>\n"])


def _fields(operation: Mapping[str, Any], schemas: Mapping[str, Any]) -> str:
    parameters = operation.get("parameters", [])
    fields = {each["name"]: each["schema"] for each in parameters}
    required = [each["name"] for each in parameters if each["required"]]
    if body := operation.get("requestBody"):
        record = schemas[body["content"]["application/json"]["schema"]["$ref"].rpartition("/")[2]]
        fields, required = record["properties"], record["required"]
    rows = []
    for name, schema in fields.items():
        about = _type(schema) + ("; required" if name in required else "")
        if "default" in schema:
            about += f"; by default {jsonl.dumps(schema['default'])}"
        rows.append(
            f"<dt><code>{name}</code></dt>"
            f"<dd>{escape(schema.get('description', ''))}<small>{escape(about)}</small></dd>"
        )
    return f"<dl>{''.join(rows)}</dl>"


def _type(schema: Mapping[str, Any]) -> str:
    if "anyOf" in schema:
        return " or ".join(map(_type, schema["anyOf"]))
    return ", ".join(schema.get("enum") or [schema["type"]])


def _example(verb: str, path: str, request: Mapping[str, Any], reply: object) -> str:
    if verb == "post":
        sent = f"POST {path}\nContent-Type: application/json\n\n{jsonl.dumps(request)}"
    else:
        sent = f"GET {path}?{urlencode(request)}".removesuffix("?")
    return (
        f"<h3>Example request</h3><pre>{escape(sent)}</pre>"
        f"<h3>Example reply</h3><pre>{escape(jsonl.dumps(reply, indent=2))}</pre>"
    )
