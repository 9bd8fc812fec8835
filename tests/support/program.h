#pragma once

#include <QProcess>
#include <memory>
#include <string>
#include <vector>

#include "core/base/json.h"

namespace outspan::test {

struct Outcome {
  int status = 0;  // -1 after a crash
  std::string out;
  std::string err;
  Json json() const { return Json::parse(out); }
};

// Starts the real `outspan` program and leaves it running.
std::unique_ptr<QProcess> start_outspan(const std::vector<std::string>& arguments);

// Runs the real `outspan` program to its end.
Outcome run_outspan(const std::vector<std::string>& arguments, const std::string& input = "");

}  // namespace outspan::test
