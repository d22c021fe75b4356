"""A user who builds with -fsanitize=address hears of their own bugs, and of none that are ours."""

import shutil
import unittest
from pathlib import Path

from harness import Case

SOURCE = Path(__file__).with_name("user.cu")
RESULT = "2 512\n"


class Users(Case):
    def test_address_sanitizer(self):
        # The user has set no options.
        for name in "ASAN_OPTIONS", "UBSAN_OPTIONS":
            self.environment.pop(name, None)
        shutil.copy(SOURCE, self.folder)
        libraries = "-lcuda -lcublas -lcurand -lnvrtc"
        self.succeeds(f"nvcc -g -Xcompiler -fsanitize=address user.cu {libraries}")

        with self.subTest("no report"):
            self.prints("./a.out", RESULT)
        with self.subTest("a kernel's fault stays an error of CUDA's"):
            result = self.succeeds("./a.out fault")
            self.assertEqual(result.stdout, RESULT + "cudaErrorIllegalAddress\n")
            self.assertNotRegex(result.stderr, "Sanitizer|ASan")
        with self.subTest("the user's bug"):
            self.fails("./a.out overflow", "heap-buffer-overflow", "user.cu")
        with self.subTest("the checker names the user's line"):
            line = self.read("user.cu").partition("// checked")[0].count("\n") + 1
            errors = self.shell("heddle check ./a.out memset").stderr
            self.assertRegex(errors, rf"user\.cu:{line}: error")
            self.assertNotIn("sanitizer", errors.lower())


if __name__ == "__main__":
    unittest.main()
