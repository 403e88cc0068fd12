"""Reading a recording: as it was written, as people pack it again, and as a stranger might forge it."""

import json
import struct
import warnings
import zipfile

import pytest
from machine import ROOT
from recordings import Zip

FIXTURE = ROOT / "tests/fixtures/recordings/version-1.zip"
FILES = Zip(FIXTURE).files
[SOURCE] = [name for name in FILES if name.startswith("sources/")]
DATA = "data/" + Zip(FIXTURE).launches[0]["memory"][0]["before"]


def pack(machine, files, method=zipfile.ZIP_DEFLATED):
    path = machine.folder / "run.zip"
    with zipfile.ZipFile(path, "w", method) as archive, warnings.catch_warnings():
        warnings.simplefilter("ignore")  # of a name that is there twice
        for name, data in files.items() if isinstance(files, dict) else files:
            archive.writestr(name, data)
    return path


def verdicts(machine, file, **more):
    done = machine.add("pocl").run("replay", file, "--trusted", "--json", status=None, **more)
    assert done.returncode in (0, 4), done.stderr
    return [(kernel["name"], kernel["verdict"]) for kernel in json.loads(done.stdout)["replay"]["kernels"]]


def refusal(machine, file):
    said = machine.run("replay", file, "--trusted", status=2).stderr
    assert f"cannot read {file}: " in said and len(said.splitlines()) == 1
    return said


def test_version_1_as_it_was_written_and_as_it_is_packed_again(machine):
    assert verdicts(machine, FIXTURE) == [("add", "agrees")]
    with FIXTURE.open("rb") as stream:
        assert verdicts(machine, "-", stdin=stream) == [("add", "agrees")]

    on_a_mac = {"run/": "", "run/data/": "", "run/.DS_Store": "x", "__MACOSX/run/._recording.json": "x"}
    on_a_mac.update({f"run/{name}": data for name, data in reversed(FILES.items())})
    assert verdicts(machine, pack(machine, on_a_mac)) == [("add", "agrees")]

    on_windows = {f"my run\\{name}".replace("/", "\\"): data for name, data in FILES.items()}
    indented = json.dumps(json.loads(FILES["recording.json"]), indent=2).replace("\n", "\r\n")
    on_windows["my run\\recording.json"] = indented.encode("utf-8-sig")
    on_windows["../outside"] = "x"
    assert verdicts(machine, pack(machine, on_windows, zipfile.ZIP_STORED)) == [("add", "agrees")]


def test_sizes_and_offsets_of_64_bits(machine, monkeypatch):
    monkeypatch.setattr(zipfile, "ZIP64_LIMIT", 10)  # so all is written as it is from 4 GiB up
    path = pack(machine, FILES)
    assert path.read_bytes().count(b"\xff" * 8) >= len(FILES)
    assert verdicts(machine, path) == [("add", "agrees")]


def test_a_file_that_is_cut_damaged_or_something_else(machine):
    whole = pack(machine, FILES, zipfile.ZIP_STORED).read_bytes()
    at = whole.index(FILES[DATA])
    locked = bytearray(whole)
    locked[whole.index(b"PK\1\2") + 8] |= 1
    for content, cause in [
        (b"", "it is not a zip"),
        (FILES["recording.json"], "it is not a zip"),
        (whole[:len(whole) // 2], "it is cut or damaged"),
        (whole[:-30], "it is cut or damaged"),
        (whole[:at] + b"\xff" + whole[at + 1:], f"it is damaged, in {DATA}"),
        (whole.replace(b"PK\1\2", b"PK\1\3"), "damaged"),
        (locked, "it is encrypted"),
    ]:
        (machine.folder / "bad.zip").write_bytes(content)
        assert cause in refusal(machine, "bad.zip")
    assert "it is a folder" in refusal(machine, "vendors")
    assert "No such file" in refusal(machine, "absent.zip")
    assert "another method than deflate" in refusal(machine, pack(machine, FILES, zipfile.ZIP_BZIP2))


@pytest.mark.parametrize("files, cause", [
    ({"inner.zip": FIXTURE.read_bytes()}, "it has no recording.json"),
    ({**FILES, "old/recording.json": "{}"}, "it has recording.json in 2 folders"),
    ([*FILES.items(), (DATA, "")], f"it has {DATA} twice"),
    ({name: data for name, data in FILES.items() if name != DATA}, f"it has no {DATA}"),
    ({**FILES, DATA: bytes(1 << 20)}, "has 1 MiB, not 64 B"),
    ({**FILES, SOURCE: FILES[SOURCE].replace(b"3 *", b"4 *")}, "has changed since it was recorded"),
    ({**FILES, "recording.json": "{"}, "recording.json is not JSON"),
    ({**FILES, "recording.json": "[]"}, "has no version"),
    ({**FILES, "recording.json": "[" * 100000}, "nested too deeply"),
    ({**FILES, "recording.json": "[" + "{}," * 2000000 + "0]"}, "more than 2,000,000 objects"),
], ids=lambda value: value[:20] if isinstance(value, str) else "")
def test_wrong_files_in_the_zip(machine, files, cause):
    assert cause in refusal(machine, pack(machine, files))


def claim_size(path, name, size):
    """Changes what the zip's list of files says that one of them unpacks to."""
    data = bytearray(path.read_bytes())
    struct.pack_into("<I", data, data.rindex(name.encode()) - 22, size)
    path.write_bytes(data)
    return path


def test_sizes_are_refused_before_anything_is_unpacked(machine):
    for name in ["recording.json", SOURCE]:
        assert f"{name} is larger than 64 MiB" in refusal(machine, claim_size(pack(machine, FILES), name, 1 << 30))

    bomb = claim_size(pack(machine, {**FILES, DATA: FILES[DATA] + bytes(1 << 20)}), DATA, 64)
    assert f"it is damaged, in {DATA}" in refusal(machine, bomb)

    size = 0xF000_0000
    description = json.loads(FILES["recording.json"])
    first = description["launches"][0]
    names = [f"{number:032x}.bin" for number in range(20)]
    description["launches"] = [
        {**first, "memory": [{**first["memory"][0], "size": size, "before": name, "after": name}]} for name in names]
    path = pack(machine, {**FILES, "recording.json": json.dumps(description), **{f"data/{name}": "" for name in names}})
    for name in names:
        claim_size(path, f"data/{name}", size)
    assert "unpacked, it is larger than 64 GiB" in refusal(machine, path)


IMAGE = {"type": 0x10F1, "channel_order": 0x10B5, "channel_type": 0x10DA, "width": 4, "height": 4}


@pytest.mark.parametrize("place, value, cause", [
    ("version", 2, "it has version 2, and this clprobe reads up to 1"),
    ("devices", [], "its device is not there"),
    ("programs/0/units", [], "has no unit"),
    ("programs/0/units/0/content", "../../etc/passwd", "is not 32 hexadecimal digits and .cl"),
    ("launches/0/program", 1, "its program is not there"),
    ("launches/0/kernel", "a\x1b[2Jb", "its kernel's name"),
    ("launches/0/global", [1, 1, 1, 1], "1, 2 or 3 dimensions"),
    ("launches/0/global", [1 << 60], "more than 2^48"),
    ("launches/0/global", [-1], "at /launches/0/global/0 in recording.json, expected a whole number"),
    ("launches/0/local", [0], "no work-items"),
    ("launches/0/offset", [0, 0], "differ in their dimensions"),
    ("launches/0/arguments", [{"kind": "null"}] * 5000, "more than 4,096 arguments"),
    ("launches/0/arguments/0/kind", "pipe", "one of the documented names"),
    ("launches/0/arguments/0/kind", "sampler", "a sampler of unknown modes"),
    ("launches/0/arguments/0/memory", 1, "names memory that is not there"),
    ("launches/0/arguments/0/offset", 2**64 - 1, "does not lie within its memory"),
    ("launches/0/arguments/2/value", [], "its argument 2 has no value"),
    ("launches/0/memory/0/before", "0" * 32 + "/../x.bin", "is not 32 hexadecimal digits and .bin"),
    ("launches/0/memory/0/after", "", "has no contents after a launch that finished"),
    ("launches/0/memory/0/size", 128, "is given two sizes"),
    ("launches/0/memory/0/image", {**IMAGE, "height": 5}, "pixels do not make up its size"),
    ("launches/0/memory/0/image", {**IMAGE, "height": 2**62 + 4}, "pixels do not make up its size"),
], ids=lambda value: value[:20] if isinstance(value, str) else "")
def test_an_unsound_description(machine, place, value, cause):
    description = owner = json.loads(FILES["recording.json"])
    *path, last = [int(step) if step.isdigit() else step for step in place.split("/")]
    for step in path:
        owner = owner[step]
    owner[last] = value
    assert cause in refusal(machine, pack(machine, {**FILES, "recording.json": json.dumps(description)}))
