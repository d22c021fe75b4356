// Usage: loader LIBRARY... Loads the libraries, calls each twice and unloads them, three times
// over.
#include <cuda_runtime_api.h>

#include <dlfcn.h>
#include <stdio.h>

enum { MAX_LIBRARIES = 4 };

int main(int count, char **arguments) {
    int *total;
    if (count > MAX_LIBRARIES ||
        cudaMallocManaged((void **)&total, sizeof *total, cudaMemAttachGlobal))
        return 1;
    for (int round = 0; round < 3; round++) {
        void *libraries[MAX_LIBRARIES];
        *total = 0;
        for (int i = 1; i < count; i++)
            if (!(libraries[i] = dlopen(arguments[i], RTLD_NOW))) return puts(dlerror());
        for (int i = 1; i < count; i++) {
            int (*entry)(int *) = (int (*)(int *))dlsym(libraries[i], "entry");
            for (int call = 0; call < 2; call++)
                if (entry(total) != cudaSuccess) return 2;
            dlclose(libraries[i]);
        }
        printf("%d\n", *total);
    }
    return 0;
}
