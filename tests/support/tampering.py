import copy


def _changed(value):
    if value is None or isinstance(value, bool):
        return not value
    if isinstance(value, int):
        return value + 1
    if isinstance(value, str):
        return value[:-1] + ("1" if value.endswith("0") else "0")
    return [1] if isinstance(value, list) else {"x": 1}


def _leaves(value, path=()):
    if not (isinstance(value, dict | list) and value):
        yield path
        return
    for key in value if isinstance(value, dict) else range(len(value)):
        yield from _leaves(value[key], (*path, key))


def with_each_field_changed(document):
    """Yields each field's path, and a copy of the JSON document in which it alone differs."""
    for path in _leaves(document):
        changed = parent = copy.deepcopy(document)
        for key in path[:-1]:
            parent = parent[key]
        parent[path[-1]] = _changed(parent[path[-1]])
        yield path, changed
