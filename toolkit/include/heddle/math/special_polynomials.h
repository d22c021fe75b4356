// Written by tools/math_coefficients.py; do not edit.
#ifndef HEDDLE_MATH_SPECIAL_POLYNOMIALS_H
#define HEDDLE_MATH_SPECIAL_POLYNOMIALS_H

#include <heddle/math/primitives.h>

namespace __heddle {

namespace polynomial {

// erf(r) / r - 1, x = r^2, for x from 0 to 1.
__HEDDLE_BOTH float erf(float x) {
    return horner(x, 0x1.06eba8p-3f, -0x1.81273ep-2f, 0x1.ce2cfp-4f, -0x1.b7f858p-6f,
                  0x1.53ff92p-8f, -0x1.a3c95cp-11f, 0x1.48edeep-14f); // error 2^-29.3
}

// log2(erfc(1 + x)), for x from 0 to 3.
__HEDDLE_BOTH float log2_erfc(float x) {
    return horner(x, -0x1.558eaep+1f, -0x1.e75318p+1f, -0x1.376414p+0f, -0x1.ea4452p-5f,
                  0x1.d26142p-7f, -0x1.563d2ep-9f, 0x1.130428p-12f); // error 2^-27.2
}

// (1 + 2a) erfcx(a) - 1, x = (a - 3) / (a + 3), for x from -1 to 1.
__HEDDLE_BOTH float erfcx(float x) {
    return horner(x, 0x1.03148cp-2f, -0x1.15c08p-3f, -0x1.85a186p-5f, 0x1.0982dcp-3f,
                  -0x1.e88bfap-4f, 0x1.17d31ep-4f, -0x1.85626ap-6f, 0x1.478c6cp-9f, 0x1.ec31d8p-10f,
                  -0x1.7cc36ep-11f, -0x1.87e1a6p-14f, 0x1.43d8ep-14f); // error 2^-26.7
}

// erfinv(r) / r - 1, x = -log(1 - r^2), for x from 0 to 5.
__HEDDLE_BOTH float erfinv(float x) {
    return horner(x, -0x1.d203b8p-4f, 0x1.db2a0cp-3f, 0x1.7a6df8p-7f, -0x1.31fb98p-9f,
                  -0x1.0b08f4p-13f, 0x1.752fdap-15f, 0x1.0cf2d6p-18f, -0x1.09e26ep-19f,
                  0x1.dba548p-23f, -0x1.2ebaa2p-27f); // error 2^-27.4
}

// x erfinv(r) / r - 1, x = 1 / sqrt(-log(1 - r^2)), for x from 0.098 to 0.448.
__HEDDLE_BOTH float erfinv_tail(float x) {
    __HEDDLE_UNFUSED
    return horner(x - 0x1.1p-2f, -0x1.614feap-5f, -0x1.8fe48ep-3f, 0x1.b49ca2p-4f, 0x1.180a42p-1f,
                  0x1.1de698p-6f, 0x1.335ea6p+3f, 0x1.3e675cp+5f, -0x1.31436ep+6f, -0x1.4e4a8ap+10f,
                  -0x1.03bd14p+8f, 0x1.55d572p+14f, 0x1.277e86p+13f,
                  -0x1.427714p+17f); // error 2^-26.2
}

// lgamma(1 + x) / x, for x from -0.5 to 0.5.
__HEDDLE_BOTH float lgamma1(float x) {
    return horner(x, -0x1.2788dp-1f, 0x1.a51a62p-1f, -0x1.9a4d2ep-2f, 0x1.1516b4p-2f,
                  -0x1.a8c53ap-3f, 0x1.5a61ccp-3f, -0x1.261232p-3f, 0x1.0c87dp-3f, -0x1.dde66cp-4f,
                  0x1.0b24f8p-4f, -0x1.e20428p-5f, 0x1.705d5cp-3f,
                  -0x1.538658p-3f); // error 2^-25.7
}

// lgamma(2 + x) / x, for x from -0.5 to 0.5.
__HEDDLE_BOTH float lgamma2(float x) {
    return horner(x, 0x1.b0ee6p-2f, 0x1.4a34ccp-2f, -0x1.13df94p-4f, 0x1.513476p-6f,
                  -0x1.e4739ap-8f, 0x1.7995b2p-9f, -0x1.2e27c2p-10f, 0x1.28ebb8p-11f,
                  -0x1.4a03b6p-12f); // error 2^-25.9
}

// a (lgamma(a) - Stirling's formula), x = 1 / a^2, for x from 0 to 0.01562.
__HEDDLE_BOTH float stirling(float x) {
    return horner(x, 0x1.555546p-4f, -0x1.6a1b3cp-9f); // error 2^-29.3
}

// erf(r) / r - 1, x = r^2, for x from 0 to 1.
__HEDDLE_BOTH double erf(double x) {
    return horner(x, 0x1.06eba8214db68p-3, -0x1.812746b0379b6p-2, 0x1.ce2f21a040a49p-4,
                  -0x1.b82ce311f0942p-6, 0x1.565bccf7f2519p-8, -0x1.c02db011397f8p-11,
                  0x1.f9a2b6bc6eb8bp-14, -0x1.f4ca152d2dbaap-17, 0x1.b97ddp-20, -0x1.5bfbbp-23,
                  0x1.d6d13p-27, -0x1.aadffp-31); // error 2^-56.0
}

// log2(erfc(1 + x)), for x from 0 to 5.
__HEDDLE_BOTH double log2_erfc(double x) {
    return horner(x, -0x1.558eada6637f3p+1, -0x1.e75328fe78c24p+1, -0x1.37627e9b5db3dp+0,
                  -0x1.eb313685a835p-5, 0x1.da5764095caefp-7, -0x1.7603d96323f91p-9,
                  0x1.6701a840b522cp-12, 0x1.3e3e33aac64ecp-15, -0x1.492a977b618cap-15,
                  0x1.d42c8096f6522p-17, -0x1.9ccbcp-19, 0x1.3d252p-22, 0x1.67b65p-24,
                  -0x1.9dfdfp-25, 0x1.a679p-27, -0x1.05bp-29, 0x1.7ac87p-33,
                  -0x1.ee3a6p-38); // error 2^-56.0
}

// (1 + 2a) erfcx(a) - 1, x = (a - 3) / (a + 3), for x from -1 to 1.
__HEDDLE_BOTH double erfcx(double x) {
    return horner(x, 0x1.03148b5f9261dp-2, -0x1.15c084bb9e8fp-3, -0x1.85a15c58aa5e6p-5,
                  0x1.098366a5b460fp-3, -0x1.e88b803a49a51p-4, 0x1.17ca2877f30f3p-4,
                  -0x1.8574c40b9aa9p-6, 0x1.4b884e4126d4fp-9, 0x1.ef1bdd25c157ap-10,
                  -0x1.98db50c6b696ep-11, -0x1.b9126a7eed6a6p-14, 0x1.065a3328e64c3p-13,
                  0x1.4c23dfb4c68p-18, -0x1.513b368eac509p-16, -0x1.88722cd6a769ep-21,
                  0x1.d20e5806d3582p-19, 0x1.7e3c8p-22, -0x1.4b0bap-21, -0x1.2e204p-23,
                  0x1.b5707p-24, 0x1.61d7p-25, -0x1.c99a8p-27, -0x1.1be7dp-27, 0x1.0f569p-30,
                  0x1.d14cep-31); // error 2^-56.2
}

// erfinv(r) / r - 1, x = -log(1 - r^2), for x from 0 to 5.
__HEDDLE_BOTH double erfinv(double x) {
    __HEDDLE_UNFUSED
    return horner(x - 0x1.4p+1, 0x1.00b8b9f9dbde9p-1, 0x1.f91e8993f0d16p-3, -0x1.11c3c302df99fp-8,
                  -0x1.4863cdfb622f9p-10, 0x1.c9b437ecf7f8ap-13, -0x1.4f47fe70650b9p-18,
                  -0x1.ca9227ad6f9edp-19, 0x1.01037e175573bp-21, 0x1.ccff4fe8c53e6p-27,
                  -0x1.752fd32b5c423p-27, 0x1.f2cd4940592eep-31, 0x1.0703d3fad2beep-33,
                  -0x1.11a14fce041cp-35, 0x1.00bbf2fb5aabbp-40, 0x1.2e6cc925996c5p-41,
                  -0x1.575875aee5604p-44, -0x1.ca82bb564bcap-49, 0x1.1363032ba411cp-49,
                  -0x1.d21e088468e47p-54, -0x1.00bbb10642a4bp-55, 0x1.753b66539e618p-59,
                  0x1.da0b8fc84e065p-63); // error 2^-54.8
}

// x erfinv(r) / r - 1, x = 1 / sqrt(-log(1 - r^2)), for x from 0.0366 to 0.448.
__HEDDLE_BOTH double erfinv_tail(double x) {
    __HEDDLE_UNFUSED
    if (x < 0x1.3333333333333p-3)
        return horner(x - 0x1.8p-4, -0x1.4448b74546339p-7, -0x1.50eeeecea2056p-3,
                      -0x1.86b495652b68p-2, 0x1.bff943c441c16p+0, -0x1.3100fc90b205bp+2,
                      0x1.3d9f2e6ed9237p+4, -0x1.af4af92758839p+6, 0x1.49d86bd1ebc6bp+9,
                      -0x1.12b0f6856c683p+12, 0x1.e83ccd58dd20fp+14, -0x1.c80077c64f4ebp+17,
                      0x1.b6ffcee8b41a6p+20, -0x1.b01c2d7139713p+23, 0x1.e2df507189dd2p+26,
                      -0x1.1c5dca30560e1p+30, 0x1.0c64bead7d86ap+32, 0x1.4fd2ff0edb053p+33,
                      0x1.bd557f04bcc85p+40, -0x1.a479715953f2bp+44, -0x1.55ef0b0d96032p+47,
                      0x1.7671b48cf97acp+51, 0x1.79fbe95bc70f3p+54,
                      -0x1.2b0f294a1e29ep+58); // error 2^-55.6
    return horner(x - 0x1.3p-2, -0x1.924e75c224454p-5, -0x1.7eda900434c03p-3, 0x1.4a8120a8e27afp-3,
                  0x1.52962ea147d23p-1, 0x1.f103dcfcd8877p+0, 0x1.b8b7b7baecd87p+3,
                  -0x1.6ac2d85a339fap+3, -0x1.97746841d418ep+8, -0x1.3c2b49bd67e33p+8,
                  0x1.6bfcc856c0bb2p+13, 0x1.ba5512ccf54e2p+11, -0x1.3ff2d6846bb32p+18,
                  0x1.d91698c90cbccp+18, 0x1.d383d7e87ba72p+22, -0x1.0234aadb5a5dp+25,
                  -0x1.5c5bfa8d393b2p+26, 0x1.1b3de0d9f0a04p+30, -0x1.1bb85345372b6p+31,
                  -0x1.26cae66e9e28fp+34, 0x1.2fe2515ab88cp+37, -0x1.1b2cbe04f0ee9p+38,
                  -0x1.c841990f94481p+41, 0x1.ba7406c8d7524p+44, 0x1.b1ea86809a1c3p+43,
                  -0x1.bde11d2ab98b1p+49, 0x1.adbf08736d2fbp+50, 0x1.02f723b04cf76p+54,
                  -0x1.a835ae54b4451p+55, -0x1.596e2163a4ca1p+57, 0x1.6ef885f4a74ccp+59,
                  0x1.9e12cfb33a467p+59, -0x1.04396586d47f8p+62); // error 2^-55.6
}

// lgamma(1 + x) / x, for x from -0.5 to 0.5.
__HEDDLE_BOTH double lgamma1(double x) {
    return horner(
        x, -0x1.2788cfc6fb619p-1, 0x1.a51a6625307d4p-1, -0x1.9a4d55beab31ap-2, 0x1.151322ac7d52dp-2,
        -0x1.a8b9c17a984b2p-3, 0x1.5b40cb103d251p-3, -0x1.2703a1e35159p-3, 0x1.010b36a52cbe1p-3,
        -0x1.c8066d8fd62d4p-4, 0x1.9a01e5aae7319p-4, -0x1.748c92181eab4p-4, 0x1.556abde2f4557p-4,
        -0x1.3b15c4f725e3dp-4, 0x1.249664fa58303p-4, -0x1.118178293fb6ep-4, 0x1.00201489e8f8cp-4,
        -0x1.d987d989afb84p-5, 0x1.c36708535fd39p-5, -0x1.e771d4eeab45ep-5, 0x1.b996b872ad892p-5,
        -0x1.01e05b4802401p-6, 0x1.8c80b74889865p-6, -0x1.232194c9bafc6p-3, 0x1.d89129944fd71p-4,
        0x1.314d68a62c52cp-3, -0x1.d96491e884e0bp-4, -0x1.c79116827cd55p-3,
        0x1.95a750e7c882dp-3); // error 2^-55.9
}

// lgamma(2 + x) / x, for x from -0.5 to 0.5.
__HEDDLE_BOTH double lgamma2(double x) {
    return horner(x, 0x1.b0ee6072093cep-2, 0x1.4a34cc4a60fa8p-2, -0x1.13e001a55753dp-4,
                  0x1.51322ac7d703ap-6, -0x1.e404fc21ded65p-8, 0x1.7add6eaffafd6p-9,
                  -0x1.38ac5bfa937a9p-10, 0x1.0b36ae961af74p-11, -0x1.d3fd6b85f8cd7p-13,
                  0x1.a1281d8a0270fp-14, -0x1.78d8db6821d49p-15, 0x1.57ff5a82d50f4p-16,
                  -0x1.3d4eep-17, 0x1.26c01p-18, -0x1.08ea5p-19, 0x1.e4f0bp-21, -0x1.38458p-21,
                  0x1.3c1cbp-22); // error 2^-56.0
}

// a (lgamma(a) - Stirling's formula), x = 1 / a^2, for x from 0 to 0.01562.
__HEDDLE_BOTH double stirling(double x) {
    return horner(x, 0x1.555555555554p-4, -0x1.6c16c16b16402p-9, 0x1.a019fa04c5b2fp-11,
                  -0x1.380dp-11, 0x1.b68ccp-11, -0x1.ac3eap-10); // error 2^-58.1
}

// (1 / gamma(1 + x) - 1) / x, for x from -0.5 to 0.5.
__HEDDLE_BOTH double rgamma(double x) {
    return horner(x, 0x1.2788cfc6fb61bp-1, -0x1.4fcf4026afa24p-1, -0x1.5815e8fa284dp-5,
                  0x1.5512320b432cdp-3, -0x1.59af103bf8fffp-5, -0x1.3b4af282e16p-7,
                  0x1.d919c5034885p-8, -0x1.3171139fde1fep-10, -0x1.c364d01af929p-13,
                  0x1.0c8ab1e4552c9p-13, -0x1.51d66p-16, -0x1.5036bp-20, 0x1.31836p-20,
                  -0x1.aee16p-23); // error 2^-56.2
}

// j0(r), x = r^2, for x from 0 to 2.25.
__HEDDLE_BOTH double j0_small(double x) {
    return horner(x, 0x1p+0, -0x1.ffffffffffffep-3, 0x1.ffffffffffec7p-7, -0x1.c71c71c713c2fp-12,
                  0x1.c71c71c2f978fp-18, -0x1.23456659231acp-24, 0x1.02e7fp-31, -0x1.51fc6p-39,
                  0x1.4782bp-47); // error 2^-58.3
}

// j0(x), for x from 1.5 to 8.
__HEDDLE_BOTH double j0(double x) {
    __HEDDLE_UNFUSED
    if (x < 0x1p+2)
        return (x - 0x1.33d152e971b4p+1 - -0x1.0f539d7da258ep-53) *
               horner(x - 0x1.6p+1, -0x1.e6f1cfa935caap-2, 0x1.260c4d5306d86p-3,
                      0x1.7a5a1ec6d45c2p-5, -0x1.738a7d21a2e75p-7, -0x1.b4dda5cb2e944p-10,
                      0x1.679bd177eb3ecp-12, 0x1.096f9d8876b4ep-15, -0x1.77498be85ded5p-18,
                      -0x1.8e159514e4d85p-22, 0x1.ec9d7bfcc9c75p-25, 0x1.94dac7fc2ddacp-29,
                      -0x1.bd037ba2a22a3p-32, -0x1.29203e4c708b6p-36, 0x1.1f55a82f41918p-39,
                      0x1.39fa4d3d3cb79p-44); // error 2^-54.7
    if (x < 0x1.ap+2)
        return (x - 0x1.6148f5b2c2e45p+2 - 0x1.75054cd60a517p-54) *
               horner(x - 0x1.5p+2, 0x1.60ea8a62c90f3p-2, -0x1.666dd3e35db35p-10,
                      -0x1.c879b56a60d48p-5, 0x1.111324ef38ea3p-9, 0x1.3ff67416245cap-9,
                      -0x1.90c4e8d2030edp-14, -0x1.aec1b5db1181ep-15, 0x1.f9b83591b3bf1p-20,
                      0x1.580f98cd278edp-21, -0x1.723ba6a04cef5p-26, -0x1.6d30d399d4539p-28,
                      0x1.66fd1661d44bdp-33, 0x1.1497e54437de4p-35, -0x1.e69b4e6da88bp-41,
                      -0x1.341cbc3739d7p-43); // error 2^-54.9
    return horner(x - 0x1.dp+2, 0x1.2b013ddfbec0bp-2, -0x1.18e920168c571p-4, -0x1.21517a8f84eeep-3,
                  0x1.22207637f7bfp-6, 0x1.5f8ff4e4ea4dcp-7, -0x1.1f0c4462ffccbp-10,
                  -0x1.4864f8111e07bp-12, 0x1.d37910b40330ep-16, 0x1.4aa080f6e75c1p-18,
                  -0x1.a3e9453dc7ac4p-22, -0x1.a3ffa2117274bp-25, 0x1.e23c45b8c327ap-29,
                  0x1.6cf16aebfc08cp-32, -0x1.7f9ce18522808p-36); // error 2^-53.4
}

// (y0(r) without its singular terms), x = r^2, for x from 0 to 0.25.
__HEDDLE_BOTH double y0_small(double x) {
    return horner(x, -0x1.2e4d699cbd01fp-4, 0x1.6bbcb4103429ep-3, -0x1.075b1bbf428dp-6,
                  0x1.1a6206b9d042p-11, -0x1.3e997c5e3e949p-17, 0x1.bce8c69f2f061p-24,
                  -0x1.a8356a8fb07cp-31); // error 2^-53.3
}

// y0(x), for x from 0.5 to 8.
__HEDDLE_BOTH double y0(double x) {
    __HEDDLE_UNFUSED
    if (x < 0x1.4cccccccccccdp+0)
        return (x - 0x1.c982eb8d417eap-1 - 0x1.ea9d270347f83p-56) *
               horner(x - 0x1.dp-1, 0x1.bf16a4ee093f8p-1, -0x1.f24637761a35ep-2,
                      0x1.b28265b2a82adp-3, -0x1.b9063d8206bdp-3, 0x1.a6c3ddb36a559p-3,
                      -0x1.86276a202064cp-3, 0x1.729f0c0dc8a93p-3, -0x1.6745a2425c0b2p-3,
                      0x1.61464edd8e24ep-3, -0x1.5f6f0b9ea9d08p-3, 0x1.60f9cd49cfd7dp-3,
                      -0x1.655f76cce1dcdp-3, 0x1.6c04a28f8d6c1p-3, -0x1.74e328ce8c1d1p-3,
                      0x1.83be802c834abp-3, -0x1.949fc78f55471p-3, 0x1.816dcf17bedc8p-3,
                      -0x1.78fe20ed455f5p-3, 0x1.36edfb2195defp-2, -0x1.7f180c42ef091p-2,
                      -0x1.15db6e196cf8p-4, 0x1.bdd3ce2bf325fp-3, 0x1.be0508cc12cbp-1,
                      -0x1.1677ac7ff6fdp+0); // error 2^-53.1
    if (x < 0x1.6666666666666p+1)
        return horner(x - 0x1p+1, 0x1.054ff5cd68c8dp-1, 0x1.b667a39146637p-4, -0x1.20b670067d321p-2,
                      0x1.135957245671ep-5, 0x1.a57be2ff79af3p-8, 0x1.6e6a04c207f68p-9,
                      -0x1.fc6550b51656fp-10, 0x1.68badaa44288p-11, -0x1.317f43ed617adp-12,
                      0x1.17c18fd714d63p-13, -0x1.fc780d63f58e4p-15, 0x1.d02531ccdfb21p-16,
                      -0x1.ab0f37ac40aa7p-17, 0x1.8ae2b966b2503p-18, -0x1.6eb57a1b2e18ap-19,
                      0x1.5b869006cdb75p-20, -0x1.4e90312c797aep-21, 0x1.1e427e3311642p-22,
                      -0x1.b27f00ccad7bfp-24, 0x1.330fe293adc02p-24, -0x1.e3c2b800cc55fp-25,
                      0x1.359891f0bc35dp-26); // error 2^-53.8
    if (x < 0x1.6p+2)
        return (x - 0x1.fa9534d98569cp+1 - -0x1.f06ae7804384ep-54) *
               horner(x - 0x1.1p+2, -0x1.880cffe3a0941p-2, 0x1.54653b59c9e61p-4,
                      0x1.a57853aa7583cp-5, -0x1.2df296e929dccp-7, -0x1.e1a13358c6405p-10,
                      0x1.20c250147b76fp-12, 0x1.511e31aeeceddp-15, -0x1.77ab0c479279bp-18,
                      -0x1.3863ae1f9f8c9p-22, 0x1.5264267644bebp-26, 0x1.66867fd3d32c6p-27,
                      -0x1.0372cbd5cf392p-29, 0x1.587cf1883b09ep-32, -0x1.384d3bb5d41dap-34,
                      0x1.1fa0485b3fa6ap-36, -0x1.14ded67e8bd2ep-38, 0x1.b3481914bf3b8p-41,
                      -0x1.4cc5bc2cb75e2p-44, 0x1.e90c1c23cafbdp-45,
                      -0x1.c443c37e72352p-46); // error 2^-54.0
    return (x - 0x1.c581dc4e72103p+2 - -0x1.9774a495f56cfp-54) *
           horner(x - 0x1.bp+2, 0x1.34eee4b2f27c7p-2, 0x1.858bb5a4fa6f8p-7, -0x1.986087c7fc3c5p-5,
                  0x1.1bae915954d43p-12, 0x1.31928eb784cabp-9, -0x1.671ee28d0bf6fp-15,
                  -0x1.a6ce14e76d82fp-15, 0x1.1a6af6666dea7p-20, 0x1.596eaa13f95c2p-21,
                  -0x1.df487bd21b0bbp-27, -0x1.6f501a8deea5fp-28, 0x1.d3fc1b79e3916p-34,
                  0x1.1fe8b2f49bfe1p-35, -0x1.9668309343b57p-41,
                  -0x1.1a019444cab04p-43); // error 2^-55.0
}

// Hankel's P0(a), x = 1 / a^2, for x from 0 to 0.01562.
__HEDDLE_BOTH double hankel_p0(double x) {
    return horner(x, 0x1.fffffffffffffp-1, -0x1.1fffffffdee07p-4, 0x1.cb5ffeabd11aep-4,
                  -0x1.251e36c6d1314p-1, 0x1.848c9384ce711p+2, -0x1.b413p+6, 0x1.60397p+11,
                  -0x1.4b812p+16, 0x1.1aa9fp+21, -0x1.5252bp+25, 0x1.8b379p+28); // error 2^-52.8
}

// a times Hankel's Q0(a), x = 1 / a^2, for x from 0 to 0.01562.
__HEDDLE_BOTH double hankel_q0(double x) {
    return horner(x, -0x1.ffffffffff30fp-4, 0x1.2bfffff010075p-4, -0x1.d11dd1796e1f1p-3,
                  0x1.ba3c936a07d5p+0, -0x1.849590edde163p+4, 0x1.082d878786366p+9,
                  -0x1.c456889532432p+13, 0x1.75e59fcc732d5p+18, -0x1.c1dc192bcec53p+22,
                  0x1.0c6e60544bfd2p+26); // error 2^-51.8
}

// i0(r), x = r^2, for x from 0 to 16.
__HEDDLE_BOTH double i0_small(double x) {
    return horner(x, 0x1p+0, 0x1.0000000000001p-2, 0x1.fffffffffff7bp-7, 0x1.c71c71c71de22p-12,
                  0x1.c71c71c6de048p-18, 0x1.2345678fc51f2p-24, 0x1.02e85b49973ap-31,
                  0x1.522a627489e8fp-39, 0x1.52270b48b5a4cp-47, 0x1.0b6a4p-55, 0x1.510dbp-64,
                  0x1.a7e27p-73); // error 2^-57.6
}

// i0(a) sqrt(a) / exp(a), x = 1 / a, for x from 0.0013 to 0.25.
__HEDDLE_BOTH double i0_large(double x) {
    __HEDDLE_UNFUSED
    if (x < 0x1.999999999999ap-4)
        return horner(
            x - 0x1.ap-5, 0x1.9b3037b5b9d2dp-2, 0x1.b1ed990819b6bp-5, 0x1.1123aca197c32p-5,
            0x1.53b85145a4d5dp-5, 0x1.4e0a7dbc7c624p-4, 0x1.d8639e747726dp-3, 0x1.cbe134c373b37p-1,
            0x1.3125e5ff26e86p+2, 0x1.1812798f2243p+5, 0x1.63cdb3083f441p+8, 0x1.0b29efb1091c6p+12,
            0x1.8bacf5f95a59ap+14, -0x1.980ac0b0e508ep+19, -0x1.4111d634af124p+24,
            -0x1.1f999af6dd90fp+24, 0x1.cc2398523e7d6p+31, 0x1.ef8a196194856p+33,
            -0x1.7538437924bddp+38, -0x1.5817d8fc0ee2bp+40, 0x1.2201447e5e54p+44); // error 2^-53.7
    return horner(x - 0x1.6p-3, 0x1.a25cc8d03d0adp-2, 0x1.05f9cf1a1f867p-4, 0x1.06f08ac756243p-4,
                  0x1.1c44b29ae75d4p-3, 0x1.93611e466431fp-8, -0x1.6d0a5c9747085p+1,
                  -0x1.2a9eb77b7f318p+2, 0x1.1bc4505825433p+6, -0x1.642a545d53bb1p+1,
                  -0x1.d30f759fc811ep+10, 0x1.b50522447833ap+12, 0x1.46f047bd4721ep+14,
                  -0x1.27a102e70f814p+18, 0x1.091aa72af14f3p+20, 0x1.18bf84b8ecb3bp+21,
                  -0x1.76460cf87249cp+25, 0x1.f047134a35dcp+27, 0x1.2f089921702b3p+23,
                  -0x1.d4355f485714bp+32, 0x1.c5fd792a62d93p+34); // error 2^-54.5
}

// j1(r) / r, x = r^2, for x from 0 to 2.25.
__HEDDLE_BOTH double j1_small(double x) {
    return horner(x, 0x1p-1, -0x1.fffffffffffbep-5, 0x1.555555555284bp-9, -0x1.c71c71c47bcefp-15,
                  0x1.6c16c04079a79p-21, -0x1.845bfaa1e97a7p-28, 0x1.27bf1ab5c294ep-35,
                  -0x1.47bf344c7e891p-43); // error 2^-55.1
}

// j1(x), for x from 1.5 to 8.
__HEDDLE_BOTH double j1(double x) {
    __HEDDLE_UNFUSED
    if (x < 0x1.8p+1)
        return horner(x - 0x1.2p+1, 0x1.18c50c47440ddp-1, -0x1.49acaa2116f51p-3,
                      -0x1.795b6928a74d8p-3, 0x1.c2393af908f36p-6, 0x1.8bfcef0471f19p-7,
                      -0x1.50f9806a6aacp-10, -0x1.64eb6635cd36ep-12, 0x1.dd0763426228ep-16,
                      0x1.669c7b43071f3p-18, -0x1.8bc4e19cef497p-22, -0x1.cbb1ef9ac3a77p-25,
                      0x1.b084a9aa50862p-29, 0x1.9422d2770e9c2p-32,
                      -0x1.49ed2b8e4ccb5p-36); // error 2^-53.2
    if (x < 0x1.6p+2)
        return (x - 0x1.ea75575af6f09p+1 - -0x1.60155a9d1b256p-53) *
               horner(x - 0x1.1p+2, -0x1.7cccdcf297effp-2, 0x1.80994e5f47e74p-4,
                      0x1.6e4ca6574dfb4p-5, -0x1.180d7f8a46db3p-7, -0x1.cc3119c42a82ep-10,
                      0x1.22bd611f41236p-12, 0x1.23699014f640fp-15, -0x1.3c160e30a81b5p-18,
                      -0x1.bf2ca9e42c1b8p-22, 0x1.aa08ee46dd731p-25, 0x1.cd191b0c00653p-29,
                      -0x1.8800684d40b51p-32, -0x1.558877013367p-36, 0x1.0072be97d958dp-39,
                      0x1.713cdd1dd8552p-44); // error 2^-53.8
    return (x - 0x1.c0ff5f3b4725p+2 - -0x1.b226d9d243827p-54) *
           horner(x - 0x1.bp+2, 0x1.35b199b15d40ap-2, 0x1.0a36e87349a27p-8, -0x1.8dbfc419d2becp-5,
                  0x1.af08b39db4346p-11, 0x1.2368cd5cbc1abp-9, -0x1.aab0ee31922e6p-15,
                  -0x1.952a63c36f9dfp-15, 0x1.31e54658a8124p-20, 0x1.4acd5973ef647p-21,
                  -0x1.e2e65a477d897p-27, -0x1.6485e84157d1cp-28, 0x1.ec5bc065e16b9p-34,
                  0x1.10f5f41a1d8b5p-35, -0x1.59b7930e391cdp-41,
                  -0x1.304fff5258a76p-43); // error 2^-53.9
}

// (y1(r) without its singular terms) / r, x = r^2, for x from 0 to 0.25.
__HEDDLE_BOTH double y1_small(double x) {
    return horner(x, -0x1.91866143cbc8ap-3, 0x1.bd3975c75b42bp-5, -0x1.835b97893c74ep-9,
                  0x1.2c7dbfe27c794p-14, -0x1.0a77dedf78b7ep-20, 0x1.329f4b4b7e93dp-27,
                  -0x1.99455945f753dp-35); // error 2^-54.5
}

// y1(x), for x from 0.5 to 8.
__HEDDLE_BOTH double y1(double x) {
    __HEDDLE_UNFUSED
    if (x < 0x1.ccccccccccccdp-1)
        return horner(x - 0x1.6p-1, -0x1.1eedd9c1f2bd8p+0, 0x1.6cfb9aba1d4bap+0,
                      -0x1.a9817d0be1a44p+0, 0x1.5c9a23ceecccfp+1, -0x1.05411541ff1d5p+2,
                      0x1.7d9b3c9b821dfp+2, -0x1.1675a42d921f3p+3, 0x1.95eaf250e8cfap+3,
                      -0x1.279e184f10b54p+4, 0x1.ae62cf6f854cep+4, -0x1.3936cfb273b2cp+5,
                      0x1.c7c284350beb8p+5, -0x1.4b7a17fb8823fp+6, 0x1.e31ec81f10685p+6,
                      -0x1.616c1984c8d92p+7, 0x1.f79413b167316p+7, -0x1.569e16fea6abcp+8,
                      0x1.1db2a12524b14p+9, -0x1.1edbf4a6edb3fp+10,
                      0x1.3716b97ccf089p+10); // error 2^-53.7
    if (x < 0x1.999999999999ap+0)
        return horner(x - 0x1.4p+0, -0x1.2b31c35470a4bp-1, 0x1.73900273b3879p-1,
                      -0x1.7b14818691035p-3, 0x1.76b24767852e4p-3, -0x1.a0cac8e8d1e08p-3,
                      0x1.4eea9ef239b86p-3, -0x1.0a87ae22f35f9p-3, 0x1.ad8d8e2145be3p-4,
                      -0x1.594983da6f025p-4, 0x1.1508654f87fdep-4, -0x1.bc2dd2ee3aeabp-5,
                      0x1.63e25a4c08573p-5, -0x1.1ce21c29e748fp-5, 0x1.c8483694c9453p-6,
                      -0x1.70b55f295da3p-6, 0x1.26ab9b80a9b4ap-6, -0x1.a914238469c35p-7,
                      0x1.57fa1a29ebf9ap-7, -0x1.c37907cdb0924p-7,
                      0x1.62c34f13df677p-7); // error 2^-53.6
    if (x < 0x1.ccccccccccccdp+1)
        return (x - 0x1.193bed4dff243p+1 - -0x1.bd1e50d219bfdp-55) *
               horner(x - 0x1.5p+1, 0x1.db09f28d17cd1p-2, -0x1.2dac6a2056db5p-3,
                      -0x1.0a1498cd19e21p-5, 0x1.1ea85b0646b66p-8, 0x1.f36639f0ed1c8p-9,
                      -0x1.21d66ae18903cp-10, 0x1.2655d1802782p-12, -0x1.eabfd965dedb7p-14,
                      0x1.8d228ee65b7b8p-15, -0x1.2f191871a0ed4p-16, 0x1.cf0e304da8443p-18,
                      -0x1.627dd04011f69p-19, 0x1.0f05f505afa79p-20, -0x1.9ef7b46f05281p-22,
                      0x1.3e01cf643f1adp-23, -0x1.da3d57a3e63dap-25, 0x1.5e9111273c894p-26,
                      -0x1.3e979c28f801bp-27, 0x1.16b21679e8c7p-28, -0x1.09271d0ddb062p-31,
                      -0x1.9c90019389d6cp-35, -0x1.ca6a493ee2707p-32,
                      0x1.bec05277d7dd7p-33); // error 2^-54.2
    if (x < 0x1.a666666666666p+2)
        return (x - 0x1.5b7fe4e87b02ep+2 - 0x1.dfe7bac228e8cp-52) *
               horner(x - 0x1.4p+2, -0x1.6061c9e28e6dep-2, -0x1.cc11315ecdbffp-7,
                      0x1.b8e3538e08aefp-5, -0x1.fe4cca64713fbp-13, -0x1.33759d07a05a4p-9,
                      0x1.3252091ca4ecfp-16, 0x1.b537c3674eb8dp-15, -0x1.d50f1dcb28d4p-21,
                      -0x1.3e900a37b5fb3p-21, -0x1.6cb786761e8cp-29, 0x1.051e7b47e4126p-27,
                      -0x1.16ba56bf3b335p-31, 0x1.f59d024ba1b9ap-35, -0x1.391f29482e6a3p-36,
                      0x1.068a3d760bcbcp-38, -0x1.7a93dba62045p-41, 0x1.5bdbd94f008c4p-43,
                      -0x1.89ac161c664a6p-45, 0x1.db115de721994p-48); // error 2^-54.4
    return horner(x - 0x1.dp+2, -0x1.284ad730f7a36p-2, 0x1.69cf713b613p-4, 0x1.162dde69a6864p-3,
                  -0x1.4a337678251b9p-6, -0x1.49b872b4a77e7p-7, 0x1.2c91fc0d9154ap-10,
                  0x1.3352c0d3555d7p-12, -0x1.d6f445bad00e1p-16, -0x1.387fba473254fp-18,
                  0x1.a348ae2addd62p-22, 0x1.8d850d61c405ap-25, -0x1.d9d3f73b0c2bdp-29,
                  -0x1.6284e222b4b94p-32, 0x1.a0f6ca57420abp-36); // error 2^-54.6
}

// Hankel's P1(a), x = 1 / a^2, for x from 0 to 0.01562.
__HEDDLE_BOTH double hankel_p1(double x) {
    return horner(x, 0x1p+0, 0x1.dfffffffe9424p-4, -0x1.274fff6d0554p-3, 0x1.5a69b0c0454afp-1,
                  -0x1.b8623p+2, 0x1.e2584p+6, -0x1.80618p+11, 0x1.6811cp+16, -0x1.33581p+21,
                  0x1.713d7p+25, -0x1.b151fp+28); // error 2^-52.4
}

// a times Hankel's Q1(a), x = 1 / a^2, for x from 0 to 0.01562.
__HEDDLE_BOTH double hankel_q1(double x) {
    return horner(x, 0x1.7fffffffffc8cp-2, -0x1.a3ffffeefec73p-4, 0x1.1c3ce7301c123p-2,
                  -0x1.fe4747529768dp+0, 0x1.b260dee559ab1p+4, -0x1.21b03778c34c1p+9,
                  0x1.ea7b334a829e2p+13, -0x1.92fe116abc58ep+18, 0x1.e3566355eb891p+22,
                  -0x1.1fe7d65f2d71dp+26); // error 2^-51.7
}

// i1(r) / r, x = r^2, for x from 0 to 16.
__HEDDLE_BOTH double i1_small(double x) {
    return horner(x, 0x1p-1, 0x1.ffffffffffffep-5, 0x1.555555555558cp-9, 0x1.c71c71c71c15ep-15,
                  0x1.6c16c16c14949p-21, 0x1.845c8a0f04f0cp-28, 0x1.27e4fb1b9a29ap-35,
                  0x1.522a548a1b65ap-43, 0x1.2c958p-51, 0x1.abc52p-60, 0x1.eb87fp-69,
                  0x1.16de3p-77); // error 2^-57.4
}

// i1(a) sqrt(a) / exp(a), x = 1 / a, for x from 0.0013 to 0.25.
__HEDDLE_BOTH double i1_large(double x) {
    __HEDDLE_UNFUSED
    if (x < 0x1.999999999999ap-4)
        return horner(x - 0x1.ap-5, 0x1.909baf905bcfep-2, -0x1.3cd4a4359080ep-3,
                      -0x1.bacc2de6a5eabp-5, -0x1.ce275c992d801p-5, -0x1.a0d614f5054bbp-4,
                      -0x1.17c574b2534bbp-2, -0x1.06d68f3e9748dp+0, -0x1.539578879a57cp+2,
                      -0x1.3149dd3cf0eadp+5, -0x1.7d6bf318afd6ep+8, -0x1.1aad6d38e9434p+12,
                      -0x1.b499461f949fep+14, 0x1.93aa6218d573dp+19, 0x1.4ea5ac96a509fp+24,
                      0x1.112263580347ap+25, -0x1.d46c914a06fe8p+31, -0x1.29fb2adc665ecp+34,
                      0x1.73192971a32fep+38, 0x1.95361043d5687p+40,
                      -0x1.18e60dccc6cf7p+44); // error 2^-55.6
    return horner(x - 0x1.6p-3, 0x1.7c798342ca685p-2, -0x1.5f6d07db4da3bp-3, -0x1.7fc6e45e4bc9p-4,
                  -0x1.6b7a0c3305892p-3, -0x1.141cd33f5185dp-4, 0x1.8c0e7dd7ebd2p+1,
                  0x1.97f004a85cbd1p+2, -0x1.2b7cda75d66e1p+6, -0x1.e3ad11b763391p+4,
                  0x1.fb86387bd8cd7p+10, -0x1.a3322334a07b3p+12, -0x1.97176179e891dp+14,
                  0x1.37a9fa5701b08p+18, -0x1.f99a978769402p+19, -0x1.7b4b43e813f25p+21,
                  0x1.90a404f5692bep+25, -0x1.da3ea14248363p+27, -0x1.4b3a38def45c5p+27,
                  0x1.d6ade02ab7ae1p+32, -0x1.9c4979d97fb33p+34); // error 2^-53.8
}

} // namespace polynomial

} // namespace __heddle

#endif
