// The library's edge: its functions by name and version.
#include "cpu/context.h"
#include "cpu/other_forms.h"
#include "cpu/per_thread.h"
#include "driver/results.h"

#include <string.h>

// The loader's CPU_DRIVER_MARK.
__attribute__((visibility("default"))) const char heddleCpuDriver[] = HEDDLE_VERSION;

CUresult cuGetErrorName(CUresult result, const char **name) {
    return result_give_string(name, result_name(result));
}

CUresult cuGetErrorString(CUresult result, const char **text) {
    return result_give_string(text, result_text(result));
}

typedef struct Entry {
    const char *symbol;
    void *function;
} Entry;

// Since this names every function of cuda.h, the library cannot load if one is missing.
static const Entry entries[] = {
#define FUNCTION(name, parameters, arguments) {#name, name},
#include "driver/api.def"
    {"cuGetProcAddress", other_cuGetProcAddress},
};

static void *per_thread_form(const Entry *entry) {
    static const Entry twins[] = {
#define TWIN(twin, name, parameters, arguments) {#name, twin},
#include "driver/twins.def"
    };
    for (size_t i = 0; i < COUNT_OF(twins); i++)
        if (string_equals(twins[i].symbol, entry->symbol)) return twins[i].function;
    return entry->function;
}

// The version of CUDA that brought a form, where that changed the signature of an older one.
static int version_of(const char *symbol) {
    static const struct {
        const char *symbol;
        int version;
    } versions[] = {
        {"cuStreamGetCaptureInfo_v2", 11030},
        {"cuCtxCreate_v3", 11040},
        {"cuGraphExecUpdate_v2", 12000},
        {"cuGraphKernelNodeGetParams_v2", 12000},
        {"cuGetProcAddress_v2", 12000},
        {"cuMemAdvise_v2", 12020},
        {"cuMemPrefetchAsync_v2", 12020},
        {"cuGraphAddNode_v2", 12030},
        {"cuGraphAddDependencies_v2", 12030},
        {"cuGraphRemoveDependencies_v2", 12030},
        {"cuGraphGetEdges_v2", 12030},
        {"cuGraphNodeGetDependencies_v2", 12030},
        {"cuGraphNodeGetDependentNodes_v2", 12030},
        {"cuStreamGetCaptureInfo_v3", 12030},
        {"cuStreamUpdateCaptureDependencies_v2", 12030},
        {"cuCtxCreate_v4", 12050},
    };
    for (size_t i = 0; i < COUNT_OF(versions); i++)
        if (string_equals(versions[i].symbol, symbol)) return versions[i].version;
    return 0;
}

static CUresult refuse(const char *feature) {
    device_lock();
    CUresult result = device_lacks(feature);
    device_unlock();
    return result;
}

#define ABSENT(name)                                                                               \
    static CUresult absent_##name(void) { return refuse(#name); }
#include "cpu/absent.def"

// Clients such as cuda.core look up every function at the start, and stop if one is not there.
static void *find_absent(const char *name) {
    static const Entry absent[] = {
#define ABSENT(name) {#name, absent_##name},
#include "cpu/absent.def"
    };
    for (size_t i = 0; i < COUNT_OF(absent); i++)
        if (string_equals(absent[i].symbol, name)) return absent[i].function;
    return NULL;
}

CUresult cuGetProcAddress_v2(const char *name, void **function, int version, cuuint64_t flags,
                             CUdriverProcAddressQueryResult *status) {
    REQUIRE(name && function && flags <= CU_GET_PROC_ADDRESS_PER_THREAD_DEFAULT_STREAM);
    *function = NULL;
    size_t length = strlen(name);
    int best = -1;
    bool is_known = false;
    for (const Entry *entry = entries; entry < entries + COUNT_OF(entries); entry++) {
        if (strcspn(entry->symbol, "_") != length || strncmp(entry->symbol, name, length) != 0)
            continue;
        is_known = true;
        int since = version_of(entry->symbol);
        if (since > version || since < best) continue;
        best = since;
        *function = flags == CU_GET_PROC_ADDRESS_PER_THREAD_DEFAULT_STREAM ? per_thread_form(entry)
                                                                           : entry->function;
    }
    if (!*function) *function = find_absent(name);
    GIVE(status, *function  ? CU_GET_PROC_ADDRESS_SUCCESS
                 : is_known ? CU_GET_PROC_ADDRESS_VERSION_NOT_SUFFICIENT
                            : CU_GET_PROC_ADDRESS_SYMBOL_NOT_FOUND);
    return CUDA_SUCCESS;
}

CUresult cuGetExportTable(const void **table, const CUuuid *id) {
    REQUIRE(table && id);
    *table = NULL;
    return refuse("NVIDIA's private driver tables, which its own runtime and libraries need; build "
                  "the program with Heddle");
}
