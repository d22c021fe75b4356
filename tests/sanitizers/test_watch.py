"""A report fails its test, however well the test hides it."""

import unittest
from pathlib import Path

from harness import Case

WATCH = Path(__file__).resolve().with_name("watch")

FAULTY = """
#include <limits.h>
#include <stdlib.h>
#include <string.h>
int main(int count, char **words) {
    static char *volatile block;
    block = malloc(1);
    if (!strcmp(words[1], "heap-buffer-overflow")) block[count] = 0;
    if (!strcmp(words[1], "signed-integer-overflow")) *block = (INT_MAX - 1 + count) / 3;
    if (!strcmp(words[1], "leaked")) block = NULL;
    free(block);
}
"""


class Watch(Case):
    def test_reports_of_ignored_children(self):
        self.write("faulty.c", FAULTY)
        self.succeeds("cc -fsanitize=address,undefined -fno-sanitize-recover=all faulty.c")
        for name in "ASAN_OPTIONS", "UBSAN_OPTIONS":
            self.environment.pop(name, None)
        self.environment["WATCH"] = str(WATCH)
        hidden = '"$WATCH" sh -c "./a.out {} >/dev/null 2>&1; true"'
        self.prints(hidden.format("nothing"), "")
        for fault in "heap-buffer-overflow", "signed-integer-overflow", "leaked":
            with self.subTest(fault):
                self.fails(hidden.format(fault), fault)

    def test_status_passes_through(self):
        self.assertEqual(self.shell(f'"{WATCH}" sh -c "exit 77"').returncode, 77)


if __name__ == "__main__":
    unittest.main()
