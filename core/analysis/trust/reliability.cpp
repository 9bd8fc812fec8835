#include "core/analysis/trust/reliability.h"

#include <algorithm>
#include <cmath>

#include "core/analysis/statistics/clustered_mean.h"

namespace outspan {
namespace {

std::size_t bin_of(double confidence) {
  return std::min<std::size_t>(9, static_cast<std::size_t>(confidence * 10));
}

// Whether a threshold can fall just after this answer.
bool ends_its_level(const ConfidentAnswers& answers, std::size_t index) {
  return index + 1 == answers.size() || answers[index + 1].probability < answers[index].probability;
}

// Logistic regression of rightness on the log-odds, by Newton's method. A weak pull towards no change keeps the fit
// finite where the answers are few, or all right.
class PlattFit {
 public:
  explicit PlattFit(const ConfidentAnswers& answers) {
    for (const ConfidentAnswer& answer : answers) {
      if (answer.probability > 0) points_.emplace_back(log_odds(answer.probability), answer.right);
    }
    for (int round = 0; round < 50 && improve(); ++round) {
    }
  }

  double slope = 1;
  double bias = 0;

 private:
  static constexpr double pull = 0.1;

  double loss(double a, double b) const {
    double sum = pull * ((a - 1) * (a - 1) + b * b) / 2;
    for (const auto& [x, right] : points_) {
      const double margin = right ? a * x + b : -(a * x + b);
      sum += std::max(0.0, -margin) + std::log1p(std::exp(-std::abs(margin)));
    }
    return sum;
  }

  bool improve() {
    double by_slope = pull * (slope - 1);
    double by_bias = pull * bias;
    std::array hessian{pull, 0.0, pull};
    for (const auto& [x, right] : points_) {
      const double p = 1 / (1 + std::exp(-(slope * x + bias)));
      by_slope += (p - right) * x;
      by_bias += p - right;
      hessian = {hessian[0] + p * (1 - p) * x * x, hessian[1] + p * (1 - p) * x, hessian[2] + p * (1 - p)};
    }
    const double determinant = hessian[0] * hessian[2] - hessian[1] * hessian[1];
    const double slope_step = (hessian[2] * by_slope - hessian[1] * by_bias) / determinant;
    const double bias_step = (hessian[0] * by_bias - hessian[1] * by_slope) / determinant;
    if (std::abs(slope_step) + std::abs(bias_step) < 1e-6) return false;
    const double before = loss(slope, bias);
    for (int halvings = 0; halvings < 20; ++halvings) {
      const double a = slope - std::ldexp(slope_step, -halvings);
      const double b = bias - std::ldexp(bias_step, -halvings);
      if (loss(a, b) >= before) continue;
      slope = a;
      bias = b;
      return true;
    }
    return false;
  }

  std::vector<std::pair<double, bool>> points_;
};

}  // namespace

ConfidentAnswers confident_answers(const Comparison& comparison, std::size_t model, std::span<const Row> rows) {
  ConfidentAnswers answers;
  for (const Row row : rows) {
    const Judged& judged = comparison.judged(model, row);
    if (!judged.labelled || !judged.confidence()) continue;
    answers.push_back({decimal_of(*judged.confidence()), judged.correct(), row, comparison.facts(row).passage_key});
  }
  std::ranges::stable_sort(answers, std::greater(), &ConfidentAnswer::probability);
  return answers;
}

std::size_t count_left_out(const Comparison& comparison, std::size_t model, std::span<const Row> rows) {
  return std::ranges::count_if(rows, [&](Row row) {
    const Judged& judged = comparison.judged(model, row);
    return judged.labelled && !judged.confidence();
  });
}

Reliability reliability_of(const ConfidentAnswers& answers, const Calibration& calibration) {
  Reliability found;
  std::vector<double> confidences;
  std::array<ClusteredMean, 10> accuracies;
  ClusteredMean accuracy;
  for (const ConfidentAnswer& answer : answers) {
    const double confidence = confidences.emplace_back(calibration.confidence(answer.probability));
    found.bins[bin_of(confidence)].rows.push_back(answer.row);
    found.bins[bin_of(confidence)].confidence += 100 * confidence;
    found.confidence += 100 * confidence / static_cast<double>(answers.size());
    accuracies[bin_of(confidence)].add(answer.passage_key, answer.right);
    accuracy.add(answer.passage_key, answer.right);
  }
  for (std::size_t i = 0; i < found.bins.size(); ++i) {
    ConfidenceBin& bin = found.bins[i];
    std::ranges::sort(bin.rows);
    bin.confidence /= static_cast<double>(std::max<std::size_t>(1, bin.rows.size()));
    bin.accuracy = accuracies[i].share();
  }
  // Given the side on which each bin errs, the error is a plain mean over questions, and has a mean's interval.
  ClusteredMean error;
  for (std::size_t i = 0; i < answers.size(); ++i) {
    const ConfidenceBin& bin = found.bins[bin_of(confidences[i])];
    const double side = bin.confidence > bin.accuracy.difference ? 100 : -100;
    error.add(answers[i].passage_key, side * (confidences[i] - answers[i].right));
  }
  found.ece = error.interval();
  found.ece = {std::max(0.0, found.ece.difference), std::max(0.0, found.ece.low), std::min(100.0, found.ece.high)};
  found.accuracy = accuracy.share();
  return found;
}

Coverage coverage_from(const ConfidentAnswers& answers, std::optional<double> threshold) {
  ClusteredMean share;
  ClusteredMean accuracy;
  for (const ConfidentAnswer& answer : answers) {
    const bool given = threshold && answer.probability >= *threshold;
    share.add(answer.passage_key, given);
    if (given) accuracy.add(answer.passage_key, answer.right);
  }
  return {threshold, static_cast<std::size_t>(accuracy.count()), share.share(), accuracy.share()};
}

std::optional<double> threshold_for(const ConfidentAnswers& answers, double accuracy) {
  std::optional<double> threshold;
  double right = 0;
  for (std::size_t i = 0; i < answers.size(); ++i) {
    right += answers[i].right;
    const bool enough = 100 * right >= accuracy * static_cast<double>(i + 1) - 1e-9;
    if (enough && ends_its_level(answers, i)) threshold = answers[i].probability;
  }
  return threshold;
}

std::vector<RiskPoint> risk_curve(const ConfidentAnswers& answers, std::size_t points) {
  std::vector<RiskPoint> curve;
  ClusteredMean wrong;
  std::size_t next = 1;
  for (std::size_t given = 1; given <= answers.size(); ++given) {
    wrong.add(answers[given - 1].passage_key, !answers[given - 1].right);
    if (given * points < next * answers.size() || !ends_its_level(answers, given - 1)) continue;
    next = given * points / answers.size() + 1;
    const auto count = static_cast<double>(given);
    curve.push_back(
        {100 * count / static_cast<double>(answers.size()), given, wrong.share(), answers[given - 1].probability});
  }
  return curve;
}

Calibration fit_calibration(const ConfidentAnswers& answers, double accuracy) {
  const PlattFit fit(answers);
  // Probabilities that say nothing of rightness get a temperature that all but ignores them, and keeps their order.
  return {1 / std::max(fit.slope, 1e-3), fit.bias, threshold_for(answers, accuracy).value_or(1)};
}

}  // namespace outspan
