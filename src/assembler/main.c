// heddle-assembler, the CPU's ptxas. The CPU driver runs it; abi/kernel.h has the contract.
#include "abi/kernel.h"
#include "assembler/debug/debug.h"
#include "assembler/pipeline.h"

#include <getopt.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

// The passes recurse along chains of blocks and values. Only the part that is used costs memory.
enum { STACK_SIZE = 1 << 30 };

static const char USAGE[] =
    "usage: heddle-assembler --kernel NAME --block X,Y,Z (-o OUTPUT.so | --dump STAGE) INPUT.ptx\n"
    "       heddle-assembler --debug (-o OUTPUT.so | --join OBJECT | --dump assembly) INPUT.ptx\n"
    "\n"
    "  --debug        translate the whole module, one thread at a time, for a debugger\n"
    "  --join OBJECT  add that code to a host object, if the module was built with -G\n"
    "  --block X,Y,Z  the block's shape; an extent of 0 is read at run time\n"
    "  --stack BYTES  each thread's room for recursion and alloca\n"
    "  --mode MODE    run, or check or profile to add what that tool needs\n"
    "  --dump STAGE   print the kernel as it is behind one of: %s\n"
    "\n"
    "  HEDDLE_LANES=128|256|512  use vector registers of this many bits\n"
    "  HEDDLE_GANG=1|8|16|32|64  run this many threads side by side, where the kernel allows it\n"
    "  HEDDLE_SECTION=SIZE       cut large regions into functions of about this many operations\n"
    "  HEDDLE_VERIFY=1           check the IR behind every stage\n";

static unsigned number_in(const char *variable) {
    const char *text = getenv(variable);
    return text ? (unsigned)strtoul(text, NULL, 10) : 0;
}

static bool parse_block(const char *text, uint32_t extents[3], Error *error) {
    uint64_t threads = 1;
    for (unsigned axis = 0; axis < 3; axis++) {
        char *end;
        unsigned long extent = strtoul(text, &end, 10);
        if (end == text || *end != (axis < 2 ? ',' : '\0') || extent > MAX_BLOCK_THREADS ||
            (threads *= extent ? extent : 1) > MAX_BLOCK_THREADS)
            return error_set(error, "--block takes X,Y,Z, with at most %d threads in all",
                             MAX_BLOCK_THREADS);
        extents[axis] = extent;
        text = end + 1;
    }
    return true;
}

static bool parse_stack(const char *text, uint32_t *size, Error *error) {
    char *end;
    unsigned long bytes = strtoul(text, &end, 10);
    if (*end || bytes < NATIVE_MIN_STACK || bytes > NATIVE_MAX_STACK)
        return error_set(error, "--stack takes from %d to %d bytes", NATIVE_MIN_STACK,
                         NATIVE_MAX_STACK);
    *size = bytes;
    return true;
}

static bool parse_request(Arena *arena, int count, char **arguments, Request *request,
                          Error *error) {
    static const struct option OPTIONS[] = {{"kernel", required_argument, NULL, 'k'},
                                            {"block", required_argument, NULL, 'b'},
                                            {"stack", required_argument, NULL, 's'},
                                            {"dump", required_argument, NULL, 'd'},
                                            {"mode", required_argument, NULL, 'm'},
                                            {"debug", no_argument, NULL, 'g'},
                                            {"join", required_argument, NULL, 'j'},
                                            {"help", no_argument, NULL, 'h'},
                                            {0}};
    *request = (Request){.stack_size = NATIVE_MIN_STACK,
                         .vector_bits = number_in("HEDDLE_LANES"),
                         .gang_width = number_in("HEDDLE_GANG"),
                         .section_size = number_in("HEDDLE_SECTION"),
                         .verify = number_in("HEDDLE_VERIFY")};
#ifndef NDEBUG
    request->verify = true;
#endif
    for (int option; (option = getopt_long(count, arguments, "o:", OPTIONS, NULL)) != -1;) {
        switch (option) {
        case 'k': request->kernel = optarg; break;
        case 'o': request->output = optarg; break;
        case 'g': request->is_for_debugger = true; break;
        case 'j':
            request->output = optarg;
            request->is_joined = true;
            break;
        case 'd': request->dump = optarg; break;
        case 'm':
            if ((request->mode = mode_named(optarg)) == MODE_COUNT)
                return error_set(error, "there is no mode '%s'; see --help", optarg);
            break;
        case 'b':
            if (!parse_block(optarg, request->block_size, error)) return false;
            break;
        case 's':
            if (!parse_stack(optarg, &request->stack_size, error)) return false;
            break;
        case 'h': printf(USAGE, stage_names(arena)); exit(EXIT_SUCCESS);
        default: return error_set(error, "see --help");
        }
    }
    unsigned width = request->gang_width;
    if (width > 1 && width != 8 && width != 16 && width != 32 && width != 64)
        return error_set(error, "HEDDLE_GANG must be 1, 8, 16, 32 or 64");
    request->input = arguments[optind];
    if (optind + 1 == count && (request->kernel || request->is_for_debugger) &&
        !request->output != !request->dump)
        return true;
    return error_set(error, "give one PTX file, --kernel, and either -o or --dump; see --help");
}

typedef struct Job {
    Arena arena;
    Request request;
    Error error;
    bool succeeded;
} Job;

static void *run_job(void *argument) {
    Job *job = argument;
    Text dump = {.arena = &job->arena};
    job->succeeded = (job->request.is_for_debugger ? assemble_for_debugger : assemble)(
        &job->arena, &job->request, &dump, &job->error);
    fputs(text_string(&dump), stdout);
    return NULL;
}

int main(int count, char **arguments) {
    Job job = {0};
    if (parse_request(&job.arena, count, arguments, &job.request, &job.error)) {
        pthread_attr_t attributes;
        pthread_t thread;
        pthread_attr_init(&attributes);
        pthread_attr_setstacksize(&attributes, STACK_SIZE);
        // Under a limit on address space, the main stack still does for all but huge kernels.
        if (pthread_create(&thread, &attributes, run_job, &job) == 0)
            pthread_join(thread, NULL);
        else
            run_job(&job);
    }
    if (!job.succeeded) fprintf(stderr, "heddle-assembler: %s\n", job.error.message);
    fflush(stdout);
    // The launch is waiting, so LLVM is not taken apart.
    _exit(job.succeeded ? EXIT_SUCCESS : EXIT_FAILURE);
}
