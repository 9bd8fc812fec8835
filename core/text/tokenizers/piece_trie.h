#pragma once

#include <array>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/text/tokenizer.h"

namespace outspan {

// Finds the pieces that a text starts with.
class PieceTrie {
 public:
  using Entry = std::pair<std::string_view, TokenId>;

  // Of equal pieces, the one with the highest id counts. Empty ones are left out.
  explicit PieceTrie(std::vector<Entry> pieces);

  bool empty() const { return nodes_.size() == 1; }
  bool may_start(char byte) const { return first_nodes_[static_cast<unsigned char>(byte)] != 0; }

  // Calls visit(size, id) for each piece that starts `text`, shortest first.
  void prefixes(std::string_view text, auto&& visit) const {
    std::uint32_t at = text.empty() ? 0 : first_nodes_[static_cast<unsigned char>(text.front())];
    for (std::size_t size = 1; at != 0; ++size) {
      const Node& node = nodes_[at];
      if (node.id >= 0) visit(size, node.id);
      if (size == text.size()) return;
      const std::size_t child = std::string_view(bytes_.data() + node.first_child, node.children).find(text[size]);
      at = child == std::string_view::npos ? 0 : node.first_child + child;
    }
  }

  // The size and id of the longest piece that starts `text`; size 0 if there is none.
  std::pair<std::size_t, TokenId> longest_prefix(std::string_view text) const {
    std::pair<std::size_t, TokenId> longest;
    prefixes(text, [&](std::size_t size, TokenId id) { longest = {size, id}; });
    return longest;
  }

 private:
  struct Node {
    std::uint32_t first_child = 0;
    std::uint32_t children = 0;
    TokenId id = -1;
  };

  std::vector<Node> nodes_;  // the root first, and siblings side by side
  std::string bytes_;        // that leads to each node
  std::array<std::uint32_t, 256> first_nodes_{};
};

}  // namespace outspan
