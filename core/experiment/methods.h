#pragma once

#include <string>
#include <vector>

#include "core/base/names.h"

// What the planner, the trainer and the window know of each training method and each metric. The tables are in
// methods.cpp, and a method's mathematics is in core/engine/methods.

namespace outspan {

// A row of the table of methods. It has no enumerators, so that code asks for a method's facts and never for a
// particular method. Method{} is plain question answering.
enum class Method {};
Names names_of(Method);

enum class TaskHead { span, masked_lm };

// What a method is handed to learn from.
enum class Feed {
  questions,  // a batch of windows over questions and their passages
  passages,   // a batch of windows over passages alone
  episodes,   // one task's support batches and a query batch
  support,    // one task's support batches alone
  lessons,    // a batch of windows over questions, labelled or not, with what teachers answered
};

struct MethodFacts {
  std::string name;
  Feed feed = Feed::questions;
  std::vector<TaskHead> heads;  // that it trains
  Names settings;               // keys in fields.h that it reads, besides those that every method does
  Names metrics;                // that its updates log
  double cost = 1;              // of a token, against plain training

  bool trains(TaskHead head) const;
  // A method that does not is evaluated, and its weights are chosen, by held-out loss.
  bool answers_questions() const { return trains(TaskHead::span); }
  bool has_teachers() const { return feed == Feed::lessons; }
  bool draws_tasks() const { return feed == Feed::episodes || feed == Feed::support; }
};

const MethodFacts& facts_of(Method method);

struct MetricFacts {
  std::string name;   // its key in events.jsonl
  std::string label;  // on a chart's axis and in the terminal
};

const std::vector<MetricFacts>& all_metrics();

}  // namespace outspan
