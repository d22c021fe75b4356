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

// (log(1 + x) - x) / x^2, for x from -0.334 to 0.334.
__HEDDLE_BOTH float log1p(float x) {
    return horner(x, -0x1.ffffd2p-2f, 0x1.555512p-2f, -0x1.00153cp-2f, 0x1.99cb06p-3f,
                  -0x1.50194ap-3f, 0x1.1f27eap-3f, -0x1.3bade4p-3f,
                  0x1.1cecd4p-3f); // error 2^-25.1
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
    return horner(x, 0x1.000000000000ap-1, 0x1.55555555554ffp-3, 0x1.5555555550657p-5,
                  0x1.11111111267a2p-7, 0x1.6c16c1849a5a9p-10, 0x1.a01a013138c6ap-13,
                  0x1.a01998e5f08efp-16, 0x1.71df1595911a8p-19, 0x1.28ae7e9627a06p-22,
                  0x1.ad9940e3b79eep-26); // error 2^-57.9
}

// (exp(x) - 1 - x) / x^2, for x from -0.42 to 0.42.
__HEDDLE_BOTH double expm1(double x) {
    return horner(x, 0x1p-1, 0x1.555555555556dp-3, 0x1.555555555551bp-5, 0x1.11111111098c4p-7,
                  0x1.6c16c16c29b59p-10, 0x1.a01a01d1848b9p-13, 0x1.a01a0164007cfp-16,
                  0x1.71ddacefa8e8dp-19, 0x1.27e533c451e23p-22, 0x1.afd30f766af16p-26,
                  0x1.1f293677a9db4p-29); // error 2^-58.3
}

// (2^x - 1) / x, for x from -0.501 to 0.501.
__HEDDLE_BOTH double exp2(double x) {
    return horner(x, 0x1.62e42fefa39efp-1, 0x1.ebfbdff82c5a5p-3, 0x1.c6b08d704a126p-5,
                  0x1.3b2ab6fb9ff4fp-7, 0x1.5d87fe78a0256p-10, 0x1.4309130f34d87p-13,
                  0x1.ffcbfc5e2c36bp-17, 0x1.62bfc6b22edb5p-20, 0x1.b52534c3bb766p-24,
                  0x1.e61cee4b1414bp-28, 0x1.e957ebf1aee78p-32); // error 2^-57.3
}

// (10^x - 1) / x, for x from -0.1508 to 0.1508.
__HEDDLE_BOTH double exp10(double x) {
    return horner(x, 0x1.26bb1bbb55516p+1, 0x1.53524c73cea78p+1, 0x1.0470591de2b47p+1,
                  0x1.2bd7609fd4d4p+0, 0x1.1429ffd21fcafp-1, 0x1.a7ed70a27082dp-3,
                  0x1.16e4deeb39763p-4, 0x1.41165d7015c6bp-6, 0x1.4899dfb0a154p-8,
                  0x1.2f7587cee0ca5p-10, 0x1.f76dc5c17662dp-13); // error 2^-57.2
}

// (2 atanh(u/2) - u) / u^3, x = u^2, for x from 0 to 0.1178.
__HEDDLE_BOTH double log(double x) {
    return horner(x, 0x1.5555555555592p-4, 0x1.999999997ff31p-7, 0x1.24924941e0043p-9,
                  0x1.c71c5214fa64cp-12, 0x1.74663ce937ef8p-14, 0x1.39a1e5b9ab052p-16,
                  0x1.2f03fdcfd4894p-18); // error 2^-59.5
}

// (2 atanh(u/2) - u - u^3/12) / u^5, x = u^2, for x from 0 to 0.1178.
__HEDDLE_BOTH double fine_log(double x) {
    return horner(x, 0x1.9999999999b3p-7, 0x1.2492492457d61p-9, 0x1.c71c722d674c4p-12,
                  0x1.745ce9e2764bbp-14, 0x1.3b1eec51abc16p-16, 0x1.0f7fe06ab9411p-18,
                  0x1.0e431b23204f1p-20); // error 2^-66.3
}

// (cos(r) - 1) / r^2, x = r^2, for x from 0 to 0.6169.
__HEDDLE_BOTH double cos(double x) {
    return horner(x, -0x1p-1, 0x1.555555555554ap-5, -0x1.6c16c16c14e4bp-10, 0x1.a01a019c68c84p-16,
                  -0x1.27e4f7d9289ebp-22, 0x1.1ee9cceaa8208p-29,
                  -0x1.8f9f7f4a0da9p-37); // error 2^-63.8
}

// (sin(r) - r) / r^3, x = r^2, for x from 0 to 0.6169.
__HEDDLE_BOTH double sin(double x) {
    return horner(x, -0x1.5555555555548p-3, 0x1.111111110f75ep-7, -0x1.a01a019bf2632p-13,
                  0x1.71de355f55bb6p-19, -0x1.ae5e54c1af669p-26,
                  0x1.5d8e50727ac4dp-33); // error 2^-57.9
}

// (tan(r) - r) / r^3, x = r^2, for x from 0 to 0.6169.
__HEDDLE_BOTH double tan(double x) {
    return horner(x, 0x1.55555555554f2p-2, 0x1.11111111182bap-3, 0x1.ba1ba1b46cf88p-5,
                  0x1.664f49a81d813p-6, 0x1.226e126371d37p-7, 0x1.d6d93270807f2p-9,
                  0x1.7d5b6c1f3d9c7p-10, 0x1.37fa08cee8355p-11, 0x1.d276c072abc6ap-13,
                  0x1.1e1cd957e47ap-13, -0x1.b86f384e7af1fp-16, 0x1.76ad8e7600521p-14,
                  -0x1.77e73d3e03137p-15, 0x1.5dc3f1e55e2b5p-16); // error 2^-56.2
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
    return horner(x, 0x1.5555555555556p-3, 0x1.111111111103fp-7, 0x1.a01a01a031b1fp-13,
                  0x1.71de3a40377dbp-19, 0x1.ae646b66198a6p-26, 0x1.6118d5faf84f4p-33,
                  0x1.b5318858a3fb9p-41); // error 2^-61.5
}

// (tanh(r) - r) / r^3, x = r^2, for x from 0 to 0.5625.
__HEDDLE_BOTH double tanh(double x) {
    return horner(x, -0x1.555555555554ap-2, 0x1.111111111046cp-3, -0x1.ba1ba1b97e475p-5,
                  0x1.664f4863ecd1fp-6, -0x1.226e31cca2e5ep-7, 0x1.d6d348780c478p-9,
                  -0x1.7d9c7b17f15c2p-10, 0x1.35196b810a673p-11, -0x1.f2542785e18ebp-13,
                  0x1.87f05e2370802p-14, -0x1.1a05efdc9047fp-15, 0x1.3e91d5c0b4734p-17,
                  -0x1.8eeed5f3297dcp-20); // error 2^-59.2
}

// (sin(pi r) - pi r) / r^3, x = r^2, for x from 0 to 0.0625.
__HEDDLE_BOTH double sinpi(double x) {
    return horner(x, -0x1.4abbce625be46p+2, 0x1.466bc67758c68p+1, -0x1.32d2cce31f6d6p-1,
                  0x1.507830080307cp-4, -0x1.e30094fc65f49p-8,
                  0x1.e3fdffa9ff67bp-12); // error 2^-57.9
}

// (cos(pi r) - 1) / r^2, x = r^2, for x from 0 to 0.0625.
__HEDDLE_BOTH double cospi(double x) {
    return horner(x, -0x1.3bd3cc9be45dep+2, 0x1.03c1f081b5a66p+2, -0x1.55d3c7e3c301bp+0,
                  0x1.e1f5067b54474p-3, -0x1.a6d1e6f94a88ep-6, 0x1.f9c87822ec418p-10,
                  -0x1.b15c7c548ea7ap-14); // error 2^-61.2
}

} // namespace polynomial

} // namespace __heddle

#endif
