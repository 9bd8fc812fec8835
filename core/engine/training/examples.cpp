#include "core/engine/training/examples.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

namespace outspan {
namespace {

void report_left_out(const Dataset& dataset, const WindowCounts& counts, const Reporter& reporter) {
  const auto warn = [&](std::size_t count, const char* problem) {
    if (count > 0)
      reporter.warn(strf("{}: {} of {} questions {}.", dataset.name, count, dataset.questions.size(), problem));
  };
  warn(counts.unlabelled, "have no answer, and are not trained on");
  warn(counts.unplaced, "have an answer that is not in the passage, and are not trained on");
  warn(counts.unfit, "have an answer that fits no window; a larger overlap or max_length would hold it");
}

std::int64_t query_batches(const TrainSettings& settings) {
  return facts_of(settings.method).feed == Feed::episodes ? 1 : 0;
}

Windows::Use use_of(const MethodFacts& method) {
  if (method.feed == Feed::passages) return Windows::Use::passages;
  return method.has_teachers() ? Windows::Use::prediction : Windows::Use::training;
}

void report_disagreed(const Dataset& dataset, const Lessons& lessons, const Reporter& reporter) {
  std::size_t left_out = 0;
  for (std::uint32_t question = 0; question < dataset.questions.size(); ++question)
    left_out += !lessons.teaches(question);
  if (left_out == 0) return;
  reporter.note(strf("{}: {} of {} questions are left out, since the teachers answer them otherwise.", dataset.name,
                     left_out, dataset.questions.size()));
}

}  // namespace

Examples::Examples(const std::vector<Dataset>& data, const Tokenizer& tokenizer, WindowShape shape,
                   const TrainSettings& settings, const Reporter& reporter, const std::vector<Predictions>& lessons)
    : settings_(settings), use_(use_of(facts_of(settings.method))) {
  const bool taught = facts_of(settings.method).has_teachers();
  if (taught && lessons.size() != data.size())
    throw InputError(strf("{} needs a teacher; name at least one.", name_of(settings.method)));
  for (std::uint32_t dataset = 0; dataset < data.size(); ++dataset) {
    report_left_out(data[dataset], windows_.emplace_back(data[dataset], tokenizer, shape, use_).counts(), reporter);
    if (taught)
      report_disagreed(data[dataset], lessons_.emplace_back(data[dataset], lessons[dataset], settings), reporter);
    add_items(data[dataset], dataset, shape.max_length);
  }
  if (items_.empty() && taught) throw InputError("The teachers bear out no question's answer; lower agreement.");
  if (items_.empty()) {
    throw InputError(use_ == Windows::Use::passages
                         ? "The training data has no text; choose files that hold passages."
                         : "The training data has no question whose answer is in its passage; choose labelled data.");
  }
  if (settings.order != Order::shuffled) rate_difficulty(tokenizer.size());
  if (facts_of(settings.method).draws_tasks()) make_tasks(data);
}

void Examples::add_items(const Dataset& source, std::uint32_t dataset, int max_length) {
  const Windows& windows = windows_[dataset];
  const Lessons* lessons = lessons_.empty() ? nullptr : &lessons_[dataset];
  Random random(settings_.seed, "empty windows", dataset);
  for (std::uint32_t index = 0; index < windows.size(); ++index) {
    const Window& window = windows[index];
    int times = std::clamp(max_length / window.length(), 1, settings_.short_repeats);
    if (use_ == Windows::Use::passages) {
      if (is_cut_off(window, settings_)) continue;
    } else if (lessons && !lessons->teaches(window.question)) {
      continue;
    } else if (lessons ? !lessons->holds_answer(windows, window)
                       : window.start == 0 && !source.questions[window.question].unanswerable) {
      times = random.chance(settings_.empty_windows) ? 1 : 0;
    }
    items_.insert(items_.end(), times, {dataset, index, 0});
  }
}

// A window is as hard as its whole passage: the number of its tokens, or their mean surprisal in the training text.
void Examples::rate_difficulty(std::size_t vocabulary) {
  struct PassagePlace {
    std::uint32_t dataset;
    std::uint32_t passage;
    auto operator<=>(const PassagePlace&) const = default;
  };
  const auto passage_of = [&](const Item& item) {
    const Window& window = windows_[item.dataset][item.window];
    return PassagePlace{item.dataset, window.passage};
  };
  const auto ids_of = [&](PassagePlace place) { return windows_[place.dataset].passage_ids(place.passage); };
  std::map<PassagePlace, float> passages;
  for (const Item& item : items_) passages[passage_of(item)] = 0;

  std::vector<double> counts(vocabulary);
  for (const auto& [passage, difficulty] : passages) {
    for (const TokenId id : ids_of(passage)) ++counts[id];
  }
  const double total = std::reduce(counts.begin(), counts.end());
  for (auto& [passage, difficulty] : passages) {
    const auto length = static_cast<double>(ids_of(passage).size());
    double surprisal = 0;
    for (const TokenId id : ids_of(passage)) surprisal += std::log(total / counts[id]) / length;
    difficulty = static_cast<float>(settings_.order == Order::length ? length : surprisal);
  }
  for (Item& item : items_) item.difficulty = passages[passage_of(item)];
}

// A dataset and its augmented copies share a name, and so are one task.
void Examples::make_tasks(const std::vector<Dataset>& data) {
  std::map<std::string, std::map<std::string_view, Family>> families;
  for (const Item& item : items_) {
    const Dataset& dataset = data[item.dataset];
    const Window& window = windows_[item.dataset][item.window];
    const Question& question = dataset.questions[window.question];
    const std::string& original = question.source_id.empty() ? question.id : question.source_id;
    families[dataset.name][original].push_back(item);
  }
  for (auto& [name, by_id] : families) {
    if (std::ssize(by_id) <= query_batches(settings_)) {
      throw InputError(
          strf("{} has one labelled question, but support and query need different ones; add questions "
               "or leave the dataset out.",
               name));
    }
    Task& task = tasks_.emplace_back();
    for (auto& [id, family] : by_id) task.push_back(std::move(family));
    std::ranges::stable_sort(task, {}, [](const Family& family) { return family[0].difficulty; });
  }
}

std::int64_t Examples::batches_in_draw() const {
  return facts_of(settings_.method).draws_tasks() ? settings_.inner_steps + query_batches(settings_) : 1;
}

std::int64_t Examples::draws_in_epoch() const {
  const std::int64_t windows_in_draw = batches_in_draw() * settings_.batch_size;
  return (std::ssize(items_) - 1) / windows_in_draw + 1;
}

std::int64_t Examples::draws_in_update() const {
  const std::int64_t tasks = facts_of(settings_.method).draws_tasks() ? settings_.tasks : 1;
  return settings_.accumulate * tasks;
}

std::int64_t Examples::total_updates() const {
  if (settings_.updates) return *settings_.updates;
  const double draws = settings_.epochs * static_cast<double>(draws_in_epoch());
  // The small allowance keeps 1.1 epochs of 10 batches from being 12 updates.
  const double updates = draws / static_cast<double>(draws_in_update()) - 1e-9;
  return std::max<std::int64_t>(1, std::llround(std::ceil(updates)));
}

Sequence Examples::sequence(const Item& item) const {
  const Windows& windows = windows_[item.dataset];
  Sequence sequence = sequence_of(windows, windows[item.window]);
  if (!lessons_.empty()) sequence.targets = lessons_[item.dataset].targets(windows, windows[item.window]);
  return sequence;
}

Batch Examples::batch(std::int64_t index) {
  const std::int64_t epoch = index / draws_in_epoch();
  if (epoch != ordered_epoch_) {
    order_ = items_;
    Random(settings_.seed, "order", epoch).shuffle(order_);
    // A curriculum leaves only equally hard windows shuffled.
    if (settings_.order != Order::shuffled) std::ranges::stable_sort(order_, {}, &Item::difficulty);
    ordered_epoch_ = epoch;
  }
  const std::int64_t first = index % draws_in_epoch() * settings_.batch_size;
  const std::int64_t end = std::min(first + settings_.batch_size, std::ssize(order_));
  Batch batch;
  for (std::int64_t i = first; i < end; ++i) batch.push_back(sequence(order_[i]));
  return batch;
}

const Examples::Task& Examples::draw_task(Random& random) const {
  if (settings_.task_sampling == TaskSampling::uniform) return tasks_[random.below(tasks_.size())];
  std::size_t questions = 0;
  for (const Task& task : tasks_) questions += task.size();
  std::size_t chosen = random.below(questions);
  auto task = tasks_.begin();
  for (; chosen >= task->size(); ++task) chosen -= task->size();
  return *task;
}

// Distinct questions: any of the task's, or in a curriculum a band that moves from its easiest to its hardest.
std::vector<std::int64_t> Examples::choose_questions(const Task& task, std::int64_t index, Random& random) const {
  const std::int64_t count = std::min(std::ssize(task), batches_in_draw() * settings_.batch_size);
  const std::int64_t band = settings_.order == Order::shuffled ? std::ssize(task) : count;
  const std::int64_t room_to_move = std::ssize(task) - band;
  const std::int64_t place_in_epoch = index % draws_in_epoch();
  const std::int64_t last_place = std::max<std::int64_t>(draws_in_epoch() - 1, 1);
  std::vector<std::int64_t> chosen(band);
  std::iota(chosen.begin(), chosen.end(), room_to_move * place_in_epoch / last_place);
  for (std::int64_t i = 0; i < count; ++i) {
    const std::size_t other = i + random.below(band - i);
    std::swap(chosen[i], chosen[other]);
  }
  chosen.resize(count);
  return chosen;
}

Episode Examples::episode(std::int64_t index) const {
  Random random(settings_.seed, "episode", index);
  const Task& task = draw_task(random);
  const std::vector<std::int64_t> questions = choose_questions(task, index, random);
  const auto any_window_of = [&](std::int64_t question) {
    const Family& family = task[question];
    return sequence(family[random.below(family.size())]);
  };

  const std::size_t batch_size = settings_.batch_size;
  const std::size_t query_size = query_batches(settings_) * std::min(batch_size, questions.size() / 2);
  const std::span<const std::int64_t> query = std::span(questions).first(query_size);
  const std::span<const std::int64_t> support = std::span(questions).subspan(query_size);
  Episode episode{std::vector<Batch>(settings_.inner_steps)};
  for (const std::int64_t question : query) episode.query.push_back(any_window_of(question));
  // A small task's support questions come round again in later inner steps.
  std::size_t taken = 0;
  for (Batch& batch : episode.support) {
    for (; batch.size() < std::min(batch_size, support.size()); ++taken) {
      batch.push_back(any_window_of(support[taken % support.size()]));
    }
  }
  return episode;
}

}  // namespace outspan
