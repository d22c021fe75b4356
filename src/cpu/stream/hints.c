#include "cpu/stream/stream.h"

#include <string.h>

// Each member of CUlaunchAttributeValue starts at its first byte, so a hint is copied as bytes.
static void *find_hint(Hints *hints, CUlaunchAttributeID id, size_t *size) {
#define HINT(ID, member)                                                                           \
    case CU_LAUNCH_ATTRIBUTE_##ID: *size = sizeof hints->member; return &hints->member
    switch (id) {
        HINT(ACCESS_POLICY_WINDOW, window);
        HINT(SYNCHRONIZATION_POLICY, policy);
        HINT(MEM_SYNC_DOMAIN_MAP, domain_map);
        HINT(MEM_SYNC_DOMAIN, domain);
        HINT(PRIORITY, priority);
    default: return NULL;
    }
#undef HINT
}

CUresult hints_get(Hints *hints, CUlaunchAttributeID id, CUlaunchAttributeValue *value) {
    size_t size = 0;
    const void *hint = find_hint(hints, id, &size);
    REQUIRE(hint && value);
    memcpy(value, hint, size);
    return CUDA_SUCCESS;
}

CUresult hints_set(Hints *hints, CUlaunchAttributeID id, const CUlaunchAttributeValue *value) {
    size_t size = 0;
    void *hint = find_hint(hints, id, &size);
    REQUIRE(hint && value);
    memcpy(hint, value, size);
    hints->priority = MAXIMUM(HIGHEST_PRIORITY, MINIMUM(hints->priority, 0));
    return CUDA_SUCCESS;
}

CUresult cuStreamGetAttribute(CUstream stream, CUstreamAttrID attribute, CUstreamAttrValue *value) {
    ENTER_STREAM(stream);
    return hints_get(&stream->hints, attribute, value);
}

CUresult cuStreamSetAttribute(CUstream stream, CUstreamAttrID attribute,
                              const CUstreamAttrValue *value) {
    ENTER_STREAM(stream);
    return hints_set(&stream->hints, attribute, value);
}

CUresult cuStreamCopyAttributes(CUstream to, CUstream from) {
    ENTER_STREAM(to);
    TRY(stream_resolve(&from));
    to->hints = from->hints;
    return CUDA_SUCCESS;
}
