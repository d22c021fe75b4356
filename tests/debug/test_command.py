"""`heddle debug`, and the commands that it adds to gdb."""

from session import (
    CHOSEN,
    HEDDLE,
    LINES,
    RESULTS,
    SUBJECT,
    Case,
    at,
    main,
    run,
    shows,
    stops,
    subject,
)


class Command(Case):
    def test_it_builds_and_reads_commands_from_standard_input(self):
        text = f"break {at('assert')} if threadIdx.x == 5\nrun\nprint how\nptx\ncontinue\n"
        status, output = run([HEDDLE, "debug", SUBJECT, "--", "x"], text)
        self.assertEqual(status, 0, output)
        for fragment in ("$1 = 120", "thread (5, 2, 0)", "setp.", "status cudaSuccess"):
            self.assertIn(fragment, output)

    def test_it_takes_a_program_and_commands(self):
        commands = ["-batch", "-ex", f"break blend {CHOSEN}", "-ex", "run", "-ex", "info args"]
        status, output = run([HEDDLE, "debug", *commands, subject()])
        self.assertEqual(status, 0, output)
        self.assertIn("[CUDA block (2, 0, 0), thread (37, 0, 0), warp 1, lane 5]", output)
        self.assertIn("count = 256", output)

    def test_it_says_what_is_missing(self):
        status, output = run([HEDDLE, "debug", "--gdb", "/nonexistent/gdb", SUBJECT])
        self.assertEqual(status, 127)
        self.assertIn("install gdb", output)
        self.assertEqual(run([HEDDLE, "debug"])[0], 2)

    def test_the_program_prints_the_same_without_a_debugger(self):
        for setting in "01":
            self.assertEqual(run([subject()], HEDDLE_DEBUG=setting), (0, RESULTS))


class Script(Case):
    def test_steps_keep_their_thread_though_others_pass_a_breakpoint(self):
        self.converse(
            f"break {at('spare')}",
            f"break {at('body')} if i != 0",
            stops("run", "spare", r"thread \(0, 0, 0\)"),
            *[stops("next", line, "!CUDA block") for line in "barrier mirror sum".split()],
            stops(f"until {LINES['store']}", "store"),
            shows("i", 0),
            ("info breakpoints", "stop only if i != 0$", "!focus"),
            stops("continue", "spare", r"block \(1, 0, 0\), thread \(0, 0, 0\)"),
            has_script=True,
        )

    def test_ptx_lists_the_selected_line(self):
        self.converse(
            f"break {at('twice')} {CHOSEN}",
            "run",
            ("ptx", r"thread \(37, 0, 0\)", at("twice"), r"add\.s32", "!ret;"),
            "up",
            ("ptx", at("tile"), r"call\.uni", "!bar.sync"),
            ("ptx function", r"\.entry _Z5blend", r"bar\.sync", r"!\.entry _Z7objects"),
            "thread 1",
            ("ptx", "not in a kernel"),
            has_script=True,
        )

    def test_the_other_threads_of_the_block_can_be_seen(self):
        self.converse(
            f"break {at('barrier')} {CHOSEN}",
            "run",
            (
                "info cuda",
                rf"\(0, 0, 0\) to \(36, 0, 0\): waiting at \S*{at('barrier')}",
                rf"\(37, 0, 0\): running at \S*{at('barrier')}",
                rf"\(38, 0, 0\) to \(63, 0, 0\): waiting at \S*{at('spare')}",
            ),
            ("cuda thread 3 print near", "{130, 131, 132}"),
            ("cuda thread 50 backtrace", at("spare"), "threadIdx.x=50"),
            ("cuda thread 3 print nothing", "No symbol"),
            ("cuda thread 3 print (int)getpid()", "may-call-functions"),
            ("cuda thread 64 backtrace", "has only"),
            ("cuda thread 3 continue", "Usage"),
            shows("near", "{164, 165, 166}"),
            ("continue", RESULTS),
            has_script=True,
        )


if __name__ == "__main__":
    main()
