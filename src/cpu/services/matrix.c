// Products of matrices that are spread over a warp; abi/matrix.h gives the layout.
//
// The operands are gathered into plain matrices of 32-bit cells, multiplied, and spread again.
#include "abi/matrix.h"

#include "cpu/services/arithmetic.h"
#include "cpu/services/services.h"
#include "cpu/services/tensor.h"

#include <math.h>
#include <string.h>

enum { MAX_FACTOR_CELLS = 16 * 256, MAX_SUM_CELLS = 256, COLUMN_STEP = 8 };

typedef uint64_t (*Rows)[WARP_SIZE];

// The service's operands.
typedef struct Operands {
    MatrixProduct product;
    Rows a, b, c, metadata;
} Operands;

// Without branches, so that loops over it become vector code.
static inline float from_half(uint32_t bits) {
    Cell size = {(bits & 0x7fff) << 13};
    size.number *= 0x1p112f;
    size.bits |= ((bits & 0x7c00) == 0x7c00 ? 0x7f800000 : 0) | (bits & 0x8000) << 16;
    return size.number;
}

static float from_e4m3(uint32_t bits) {
    return (bits & 0x7f) == 0x7f ? NAN : 256 * from_half((bits & 0x80) << 8 | (bits & 0x7f) << 7);
}

// Turns the raw bits of elements into binary32 numbers or 32-bit integers.
WITH_WIDE_VECTORS static void decode(Cell *cells, unsigned count, MatrixElement element,
                                     unsigned bits) {
    for (Cell *end = cells + count; cells < end; cells += WARP_SIZE) {
#define EACH_CELL for (unsigned i = 0; i < WARP_SIZE; i++)
        switch (element) {
        case MATRIX_F16: EACH_CELL cells[i].number = from_half(cells[i].bits); break;
        case MATRIX_BF16: EACH_CELL cells[i].bits <<= 16; break;
        case MATRIX_TF32: EACH_CELL cells[i].bits &= ~0u << 13; break;
        case MATRIX_E4M3: EACH_CELL cells[i].number = from_e4m3(cells[i].bits); break;
        case MATRIX_E5M2: EACH_CELL cells[i].number = from_half(cells[i].bits << 8); break;
        case MATRIX_SIGNED:
            EACH_CELL cells[i].bits = (int32_t)(cells[i].bits << (32 - bits)) >> (32 - bits);
            break;
        default: break;
        }
    }
}

// The distances, in a matrix that is stored by rows, between a fragment's lines and along them.
typedef struct Steps {
    unsigned across, along;
} Steps;

static Steps steps_of(Fragment f) {
    return f.is_by_column ? (Steps){1, f.lines} : (Steps){f.length, 1};
}

static unsigned first_cell(Fragment f, unsigned lane, unsigned element) {
    FragmentPlace place = fragment_place(f, lane, element / f.run);
    return place.line * steps_of(f).across + (place.position + element % f.run) * steps_of(f).along;
}

// Each row of operands holds `per_row` elements of `bits`.
static void gather(Cell *cells, Fragment f, Rows rows, unsigned per_row, unsigned bits) {
    Steps steps = steps_of(f);
    uint32_t mask = UINT32_MAX >> (32 - bits);
    for (unsigned element = 0; element < fragment_elements(f); element++) {
        Cell *line = cells + first_cell(f, 0, element);
        const uint64_t *lanes = rows[element / per_row];
        unsigned shift = element % per_row * bits;
        for (unsigned i = 0; i < WARP_SIZE; i += 4, line += steps.across)
#pragma GCC unroll 4
            for (unsigned j = 0; j < 4; j++)
                line[j * f.run * steps.along].bits = lanes[i + j] >> shift & mask;
    }
}

static void spread(const Cell *cells, Fragment f, Rows rows) {
    Steps steps = steps_of(f);
    for (unsigned element = 0; element < fragment_elements(f); element++) {
        const Cell *line = cells + first_cell(f, 0, element);
        for (unsigned i = 0; i < WARP_SIZE; i += 4, line += steps.across)
#pragma GCC unroll 4
            for (unsigned j = 0; j < 4; j++)
                rows[element][i + j] = line[j * f.run * steps.along].bits;
    }
}

// A sparse row keeps half of each chunk of four units, and a nibble names the two that it kept. A
// unit is an element, or two of 4 bits, or half of a tf32.
static void expand_sparse(Cell *cells, MatrixProduct p, const uint64_t *metadata) {
    Cell kept[MAX_FACTOR_CELLS];
    unsigned length = p.k / 2, per_chunk = p.bits == 4 ? 4 : p.bits == 32 ? 1 : 2;
    unsigned chunks = length / per_chunk, words = chunks / 4;
    memcpy(kept, cells, p.m * length * sizeof *cells);
    for (unsigned i = 0; i < p.m * p.k; i++) cells[i].bits = p.a < MATRIX_SIGNED ? ABSENT_CELL : 0;
    for (unsigned row = 0; row < p.m; row++) {
        for (unsigned i = 0; i < length; i++) {
            unsigned chunk = i / per_chunk, unit = i % per_chunk * 2 / per_chunk;
            // Rows r and r + 8 share each word, or for narrow types have a word each.
            unsigned word = p.bits >= 16 ? chunk / 4 : chunk / 8 * 2 + row / 8;
            unsigned nibble = p.bits >= 16 ? row / 8 * 4 + chunk % 4 : chunk % 8;
            uint64_t bits = metadata[row % 8 * 4 + (p.selector * words + word) % 4];
            unsigned place = (bits >> (4 * nibble + 2 * unit) & 3) * per_chunk / 2;
            cells[row * p.k + 2 * per_chunk * chunk + place + (p.bits == 4 ? i % 2 : 0)] =
                kept[row * length + i];
        }
    }
}

typedef uint32_t Integers
    __attribute__((vector_size(COLUMN_STEP * sizeof(uint32_t)), aligned(4), may_alias));

WITH_WIDE_VECTORS static void multiply_integers(MatrixProduct p, const Cell *a, const Cell *b,
                                                Cell *sums) {
    unsigned m = p.m, n = p.n, k = p.k;
    for (unsigned row = 0; row < m; row++) {
        for (unsigned column = 0; column < n; column += COLUMN_STEP) {
            Integers totals = {0};
            for (unsigned j = 0; j < k; j++) {
                Integers y = *(const Integers *)&b[j * n + column];
                totals += p.uses_xor ? a[row * k + j].bits ^ y : a[row * k + j].bits * y;
            }
            for (unsigned i = 0; i < COLUMN_STEP; i++) {
                Cell *cell = &sums[row * n + column + i];
                int32_t sum;
                if (__builtin_add_overflow((int32_t)cell->bits, (int32_t)totals[i], &sum) &&
                    p.saturates)
                    sum = sum < 0 ? INT32_MAX : INT32_MIN;
                cell->bits = sum;
            }
        }
    }
}

static void multiply_cells(const Operands *operands, Rows results) {
    MatrixProduct p = operands->product;
    Cell a[MAX_FACTOR_CELLS], b[MAX_FACTOR_CELLS], sums[MAX_SUM_CELLS];
    gather(a, left_fragment(p), operands->a, factor_run(p.bits), p.bits);
    gather(b, right_fragment(p), operands->b, factor_run(p.bits), p.bits);
    gather(sums, sum_fragment(p), operands->c, 1, 32);
    decode(a, p.m * p.k >> p.is_sparse, p.a, p.bits);
    if (p.is_sparse) expand_sparse(a, p, *operands->metadata);
    decode(b, p.k * p.n, p.b, p.bits);
    if (p.a >= MATRIX_SIGNED)
        multiply_integers(p, a, b, sums);
    else
        tensor_multiply(p, a, b, sums);
    spread(sums, sum_fragment(p), results);
}

static void gather_doubles(uint64_t *cells, Fragment f, Rows rows) {
    for (unsigned element = 0; element < fragment_elements(f); element++)
        for (unsigned lane = 0; lane < WARP_SIZE; lane++)
            cells[first_cell(f, lane, element)] = rows[element][lane];
}

static double as_double(uint64_t bits) {
    double number;
    memcpy(&number, &bits, sizeof number);
    return number;
}

// A chain of fused operations, as on the GPU.
static void multiply_doubles(const Operands *operands, Rows results) {
    MatrixProduct p = operands->product;
    uint64_t a[MAX_SUM_CELLS], b[MAX_SUM_CELLS];
    gather_doubles(a, left_fragment(p), operands->a);
    gather_doubles(b, right_fragment(p), operands->b);
    Fragment f = sum_fragment(p);
    set_rounding(p.rounding);
    for (unsigned element = 0; element < fragment_elements(f); element++) {
        for (unsigned lane = 0; lane < WARP_SIZE; lane++) {
            unsigned cell = first_cell(f, lane, element), row = cell / p.n, column = cell % p.n;
            double sum = as_double(operands->c[element][lane]);
            for (unsigned j = 0; j < p.k; j++)
                sum = fma(as_double(a[row * p.k + j]), as_double(b[j * p.n + column]), sum);
            memcpy(&results[element][lane], &sum, sizeof sum);
        }
    }
    set_rounding(0);
}

// A group is lanes 4g to 4g + 3 and those 16 higher. Each has four halves of line `line` of a
// factor, or, if they run across, of four lines.
static float group_factor(Rows rows, unsigned group, bool runs_across, unsigned line, unsigned j) {
    unsigned lane = 4 * group + line / 4 * 16 + (runs_across ? j : line % 4);
    unsigned element = runs_across ? line % 4 : j;
    return from_half(rows[element / 2][lane] >> element % 2 * 16);
}

static unsigned group_cell(bool is_half, unsigned lane, unsigned element) {
    unsigned row = lane / 16 * 4 + (is_half ? lane % 4 : (lane & 1) + (element & 2));
    return lane / 4 % 4 * 64 + row * 8 + (is_half ? element : (element & 5) + (lane & 2));
}

// An sm_90 GPU does this shape with ordinary arithmetic.
static void multiply_in_groups(const Operands *operands, Rows results) {
    MatrixProduct p = operands->product;
    Cell sums[MAX_SUM_CELLS];
    for (unsigned i = 0; i < MAX_SUM_CELLS; i++)
        sums[group_cell(p.c_is_half, i / 8, i % 8)].bits = operands->c[i % 8][i / 8];
    for (unsigned i = 0; i < MAX_SUM_CELLS; i++) {
        float total = p.d_is_half ? -0.0f : 0;
        for (unsigned j = 0; j < p.k; j++)
            total += group_factor(operands->a, i / 64, p.a_by_column, i / 8 % 8, j) *
                     group_factor(operands->b, i / 64, p.b_by_row, i % 8, j);
        sums[i].number += total;
    }
    for (unsigned i = 0; i < MAX_SUM_CELLS; i++)
        results[i % 8][i / 8] = sums[group_cell(p.d_is_half, i / 8, i % 8)].bits;
}

DEFINE_SERVICE(matrix_product) {
    if (!mask) return;
    MatrixProduct p = {.word = rows[0][__builtin_ctz(mask)]};
    unsigned groups = is_in_groups(p) ? 4 : 1;
    Operands operands = {.product = p, .a = rows + 1};
    operands.b = operands.a + groups * fragment_elements(left_fragment(p)) / factor_run(p.bits);
    operands.c = operands.b + groups * fragment_elements(right_fragment(p)) / factor_run(p.bits);
    operands.metadata = operands.c + fragment_elements(sum_fragment(p));
    if (is_in_groups(p))
        multiply_in_groups(&operands, rows);
    else if (p.a == MATRIX_F64)
        multiply_doubles(&operands, rows);
    else
        multiply_cells(&operands, rows);
}
