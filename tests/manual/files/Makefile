NVCC ?= nvcc

made: kernel.cu
	$(NVCC) $< -o $@
