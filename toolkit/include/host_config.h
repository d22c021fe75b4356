// Old programs include this; Heddle has no host compiler to configure.
#include "host_defines.h"
