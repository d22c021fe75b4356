// Part of driver_types.h: sharing with other processes and with graphics APIs. Programs that
// mention these compile and link; the calls fail with cudaErrorNotSupported.

#define CUDA_IPC_HANDLE_SIZE 64
#define cudaIpcMemLazyEnablePeerAccess 0x01
#define cudaExternalMemoryDedicated 0x01

typedef struct cudaIpcEventHandle_st {
    char reserved[CUDA_IPC_HANDLE_SIZE];
} cudaIpcEventHandle_t;

typedef struct cudaIpcMemHandle_st {
    char reserved[CUDA_IPC_HANDLE_SIZE];
} cudaIpcMemHandle_t;

struct cudaMemPoolPtrExportData {
    unsigned char reserved[CUDA_IPC_HANDLE_SIZE];
};

typedef struct cudaGraphicsResource *cudaGraphicsResource_t;
typedef struct CUexternalMemory_st *cudaExternalMemory_t;
typedef struct CUexternalSemaphore_st *cudaExternalSemaphore_t;

enum cudaGraphicsRegisterFlags {
    cudaGraphicsRegisterFlagsNone = 0,
    cudaGraphicsRegisterFlagsReadOnly = 1,
    cudaGraphicsRegisterFlagsWriteDiscard = 2,
    cudaGraphicsRegisterFlagsSurfaceLoadStore = 4,
    cudaGraphicsRegisterFlagsTextureGather = 8,
};

enum cudaGraphicsMapFlags {
    cudaGraphicsMapFlagsNone,
    cudaGraphicsMapFlagsReadOnly,
    cudaGraphicsMapFlagsWriteDiscard,
};

enum cudaGraphicsCubeFace {
    cudaGraphicsCubeFacePositiveX,
    cudaGraphicsCubeFaceNegativeX,
    cudaGraphicsCubeFacePositiveY,
    cudaGraphicsCubeFaceNegativeY,
    cudaGraphicsCubeFacePositiveZ,
    cudaGraphicsCubeFaceNegativeZ,
};

enum cudaExternalMemoryHandleType {
    cudaExternalMemoryHandleTypeOpaqueFd = 1,
    cudaExternalMemoryHandleTypeOpaqueWin32 = 2,
    cudaExternalMemoryHandleTypeOpaqueWin32Kmt = 3,
    cudaExternalMemoryHandleTypeD3D12Heap = 4,
    cudaExternalMemoryHandleTypeD3D12Resource = 5,
    cudaExternalMemoryHandleTypeD3D11Resource = 6,
    cudaExternalMemoryHandleTypeD3D11ResourceKmt = 7,
    cudaExternalMemoryHandleTypeNvSciBuf = 8,
};

enum cudaExternalSemaphoreHandleType {
    cudaExternalSemaphoreHandleTypeOpaqueFd = 1,
    cudaExternalSemaphoreHandleTypeOpaqueWin32 = 2,
    cudaExternalSemaphoreHandleTypeOpaqueWin32Kmt = 3,
    cudaExternalSemaphoreHandleTypeD3D12Fence = 4,
    cudaExternalSemaphoreHandleTypeD3D11Fence = 5,
    cudaExternalSemaphoreHandleTypeNvSciSync = 6,
    cudaExternalSemaphoreHandleTypeKeyedMutex = 7,
    cudaExternalSemaphoreHandleTypeKeyedMutexKmt = 8,
    cudaExternalSemaphoreHandleTypeTimelineSemaphoreFd = 9,
    cudaExternalSemaphoreHandleTypeTimelineSemaphoreWin32 = 10,
};

struct __heddle_named_handle {
    void *handle;
    const void *name;
};

struct cudaExternalMemoryHandleDesc {
    enum cudaExternalMemoryHandleType type;
    union {
        int fd;
        struct __heddle_named_handle win32;
        const void *nvSciBufObject;
    } handle;
    unsigned long long size;
    unsigned flags;
};

struct cudaExternalMemoryBufferDesc {
    unsigned long long offset, size;
    unsigned flags;
};

struct cudaExternalMemoryMipmappedArrayDesc {
    unsigned long long offset;
    struct cudaChannelFormatDesc formatDesc;
    struct cudaExtent extent;
    unsigned flags, numLevels;
};

struct cudaExternalSemaphoreHandleDesc {
    enum cudaExternalSemaphoreHandleType type;
    union {
        int fd;
        struct __heddle_named_handle win32;
        const void *nvSciSyncObj;
    } handle;
    unsigned flags;
};

#define __HEDDLE_SEMAPHORE_PARAMETERS(name, mutex_fields, spare)                                   \
    struct name {                                                                                  \
        struct {                                                                                   \
            struct {                                                                               \
                unsigned long long value;                                                          \
            } fence;                                                                               \
            union {                                                                                \
                void *fence;                                                                       \
                unsigned long long reserved;                                                       \
            } nvSciSync;                                                                           \
            struct {                                                                               \
                unsigned long long key;                                                            \
                mutex_fields                                                                       \
            } keyedMutex;                                                                          \
            unsigned reserved[spare];                                                              \
        } params;                                                                                  \
        unsigned flags, reserved[16];                                                              \
    }
__HEDDLE_SEMAPHORE_PARAMETERS(cudaExternalSemaphoreSignalParams, , 12);
__HEDDLE_SEMAPHORE_PARAMETERS(cudaExternalSemaphoreWaitParams, unsigned timeoutMs;, 10);
#undef __HEDDLE_SEMAPHORE_PARAMETERS
