// Checks each instruction's operands against its form, once a function's labels are known.
#include "ptx/parser.h"

typedef struct Check {
    Parser *parser;
    const PtxInstruction *instruction;
    unsigned position; // of the operand, from 1
} Check;

static void require(const Check *check, bool holds, const char *what) {
    if (!holds)
        parser_fail(check->parser, check->instruction->line, "operand %u of '%s' must be %s",
                    check->position, check->instruction->mnemonic->spelling, what);
}

static unsigned register_bits(const Check *check, const PtxOperand *operand) {
    return ptx_type_bits(check->parser->body->registers.items[operand->reg]);
}

static bool is_constant(const PtxOperand *operand) {
    return operand->kind >= PTX_OPERAND_INTEGER && operand->kind <= PTX_OPERAND_DOUBLE;
}

// A video instruction's selector is h or b, and then digits.
static bool is_selector(PtxOpcode opcode, const char *selector) {
    if (opcode < PTX_VADD || (*selector != 'h' && *selector != 'b')) return false;
    size_t digits = strspn(selector + 1, *selector == 'h' ? "0123" : "01234567");
    return digits >= 1 && digits <= 4 && !selector[1 + digits];
}

static bool is_integer(PtxType type) {
    return ptx_type_kind(type) == PTX_KIND_SIGNED || ptx_type_kind(type) == PTX_KIND_UNSIGNED;
}

static void check_register(const Check *check, const PtxOperand *operand, PtxRole role) {
    PtxOpcode opcode = check->instruction->mnemonic->opcode;
    unsigned bits = register_bits(check, operand), wanted = ptx_type_bits(role.type);
    if (role.type == PTX_PRED)
        require(check, bits == 1, "a predicate");
    else if (role.type && (role.may_be_wider ? bits < wanted : bits != wanted))
        require(check, false, string_format(check->parser->arena, "a %u-bit register", wanted));
    PtxType declared = check->parser->body->registers.items[operand->reg];
    if (is_integer(role.type))
        require(check, ptx_type_kind(declared) != PTX_KIND_FLOAT, "an integer");
    if (role.type == PTX_F32 || role.type == PTX_F64)
        require(check, !is_integer(declared), "a floating-point value");
    require(check, !operand->is_negated || bits == 1 || opcode == PTX_VMAD, "without a sign");
    require(check, !operand->selector || is_selector(opcode, operand->selector),
            "without this suffix");
    require(check, !role.is_destination || (!operand->value && !operand->is_negated), "a register");
}

static void check_scalar(const Check *check, const PtxOperand *operand, PtxRole role) {
    if (role.is_constant) require(check, operand->kind == PTX_OPERAND_INTEGER, "a constant");
    if (operand->kind == PTX_OPERAND_REGISTER) {
        check_register(check, operand, role);
    } else if (role.is_destination) {
        require(check, operand->kind == PTX_OPERAND_SINK, "a register");
    } else {
        require(check, operand->kind <= PTX_OPERAND_FUNCTION, "a register or constant");
        require(check, role.type != PTX_B128, "a 128-bit register");
        if (is_integer(role.type) && is_constant(operand))
            require(check, operand->kind == PTX_OPERAND_INTEGER, "an integer");
        if (role.type == PTX_F32 || role.type == PTX_F64)
            require(check, is_constant(operand) && operand->kind != PTX_OPERAND_INTEGER,
                    "a floating-point value");
    }
}

static void check_elements(const Check *check, const PtxOperand *operand, PtxRole role) {
    if (operand->kind != PTX_OPERAND_VECTOR)
        check_scalar(check, operand, role);
    else
        for (unsigned i = 0; i < operand->count; i++)
            check_scalar(check, &operand->elements[i], role);
}

static void check_address(const Check *check, const PtxOperand *operand) {
    const PtxMnemonic *mnemonic = check->instruction->mnemonic;
    if (operand->kind == PTX_OPERAND_VARIABLE) return; // as in `ld.global.u32 r, table[2]`
    require(check, operand->kind == PTX_OPERAND_ADDRESS, "an address in brackets");
    const PtxOperand *base = &operand->elements[0];
    if (base->kind == PTX_OPERAND_REGISTER) {
        unsigned bits = register_bits(check, base);
        require(check, bits == 32 || bits == 64, "a 32-bit or 64-bit address");
    } else {
        require(check, base->kind == PTX_OPERAND_VARIABLE || base->kind == PTX_OPERAND_INTEGER,
                "an address");
    }
    if (base->kind == PTX_OPERAND_VARIABLE && mnemonic->space && mnemonic->opcode != PTX_CP_ASYNC)
        require(check, base->variable->space == mnemonic->space, "in the instruction's space");
    bool has_coordinates = mnemonic->opcode == PTX_TEX || mnemonic->opcode == PTX_TLD4 ||
                           mnemonic->opcode == PTX_SULD || mnemonic->opcode == PTX_SUST ||
                           mnemonic->opcode == PTX_SURED;
    require(check, operand->count == 1 + has_coordinates,
            has_coordinates ? "a handle and coordinates" : "one address");
    if (has_coordinates) check_elements(check, &operand->elements[1], (PtxRole){.type = PTX_B32});
}

static void check_label(const Check *check, const PtxLabel *label) {
    if (check->instruction->mnemonic->opcode == PTX_BRA) {
        require(check, label->kind == PTX_LABEL_CODE, "the label of an instruction");
        return;
    }
    require(check, label->kind == PTX_LABEL_TARGETS, "a list of .branchtargets");
    for (unsigned i = 0; i < label->targets->count; i++) {
        const PtxOperand *target = &label->targets->elements[i];
        require(check, target->kind == PTX_OPERAND_LABEL && target->label->kind == PTX_LABEL_CODE,
                "a list of .branchtargets");
    }
}

static void check_operand(const Check *check, const PtxOperand *operand, PtxRole role) {
    if (role.may_be_paired && operand->kind == PTX_OPERAND_PAIR) {
        check_scalar(check, &operand->elements[1],
                     (PtxRole){.type = PTX_PRED, .is_destination = true});
        operand = &operand->elements[0];
    }
    unsigned count = operand->kind == PTX_OPERAND_VECTOR ? operand->count : 1;
    switch (role.shape) {
    case PTX_SHAPE_ADDRESS: check_address(check, operand); return;
    case PTX_SHAPE_LABEL: check_label(check, operand->label); return;
    case PTX_SHAPE_SCALAR: require(check, count == 1, "one value"); break;
    case PTX_SHAPE_VECTOR:
        require(check, count == check->instruction->mnemonic->vector,
                "as long as the instruction's vector");
        break;
    case PTX_SHAPE_ANY:
        if (operand->kind == PTX_OPERAND_ADDRESS) return;
        // fallthrough
    case PTX_SHAPE_FRAGMENT: require(check, count <= PTX_MAX_VECTOR, "a shorter vector"); break;
    }
    check_elements(check, operand, role);
}

// mov.b64 and its kin may pack a vector into a register, or unpack one.
static void check_move(Check *check) {
    unsigned bits = ptx_type_bits(check->instruction->mnemonic->types[0]);
    for (check->position = 1; check->position <= 2; check->position++) {
        const PtxOperand *operand = &check->instruction->operands[check->position - 1];
        unsigned count = operand->kind == PTX_OPERAND_VECTOR ? operand->count : 1;
        PtxRole role = {.type = PTX_B8, .is_destination = check->position == 1};
        while (role.type < PTX_B128 && ptx_type_bits(role.type) * count < bits) role.type++;
        require(check, ptx_type_bits(role.type) * count == bits, "a vector of 2 or 4");
        check_elements(check, operand, role);
    }
}

PtxCall ptx_call(const PtxInstruction *instruction) {
    const PtxOperand *next = instruction->operands, *end = next + instruction->operand_count;
    PtxCall call = {0};
    if (next->kind == PTX_OPERAND_LIST && next + 1 < end) call.results = *next++;
    call.callee = next++;
    if (next < end && next->kind == PTX_OPERAND_LIST) call.arguments = *next++;
    if (next < end) call.targets = next;
    return call;
}

static void check_arguments(const Check *check, const PtxOperand *list,
                            const PtxVariableList *formals, bool are_results) {
    bool fits = list->count == formals->count;
    for (unsigned i = 0; fits && i < list->count; i++) {
        const PtxOperand *actual = &list->elements[i];
        uint64_t size = formals->items[i]->size;
        if (actual->kind == PTX_OPERAND_VARIABLE)
            fits = actual->variable->space == PTX_PARAM && actual->variable->size == size;
        else if (actual->kind == PTX_OPERAND_REGISTER)
            fits = register_bits(check, actual) <= 64 && size <= 8 && !(size & (size - 1));
        else if (are_results)
            fits = actual->kind == PTX_OPERAND_SINK;
        else
            fits = is_constant(actual) && size <= 8 && !(size & (size - 1));
    }
    if (!fits)
        parser_fail(check->parser, check->instruction->line,
                    "the call's %s do not match the function's declaration",
                    are_results ? "results" : "arguments");
}

static void check_call(const Check *check) {
    PtxCall call = ptx_call(check->instruction);
    const PtxFunction *signature = NULL;
    if (call.callee->kind == PTX_OPERAND_FUNCTION && !call.callee->function->is_entry) {
        signature = call.callee->function;
    } else if (call.callee->kind == PTX_OPERAND_REGISTER && call.targets &&
               register_bits(check, call.callee) == 64) {
        check->parser->body->calls_indirectly = true;
        if (call.targets->kind == PTX_OPERAND_LABEL) signature = call.targets->label->prototype;
    } else {
        parser_fail(check->parser, check->instruction->line,
                    "a call needs a .func, or a 64-bit register and its prototype or targets");
    }
    if (!signature) return;
    check_arguments(check, &call.arguments, &signature->parameters, false);
    if (call.results.count) check_arguments(check, &call.results, &signature->results, true);
}

void check_body(Parser *p) {
    LIST_EACH (instruction, &p->body->instructions) {
        Check check = {p, instruction, 0};
        const PtxMnemonic *mnemonic = instruction->mnemonic;
        const PtxOperand *guard = instruction->guard;
        if (guard && (guard->kind != PTX_OPERAND_REGISTER || register_bits(&check, guard) != 1))
            parser_fail(p, instruction->line, "a guard must be a predicate");
        if (mnemonic->opcode == PTX_CALL)
            check_call(&check);
        else if (mnemonic->opcode == PTX_MOV && mnemonic->roles[0].shape == PTX_SHAPE_ANY)
            check_move(&check);
        else
            for (unsigned i = 0; i < instruction->operand_count; i++) {
                check.position = i + 1;
                check_operand(&check, &instruction->operands[i], mnemonic->roles[i]);
            }
    }
}
