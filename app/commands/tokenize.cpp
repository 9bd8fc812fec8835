#include <iostream>

#include "app/command.h"
#include "app/terminal.h"
#include "core/data/formats/json_cursor.h"
#include "core/model/hub/hub.h"
#include "core/text/offsets.h"
#include "core/text/tokenizer.h"

namespace outspan {
namespace {

// Nothing for a blank line.
std::optional<std::string> read_string(const std::string& line, std::size_t number) {
  try {
    JsonCursor json(utf8_text(line, ""), "");
    if (json.done()) return std::nullopt;
    if (json.kind() == JsonCursor::Kind::string) {
      std::string text = json.text("");
      if (json.done()) return text;
    }
  } catch (const InputError&) {  // NOLINT(bugprone-empty-catch): every fault gets the one message below
  }
  throw InputError(
      strf(R"(Line {} of the input is not a JSON string in UTF-8; write each text as "like this".)", number));
}

std::string tokens_line(const std::string& text, const Tokenizer& tokenizer, bool with_pieces) {
  const Tokens tokens = tokenizer.encode(text);
  const Offsets offsets(text);
  Json line = {{"ids", tokens.ids}, {"offsets", Json::array()}};
  Json& pairs = line["offsets"];
  for (const Span span : tokens.spans) {
    pairs.push_back({offsets.code_point_of_byte(span.begin), offsets.code_point_of_byte(span.end)});
  }
  if (with_pieces) {
    Json& pieces = line["pieces"] = Json::array();
    for (const TokenId id : tokens.ids) pieces.push_back(tokenizer.piece(id));
  }
  return line.dump();
}

struct TokenizeOptions {
  std::string model;
  bool pieces = false;
};

void tokenize(const TokenizeOptions& options) {
  const Tokenizer tokenizer = Tokenizer::load(model_folder(options.model, ModelFiles::tokenizer, terminal()));
  clear_progress();
  std::string line;
  // Reading flushes what was written, so a program that feeds one line at a time gets each reply at once.
  for (std::size_t number = 1; std::getline(std::cin, line); ++number) {
    if (const auto text = read_string(line, number)) std::cout << tokens_line(*text, tokenizer, options.pieces) << '\n';
  }
}

void add_tokenize(CLI::App& program) {
  const auto options = std::make_shared<TokenizeOptions>();
  CLI::App* command = program.add_subcommand("tokenize", "Print the token ids and offsets of each line of input");
  command->footer("Each line of input is a JSON string. Offsets count code points; special tokens are not added.");
  command->add_option("--model", options->model, "A Hub name or a folder")->required();
  command->add_flag("--pieces", options->pieces, "Also print each token's text");
  command->callback([options] { tokenize(*options); });
}

const bool tokenize_added = register_command(42, add_tokenize);

}  // namespace
}  // namespace outspan
