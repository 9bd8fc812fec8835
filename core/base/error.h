#pragma once

#include <stdexcept>

#include "core/base/format.h"

namespace outspan {

// Work that failed (exit status 1). The message is one sentence for the user: what went wrong, and what to do.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// A file, option or setting that the user has to correct (exit status 2).
class InputError : public Error {
 public:
  using Error::Error;
};

// The user, or a scheduler, asked for a stop (exit status 3).
class Interrupted : public Error {
 public:
  Interrupted() : Error("Interrupted; run the same command again to resume.") {}
};

}  // namespace outspan
