// Prints the instruction table for the generator: a spelling and one of its forms on each line.
#include "ptx/code.h"

#include <stdio.h>

int main(void) {
    for (PtxOpcode opcode = 0; opcode < PTX_OPCODE_COUNT; opcode++) {
        const PtxOpcodeInfo *info = ptx_opcode_info(opcode);
        for (const char *const *form = info->forms; *form; form++)
            printf("%s %s\n", info->spelling, *form);
    }
    return 0;
}
