#include "../driver_types.h"
#include "nvToolsExt.h"
