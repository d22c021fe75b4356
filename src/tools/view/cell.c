#include "tools/view/cell.h"

void cell_add(Cell *cell, const char *colour, const char *text) {
    text = terminal_safe(cell->arena, text);
    while (*text) {
        uint32_t character = 0;
        size_t size = utf8_decode(text, &character);
        unsigned width = character_width(character);
        LIST_PUSH(cell->arena, &cell->glyphs, {text, colour, (uint8_t)size, (uint8_t)width});
        cell->width += width;
        text += size;
    }
}

void cell_pad(Cell *cell, size_t width) {
    while (cell->width < width) cell_add(cell, cell->palette->plain, " ");
}

static bool is_space(const Glyph *glyph) { return *glyph->bytes == ' '; }

// Where the line that begins at `start` ends. It takes at least one glyph.
static size_t find_break(const Cell *cell, size_t start, size_t room) {
    const Glyph *glyphs = cell->glyphs.items;
    size_t end = start, width = 0, word = start;
    bool has_text = false;
    for (; end < cell->glyphs.count; width += glyphs[end++].width) {
        if (is_space(&glyphs[end]) && width > room / 3 && has_text) word = end;
        has_text |= !is_space(&glyphs[end]);
        if (end > start && width + glyphs[end].width > room) return word > start ? word : end;
    }
    return end;
}

static CellLine join(const Cell *cell, size_t start, size_t end, size_t indent) {
    const char *plain = cell->palette->plain, *colour = plain;
    Text text = {.arena = cell->arena};
    size_t width = indent;
    if (indent) text_format(&text, "%*s", (int)indent, "");
    while (end > start && is_space(&cell->glyphs.items[end - 1])) end--;
    for (size_t i = start; i < end; i++) {
        const Glyph *glyph = &cell->glyphs.items[i];
        if (glyph->colour != colour) {
            if (colour != plain) text_add(&text, plain);
            if (glyph->colour != plain) text_add(&text, glyph->colour);
            colour = glyph->colour;
        }
        text_add_bytes(&text, glyph->bytes, glyph->size);
        width += glyph->width;
    }
    if (colour != plain) text_add(&text, plain);
    return (CellLine){text_string(&text), width};
}

void cell_flush(Cell *cell, size_t width, size_t indent, CellLines *lines) {
    if (indent > width / 2) indent = width / 2;
    size_t start = 0, margin = 0;
    do {
        size_t end = width ? find_break(cell, start, width - margin) : cell->glyphs.count;
        LIST_PUSH(cell->arena, lines, join(cell, start, end, margin));
        for (start = end; start < cell->glyphs.count && is_space(&cell->glyphs.items[start]);)
            start++;
        margin = indent;
    } while (start < cell->glyphs.count);
    cell->glyphs.count = cell->width = 0;
}
