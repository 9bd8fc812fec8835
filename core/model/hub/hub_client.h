#pragma once

#include <optional>
#include <string>

#include "core/base/error.h"
#include "core/model/hub/download.h"

namespace outspan {

// What the Hub says about a file without sending it.
struct HubAnswer {
  http::Reply reply;
  std::string commit;
  std::optional<RemoteFile> file;  // absent if the Hub refused, or could not be reached
};

// Asks HF_ENDPOINT about the files of one repository.
class HubClient {
 public:
  HubClient(std::string repository, const Reporter& reporter);

  const std::string& endpoint() const { return endpoint_; }
  // Retries a busy server, unless the caller is `in_a_hurry` because it has a copy to fall back on.
  HubAnswer ask(const std::string& revision, const std::string& file, bool in_a_hurry) const;

 private:
  std::string address(const std::string& revision, const std::string& file) const;
  HubAnswer ask_once(const std::string& revision, const std::string& file, std::chrono::seconds patience) const;

  std::string repository_;
  const Reporter& reporter_;
  std::string endpoint_;
  std::string token_;
  std::chrono::seconds patience_;
};

// The environment variable that forbids the network, if one does.
std::optional<std::string> offline_variable();

// Whether HF_HUB_DISABLE_IMPLICIT_TOKEN keeps the user's token from being sent.
bool token_is_withheld();

}  // namespace outspan
