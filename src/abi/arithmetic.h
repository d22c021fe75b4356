// The constant operands of the services that compute for native code.
#ifndef HEDDLE_ABI_ARITHMETIC_H
#define HEDDLE_ABI_ARITHMETIC_H

// SERVICE_ARITHMETIC takes one of these, a rounding (nearest, down, up, towards zero, from 0) and
// three binary64 operands.
typedef enum Arithmetic {
    ARITHMETIC_ADD,
    ARITHMETIC_SUBTRACT,
    ARITHMETIC_MULTIPLY,
    ARITHMETIC_DIVIDE,
    ARITHMETIC_ROOT,
    ARITHMETIC_FMA,
} Arithmetic;

#endif
