#include "cpu/launch/crash.h"

#include "cpu/check/check.h"
#include "cpu/check/errors.h"
#include "cpu/launch/launch.h"
#include "cpu/module/name.h"

static const char *words_for(CUresult fault) {
    switch (fault) {
    case CUDA_ERROR_ILLEGAL_ADDRESS: return "accessed an illegal address";
    case CUDA_ERROR_MISALIGNED_ADDRESS: return "accessed a misaligned address";
    case CUDA_ERROR_INVALID_PC: return "called what is not a function";
    case CUDA_ERROR_ILLEGAL_INSTRUCTION: return "ran an illegal instruction";
    case CUDA_ERROR_LAUNCH_FAILED: return "stopped with an error";
    default: return NULL; // a failed assertion speaks for itself
    }
}

void explain_crash(const Task *task, CUresult fault) {
    const char *words = words_for(fault);
    if (!words || errors_is_fault_excused()) return;
    if (check_is_on()) {
        check_report_crash(task, words);
        return;
    }
    int length;
    const char *name =
        name_identifier(((const Launch *)task->work)->given.func->ptx->name, &length);
    device_report("the kernel '%.*s' %s; `heddle check` can find the line", length, name, words);
}
