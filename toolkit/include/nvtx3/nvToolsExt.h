// NVTX, by which programs mark ranges and name things for a profiler. Every call does what the
// interface prescribes when no tool is attached, which is nothing.
#ifndef __HEDDLE_NVTX_H__
#define __HEDDLE_NVTX_H__

#include <stddef.h>
#include <stdint.h>

#define NVTX_VERSION 3
#define NVTX_API
#define NVTX_INLINE_STATIC static __inline__
#define NVTX_SUCCESS 0
#define NVTX_NO_PUSH_POP_TRACKING (-2)

typedef uint64_t nvtxRangeId_t;
typedef struct nvtxDomainRegistration_st *nvtxDomainHandle_t;
typedef struct nvtxStringRegistration_st *nvtxStringHandle_t;

typedef enum nvtxColorType_t { NVTX_COLOR_UNKNOWN, NVTX_COLOR_ARGB } nvtxColorType_t;

typedef enum nvtxMessageType_t {
    NVTX_MESSAGE_UNKNOWN,
    NVTX_MESSAGE_TYPE_ASCII,
    NVTX_MESSAGE_TYPE_UNICODE,
    NVTX_MESSAGE_TYPE_REGISTERED,
} nvtxMessageType_t;

typedef enum nvtxPayloadType_t {
    NVTX_PAYLOAD_UNKNOWN,
    NVTX_PAYLOAD_TYPE_UNSIGNED_INT64,
    NVTX_PAYLOAD_TYPE_INT64,
    NVTX_PAYLOAD_TYPE_DOUBLE,
    NVTX_PAYLOAD_TYPE_UNSIGNED_INT32,
    NVTX_PAYLOAD_TYPE_INT32,
    NVTX_PAYLOAD_TYPE_FLOAT,
} nvtxPayloadType_t;

typedef union nvtxMessageValue_t {
    const char *ascii;
    const wchar_t *unicode;
    nvtxStringHandle_t registered;
} nvtxMessageValue_t;

typedef struct nvtxEventAttributes_v2 {
    uint16_t version, size;
    uint32_t category;
    int32_t colorType;
    uint32_t color;
    int32_t payloadType, reserved0;
    union payload_t {
        uint64_t ullValue;
        int64_t llValue;
        double dValue;
        uint32_t uiValue;
        int32_t iValue;
        float fValue;
    } payload;
    int32_t messageType;
    nvtxMessageValue_t message;
} nvtxEventAttributes_v2, nvtxEventAttributes_t;

#define NVTX_EVENT_ATTRIB_STRUCT_SIZE ((uint16_t)sizeof(nvtxEventAttributes_t))

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wunused-parameter"

#define __HEDDLE_IGNORED(Result, name, result, ...)                                                \
    static __inline__ __attribute__((unused)) Result name(__VA_ARGS__) { return result; }
// The narrow and the wide form of a call whose last parameter is a string.
#define __HEDDLE_WITH_TEXT(Result, name, result, ...)                                              \
    __HEDDLE_IGNORED(Result, name##A, result, __VA_ARGS__ const char *text)                        \
    __HEDDLE_IGNORED(Result, name##W, result, __VA_ARGS__ const wchar_t *text)
#define __HEDDLE_EVENT(Result, verb, result)                                                       \
    __HEDDLE_WITH_TEXT(Result, nvtx##verb, result, )                                               \
    __HEDDLE_IGNORED(Result, nvtx##verb##Ex, result, const nvtxEventAttributes_t *event)           \
    __HEDDLE_IGNORED(Result, nvtxDomain##verb##Ex, result, nvtxDomainHandle_t domain,              \
                     const nvtxEventAttributes_t *event)

__HEDDLE_EVENT(void, Mark, )
__HEDDLE_EVENT(nvtxRangeId_t, RangeStart, 0)
__HEDDLE_EVENT(int, RangePush, NVTX_NO_PUSH_POP_TRACKING)
__HEDDLE_IGNORED(void, nvtxRangeEnd, , nvtxRangeId_t range)
__HEDDLE_IGNORED(int, nvtxRangePop, NVTX_NO_PUSH_POP_TRACKING, void)
__HEDDLE_IGNORED(void, nvtxDomainRangeEnd, , nvtxDomainHandle_t domain, nvtxRangeId_t range)
__HEDDLE_IGNORED(int, nvtxDomainRangePop, NVTX_NO_PUSH_POP_TRACKING, nvtxDomainHandle_t domain)
__HEDDLE_IGNORED(void, nvtxDomainDestroy, , nvtxDomainHandle_t domain)
__HEDDLE_IGNORED(void, nvtxInitialize, , const void *reserved)
__HEDDLE_WITH_TEXT(nvtxDomainHandle_t, nvtxDomainCreate, NULL, )
__HEDDLE_WITH_TEXT(nvtxStringHandle_t, nvtxDomainRegisterString, NULL, nvtxDomainHandle_t domain, )
__HEDDLE_WITH_TEXT(void, nvtxDomainNameCategory, , nvtxDomainHandle_t domain, uint32_t category, )
__HEDDLE_WITH_TEXT(void, nvtxNameCategory, , uint32_t category, )
__HEDDLE_WITH_TEXT(void, nvtxNameOsThread, , uint32_t thread, )
__HEDDLE_WITH_TEXT(void, nvtxNameCuDevice, , int device, )
__HEDDLE_WITH_TEXT(void, nvtxNameCudaDevice, , int device, )
__HEDDLE_WITH_TEXT(void, nvtxNameCuContext, , const void *context, )
__HEDDLE_WITH_TEXT(void, nvtxNameCuStream, , const void *stream, )
__HEDDLE_WITH_TEXT(void, nvtxNameCudaStream, , const void *stream, )
__HEDDLE_WITH_TEXT(void, nvtxNameCuEvent, , const void *event, )
__HEDDLE_WITH_TEXT(void, nvtxNameCudaEvent, , const void *event, )

#undef __HEDDLE_IGNORED
#undef __HEDDLE_WITH_TEXT
#undef __HEDDLE_EVENT
#pragma GCC diagnostic pop

#ifdef UNICODE
#define __HEDDLE_NVTX_TEXT(name) name##W
#else
#define __HEDDLE_NVTX_TEXT(name) name##A
#endif
#define nvtxMark __HEDDLE_NVTX_TEXT(nvtxMark)
#define nvtxRangeStart __HEDDLE_NVTX_TEXT(nvtxRangeStart)
#define nvtxRangePush __HEDDLE_NVTX_TEXT(nvtxRangePush)
#define nvtxDomainCreate __HEDDLE_NVTX_TEXT(nvtxDomainCreate)
#define nvtxDomainRegisterString __HEDDLE_NVTX_TEXT(nvtxDomainRegisterString)
#define nvtxDomainNameCategory __HEDDLE_NVTX_TEXT(nvtxDomainNameCategory)
#define nvtxNameCategory __HEDDLE_NVTX_TEXT(nvtxNameCategory)
#define nvtxNameOsThread __HEDDLE_NVTX_TEXT(nvtxNameOsThread)
#define nvtxNameCuDevice __HEDDLE_NVTX_TEXT(nvtxNameCuDevice)
#define nvtxNameCudaDevice __HEDDLE_NVTX_TEXT(nvtxNameCudaDevice)
#define nvtxNameCuContext __HEDDLE_NVTX_TEXT(nvtxNameCuContext)
#define nvtxNameCuStream __HEDDLE_NVTX_TEXT(nvtxNameCuStream)
#define nvtxNameCudaStream __HEDDLE_NVTX_TEXT(nvtxNameCudaStream)
#define nvtxNameCuEvent __HEDDLE_NVTX_TEXT(nvtxNameCuEvent)
#define nvtxNameCudaEvent __HEDDLE_NVTX_TEXT(nvtxNameCudaEvent)

#endif
