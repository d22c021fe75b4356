// Reads what the PTX parser passes over: labels, each .loc, and the data of .section directives.
// The text is known to be well formed, but for that data.
#include "assembler/debug/program.h"
#include "ptx/lexer.h"

#include <stdlib.h>

typedef struct Reader {
    Program *program;
    Lexer lexer;
    Token token;
} Reader;

static Token take(Reader *reader) {
    Token token = reader->token;
    reader->token = lexer_next(&reader->lexer);
    return token;
}

static bool accept(Reader *reader, const char *text) {
    bool is_there = token_is(&reader->token, text);
    if (is_there) take(reader);
    return is_there;
}

static uint64_t take_number(Reader *reader) { return strtoull(take(reader).text, NULL, 0); }

static const char *take_name(Reader *reader) {
    Token token = take(reader);
    return string_slice(reader->program->arena, token.text, token.length);
}

static const char *take_symbol(Reader *reader) {
    Program *program = reader->program;
    const char *name = take_name(reader);
    table_set_string(program->arena, &program->referenced, name, program);
    return name;
}

static bool read_datum(Reader *reader, Section *section, unsigned size) {
    Program *program = reader->program;
    uint64_t bits = 0;
    bool is_negative = accept(reader, "-");
    if (reader->token.kind == TOKEN_NUMBER) {
        bits = is_negative ? -take_number(reader) : take_number(reader);
    } else {
        bool is_symbol = reader->token.kind == TOKEN_NAME || reader->token.kind == TOKEN_DIRECTIVE;
        if (is_negative || !is_symbol || size < sizeof(uint32_t)) return false;
        Reference reference = {section->bytes.length, size, .symbol = take_symbol(reader)};
        if (accept(reader, "+"))
            reference.addend = take_number(reader);
        else if (accept(reader, "-"))
            reference.subtracted = take_symbol(reader);
        LIST_PUSH(program->arena, &section->references, reference);
    }
    text_add_bytes(&section->bytes, &bits, size);
    return true;
}

static bool read_statement(Reader *reader, Section *section) {
    static const char *const WIDTHS[] = {".b8", ".b16", ".b32", ".b64"};
    if (reader->token.kind == TOKEN_NAME) {
        LIST_PUSH(reader->program->arena, &section->labels,
                  {section->bytes.length, .symbol = take_name(reader)});
        return accept(reader, ":");
    }
    for (unsigned i = 0; i < COUNT_OF(WIDTHS); i++) {
        if (!accept(reader, WIDTHS[i])) continue;
        do {
            if (!read_datum(reader, section, 1U << i)) return false;
        } while (accept(reader, ","));
        return true;
    }
    return false;
}

static Section *section_named(Program *program, const char *name) {
    LIST_EACH (section, &program->sections)
        if (string_equals(section->name, name)) return section;
    LIST_PUSH(program->arena, &program->sections, {name, .bytes.arena = program->arena});
    return &program->sections.items[program->sections.count - 1];
}

static bool read_section(Reader *reader) {
    if (reader->token.kind != TOKEN_DIRECTIVE) return false;
    Section *section = section_named(reader->program, take_name(reader));
    if (!accept(reader, "{")) return false;
    while (!accept(reader, "}"))
        if (!read_statement(reader, section)) return false;
    return true;
}

bool read_annotations(Program *program, Error *error) {
    Reader reader = {program, {program->text, 1}, {0}};
    for (take(&reader); reader.token.kind != TOKEN_END;) {
        Token token = take(&reader);
        Mark mark = {.ptx_line = token.line};
        if (token_is(&token, ".section")) {
            if (!read_section(&reader))
                return error_set(error, "%s:%u: this debug information cannot be read",
                                 program->module->name, reader.token.line);
        } else if (token_is(&token, ".loc")) {
            mark.file = take_number(&reader);
            mark.line = take_number(&reader);
            mark.column = take_number(&reader);
        } else if (token.kind == TOKEN_NAME && accept(&reader, ":")) {
            mark.label = string_slice(program->arena, token.text, token.length);
        }
        if (mark.line || mark.label) LIST_PUSH(program->arena, &program->marks, mark);
    }
    return true;
}
