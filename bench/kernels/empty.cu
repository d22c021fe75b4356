// Does nothing, to time a launch.
#include "dialect.h"

KERNEL empty(OUT(int) unused) {}
