#pragma once

#include <chrono>
#include <string_view>

namespace skep::output {

// Standard output and standard error, with a line of progress on the latter if it is a terminal.
// Not thread-safe.
class Terminal {
 public:
  Terminal();
  ~Terminal() { ClearProgress(); }
  Terminal(const Terminal&) = delete;
  Terminal& operator=(const Terminal&) = delete;

  // These fail with kUnavailable if the output cannot be written.
  void Print(std::string_view text);
  static void Flush();

  void Warn(std::string_view message);
  // Shows nothing until the work has taken a moment. The total is 0 if it is not known.
  void ShowProgress(std::string_view activity, size_t done, size_t total);

 private:
  void ClearProgress();

  bool shows_progress_;
  bool shares_screen_;
  bool is_progress_shown_ = false;
  std::chrono::steady_clock::time_point next_progress_;
};

}  // namespace skep::output
