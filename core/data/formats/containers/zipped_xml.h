#pragma once

#include <functional>
#include <map>
#include <memory>
#include <string>
#include <string_view>

#include "core/base/files.h"

namespace outspan {

// Names come without their namespace's prefix.
struct XmlVisitor {
  using Attributes = std::map<std::string_view, std::string_view>;

  std::function<void(std::string_view name, Attributes& attributes)> open;
  std::function<void(std::string_view text)> text = [](std::string_view) {};
  std::function<void(std::string_view name)> close = [](std::string_view) {};
};

// A zip archive of XML parts, as an .xlsx file is. The bytes must outlive it. Every fault throws InputError.
class ZippedXml {
 public:
  ZippedXml(std::string_view bytes, Path file);

  // Returns false if there is no such part.
  bool read(const std::string& part, const XmlVisitor& visitor);
  // Counts bytes against the limit on unpacking.
  void count(std::size_t bytes);
  [[noreturn]] void fail() const;

 private:
  Path file_;
  std::size_t bytes_left_;
  std::shared_ptr<void> zip_;
};

}  // namespace outspan
