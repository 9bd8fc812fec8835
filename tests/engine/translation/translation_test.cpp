#include <ATen/ATen.h>

#include <set>

#include "core/base/error.h"
#include "core/base/json.h"
#include "core/engine/translation/search.h"
#include "core/engine/translation/translator.h"
#include "tests/support/test.h"

using namespace outspan;
using namespace outspan::test;
using namespace outspan::translation;

namespace {

// A fixture of tests/reference/make_translators.py. Its sources differ in length, so a batch of them is padded.
struct Reference {
  explicit Reference(const std::string& name)
      : folder(fixture("translation") / name),
        cases(read_json(folder.string() + ".json")),
        network(load_network(folder, at::kCPU)) {
    for (const Json& one : cases) sources.push_back(one["source"].get<Tokens>());
  }

  Path folder;
  Json cases;
  Network network;
  std::vector<Tokens> sources;
};

const Task into_french{"English", "French", 3};

}  // namespace

class TranslationTest : public QObject {
  Q_OBJECT

  std::optional<TempDir> cache_;

 private Q_SLOTS:
  void init() { qputenv("OUTSPAN_CACHE", cache_.emplace().path().string()); }

  void logitsFromCachedKeysMatchTransformers() {
    for (const char* name : {"marian", "flan", "t5"}) {
      const Reference reference(name);
      Decoding decoding(reference.network, reference.sources);
      at::Tensor logits;
      for (const Json& token : reference.cases[0]["forced"])
        logits = decoding.step(Tokens(reference.sources.size(), token.get<int>()));
      for (std::size_t i = 0; i < reference.sources.size(); ++i) {
        const at::Tensor expected = at::tensor(reference.cases[i]["logits"].get<std::vector<float>>());
        QCOMPARE_LT((logits[i] - expected).abs().max().item<float>(), 1e-4F);
      }
    }
  }

  void searchMatchesTransformers() {
    for (const char* name : {"marian", "flan", "t5"}) {
      const Reference reference(name);
      const auto greedy = beam_search(reference.network, reference.sources, 1);
      const auto found = beam_search(reference.network, reference.sources, 3);
      for (std::size_t i = 0; i < reference.sources.size(); ++i) {
        const Json& expected = reference.cases[i];
        QCOMPARE(Json(greedy[i].at(0).tokens).dump(), expected["greedy"].dump());
        for (std::size_t rank = 0; rank < 3; ++rank) {
          QCOMPARE(Json(found[i].at(rank).tokens).dump(), expected["beams"][rank].dump());
          QCOMPARE_LT(std::abs(found[i][rank].score - expected["scores"][rank].get<double>()), 1e-4);
        }
      }
    }
  }

  void textMatchesTransformers() {
    for (const char* name : {"marian", "flan"}) {
      const Reference reference(name);
      Translator translator(reference.folder, at::kCPU);
      for (const Json& one : reference.cases) {
        const std::string text = one["text"];
        const bool english = text.starts_with("The") || text.starts_with("Who");
        QCOMPARE(translator.translate({{text}}, english ? into_french : Task{"French", "English", 3}, {}).at(0),
                 one["translation"].get<std::string>());
      }
    }
  }

  void samplesFollowTheTemperedProbabilities() {
    const Reference reference("t5");
    const double temperature = 0.5;
    const at::Tensor logits =
        Decoding(reference.network, {reference.sources[0]}).step({reference.network.start_token})[0];
    logits[reference.network.pad_token] = -INFINITY;
    const auto [best, tokens] = logits.topk(50);
    const int draws = 1000;
    std::vector<Random> randoms;
    randoms.reserve(draws);
    for (int i = 0; i < draws; ++i) randoms.emplace_back(1, "draw", i);
    const auto drawn = sample(reference.network, std::vector(draws, reference.sources[0]), temperature, randoms);
    for (int rank = 0; rank < 3; ++rank) {
      const double count = std::ranges::count(drawn, tokens[rank].item<std::int64_t>(),
                                              [](const auto& one) { return one[0].tokens[0]; });
      QCOMPARE_LT(std::abs(count / draws - (best / temperature).softmax(0)[rank].item<double>()), 0.045);
    }
  }

  void drawDependsOnSeedAndVariantButNotOnItsBatch() {
    Translator translator(fixture("translation/marian"), at::kCPU);
    std::vector<Wanted> wanted(20);
    for (int variant = 0; variant < 20; ++variant) wanted[variant] = {"The big dog sees the big cat.", variant};
    Task task{"English", "French", 1, 1.0, 7};
    const auto together = translator.translate(wanted, task, {});
    QVERIFY(std::set(together.begin(), together.end()).size() > 1);
    init();
    for (int i = 0; i < 5; ++i) QCOMPARE(translator.translate({wanted[i]}, task, {}).at(0), together[i]);
    task.seed = 8;
    QVERIFY(translator.translate(wanted, task, {}) != together);
  }

  void cacheSparesTheModelAndSurvivesACutLine() {
    const std::vector<Wanted> wanted = {{"Who sees the cat?"}, {"The king helps the cat."}};
    bool worked = false;
    const auto translate = [&](const Task& task) {
      worked = false;
      return Translator(fixture("translation/marian"), at::kCPU)
          .translate(wanted, task, {.progress = [&](const Progress&) { worked = true; }});
    };
    const auto first = translate(into_french);
    QVERIFY(translate(into_french) == first && !worked);

    const Path file = fs::directory_iterator(*cache_ / "translations")->path();
    fs::resize_file(file, fs::file_size(file) - 5);
    QVERIFY(translate(into_french) == first && worked);
    QVERIFY(translate(into_french) == first && !worked);
    translate({"English", "French", 2});
    QVERIFY(worked);
  }

  void unwritableCacheOnlyWarns() {
    cache_->write("translations", "a file where the folder should be");
    std::string warning;
    const auto texts = Translator(fixture("translation/marian"), at::kCPU)
                           .translate({{"Who sees the cat?"}}, into_french,
                                      {.warn = [&](const std::string& text) { warning = text; }});
    QCOMPARE(texts.at(0), "Qui voit le chat?");
    VERIFY_CONTAINS(warning, "set OUTSPAN_CACHE");
  }

  void textThatTheModelCannotSpellIsNotTranslated() {
    for (const char* name : {"marian", "flan"}) {
      QCOMPARE(
          Translator(fixture("translation") / name, at::kCPU).translate({{"Who sees the 猫?"}}, into_french, {}).at(0),
          "");
    }
  }

  void brokenTranslatorGetsASentence() {
    const auto error_with = [](const char* file, const std::string& contents) {
      const TempDir folder;
      fs::copy(fixture("translation/marian"), folder.path());
      folder.write(file, contents);
      return error_of([&] { Translator(folder.path(), at::kCPU).translate({{"Who sees the cat?"}}, into_french, {}); });
    };
    const auto config_with = [](const char* key, const Json& value) {
      Json config = read_json(fixture("translation/marian/config.json"));
      config[key] = value;
      return config.dump();
    };
    VERIFY_CONTAINS(error_with("config.json", config_with("model_type", "bert")),
                    "its type is 'bert'; name a whole Marian or T5 model");
    VERIFY_CONTAINS(error_with("config.json", config_with("d_model", 48)), "is not what config.json says");
    VERIFY_CONTAINS(error_with("config.json", config_with("decoder_layers", 3)), "its weights lack");
    VERIFY_CONTAINS(error_with("config.json", config_with("pad_token_id", 5000)), "no valid 'pad_token_id'");
    VERIFY_CONTAINS(error_with("config.json", "[]"), "has the wrong type");
    VERIFY_CONTAINS(error_with("source.spm", "version https://git-lfs"), "source.spm is not a whole vocabulary");
    VERIFY_CONTAINS(error_with("vocab.json", R"({"a": -1})"), "vocab.json is not a whole vocabulary");
    VERIFY_CONTAINS(error_of([] { Translator(fixture("translation"), at::kCPU); }),
                    "has no source.spm or spiece.model");
  }
};

OUTSPAN_TEST(TranslationTest);
#include "translation_test.moc"
