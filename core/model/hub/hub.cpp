#include "core/model/hub/hub.h"

#include <algorithm>
#include <atomic>
#include <ranges>

#include "core/base/names.h"
#include "core/model/encoder_config.h"
#include "core/model/hub/hub_cache.h"
#include "core/model/hub/hub_client.h"
#include "core/model/weight_files.h"
#include "core/text/tokenizer_files.h"

namespace outspan {
namespace {

const std::string config_file = "config.json";
std::atomic<bool> cache_is_trusted = false;

struct HubName {
  std::string repository;
  std::string revision;
};

// Plain words between slashes. None starts with a dot, so the text is safe in a path and in an address.
bool is_plain(std::string_view text) {
  const auto plain_letter = [](unsigned char letter) {
    return letter < 128 && (std::isalnum(letter) || letter == '-' || letter == '_' || letter == '.');
  };
  return !text.empty() && std::ranges::all_of(std::views::split(text, '/'), [&](const auto& word) {
    return !word.empty() && word.size() <= 96 && word.front() != '.' && std::ranges::all_of(word, plain_letter);
  });
}

std::optional<HubName> hub_name(const std::string& model) {
  if (std::error_code unreadable; fs::exists(model, unreadable)) return std::nullopt;
  const std::size_t at = model.find('@');
  const HubName name{model.substr(0, at), at == std::string::npos ? "main" : model.substr(at + 1)};
  const bool valid =
      is_plain(name.repository) && is_plain(name.revision) && std::ranges::count(name.repository, '/') <= 1;
  return valid ? std::optional(name) : std::nullopt;
}

bool has(const Path& folder, const std::string& file) {
  std::error_code unreadable;
  return fs::is_regular_file(folder / file, unreadable);
}

bool has_vocabulary(const Path& folder, ModelFiles wanted) {
  if (wanted != ModelFiles::translator) return has_tokenizer(folder);
  return has(folder, "spiece.model") || (has(folder, "source.spm") && has(folder, "vocab.json"));
}

// Only an encoder's weights may come in shards.
bool has_weights(const Path& folder, ModelFiles wanted) {
  if (wanted != ModelFiles::whole) return has(folder, whole_weights);
  try {
    return !weight_files(folder).empty();
  } catch (const InputError&) {
    return false;
  }
}

std::optional<Path> cached_folder(const HubName& name, ModelFiles wanted) {
  const HubCache cache(name.repository);
  const auto commit = cache.commit_of(name.revision);
  if (!commit) return std::nullopt;
  const Path folder = cache.snapshot(*commit);
  const bool weighted = wanted == ModelFiles::tokenizer || (has(folder, config_file) && has_weights(folder, wanted));
  return weighted && has_vocabulary(folder, wanted) ? std::optional(folder) : std::nullopt;
}

[[noreturn]] void throw_unanswered(const std::string& model, const HubClient& hub, const http::Reply& reply) {
  const std::string give_token = token_is_withheld() ? "unset HF_HUB_DISABLE_IMPLICIT_TOKEN" : "set HF_TOKEN";
  if (reply.header("x-error-code") == "GatedRepo") {
    const std::string page = hub.endpoint() + "/" + model.substr(0, model.find('@'));
    throw InputError(strf("'{}' is a gated model; accept its terms at {}, and {} so that the Hub knows your account.",
                          model, page, give_token));
  }
  if (reply.status == 401 || reply.status == 403 || reply.status == 404) {
    throw InputError(
        strf("'{}' is neither a folder nor a model that {} will give ({}); check the spelling, or {} if it is private.",
             model, hub.endpoint(), reply.cause(), give_token));
  }
  if (reply.status == 429) {
    throw Error(strf("{} allows no more requests for now, so '{}' cannot be fetched; wait, or {} for a larger quota.",
                     hub.endpoint(), model, give_token));
  }
  throw Error(
      strf("'{}' is neither a folder nor in the model cache, and {} cannot be reached ({}); check the network, or copy "
           "the model to this machine and name its folder.",
           model, hub.endpoint(), reply.cause()));
}

[[noreturn]] void throw_unconverted(const std::string& model, const HubName& name, ModelFiles wanted,
                                    const HubClient& hub, const Path& config) {
  std::string message = strf(
      "'{}' has no {}; name a revision that has one, or a folder that save_pretrained wrote. If the Hub's "
      "SFconvertbot has converted it, {}/{}/discussions gives the N for {}@refs/pr/N.",
      model, whole_weights, hub.endpoint(), name.repository, name.repository);
  if (wanted == ModelFiles::whole) {
    const Path target = Path(name.repository).filename() += "-safetensors";
    message += " This command converts .bin weights: " + conversion_command(name.repository, config, target);
  }
  throw InputError(message);
}

// Brings the files of the commit that `config` names into the cache.
Path fetch_snapshot(const std::string& model, const HubName& name, ModelFiles wanted, const HubClient& hub,
                    const HubAnswer& config, const Reporter& reporter) {
  const HubCache cache(name.repository);
  const std::string& commit = config.commit;
  Path folder = cache.snapshot(commit);
  const auto store = [&](const std::string& file, const RemoteFile& remote) {
    if (is_present(remote, folder / file)) return;
    download(remote, cache.blob(remote.checksum), reporter);
    cache.link(commit, file, remote.checksum);
  };
  const auto fetch = [&](const std::string& file) {
    if (cache.known_absent(commit, file)) return;
    const HubAnswer answer = hub.ask(commit, file, /*in_a_hurry=*/has(folder, file));
    if (answer.file) return store(file, *answer.file);
    // Python trusts the mark for good, so a mirror's bare 404 does not earn one.
    if (answer.reply.header("x-error-code") == "EntryNotFound") cache.mark_absent(commit, file);
    if (answer.reply.status != 404 && !has(folder, file)) throw_unanswered(model, hub, answer.reply);
  };

  store(config_file, *config.file);
  if (wanted == ModelFiles::whole) check_family(folder / config_file, strf("'{}'", model));
  const auto fetch_missing = [&](const std::string& file) {
    if (!has(folder, file)) fetch(file);
  };
  if (wanted == ModelFiles::translator) {
    for (const char* file : {"source.spm", "vocab.json", "spiece.model"}) fetch_missing(file);
  } else {
    fetch_tokenizer(folder, fetch_missing);
  }
  if (!has_vocabulary(folder, wanted)) {
    throw InputError(
        wanted == ModelFiles::translator
            ? strf("'{}' has no SentencePiece vocabulary; name a Marian or T5 model.", model)
            : strf("'{}' has no {}; name a model that comes with its tokenizer.", model, vocabulary_choices()));
  }
  if (wanted != ModelFiles::tokenizer) {
    // Weights are asked for even if cached: their size shows up a copy that was cut short.
    fetch(whole_weights);
    if (wanted == ModelFiles::whole && !has(folder, whole_weights)) {
      fetch_missing(shard_index);
      for (const std::string& shard : weight_file_names(folder)) fetch(shard);
    }
    const bool sharded = wanted == ModelFiles::whole && has(folder, shard_index);
    if (!sharded && !has(folder, whole_weights)) throw_unconverted(model, name, wanted, hub, folder / config_file);
  }
  cache.set_commit(name.revision, commit);
  return folder;
}

}  // namespace

bool is_hub_name(const std::string& model) {
  return hub_name(model).has_value();
}

void trust_cached_models() {
  cache_is_trusted = true;
}

std::optional<Path> local_model_folder(const std::string& model, ModelFiles wanted) {
  if (const auto name = hub_name(model)) return cached_folder(*name, wanted);
  std::error_code unreadable;
  return fs::is_directory(model, unreadable) ? std::optional<Path>(model) : std::nullopt;
}

Path model_folder(const std::string& model, ModelFiles wanted, const Reporter& reporter) {
  const auto local = local_model_folder(model, wanted);
  const auto name = hub_name(model);
  if (!name) {
    if (local) return *local;
    if (has({}, model)) throw InputError(strf("{} is a file; name the folder that holds the model.", model));
    throw InputError(
        strf("The model folder '{}' does not exist; check the path, or give a Hub name such as "
             "distilbert/distilbert-base-uncased.",
             model));
  }
  if (local && cache_is_trusted) return *local;
  if (const auto variable = offline_variable()) {
    if (local) return *local;
    throw InputError(
        strf("'{}' is neither a folder nor in the model cache, and {} forbids a download; unset it, or "
             "name the model's folder.",
             model, *variable));
  }

  const HubClient hub(name->repository, reporter);
  const HubAnswer config = hub.ask(name->revision, config_file, /*in_a_hurry=*/local.has_value());
  if (!config.file && !local) throw_unanswered(model, hub, config.reply);
  std::string cause = strf("{} did not answer for it ({}).", hub.endpoint(), config.reply.cause());
  try {
    if (config.file) return fetch_snapshot(model, *name, wanted, hub, config, reporter);
  } catch (const Interrupted&) {
    throw;
  } catch (const Error& error) {
    // A shared cache may be read-only, or the network may fail in the middle of an update.
    if (!local) throw;
    cause = error.what();
  }
  reporter.note(strf("Using the cached copy of {}: {}", model, cause));
  return *local;
}

}  // namespace outspan
