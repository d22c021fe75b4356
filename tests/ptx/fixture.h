#ifndef HEDDLE_TESTS_PTX_FIXTURE_H
#define HEDDLE_TESTS_PTX_FIXTURE_H

#include "ptx/code.h"

#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

// Takes three lines.
#define HEADER ".version 8.0\n.target sm_80\n.address_size 64\n"

typedef struct Fixture {
    Arena arena;
    Error error;
} Fixture;

static inline int make_fixture(void **state) { return !(*state = calloc(1, sizeof(Fixture))); }

static inline int free_fixture(void **state) {
    arena_free(&((Fixture *)*state)->arena);
    free(*state);
    return 0;
}

static inline const PtxModule *parse(Fixture *f, const char *text) {
    const PtxModule *module = ptx_parse(&f->arena, "m.ptx", text, strlen(text), &f->error);
    if (!module) fail_msg("%s", f->error.message);
    return module;
}

#endif
