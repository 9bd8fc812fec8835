#include "core/model/hub/hub_client.h"

#include <charconv>

#include "core/model/hub/environment.h"
#include "core/model/hub/hub_cache.h"
#include "core/text/unicode.h"

namespace outspan {
namespace {

using namespace std::chrono_literals;

constexpr int max_redirects = 10;

std::optional<std::int64_t> count_in(const std::string& text) {
  std::int64_t count = -1;
  std::from_chars(text.data(), text.data() + text.size(), count);
  return count < 0 ? std::nullopt : std::optional(count);
}

// An entity tag is quoted, and a proxy may have marked it as weak.
std::string checksum_in(std::string tag) {
  if (tag.starts_with("W/")) tag.erase(0, 2);
  std::erase(tag, '"');
  return tag;
}

bool is_on(const char* variable) {
  const std::string value = lowercase(environment(variable).value_or(""));
  return value == "1" || value == "on" || value == "yes" || value == "true";
}

std::string user_token() {
  if (token_is_withheld()) return "";
  const Path stored = folder_setting("HF_TOKEN_PATH", hub_home() / "token");
  return environment("HF_TOKEN").value_or(first_word(stored));
}

}  // namespace

HubClient::HubClient(std::string repository, const Reporter& reporter)
    : repository_(std::move(repository)),
      reporter_(reporter),
      endpoint_(environment("HF_ENDPOINT").value_or("https://huggingface.co")),
      token_(user_token()),
      patience_(count_in(environment("HF_HUB_DOWNLOAD_TIMEOUT").value_or("")).value_or(60)) {
  while (endpoint_.ends_with('/')) endpoint_.pop_back();
  std::erase_if(token_, [](unsigned char letter) { return letter <= ' '; });
}

std::string HubClient::address(const std::string& revision, const std::string& file) const {
  std::string escaped;
  for (const char letter : revision) escaped += letter == '/' ? "%2F" : std::string(1, letter);
  return strf("{}/{}/resolve/{}/{}", endpoint_, repository_, escaped, file);
}

HubAnswer HubClient::ask_once(const std::string& revision, const std::string& file,
                              std::chrono::seconds patience) const {
  HubAnswer answer;
  http::Request request{address(revision, file), token_, patience};
  for (int redirects = 0; redirects <= max_redirects; ++redirects) {
    answer.reply = http::head(request);
    if (answer.commit.empty()) answer.commit = answer.reply.header("x-repo-commit");
    if (answer.reply.redirect.empty() || !answer.reply.header("x-linked-etag").empty()) break;
    request.url = answer.reply.redirect;
    if (http::origin_of(request.url) != http::origin_of(endpoint_)) request.token.clear();
  }

  const http::Reply& reply = answer.reply;
  const std::string linked = reply.header("x-linked-etag");
  if (!reply.ok() && (reply.redirect.empty() || linked.empty())) return answer;
  const std::string checksum = checksum_in(linked.empty() ? reply.header("etag") : linked);
  // Both become names in the cache.
  if (!is_digest(checksum) || !is_digest(answer.commit)) {
    answer.reply = {.fault = "its reply has no valid commit and checksum", .connected = false};
    return answer;
  }
  auto bytes = count_in(reply.header("x-linked-size"));
  if (!bytes && reply.ok()) bytes = count_in(reply.header("content-length"));
  // By commit, in case the branch moves meanwhile.
  answer.file = {strf("{}/{}", repository_, file), {address(answer.commit, file), token_, patience_}, bytes, checksum};
  return answer;
}

HubAnswer HubClient::ask(const std::string& revision, const std::string& file, bool in_a_hurry) const {
  if (in_a_hurry) return ask_once(revision, file, 10s);
  for (http::Retries retries;;) {
    HubAnswer answer = ask_once(revision, file, patience_);
    if (answer.reply.retry_after > 0s) {
      reporter_.note(
          strf("{} is busy, and asks for a wait of {}.", endpoint_, duration_text(answer.reply.retry_after.count())));
    }
    if (!answer.reply.connected || !retries.wait_after(answer.reply, [] {})) return answer;
  }
}

std::optional<std::string> offline_variable() {
  // As in Python, the older variable counts only where the newer one is not set.
  const char* variable = environment("HF_HUB_OFFLINE") ? "HF_HUB_OFFLINE" : "TRANSFORMERS_OFFLINE";
  return is_on(variable) ? std::optional<std::string>(variable) : std::nullopt;
}

bool token_is_withheld() {
  return is_on("HF_HUB_DISABLE_IMPLICIT_TOKEN");
}

}  // namespace outspan
