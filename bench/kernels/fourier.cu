// A direct Fourier transform of unevenly spaced samples: a sine and a cosine for each pair.
#include "dialect.h"

KERNEL fourier(IN(float) times, IN(float) samples, OUT(float) powers, int sample_count, int n) {
    index_t i = GLOBAL_THREAD(x);
    if (i >= n) return;
    float frequency = 100.0f * (int)i / n, real = 0, imaginary = 0;
    for (index_t j = 0; j < sample_count; j++) {
        float phase = frequency * times[j];
        real += samples[j] * cosf(phase);
        imaginary += samples[j] * sinf(phase);
    }
    powers[i] = sqrtf(real * real + imaginary * imaginary);
}
