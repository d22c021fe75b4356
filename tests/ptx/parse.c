#include "fixture.h"

// Uses most of the syntax that compilers and people write.
static const char SAMPLE[] =
    "// comment\n.version 8.7\n.target sm_90a, debug\n.address_size 64\n"
    ".file 1 \"dir\" \"caf\\303\\251.cu\", 0, 0\n"
    ".extern .func (.param .b32 r) vprintf(.param .b64 a, .param .b64 b);\n"
    ".weak .func helper() .noreturn { .shared .align 8 .b8 inner[12]; .reg .b64 %rd<2>;\n"
    "  .local .b8 depot[24]; mov.u64 %rd1, inner; trap; }\n"
    ".extern .shared .align 64 .b8 dynamic[];\n"
    ".shared .u8 unused[1000], flag;\n"
    ".visible .global .attribute(.managed) .s16 grid[][3] = {{1, -2}, {(1 << 4) | 3, 010, 0xff}};\n"
    ".const .f32 numbers[4] = {1.5, 0f3f800000, -25e-2};\n"
    ".global .u64 pointers[2] = {generic(numbers) + 8, helper};\n"
    ".common .global .u32 counter;\n"
    ".global .u8 packed[2] = {0xFF(generic(grid)), 0xFF00(generic(grid))};\n"
    ".visible .entry k(.param .u8 a, .param .align 16 .b8 s[20],\n"
    "    .param .u64 .ptr .global .align 1 p) .maxntid 128, 2 .minnctapersm 3 {\n"
    "  .reg .pred %p<3>; .reg .v2 .b32 %v; .reg .b32 %r<12>; .reg .b64 x; /* two\n lines */\n"
    "  .loc 1 42 7, function_name $L__info_string0+4, inlined_at 1 5 6\n"
    "  ld.param .u32 %r11, [s+4]; mov.b64 x, %v; ld.shared::cta.u8 %v.y, [flag];\n"
    "  setp.lt.and.s32 %p1|%p2, %r1, -1, !%p0; .pragma \"nounroll\";\n"
    "  { .reg .b16 %r11; again: mov.b16 %r11, 0; @!%p1 bra again; bra out; }\n"
    "  again: st.shared.v2.b32 [dynamic+-8], {%r1, 0}; call.uni helper, ();\n"
    "out: ret; }\n"
    ".section .debug_info { .b32 12 .b8 1 $L__info_string0: .b64 $L__tmp0 }\n";

static void describes_kernels(void **state) {
    Fixture *f = *state;
    const PtxModule *module = parse(f, SAMPLE);
    assert_int_equal(module->version, 87);
    assert_int_equal(module->target, 90);
    assert_string_equal(module->files.items[0].path, "dir/café.cu");
    assert_true(ptx_check_resolved(module, &f->error));
    const PtxFunction *kernel = ptx_find_function(module, "k");
    assert_int_equal(kernel->parameters.items[1]->offset, 16);
    assert_int_equal(kernel->parameters.items[2]->offset, 40);
    assert_int_equal(kernel->parameter_size, 48);
    assert_memory_equal(kernel->max_threads, ((uint32_t[]){128, 2, 1}), 12);

    PtxResources resources = ptx_resources(&f->arena, module, kernel);
    assert_int_equal(resources.shared_size, 13);
    assert_int_equal(resources.shared_offsets[ptx_find_variable(module, "dynamic")->index], 64);
    assert_int_equal(resources.local_size, 24);
}

static void resolves_names_by_scope(void **state) {
    const PtxInstruction *code =
        ptx_find_function(parse(*state, SAMPLE), "k")->body->instructions.items;
    assert_int_equal(code[0].line, 21);
    assert_int_equal(code[0].source_line, 42);
    assert_int_not_equal(code[0].operands[0].reg, code[4].operands[0].reg);
    assert_int_equal(code[5].operands[0].label->position, 4);
    assert_true(code[5].guard->is_negated);
    assert_int_equal(code[6].operands[0].label->position, 9);
}

static void fuses_the_oldest_multiply_add(void **state) {
    const PtxModule *module =
        parse(*state, ".version 1.4\n.target sm_10, map_f64_to_f32\n"
                      ".entry k {.reg .f32 %f64; mad.f32 %f64, %f64, 1., 2.;}");
    assert_string_equal(
        ptx_find_function(module, "k")->body->instructions.items->mnemonic->spelling, "mad.rn.f32");
}

static void lays_out_initialisers(void **state) {
    const PtxModule *module = parse(*state, SAMPLE);
    const PtxVariable *grid = ptx_find_variable(module, "grid");
    assert_true(grid->is_managed);
    assert_int_equal(grid->size, 12);
    assert_memory_equal(grid->initial, ((int16_t[]){1, -2, 0, 19, 8, 255}), 12);
    const PtxVariable *numbers = ptx_find_variable(module, "numbers");
    assert_int_equal(numbers->size, 16);
    assert_memory_equal(numbers->initial, ((float[]){1.5f, 1, -0.25f}), 12);
    const PtxRelocation *places = ptx_find_variable(module, "pointers")->relocations.items;
    assert_true(places[0].target == numbers->index && places[0].addend == 8);
    assert_true(places[1].is_function && places[1].offset == 8);
    places = ptx_find_variable(module, "packed")->relocations.items;
    assert_true(places[1].size == 1 && places[1].first_byte == 1 && places[1].offset == 1);
}

#define IN_KERNEL(code)                                                                            \
    HEADER                                                                                         \
    ".func f(.param .b32 a); .entry k() { .reg .b32 r<2>; .reg .b64 d; .reg .pred p;\n" code "}"

static void names_each_fault_and_its_line(void **state) {
    static const char *const cases[][2] = {
        {"", "1: expected '.version', but the text ends"},
        {".version 8.0\n.target sm_80\n.address_size 32", "3: only .address_size 64"},
        {HEADER ".global .u8 a[2] = {1, 2, 3};", "4: too many values for 'a'"},
        {HEADER ".const .u8 a[65536];\n.const .u8 b;", "5: 'b' takes constant memory past"},
        {HEADER ".global .u8 a = 1 / 0;", "4: division by zero"},
        {HEADER ".global .u8 a[1 << 40][1 << 40];", "4: 'a' is too large"},
        {HEADER "/* .global .u8 a;\n", "4: expected a function or variable, but found '/*'"},
        {HEADER ".global .align 3 .u8 a;", "4: an alignment must be a power of two"},
        {HEADER ".global .u8 a; .global .u8 a;", "4: 'a' is defined twice"},
        {HEADER ".func f() {}\n.func f() {}", "5: 'f' is defined twice"},
        {".version 1.4\n.target sm_10, map_f64_to_f32\n.entry k {\n.reg .f64 %d;\nneg.f64 %d, %d;}",
         "5: 'neg.f64' is not supported with the target map_f64_to_f32"},
        {HEADER ".entry k() .explicitcluster {}", "4: .explicitcluster is not supported"},
        {IN_KERNEL("frob.b32 r0;"), "5: unknown instruction 'frob.b32'"},
        {IN_KERNEL("add.b32 r0, r0, r0;"), "5: unknown instruction 'add.b32': add has no form"},
        {IN_KERNEL("wgmma.fence.sync.aligned;"),
         "5: instruction 'wgmma.fence.sync.aligned' is not"},
        {IN_KERNEL("cp.async.bulk.commit_group;"),
         "5: instruction 'cp.async.bulk.commit_group' is"},
        {IN_KERNEL("add.u32 r0, r1;"), "5: too few operands for 'add.u32'"},
        {IN_KERNEL("add.u32 r0, r1, r2;"), "5: 'r2' is not declared"},
        {IN_KERNEL("add.u32 r0, r1, d;"), "5: operand 3 of 'add.u32' must be a 32-bit register"},
        {IN_KERNEL("add.u32 1, r1, r1;"), "5: operand 1 of 'add.u32' must be a register"},
        {IN_KERNEL("add.u32 r0, r1., r1;"),
         "5: operand 2 of 'add.u32' must be without this suffix"},
        {IN_KERNEL(".reg .f32 x; mov.u32 r0, x;"), "5: operand 2 of 'mov.u32' must be an integer"},
        {IN_KERNEL("mov.f32 r0, 1;"), "5: operand 2 of 'mov.f32' must be a floating-point value"},
        {IN_KERNEL("ld.u32 r0, d;"), "5: operand 2 of 'ld.u32' must be an address in brackets"},
        {IN_KERNEL("ld.v2.u32 r0, [d];"), "5: operand 1 of 'ld.v2.u32' must be as long as"},
        {IN_KERNEL("mov.u32 r0, 12ab;"), "5: '12ab' is not a number"},
        {IN_KERNEL("@r0 ret;"), "5: a guard must be a predicate"},
        {IN_KERNEL("bra inner;\n{ inner: ret; }"), "5: no label is named 'inner'"},
        {IN_KERNEL("call f, (r0, r1);"), "5: the call's arguments do not match"},
        {IN_KERNEL(".reg .b32 d;"), "5: 'd' is declared twice"},
    };
    Fixture *f = *state;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_null(ptx_parse(&f->arena, "m.ptx", cases[i][0], strlen(cases[i][0]), &f->error));
        if (!string_starts_with(f->error.message,
                                string_format(&f->arena, "m.ptx:%s", cases[i][1])))
            fail_msg("expected \"%s\", but got \"%s\"", cases[i][1], f->error.message);
    }
}

static void bounds_nesting(void **state) {
    Fixture *f = *state;
    for (const char *bracket = "({["; *bracket; bracket++) {
        Text text = {.arena = &f->arena};
        text_add(&text, HEADER ".entry k() { mov.u32 ");
        for (int i = 0; i < 100000; i++) text_add_bytes(&text, bracket, 1);
        assert_null(ptx_parse(&f->arena, "m.ptx", text.bytes, text.length, &f->error));
        assert_string_equal(f->error.message, "m.ptx:4: brackets nest more than 200 deep");
    }
}

// The text is cut at each place in turn, and then has each character replaced by a few others.
static void answers_damaged_text(void **state) {
    Fixture *f = *state;
    for (size_t place = 0; place < sizeof SAMPLE - 1; place++) {
        for (size_t i = 0; i < sizeof "0 {"; i++) {
            Arena arena = {0};
            char *text = string_copy(&arena, SAMPLE);
            text[place] = "0 {"[i];
            if (!ptx_parse(&arena, "m.ptx", text, strlen(text), &f->error))
                assert_in_range(strtoul(f->error.message + strlen("m.ptx:"), NULL, 10), 1, 27);
            arena_free(&arena);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(describes_kernels),
        cmocka_unit_test(resolves_names_by_scope),
        cmocka_unit_test(fuses_the_oldest_multiply_add),
        cmocka_unit_test(lays_out_initialisers),
        cmocka_unit_test(names_each_fault_and_its_line),
        cmocka_unit_test(bounds_nesting),
        cmocka_unit_test(answers_damaged_text),
    };
    return cmocka_run_group_tests(tests, make_fixture, free_fixture);
}
