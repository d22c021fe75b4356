// Integer, conversion, rounding and packed intrinsics, on special and random operands.
#include <math_constants.h>

#include "record.h"

RECORDING(integers) {
    START;
    unsigned long long p = recorder.integer(0), q = recorder.integer(1);
    unsigned a = p, b = q, c = recorder.integer(2);
    RECORD(__popc(a)), RECORD(__popcll(p)), RECORD(__clz(a)), RECORD(__clzll(p));
    RECORD(__ffs(a)), RECORD(__ffsll(p)), RECORD(__brev(a)), RECORD(__brevll(p));
    RECORD(__fns(a, b % 32, int(c % 9) - 4)), RECORD(__byte_perm(a, b, c));
    RECORD(__funnelshift_l(a, b, c % 70)), RECORD(__funnelshift_lc(a, b, c % 70));
    RECORD(__funnelshift_r(a, b, c % 70)), RECORD(__funnelshift_rc(a, b, c % 70));
    RECORD(__mul24(a, b)), RECORD(__umul24(a, b)), RECORD(__mulhi(a, b)), RECORD(__umulhi(a, b));
    RECORD(__mul64hi(p, q)), RECORD(__umul64hi(p, q)), RECORD(__sad(a, b, c)),
        RECORD(__usad(a, b, c));
    RECORD(__hadd(int(a), int(b))), RECORD(__rhadd(a, b)), RECORD(__uhadd(a, b)),
        RECORD(__urhadd(a, b));
    RECORD(__dp4a(a, b, c)), RECORD(__dp4a(bits_as<char4>(a), bits_as<char4>(b), int(c)));
    RECORD(__dp2a_lo(int(a), int(b), int(c))), RECORD(__dp2a_hi(a, b, c));
    RECORD(min(int(a), b)), RECORD(max(int(a), int(b))), RECORD(min(long(p), long(q)));
    RECORD(max((long long)p, q)), RECORD(umin(a, b)), RECORD(llmax(p, q)), RECORD(ullmin(p, q));
    RECORD(max(short(a), char(b))), RECORD(abs(int(a | 1))), RECORD(llabs(p | 1));
}

#define IN_EACH_MODE(name, ...)                                                                    \
    RECORD(name##_rn(__VA_ARGS__)), RECORD(name##_rz(__VA_ARGS__)),                                \
        RECORD(name##_ru(__VA_ARGS__)), RECORD(name##_rd(__VA_ARGS__))
#define CONVERSIONS(name)                                                                          \
    IN_EACH_MODE(__float2##name, a), IN_EACH_MODE(__double2##name, x),                             \
        IN_EACH_MODE(__##name##2float, n)
#define ARITHMETIC(letter, a, b)                                                                   \
    IN_EACH_MODE(__##letter##add, a, b), IN_EACH_MODE(__##letter##sub, a, b),                      \
        IN_EACH_MODE(__##letter##mul, a, b), IN_EACH_MODE(__##letter##div, a, b),                  \
        IN_EACH_MODE(__##letter##rcp, a), IN_EACH_MODE(__##letter##sqrt, a)

RECORDING(reals) {
    START;
    double x = recorder.real(0), y = recorder.real(1), z = recorder.real(2);
    float a = x, b = y, c = z;
    uint64_t n = recorder.integer(0);
    CONVERSIONS(int), CONVERSIONS(uint), CONVERSIONS(ll), CONVERSIONS(ull);
    IN_EACH_MODE(__ll2double, n), IN_EACH_MODE(__ull2double, n), IN_EACH_MODE(__double2float, x);
    ARITHMETIC(f, a, b), ARITHMETIC(d, x, y);
    IN_EACH_MODE(__fmaf, a, b, c), IN_EACH_MODE(__fma, x, y, z);
    RECORD(__fadd_rn(__fmul_rn(a, b), c)), RECORD(__saturatef(a)), RECORD(__frsqrt_rn(a));
    RECORD(__hiloint2double(__double2hiint(x), __double2loint(y)));
    RECORD(min(a, y)), RECORD(max(a, b)), RECORD(fminf(a, b)), RECORD(fmax(x, y));
    RECORD(lrintf(a)), RECORD(llrint(x)), RECORD(lroundf(a)), RECORD(llround(x));
    RECORD(ilogbf(a)), RECORD(ilogb(x)), RECORD(nextafterf(a, b)), RECORD(nextafter(x, y));
    RECORD(scalblnf(a, long(n))), RECORD(scalbn(x, int(n % 4200) - 2100)), RECORD(nearbyint(x));
    RECORD(bool(isnan(a))), RECORD(bool(isinf(x))), RECORD(bool(isfinite(a)));
    RECORD(a == a && signbit(a)), RECORD(nanf("") != 0);
    RECORD(CUDART_PI_F), RECORD(CUDART_L2E_LO), RECORD(CUDART_MIN_DENORM_F), RECORD(-CUDART_INF);
}

#define PAIR(name) RECORD(name##2(a, b)), RECORD(name##4(a, b))
#define SIGNS(name) PAIR(name##s), PAIR(name##u)
#define RELATION(name) SIGNS(__vset##name), SIGNS(__vcmp##name)
#define UNARY(name) RECORD(name##2(a)), RECORD(name##4(a))
#define TYPES(name)                                                                                \
    RECORD(name##_s32(a, b, c)), RECORD(name##_u32(a, b, c)), RECORD(name##_s32_relu(a, b, c)),    \
        RECORD(name##_s16x2(a, b, c)), RECORD(name##_u16x2(a, b, c)),                              \
        RECORD(name##_s16x2_relu(a, b, c))
#define DYNAMIC(extreme)                                                                           \
    TYPES(__vi##extreme##3), TYPES(__viadd##extreme), RECORD(__vi##extreme##_s32_relu(a, b)),      \
        RECORD(__vi##extreme##_s16x2_relu(a, b)), RECORD(__vib##extreme##_s32(a, b, &low)),        \
        RECORD(low), RECORD(__vib##extreme##_u16x2(a, b, &high, &low)), RECORD(2 * high + low)

RECORDING(packed) {
    START;
    unsigned a = recorder.integer(0), b = recorder.integer(1), c = recorder.integer(2);
    bool high, low;
    PAIR(__vadd), PAIR(__vaddss), PAIR(__vaddus), PAIR(__vsub), PAIR(__vsubss), PAIR(__vsubus);
    SIGNS(__vabsdiff), SIGNS(__vavg), SIGNS(__vmin), SIGNS(__vmax), SIGNS(__vsad), PAIR(__vhaddu);
    RELATION(lt), RELATION(le), RELATION(gt), RELATION(ge);
    PAIR(__vseteq), PAIR(__vsetne), PAIR(__vcmpeq), PAIR(__vcmpne);
    UNARY(__vabs), UNARY(__vabsss), UNARY(__vneg), UNARY(__vnegss);
    DYNAMIC(min), DYNAMIC(max);
}

int main(int argc, char **argv) {
    Report report(argc, argv);
    report.run("integers", integers);
    report.run("reals", reals);
    report.run("packed", packed);
}
