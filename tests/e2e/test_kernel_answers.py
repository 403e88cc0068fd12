"""`kernel`: what its reports keep of the user's code, and what it blames."""

import json

import pytest
from machine import cue, device
from test_kernel import PLAIN, causes, check, write
from test_kernel_causes import only
from test_kernel_elsewhere import for_paste

SECRET = "__kernel void k(__global int *o) {\n  o[0] = 0x5EC2E7 * TOKEN + absent; /* HIDDEN_REMARK */\n}\n"
OPTIONS = ["-D", "TOKEN=hidden_token", "-D", "PHRASE=two hidden_words", "--options", "-DKEY=55443322 -Werror"]
SECRETS = ["0x5EC2E7", "HIDDEN_REMARK", "hidden_token", "hidden_words", "55443322", "absent"]


@pytest.mark.parametrize("driver", ["pocl", "oclgrind"])
def test_a_file_holds_the_users_code_only_on_request(machine, driver):
    machine.add(driver).env["HOME"] = str(machine.folder)
    source = machine.folder / write(machine, SECRET)
    for name in ("r.json", "r.md", "r.html", "r.txt"):
        shown = machine.run("kernel", source, *OPTIONS, "-o", name, status=1).stdout
        assert [secret for secret in SECRETS if secret in (machine.folder / name).read_text()] == []
    assert [secret for secret in SECRETS if secret not in shown] == [] and str(machine.folder) not in shown

    result = check(machine, SECRET, *OPTIONS, status=1)
    assert result["options"] == "-D TOKEN=... -D PHRASE=... -DKEY=... -Werror"
    assert [one["message"].split()[-1] for one in result["diagnostics"]] == ["'...'", "'...'"]
    whole = json.dumps(check(machine, SECRET, *OPTIONS, "--source", status=1))
    assert [secret for secret in SECRETS if secret not in whole] == []
    assert "hidden_plan" not in json.dumps(check(machine, "#error hidden_plan\n" + PLAIN, status=1))


def test_a_kernel_that_cannot_be_created_gets_the_drivers_words_and_no_talk_of_arrays(machine):
    refusal = cue("error", at="create-kernel", matching="plain", code=-48, say="error: no such instruction")
    machine.add_liar(device(faults=[refusal]))
    shown = machine.run("kernel", write(machine, PLAIN), status=1).stdout
    assert "no such instruction" in shown and "array" not in shown[:shown.index("Kernel")]


def test_atomics_need_an_extension_only_on_64_bits(machine):
    source = "__kernel void k(__global T *o) { atom_add(o, 1); }\n"
    result = check(machine.add("pocl"), source, "-D", "T=long", *for_paste(machine), status=1)
    assert "cl_khr_int64_base_atomics" in only(result, "extension")["message"]
    assert causes(check(machine, source, "-D", "T=int", *for_paste(machine))) == {}


def test_a_header_elsewhere_finds_one_beside_a_source_whose_folder_has_a_space(machine):
    write(machine, '#include "own.h"\n', "include/outer.h")
    write(machine, "#define ONE 1\n", "my kernels/own.h")
    source = '#include "outer.h"\n' + PLAIN.replace("1;", "ONE;")
    assert causes(check(machine.add("pocl"), source, "-I", "include", name="my kernels/k.cl")) == {}
