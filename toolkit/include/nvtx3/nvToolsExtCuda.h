#include "../cuda.h"
#include "nvToolsExt.h"
