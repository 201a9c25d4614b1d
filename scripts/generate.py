"""Writes what the client and the command know of the API: python -m scripts.generate [--check]

They import none of the server's libraries, so that they start quickly.
"""

import json
import re
import subprocess
import sys
import tempfile
from pathlib import Path

from datamodel_code_generator import DataModelType, InputFileType, PythonVersion, generate

from app.engine.planning.conditions import Conditions
from app.server import create_app
from app.settings import Settings

APP = Path(__file__).parents[1] / "app"
HEADER = '"""{} /docs on a server explains each field."""\n\n# Written by scripts/generate.py.'
# Each request whose fields are keyword arguments, and the field that is positional.
REQUESTS = {"NewTournament": "players", "NewContest": "name", "Terms": None}
BASES = {"Row": "Standing", "IssuedKey": "Key", "CostRegret": "Regret", "NewContest": "Terms"}
BASES |= {"ImportedNetwork": "ImportedGame", "ImportedCosts": "ImportedGame"}
ANY_OBJECT = {"type": "object", "additionalProperties": True}
SHAPE = {"$ref", "type", "anyOf", "enum", "items", "additionalProperties"}


def openapi_document():
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        return create_app(Settings(data_dir=folder, database_url=None, workers=0)).openapi()


def shape(schema, in_request):
    """Without its limits and descriptions. In a request, a definition is any mapping."""
    if isinstance(schema, list):
        return [shape(each, in_request) for each in schema]
    if not isinstance(schema, dict):
        return schema
    if "const" in schema and schema["const"] is None:
        return {"type": "null"}
    if in_request and ("$ref" in schema or "discriminator" in schema):
        return ANY_OBJECT
    if in_request and schema.get("format") == "date-time":
        return {"anyOf": [{"customTypePath": "datetime.datetime"}, {"type": "string"}]}
    schema = {key.replace("oneOf", "anyOf"): part for key, part in schema.items()}
    return {key: shape(part, in_request) for key, part in schema.items() if key in SHAPE}


def record(properties, left_out, in_request=False):
    fields = {
        name: shape(each, in_request) for name, each in properties.items() if name != left_out
    }
    return {"type": "object", "properties": fields, "required": [] if in_request else list(fields)}


def answers(document):
    """All that an answer can hold. The client follows pages and raises problems by itself."""
    schemas, found = document["components"]["schemas"], {}
    waiting = [route["responses"] for path in document["paths"].values() for route in path.values()]
    while waiting:
        for name in re.findall(r'schemas/([^"]+)"', json.dumps(waiting.pop())):
            if name not in found and name not in (*REQUESTS, "Problem"):
                found[name] = record(schemas[name]["properties"], "next")
                waiting.append(found[name])
    return {name: found[name] for name in sorted(found) if not name.startswith("Page_")}


def requests(document):
    schemas = document["components"]["schemas"]
    options = document["paths"]["/v1/imports/csv"]["post"]["parameters"]
    found = {
        name: record(schemas[name]["properties"], first, True) for name, first in REQUESTS.items()
    }
    return found | {"CsvOptions": record({o["name"]: o["schema"] for o in options}, None, True)}


def with_bases(schemas):
    """One that has all the fields of another extends it."""
    extended = dict(schemas)
    for name, base in BASES.items():
        if name in schemas:
            inherited = schemas[base]["properties"]
            own = {k: v for k, v in schemas[name]["properties"].items() if inherited.get(k) != v}
            rest = schemas[name] | {"properties": own}
            rest["required"] = [field for field in rest["required"] if field in own]
            extended[name] = {"allOf": [{"$ref": f"#/components/schemas/{base}"}, rest]}
    return extended


def typed_dicts(about, schemas, **options):
    code = generate(
        json.dumps({"openapi": "3.1.0", "components": {"schemas": with_bases(schemas)}}),
        input_file_type=InputFileType.OpenAPI,
        output_model_type=DataModelType.TypingTypedDict,
        target_python_version=PythonVersion.PY_311,
        custom_file_header=HEADER.format(about),
        enum_field_as_literal="all",
        disable_future_imports=True,
        formatters=[],
        **options,
    )
    for command in (["check", "--fix", "--select", "I", "-q"], ["format"]):
        ruff = [sys.executable, "-m", "ruff", *command, "-"]
        code = subprocess.check_output(ruff, input=code, encoding="utf-8")
    return code


def files():
    document = openapi_document()
    return {
        "client/answers.py": typed_dicts("The API's answers.", answers(document)),
        "client/requests.py": typed_dicts(
            "The fields that requests may have.",
            requests(document),
            use_generic_container_types=True,
        ),
        "cli/conditions.json": json.dumps(Conditions.described(), indent=2) + "\n",
    }


if __name__ == "__main__":
    for name, text in files().items():
        if "--check" not in sys.argv:
            (APP / name).write_text(text, encoding="utf-8", newline="\n")
        elif (APP / name).read_text(encoding="utf-8") != text:
            sys.exit(f"app/{name} is out of date: run python -m scripts.generate")
