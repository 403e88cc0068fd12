"""The installed files, from outside the checkout."""

import subprocess

import pytest
from machine import BUILD


@pytest.fixture
def prefix(tmp_path):
    folder = tmp_path / "prefix"
    subprocess.run(["cmake", "--install", BUILD, "--prefix", folder], check=True, capture_output=True)
    return folder


def test_the_installed_executable_audits_and_has_its_manual(machine, prefix):
    command = [prefix / "bin/clprobe", "--probe", "smoke"]
    done = subprocess.run(command, env=machine.add("oclgrind").env, cwd="/", capture_output=True, text=True, check=True)
    assert "works" in done.stdout
    assert (prefix / "share/clprobe/report.schema.json").exists()
    assert r"\-\-memory\-budget" in (prefix / "share/man/man1/clprobe.1").read_text()


# Each prints what its shell offers for the line in $2, given the prefix in $1.
BASH = """source "$1/share/bash-completion/completions/clprobe"
COMP_WORDS=($2); COMP_CWORD=$((${#COMP_WORDS[@]} - 1)); _clprobe; echo "${COMPREPLY[@]}" """
FISH = """source $argv[1]/share/fish/vendor_completions.d/clprobe.fish; complete -C $argv[2] | cut -f 1"""
# zsh completes only in a terminal. Its compadd is wrapped, to print the matches.
ZSH = r"""zmodload zsh/zpty; zpty shell zsh -f -i
zpty -w shell "fpath=($1/share/zsh/site-functions \$fpath); autoload compinit; compinit -u -D"
zpty -w shell 'compadd() { local -a hits; (($@[(I)-[ODA]])) || { builtin compadd -O hits "$@"; print -rl "" HIT:$^hits }; builtin compadd "$@" }'
zpty -w shell 'finish() { zle complete-word; exit }; zle -N finish; bindkey "^T" finish'
zpty -w -n shell "$2"$'\C-T'
while zpty -r shell line; do screen+=$line; done
print -r -- $screen | sed -n 's/^HIT://p' | sort -u"""
SHELLS = {"bash": ["bash", "-c", BASH, "bash"], "zsh": ["zsh", "-fc", ZSH, "zsh"], "fish": ["fish", "-N", "-c", FISH]}


@pytest.mark.parametrize("shell", SHELLS)
def test_completions(prefix, shell):
    def offers(line):
        done = subprocess.run([*SHELLS[shell], prefix, f"clprobe {line}"], capture_output=True, text=True, check=True, timeout=120)
        return sorted(done.stdout.split())

    assert offers("ch") == ["check"]
    assert offers("check --base") == ["--baseline"]
    assert offers("check --fail-on w") == ["warning"]
    assert offers("--probe local-") == ["local-memory", "local-static"]
    assert offers("bench --probe vec") == ["vector-widths"]
    assert offers("show --format ht") == ["html"]
    assert offers("explain huge-c") == ["huge-constant-buffer"]
