#include "core/data/formats/mapping/mapping.h"

#include <algorithm>
#include <set>

#include "core/data/formats/csv.h"
#include "core/data/formats/mapping/answers.h"

namespace outspan {
namespace {

constexpr std::size_t max_scope_depth = 4;

bool has_key(const Names& names, const std::string& key) {
  return std::ranges::count(names, key, column_key) > 0;
}

// The object itself, or the first in a list.
const Value* sample_of(const Value& value) {
  const Value* first = value.is_list() && !value.items.empty() ? &value.items.front() : &value;
  return first->is_object() ? first : nullptr;
}

// Only one member is read for questions, so a second of the same shape would be dropped without a word.
void refuse_twin(const Value& object, const Value& member) {
  for (const Value& other : object.items) {
    if (&other == &member || !sample_of(other)) continue;
    if (!std::ranges::equal(sample_of(other)->items, sample_of(member)->items, {}, &Value::key, &Value::key)) continue;
    throw RecordFault(strf("questions under both '{}' and '{}'", member.name, other.name),
                      "put them in one list, or choose one with --column question=PATH");
  }
}

bool find_usual_scope(const Value& object, QuestionScope& scope) {
  static const Names keys = [] {
    Names names = usual_paths(&RolePaths::question);
    std::ranges::transform(names, names.begin(), column_key);
    return names;
  }();
  // It is SQuAD's list even when it is empty.
  if (const Value* list = object.member("qas"); list && list->is_list()) {
    scope.push_back(list);
    return true;
  }
  const auto asks = [&](const Value& member) {
    return member.is_plain() && (std::ranges::count(keys, member.key) > 0 || (member.key == "q" && !scope.empty()));
  };
  if (std::ranges::any_of(object.items, asks)) return true;
  for (const Value& member : object.items) {
    if (!sample_of(member) || scope.size() == max_scope_depth) continue;
    scope.push_back(&member);
    if (find_usual_scope(*sample_of(member), scope)) {
      refuse_twin(object, member);
      return true;
    }
    scope.pop_back();
  }
  return false;
}

bool leads_into(std::string_view path, std::string_view key) {
  return path.size() > key.size() && path.starts_with(key) && path[key.size()] == '.';
}

// "answer_2" and "answers.2.text" without their numbers, and the number.
std::pair<std::string, std::string> split_number(const std::string& key) {
  constexpr std::string_view digits = "0123456789";
  const std::size_t first = key.find_first_of(digits);
  if (first == std::string::npos || first == 0) return {key, ""};
  const std::size_t end = std::min(key.find_first_not_of(digits, first), key.size());
  return {key.substr(0, key[first - 1] == '.' ? first - 1 : first) + key.substr(end), key.substr(first, end - first)};
}

class MappingMaker {
 public:
  MappingMaker(const Value& record, const QuestionScope& scope, const Columns& chosen, bool json)
      : chosen_(chosen), first_release_(first_release_paths(json)), samples_{&record}, prefixes_{""} {
    for (const Value* member : scope) {
      mapping_.scope.push_back(member->key);
      samples_.push_back(sample_of(*member));
      prefixes_.push_back(prefixes_.back() + member->name + '.');
      if (member->is_list()) own_depth_ = mapping_.scope.size();
    }
    for (const auto& [role, paths] : chosen) {
      for (const std::string& path : paths) take({chosen_lookup(path)});
    }
    const auto layout = std::ranges::find_if(known_layouts(), [this](const DataLayout& one) { return fits(one); });
    if (layout != known_layouts().end()) mapping_.layout = &*layout;
  }

  Mapping make() {
    mapping_.passage = chosen_.contains(ColumnRole::passage) ? chosen(ColumnRole::passage) : find_passage();
    if (!mapping_.passage.empty()) mapping_.passage_depth = mapping_.passage.front().depth;
    mapping_.grouped = own_depth_ > mapping_.passage_depth;
    take(mapping_.passage);
    mapping_.verdict = usual(&RolePaths::verdict, own_depth_);
    take(mapping_.verdict);
    mapping_.question = role(ColumnRole::question, &RolePaths::question, depth());
    const bool layout_has_id = mapping_.layout && !mapping_.layout->paths.id.empty();
    mapping_.id = role(ColumnRole::id, &RolePaths::id, layout_has_id ? own_depth_ : depth());
    mapping_.title = role(ColumnRole::title, &RolePaths::title, 0);
    std::erase_if(mapping_.title, [this](const Lookup& lookup) { return lookup.depth > mapping_.passage_depth; });
    mapping_.unanswerable = role(ColumnRole::unanswerable, &RolePaths::unanswerable, own_depth_);
    mapping_.source_id = usual(&RolePaths::source_id, depth());
    mapping_.order = usual(&RolePaths::order, depth());
    mapping_.label_sources = usual(&RolePaths::label_sources, depth());
    map_answers();
    return std::move(mapping_);
  }

 private:
  std::size_t depth() const { return mapping_.scope.size(); }

  const Value* sampled(std::size_t at, const std::string& key, Value& made) const {
    return samples_[at] ? find_path(*samples_[at], key, made) : nullptr;
  }

  bool has_mark(const std::string& mark) const {
    const std::size_t sign = mark.find('=');
    for (std::size_t at = 0; at <= depth() && (at == 0 || at < own_depth_ || own_depth_ == 0); ++at) {
      Value made;
      const Value* value = sampled(at, column_key(mark.substr(0, sign)), made);
      const bool empty_list = value == &made && made.is_list() && made.items.empty();
      if (value && !empty_list && (sign == std::string::npos || value->text == mark.substr(sign + 1))) return true;
    }
    return false;
  }

  bool fits(const DataLayout& layout) const {
    return std::ranges::all_of(layout.marks, [this](const Names& marks) {
      return std::ranges::any_of(marks, [this](const std::string& mark) { return has_mark(mark); });
    });
  }

  // A column has one role.
  void take(const Lookups& lookups) {
    for (const Lookup& lookup : lookups) taken_.emplace(lookup.depth, lookup.key);
  }

  Lookup chosen_lookup(const std::string& path) const {
    Lookup lookup{.key = column_key(path), .path = path, .chosen = true};
    while (lookup.depth < depth() && leads_into(lookup.key, mapping_.scope[lookup.depth])) {
      lookup.key.erase(0, mapping_.scope[lookup.depth++].size() + 1);
    }
    return lookup;
  }

  Lookups chosen(ColumnRole role, std::size_t index = 0) const {
    const auto paths = chosen_.find(role);
    if (paths == chosen_.end() || index >= paths->second.size()) return {};
    return {chosen_lookup(paths->second[index])};
  }

  // Each name beside the question, and then in the objects around it as far up as `top`.
  Lookups usual(Names RolePaths::* role, std::size_t top) const {
    Names names = mapping_.layout ? mapping_.layout->paths.*role : Names();
    for (const RolePaths* more : {&first_release_, &later_paths()}) {
      names.insert(names.end(), (more->*role).begin(), (more->*role).end());
    }
    Lookups lookups;
    std::set<std::pair<std::size_t, std::string>> skipped = taken_;
    for (const std::string& name : names) {
      const std::string key = column_key(name);
      for (std::size_t at = depth() + 1; at-- > top;) {
        const auto holds = [&](const Value& member) { return member.key == key || leads_into(key, member.key); };
        // Records of one shape have the same keys at the top, but perhaps not below.
        if ((at == 0 && std::ranges::none_of(samples_[0]->items, holds)) || !skipped.emplace(at, key).second) continue;
        const Value* member = samples_[at] ? samples_[at]->member(key) : nullptr;
        const bool in_old_place = at == depth() || role == &RolePaths::title || role == &RolePaths::passage;
        lookups.push_back({.depth = at,
                           .key = key,
                           .path = prefixes_[at] + (member ? member->name : name),
                           .first_release = in_old_place && has_key(first_release_.*role, key)});
      }
    }
    return lookups;
  }

  Lookups role(ColumnRole name, Names RolePaths::* paths, std::size_t top) const {
    return chosen_.contains(name) ? chosen(name) : usual(paths, top);
  }

  Lookups find_passage() const {
    Lookups found = usual(&RolePaths::passage, 0);
    std::erase_if(found, [this](const Lookup& lookup) {
      Value made;
      const Value* value = sampled(lookup.depth, lookup.key, made);
      return !value || value->kind == Value::Kind::null || !(value->is_plain() || lookup.strict());
    });
    if (found.empty()) return {};
    // A paragraph's own passage holds over a copy beside each question.
    const auto outermost = std::ranges::find(found.rbegin(), found.rend(), found.front().key, &Lookup::key);
    return {*outermost};
  }

  void map_answers() {
    AnswerLookups first{role(ColumnRole::answer, &RolePaths::answer, own_depth_),
                        role(ColumnRole::start, &RolePaths::start, own_depth_),
                        role(ColumnRole::end, &RolePaths::end, own_depth_)};
    mapping_.answers.push_back(std::move(first));
    for (std::size_t i = 1; !chosen(ColumnRole::answer, i).empty() || !chosen(ColumnRole::start, i).empty(); ++i) {
      mapping_.answers.push_back(
          {chosen(ColumnRole::answer, i), chosen(ColumnRole::start, i), chosen(ColumnRole::end, i)});
    }
    if (chosen_.contains(ColumnRole::answer)) return;
    mapping_.spans = usual(&RolePaths::spans, own_depth_);
    mapping_.detected = usual(&RolePaths::detected, depth());
    if (samples_.back()) map_numbered_answers(*samples_.back());
  }

  void map_numbered_answers(const Value& sample) {
    // Beside one of these, they are a multiple-choice question's options.
    for (const char* key : {"label", "correct", "correctanswer", "answerkey", "answerindex"}) {
      if (sample.member(key)) return;
    }
    const auto numbered = [&](Names RolePaths::* role, const std::string& number) {
      Lookups lookups;
      for (const Value& member : sample.items) {
        const auto [name, its_number] = split_number(member.key);
        if (its_number != number || taken_.contains({depth(), member.key})) continue;
        if (has_key(usual_paths(role), name)) lookups.push_back({depth(), member.key, prefixes_.back() + member.name});
      }
      return lookups;
    };
    std::set<std::string> seen{""};
    for (const Value& member : sample.items) {
      const std::string number = split_number(member.key).second;
      if (!seen.insert(number).second) continue;
      AnswerLookups answer{numbered(&RolePaths::answer, number), numbered(&RolePaths::start, number)};
      if (!answer.text.empty()) mapping_.answers.push_back(std::move(answer));
    }
  }

  const Columns& chosen_;
  const RolePaths& first_release_;
  std::vector<const Value*> samples_;  // an object at each depth of the scope; null below an empty list
  Names prefixes_;
  std::size_t own_depth_ = 0;  // from here down, objects belong to one question alone
  std::set<std::pair<std::size_t, std::string>> taken_;
  Mapping mapping_;
};

}  // namespace

QuestionScope find_question_scope(const Value& record, const Columns& chosen) {
  QuestionScope scope;
  const auto paths = chosen.find(ColumnRole::question);
  if (paths == chosen.end()) {
    find_usual_scope(record, scope);
    return scope;
  }
  std::string path = column_key(paths->second.front());
  for (const Value* object = &record; object && !object->member(path);) {
    const auto inner = std::ranges::find_if(object->items, [&](const Value& member) {
      return leads_into(path, member.key) && (sample_of(member) || (member.is_list() && member.items.empty()));
    });
    if (inner == object->items.end()) break;
    scope.push_back(&*inner);
    path.erase(0, inner->key.size() + 1);
    object = sample_of(*inner);
  }
  return scope;
}

Mapping map_record(const Value& record, const QuestionScope& scope, const Columns& chosen, bool json) {
  return MappingMaker(record, scope, chosen, json).make();
}

}  // namespace outspan
