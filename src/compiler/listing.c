#include "compiler/listing.h"
const char *listing_quote_source(Arena *arena, const char *ptx) {
    (void)arena;
    return ptx;
}
const char *listing_resources(Arena *arena, const char *ptx) {
    (void)arena;
    (void)ptx;
    return "heddle: -res-usage is not implemented\n";
}
