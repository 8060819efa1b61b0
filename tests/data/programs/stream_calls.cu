// The runtime's calls for streams, events and graphs, with good and with bad arguments. No kernel faults.
#include <cstdio>
#define SHOW(call) printf("%s: %s\n", #call, cudaGetErrorName(call)), cudaGetLastError()
__global__ void add(int* x, int amount) { *x += amount; }
int* x;

void show_x() {
  int value;
  cudaDeviceSynchronize(), cudaMemcpy(&value, x, 4, cudaMemcpyDeviceToHost);
  printf("x = %d\n", value);
}

void streams() {
  int least, greatest, priority, calls = 0;
  unsigned flags;
  unsigned long long ids[2];
  cudaStream_t s, t;
  SHOW(cudaDeviceGetStreamPriorityRange(&least, &greatest));
  SHOW(cudaStreamCreateWithPriority(&s, cudaStreamNonBlocking, -99));
  SHOW(cudaStreamCreateWithPriority(&t, 0, 99));
  SHOW(cudaStreamGetFlags(s, &flags));
  SHOW(cudaStreamGetPriority(s, &priority));
  printf("from %d to %d, flags %u, priority %d\n", least, greatest, flags, priority);
  cudaStreamGetFlags(0, &flags), cudaStreamGetPriority(t, &priority);
  printf("flags %u, priority %d\n", flags, priority);
  SHOW(cudaStreamGetFlags(s, nullptr));
  SHOW(cudaStreamGetId(s, &ids[0]));
  SHOW(cudaStreamGetId(t, &ids[1]));
  printf("distinct %d\n", ids[0] != ids[1]);
  cudaStreamAttrValue value{};
  value.priority = -2;
  SHOW(cudaStreamSetAttribute(t, cudaStreamAttributePriority, &value));
  cudaStreamGetPriority(t, &priority), printf("priority %d\n", priority);
  value.syncPolicy = cudaSyncPolicyYield;
  SHOW(cudaStreamSetAttribute(t, cudaStreamAttributeSynchronizationPolicy, &value));
  SHOW(cudaStreamSetAttribute(t, (cudaStreamAttrID)77, &value));
  SHOW(cudaStreamQuery(t));
  const auto count = [](void* calls) { ++*(int*)calls; };
  const auto count_status = [](cudaStream_t, cudaError_t status, void* calls) { *(int*)calls += 10 + status; };
  SHOW(cudaLaunchHostFunc(t, count, &calls));
  SHOW(cudaStreamAddCallback(t, count_status, &calls, 0));
  SHOW(cudaStreamAddCallback(t, count_status, &calls, 1));
  SHOW(cudaStreamAddCallback(t, nullptr, &calls, 0));
  cudaStreamSynchronize(t), printf("calls %d\n", calls);
  cudaEvent_t e;
  cudaEventCreate(&e);
  SHOW(cudaEventRecordWithFlags(e, t, cudaEventRecordDefault));
  SHOW(cudaEventRecordWithFlags(e, t, cudaEventRecordExternal));
  SHOW(cudaEventRecordWithFlags(e, t, 8));
  SHOW(cudaStreamWaitEvent(s, e, cudaEventWaitExternal));
  SHOW(cudaStreamWaitEvent(s, e, 8));
  SHOW(cudaEventCreateWithFlags(&e, cudaEventInterprocess | cudaEventDisableTiming));
  cudaStreamDestroy(s), cudaStreamDestroy(t);
}

void graphs() {
  cudaStream_t s, t;
  cudaEvent_t fork, join, outside;
  cudaStreamCreate(&s), cudaStreamCreate(&t);
  cudaEventCreate(&fork), cudaEventCreate(&join), cudaEventCreate(&outside);
  cudaGraph_t graph, clone, empty;
  cudaGraphExec_t ready, nothing;
  cudaStreamCaptureStatus status;
  size_t nodes;
  int calls = 0;
  float ms;
  SHOW(cudaGraphCreate(&empty, 1));
  SHOW(cudaGraphCreate(&empty, 0));
  SHOW(cudaGraphInstantiateWithFlags(&nothing, empty, 0));
  SHOW(cudaGraphLaunch(nothing, s));
  SHOW(cudaGraphInstantiateWithFlags(&nothing, empty, 1 << 20));
  SHOW(cudaStreamBeginCapture(s, (cudaStreamCaptureMode)7));
  cudaEventRecord(outside, t);
  cudaStreamBeginCapture(s, cudaStreamCaptureModeGlobal);
  SHOW(cudaStreamIsCapturing(s, &status)), printf("status %d\n", status);
  SHOW(cudaStreamIsCapturing(0, &status));
  SHOW(cudaStreamWaitEvent(s, outside, cudaEventWaitExternal));
  add<<<1, 1, 0, s>>>(x, 1);
  cudaEventRecord(fork, s), cudaStreamWaitEvent(t, fork);
  SHOW(cudaStreamIsCapturing(t, &status)), printf("status %d\n", status);
  add<<<1, 1, 0, t>>>(x, 10);
  const auto count = [](void* calls) { ++*(int*)calls; };
  SHOW(cudaLaunchHostFunc(s, count, &calls));
  cudaEventRecord(join, t), cudaStreamWaitEvent(s, join);
  SHOW(cudaStreamEndCapture(s, &graph));
  SHOW(cudaEventQuery(fork));
  SHOW(cudaEventSynchronize(fork));
  SHOW(cudaEventElapsedTime(&ms, fork, join));
  SHOW(cudaGraphClone(&clone, graph));
  SHOW(cudaGraphDestroy(graph));
  cudaGraphGetNodes(clone, nullptr, &nodes), printf("%zu nodes\n", nodes);
  SHOW(cudaGraphInstantiateWithFlags(&ready, clone, 0));
  SHOW(cudaGraphDestroy(clone));
  SHOW(cudaGraphLaunch(ready, s));
  SHOW(cudaGraphLaunch(ready, t));
  show_x(), printf("calls %d\n", calls);
  SHOW(cudaGraphExecDestroy(ready));
  SHOW(cudaGraphDestroy(nullptr));
  SHOW(cudaGraphExecDestroy(nullptr));
  SHOW(cudaGraphLaunch(nullptr, s));

  const auto ignore = [](cudaStream_t, cudaError_t, void*) {};
  void* piece;
#define DURING_CAPTURE(call) cudaStreamBeginCapture(s, cudaStreamCaptureModeGlobal), SHOW(call), \
  printf("  then %s\n", cudaGetErrorName(cudaStreamEndCapture(s, &graph))), cudaGetLastError()
  DURING_CAPTURE(cudaStreamWaitEvent(s, outside));
  DURING_CAPTURE(cudaStreamAddCallback(s, ignore, nullptr, 0));
  DURING_CAPTURE((cudaEventRecord(fork, s), cudaEventQuery(fork)));
  DURING_CAPTURE((cudaEventRecord(fork, s), cudaEventSynchronize(fork)));
  DURING_CAPTURE(cudaEventQuery(outside));
  DURING_CAPTURE(cudaEventSynchronize(outside));
  DURING_CAPTURE(cudaStreamSynchronize(t));
  DURING_CAPTURE(cudaStreamQuery(t));
  DURING_CAPTURE(cudaEventRecord(outside, 0));
  DURING_CAPTURE(cudaMallocHost(&piece, 8));
  DURING_CAPTURE(cudaGraphLaunch(nothing, s));
}

int main() {
  setvbuf(stdout, nullptr, _IOLBF, 0);
  cudaMalloc(&x, 4), cudaMemset(x, 0, 4);
  add<<<1, 1>>>(x, 0), show_x();
  streams(), graphs();
}
