// Compiles kernels with NVRTC, and runs them through the driver API.
#define NVRTC_GET_TYPE_NAME 1
#include <cuda.h>
#include <nvrtc.h>
#include <string>
#include <vector>

#include "expect.h"

using Strings = std::vector<const char *>;

static std::string output(nvrtcProgram program, nvrtcResult (*get_size)(nvrtcProgram, size_t *),
                          nvrtcResult (*get)(nvrtcProgram, char *)) {
    size_t size = 0;
    EXPECT(get_size(program, &size) == NVRTC_SUCCESS);
    std::string bytes(size, '?');
    EXPECT(get(program, bytes.data()) == NVRTC_SUCCESS);
    return bytes;
}

static bool logs(nvrtcProgram program, const char *words) {
    std::string log = output(program, nvrtcGetProgramLogSize, nvrtcGetProgramLog);
    bool is_found = log.find(words) != std::string::npos;
    if (!is_found) puts(log.c_str());
    return is_found;
}

static nvrtcResult compile(nvrtcProgram program, const Strings &options) {
    return nvrtcCompileProgram(program, (int)options.size(), options.data());
}

static const char kernels[] = R"(
#include <deep/twice.h>
#include "../up.h"
#include <cuda_fp16.h>
typedef long long int64_t;
namespace scale { __constant__ int factor; }
template <class Type, int Step> __global__ void fill(Type *out) {
    int64_t value = twice(threadIdx.x) * scale::factor + Step + SUM(1, 2) + UP;
    out[threadIdx.x] = value + __half2float(__float2half(sqrtf(0.25f)));
}
)";

static void test_launch() {
    Strings names = {"deep/twice.h", "../up.h"};
    Strings headers = {"inline int twice(int x) { return 2 * x; }", "#define UP 100"};
    nvrtcProgram program;
    EXPECT(!nvrtcCreateProgram(&program, kernels, "fill.cu", 2, headers.data(), names.data()));
    std::string type;
    EXPECT(!nvrtcGetTypeName<const int *const>(&type) && type == "int const* const");
    const char *kernel_name = "", *factor_name = "", *fill = "fill<float, 3 + 4>";
    EXPECT(!nvrtcAddNameExpression(program, fill));
    EXPECT(!nvrtcAddNameExpression(program, "&scale::factor"));
    EXPECT(nvrtcGetLoweredName(program, fill, &kernel_name) ==
           NVRTC_ERROR_NO_LOWERED_NAMES_BEFORE_COMPILATION);
    EXPECT(!compile(program, {"-arch=sm_80", "-default-device", "-DSUM(a,b)=(a+b)", "-lineinfo"}));
    EXPECT(output(program, nvrtcGetProgramLogSize, nvrtcGetProgramLog).size() == 1 ||
           logs(program, "no message"));
    EXPECT(nvrtcAddNameExpression(program, "late") ==
           NVRTC_ERROR_NO_NAME_EXPRESSIONS_AFTER_COMPILATION);
    EXPECT(nvrtcGetLoweredName(program, "fill", &kernel_name) ==
           NVRTC_ERROR_NAME_EXPRESSION_NOT_VALID);
    EXPECT(!nvrtcGetLoweredName(program, fill, &kernel_name));
    EXPECT(!nvrtcGetLoweredName(program, "&scale::factor", &factor_name));
    EXPECT(std::string(kernel_name) == "_Z4fillIfLi7EEvPT_");

    CUcontext context;
    CUmodule module = nullptr;
    CUfunction kernel = nullptr;
    CUdeviceptr factor = 0, out;
    float values[32] = {};
    void *arguments[] = {&out};
    EXPECT(!cuInit(0) && !cuDevicePrimaryCtxRetain(&context, 0) && !cuCtxSetCurrent(context));
    EXPECT(!cuModuleLoadData(&module, output(program, nvrtcGetCUBINSize, nvrtcGetCUBIN).data()));
    EXPECT(!cuModuleGetFunction(&kernel, module, kernel_name));
    EXPECT(!cuModuleGetGlobal(&factor, nullptr, module, factor_name));
    EXPECT(!cuMemsetD32(factor, 5, 1) && !cuMemAlloc(&out, sizeof values));
    EXPECT(!cuLaunchKernel(kernel, 1, 1, 1, 32, 1, 1, 0, nullptr, arguments, nullptr));
    EXPECT(!cuMemcpyDtoH(values, out, sizeof values));
    EXPECT(values[0] == 110.5f && values[31] == 420.5f);
    EXPECT(!nvrtcDestroyProgram(&program) && !program);
}

static void test_logs() {
    nvrtcProgram program;
    EXPECT(!nvrtcCreateProgram(&program, "\n__global__ void k(int *p) { *p = VALUE; }", "mine.cu",
                               0, nullptr, nullptr));
    EXPECT(compile(program, {}) == NVRTC_ERROR_COMPILATION && logs(program, "mine.cu:2:"));
    EXPECT(compile(program, {"--nonsense"}) == NVRTC_ERROR_INVALID_OPTION);
    EXPECT(logs(program, "--nonsense"));
    EXPECT(compile(program, {"-arch=sm_1"}) == NVRTC_ERROR_INVALID_OPTION);
    EXPECT(compile(program, {"-dlto"}) == NVRTC_ERROR_INVALID_OPTION && logs(program, "-dlto"));
    EXPECT(!nvrtcAddNameExpression(program, "k"));
    EXPECT(!compile(program, {"-D", "VALUE=4321", "--gpu-architecture=compute_75"}));
    EXPECT(output(program, nvrtcGetPTXSize, nvrtcGetPTX).find("4321") != std::string::npos);
    EXPECT(output(program, nvrtcGetCUBINSize, nvrtcGetCUBIN).empty());
    EXPECT(!nvrtcSetFlowCallback(program, [](void *, void *) { return 1; }, nullptr));
    EXPECT(compile(program, {}) == NVRTC_ERROR_CANCELLED);
    EXPECT(!nvrtcDestroyProgram(&program));
}

static void test_bad_arguments() {
    nvrtcProgram program = nullptr;
    EXPECT(nvrtcCreateProgram(nullptr, "", "", 0, nullptr, nullptr) == NVRTC_ERROR_INVALID_PROGRAM);
    EXPECT(nvrtcCreateProgram(&program, "", "", 1, nullptr, nullptr) == NVRTC_ERROR_INVALID_INPUT);
    EXPECT(compile(nullptr, {}) == NVRTC_ERROR_INVALID_PROGRAM);
    EXPECT(!nvrtcCreateProgram(&program, "", nullptr, 0, nullptr, nullptr));
    EXPECT(nvrtcGetPTXSize(program, nullptr) == NVRTC_ERROR_INVALID_INPUT);
    EXPECT(!nvrtcAddNameExpression(program, "42"));
    EXPECT(compile(program, {}) == NVRTC_ERROR_COMPILATION && logs(program, "42"));
    EXPECT(!nvrtcDestroyProgram(&program));
    EXPECT(std::string(nvrtcGetErrorString(NVRTC_ERROR_COMPILATION)) == "NVRTC_ERROR_COMPILATION");
}

int main() {
    test_launch();
    test_logs();
    test_bad_arguments();
    return conclude();
}
