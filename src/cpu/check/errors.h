// Errors that the API returns. Each is reported at once, and withdrawn if the program asks for its
// last error later. `heddle check` drops those whose call's result is used. None needs the lock.
#ifndef HEDDLE_CPU_CHECK_ERRORS_H
#define HEDDLE_CPU_CHECK_ERRORS_H

#include <stdbool.h>

// See CheckHooks.
void errors_note(const char *name, const char *text);
void errors_note_seen(void);

void errors_begin_call(void);
// Says why the calling thread's launch is refused, as in "the grid is empty".
void errors_explain_launch(const char *reason);
// Whether the calling thread's API call asks this for the first time.
bool errors_is_first_in_call(void);
// A finding explains why the calling thread's API call fails, or why a kernel may.
void errors_excuse_call(void);
void errors_excuse_fault(void);

// A kernel has failed, and all later calls do.
void errors_note_fault(void);
bool errors_had_fault(void);
bool errors_is_fault_excused(void);

#endif
