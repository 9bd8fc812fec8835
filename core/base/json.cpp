#include "core/base/json.h"

#include <algorithm>

#include "core/base/error.h"

namespace outspan {
namespace {

// Copying and printing a value recurse, so unbounded nesting would overflow the stack.
constexpr int max_depth = 64;

void check_depth(const Json& value, int depth, const std::string& origin) {
  if (!value.is_structured()) return;
  if (depth >= max_depth) {
    throw InputError(
        strf("{} is nested more than {} levels deep; check that it is the right file.", origin, max_depth));
  }
  for (const Json& child : value) check_depth(child, depth + 1, origin);
}

// The library's reason, less its preamble and the bytes that it quotes, which may not be text.
std::string cause_of(const Json::parse_error& error) {
  const std::string_view what = error.what();
  const std::size_t dash = what.find(" - ");
  const std::string_view reason = dash == std::string_view::npos ? "it holds no value" : what.substr(dash + 3);
  return std::string(reason.substr(0, reason.find("; last read")));
}

}  // namespace

Json parse_json(std::string_view text, const std::string& origin) {
  if (text.find_first_not_of(" \t\r\n\xEF\xBB\xBF") == std::string_view::npos) {
    throw InputError(strf("{} is empty; it should hold JSON, so check that it was saved.", origin));
  }
  try {
    Json value = Json::parse(text);
    check_depth(value, 0, origin);
    return value;
  } catch (const Json::parse_error& error) {
    const auto line = std::ranges::count(text.substr(0, error.byte), '\n') + 1;
    throw InputError(
        strf("{} is not valid JSON at line {} ({}); correct it, and save it as UTF-8.", origin, line, cause_of(error)));
  } catch (const Json::out_of_range&) {
    throw InputError(strf("{} holds a number that is too large; correct it.", origin));
  }
}

Json read_json(const Path& path) {
  return parse_json(read_file(path), path.string());
}

void write_json(const Path& path, const Json& value) {
  write_file(path, value.dump(2, ' ', false, Json::error_handler_t::replace) + '\n');
}

}  // namespace outspan
