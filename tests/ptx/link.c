#include "fixture.h"

static const char *link_two(Fixture *f, const char *first, const char *second) {
    PtxSource sources[] = {{"a.ptx", first}, {"b.ptx", second}};
    return ptx_link(&f->arena, sources, COUNT_OF(sources), &f->error);
}

static const PtxModule *parse_linked(Fixture *f, const char *first, const char *second) {
    const char *text = link_two(f, first, second);
    if (!text) fail_msg("%s", f->error.message);
    return parse(f, text);
}

static const PtxUse *uses_of(const PtxModule *module, const char *function) {
    return ptx_find_function(module, function)->body->uses.items;
}

static void resolves_extern_and_weak_symbols(void **state) {
    const PtxModule *module =
        parse_linked(*state,
                     HEADER ".extern .global .u32 x; .weak .func f() { trap; }\n"
                            ".visible .entry k() { st.u32 [x], 1; call f; }",
                     HEADER ".visible .global .u32 x = 7; .visible .func f() { ret; }\n"
                            ".weak .global .u32 x2 = 1;");
    const PtxUse *uses = uses_of(module, "k");
    assert_int_equal(uses[0].variable->initial[0], 7);
    assert_int_equal(uses[1].function->body->instructions.items[0].mnemonic->opcode, PTX_RET);
}

static void keeps_private_names_and_files_apart(void **state) {
#define PRIVATE(value, kernel)                                                                     \
    HEADER ".global .u32 add = " value "; .file 1 \"" kernel ".cu\"\n"                             \
           ".visible .entry " kernel "() { .reg .u32 r; .loc 1 9 0\n"                              \
           "ld.u32 r, [add]; add.u32 r, r, 1; }"
    const PtxModule *module = parse_linked(*state, PRIVATE("1", "one"), PRIVATE("2", "two"));
    assert_int_equal(uses_of(module, "one")->variable->initial[0], 1);
    assert_int_equal(uses_of(module, "two")->variable->initial[0], 2);
    assert_int_equal(ptx_find_function(module, "two")->body->instructions.items->source_file, 2);
    assert_int_equal(module->files.items[1].number, 2);
}

static void names_what_is_wrong(void **state) {
    Fixture *f = *state;
    assert_null(link_two(f, HEADER ".visible .func f() {}", HEADER "\n.visible .func f() {}"));
    assert_string_equal(f->error.message, "b.ptx:5: 'f' is already defined in a.ptx");
    assert_null(
        link_two(f, HEADER ".func f() {}", HEADER ".extern .func f(); .entry k() { call f; }"));
    assert_string_equal(f->error.message,
                        "b.ptx:4: 'k' uses the function 'f', which is not defined");
    assert_null(link_two(f, HEADER, HEADER "nonsense"));
    assert_true(string_starts_with(f->error.message, "b.ptx:4: expected a function or variable"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(resolves_extern_and_weak_symbols),
        cmocka_unit_test(keeps_private_names_and_files_apart),
        cmocka_unit_test(names_what_is_wrong),
    };
    return cmocka_run_group_tests(tests, make_fixture, free_fixture);
}
