#pragma once

#include <memory>
#include <string>
#include <vector>

#include "core/base/files.h"
#include "core/base/names.h"

// Starts other programs. A `command` is a program, by path or from PATH, and its arguments; no shell reads it.

namespace reproc {
class process;
}

namespace outspan {

// The program is missing, or may not be run.
class StartError : public Error {
 public:
  StartError(const std::string& program, std::string cause)
      : Error(strf("{} does not start ({}); check that it is installed.", program, cause)), cause(std::move(cause)) {}

  std::string cause;
};

struct ProcessResult {
  int status = 0;  // 128 plus the signal's number, if one ended it
  std::string out;
  std::string err;
};

// Runs a program to its end, with no input.
ProcessResult run_process(const Names& command);

// Starts a program, given by its path, in a session of its own, so that it outlives this one and its terminal. Its
// standard error is added to `log`.
void start_detached(const Names& command, const Path& log);

// Programs that share this one's streams. On destruction each gets SIGTERM and is waited for.
class ChildProcesses {
 public:
  ChildProcesses();
  ChildProcesses(const ChildProcesses&) = delete;
  ~ChildProcesses();

  void start(const Names& command);

 private:
  std::vector<std::unique_ptr<reproc::process>> children_;
};

}  // namespace outspan
