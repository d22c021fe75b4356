#include "libraries/random/sequence.h"

#include <heddle/random/engines.h>
#include <string.h>

enum { PHILOX_TURN = 4, WORDS_AT_ONCE = 2048 };

static size_t numbers_in_draw(const Request *request) {
    return request->shape >= SHAPE_NORMAL ? 2 : 1;
}
static size_t words_in_number(const Request *request) { return request->is_double ? 2 : 1; }

uint64_t request_end(const Request *request) {
    return request->position + request->count / (request->is_philox ? 1 : numbers_in_draw(request));
}

static void shape_floats(const Request *request, const unsigned *words, float *out, size_t count) {
    if (request->shape == SHAPE_UNIFORM) {
        for (size_t i = 0; i < count; i++) out[i] = __heddle_uniform(words[i]);
        return;
    }
    float mean = (float)request->mean, deviation = (float)request->deviation;
    for (size_t i = 0; i < count; i += 2) {
        float2 pair = __heddle_normals(words[i], words[i + 1]);
        out[i] = mean + deviation * pair.x;
        out[i + 1] = mean + deviation * pair.y;
    }
    for (size_t i = 0; request->shape == SHAPE_LOG_NORMAL && i < count; i++) out[i] = expf(out[i]);
}

static void shape_doubles(const Request *request, const unsigned *words, double *out,
                          size_t count) {
    if (request->shape == SHAPE_UNIFORM) {
        for (size_t i = 0; i < count; i++)
            out[i] = __heddle_uniform_double(words[2 * i], words[2 * i + 1]);
        return;
    }
    for (size_t i = 0; i < count; i += 2, words += 4) {
        double2 pair = __heddle_normals_double((uint4){words[0], words[1], words[2], words[3]});
        out[i] = request->mean + request->deviation * pair.x;
        out[i + 1] = request->mean + request->deviation * pair.y;
    }
    for (size_t i = 0; request->shape == SHAPE_LOG_NORMAL && i < count; i++) out[i] = exp(out[i]);
}

static void seed_xorwow(const Request *request) {
    Xorwow next;
    __heddle_xorwow_seed(next.words, &next.counter, request->seed);
    __heddle_xorwow_skip(next.words, &next.counter, request->position / XORWOW_LANES);
    for (size_t i = 0; i < XORWOW_LANES; i++) {
        Xorwow *lane = &request->lanes->xorwow[i];
        *lane = next;
        if (i < request->position % XORWOW_LANES) __heddle_xorwow_next(lane->words, &lane->counter);
        __heddle_xorwow_jump(next.words, 1, true);
    }
}

static void seed_philox(const Request *request) {
    uint64_t turn = request->position / PHILOX_TURN;
    for (size_t i = 0; i < PHILOX_LANES; i++)
        request->lanes->philox[i] = turn / PHILOX_LANES + (i < turn % PHILOX_LANES);
}

// These two give the words of `count` numbers, of which the first is the request's `first`.

static void xorwow_words(const Request *request, size_t first, size_t count, unsigned *words) {
    size_t numbers = numbers_in_draw(request), size = numbers * words_in_number(request);
    uint64_t position = request->position + first / numbers;
    for (size_t i = 0; i < count; i += numbers) {
        Xorwow *place = &request->lanes->xorwow[position++ % XORWOW_LANES], lane = *place;
        for (size_t j = 0; j < size; j++)
            *words++ = __heddle_xorwow_next(lane.words, &lane.counter);
        *place = lane;
    }
}

// Starts and ends with a whole turn, so it may give more. An unfinished turn is made again later.
static void philox_words(const Request *request, size_t first, size_t count, unsigned *words) {
    uint2 key = {(unsigned)request->seed, (unsigned)(request->seed >> 32)};
    size_t blocks = words_in_number(request);
    uint64_t turn = (request->position + first) / PHILOX_TURN;
    size_t end = (request->position + first) % PHILOX_TURN + count;
    for (size_t i = 0; i < end; i += PHILOX_TURN, turn++) {
        uint64_t *lane = &request->lanes->philox[turn % PHILOX_LANES];
        for (uint64_t index = *lane; index != *lane + blocks; index++, words += 4) {
            uint4 block = __heddle_philox(
                (uint4){(unsigned)index, (unsigned)(index >> 32), turn % PHILOX_LANES, 0}, key);
            memcpy(words, &block, sizeof block);
        }
        if (i + PHILOX_TURN <= end) *lane += blocks;
    }
}

void request_fill(const Request *request) {
    if (request->must_seed) (request->is_philox ? seed_philox : seed_xorwow)(request);
    size_t size = request_element_size(request),
           capacity = WORDS_AT_ONCE / words_in_number(request);
    unsigned words[WORDS_AT_ONCE];
    union {
        float floats[WORDS_AT_ONCE];
        double doubles[WORDS_AT_ONCE / 2];
    } numbers;
    for (size_t done = 0, taken; done < request->count; done += taken) {
        size_t skipped = request->is_philox ? (request->position + done) % PHILOX_TURN : 0;
        taken =
            request->count - done < capacity - skipped ? request->count - done : capacity - skipped;
        size_t count = skipped + taken;
        (request->is_philox ? philox_words : xorwow_words)(request, done, taken, words);
        if (request->is_double)
            shape_doubles(request, words, numbers.doubles, count);
        else if (request->shape != SHAPE_BITS)
            shape_floats(request, words, numbers.floats, count);
        const char *made = request->shape == SHAPE_BITS ? (char *)words : (char *)&numbers;
        memcpy((char *)request->output + done * size, made + skipped * size, taken * size);
    }
}
