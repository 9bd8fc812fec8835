#include "core/model/hub/hub.h"

#include "core/base/error.h"
#include "core/base/hash.h"
#include "core/model/hub/hub_client.h"
#include "core/model/hub/translators.h"
#include "tests/support/http_server.h"
#include "tests/support/test.h"

using namespace outspan;
using namespace outspan::test;

namespace {

const std::string commit(40, 'c');
const std::string bert_config = R"({"model_type":"bert"})";
// What `git hash-object` gives for a file that holds it.
const std::string config_checksum = "3967ff7fee9d40eb77abadd6a292230496ca9f24";

// Serves the repository "lab/tiny". It answers with the file as a mirror does, or redirects as the Hub does.
struct FakeHub {
  enum class Style { mirror, hub };

  explicit FakeHub(Style chosen = Style::mirror) : style(chosen) {
    qputenv("HF_ENDPOINT", server.url() + "/");
    qputenv("HF_HOME", home.path().string());
    for (const char* name : {"HF_HUB_CACHE", "HUGGINGFACE_HUB_CACHE", "HF_HUB_OFFLINE", "TRANSFORMERS_OFFLINE",
                             "HF_TOKEN", "HF_TOKEN_PATH", "HF_HUB_DISABLE_IMPLICIT_TOKEN"})
      qunsetenv(name);
  }

  HttpReply answer(const HttpRequest& request) const {
    if (request.path.starts_with("/small/")) return storage_reply(request);
    if (request.path.starts_with("/old-name/")) return {307, "", {{"Location", "/lab/tiny" + request.path.substr(9)}}};
    if (!request.path.starts_with("/lab/tiny/resolve/")) return {401};
    const std::string name = Path(request.path).filename();
    if (!files.contains(name))
      return style == Style::hub ? HttpReply{404, "", {{"X-Error-Code", "EntryNotFound"}}} : HttpReply{404};
    const std::string tag = '"' + (files.at(name) == bert_config ? config_checksum : sha256(files.at(name))) + '"';
    HttpReply reply = storage_reply(request);
    if (style == Style::mirror) {
      reply.headers["ETag"] = "W/" + tag;
    } else if (name == "model.safetensors") {
      reply = {302,
               "Found",
               {{"Location", storage.url() + "/" + name},
                {"X-Linked-Etag", tag},
                {"X-Linked-Size", std::to_string(files.at(name).size())}}};
    } else {
      reply = {307, "Moved", {{"Location", "/small/" + name}, {"X-Linked-Etag", tag}}};
    }
    reply.headers["X-Repo-Commit"] = commit;
    for (const auto& [header, value] : overrides) reply.headers[header] = value;
    return status ? HttpReply{*status, "", overrides} : reply;
  }

  HttpReply storage_reply(const HttpRequest& request) const {
    return file_reply(request, files.at(Path(request.path).filename()));
  }
  Path repository() const { return home / "hub/models--lab--tiny"; }
  auto downloads() const { return std::ranges::count(server.requests(), "GET", &HttpRequest::method); }

  Style style;
  std::map<std::string, std::string> files{
      {"config.json", bert_config}, {"vocab.txt", "[PAD]\n"}, {"model.safetensors", "the weights"}};
  std::map<std::string, std::string> overrides;
  std::optional<int> status;
  TempDir home;
  HttpServer storage{[this](const HttpRequest& request) { return storage_reply(request); }};
  HttpServer server{[this](const HttpRequest& request) { return answer(request); }};
};

Path fetch(const std::string& model, ModelFiles wanted = ModelFiles::whole) {
  return model_folder(model, wanted, {});
}

std::string error_for(const std::string& model) {
  return error_of([&] { fetch(model); });
}

// Points the client at a port that was the test's own a moment ago.
void take_network_down() {
  qputenv("HF_ENDPOINT", HttpServer(nullptr).url());
}

}  // namespace

class HubTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void modelLandsInPythonsCacheLayout() {
    for (const auto style : {FakeHub::Style::mirror, FakeHub::Style::hub}) {
      const FakeHub hub(style);
      const Path folder = fetch("lab/tiny");
      QCOMPARE(folder, hub.repository() / "snapshots" / commit);
      QCOMPARE(read_file(folder / "model.safetensors"), "the weights");
      QCOMPARE(fs::read_symlink(folder / "config.json").string(), "../../blobs/" + config_checksum);
      QCOMPARE(read_file(hub.repository() / "refs/main"), commit);
      QCOMPARE(fs::exists(hub.repository() / ".no_exist" / commit / "tokenizer.json"), style == FakeHub::Style::hub);
    }
  }

  void onlyWhatIsWantedAndMissingIsDownloaded() {
    const FakeHub hub;
    QVERIFY(!fs::exists(fetch("lab/tiny", ModelFiles::tokenizer) / "model.safetensors"));
    QVERIFY(local_model_folder("lab/tiny", ModelFiles::tokenizer));
    QVERIFY(!local_model_folder("lab/tiny", ModelFiles::whole));
    QCOMPARE(fetch("lab/tiny"), fetch("lab/tiny"));
    QCOMPARE(hub.downloads(), 3);
  }

  void unsupportedFamilyIsRefusedBeforeItsWeightsAreDownloaded() {
    FakeHub hub;
    hub.files["config.json"] = R"({"model_type": "llama"})";
    VERIFY_CONTAINS(error_for("lab/tiny"), "'lab/tiny' has model_type 'llama'; choose a BERT, DistilBERT, RoBERTa");
    QCOMPARE(hub.downloads(), 1);
  }

  void modelInShardsIsCachedOnlyWithAllOfThem() {
    FakeHub hub;
    hub.files.erase("model.safetensors");
    hub.files["model.safetensors.index.json"] = R"({"weight_map": {"a": "1.safetensors", "b": "2.safetensors"}})";
    hub.files["1.safetensors"] = "one";
    hub.files["2.safetensors"] = "two";
    const Path folder = fetch("lab/tiny");
    QCOMPARE(read_file(folder / "1.safetensors") + read_file(folder / "2.safetensors"), "onetwo");
    QVERIFY(local_model_folder("lab/tiny", ModelFiles::whole));
    fs::remove(folder / "2.safetensors");
    QVERIFY(!local_model_folder("lab/tiny", ModelFiles::whole));
    QCOMPARE(read_file(fetch("lab/tiny") / "2.safetensors"), "two");
  }

  void revisionAndFormerNameAreFollowed() {
    const FakeHub hub(FakeHub::Style::hub);
    fetch("lab/tiny@refs/pr/9");
    QCOMPARE(hub.server.requests().front().path, "/lab/tiny/resolve/refs%2Fpr%2F9/config.json");
    QCOMPARE(read_file(hub.repository() / "refs/refs/pr/9"), commit);
    QVERIFY(local_model_folder("lab/tiny@" + commit, ModelFiles::whole));
    QCOMPARE(read_file(fetch("old-name") / "vocab.txt"), "[PAD]\n");
  }

  void tokenGoesToTheHubAlone() {
    const FakeHub hub(FakeHub::Style::hub);
    hub.home.write("token", "made-up\r\n");
    fetch("lab/tiny");
    for (const auto& request : hub.server.requests()) QCOMPARE(request.headers.at("authorization"), "Bearer made-up");
    QCOMPARE(hub.storage.requests().size(), 1);
    QVERIFY(!hub.storage.requests().front().headers.contains("authorization"));
  }

  void tokenFollowsPythonsVariables() {
    const FakeHub hub;
    const auto sent = [&] {
      fetch("lab/tiny");
      return hub.server.requests().back().headers["authorization"];
    };
    hub.home.write("token", "usual");
    qputenv("HF_TOKEN_PATH", hub.home.write("elsewhere", "moved\n").string());
    QCOMPARE(sent(), "Bearer moved");
    qputenv("HF_TOKEN", "given");
    QCOMPARE(sent(), "Bearer given");
    qputenv("HF_HUB_DISABLE_IMPLICIT_TOKEN", "1");
    QCOMPARE(sent(), "");
    VERIFY_CONTAINS(error_for("lab/private"), "or unset HF_HUB_DISABLE_IMPLICIT_TOKEN if it is private");
  }

  void olderOfflineVariableCountsWhereTheNewerIsUnset() {
    const FakeHub hub;
    qputenv("TRANSFORMERS_OFFLINE", "1");
    VERIFY_CONTAINS(error_for("lab/tiny"), "TRANSFORMERS_OFFLINE forbids a download");
    QVERIFY(hub.server.requests().empty());
    qputenv("HF_HUB_OFFLINE", "0");
    QVERIFY(fs::exists(fetch("lab/tiny")));
  }

  void onlyAQuotaThatIsUsedUpAsksForAWait() {
    FakeHub hub;
    const auto wait = [&](int status, const std::string& quotas) {
      hub.status = status;
      hub.overrides["RateLimit"] = quotas;
      return HubClient("lab/tiny", {}).ask("main", "config.json", /*in_a_hurry=*/true).reply.retry_after.count();
    };
    QCOMPARE(wait(429, R"("resolvers";r=0;t=55)"), 56);
    QCOMPARE(wait(429, R"("api";r=10;t=200, "resolvers"; r=0; t=7)"), 8);
    QCOMPARE(wait(429, R"("resolvers";r=10;t=55)"), 0);
    QCOMPARE(wait(429, "nonsense"), 0);
    QCOMPARE(wait(200, R"("resolvers";r=0;t=55)"), 0);
  }

  void gatedModelSaysWhereToAcceptItsTerms() {
    FakeHub hub;
    hub.status = 403;
    hub.overrides["X-Error-Code"] = "GatedRepo";
    VERIFY_CONTAINS(error_for("lab/tiny@v2"),
                    "accept its terms at " + hub.server.url() + "/lab/tiny, and set HF_TOKEN");
  }

  void defaultTranslatorTriesMainBeforeTheConversion() {
    const std::string model = "Helsinki-NLP/opus-mt-en-fr";
    const std::string converted(40, 'd');
    for (const bool main_has_weights : {true, false}) {
      const FakeHub variables;
      const HttpServer hub([&](const HttpRequest& request) {
        const std::string revision = Path(request.path).parent_path().filename();
        const bool on_main = revision == "main" || revision == commit;
        if (on_main && !main_has_weights && request.path.ends_with(".safetensors")) return HttpReply{404};
        return HttpReply{
            200, bert_config, {{"ETag", config_checksum}, {"X-Repo-Commit", on_main ? commit : converted}}};
      });
      qputenv("HF_ENDPOINT", hub.url());
      const Path folder = translator_folder(model, {});
      QCOMPARE(folder.filename().string(), main_has_weights ? commit : converted);
      const std::size_t asked = hub.requests().size();
      QCOMPARE(translator_folder(model, {}), folder);
      QCOMPARE(hub.requests().size(), asked);
    }
  }

  void unobtainableDefaultTranslatorNamesTheOther() {
    const FakeHub hub;
    VERIFY_CONTAINS(error_of([] { translator_folder("Helsinki-NLP/opus-mt-en-fr", {}); }), "google/flan-t5-base");
    QCOMPARE(hub.server.requests().back().path, "/Helsinki-NLP/opus-mt-en-fr/resolve/refs%2Fpr%2F9/config.json");
  }

  void cacheServesWhenTheHubDoesNot() {
    FakeHub hub;
    const Path folder = fetch("lab/tiny");
    hub.status = 503;
    QCOMPARE(fetch("lab/tiny"), folder);

    const std::size_t asked = hub.server.requests().size();
    qputenv("HF_HUB_OFFLINE", "True");
    QCOMPARE(fetch("lab/tiny"), folder);
    VERIFY_CONTAINS(error_for("lab/other"), "HF_HUB_OFFLINE forbids a download");
    QCOMPARE(hub.server.requests().size(), asked);

    qunsetenv("HF_HUB_OFFLINE");
    take_network_down();
    QCOMPARE(fetch("lab/tiny"), folder);
    VERIFY_CONTAINS(error_for("lab/other"), "check the network, or copy the model to this machine");
  }

  void truncatedWeightsInTheCacheAreFetchedAgain() {
    const FakeHub hub;
    const Path weights = fetch("lab/tiny") / "model.safetensors";
    fs::resize_file(weights, 3);
    fetch("lab/tiny");
    QCOMPARE(read_file(weights), "the weights");
  }

  void cacheFollowsPythonsVariables() {
    const FakeHub hub;
    qputenv("HUGGINGFACE_HUB_CACHE", (hub.home / "older").string());
    QCOMPARE(fetch("lab/tiny"), hub.home / "older/models--lab--tiny/snapshots" / commit);
    qputenv("HF_HUB_CACHE", (hub.home / "élan vital").string());
    QCOMPARE(fetch("lab/tiny"), hub.home / "élan vital/models--lab--tiny/snapshots" / commit);
    qunsetenv("HF_HUB_CACHE");
    qunsetenv("HUGGINGFACE_HUB_CACHE");
    qunsetenv("HF_HOME");
    qputenv("XDG_CACHE_HOME", hub.home.path().string());
    QCOMPARE(fetch("lab/tiny"), hub.home / "huggingface/hub/models--lab--tiny/snapshots" / commit);
  }

  void namesFromTheServerStayInsideTheCache() {
    for (const char* header : {"ETag", "X-Repo-Commit"}) {
      FakeHub hub;
      hub.overrides[header] = "../../../escaped";
      VERIFY_CONTAINS(error_for("lab/tiny"), "no valid commit and checksum");
      QVERIFY(fs::is_empty(hub.home.path()));
    }
  }

  void mistakesGetASentenceEach() {
    FakeHub hub;
    VERIFY_CONTAINS(error_for("lab/tiyn"), "(HTTP 401); check the spelling, or set HF_TOKEN");
    VERIFY_CONTAINS(error_for(hub.home.write("config.json", "{}")), "is a file; name the folder");
    hub.files.erase("model.safetensors");
    VERIFY_CONTAINS(error_for("lab/tiny"), "has no model.safetensors; name a revision");
    VERIFY_CONTAINS(error_for("lab/tiny"), "/lab/tiny/discussions gives the N for lab/tiny@refs/pr/N");
    VERIFY_CONTAINS(error_for("lab/tiny"), "'lab/tiny' 'tiny-safetensors'");
    VERIFY_CONTAINS(error_of([] { fetch("lab/tiny", ModelFiles::translator); }), "name a Marian or T5 model");
  }

  void pathsAreNeverSentToTheHub() {
    const FakeHub hub;
    QCOMPARE(fetch(hub.home.path()), hub.home.path());
    for (const char* path : {"/no/model", "./model", "../model", "a/b/c", "~/model", "my model", "model/", "",
                             "lab/tiny@../x", "lab/tiny@"}) {
      QVERIFY(!is_hub_name(path));
      VERIFY_CONTAINS(error_for(path), "does not exist; check the path");
    }
    QVERIFY(hub.server.requests().empty());
  }
};

OUTSPAN_TEST(HubTest);
#include "hub_test.moc"
