// cuRAND's host interface. The numbers are always made by the host: in place and in the stream's
// order on the CPU device, and at once, to be copied, for a GPU.
#include "libraries/job.h"
#include "libraries/random/sequence.h"

#include <curand.h>
#include <stdio.h>
#include <stdlib.h>

struct curandGenerator_st {
    bool is_on_host, is_philox, must_seed;
    uint64_t seed, offset, position;
    cudaStream_t stream;
    Lanes lanes;
};

curandStatus_t curandGetVersion(int *version) {
    if (!version) return CURAND_STATUS_OUT_OF_RANGE;
    *version = CURAND_VERSION;
    return CURAND_STATUS_SUCCESS;
}

curandStatus_t curandGetProperty(libraryPropertyType property, int *value) {
    if (!value || property > PATCH_LEVEL) return CURAND_STATUS_OUT_OF_RANGE;
    *value = (int[]){CURAND_VER_MAJOR, CURAND_VER_MINOR, CURAND_VER_PATCH}[property];
    return CURAND_STATUS_SUCCESS;
}

// A status cannot tell what Heddle lacks from a mistake, so it is also said in words.
static curandStatus_t lacks(const char *what, curandStatus_t status) {
    fprintf(stderr, "heddle: cuRAND's %s is not supported\n", what);
    return status;
}

#define SOBOL_TABLES(bits, Word)                                                                   \
    curandStatus_t curandGetDirectionVectors##bits(curandDirectionVectors##bits##_t **vectors,     \
                                                   curandDirectionVectorSet_t set) {               \
        (void)vectors, (void)set;                                                                  \
        return lacks(__func__, CURAND_STATUS_OUT_OF_RANGE);                                        \
    }                                                                                              \
    curandStatus_t curandGetScrambleConstants##bits(Word **constants) {                            \
        (void)constants;                                                                           \
        return lacks(__func__, CURAND_STATUS_OUT_OF_RANGE);                                        \
    }

SOBOL_TABLES(32, unsigned)
SOBOL_TABLES(64, unsigned long long)

static curandStatus_t check_type(curandRngType_t type) {
    switch (type) {
    case CURAND_RNG_PSEUDO_DEFAULT:
    case CURAND_RNG_PSEUDO_XORWOW:
    case CURAND_RNG_PSEUDO_PHILOX4_32_10: return CURAND_STATUS_SUCCESS;
    case CURAND_RNG_PSEUDO_MRG32K3A: return lacks("MRG32k3a generator", CURAND_STATUS_TYPE_ERROR);
    case CURAND_RNG_PSEUDO_MTGP32:
    case CURAND_RNG_PSEUDO_MT19937: return lacks("Mersenne Twister", CURAND_STATUS_TYPE_ERROR);
    default:
        if (type < CURAND_RNG_QUASI_DEFAULT || type > CURAND_RNG_QUASI_SCRAMBLED_SOBOL64)
            return CURAND_STATUS_TYPE_ERROR;
        return lacks("Sobol generator", CURAND_STATUS_TYPE_ERROR);
    }
}

static curandStatus_t create(curandGenerator_t *generator, curandRngType_t type, bool is_on_host) {
    if (!generator) return CURAND_STATUS_NOT_INITIALIZED;
    curandStatus_t status = check_type(type);
    if (status) return status;
    if (!is_on_host && device_kind() == DEVICE_NONE) return CURAND_STATUS_INITIALIZATION_FAILED;
    *generator = calloc(1, sizeof **generator);
    if (!*generator) return CURAND_STATUS_ALLOCATION_FAILED;
    (*generator)->is_on_host = is_on_host;
    (*generator)->is_philox = type == CURAND_RNG_PSEUDO_PHILOX4_32_10;
    (*generator)->must_seed = true;
    return CURAND_STATUS_SUCCESS;
}

curandStatus_t curandCreateGenerator(curandGenerator_t *generator, curandRngType_t type) {
    return create(generator, type, false);
}
curandStatus_t curandCreateGeneratorHost(curandGenerator_t *generator, curandRngType_t type) {
    return create(generator, type, true);
}

curandStatus_t curandDestroyGenerator(curandGenerator_t generator) {
    if (!generator) return CURAND_STATUS_NOT_INITIALIZED;
    if (!generator->is_on_host) cudaDeviceSynchronize(); // jobs may still need its lanes
    free(generator);
    return CURAND_STATUS_SUCCESS;
}

curandStatus_t curandSetStream(curandGenerator_t generator, cudaStream_t stream) {
    if (!generator) return CURAND_STATUS_NOT_INITIALIZED;
    generator->stream = stream;
    return CURAND_STATUS_SUCCESS;
}

curandStatus_t curandSetPseudoRandomGeneratorSeed(curandGenerator_t generator,
                                                  unsigned long long seed) {
    if (!generator) return CURAND_STATUS_NOT_INITIALIZED;
    if (seed == generator->seed) return CURAND_STATUS_SUCCESS;
    generator->seed = seed;
    // A new seed goes on from the position. For Philox, NVIDIA's library counts only its blocks.
    if (generator->is_philox)
        generator->position = generator->offset += generator->position / 4 - generator->offset / 4;
    generator->must_seed = true;
    return CURAND_STATUS_SUCCESS;
}

curandStatus_t curandSetGeneratorOffset(curandGenerator_t generator, unsigned long long offset) {
    if (!generator) return CURAND_STATUS_NOT_INITIALIZED;
    generator->position = generator->offset = offset;
    generator->must_seed = true;
    return CURAND_STATUS_SUCCESS;
}

curandStatus_t curandSetGeneratorOrdering(curandGenerator_t generator, curandOrdering_t ordering) {
    if (!generator) return CURAND_STATUS_NOT_INITIALIZED;
    switch (ordering) {
    case CURAND_ORDERING_PSEUDO_BEST:
    case CURAND_ORDERING_PSEUDO_DEFAULT:
    case CURAND_ORDERING_PSEUDO_LEGACY: return CURAND_STATUS_SUCCESS;
    // This order is the library's to choose.
    case CURAND_ORDERING_PSEUDO_DYNAMIC:
        return generator->is_on_host ? CURAND_STATUS_OUT_OF_RANGE : CURAND_STATUS_SUCCESS;
    case CURAND_ORDERING_PSEUDO_SEEDED:
        return lacks("CURAND_ORDERING_PSEUDO_SEEDED", CURAND_STATUS_OUT_OF_RANGE);
    default: return CURAND_STATUS_OUT_OF_RANGE;
    }
}

// Both generators are pseudorandom and give 32 bits, so these two calls are mistakes.

curandStatus_t curandSetQuasiRandomGeneratorDimensions(curandGenerator_t generator,
                                                       unsigned count) {
    (void)count;
    return generator ? CURAND_STATUS_TYPE_ERROR : CURAND_STATUS_NOT_INITIALIZED;
}

curandStatus_t curandGenerateLongLong(curandGenerator_t generator, unsigned long long *output,
                                      size_t count) {
    (void)output, (void)count;
    return generator ? CURAND_STATUS_TYPE_ERROR : CURAND_STATUS_NOT_INITIALIZED;
}

typedef struct RandomJob {
    Job job;
    Request request;
} RandomJob;

static void run(Job *job) {
    Request *request = &((RandomJob *)job)->request;
    request_fill(request);
    // A graph's next run goes on from here.
    request->position = request_end(request);
    request->must_seed = false;
}

static curandStatus_t submit(const Request *request, cudaStream_t stream) {
    RandomJob *job = malloc(sizeof *job);
    if (!job) return CURAND_STATUS_ALLOCATION_FAILED;
    *job = (RandomJob){{run}, *request};
    return job_submit(&job->job, stream) ? CURAND_STATUS_LAUNCH_FAILURE : CURAND_STATUS_SUCCESS;
}

// A copy from pageable memory has read its source by the time that it returns.
static curandStatus_t send_to_gpu(const Request *request, cudaStream_t stream) {
    enum { PIECE = 1 << 18 };
    if (stream_is_capturing(stream))
        return lacks("capture into a graph on a GPU", CURAND_STATUS_LAUNCH_FAILURE);
    size_t size = request_element_size(request), done = 0;
    RandomJob piece = {.request = *request};
    void *buffer = piece.request.output = malloc(PIECE * size);
    if (!buffer) return CURAND_STATUS_ALLOCATION_FAILED;
    cudaError_t error = cudaSuccess;
    do {
        size_t count = piece.request.count =
            request->count - done < PIECE ? request->count - done : PIECE;
        run(&piece.job);
        if (count)
            error = cudaMemcpyAsync((char *)request->output + done * size, buffer, count * size,
                                    cudaMemcpyHostToDevice, stream);
        done += count;
    } while (!error && done < request->count);
    free(buffer);
    return error ? CURAND_STATUS_LAUNCH_FAILURE : CURAND_STATUS_SUCCESS;
}

static curandStatus_t generate(curandGenerator_t generator, Request request) {
    if (!generator) return CURAND_STATUS_NOT_INITIALIZED;
    if (request.shape >= SHAPE_NORMAL && request.count % 2)
        return CURAND_STATUS_LENGTH_NOT_MULTIPLE;
    if (request.count && !request.output) return CURAND_STATUS_LAUNCH_FAILURE;
    request.seed = generator->seed;
    request.position = generator->position;
    request.lanes = &generator->lanes;
    request.is_philox = generator->is_philox;
    request.must_seed = generator->must_seed;
    curandStatus_t status = CURAND_STATUS_SUCCESS;
    if (generator->is_on_host)
        request_fill(&request);
    else
        status = (device_kind() == DEVICE_GPU ? send_to_gpu : submit)(&request, generator->stream);
    if (status) return status;
    generator->position = request_end(&request);
    // Work that was only captured may never run.
    if (generator->is_on_host || !stream_is_capturing(generator->stream))
        generator->must_seed = false;
    return CURAND_STATUS_SUCCESS;
}

curandStatus_t curandGenerateSeeds(curandGenerator_t generator) {
    return generate(generator, (Request){0});
}

#define REQUEST(kind, ...)                                                                         \
    (Request) {                                                                                    \
        .shape = SHAPE_##kind, .is_double = sizeof *output == sizeof(double), .output = output,    \
        .count = count, __VA_ARGS__                                                                \
    }

#define PLAIN(Name, Number, kind)                                                                  \
    curandStatus_t curandGenerate##Name(curandGenerator_t generator, Number *output,               \
                                        size_t count) {                                            \
        return generate(generator, REQUEST(kind, ));                                               \
    }

#define NORMAL(Name, Number, kind)                                                                 \
    curandStatus_t curandGenerate##Name(curandGenerator_t generator, Number *output, size_t count, \
                                        Number mean, Number deviation) {                           \
        return generate(generator, REQUEST(kind, .mean = mean, .deviation = deviation));           \
    }

PLAIN(, unsigned, BITS)
PLAIN(Uniform, float, UNIFORM)
PLAIN(UniformDouble, double, UNIFORM)
NORMAL(Normal, float, NORMAL)
NORMAL(NormalDouble, double, NORMAL)
NORMAL(LogNormal, float, LOG_NORMAL)
NORMAL(LogNormalDouble, double, LOG_NORMAL)
