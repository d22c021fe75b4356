# Builds what run.py asks for, into $(OUT), with the Heddle in $(BUILD).
ROOT := $(BUILD)/lib/heddle
HEDDLE := $(BUILD)/bin/heddle
NVIDIA_NVCC ?= nvcc
MARCH ?= native

CFLAGS := -std=gnu17 -D_GNU_SOURCE -O3 -march=$(MARCH) -fopenmp -Wall -Wextra
# The plain loops get fast math, without which GCC calls no vector math functions.
LOOPS := $(addprefix $(OUT)/,arrays.o formulas.o grids.o matrices.o)
$(LOOPS): CFLAGS += -ffast-math

KERNEL_HEADERS := $(wildcard kernels/*.h)
COMPILER := $(HEDDLE) $(wildcard $(ROOT)/include/*.h $(ROOT)/include/*/*.h $(ROOT)/libexec/*.so)

.SECONDARY:
.DELETE_ON_ERROR:

$(OUT)/%.o: runner/%.c $(wildcard runner/*.h runner/*.def) $(KERNEL_HEADERS)
	gcc $(CFLAGS) -I$(ROOT)/include -c $< -o $@

$(OUT)/cuda-runner: LIBRARIES := -L$(ROOT)/lib64 -lcuda
$(OUT)/cuda-runner: $(wildcard $(ROOT)/lib64/*.a)
$(OUT)/opencl-runner: LIBRARIES := -lOpenCL
$(OUT)/%-runner: $(OUT)/%.o $(OUT)/main.o $(OUT)/workload.o $(LOOPS)
	gcc -fopenmp $(filter %.o,$^) $(LIBRARIES) -lm -o $@

$(OUT)/ceiling: ceiling.c
	gcc $(CFLAGS) --param=avoid-fma-max-bits=0 $< -lm -o $@

$(OUT)/startup: startup.cu $(COMPILER) $(wildcard $(ROOT)/lib64/*.a)
	$(HEDDLE) cc -O2 $< -o $@

$(OUT)/%.ptx: kernels/%.cu $(KERNEL_HEADERS) $(COMPILER)
	$(HEDDLE) cc -arch=sm_80 -ptx $< -o $@

$(OUT)/%.nvcc.ptx: kernels/%.cu $(KERNEL_HEADERS)
	$(NVIDIA_NVCC) -arch=sm_80 -ptx $< -o $@

# With the headers inside, so that a peer's cache of programs sees when they change.
$(OUT)/%.cl: kernels/%.cu $(KERNEL_HEADERS)
	cat kernels/shapes.h kernels/dialect.h $< | grep -v '^#include' >$@
