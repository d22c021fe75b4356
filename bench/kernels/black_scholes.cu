// Prices of European call options: a logarithm, exponentials, a root and divisions.
#include "dialect.h"

// Abramowitz and Stegun's formula 26.2.17.
__device__ float normal_distribution(float d) {
    float k = 1 / (1 + 0.2316419f * fabsf(d));
    float series =
        k * (0.31938153f +
             k * (-0.356563782f + k * (1.781477937f + k * (-1.821255978f + k * 1.330274429f))));
    float tail = 0.39894228f * expf(-0.5f * d * d) * series;
    return d > 0 ? 1 - tail : tail;
}

KERNEL black_scholes(IN(float) prices, IN(float) strikes, IN(float) years, OUT(float) calls,
                     float rate, float volatility, int n) {
    index_t i = GLOBAL_THREAD(x);
    if (i >= n) return;
    float price = prices[i], strike = strikes[i], time = years[i];
    float spread = volatility * sqrtf(time);
    float d = (logf(price / strike) + (rate + 0.5f * volatility * volatility) * time) / spread;
    calls[i] = price * normal_distribution(d) -
               strike * expf(-rate * time) * normal_distribution(d - spread);
}
