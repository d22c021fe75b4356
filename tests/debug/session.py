"""Drives a real gdb, on subject.cu unless a test brings its own program."""

import atexit
import functools
import os
import re
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

HERE = Path(__file__).resolve().parent
HEDDLE, NVCC = os.environ["HEDDLE"], os.environ["NVCC"]
SCRIPT = Path(NVCC).parent.parent / "share/heddle-gdb.py"
SUBJECT = HERE / "subject.cu"
LINES = {
    found[1]: number
    for number, text in enumerate(SUBJECT.read_text().splitlines(), 1)
    if (found := re.search(r"// \[(\w+)\]$", text))
}
CHOSEN = "if threadIdx.x == 37 && blockIdx.x == 2"
RESULTS = "results 3068 9212\nobjects 27\n"
SEPARATOR = "@@@"


def at(name):
    return f"subject.cu:{LINES[name]}"


def run(command, text="", folder=None, **environment):
    """Returns the status, and all that the command printed."""
    result = subprocess.run(
        command,
        input=text,
        cwd=folder,
        env=os.environ | environment,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        timeout=600 if os.environ.get("SANITIZERS") else 120,
    )
    return result.returncode, result.stdout


@functools.cache
def subject():
    folder = tempfile.mkdtemp()
    atexit.register(shutil.rmtree, folder)
    program = f"{folder}/subject"
    subprocess.run([NVCC, "-g", "-G", SUBJECT, "-o", program], check=True)
    return program


class Case(unittest.TestCase):
    maxDiff = None

    def converse(self, *steps, program=None, has_script=False):
        """A step is a command for plain gdb, or a command and patterns that its answer must match.
        A pattern that starts with ! must not match."""
        steps = [(step,) if isinstance(step, str) else step for step in steps]
        command = ["gdb", "-nx", "-batch", *["-x", SCRIPT] * has_script]
        for step in steps:
            command += ["-ex", step[0], "-ex", f"echo {SEPARATOR}\\n"]
        _, output = run([*command, program or subject()])
        answers = output.split(SEPARATOR)
        self.assertEqual(len(answers), len(steps) + 1, output)
        self.assertNotRegex(output, "Python Exception|internal-error|Dwarf Error|Make breakpoint")
        for (said, *patterns), answer in zip(steps, answers, strict=False):
            for pattern in patterns:
                found = re.search(pattern.removeprefix("!"), answer, re.MULTILINE | re.DOTALL)
                if bool(found) == pattern.startswith("!"):
                    self.fail(f"`{said}` should give {pattern!r}, not:\n{answer}\nAll:\n{output}")


def stops(command, line, *patterns):
    return command, rf"^{LINES[line]}\t", *patterns


def shows(expression, value):
    return f"print {expression}", rf"= {re.escape(str(value))}$"


def main():
    status, output = (1, "")
    if shutil.which("gdb"):
        status, output = run(["gdb", "-nx", "-batch", "-ex", "run", "/bin/true"])
    if status or "exited normally" not in output:
        print(f"gdb is missing, or may not run programs here\n{output}")
        sys.exit(77)
    unittest.main()
