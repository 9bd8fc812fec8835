#include "core/base/interrupt.h"

#include <atomic>
#include <csignal>

#include "core/base/error.h"

namespace outspan {
namespace {

std::atomic<bool> stop_asked{false};

}  // namespace

void catch_interrupts() {
  for (const int signal : {SIGINT, SIGTERM, SIGUSR1}) {
    struct sigaction action{};
    action.sa_handler = [](int) { stop_asked = true; };
    action.sa_flags = static_cast<int>(SA_RESTART | (signal == SIGINT ? SA_RESETHAND : 0));
    sigaction(signal, &action, nullptr);
  }
}

void set_interrupted(bool value) {
  stop_asked = value;
}

bool interrupted() {
  return stop_asked;
}

void throw_if_interrupted() {
  if (stop_asked) throw Interrupted();
}

}  // namespace outspan
