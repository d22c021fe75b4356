#include <cstdio>
#include <omp.h>
#include <string>

extern "C" int member();

int fibonacci(int n) {
    if (n < 2) return n;
    int a, b;
    std::string owned(40, 'x');
#pragma omp task shared(a) firstprivate(owned)
    a = fibonacci(n - 1) + owned.size() - 40;
#pragma omp task shared(b) if (n > 5) untied
    b = fibonacci(n - 2);
#pragma omp taskwait
    return a + b;
}

int main() {
    int sum = 0, last = 0;
    auto show = [&](const char *title) {
        last ? printf("%s %d %d\n", title, sum, last) : printf("%s %d\n", title, sum);
        sum = last = 0;
    };
#pragma omp parallel num_threads(4)
#pragma omp critical
    sum += member();
    show("team");
#pragma omp parallel for reduction(+ : sum) lastprivate(last)
    for (int i = 0; i < 100; i++) sum += last = i;
    show("static");
#pragma omp parallel for schedule(static, 7) reduction(+ : sum)
    for (size_t i = 0; i < 100; i++) sum += i;
    show("chunked");
#pragma omp parallel for schedule(dynamic, 3) reduction(+ : sum) lastprivate(last)
    for (unsigned i = 0; i < 100; i++) sum += last = i;
    show("dynamic");
#pragma omp parallel
#pragma omp for schedule(guided) reduction(+ : sum)
    for (long i = 99; i >= 0; i--) sum += i;
    show("guided");
#pragma omp parallel for schedule(runtime)
    for (int i = 0; i < 20; i++) {
#pragma omp parallel for schedule(dynamic) if (i % 2)
        for (int j = 0; j < 20; j++) {
#pragma omp atomic
            sum++;
        }
    }
    show("nested");
    printf("ordered ");
#pragma omp parallel for ordered
    for (int i = 0; i < 10; i++) {
#pragma omp ordered
        printf("%d", i);
    }
    printf("\n");
#pragma omp parallel sections reduction(+ : sum)
    {
        sum += 1;
#pragma omp section
        sum += 2;
    }
    show("sections");
#pragma omp parallel reduction(+ : sum)
    {
        int mine = 0;
#pragma omp single copyprivate(mine)
        mine = 7;
        sum += mine;
    }
    show("single");
#pragma omp parallel
#pragma omp master
    sum = fibonacci(10);
    show("tasks");
#pragma omp parallel
#pragma omp single
#pragma omp task final(true)
    sum = omp_in_final();
    show("final");
    struct {
        omp_nest_lock_t lock;
        int neighbour = 5;
    } guarded;
    omp_init_nest_lock(&guarded.lock);
    sum = guarded.neighbour;
    show("lock");
}
