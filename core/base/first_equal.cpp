#include "core/base/first_equal.h"

#include <algorithm>

namespace outspan {

// Sorted hashes stay in the cache, where a hash table of a million nodes misses it at every step.
std::vector<std::uint32_t> first_equal_texts(const std::vector<std::string_view>& texts) {
  std::vector<std::pair<std::size_t, std::uint32_t>> hashes;
  hashes.reserve(texts.size());
  for (const std::string_view text : texts) hashes.emplace_back(std::hash<std::string_view>()(text), hashes.size());
  std::ranges::sort(hashes);
  std::vector<std::uint32_t> first(texts.size());
  for (auto alike = hashes.begin(), own = alike; own != hashes.end(); ++own) {
    if (own->first != alike->first) alike = own;
    const auto equal = [&](const auto& earlier) { return texts[earlier.second] == texts[own->second]; };
    first[own->second] = std::find_if(alike, own, equal)->second;
  }
  return first;
}

}  // namespace outspan
