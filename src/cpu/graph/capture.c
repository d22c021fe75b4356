// No stream can begin a capture yet, so no call offends one.
#include "cpu/graph/capture.h"

#pragma GCC diagnostic ignored "-Wunused-parameter"
CUresult capture_add(Stream *stream, Work *work) { return CUDA_ERROR_ILLEGAL_STATE; }
CUresult capture_record_event(Stream *stream, Event *event) { return CUDA_ERROR_ILLEGAL_STATE; }
CUresult capture_wait_event(Stream *stream, Event *event) { return CUDA_ERROR_ILLEGAL_STATE; }
void capture_leave(Stream *stream) {}
CUresult capture_check_implicit(const Stream *stream) { return CUDA_SUCCESS; }
CUresult capture_forbid_on_stream(const Stream *stream) { return CUDA_SUCCESS; }
CUresult capture_forbid_on_event(const Event *event) { return CUDA_SUCCESS; }
CUresult capture_forbid_in_context(const Context *context) { return CUDA_SUCCESS; }
CUresult capture_forbid_unsafe(void) { return CUDA_SUCCESS; }
