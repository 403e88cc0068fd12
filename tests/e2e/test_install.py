"""The installed files, from outside the checkout."""

import subprocess

from machine import BUILD


def test_the_installed_executable_audits_and_has_its_manual(machine):
    prefix = machine.folder / "prefix"
    subprocess.run(["cmake", "--install", BUILD, "--prefix", prefix], check=True, capture_output=True)
    command = [prefix / "bin/clprobe", "--probe", "smoke"]
    done = subprocess.run(command, env=machine.add("oclgrind").env, cwd="/", capture_output=True, text=True, check=True)
    assert "works" in done.stdout
    assert (prefix / "share/clprobe/report.schema.json").exists()
    assert r"\-\-memory\-budget" in (prefix / "share/man/man1/clprobe.1").read_text()

    def completions(*words):
        script = 'source "$0"; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1)); _clprobe; echo "${COMPREPLY[@]}"'
        file = prefix / "share/bash-completion/completions/clprobe"
        return subprocess.check_output(["bash", "-c", script, file, "clprobe", *words], text=True).split()

    assert completions("ch") == ["check"]
    assert completions("check", "--base") == ["--baseline"]
    assert completions("--probe", "local-") == ["local-memory", "local-static"]
