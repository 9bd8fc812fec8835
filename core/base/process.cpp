#include "core/base/process.h"

#include <fcntl.h>

#include <cerrno>
#include <cstring>
#include <reproc++/drain.hpp>
#include <reproc++/reproc.hpp>
#include <thread>

#include "core/base/descriptor.h"

namespace outspan {
namespace {

std::unique_ptr<reproc::process> launch(const Names& command, const reproc::options& options) {
  auto process = std::make_unique<reproc::process>();
  if (const std::error_code error = process->start(command, options))
    throw StartError(command.front(), error.message());
  return process;
}

// A signal that asks this program to stop breaks off the wait, but the child is still there.
int exit_status(reproc::process& process) {
  while (true) {
    const auto [status, error] = process.wait(reproc::infinite);
    if (error != std::errc::interrupted) return status;
  }
}

}  // namespace

ProcessResult run_process(const Names& command) {
  reproc::options options;
  options.redirect.in.type = reproc::redirect::discard;
  options.redirect.err.type = reproc::redirect::pipe;
  const auto process = launch(command, options);
  ProcessResult result;
  const auto drain = [&] {
    return reproc::drain(*process, reproc::sink::string(result.out), reproc::sink::string(result.err));
  };
  while (drain() == std::errc::interrupted) continue;
  result.status = exit_status(*process);
  return result;
}

void start_detached(const Names& command, const Path& log) {
  const std::string& program = command.front();
  if (::access(program.c_str(), X_OK) != 0) throw StartError(program, std::strerror(errno));
  make_folder(log.parent_path());
  const Descriptor log_file(::open(log.c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666));
  if (!log_file) throw_write_error(log, errno);
  reproc::options options;
  options.redirect.discard = true;
  options.redirect.err.type = reproc::redirect::handle_;
  options.redirect.err.handle = log_file.get();

  // reproc has no option for a new session, so the child makes one between fork and exec.
  const reproc::arguments arguments(command);
  auto process = std::make_unique<reproc::process>();
  const auto [in_child, error] = process->fork(options);
  if (error) throw StartError(program, error.message());
  if (in_child) {
    ::setsid();
    ::execv(program.c_str(), const_cast<char* const*>(arguments.data()));
    ::_exit(127);
  }
  // Until it is waited for, a child that has ended stays in the process table.
  std::thread([child = std::move(process)] { exit_status(*child); }).detach();
}

ChildProcesses::ChildProcesses() = default;

ChildProcesses::~ChildProcesses() {
  for (const auto& child : children_) std::ignore = child->terminate();  // it may have ended already
  for (const auto& child : children_) exit_status(*child);
}

void ChildProcesses::start(const Names& command) {
  reproc::options options;
  options.redirect.parent = true;
  children_.push_back(launch(command, options));
}

}  // namespace outspan
