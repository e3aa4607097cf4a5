#pragma once

#include <algorithm>

namespace tickwire {

/// Runs the tasks of a parallel loop. This base runs them all on the calling thread.
class Workers {
 public:
  /// It is called with the number of a task, and that of the worker, which no other running task
  /// has.
  using Call = void (*)(const void* context, int task, int worker);

  virtual ~Workers() = default;

  /// Workers are numbered from 0 up to this. Any of them but the caller may fail to turn up.
  [[nodiscard]] virtual int count() const { return 1; }

  /// Calls `work(task, worker)` for each task, and returns when all have ended.
  template <typename Work>
  void run(int tasks, const Work& work) {
    run_tasks(tasks, &work, [](const void* context, int task, int worker) {
      (*static_cast<const Work*>(context))(task, worker);
    });
  }

  /// Calls `work(first, last, worker)` for slices that add up to `size` items. A slice is only
  /// worth handing over if it has `least` of them.
  template <typename Work>
  void split(int size, int least, const Work& work) {
    constexpr int kSlicesPerWorker = 4;  // The quicker worker can then take over from the slower.
    const int slices = count() == 1 ? 1 : std::min(size / least, kSlicesPerWorker * count());
    if (slices < 2) return work(0, size, 0);
    const auto edge = [&](int slice) { return static_cast<int>(1LL * size * slice / slices); };
    run(slices, [&](int slice, int worker) { work(edge(slice), edge(slice + 1), worker); });
  }

  /// These are the workers that the calling thread has been lent, or else it alone.
  static Workers& current() { return lent_ != nullptr ? *lent_ : alone(); }

  /// These have no state, so any number of threads can use them at once.
  static Workers& alone() {
    static Workers workers;
    return workers;
  }

 protected:
  static inline thread_local Workers* lent_ = nullptr;

  virtual void run_tasks(int tasks, const void* context, Call call) {
    for (int task = 0; task < tasks; ++task) call(context, task, 0);
  }
};

}  // namespace tickwire
