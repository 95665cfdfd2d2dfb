"""The OpenAPI description as a page that works offline."""

from collections.abc import Mapping
from html import escape
from typing import Any

from polyseme.formats import page


def reference_page(api: Mapping[str, Any]) -> str:
    parts = [
        page.opening(
            "Polyseme's API", "td, th { padding: .2rem .8rem .2rem 0; text-align: left; }"
        ),
        f"<p>{escape(api['info']['description'])} Programs can read "
        '<a href="openapi.json">openapi.json</a>.</p>',
    ]
    for path, operations in api["paths"].items():
        for verb, operation in operations.items():
            fields = {p["name"]: p["schema"] for p in operation.get("parameters", [])}
            if body := operation.get("requestBody"):
                name = body["content"]["application/json"]["schema"]["$ref"].rpartition("/")[2]
                fields |= api["components"]["schemas"][name]["properties"]
            rows = [["field", "type", "default", ""]] + [
                [name, _type(schema), str(schema.get("default", "")), schema.get("description", "")]
                for name, schema in fields.items()
            ]
            parts.append(f"<h2>{verb.upper()} {path}</h2><p>{escape(operation['description'])}</p>")
            parts.append(page.table([[escape(cell) for cell in row] for row in rows]))
    return "\n".join([*parts, "</html>\n"])


def _type(schema: Mapping[str, Any]) -> str:
    if "anyOf" in schema:
        return " or ".join(map(_type, schema["anyOf"]))
    return ", ".join(schema.get("enum") or [schema["type"]])
