// Written by tools/math_coefficients.py; do not edit.
#ifndef HEDDLE_MATH_CONSTANTS_H
#define HEDDLE_MATH_CONSTANTS_H

namespace __heddle {

template <class Real> struct constants;

template <> struct constants<float> {
    static constexpr float ln2 = 0x1.62e43p-1f, ln2_tail = -0x1.05c61p-29f;
    static constexpr float short_ln2 = 0x1.62e4p-1f, short_ln2_tail = 0x1.7f7d1cp-20f;
    static constexpr float log2_e = 0x1.715476p+0f, log2_e_tail = 0x1.4ae0cp-26f;
    static constexpr float log2_10 = 0x1.a934fp+1f, log2_10_tail = 0x1.2f346ep-24f;
    static constexpr float log10_2 = 0x1.344136p-2f, log10_2_tail = -0x1.ec10cp-27f;
    static constexpr float short_log10_2 = 0x1.344p-2f, short_log10_2_tail = 0x1.3509f8p-18f;
    static constexpr float log10_e = 0x1.bcb7b2p-2f, log10_e_tail = -0x1.5b235ep-27f;
    static constexpr float half_pi = 0x1.921fb6p+0f, half_pi_tail = -0x1.777a5cp-25f;
    static constexpr float rsqrt_pi = 0x1.20dd76p-1f, rsqrt_pi_tail = -0x1.f7ac92p-26f;
    static constexpr float two_over_pi = 0x1.45f306p-1f, two_over_pi_tail = 0x1.b9391p-26f;
    static constexpr float sqrt2 = 0x1.6a09e6p+0f, sqrt2_tail = 0x1.9fcef4p-26f;
    static constexpr float twelfth = 0x1.555556p-4f, twelfth_tail = -0x1.555556p-29f;
    static constexpr float log_sqrt_two_pi = 0x1.d67f1cp-1f, log_sqrt_two_pi_tail = 0x1.0c97d6p-26f;
    static constexpr float half_pi_first = 0x1.921fb4p+0f;
    static constexpr float half_pi_second = 0x1.4442dp-24f;
    static constexpr float half_pi_third = 0x1.846988p-48f;
};

template <> struct constants<double> {
    static constexpr double ln2 = 0x1.62e42fefa39efp-1, ln2_tail = 0x1.abc9e3b39803fp-56;
    static constexpr double short_ln2 = 0x1.62e42fefa38p-1, short_ln2_tail = 0x1.ef35793c7673p-45;
    static constexpr double log2_e = 0x1.71547652b82fep+0, log2_e_tail = 0x1.777d0ffda0d24p-56;
    static constexpr double log2_10 = 0x1.a934f0979a371p+1, log2_10_tail = 0x1.7f2495fb7fa6dp-53;
    static constexpr double log10_2 = 0x1.34413509f79ffp-2, log10_2_tail = -0x1.9dc1da994fd21p-59;
    static constexpr double short_log10_2 = 0x1.34413509f78p-2,
                            short_log10_2_tail = 0x1.fef311f12b358p-46;
    static constexpr double log10_e = 0x1.bcb7b1526e50ep-2, log10_e_tail = 0x1.95355baaafad3p-57;
    static constexpr double half_pi = 0x1.921fb54442d18p+0, half_pi_tail = 0x1.1a62633145c07p-54;
    static constexpr double rsqrt_pi = 0x1.20dd750429b6dp-1, rsqrt_pi_tail = 0x1.1ae3a914fed8p-57;
    static constexpr double two_over_pi = 0x1.45f306dc9c883p-1,
                            two_over_pi_tail = -0x1.6b01ec5417056p-55;
    static constexpr double sqrt2 = 0x1.6a09e667f3bcdp+0, sqrt2_tail = -0x1.bdd3413b26456p-54;
    static constexpr double twelfth = 0x1.5555555555555p-4, twelfth_tail = 0x1.5555555555555p-58;
    static constexpr double log_sqrt_two_pi = 0x1.d67f1c864beb5p-1,
                            log_sqrt_two_pi_tail = -0x1.65b5a1b7ff5dfp-55;
    static constexpr double half_pi_first = 0x1.921fb54442d18p+0;
    static constexpr double half_pi_second = 0x1.1a62633145c06p-54;
    static constexpr double half_pi_third = 0x1.c1cd129024e08p-107;
    static constexpr unsigned long long pi_bits = 0xc90fdaa22168c234;
};

// The bits of 2/pi, after a word of zeros for its integer part.
__HEDDLE_BOTH const unsigned long long *two_over_pi_bits() {
    static const unsigned long long words[] = {
        0x0000000000000000, 0xa2f9836e4e441529, 0xfc2757d1f534ddc0, 0xdb6295993c439041,
        0xfe5163abdebbc561, 0xb7246e3a424dd2e0, 0x06492eea09d1921c, 0xfe1deb1cb129a73e,
        0xe88235f52ebb4484, 0xe99c7026b45f7e41, 0x3991d639835339f4, 0x9c845f8bbdf9283b,
        0x1ff897ffde05980f, 0xef2f118b5a0a6d1f, 0x6d367ecf27cb09b7, 0x4f463f669e5fea2d,
        0x7527bac7ebe5f17b, 0x3d0739f78a5292ea, 0x6bfb5fb11f8d5d08, 0x56033046fc7b6bab};
    return words;
}

} // namespace __heddle

#endif
