// Instructions on matrices that are spread over a warp's lanes.
#include "assembler/lower/lowering.h"

void lower_wmma_move(Lowering *l) { lowering_fail(l, "is not supported"); }
void lower_matrix_product(Lowering *l) { lowering_fail(l, "is not supported"); }
void lower_ldmatrix(Lowering *l) { lowering_fail(l, "is not supported"); }
void lower_stmatrix(Lowering *l) { lowering_fail(l, "is not supported"); }
void lower_movmatrix(Lowering *l) { lowering_fail(l, "is not supported"); }
