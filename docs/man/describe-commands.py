#!/usr/bin/env python3
"""Prints the manual page of tailor-cli, with the commands and options of its own --help.

Usage: describe-commands.py PROGRAM TEMPLATE VERSION
"""

import os
import re
import subprocess
import sys
from collections import Counter
from pathlib import Path
from typing import NamedTuple


class Option(NamedTuple):
    name: str
    placeholder: str
    text: str


class Command(NamedTuple):
    name: str
    operands: str
    summary: str
    options: list[Option]


def read_help(*arguments: str) -> str:
    environment = os.environ | {"LC_ALL": "C.UTF-8", "LANGUAGE": "C"}
    return subprocess.check_output([*arguments, "--help"], env=environment, encoding="utf-8")


def read_command(program: str, name: str, summary: str) -> Command:
    text = read_help(program, name)
    usage = re.search(rf"^  tailor-cli .*?\b{name}\b(.*)$", text, re.MULTILINE)
    options = re.findall(r"^  (?:-\w, )?(--[\w-]+)(?:=(\S+))? +(.+)$", text, re.MULTILINE)
    if usage is None or not options:
        sys.exit(f"The help of “{name}” is not in the expected form.")
    return Command(name, usage[1].strip(), summary, [Option(*option) for option in options])


def escape(text: str) -> str:
    text = text.replace("\\", r"\e").replace("--", r"\-\-")
    return r"\&" + re.sub(r"[^ -~]", lambda match: rf"\[u{ord(match[0]):04X}]", text)


def format_name(option: Option) -> str:
    return r"\fB" + option.name.replace("-", r"\-") + r"\fR"


def describe_options(options: list[Option]) -> list[str]:
    return [
        line
        for option in options
        for line in (".TP", rf"{format_name(option)} \fI{option.placeholder}\fR", escape(option.text))
    ]


def describe_command(command: Command, shared: list[Option], common: list[Option]) -> list[str]:
    names = [format_name(option) for option in command.options if option in shared]
    return [
        f'.SS "{command.name} {escape(command.operands)}"',
        escape(command.summary + "."),
        *([f"It takes these shared options: {', '.join(names)}."] if names else []),
        *describe_options([option for option in command.options if option not in shared + common]),
    ]


def main(program: str, template: str, version: str) -> None:
    listed = re.findall(r"^  (\w+) +(.+)$", read_help(program), re.MULTILINE)
    commands = [read_command(program, name, summary) for name, summary in listed]
    uses = Counter(option for command in commands for option in command.options)
    meanings = Counter(option.name for option in uses if uses[option] > 1)
    common = [option for option in uses if uses[option] == len(commands)]
    # A name is shared only where it has one meaning.
    shared = [option for option in uses if 1 < uses[option] < len(commands) and meanings[option.name] == 1]
    parts = {
        "VERSION": [version],
        "COMMANDS": [line for command in commands for line in describe_command(command, shared, common)],
        "COMMON_OPTIONS": describe_options(common),
        "SHARED_OPTIONS": describe_options(shared),
    }
    page = re.sub(r"@(\w+)@", lambda match: "\n".join(parts[match[1]]), Path(template).read_text("utf-8"))
    sys.stdout.write(page)


if __name__ == "__main__":
    main(*sys.argv[1:])
