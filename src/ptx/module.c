// The top level of a module: its header, functions and aliases.
#include "ptx/parser.h"

#include <stdlib.h>

// Places in the text have 32 bits.
enum { MAX_TEXT_SIZE = 1 << 30 };

static void parse_header(Parser *p) {
    PtxModule *module = p->module;
    parser_expect(p, ".version");
    Token version = parser_take(p, TOKEN_NUMBER, "a version");
    char *end;
    module->version = 10 * strtoul(version.text, &end, 10);
    if (*end != '.') parser_fail(p, version.line, "'%.*s' is not a version", TOKEN_TEXT(version));
    module->version += strtoul(end + 1, NULL, 10);
    parser_expect(p, ".target");
    do {
        Token word = parser_take(p, TOKEN_NAME, "a target");
        if (strncmp(word.text, "sm_", 3) == 0 || strncmp(word.text, "compute_", 8) == 0)
            module->target = strtoul(strchr(word.text, '_') + 1, NULL, 10);
        else if (token_is(&word, "map_f64_to_f32"))
            p->demotes_doubles = true;
        else if (token_is(&word, "debug"))
            module->is_for_debugging = true;
        else if (!token_is(&word, "texmode_unified"))
            parser_fail(p, word.line, "target '%.*s' is not supported", TOKEN_TEXT(word));
    } while (parser_accept(p, ","));
    module->address_size = 64;
    uint32_t line = p->token.line;
    if (parser_accept(p, ".address_size") && parse_integer(p) != 64)
        parser_fail(p, line, "only .address_size 64 is supported");
}

static void parse_extents(Parser *p, uint32_t extents[3]) {
    for (int i = 0; i < 3; i++)
        extents[i] = i == 0 || parser_accept(p, ",") ? parse_count(p, UINT32_MAX) : 1;
}

static bool is_foreign_tuning(const Parser *p) {
    static const char *const names[] = {".reqnctapercluster", ".explicitcluster",
                                        ".blocksareclusters", ".abi_preserve",
                                        ".abi_preserve_control"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (parser_at(p, names[i])) return true;
    return false;
}

static void parse_tuning(Parser *p, PtxFunction *function) {
    for (;;) {
        if (parser_accept(p, ".maxntid")) {
            parse_extents(p, function->max_threads);
        } else if (parser_accept(p, ".reqntid")) {
            parse_extents(p, function->required_threads);
        } else if (parser_accept(p, ".minnctapersm") || parser_accept(p, ".maxnctapersm")) {
            function->min_blocks = parse_count(p, UINT32_MAX);
        } else if (parser_accept(p, ".maxnreg")) {
            function->max_registers = parse_count(p, UINT32_MAX);
        } else if (parser_accept(p, ".maxclusterrank")) {
            parse_integer(p);
        } else if (p->is_reading && is_foreign_tuning(p)) {
            do parser_advance(p);
            while (p->token.kind == TOKEN_NUMBER || parser_at(p, ","));
        } else if (parser_at(p, ".reqnctapercluster") || parser_at(p, ".explicitcluster")) {
            parser_fail(p, p->token.line, "%.*s is not supported: Heddle has no clusters",
                        TOKEN_TEXT(p->token));
        } else if (parser_at(p, ".pragma")) {
            parse_annotation(p);
        } else if (!parser_accept(p, ".noreturn")) {
            return;
        }
    }
}

static bool same_sizes(const PtxVariableList *a, const PtxVariableList *b) {
    if (a->count != b->count) return false;
    for (size_t i = 0; i < a->count; i++)
        if (a->items[i]->size != b->items[i]->size) return false;
    return true;
}

bool ptx_same_signature(const PtxFunction *a, const PtxFunction *b) {
    return a->is_entry == b->is_entry && same_sizes(&a->parameters, &b->parameters) &&
           same_sizes(&a->results, &b->results);
}

// The name is entered before the body is read, which may call it. It goes in the module's scope,
// though the parameters' is open by then.
static PtxFunction *declare_function(Parser *p, const PtxFunction *header, Token name) {
    PtxFunction *function = table_find(&p->module->functions_by_name, name.text, name.length);
    if (function) {
        if (!ptx_same_signature(function, header))
            parser_fail(p, name.line, "'%s' was declared with other parameters", function->name);
        return function;
    }
    function = arena_copy(p->arena, header, sizeof *header);
    function->index = p->module->functions.count;
    LIST_PUSH(p->arena, &p->module->functions, function);
    table_set_string(p->arena, &p->module->functions_by_name, function->name, function);
    scope_declare_outermost(p, name, (Symbol){.kind = SYMBOL_FUNCTION, .function = function});
    return function;
}

// A linked module may define a function again, if at most one definition is not weak.
static void define_function(Parser *p, PtxFunction *function, PtxFunction definition) {
    if (function->body && definition.linkage == PTX_WEAK) return;
    if ((function->body && function->linkage != PTX_WEAK) || function->alias)
        parser_fail(p, definition.line, "'%s' is defined twice", function->name);
    definition.index = function->index;
    definition.is_address_taken = function->is_address_taken;
    *function = definition;
}

static void parse_function(Parser *p, PtxLinkage linkage) {
    PtxFunction header = {.linkage = linkage, .is_entry = parser_at(p, ".entry")};
    parser_advance(p);
    p->body = NEW(p->arena, PtxBody);
    p->function = &header;
    p->lines.current = NULL;
    p->is_after_label = false;
    Scope scope = scope_open(p);
    if (!header.is_entry) parse_parameters(p, &header, &header.results);
    Token name = parser_take(p, TOKEN_NAME, "the function's name");
    header.name = string_slice(p->arena, name.text, name.length);
    header.line = name.line;
    parse_parameters(p, &header, &header.parameters);
    parse_tuning(p, &header);
    p->function = declare_function(p, &header, name);
    LIST_EACH (parameter, &p->body->variables) (*parameter)->scope = p->function;
    bool has_body = parser_at(p, "{");
    p->body->offset = parser_offset(p);
    if (has_body)
        parse_body(p);
    else
        parser_accept(p, ";");
    p->body->end_offset = parser_offset(p);
    scope_close(p, scope);
    if (has_body) {
        check_body(p);
        places_fill(p);
        header.body = p->body;
        define_function(p, p->function, header);
    }
    p->function = NULL;
}

static PtxFunction *parse_function_name(Parser *p) {
    Token name = parser_take(p, TOKEN_NAME, "a function");
    PtxFunction *function = table_find(&p->module->functions_by_name, name.text, name.length);
    if (!function) parser_fail(p, name.line, "no function is named '%.*s'", TOKEN_TEXT(name));
    return function;
}

static void parse_alias(Parser *p) {
    PtxFunction *alias = parse_function_name(p);
    parser_expect(p, ",");
    const PtxFunction *target = ptx_definition(parse_function_name(p));
    if (alias->body || alias == target || !ptx_same_signature(alias, target))
        parser_fail(p, p->token.line, "'%s' cannot stand for '%s'", alias->name, target->name);
    parser_expect(p, ";");
    alias->alias = target;
}

static PtxLinkage parse_linkage(Parser *p) {
    if (parser_accept(p, ".visible")) return PTX_VISIBLE;
    if (parser_accept(p, ".extern")) return PTX_EXTERN;
    if (parser_accept(p, ".weak")) return PTX_WEAK;
    return parser_accept(p, ".common") ? PTX_COMMON : PTX_INTERNAL;
}

static void parse_module(Parser *p) {
    if (strnlen(p->text, MAX_TEXT_SIZE + 1) > MAX_TEXT_SIZE)
        parser_fail(p, 1, "a module may have at most %d bytes of text", MAX_TEXT_SIZE);
    scope_add_specials(p);
    parser_advance(p);
    parse_header(p);
    while (p->token.kind != TOKEN_END) {
        if (parser_accept(p, ";") || parse_annotation(p)) continue;
        if (parser_accept(p, ".alias")) {
            parse_alias(p);
            continue;
        }
        PtxLinkage linkage = parse_linkage(p);
        if (parser_at(p, ".entry") || parser_at(p, ".func"))
            parse_function(p, linkage);
        else if (parser_at_space(p))
            parse_variables(p, linkage);
        else
            parser_expected(p, "a function or variable");
    }
}

static void check_constant_size(Parser *p) {
    uint64_t size = 0;
    LIST_EACH (variable, &p->module->variables) {
        size += (*variable)->space == PTX_CONST ? (*variable)->size : 0;
        if (size > PTX_MAX_CONSTANT_SIZE)
            parser_fail(p, (*variable)->line, "'%s' takes constant memory past a GPU's %d bytes",
                        (*variable)->name, PTX_MAX_CONSTANT_SIZE);
    }
}

// Apart from parse, so that `p` is not a local of the function that calls setjmp.
static bool parse_or_fail(Parser *p, const char *name) {
    if (setjmp(p->failed)) return false;
    p->module = NEW(p->arena, PtxModule);
    p->module->name = string_copy(p->arena, name);
    parse_module(p);
    check_constant_size(p);
    places_complete(p);
    return true;
}

static PtxModule *parse(Arena *arena, const char *name, const char *text, bool is_reading,
                        Error *error) {
    Parser parser = {arena, text, is_reading, .lexer = {text, 1}, .error = error};
    error_set(error, "%s: out of memory", name); // any other fault replaces this
    jmp_buf *outer = arena->on_exhausted;
    arena->on_exhausted = &parser.failed;
    bool is_parsed = parse_or_fail(&parser, name);
    arena->on_exhausted = outer;
    if (is_parsed) error->message[0] = '\0';
    return is_parsed ? parser.module : NULL;
}

PtxModule *ptx_parse(Arena *arena, const char *name, const char *text, size_t size, Error *error) {
    if (!text[size]) return parse(arena, name, text, false, error);
    error_set(error, "%s: the text does not end with NUL", name);
    return NULL;
}

PtxModule *ptx_parse_for_reading(Arena *arena, const char *name, const char *text, Error *error) {
    return parse(arena, name, text, true, error);
}

const PtxFunction *ptx_find_function(const PtxModule *module, const char *name) {
    return table_find_string(&module->functions_by_name, name);
}

const PtxVariable *ptx_find_variable(const PtxModule *module, const char *name) {
    return table_find_string(&module->variables_by_name, name);
}
