// The first argument chooses what is timed. Each line of output is a name and a time in milliseconds.
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <condition_variable>
#include <cstdio>
#include <cstring>
#include <future>
#include <vector>

__global__ void chain(float* x, int n) {
  float v = *x;
  for (int i = 0; i < n; ++i) v = v * v + 0.1f;
  *x = v;
}
__global__ void count(const int* in, int* bins) { atomicAdd(&bins[in[blockIdx.x * 256 + threadIdx.x]], 1); }
__global__ void sum_in_one_block(const float* in, float* out, int n, int block) {
  out[1 + blockIdx.x] = 0;
  if (blockIdx.x != block || threadIdx.x != 0) return;
  float sum = 0;
  for (int i = 0; i < n; ++i) sum += in[i];
  *out = sum;
}

double of_system(clockid_t id, bool is_real = false) {
  timespec time;
  is_real ? syscall(SYS_clock_gettime, id, &time) : clock_gettime(id, &time);
  return 1e3 * time.tv_sec + 1e-6 * time.tv_nsec;
}
template <class Clock>
double of_chrono() { return std::chrono::duration<double, std::milli>(Clock::now().time_since_epoch()).count(); }

std::vector<std::pair<const char*, double>> all_timers() {
  timeval day;
  rusage usage;
  gettimeofday(&day, nullptr), getrusage(RUSAGE_SELF, &usage);
  return {{"steady", of_chrono<std::chrono::steady_clock>()}, {"system", of_chrono<std::chrono::system_clock>()},
          {"gettimeofday", 1e3 * day.tv_sec + 1e-3 * day.tv_usec}, {"clock", 1e3 * clock() / CLOCKS_PER_SEC},
          {"monotonic", of_system(CLOCK_MONOTONIC_RAW)}, {"rusage", 1e3 * usage.ru_utime.tv_sec + 1e-3 * usage.ru_utime.tv_usec},
          {"real", of_system(CLOCK_MONOTONIC, true)}};
}

/// The least of three runs, since another process may interrupt one.
template <class Work>
void show_times(Work work) {
  cudaEvent_t from, to;
  cudaEventCreate(&from), cudaEventCreate(&to);
  auto least = all_timers();
  float events = 1e9, ms;
  for (auto& timer : least) timer.second = 1e9;
  for (int run = 0; run < 3; ++run) {
    const auto before = all_timers();
    cudaEventRecord(from), work(), cudaEventRecord(to), cudaEventSynchronize(to);
    const auto after = all_timers();
    cudaEventElapsedTime(&ms, from, to), events = std::min(events, ms);
    for (size_t i = 0; i < least.size(); ++i) least[i].second = std::min(least[i].second, after[i].second - before[i].second);
  }
  for (const auto& [name, time] : least) printf("%s %f\n", name, time);
  printf("events %f\n", events);
}

int main(int, char** words) {
  const auto is = [&](const char* name) { return strcmp(words[1], name) == 0; };
  const int n = 1 << 16;
  float* x;
  int *in, *bins;
  cudaMalloc(&x, 4 * n), cudaMalloc(&in, 4 * n), cudaMalloc(&bins, 4 * n);
  cudaMemset(x, 0, 4 * n), cudaMemset(in, 0, 4 * n), cudaMemset(bins, 0, 4 * n);
  if (is("host")) show_times([] { usleep(30000); });
  if (is("kernel")) show_times([&] { chain<<<1, 1>>>(x, 3000000); });
  if (is("waits")) {
    chain<<<1, 1>>>(x, 10000000), cudaDeviceSynchronize();  // The program's clock is now far behind real time.
    const double start = of_chrono<std::chrono::steady_clock>();
    std::promise<void> never;
    never.get_future().wait_for(std::chrono::milliseconds(20));
    std::mutex mutex;
    std::unique_lock lock(mutex);
    std::condition_variable().wait_for(lock, std::chrono::milliseconds(20));
    printf("steady %f\n", of_chrono<std::chrono::steady_clock>() - start);
  }
  if (is("graph")) {
    cudaStream_t a, b;
    cudaEvent_t fork, join;
    cudaGraph_t graph;
    cudaGraphExec_t ready;
    cudaStreamCreate(&a), cudaStreamCreate(&b), cudaEventCreate(&fork), cudaEventCreate(&join);
    cudaStreamBeginCapture(a, cudaStreamCaptureModeGlobal), cudaEventRecord(fork, a), cudaStreamWaitEvent(b, fork);
    for (int i = 0; i < 4; ++i) chain<<<1, 1, 0, i < 2 ? a : b>>>(x + i / 2, 500000);
    cudaEventRecord(join, b), cudaStreamWaitEvent(a, join), cudaStreamEndCapture(a, &graph);
    cudaGraphInstantiate(&ready, graph, 0);
    show_times([&] { cudaGraphLaunch(ready, a); });
  }
  if (is("data")) {
    clock();
    std::vector<int> values(n);
    for (int spread : {n, 1, n}) {
      for (int& value : values) value = rand() % spread;
      cudaMemcpy(in, values.data(), 4 * n, cudaMemcpyHostToDevice);
      for (int repeat = 0; repeat < 10; ++repeat) count<<<n / 256, 256>>>(in, bins);
    }
  }
  if (is("blocks")) {
    clock();
    sum_in_one_block<<<1, 64>>>((float*)in, x, n, 0);
    for (int block : {0, 333, 999}) sum_in_one_block<<<1000, 64>>>((float*)in, x, n, block);
  }
}
