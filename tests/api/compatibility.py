"""Finding what a client written for one OpenAPI schema would trip over in another."""

LOWER_BOUNDS = ("minimum", "minLength", "minItems")
UPPER_BOUNDS = ("maximum", "maxLength", "maxItems")


def breaking_changes(old, new):
    old, new = _resolved(old["paths"], old), _resolved(new["paths"], new)
    for path, operations in old.items():
        for method, operation in operations.items():
            where = f"{method.upper()} {path}"
            if successor := new.get(path, {}).get(method):
                yield from _in_operation(where, operation, successor)
            else:
                yield f"{where}: removed"


def _in_operation(where, old, new):
    yield from _in_schema(f"{where} parameters", _parameters(old), _parameters(new), sent=True)
    yield from _in_content(f"{where} body", old.get("requestBody", {}), new.get("requestBody", {}), sent=True)
    for status, response in old["responses"].items():
        if status in new["responses"]:
            yield from _in_content(f"{where} {status}", response, new["responses"][status], sent=False)
        else:
            yield f"{where} {status}: removed"


def _parameters(operation):
    parameters = operation.get("parameters", [])
    return {
        "properties": {parameter["name"]: parameter["schema"] for parameter in parameters},
        "required": [parameter["name"] for parameter in parameters if parameter.get("required")],
    }


def _in_content(where, old, new, sent):
    if sent and new.get("required") and not old.get("required"):
        yield f"{where}: now required"
    for media_type, content in old.get("content", {}).items():
        if successor := new.get("content", {}).get(media_type):
            yield from _in_schema(where, content["schema"], successor["schema"], sent)
        else:
            yield f"{where} {media_type}: removed"


def _in_schema(where, old, new, sent):
    """What a client sends may only be accepted more widely; what it gets, only promised more firmly."""
    narrow, wide = (old, new) if sent else (new, old)
    for keyword in ("type", "format", "oneOf", "anyOf"):
        if keyword in wide and narrow.get(keyword) != wide[keyword]:
            yield f"{where}: {keyword} changed"
    if narrow.get("nullable") and not wide.get("nullable"):
        yield f"{where}: {'no longer' if sent else 'now'} nullable"
    for name in set(wide.get("required", [])) - set(narrow.get("required", [])):
        yield f"{where}.{name}: {'now required' if sent else 'no longer promised'}"
    if sent:
        yield from _tightened(where, old, new)
    for name, field in old.get("properties", {}).items():
        if name in new.get("properties", {}):
            yield from _in_schema(f"{where}.{name}", field, new["properties"][name], sent)
        else:
            yield f"{where}.{name}: removed"
    if "items" in old:
        yield from _in_schema(f"{where}[]", old["items"], new.get("items", {}), sent)


def _tightened(where, old, new):
    if "enum" in new and ("enum" not in old or set(old["enum"]) - set(new["enum"])):
        yield f"{where}: fewer values allowed"
    for bound in (*LOWER_BOUNDS, *UPPER_BOUNDS):
        looser = min if bound in LOWER_BOUNDS else max
        if bound in new and (bound not in old or looser(old[bound], new[bound]) != new[bound]):
            yield f"{where}: {bound} tightened"


def _resolved(part, document):
    """`part` with its references written out."""
    if isinstance(part, list):
        return [_resolved(inner, document) for inner in part]
    if not isinstance(part, dict):
        return part
    if "$ref" in part:
        return _resolved(document["components"]["schemas"][part["$ref"].rpartition("/")[2]], document)
    resolved = {key: _resolved(inner, document) for key, inner in part.items()}
    for base in resolved.pop("allOf", []):
        resolved = base | resolved
    return resolved
