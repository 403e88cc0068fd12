"""Makes recordings of tests/watch/recorded.c, and reads them as anyone's script would."""

import json
import struct
import subprocess
import zipfile

import pytest
from machine import ROOT


@pytest.fixture(scope="session")
def recorded(tmp_path_factory):
    program = tmp_path_factory.mktemp("recorded") / "recorded"
    subprocess.run(["cc", ROOT / "tests/watch/recorded.c", "-o", program, "-l:libOpenCL.so.1", "-lpthread"], check=True)
    return program


class Zip:
    def __init__(self, path):
        with zipfile.ZipFile(path) as archive:
            self.files = {name: archive.read(name) for name in archive.namelist()}
        self.json = json.loads(self.files["recording.json"])
        self.launches = self.json["launches"]
        self.unsaved = {each["kernel"]: each["reason"] for each in self.json["unsaved"]}

    def of(self, kernel):
        return [launch for launch in self.launches if launch["kernel"] == kernel]

    def data(self, memory, when):
        data = self.files[f"data/{memory[when]}"]
        assert len(data) == memory["size"]
        return data

    def words(self, launch, index, when):
        """The 32-bit words of an argument, "before" or "after"."""
        argument = launch["arguments"][index]
        data = self.data(launch["memory"][argument["memory"]], when)
        return list(struct.unpack_from(f"{argument['size'] // 4}I", data, argument["offset"]))

    def units(self, launch):
        """The content and the options of each."""
        units = self.json["programs"][launch["program"]]["units"]
        return [(self.files[f"sources/{unit['content']}"], unit["options"]) for unit in units]
