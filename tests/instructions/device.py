"""Runs a PTX kernel through any library that has the driver API."""

import ctypes

ERROR_LOG_BUFFER, ERROR_LOG_SIZE = 5, 6


class RefusedError(Exception):
    """The driver would not load the module."""


class Device:
    def __init__(self, library):
        self.driver = ctypes.CDLL(library)
        device, context = ctypes.c_int(), ctypes.c_void_p()
        self.call("cuInit", 0)
        self.call("cuDeviceGet", ctypes.byref(device), 0)
        self.call("cuDevicePrimaryCtxRetain", ctypes.byref(context), device)
        self.call("cuCtxSetCurrent", context)

    def call(self, name, *arguments):
        status = getattr(self.driver, name)(*arguments)
        if status:
            raise RuntimeError(f"{name} failed with error {status}")

    def load(self, text):
        module, log = ctypes.c_void_p(), ctypes.create_string_buffer(4096)
        options = (ctypes.c_int * 2)(ERROR_LOG_BUFFER, ERROR_LOG_SIZE)
        values = (ctypes.c_void_p * 2)(ctypes.addressof(log), len(log))
        if self.driver.cuModuleLoadDataEx(ctypes.byref(module), text.encode(), 2, options, values):
            raise RefusedError(log.value.decode(errors="replace"))
        return module

    def run(self, text, blocks, threads, buffers):
        """Passes copies of the buffers to the kernel `test`, and returns them as it left them."""
        module, kernel = self.load(text), ctypes.c_void_p()
        self.call("cuModuleGetFunction", ctypes.byref(kernel), module, b"test")
        pointers = [ctypes.c_uint64() for _ in buffers]
        for pointer, data in zip(pointers, buffers, strict=True):
            self.call("cuMemAlloc_v2", ctypes.byref(pointer), ctypes.c_size_t(len(data) + 1))
            self.call("cuMemcpyHtoD_v2", pointer, data, ctypes.c_size_t(len(data)))
        parameters = (ctypes.c_void_p * len(pointers))(*map(ctypes.addressof, pointers))
        self.call("cuLaunchKernel", kernel, blocks, 1, 1, threads, 1, 1, 0, None, parameters, None)
        self.call("cuCtxSynchronize")
        results = [ctypes.create_string_buffer(len(data)) for data in buffers]
        for pointer, result in zip(pointers, results, strict=True):
            self.call("cuMemcpyDtoH_v2", result, pointer, ctypes.c_size_t(len(result)))
            self.call("cuMemFree_v2", pointer)
        self.call("cuModuleUnload", module)
        return [result.raw for result in results]
