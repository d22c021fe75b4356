// Written by tools/math_coefficients.py; do not edit.
#ifndef HEDDLE_MATH_ELEMENTARY_POLYNOMIALS_H
#define HEDDLE_MATH_ELEMENTARY_POLYNOMIALS_H

#include <heddle/math/primitives.h>

namespace __heddle {

namespace polynomial {

// (exp(x) - 1 - x) / x^2, for x from -0.3473 to 0.3473.
__HEDDLE_BOTH float exp(float x) {
    return horner(x, 0x1.fffffcp-2f, 0x1.55549p-3f, 0x1.5558a4p-5f, 0x1.123aecp-7f,
                  0x1.6a5c94p-10f); // error 2^-28.2
}

// (exp(x) - 1 - x) / x^2, for x from -0.42 to 0.42.
__HEDDLE_BOTH float expm1(float x) {
    return horner(x, 0x1p-1f, 0x1.555552p-3f, 0x1.55547cp-5f, 0x1.11146cp-7f, 0x1.6dcf76p-10f,
                  0x1.9de1p-13f); // error 2^-29.1
}

// (log(1 + x) - x) / x^2, for x from -0.293 to 0.4143.
__HEDDLE_BOTH float log1p(float x) {
    return horner(x, -0x1.fffff8p-2f, 0x1.55555p-2f, -0x1.000432p-2f, 0x1.99a408p-3f,
                  -0x1.5425a2p-3f, 0x1.226fdcp-3f, -0x1.0f437cp-3f, 0x1.0854f6p-3f,
                  -0x1.38133ep-4f); // error 2^-27.8
}

// (2 atanh(u/2) - u - u^3/12) / u^5, x = u^2, for x from 0 to 0.1178.
__HEDDLE_BOTH float fine_log(float x) {
    return horner(x, 0x1.999ap-7f, 0x1.24528p-9f, 0x1.dfa11ep-12f); // error 2^-36.8
}

// (cos(r) - 1) / r^2, x = r^2, for x from 0 to 0.6292.
__HEDDLE_BOTH float cos(float x) {
    return horner(x, -0x1p-1f, 0x1.55554ap-5f, -0x1.6c0c16p-10f, 0x1.99df46p-16f); // error 2^-32.7
}

// (sin(r) - r) / r^3, x = r^2, for x from 0 to 0.6292.
__HEDDLE_BOTH float sin(float x) {
    return horner(x, -0x1.555544p-3f, 0x1.1106cap-7f, -0x1.991e08p-13f); // error 2^-27.8
}

// (tan(r) - r) / r^3, x = r^2, for x from 0 to 0.6292.
__HEDDLE_BOTH float tan(float x) {
    return horner(x, 0x1.5554cep-2f, 0x1.11313ep-3f, 0x1.b514bp-5f, 0x1.93a1bcp-6f, 0x1.6d21a2p-9f,
                  0x1.3a189cp-7f); // error 2^-25.5
}

// (asin(r) - r) / r^3, x = r^2, for x from 0 to 0.25.
__HEDDLE_BOTH float asin(float x) {
    return horner(x, 0x1.5555c8p-3f, 0x1.330206p-4f, 0x1.747b6ep-5f, 0x1.8c41a8p-6f,
                  0x1.59594ep-5f); // error 2^-27.6
}

// (atan(r) - r) / r^3, x = r^2, for x from 0 to 1.
__HEDDLE_BOTH float atan(float x) {
    return horner(x, -0x1.5554dcp-2f, 0x1.9978eap-3f, -0x1.230a7cp-3f, 0x1.b4dddep-4f,
                  -0x1.354f22p-4f, 0x1.61eb02p-5f, -0x1.0c1404p-6f,
                  0x1.7ea0b4p-9f); // error 2^-25.8
}

// (sinh(r) - r) / r^3, x = r^2, for x from 0 to 1.
__HEDDLE_BOTH float sinh(float x) {
    return horner(x, 0x1.555556p-3f, 0x1.1110eap-7f, 0x1.a01c2p-13f,
                  0x1.7677a8p-19f); // error 2^-31.4
}

// (tanh(r) - r) / r^3, x = r^2, for x from 0 to 0.36.
__HEDDLE_BOTH float tanh(float x) {
    return horner(x, -0x1.55553ep-2f, 0x1.1109bep-3f, -0x1.b89abap-5f, 0x1.54c3c2p-6f,
                  -0x1.828776p-8f); // error 2^-28.4
}

// (sin(pi r) - pi r) / r^3, x = r^2, for x from 0 to 0.0625.
__HEDDLE_BOTH float sinpi(float x) {
    return horner(x, -0x1.4abbbep+2f, 0x1.465fc4p+1f, -0x1.2dbd92p-1f); // error 2^-27.9
}

// (cos(pi r) - 1) / r^2, x = r^2, for x from 0 to 0.0625.
__HEDDLE_BOTH float cospi(float x) {
    return horner(x, -0x1.3bd3ccp+2f, 0x1.03c1b6p+2f, -0x1.55b68cp+0f,
                  0x1.d62278p-3f); // error 2^-30.9
}

// (exp(x) - 1 - x) / x^2, for x from -0.3473 to 0.3473.
__HEDDLE_BOTH double exp(double x) {
    return horner(x, 0x1.000000000000ap-1, 0x1.5555555555509p-3, 0x1.5555555550646p-5,
                  0x1.1111111124c74p-7, 0x1.6c16c1849d353p-10, 0x1.a01a0136c03d1p-13,
                  0x1.a01998e19cdbp-16, 0x1.71df1p-19, 0x1.28ae8p-22,
                  0x1.ad994p-26); // error 2^-57.8
}

// (exp(x) - 1 - x) / x^2, for x from -0.42 to 0.42.
__HEDDLE_BOTH double expm1(double x) {
    return horner(x, 0x1p-1, 0x1.5555555555561p-3, 0x1.5555555555538p-5, 0x1.111111110b29ep-7,
                  0x1.6c16c16c24d85p-10, 0x1.a01a01cd7ad18p-13, 0x1.a01a016bd37cdp-16,
                  0x1.71ddbp-19, 0x1.27e53p-22, 0x1.afd31p-26, 0x1.1f293p-29); // error 2^-57.4
}

// (2^x - 1) / x, for x from -0.501 to 0.501.
__HEDDLE_BOTH double exp2(double x) {
    return horner(x, 0x1.62e42fefa39efp-1, 0x1.ebfbdff82c5a5p-3, 0x1.c6b08d704a12fp-5,
                  0x1.3b2ab6fb9ff39p-7, 0x1.5d87fe789eap-10, 0x1.4309130f3855p-13,
                  0x1.ffcbfc6305433p-17, 0x1.62bfc6ad8217dp-20, 0x1.b5253p-24, 0x1.e61cfp-28,
                  0x1.e957fp-32); // error 2^-57.4
}

// (10^x - 1) / x, for x from -0.1508 to 0.1508.
__HEDDLE_BOTH double exp10(double x) {
    return horner(x, 0x1.26bb1bbb55516p+1, 0x1.53524c73cea6cp+1, 0x1.0470591de2b57p+1,
                  0x1.2bd7609fd6558p+0, 0x1.1429ffd21db51p-1, 0x1.a7ed709ee182ap-3,
                  0x1.16e4deed286f8p-4, 0x1.41166p-6, 0x1.4899ep-8, 0x1.2f759p-10,
                  0x1.f76dcp-13); // error 2^-56.8
}

// (2 atanh(u/2) - u) / u^3, x = u^2, for x from 0 to 0.1178.
__HEDDLE_BOTH double log(double x) {
    return horner(x, 0x1.5555555555599p-4, 0x1.999999997e8e6p-7, 0x1.2492494279336p-9,
                  0x1.c71c51e1e8117p-12, 0x1.74664p-14, 0x1.39a1ep-16,
                  0x1.2f04p-18); // error 2^-59.2
}

// (2 atanh(u/2) - u - u^3/12) / u^5, x = u^2, for x from 0 to 0.1178.
__HEDDLE_BOTH double fine_log(double x) {
    return horner(x, 0x1.9999999999b3p-7, 0x1.2492492457d61p-9, 0x1.c71c722d67596p-12,
                  0x1.745ce9e26b2a8p-14, 0x1.3b1eec54fadecp-16, 0x1.0f7fep-18,
                  0x1.0e432p-20); // error 2^-66.3
}

// (cos(r) - 1) / r^2, x = r^2, for x from 0 to 0.6169.
__HEDDLE_BOTH double cos(double x) {
    return horner(x, -0x1p-1, 0x1.555555555554bp-5, -0x1.6c16c16c14fcp-10, 0x1.a01a019c80714p-16,
                  -0x1.27e4f7e33e47fp-22, 0x1.1ee9dp-29, -0x1.8f9f8p-37); // error 2^-63.7
}

// (sin(r) - r) / r^3, x = r^2, for x from 0 to 0.6169.
__HEDDLE_BOTH double sin(double x) {
    return horner(x, -0x1.5555555555547p-3, 0x1.111111110f621p-7, -0x1.a01a019bd7204p-13,
                  0x1.71de35516adfp-19, -0x1.ae5e5p-26, 0x1.5d8e5p-33); // error 2^-57.7
}

// (tan(r) - r) / r^3, x = r^2, for x from 0 to 0.6169.
__HEDDLE_BOTH double tan(double x) {
    return horner(x, 0x1.55555555554f7p-2, 0x1.1111111118078p-3, 0x1.ba1ba1b478a8fp-5,
                  0x1.664f49a72d6b6p-6, 0x1.226e126e5308ap-7, 0x1.d6d931da8972ap-9,
                  0x1.7d5b6e7bb01d7p-10, 0x1.37fa041163d95p-11, 0x1.d276cp-13, 0x1.1e1cfp-13,
                  -0x1.b86ffp-16, 0x1.76adap-14, -0x1.77e74p-15, 0x1.5dc3fp-16); // error 2^-56.1
}

// (asin(r) - r) / r^3, x = r^2, for x from 0 to 0.25.
__HEDDLE_BOTH double asin(double x) {
    return horner(x, 0x1.555555555539p-3, 0x1.333333336e7c1p-4, 0x1.6db6db427f13p-5,
                  0x1.f1c72c3726281p-6, 0x1.6e89f4704937p-6, 0x1.1c6bdea94416ap-6,
                  0x1.c6fdfe77644cbp-7, 0x1.8ec1673d299fep-7, 0x1.abdd26f714f6p-8,
                  0x1.3feb387967e36p-6, -0x1.09c4638768816p-6,
                  0x1.0568649778c36p-5); // error 2^-55.9
}

// (atan(r) - r) / r^3, x = r^2, for x from 0 to 1.
__HEDDLE_BOTH double atan(double x) {
    return horner(
        x, -0x1.555555555544ap-2, 0x1.9999999983f17p-3, -0x1.2492491f9c478p-3, 0x1.c71c709cfbff5p-4,
        -0x1.745d022031173p-4, 0x1.3b12b2401b2f9p-4, -0x1.1108985c8240cp-4, 0x1.e177e75dbd57bp-5,
        -0x1.ad32023cb2256p-5, 0x1.7ee1dbdba983p-5, -0x1.4f40697350039p-5, 0x1.170db1c21e375p-5,
        -0x1.a710f9a5aef9p-6, 0x1.16164f66cceap-6, -0x1.2cd647f1b08e1p-7, 0x1.f92457b771749p-9,
        -0x1.30f430e192a3ap-10, 0x1.d35882b0e900dp-13, -0x1.539302820e28bp-16); // error 2^-55.0
}

// (sinh(r) - r) / r^3, x = r^2, for x from 0 to 1.
__HEDDLE_BOTH double sinh(double x) {
    return horner(x, 0x1.555555555555fp-3, 0x1.1111111110a83p-7, 0x1.a01a01a0791a8p-13,
                  0x1.71de3a2a73043p-19, 0x1.ae647p-26, 0x1.6118dp-33,
                  0x1.b5319p-41); // error 2^-56.7
}

// (tanh(r) - r) / r^3, x = r^2, for x from 0 to 0.5625.
__HEDDLE_BOTH double tanh(double x) {
    return horner(x, -0x1.5555555555543p-2, 0x1.11111111103b4p-3, -0x1.ba1ba1b981a4dp-5,
                  0x1.664f4864846bfp-6, -0x1.226e31d5724cfp-7, 0x1.d6d348fbf2fe5p-9,
                  -0x1.7d9c7d3153d5cp-10, 0x1.35197p-11, -0x1.f2543p-13, 0x1.87f06p-14,
                  -0x1.1a05fp-15, 0x1.3e91dp-17, -0x1.8eeedp-20); // error 2^-57.3
}

// (sin(pi r) - pi r) / r^3, x = r^2, for x from 0 to 0.0625.
__HEDDLE_BOTH double sinpi(double x) {
    return horner(x, -0x1.4abbce625be48p+2, 0x1.466bc67758d38p+1, -0x1.32d2cce31b932p-1,
                  0x1.50783p-4, -0x1.e3009p-8, 0x1.e3fep-12); // error 2^-57.2
}

// (cos(pi r) - 1) / r^2, x = r^2, for x from 0 to 0.0625.
__HEDDLE_BOTH double cospi(double x) {
    return horner(x, -0x1.3bd3cc9be45dep+2, 0x1.03c1f081b5a67p+2, -0x1.55d3c7e3c320dp+0,
                  0x1.e1f5067b7c76fp-3, -0x1.a6d1e70e76bdap-6, 0x1.f9c88p-10,
                  -0x1.b15c8p-14); // error 2^-61.1
}

} // namespace polynomial

} // namespace __heddle

#endif
