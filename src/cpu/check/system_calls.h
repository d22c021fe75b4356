// The system fails at a protected page where the program would fault, so watch.c would neither see
// a mistake nor let an innocent access through. The usual calls that move bytes therefore tell it.
#ifndef HEDDLE_CPU_CHECK_SYSTEM_CALLS_H
#define HEDDLE_CPU_CHECK_SYSTEM_CALLS_H

// Not with the device's lock.
void system_calls_intercept(void);

#endif
