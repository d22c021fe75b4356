#include "tools/common/json.h"

#include "tools/common/output.h"
#include "tools/common/terminal.h"

json_t *json_text(const char *string) {
    if (!string) return json_null();
    json_t *value = json_string(string);
    if (value) return value;
    Arena arena = {0};
    Text text = {.arena = &arena};
    while (*string) {
        uint32_t character;
        size_t length = utf8_decode(string, &character);
        if (length)
            text_add_bytes(&text, string, length);
        else
            text_add(&text, "\xef\xbf\xbd");
        string += length ? length : 1;
    }
    value = json_string(text_string(&text));
    arena_free(&arena);
    return value;
}

static int add_piece(const char *bytes, size_t size, void *text) {
    text_add_bytes(text, bytes, size);
    return 0;
}

bool json_write(const json_t *value, const char *path, Error *error) {
    Arena arena = {0};
    Text text = {.arena = &arena};
    bool is_done = json_dump_callback(value, add_piece, &text, JSON_INDENT(2)) == 0 ||
                   error_set(error, "cannot make the JSON for '%s'", path);
    text_add(&text, "\n");
    is_done = is_done && output_write(path, &text, error);
    arena_free(&arena);
    return is_done;
}
