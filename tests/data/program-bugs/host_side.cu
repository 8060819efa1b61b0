// The first argument chooses a case, and the second is "faulty" or "fixed". A mark gives the case's
// name and kind at a line that the finding must name. A case without a mark is correct.
#include <chrono>
#include <cstdio>
#include <cstring>
#include <vector>

__global__ void set(int* x, int value) { x[threadIdx.x] = value; }
__global__ void show_size(size_t n, bool fixed) {
  if (fixed) printf("%llu\n", (unsigned long long)n);
  else printf("%zu\n", n);  // <- size_format api-error
}
__global__ void wait_for(volatile int* flag, int* seen, int looks) {
  for (int i = 0; (looks == 0 || i < looks) && *flag == 0; ++i) {}
  *seen = *flag;
}

double now() { return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count(); }
int* make() {
  int* made;
  cudaMalloc(&made, 128);  // <- leak leak
  return made;
}

int main(int, char** words) {
  const auto is = [&](const char* name) { return strcmp(words[1], name) == 0; };
  const bool fixed = strcmp(words[2], "fixed") == 0;
  int *x, *shared, host[32] = {};
  cudaMalloc(&x, sizeof host), cudaMallocManaged(&shared, sizeof host);
  cudaStream_t a, b;
  cudaStreamCreateWithFlags(&a, cudaStreamNonBlocking), cudaStreamCreateWithFlags(&b, cudaStreamNonBlocking);
  if (is("leak")) {
    for (int frame = 0; frame < 5; ++frame) {
      int* scratch = make();
      set<<<1, 32>>>(scratch, frame);
      if (fixed) cudaFree(scratch);
    }
    cudaDeviceReset();
  }
  if (is("one_helper_for_many_arrays")) {
    set<<<1, 32>>>(make(), 0);
    set<<<1, 32>>>(make(), 1);
    set<<<1, 32>>>(make(), 2);
    set<<<1, 32>>>(make(), 3);
  }
  if (is("stale")) {
    if (cudaSetDevice(7) != cudaSuccess && fixed) cudaGetLastError();  // <- stale stale-error
    set<<<1, 32>>>(x, 1);
    printf("%d\n", cudaGetLastError());
  }
  if (is("error_of_the_launch_itself")) {
    set<<<1, 2048>>>(x, 1);
    cudaDeviceSynchronize();
    printf("%d\n", cudaGetLastError());
  }
  if (is("timer")) {
    const double start = now();
    set<<<1, 32>>>(x, 1);
    if (fixed) cudaDeviceSynchronize();
    const double stop = now();  // <- timer missing-sync
    const double copy_start = now();
    cudaMemcpy(host, x, sizeof host, cudaMemcpyDeviceToHost);
    fprintf(stderr, "%f %f\n", stop - start, now() - copy_start);
  }
  if (is("timer_for_the_call_and_for_the_work")) {
    const double start = now();
    set<<<1, 32>>>(x, 1);
    const double called = now();
    cudaDeviceSynchronize();
    fprintf(stderr, "%f %f\n", called - start, now() - start);
  }
  if (is("timer_after_a_warm_up")) {
    now();
    set<<<1, 32>>>(x, 1);
    const double start = now();
    set<<<1, 32>>>(x, 2);
    cudaMemcpy(host, x, sizeof host, cudaMemcpyDeviceToHost);
    fprintf(stderr, "%f\n", now() - start);
  }
  if (is("upload")) {
    cudaMemcpy(x, host, sizeof host, cudaMemcpyHostToDevice);  // <- upload stream-race
    if (fixed) cudaStreamSynchronize(0);
    set<<<1, 32, 0, a>>>(x, 1);
    set<<<1, 32, 0, a>>>(x, 2);
  }
  if (is("graph")) {
    cudaEvent_t fork, join;
    cudaGraph_t graph;
    cudaGraphExec_t ready;
    cudaEventCreate(&fork), cudaEventCreate(&join);
    cudaStreamBeginCapture(a, cudaStreamCaptureModeGlobal), cudaEventRecord(fork, a);
    set<<<1, 32, 0, a>>>(x, 1);
    if (fixed) cudaEventRecord(fork, a);
    cudaStreamWaitEvent(b, fork);
    cudaMemsetAsync(x, 0, 4, b);  // <- graph stream-race
    cudaEventRecord(join, b), cudaStreamWaitEvent(a, join), cudaStreamEndCapture(a, &graph);
    cudaGraphInstantiate(&ready, graph, 0), cudaGraphLaunch(ready, a), cudaGraphLaunch(ready, b);
  }
  if (is("early_read")) {
    set<<<1, 32>>>(shared, 1);
    if (fixed) cudaDeviceSynchronize();
    printf("%d\n", shared[0]);  // <- early_read missing-sync
  }
  if (is("unset")) {
    if (fixed) set<<<1, 32>>>(x, 1);
    cudaMemcpy(host, x, sizeof host, cudaMemcpyDeviceToHost);  // <- unset uninitialized-read
  }
  if (is("size_format")) show_size<<<1, 1>>>(3, fixed);
  if (is("registered")) {
    std::vector<int> own(32);
    cudaHostRegister(own.data(), sizeof host, 0);
    set<<<1, 32>>>(own.data(), 5), cudaDeviceSynchronize();
    cudaHostUnregister(own.data());
    return own[31] - 5;
  }
  if (is("endless_wait") || is("limited_wait") || is("wait_for_a_copy")) {
    int* flag = is("wait_for_a_copy") ? x : shared;
    cudaMemset(flag, fixed ? 0xff : 0, 4), cudaDeviceSynchronize();
    wait_for<<<1, 1, 0, a>>>(flag, x + 1, is("endless_wait") ? 0 : 1000);
    if (!fixed && flag == x) cudaMemsetAsync(x, 0xff, 4, b);
    if (!fixed && flag == shared) *(volatile int*)shared = 1;
  }
  cudaDeviceSynchronize();
}
