"""Writes recordings by the documented layout, so that a test can choose what a device gave."""

import ctypes
import json
import struct
import zipfile
from dataclasses import dataclass, field


class Hash(ctypes.Structure):
    _fields_ = [("low", ctypes.c_uint64), ("high", ctypes.c_uint64)]


XXH3 = ctypes.CDLL("libxxhash.so.0").XXH3_128bits
XXH3.argtypes = [ctypes.c_char_p, ctypes.c_size_t]
XXH3.restype = Hash

ACME = {
    "platform": {"CL_PLATFORM_NAME": "Acme", "CL_PLATFORM_VENDOR": "Acme Corporation"},
    "properties": {"CL_DEVICE_NAME": "Anvil", "CL_DRIVER_VERSION": "2.5.1", "CL_DEVICE_TYPE": 4},
}


def packed(code, values):
    values = list(values)
    return struct.pack(f"{len(values)}{code}", *values)


def ints(values):
    return packed("i", values)


def floats(values):
    return packed("f", values)


@dataclass
class Memory:
    """An argument that is a buffer or an image. Without `after`, the launch left it as it was."""

    before: bytes
    after: bytes = None
    access: int = 1
    image: dict = None


def output(after):
    return Memory(bytes(len(after)), after)


@dataclass
class Launch:
    """An argument is a Memory, the bytes of a value, or the members of one in recording.json."""

    source: str
    arguments: list
    items: int = 16
    group: int = 16
    kernel: str = "k"
    options: str = ""
    finished: bool = True
    more: dict = field(default_factory=dict)


def write_recording(path, *launches, device=ACME, **more):
    files = {}

    def add(content, folder, suffix):
        digest = XXH3(content, len(content))
        name = f"{digest.high:016x}{digest.low:016x}.{suffix}"
        files[f"{folder}/{name}"] = content
        return name

    recording = {"version": 1, "devices": [device], "programs": [], "launches": [], "unsaved": [], **more}
    for launch in launches:
        arguments, memory = [], []
        for argument in launch.arguments:
            if isinstance(argument, Memory):
                size = len(argument.before)
                after = add(argument.after or argument.before, "data", "bin") if launch.finished else ""
                arguments.append({"kind": "memory", "memory": len(memory), "size": size})
                memory.append({"size": size, "access": argument.access, "image": argument.image,
                               "before": add(argument.before, "data", "bin"), "after": after})
            else:
                arguments.append(argument if isinstance(argument, dict) else {"kind": "value", "value": list(argument)})
        recording["launches"].append({
            "kernel": launch.kernel, "program": len(recording["programs"]), "global": [launch.items],
            "local": [launch.group] if launch.group else [], "arguments": arguments, "memory": memory,
            "finished": launch.finished, **launch.more,
        })
        source = add(launch.source.encode(), "sources", "cl")
        recording["programs"].append({"units": [{"content": source, "options": launch.options}]})
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("recording.json", json.dumps(recording))
        for name, content in files.items():
            archive.writestr(name, content)
