// heddle-clang is the part of the compiler that holds Clang and LLVM. The driver runs it as
//
//   heddle-clang host|device|plain|preprocess OPTIONS -- CLANG-COMMAND
//   heddle-clang link OPTIONS -- FILE-OF-UNITS
//
// Its outputs are scratch files, which the driver moves into place.
#include "base/file.h"
#include "compiler/clang/device.h"
#include "compiler/clang/host.h"
#include "compiler/clang/link.h"
#include "compiler/clang/prefix.h"
#include "compiler/shared/messages.h"

#include <getopt.h>
#include <llvm-c/Support.h>
#include <malloc.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#define VALUES(X)                                                                                  \
    X(source)                                                                                      \
    X(toolkit) X(seed) X(architecture) X(output) X(ptx) X(image) X(unit) X(trace) X(most_registers)
#define SWITCHES(X)                                                                                \
    X(relocatable)                                                                                 \
    X(whole)                                                                                       \
    X(complete)                                                                                    \
    X(unoptimized)                                                                                 \
    X(approximate_division)                                                                        \
    X(relax_division) X(approximate_roots) X(no_prefix) X(restrict_pointers) X(faithful)

typedef struct Request {
#define VALUE(name) const char *name;
    VALUES(VALUE)
#define SWITCH(name) int name;
    SWITCHES(SWITCH)
    StringList operands;
} Request;

typedef struct Job {
    Arena *arena;
    bool (*run)(struct Job *);
    Request request;
    Frontend *frontend;
    Sources sources;
    Prefix prefix;
    Text messages;
    // Empty after a failure that `messages` explains.
    Error error;
} Job;

static bool parse_request(Arena *arena, int count, char **arguments, Request *request) {
#define VALUE_OPTION(name) {#name, required_argument, NULL, 0},
#define SWITCH_OPTION(name) {#name, no_argument, &request->name, 1},
    const struct option options[] = {VALUES(VALUE_OPTION) SWITCHES(SWITCH_OPTION){0}};
#define VALUE_PLACE(name) &request->name,
    const char **places[] = {VALUES(VALUE_PLACE)};
    for (int index, found; (found = getopt_long(count, arguments, "+", options, &index)) != -1;) {
        if (found == '?') return false;
        if (options[index].has_arg) *places[index] = optarg;
    }
    for (int i = optind; i < count; i++) LIST_PUSH(arena, &request->operands, arguments[i]);
    return request->operands.count;
}

// These are LLVM's internal options, which any release may change. An unknown one ends the process.
static void start_llvm(void) {
    static const char *const options[] = {
        "heddle-clang",
        // Copying a small block into both arms of a branch removes the join that warp-synchronous
        // code relies on.
        "-simplifycfg-max-small-block-size=0",
        "-enable-memcpyopt-without-libcalls",
        // An instruction that stands for two gets the line of one of them, and not none.
        "-pick-merged-source-locations",
    };
    LLVMInitializeNativeTarget();
    LLVMInitializeNativeAsmPrinter();
    LLVMInitializeNativeAsmParser();
    LLVMInitializeNVPTXTargetInfo();
    LLVMInitializeNVPTXTarget();
    LLVMInitializeNVPTXTargetMC();
    LLVMInitializeNVPTXAsmPrinter();
    LLVMParseCommandLineOptions(COUNT_OF(options), options, NULL);
}

// Writes nothing if no path was asked for.
static bool save(Job *job, const char *path, Bytes bytes) {
    return !path || file_write(path, bytes.start, bytes.size, 0666, &job->error);
}

static bool start_frontend(Job *job) {
    job->frontend = frontend_create(&job->request.operands, &job->sources, &job->messages);
    return job->frontend;
}

static LLVMModuleRef compile(Job *job) {
    if (!start_frontend(job)) return NULL;
    Cache cache;
    Error unused;
    if (!job->request.no_prefix && cache_open(job->arena, &cache, &unused)) {
        if (!cache.is_temporary)
            job->prefix = prefix_prepare(job->frontend, &job->sources, &cache, job->request.source,
                                         &job->messages);
        cache_close(&cache);
    }
    return frontend_compile(job->frontend, job->prefix.precompiled, &job->messages);
}

static bool run_preprocess(Job *job) {
    return start_frontend(job) &&
           frontend_preprocess(job->frontend, job->request.output, &job->messages);
}

static bool run_host(Job *job) {
    const Request *request = &job->request;
    HostSettings settings = {request->relocatable, request->whole};
    LLVMModuleRef module = compile(job);
    return module && host_register(job->arena, module, &settings, &job->error) &&
           frontend_write_object(job->frontend, module, request->output, &job->messages);
}

// C or C++ that is not CUDA.
static bool run_plain(Job *job) {
    job->request.no_prefix = true;
    LLVMModuleRef module = compile(job);
    return module &&
           frontend_write_object(job->frontend, module, job->request.output, &job->messages);
}

// See unit.h. The sources count too, since they may differ in host code alone. They are summed,
// because precompiled headers change their order.
static const char *make_unit_id(const Job *job, LLVMModuleRef module) {
    Digest digest = {0};
    LIST_EACH (file, &job->sources.trace->observations) {
        if (file->kind == OBSERVED_SOURCE) digest.low += file->value.low;
    }
    Bytes bitcode = module_bitcode(job->arena, module);
    digest_add(&digest, bitcode.start, bitcode.size);
    digest_add_string(&digest, job->request.seed);
    char hex[DIGEST_HEX_SIZE];
    digest_to_hex(digest, hex);
    return string_slice(job->arena, hex, strlen(UNIT_ID_PLACEHOLDER));
}

static bool run_device(Job *job) {
    const Request *request = &job->request;
    Arena *arena = job->arena;
    DeviceSettings settings = {.is_unoptimized = request->unoptimized,
                               .is_whole = request->whole,
                               .approximates_division = request->approximate_division,
                               .relaxes_division = request->relax_division,
                               .approximates_roots = request->approximate_roots,
                               .restricts_pointers = request->restrict_pointers,
                               .is_faithful = request->faithful,
                               .most_registers = request->most_registers};
    if (!request->seed || !request->architecture ||
        !architecture_parse(request->architecture, &settings.architecture))
        return error_set(&job->error, "the device pass needs a seed and an architecture");
    LLVMModuleRef module = compile(job);
    if (!module) return false;
    context_catch_errors(LLVMGetModuleContext(module), &job->error);
    if (!request->whole) settings.unit_id = make_unit_id(job, module);
    device_prepare(arena, module, &settings);

    Unit unit = {request->whole ? UNIT_ID_PLACEHOLDER : settings.unit_id, request->source,
                 request->architecture,
                 .flags = (request->relocatable ? UNIT_RELOCATABLE : 0) |
                          (request->unoptimized ? UNIT_UNOPTIMIZED : 0)};
    if (request->unit && !request->whole) {
        unit.bitcode = module_bitcode(arena, module);
        unit.exports = device_exports(arena, module);
    }
    if (!device_optimize(arena, module, &settings, &job->error)) return false;
    unit.imports = device_imports(arena, module);
    if (request->complete && unit.imports.count) {
        LIST_EACH (name, &unit.imports) {
            text_format(&job->messages, DIAGNOSTIC_SEPARATOR "heddle: error: %s\n",
                        device_describe_missing(arena, request->source, *name));
        }
        return false;
    }
    if (request->unit && !request->relocatable) device_shed_dependents(arena, module);
    Interface interface = {device_imports(arena, module), device_exports(arena, module)};
    Bytes ptx;
    if (!device_write_ptx(arena, module, &settings, &ptx, &job->error)) return false;
    // An architecture's variant, such as sm_90a, has a higher limit.
    if (!settings.architecture.variant)
        device_check_shared_memory(arena, module, ptx, request->source, &job->messages);
    return save(job, request->ptx, ptx) &&
           save(job, request->image,
                device_image(arena, ptx, request->whole ? NULL : &interface)) &&
           (!request->unit || save(job, request->unit, unit_encode(arena, &unit)));
}

static bool run_link(Job *job) {
    const char *path = job->request.operands.items[0];
    Bytes records, object, ptx;
    if (!(records.start = file_read(job->arena, path, &records.size, &job->error))) return false;
    UnitList units = {0};
    while (records.size) {
        Unit unit;
        if (!unit_decode(job->arena, &records, path, &unit, &job->error)) return false;
        LIST_PUSH(job->arena, &units, unit);
    }
    // Only the step that makes code for a debugger reads the PTX.
    bool is_debugged = false;
    LIST_EACH (unit, &units) is_debugged |= (unit->flags & UNIT_UNOPTIMIZED) != 0;
    return link_units(job->arena, &units, &object, &ptx, &job->error) &&
           save(job, job->request.output, object) &&
           (!is_debugged || save(job, job->request.ptx, ptx));
}

static void *finish_job(void *context) {
    Job *job = context;
    const char *trace = job->request.trace;
    start_llvm();
    bool is_done =
        job->run(job) && (!trace || trace_save(job->sources.trace, "", trace, &job->error));
    fputs(prefix_restore_places(job->arena, &job->prefix, text_string(&job->messages)), stderr);
    if (*job->error.message)
        fprintf(stderr, DIAGNOSTIC_SEPARATOR "heddle: error: %s\n", job->error.message);
    // Taking LLVM down in order would cost milliseconds, for nothing.
    _exit(!is_done);
}

// Clang takes up to 10 KB of stack for each level that nesting.h allows. Only the pages that it
// touches cost memory. Where `ulimit -v` forbids so much, the usual stack has to do.
static void finish_on_deep_stack(Job *job) {
    enum { STACK_SIZE = 1 << 30 };
    pthread_attr_t attributes;
    pthread_t thread;
    // A thread's own heap grows a page at a time, with a system call for each.
    mallopt(M_ARENA_MAX, 1);
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_SIZE);
    if (pthread_create(&thread, &attributes, finish_job, job) == 0)
        pthread_join(thread, NULL);
    else
        finish_job(job);
}

int main(int count, char **arguments) {
    static const struct {
        const char *name;
        bool (*run)(Job *);
    } modes[] = {{"host", run_host},
                 {"device", run_device},
                 {"plain", run_plain},
                 {"preprocess", run_preprocess},
                 {"link", run_link}};
    Arena arena = {0};
    Trace trace = {.arena = &arena};
    Job job = {.arena = &arena, .messages = {.arena = &arena}};
    size_t mode = 0;
    while (count > 1 && mode < COUNT_OF(modes) && !string_equals(arguments[1], modes[mode].name))
        mode++;
    if (count < 2 || mode == COUNT_OF(modes) ||
        !parse_request(&arena, count - 1, arguments + 1, &job.request)) {
        fputs("heddle-clang is run by `heddle cc`, whose option -dryrun shows how.\n", stderr);
        return 2;
    }
    job.sources = (Sources){&arena, job.request.toolkit, .trace = &trace};
    job.run = modes[mode].run;
    finish_on_deep_stack(&job);
}
