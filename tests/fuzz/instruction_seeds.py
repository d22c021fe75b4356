"""Usage: instruction_seeds.py LIST_FORMS

Writes a module for a few forms of each instruction, and for each program, of tests/instructions.
"""

import itertools
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parent.parent / "instructions"))

import kernel
from cases import all_cases
from forms import read_forms

FORMS_OF_EACH = 2

cases = all_cases(read_forms(sys.argv[1]))
numbers = itertools.count()
for _, group in itertools.groupby(cases, lambda case: case.name.split(".")[0]):
    alike = list(group)
    for case in alike[:: len(alike) // FORMS_OF_EACH + 1]:
        Path(f"instruction-{next(numbers)}.ptx").write_text(kernel.build([case])[0])
