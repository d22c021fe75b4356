// The cache's bound, writing files, and running other programs.
#include "base/cache.h"
#include "base/file.h"
#include "base/scratch.h"

#include <fcntl.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cmocka.h>

enum { ENTRY_SIZE = 100 << 10, ENTRIES_IN_LIMIT = 10 };

static void set_age(const char *path, time_t time) {
    utimensat(AT_FDCWD, path, (struct timespec[]){{time, 0}, {time, 0}}, 0);
}

static void oldest_entries_and_abandoned_drafts_go(void **state) {
    (void)state;
    static const char bytes[ENTRY_SIZE];
    Arena arena = {0};
    Error error;
    Cache cache;
    setenv("HEDDLE_CACHE_LIMIT", "1", 1);
    assert_true(cache_open_temporary(&arena, &cache, &error));
    const char *abandoned = cache_draft(&arena, &cache, ""),
               *fresh = cache_draft(&arena, &cache, "");
    assert_true(file_write(abandoned, "", 0, 0600, &error) &&
                file_write(fresh, "", 0, 0600, &error));
    set_age(abandoned, 1);

    const char *paths[3 * ENTRIES_IN_LIMIT];
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        const char *draft = cache_draft(&arena, &cache, "");
        paths[i] = cache_path(&arena, &cache, (Digest){i, 0}, "");
        assert_true(file_write(draft, bytes, sizeof bytes, 0600, &error) &&
                    cache_publish(&cache, draft, paths[i], &error));
        set_age(paths[i], (time_t)i + 1);
        assert_true(cache_has(paths[0]));
    }
    for (size_t i = 1; i < COUNT_OF(paths) - ENTRIES_IN_LIMIT; i++)
        assert_false(file_exists(paths[i]));
    assert_true(file_exists(paths[COUNT_OF(paths) - 2]) && file_exists(fresh) &&
                !file_exists(abandoned));
    cache_close(&cache);
    assert_false(file_exists(path_folder(&arena, fresh)));
    arena_free(&arena);
}

static void commands_run_without_a_shell(void **state) {
    (void)state;
    const Command commands[] = {
        {.arguments = (const char *[]){"echo", "$(exit 1) 'a'", NULL}, .capture_output = true},
        {.arguments = (const char *[]){"sh", "-c", "echo $HOME >&2; exit 3", NULL},
         .environment = (const char *[]){"HOME=elsewhere", NULL},
         .capture_errors = true},
        {.arguments = (const char *[]){"sh", "-c", "kill -9 $$", NULL}},
        {.arguments = (const char *[]){"head", "-c", "1000000", "/dev/zero", NULL},
         .capture_output = true},
    };
    Arena arena = {0};
    Error error;
    ProcessResult results[COUNT_OF(commands)];
    assert_true(scratch_run_all(&arena, commands, COUNT_OF(commands), 2, results, &error));
    assert_string_equal(results[0].output, "$(exit 1) 'a'\n");
    assert_string_equal(results[1].errors, "elsewhere\n");
    assert_int_equal(results[1].status, 3);
    assert_int_equal(results[2].signal, 9);
    assert_int_equal(results[3].output_size, 1000000);
    assert_false(process_run(&arena,
                             &(Command){.arguments = (const char *[]){"no such program", NULL}},
                             results, &error));
    assert_true(string_starts_with(error.message, "cannot run 'no such program'"));
    arena_free(&arena);
}

// As with `-o /dev/stdout >file`.
static void a_descriptor_is_written_in_place(void **state) {
    (void)state;
    Arena arena = {0};
    Error error;
    int file = memfd_create("output", 0);
    const char *path = string_format(&arena, "/dev/fd/%d", file);
    assert_true(file_write(path, "text", 4, 0600, &error));
    assert_string_equal(file_read(&arena, path, NULL, &error), "text");
    close(file);
    arena_free(&arena);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(oldest_entries_and_abandoned_drafts_go),
                                       cmocka_unit_test(a_descriptor_is_written_in_place),
                                       cmocka_unit_test(commands_run_without_a_shell)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
