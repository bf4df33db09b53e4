"""Apply patches with the `jsonpatch` package, which knows every operation but `append`."""

from copy import deepcopy

import jsonpatch
from jsonpointer import resolve_pointer


def frames_of(patches):
    holder, frames = (
        {},
        [],
    )  # so the root is added and replaced like any other value
    for patch in deepcopy(patches):
        for operation in patch:
            operation["path"] = "/root" + operation["path"]
            if operation["op"] == "append":
                before = resolve_pointer(holder, operation["path"])
                operation |= {"op": "replace", "value": before + operation["value"]}
            jsonpatch.apply_patch(holder, [operation], in_place=True)
        frames.append(deepcopy(holder["root"]))
    return frames
