// Operations that native code hands over because they are rare and have no vector form.
#include "abi/arithmetic.h"

#include "cpu/services/arithmetic.h"
#include "cpu/services/services.h"

#include <fenv.h>
#include <math.h>
#include <stdbool.h>
#include <string.h>

void set_rounding(unsigned rounding) {
    static const int modes[] = {FE_TONEAREST, FE_DOWNWARD, FE_UPWARD, FE_TOWARDZERO};
    fesetround(modes[rounding]);
}

// The operands are volatile so that the operation stays between the changes of rounding mode.
static double compute(Arithmetic operation, const volatile double *x) {
    switch (operation) {
    case ARITHMETIC_ADD: return x[0] + x[1];
    case ARITHMETIC_SUBTRACT: return x[0] - x[1];
    case ARITHMETIC_MULTIPLY: return x[0] * x[1];
    case ARITHMETIC_DIVIDE: return x[0] / x[1];
    case ARITHMETIC_ROOT: return sqrt(x[0]);
    default: return fma(x[0], x[1], x[2]);
    }
}

DEFINE_SERVICE(arithmetic) {
    if (!mask) return;
    Arithmetic operation = rows[0][__builtin_ctz(mask)];
    set_rounding(rows[1][__builtin_ctz(mask)]);
    EACH_LANE (lane, mask) {
        double x[3];
        for (int i = 0; i < 3; i++) memcpy(&x[i], &rows[2 + i][lane], sizeof *x);
        double result = compute(operation, x);
        memcpy(&rows[0][lane], &result, sizeof result);
    }
    set_rounding(0);
}

#if defined __x86_64__
__attribute__((target("cx16")))
#endif
DEFINE_SERVICE(exchange) {
    EACH_LANE (lane, mask) {
        __uint128_t *place = (__uint128_t *)rows[0][lane];
        __uint128_t old = (__uint128_t)rows[3][lane] << 64 | rows[2][lane], expected;
        __uint128_t replacement = (__uint128_t)rows[5][lane] << 64 | rows[4][lane];
        bool compares = rows[1][lane];
        do {
            expected = old;
            old = __sync_val_compare_and_swap(place, expected, replacement);
        } while (!compares && old != expected);
        rows[0][lane] = (uint64_t)old;
        rows[1][lane] = (uint64_t)(old >> 64);
    }
}
