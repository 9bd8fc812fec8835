#pragma once

#include <nlohmann/json.hpp>
#include <string>
#include <string_view>

#include "core/base/files.h"

namespace outspan {

// Keeps keys in the order written, for files that people read. Finding a key takes linear time, so an object with a
// key for each question wants nlohmann::json or a SAX reader instead.
using Json = nlohmann::ordered_json;

// Throws InputError, naming `origin` and the line, for text that is not JSON or is nested absurdly deep.
Json parse_json(std::string_view text, const std::string& origin);

Json read_json(const Path& path);

// Indented, with a final newline.
void write_json(const Path& path, const Json& value);

}  // namespace outspan
