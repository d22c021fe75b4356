// Spreads heat through a plate that is cut into strips, one for each MPI rank. Before each step,
// neighbours exchange their outermost rows, the halo. Any number of ranks gives the same bits.
//
//   heddle cc -ccbin mpicxx $(mpicxx --showme:compile) examples/halo-exchange.cu -o halo-exchange
//   mpirun -n 2 --bind-to core ./halo-exchange
#include "check.h"

#include <mpi.h>
#include <utility>
#include <vector>

constexpr int SIDE = 256, STEPS = 200, HOT_ROW = SIDE / 2 - 3;

// Rows 1 to `rows` are the strip, and rows 0 and `rows` + 1 the halo. The plate's edges stay cold.
__global__ void spread(const float *from, float *to, int rows) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y + 1;
    if (x < 1 || x >= SIDE - 1 || y > rows) return;
    int at = y * SIDE + x;
    to[at] = (from[at] + from[at - 1] + from[at + 1] + from[at - SIDE] + from[at + SIDE]) * 0.2f;
}

// Goes through host memory, so that on a GPU it needs no MPI that is aware of CUDA.
static void shift_row(const float *outgoing, int receiver, float *incoming, int sender) {
    float row[SIDE];
    CHECK(cudaMemcpy(row, outgoing, sizeof row, cudaMemcpyDeviceToHost));
    MPI_Sendrecv_replace(row, SIDE, MPI_FLOAT, receiver, 0, sender, 0, MPI_COMM_WORLD,
                         MPI_STATUS_IGNORE);
    if (sender != MPI_PROC_NULL)
        CHECK(cudaMemcpy(incoming, row, sizeof row, cudaMemcpyHostToDevice));
}

int main(int count, char **arguments) {
    int rank, ranks;
    MPI_Init(&count, &arguments);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    if (ranks > SIDE) {
        fprintf(stderr, "there are only %d rows for %d ranks\n", SIDE, ranks);
        MPI_Abort(MPI_COMM_WORLD, 1);
    }
    int first = SIDE * rank / ranks, rows = SIDE * (rank + 1) / ranks - first;
    int above = rank > 0 ? rank - 1 : MPI_PROC_NULL;
    int below = rank + 1 < ranks ? rank + 1 : MPI_PROC_NULL;

    std::vector<float> strip((rows + 2) * SIDE);
    size_t bytes = strip.size() * sizeof(float);
    if (HOT_ROW >= first && HOT_ROW < first + rows)
        for (int x = 1; x < SIDE - 1; x++) strip[(HOT_ROW - first + 1) * SIDE + x] = x;
    float *from, *to;
    for (float **copy : {&from, &to}) {
        CHECK(cudaMalloc(copy, bytes));
        CHECK(cudaMemcpy(*copy, strip.data(), bytes, cudaMemcpyHostToDevice));
    }

    for (int step = 0; step < STEPS; step++) {
        shift_row(from + SIDE, above, from + (rows + 1) * SIDE, below);
        shift_row(from + rows * SIDE, below, from, above);
        spread<<<dim3(SIDE / 32, (rows + 7) / 8), dim3(32, 8)>>>(from, to, rows);
        CHECK(cudaGetLastError());
        std::swap(from, to);
    }

    // A sum of integers does not depend on how it is split.
    CHECK(cudaMemcpy(strip.data(), from, bytes, cudaMemcpyDeviceToHost));
    unsigned long part = 0, checksum = 0;
    for (int i = 0; i < rows * SIDE; i++)
        part += (unsigned long)(strip[SIDE + i] * 0x1p32) * (first * SIDE + i);
    MPI_Reduce(&part, &checksum, 1, MPI_UNSIGNED_LONG, MPI_SUM, 0, MPI_COMM_WORLD);
    if (rank == 0) printf("The plate's checksum after %d steps is %016lx\n", STEPS, checksum);
    MPI_Finalize();
}
