#ifndef HEDDLE_CPU_SERVICES_ARITHMETIC_H
#define HEDDLE_CPU_SERVICES_ARITHMETIC_H

// Sets the thread's rounding mode: nearest, down, up or towards zero, from 0. Native code needs 0.
void set_rounding(unsigned rounding);

#endif
