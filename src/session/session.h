#pragma once

#include "session/gpu_work.h"
#include "session/predictor.h"
#include "session/sweep_runner.h"

namespace warpscope {

/// Keeps results up to date with a scene, which it never changes. Compiling, emulating and
/// measuring happen in the background, so no call here waits for them, except finish(). For one
/// thread.
class Session {
 public:
  struct Options {
    bool is_live = false;        ///< a window is watching
    std::function<void()> wake;  ///< called from other threads when update() has news
    ProgressListener listener;
    std::stop_token stop;  ///< ends finish()
  };

  Session(Resources& resources, const Options& options);
  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;
  ~Session();

  /// Fails, and changes nothing, for a scene that cannot be run.
  void show(const Scene& shown, NeedSet needs);
  /// While playing, a GPU goes on measuring, and the emulator lets its blocks be watched.
  void set_playing(bool playing);
  /// Of the launches that one drag passes, only the last stays in the log of speeds.
  void set_gesture(bool goes_on);
  /// Stops a sweep that is under way, goes on with a stopped one, or repeats a finished one.
  void toggle_sweep();
  /// Gives the GPU the launch that is held back. Any other is rehearsed again.
  void run_anyway();
  /// Starts the work again that has given up by itself, as it does in a live page while the code
  /// that it needs is being downloaded.
  void resume_interrupted();

  /// Takes in what the queries have finished.
  const Results& update();
  /// Waits for all of them.
  const Results& finish();
  const Results& results() const { return results_; }
  void set_earlier_text(bool is_earlier) { results_.is_of_earlier_text = is_earlier; }
  void set_texture_route(Message route) { results_.texture_route = std::move(route); }

 private:
  /// "Who wrote this?", with the moment at which it was asked.
  struct Question {
    sim::Location location;
    Uncompared<std::shared_ptr<const BlockAnalysis>> analysis;
    Uncompared<uint64_t> position;

    bool operator==(const Question&) const = default;
  };

  template <class Key, class Value>
  void add(Recipe<Key, Value> recipe);
  // In queries.cpp.
  void add_emulator_queries();
  void add_timed_queries();
  void add_sweep_queries();
  /// Nothing without a GPU.
  std::optional<GpuWork::Order> gpu_order(const LaunchConfig& config) const;
  bool measures_schedule() const;
  /// Of the chosen card.
  Recordings recordings() const;

  AnyQuery& query_for(Needs need);
  void refresh();
  bool take_news();
  /// Returns whether a query may have a new key.
  bool follow_analysis();

  const Scene& scene() const { return results_.scene; }

  Resources& resources_;
  const Options options_;
  bool is_playing_ = false;
  NeedSet needs_ = 0;
  Results results_;
  std::optional<LaunchConfig> risked_;
  Stopwatch clock_;
  std::optional<double> gesture_;  ///< when it began
  int speeds_asked_ = 0;
  std::shared_ptr<const BlockAnalysis> followed_;
  Focus inspected_;
  std::optional<Question> question_;

  GpuWork gpu_;
  Predictor predictor_;
  SweepRunner sweeps_;
  std::vector<std::unique_ptr<AnyQuery>> queries_;
};

template <class Key, class Value>
void Session::add(Recipe<Key, Value> recipe) {
  std::vector<const AnyQuery*> before;
  for (const auto& query : queries_) {
    if ((recipe.after & query->need()) != 0) before.push_back(query.get());
  }
  queries_.push_back(std::make_unique<Query<Key, Value>>(resources_.executor(), std::move(recipe),
                                                         std::move(before), options_.wake));
}

}  // namespace warpscope
