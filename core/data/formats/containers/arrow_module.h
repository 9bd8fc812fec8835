#pragma once

#include <functional>
#include <string>
#include <string_view>

// What core/arrow, a module that is loaded on demand, offers.

namespace outspan {

struct ArrowOutcome {
  std::string fault;  // in Arrow's words
  bool too_large = false;
};

// Passes the rows of a Parquet or Arrow file to `sink`, some at a time, as a JSON list of objects.
extern "C" void outspan_read_arrow(std::string_view bytes, std::size_t max_unpacked,
                                   const std::function<void(std::string_view)>& sink, ArrowOutcome& outcome);

}  // namespace outspan
