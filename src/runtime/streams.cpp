#include "runtime/streams.h"

#include <algorithm>
#include <utility>

#include "runtime/failure.h"

namespace warpscope::runtime {
namespace {

/// Handles are numbers, so that a stale or made-up one is refused and not followed.
constexpr uintptr_t first_stream_handle = 0x5000;
constexpr uintptr_t first_event_handle = 0xe000'0000;

}  // namespace

bool Progress::has(Turn turn) const {
  const auto reaches = [&](int stream) {
    const auto found = streams.find(stream);
    return found != streams.end() && found->second.turn.number >= turn.number;
  };
  return reaches(turn.stream) || (turn.is_blocking && reaches(0));
}

bool Progress::has_all_of(const Progress& other) const {
  return std::ranges::all_of(other.streams,
                             [&](const auto& entry) { return has(entry.second.turn); });
}

void Progress::join(const Progress& other) {
  for (const auto& [number, theirs] : other.streams) {
    if (OfStream& own = streams[number]; theirs.turn.number > own.turn.number) own = theirs;
  }
  ms = std::max(ms, other.ms);
}

void Progress::shorten(const Progress& host) {
  const auto default_stream = streams.find(0);
  const uint64_t covered = default_stream == streams.end() ? 0 : default_stream->second.turn.number;
  std::erase_if(streams, [&](const auto& entry) {
    const Turn& turn = entry.second.turn;
    return host.has(turn) || (turn.is_blocking && turn.number < covered);
  });
}

std::vector<uint32_t> Progress::calls_beyond(const Progress& other) const {
  std::vector<uint32_t> calls;
  for (const auto& [number, own] : streams) {
    if (own.call && !other.has(own.turn)) calls.push_back(*own.call);
  }
  return calls;
}

Stream Streams::make_graph_branch() {
  return {.number = ++streams_made_, .flags = cudaStreamNonBlocking, .is_graph_branch = true};
}

cudaStream_t Streams::create(unsigned flags, int priority) {
  const int number = ++streams_made_;
  streams_[number] = {.number = number, .flags = flags, .priority = priority};
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  return reinterpret_cast<cudaStream_t>(first_stream_handle + number);
}

Stream& Streams::operator[](cudaStream_t handle) {
  if (handle == cudaStreamPerThread || (handle == nullptr && is_default_per_thread_)) {
    thread_local cudaStream_t own =
        nullptr;  // NOLINT(cppcoreguidelines-avoid-non-const-global-variables)
    if (own == nullptr) own = create(0, 0);
    handle = own;
  }
  if (handle == nullptr || handle == cudaStreamLegacy) return streams_[0];
  const uintptr_t number = reinterpret_cast<uintptr_t>(handle) - first_stream_handle;
  const auto found = number > INT32_MAX ? streams_.end() : streams_.find(static_cast<int>(number));
  if (found == streams_.end())
    throw Failure(cudaErrorInvalidResourceHandle,
                  tr("The stream has been destroyed, or was never created."));
  return found->second;
}

void Streams::destroy(cudaStream_t handle) {
  require(reinterpret_cast<uintptr_t>(handle) > first_stream_handle,
          cudaErrorInvalidResourceHandle);
  streams_.erase((*this)[handle].number);
}

cudaEvent_t Streams::create_event(bool keeps_time) {
  const uintptr_t handle = first_event_handle + ++handles_made_;
  events_[handle].keeps_time = keeps_time;
  return reinterpret_cast<cudaEvent_t>(handle);  // NOLINT(performance-no-int-to-ptr)
}

Event& Streams::operator[](cudaEvent_t handle) {
  const auto found = events_.find(reinterpret_cast<uintptr_t>(handle));
  if (found == events_.end())
    throw Failure(cudaErrorInvalidResourceHandle,
                  tr("The event has been destroyed, or was never created."));
  return found->second;
}

void Streams::destroy(cudaEvent_t handle) {
  require(events_.erase(reinterpret_cast<uintptr_t>(handle)) > 0, cudaErrorInvalidResourceHandle);
}

Progress Streams::start_in(Stream& stream) {
  Progress start = stream.end;
  if (stream.number == 0) of_blocking_.shorten(host_);
  if (stream.is_blocking()) start.join(stream.number == 0 ? of_blocking_ : streams_.at(0).end);
  start.shorten(host_);
  return start;
}

void Streams::order_after(Stream& stream, const Progress& progress) {
  stream.end.join(progress);
  if (stream.is_blocking()) of_blocking_.join(progress);
}

void Streams::occupy(Engine engine, Progress& start, double ms, double share, double now_ms) {
  EngineLoad& load = engines_[static_cast<size_t>(engine)];
  load.forget_before(now_ms);
  if (ms > 0) start.ms = load.reserve(start.ms, ms, share) + ms;
}

void Streams::finish(Stream& stream, Progress start, Turn turn, std::optional<uint32_t> call) {
  start.streams[turn.stream] = {turn, call};
  start.shorten(host_);
  stream.end = std::move(start);
  of_all_.join(stream.end);
  if (stream.is_blocking()) of_blocking_.join(stream.end);
}

const Progress& Streams::end_of_all() {
  of_all_.shorten(host_);
  return of_all_;
}

Capture* Streams::capture_that_blocks(const Stream& stream) {
  if (captures_ == 0 || stream.number != 0) return nullptr;
  const auto found = std::ranges::find_if(streams_, [](const auto& entry) {
    return entry.second.capture && entry.second.is_blocking();
  });
  return found == streams_.end() ? nullptr : found->second.capture.get();
}

bool Streams::captures(Stream& stream, const Work& work) {
  if (Capture* const other = capture_that_blocks(stream)) {
    invalidate(
        *other, cudaErrorStreamCaptureImplicit,
        tr("The default stream cannot be used while another is being captured. Name that stream."));
  }
  if (!stream.capture) return false;
  require(stream.capture->state == Capture::State::active, cudaErrorStreamCaptureInvalidated);
  Graph& graph = stream.capture->graph;
  graph.push_back({work, stream.captured});
  stream.captured = {graph.size() - 1};
  return true;
}

void Streams::begin_capture(Stream& stream, bool forbids_waits) {
  require(stream.number != 0, cudaErrorStreamCaptureUnsupported);
  require(!stream.capture, cudaErrorIllegalState);
  stream.capture = std::make_shared<Capture>(stream.number, forbids_waits);
  ++captures_;
}

Graph Streams::end_capture(Stream& stream) {
  const std::shared_ptr<Capture> capture = stream.capture;
  require(capture != nullptr, cudaErrorIllegalState);
  require(capture->origin == stream.number, cudaErrorStreamCaptureUnmatched);
  Graph graph = std::move(capture->graph);
  // The stream that began the capture must have waited for every node.
  std::vector<bool> is_joined(graph.size());
  for (const size_t node : stream.captured) is_joined[node] = true;
  for (size_t node = graph.size(); node-- > 0;) {
    if (!is_joined[node]) break;
    for (const size_t earlier : graph[node].dependencies) is_joined[earlier] = true;
  }
  for (auto& [number, member] : streams_) {
    if (member.capture != capture) continue;
    member.capture = nullptr;
    member.captured = {};
  }
  --captures_;
  require(std::exchange(capture->state, Capture::State::ended) == Capture::State::active,
          cudaErrorStreamCaptureInvalidated);
  require(std::ranges::all_of(is_joined, std::identity()), cudaErrorStreamCaptureUnjoined);
  return graph;
}

void Streams::forbid_while_capturing(const Stream* waited_for) {
  for (auto entry = streams_.begin(); captures_ > 0 && entry != streams_.end(); ++entry) {
    const Stream& stream = entry->second;
    if (!stream.capture || (&stream != waited_for && !stream.capture->forbids_waits)) continue;
    invalidate(*stream.capture, cudaErrorStreamCaptureUnsupported,
               tr("A stream is being captured. Move the call before or after the capture."));
  }
}

void invalidate(Capture& capture, cudaError_t code, const Message& why) {
  capture.state = Capture::State::invalidated;
  throw Failure(code, why);
}

}  // namespace warpscope::runtime
