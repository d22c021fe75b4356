// Questions about what functions use: whether it is all defined, and how much memory it takes.
#include "ptx/code.h"

PtxSystemCall ptx_system_call(const PtxFunction *function) {
    static const char *const names[] = {
#define SYSTEM_CALL(NAME, name) #name,
#include "ptx/system_calls.def"
    };
    if (function->body) return PTX_NOT_SYSTEM;
    PtxSystemCall call = 0;
    while (call < PTX_NOT_SYSTEM && !string_equals(function->name, names[call])) call++;
    return call;
}

static bool is_dynamic(const PtxVariable *variable) {
    return variable->space == PTX_SHARED && variable->linkage == PTX_EXTERN;
}

static bool is_defined(PtxUse use) {
    if (use.variable) return use.variable->linkage != PTX_EXTERN || is_dynamic(use.variable);
    return ptx_definition(use.function)->body || ptx_system_call(use.function) != PTX_NOT_SYSTEM;
}

static bool check_use(const PtxModule *module, const PtxModule *linked, PtxUse use,
                      const char *user, Error *error) {
    if (is_defined(use)) return true;
    const PtxFunction *function = use.function;
    PtxUse found = {.function = function ? ptx_find_function(linked, function->name) : NULL,
                    .variable = function ? NULL : ptx_find_variable(linked, use.variable->name)};
    if ((found.function || found.variable) && is_defined(found)) return true;
    return error_set(error, "%s:%u: '%s' uses the %s '%s', which is not defined", module->name,
                     use.line, user, function ? "function" : "variable",
                     function ? function->name : use.variable->name);
}

bool ptx_check_resolved(const PtxModule *module, Error *error) {
    return ptx_check_resolved_in(module, module, error);
}

bool ptx_check_resolved_in(const PtxModule *module, const PtxModule *linked, Error *error) {
    LIST_EACH (function, &module->functions) {
        if (!(*function)->body) continue;
        LIST_EACH (use, &(*function)->body->uses)
            if (!check_use(module, linked, *use, (*function)->name, error)) return false;
    }
    LIST_EACH (variable, &module->variables) {
        LIST_EACH (relocation, &(*variable)->relocations) {
            PtxUse use = {.line = (*variable)->line};
            if (relocation->is_function)
                use.function = module->functions.items[relocation->target];
            else
                use.variable = module->variables.items[relocation->target];
            if (!check_use(module, linked, use, (*variable)->name, error)) return false;
        }
    }
    return true;
}

typedef struct Reach {
    Arena *arena;
    bool *has_function;
    LIST(const PtxFunction *) functions;
} Reach;

static void reach_function(Reach *reach, const PtxFunction *function) {
    function = ptx_definition(function);
    if (!function->body || reach->has_function[function->index]) return;
    reach->has_function[function->index] = true;
    LIST_PUSH(reach->arena, &reach->functions, function);
}

// Saturates, so that an absurd total is refused as too large and never wraps.
static uint32_t add_size(uint32_t total, uint32_t alignment, uint64_t size) {
    uint64_t end = (((uint64_t)total + alignment - 1) & -(uint64_t)alignment) + size;
    return end > INT32_MAX ? INT32_MAX : (uint32_t)end;
}

PtxResources ptx_resources(Arena *arena, const PtxModule *module, const PtxFunction *kernel) {
    PtxResources result = {.shared_offsets = NEW_ARRAY(arena, uint32_t, module->variables.count)};
    Reach reach = {arena, NEW_ARRAY(arena, bool, module->functions.count), {0}};
    bool *is_used = NEW_ARRAY(arena, bool, module->variables.count), has_indirect = false;
    reach_function(&reach, kernel);
    for (size_t i = 0; i < reach.functions.count; i++) {
        const PtxBody *body = reach.functions.items[i]->body;
        LIST_EACH (use, &body->uses) {
            if (use->variable)
                is_used[use->variable->index] = true;
            else if (!use->function->is_entry)
                reach_function(&reach, use->function);
        }
        LIST_EACH (variable, &body->variables)
            if ((*variable)->space == PTX_LOCAL)
                result.local_size =
                    add_size(result.local_size, (*variable)->alignment, (*variable)->size);
        if (!body->calls_indirectly || has_indirect) continue;
        has_indirect = true;
        LIST_EACH (function, &module->functions)
            if ((*function)->is_address_taken && !(*function)->is_entry)
                reach_function(&reach, *function);
    }

    uint32_t dynamic_alignment = 16;
    LIST_EACH (at, &module->variables) {
        const PtxVariable *variable = *at;
        if (variable->space != PTX_SHARED || !is_used[variable->index]) continue;
        if (!is_dynamic(variable)) {
            uint32_t start = add_size(result.shared_size, variable->alignment, 0);
            result.shared_offsets[variable->index] = start;
            result.shared_size = add_size(start, 1, variable->size);
        } else if (variable->alignment > dynamic_alignment) {
            dynamic_alignment = variable->alignment;
        }
    }
    result.dynamic_shared_start = add_size(result.shared_size, dynamic_alignment, 0);
    LIST_EACH (variable, &module->variables)
        if (is_dynamic(*variable))
            result.shared_offsets[(*variable)->index] = result.dynamic_shared_start;
    return result;
}
