#pragma once

#include <atomic>
#include <deque>
#include <functional>
#include <mutex>

#include "base/job.h"
#include "base/sleep.h"
#include "base/stopwatch.h"
#include "session/results.h"

namespace warpscope {

/// A part of a key that the work needs, but whose change is no reason to do it again.
template <class Value>
struct Uncompared {
  Value value;
  bool operator==(const Uncompared& /*other*/) const { return true; }
};

/// What a query's work can do while it runs.
template <class Value>
struct Running {
  std::stop_token stop;
  std::function<void(Value)> show;  ///< an unfinished value
};

/// The launch that a value was worked out for.
class ShownLaunch {
 public:
  ShownLaunch() = default;
  explicit ShownLaunch(const Results& results)
      : launch_(results.launch),
        timed_size_(results.timed_launch->size()),
        registers_(results.scene.registers) {}

  Lag lag_behind(const ShownLaunch& now) const {
    if (!launch_ || launch_->name != now.launch_->name ||
        launch_->code.file != now.launch_->code.file || launch_->function != now.launch_->function)
      return Lag::other_kernel;
    const bool is_same =
        launch_ == now.launch_ && timed_size_ == now.timed_size_ && registers_ == now.registers_;
    return is_same ? Lag::same_launch : Lag::other_launch;
  }

 private:
  std::shared_ptr<const Launch> launch_;
  Size timed_size_;
  std::optional<int> registers_;
};

/// Keeps one part of the results up to date.
class AnyQuery {
 public:
  AnyQuery(Executor& executor, Needs need) : need_(need), job_(executor) {}
  virtual ~AnyQuery() = default;

  Needs need() const { return need_; }
  const Job& job() const { return job_; }

  /// Starts the work if it is wanted and its key has changed, and says in `results` how it stands.
  virtual void refresh(Results& results, NeedSet wanted) = 0;
  /// Takes in what the work has delivered. Returns whether there was anything.
  virtual bool collect(Results& results) = 0;
  /// What has come in stays.
  virtual void stop() = 0;
  /// The next refresh starts the work again for the same key.
  virtual void repeat() = 0;
  /// Whether the work has given up since the last call, although nobody had asked it to stop.
  bool take_interruption() { return is_interrupted_.exchange(false); }
  void cancel() { job_.submit({}); }

 protected:
  void submit(Job::Work work) { job_.submit(std::move(work)); }
  void note_interruption() { is_interrupted_ = true; }

 private:
  Needs need_;
  std::atomic<bool> is_interrupted_ = false;
  Job job_;
};

/// A key, a function of it, and where its value goes. The newest request wins.
template <class Key, class Value>
struct Recipe {
  Needs need;
  Latest<Value> Results::* part;
  /// On the session's thread. Nothing while the part cannot be worked out.
  std::function<std::optional<Key>()> key;
  /// In the background. A null value is a result too: there is none to be had.
  std::function<std::shared_ptr<const Value>(const Key&, const Running<Value>&)> work;

  /// The work lets that of these parts finish first, for at most `patience` seconds.
  NeedSet after = needs_nothing;
  double patience = INFINITY;
  /// Values of earlier keys are kept for at once, while their sizes add up to at most this.
  size_t bytes_to_keep = 0;
  std::function<size_t(const Value&)> bytes_of;
  // On the session's thread.
  std::function<void(Results&)> on_new_key;
  std::function<void(Results&, const Value&)> on_value;
};

template <class Key, class Value>
class Query final : public AnyQuery {
 public:
  /// `before` are the queries that the recipe waits for. `wake` is called from other threads.
  Query(Executor& executor, Recipe<Key, Value> recipe, std::vector<const AnyQuery*> before,
        std::function<void()> wake)
      : AnyQuery(executor, recipe.need),
        recipe_(std::move(recipe)),
        before_(std::move(before)),
        wake_(std::move(wake)) {}
  ~Query() override {
    cancel();
    job().wait_until_idle();
  }

  void refresh(Results& results, NeedSet wanted) override {
    Latest<Value>& part = results.*recipe_.part;
    if ((wanted & need()) == 0) {
      // A finished value is kept, in case that it is wanted again.
      if (!job().is_idle() && !latest_.is_stopped) forget_key();
      part = {};
      part.value = latest_.value;
      if (part.value) part.lag = made_for_.lag_behind(ShownLaunch(results));
      return;
    }
    asked_for_ = ShownLaunch(results);
    try {
      follow_key(results);
    } catch (const Error& error) {
      forget_key();
      latest_ = {};
      latest_.problem = problem_of(error);
    }
    if (latest_.is_current) made_for_ = asked_for_;
    latest_.lag = made_for_.lag_behind(asked_for_);
    part = latest_;
    results.states.emplace_back(need(), latest_);
  }

  bool collect(Results& results) override {
    std::unique_lock lock(mutex_);
    const auto deliveries = std::exchange(inbox_, {});
    lock.unlock();
    for (const auto& [stop, delivered] : deliveries) {
      if (stop.stop_requested()) continue;
      if (!delivered.is_current) {
        latest_.problem = delivered.problem;
        continue;
      }
      latest_ = delivered;
      made_for_ = asked_for_;
      if (recipe_.on_value && latest_.value) recipe_.on_value(results, *latest_.value);
      if (recipe_.bytes_of && latest_.value) keep();
    }
    if (!deliveries.empty()) results.*recipe_.part = latest_;
    return !deliveries.empty();
  }

  void stop() override {
    cancel();
    latest_.is_stopped = true;
  }
  void repeat() override { repeats_ = true; }

 private:
  void mark_stale() { static_cast<PartState&>(latest_) = {}; }
  void forget_key() {
    key_.reset();
    cancel();
    mark_stale();
  }

  void follow_key(Results& results) {
    const bool repeats = std::exchange(repeats_, false);
    std::optional<Key> key = recipe_.key();
    if (!key) return forget_key();
    if (key == key_ && !repeats) return;
    if (key != key_ && recipe_.on_new_key) recipe_.on_new_key(results);
    key_ = std::move(key);
    mark_stale();
    const auto kept = std::ranges::find(kept_, *key_, &Kept::first);
    if (kept == kept_.end()) return submit(std::bind_front(&Query::run, this, *key_));
    cancel();
    latest_.value = kept->second;
    latest_.is_current = true;
    keep();
  }

  void keep() {
    constexpr size_t most_kept = 64;
    std::erase_if(kept_, [&](const Kept& one) { return one.first == *key_; });
    kept_.emplace_front(*key_, latest_.value);
    size_t bytes = 0;
    size_t count = 0;
    while (count < std::min(kept_.size(), most_kept) &&
           (bytes += recipe_.bytes_of(*kept_[count].second)) <= recipe_.bytes_to_keep)
      ++count;
    kept_.erase(kept_.begin() + count, kept_.end());
  }

  void run(const Key& key, const std::stop_token& stop) {
    const auto is_busy = [](const AnyQuery* query) { return !query->job().is_idle(); };
    for (const Stopwatch watch; work_runs_side_by_side() && std::ranges::any_of(before_, is_busy) &&
                                watch.seconds() < recipe_.patience;)
      sleep_for(0.005, stop);
    Latest<Value> result;
    try {
      result.value = recipe_.work(
          key, {stop, [&](Value part) { deliver(stop, Latest<Value>(std::move(part))); }});
      result.is_current = true;
    } catch (const Cancelled&) {
      if (!stop.stop_requested()) note_interruption();
      return;
    } catch (const std::exception& error) {
      result.problem = problem_of(error);
    }
    deliver(stop, std::move(result));
  }

  void deliver(const std::stop_token& stop, Latest<Value> result) {
    {
      const std::scoped_lock lock(mutex_);
      inbox_.emplace_back(stop, std::move(result));
    }
    if (wake_) wake_();
  }

  using Kept = std::pair<Key, std::shared_ptr<const Value>>;

  const Recipe<Key, Value> recipe_;
  const std::vector<const AnyQuery*> before_;
  const std::function<void()> wake_;
  std::optional<Key> key_;
  bool repeats_ = false;
  Latest<Value> latest_;
  ShownLaunch asked_for_;  ///< when the key was last looked at
  ShownLaunch made_for_;   ///< when the value was last current
  std::deque<Kept> kept_;  ///< the newest first

  std::mutex mutex_;
  /// A delivery is dropped if its work has been cancelled by the time that it is collected.
  std::vector<std::pair<std::stop_token, Latest<Value>>> inbox_;
};

template <class Value>
std::shared_ptr<const Value> shared(Value value) {
  return std::make_shared<const Value>(std::move(value));
}

}  // namespace warpscope
