#include "assembler/emit/emitter.h"

#include <string.h>

static bool is_vector_type(LLVMTypeRef type) { return LLVMGetTypeKind(type) == LLVMVectorTypeKind; }

static LLVMTypeRef element_type(LLVMTypeRef type) {
    return is_vector_type(type) ? LLVMGetElementType(type) : type;
}

bool is_vector(Code code) { return is_vector_type(LLVMTypeOf(code)); }

LLVMTypeRef integer_type(Emitter *e, unsigned bits) {
    return LLVMIntTypeInContext(e->context, bits);
}

LLVMTypeRef type_like(LLVMTypeRef element, Code model) {
    LLVMTypeRef type = LLVMTypeOf(model);
    return is_vector_type(type) ? LLVMVectorType(element, LLVMGetVectorSize(type)) : element;
}

unsigned element_bits(Code code) {
    LLVMTypeRef type = element_type(LLVMTypeOf(code));
    switch (LLVMGetTypeKind(type)) {
    case LLVMHalfTypeKind: return 16;
    case LLVMFloatTypeKind: return 32;
    case LLVMDoubleTypeKind: return 64;
    default: return LLVMGetIntTypeWidth(type);
    }
}

Code constant_of(LLVMTypeRef type, uint64_t bits) {
    LLVMTypeRef element = element_type(type);
    Code scalar = LLVMConstInt(element, bits & ir_low_bits(LLVMGetIntTypeWidth(element)), false);
    if (!is_vector_type(type)) return scalar;
    Code elements[MAX_LANES];
    for (unsigned i = 0; i < LLVMGetVectorSize(type); i++) elements[i] = scalar;
    return LLVMConstVector(elements, LLVMGetVectorSize(type));
}

Code constant_like(Code model, uint64_t bits) { return constant_of(LLVMTypeOf(model), bits); }

Code constant_vector(Emitter *e, unsigned bits, const uint64_t *elements, unsigned count) {
    Code *constants = NEW_ARRAY(e->arena, Code, count);
    for (unsigned i = 0; i < count; i++)
        constants[i] = constant_of(integer_type(e, bits), elements[i]);
    return LLVMConstVector(constants, count);
}

Code binary(Emitter *e, LLVMOpcode opcode, Code x, Code y) {
    return LLVMBuildBinOp(e->b, opcode, x, y, "");
}

Code with_constant(Emitter *e, LLVMOpcode opcode, Code x, uint64_t y) {
    if ((opcode == LLVMAdd && !y) || (opcode == LLVMMul && y == 1)) return x;
    return binary(e, opcode, x, constant_like(x, y));
}

Code compare(Emitter *e, LLVMIntPredicate predicate, Code x, Code y) {
    return LLVMBuildICmp(e->b, predicate, x, y, "");
}

Code compare_with(Emitter *e, LLVMIntPredicate predicate, Code x, uint64_t y) {
    return compare(e, predicate, x, constant_like(x, y));
}

Code choose(Emitter *e, Code condition, Code if_true, Code if_false) {
    return LLVMBuildSelect(e->b, condition, if_true, if_false, "");
}

Code both(Emitter *e, Code x, Code y) { return x && y ? binary(e, LLVMAnd, x, y) : x ? x : y; }

Code resize(Emitter *e, Code x, unsigned bits, bool is_signed) {
    return LLVMBuildIntCast2(e->b, x, type_like(integer_type(e, bits), x), is_signed, "");
}

Code as_float(Emitter *e, Code x) {
    LLVMTypeRef element = element_bits(x) == 16   ? LLVMHalfTypeInContext(e->context)
                          : element_bits(x) == 32 ? LLVMFloatTypeInContext(e->context)
                                                  : LLVMDoubleTypeInContext(e->context);
    LLVMTypeRef type = type_like(element, x);
    if (LLVMIsABitCastInst(x) && LLVMTypeOf(LLVMGetOperand(x, 0)) == type)
        return LLVMGetOperand(x, 0);
    return LLVMBuildBitCast(e->b, x, type, "");
}

Code as_bits(Emitter *e, Code x) {
    return LLVMBuildBitCast(e->b, x, type_like(integer_type(e, element_bits(x)), x), "");
}

Code intrinsic(Emitter *e, const char *name, LLVMTypeRef *types, unsigned type_count,
               Code *operands, unsigned operand_count) {
    unsigned id = LLVMLookupIntrinsicID(name, strlen(name));
    Code function = LLVMGetIntrinsicDeclaration(e->module, id, types, type_count);
    return LLVMBuildCall2(e->b, LLVMGlobalGetValueType(function), function, operands, operand_count,
                          "");
}

Code simple_intrinsic(Emitter *e, const char *name, Code *operands, unsigned operand_count) {
    return intrinsic(e, name, (LLVMTypeRef[]){LLVMTypeOf(operands[0])}, 1, operands, operand_count);
}

Code splat(Emitter *e, Code scalar, unsigned count) {
    Code empty = LLVMGetPoison(LLVMVectorType(LLVMTypeOf(scalar), count));
    Code first = LLVMBuildInsertElement(e->b, empty, scalar, constant_of(e->i32, 0), "");
    return LLVMBuildShuffleVector(e->b, first, empty, LLVMConstNull(LLVMVectorType(e->i32, count)),
                                  "");
}

Code extract(Emitter *e, Code vector, unsigned index) {
    return LLVMBuildExtractElement(e->b, vector, constant_of(e->i32, index), "");
}

Code permute(Emitter *e, Code vector, const uint64_t *indices, unsigned count) {
    bool identity = count == LLVMGetVectorSize(LLVMTypeOf(vector));
    for (unsigned i = 0; i < count; i++) identity &= indices[i] == i;
    if (identity) return vector;
    return LLVMBuildShuffleVector(e->b, vector, LLVMGetPoison(LLVMTypeOf(vector)),
                                  constant_vector(e, 32, indices, count), "");
}

static const uint64_t *rising(Emitter *e, unsigned first, unsigned count) {
    uint64_t *indices = NEW_ARRAY(e->arena, uint64_t, count);
    for (unsigned i = 0; i < count; i++) indices[i] = first + i;
    return indices;
}

Code slice(Emitter *e, Code vector, unsigned first, unsigned count) {
    return permute(e, vector, rising(e, first, count), count);
}

Code concatenate(Emitter *e, const Code *vectors, unsigned count) {
    if (count == 1) return vectors[0];
    Code *pairs = NEW_ARRAY(e->arena, Code, (count + 1) / 2);
    LLVMTypeRef type = LLVMTypeOf(vectors[0]);
    unsigned length = 2 * LLVMGetVectorSize(type);
    Code indices = constant_vector(e, 32, rising(e, 0, length), length);
    for (unsigned i = 0; i < count; i += 2)
        pairs[i / 2] = LLVMBuildShuffleVector(
            e->b, vectors[i], i + 1 < count ? vectors[i + 1] : LLVMGetPoison(type), indices, "");
    return concatenate(e, pairs, (count + 1) / 2);
}

Code byte_offset(Emitter *e, Code pointer, Code offset) {
    return LLVMBuildGEP2(e->b, e->i8, pointer, &offset, 1, "");
}

Code byte_offset_by(Emitter *e, Code pointer, int64_t offset) {
    return offset ? byte_offset(e, pointer, constant_of(e->i64, offset)) : pointer;
}

Code load(Emitter *e, LLVMTypeRef type, Code pointer) {
    Code instruction = LLVMBuildLoad2(e->b, type, pointer, "");
    LLVMSetAlignment(instruction, 1);
    return instruction;
}

Code store(Emitter *e, Code value, Code pointer) {
    Code instruction = LLVMBuildStore(e->b, value, pointer);
    LLVMSetAlignment(instruction, 1);
    return instruction;
}

// Marking the load volatile keeps LLVM from making this a masked store, which some CPUs take
// dozens of cycles for.
void store_blended(Emitter *e, Code predicates, Code vector, Code pointer) {
    Code old = load(e, LLVMTypeOf(vector), pointer);
    LLVMSetVolatile(old, !e->machine->has_masks);
    store(e, choose(e, predicates, vector, old), pointer);
}

Code new_variable(Emitter *e, LLVMTypeRef type) { return LLVMBuildAlloca(e->prologue, type, ""); }

LLVMBasicBlockRef new_block(Emitter *e) {
    return LLVMAppendBasicBlockInContext(e->context, e->function, "");
}

void go_on_in(Emitter *e, LLVMBasicBlockRef block) {
    LLVMBasicBlockRef current = LLVMGetInsertBlock(e->b);
    if (!LLVMGetBasicBlockTerminator(current)) LLVMBuildBr(e->b, block);
    LLVMMoveBasicBlockAfter(block, current);
    LLVMPositionBuilderAtEnd(e->b, block);
}

void branch_likely(Emitter *e, Code condition, LLVMBasicBlockRef likely,
                   LLVMBasicBlockRef unlikely) {
    static const char KIND[] = "prof", TAG[] = "branch_weights";
    LLVMMetadataRef weights[] = {LLVMMDStringInContext2(e->context, TAG, sizeof TAG - 1),
                                 LLVMValueAsMetadata(constant_of(e->i32, 2000)),
                                 LLVMValueAsMetadata(constant_of(e->i32, 1))};
    LLVMMetadataRef node = LLVMMDNodeInContext2(e->context, weights, COUNT_OF(weights));
    LLVMSetMetadata(LLVMBuildCondBr(e->b, condition, likely, unlikely),
                    LLVMGetMDKindIDInContext(e->context, KIND, sizeof KIND - 1),
                    LLVMMetadataAsValue(e->context, node));
}
