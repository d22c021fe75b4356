#include "assembler/ir/fold.h"

static bool evaluate_unary(IrOp op, IrType type, uint64_t x, uint64_t *result) {
    switch (op) {
    case IR_ZEXT:
    case IR_TRUNC: *result = x; return true;
    case IR_SEXT: *result = ir_signed(type, x); return true;
    case IR_POPCOUNT: *result = __builtin_popcountll(x); return true;
    case IR_CLZ: *result = x ? __builtin_clzll(x) - (64 - type) : type; return true;
    case IR_FNEG: *result = x ^ (uint64_t)1 << (type - 1); return true;
    case IR_FABS: *result = x & ir_type_mask(type) >> 1; return true;
    case IR_FCANONICAL: *result = (x & INT32_MAX) > 0x7f800000 ? INT32_MAX : x; return true;
    default: return false;
    }
}

static bool evaluate_binary(IrOp op, IrType type, uint64_t x, uint64_t y, uint64_t *result) {
    int64_t sx = ir_signed(type, x), sy = ir_signed(type, y);
    switch (op) {
    case IR_ADD: *result = x + y; return true;
    case IR_SUB: *result = x - y; return true;
    case IR_MUL: *result = x * y; return true;
    case IR_UMULHI: *result = (unsigned __int128)x * y >> type; return true;
    case IR_SMULHI: *result = (__int128)sx * sy >> type; return true;
    case IR_UDIV: *result = y ? x / y : UINT64_MAX; return true;
    case IR_UREM: *result = y ? x % y : UINT64_MAX; return true;
    case IR_SDIV: *result = !y ? UINT64_MAX : sy == -1 ? -x : (uint64_t)(sx / sy); return true;
    case IR_SREM: *result = !y ? UINT64_MAX : sy == -1 ? 0 : (uint64_t)(sx % sy); return true;
    case IR_AND: *result = x & y; return true;
    case IR_OR: *result = x | y; return true;
    case IR_XOR: *result = x ^ y; return true;
    case IR_SHL: *result = y < type ? x << y : 0; return true;
    case IR_LSHR: *result = y < type ? x >> y : 0; return true;
    case IR_ASHR: *result = sx >> (y < type ? y : type - 1); return true;
    case IR_UMIN: *result = x < y ? x : y; return true;
    case IR_UMAX: *result = x > y ? x : y; return true;
    case IR_SMIN: *result = sx < sy ? x : y; return true;
    case IR_SMAX: *result = sx > sy ? x : y; return true;
    case IR_EQ: *result = x == y; return true;
    case IR_NE: *result = x != y; return true;
    case IR_ULT: *result = x < y; return true;
    case IR_ULE: *result = x <= y; return true;
    case IR_SLT: *result = sx < sy; return true;
    case IR_SLE: *result = sx <= sy; return true;
    default: return false;
    }
}

bool ir_evaluate(IrOp op, IrType type, IrType operand_type, const uint64_t *operands,
                 uint64_t *result) {
    int count = ir_op_operand_count(op);
    if (op == IR_SELECT)
        *result = operands[0] ? operands[1] : operands[2];
    else if (!(count == 1 && evaluate_unary(op, operand_type, operands[0], result)) &&
             !(count == 2 && evaluate_binary(op, operand_type, operands[0], operands[1], result)))
        return false;
    *result &= ir_type_mask(type);
    return true;
}
