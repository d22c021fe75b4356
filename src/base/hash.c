#include "base/hash.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

// Inlined, so that users' programs need no libxxhash.
#define XXH_INLINE_ALL
#include <xxhash.h>

uint64_t hash_bytes(const void *bytes, size_t size) { return XXH3_64bits(bytes, size); }

void digest_add(Digest *digest, const void *bytes, size_t size) {
    XXH128_hash_t chain[] = {{digest->low, digest->high}, XXH3_128bits(bytes, size)};
    XXH128_hash_t next = XXH3_128bits(chain, sizeof chain);
    *digest = (Digest){next.low64, next.high64};
}

void digest_add_string(Digest *digest, const char *string) {
    digest_add(digest, string, strlen(string));
}

void digest_to_hex(Digest digest, char hex[DIGEST_HEX_SIZE]) {
    snprintf(hex, DIGEST_HEX_SIZE, "%016" PRIx64 "%016" PRIx64, digest.high, digest.low);
}
