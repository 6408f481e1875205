#include "tests/support/random_model.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <utility>

namespace squall::test {
namespace {

constexpr int kWideStride = 1 << 28;
constexpr int kWideVariables = 8;

Predicate always() {
  return {"true", [](const State&) { return true; }};
}

Predicate both(const Predicate& left, const Predicate& right) {
  return {fmt::format("({} & {})", left.text, right.text),
          [=](const State& state) { return left.evaluate(state) && right.evaluate(state); }};
}

Predicate either(const Predicate& left, const Predicate& right) {
  return {fmt::format("({} | {})", left.text, right.text),
          [=](const State& state) { return left.evaluate(state) || right.evaluate(state); }};
}

template <class Relation>
Predicate compare(const ModelDescription& model, int variable, const char* symbol, Relation relation, int value) {
  return {fmt::format("{}{}{}", model.variables[variable].name, symbol, value),
          [=](const State& state) { return relation(state[variable], value); }};
}

Term<int> constant(int value) {
  return {fmt::to_string(value), [=](const State&) { return value; }};
}

Term<Rational> fraction(const Term<int>& numerator, int denominator) {
  return {fmt::format("({})/{}", numerator.text, denominator),
          [=](const State& state) { return ratio(numerator.evaluate(state), denominator); }};
}

Term<Rational> complement(const Term<Rational>& weight) {
  return {fmt::format("(1-{})", weight.text), [=](const State& state) { return Rational(1) - weight.evaluate(state); }};
}

/// A variable takes only a few evenly spaced values, its levels, so that wide states need not be many states.
class Generator {
 public:
  Generator(Random& random, const ModelShape& shape) : random_(random), shape_(shape) {}

  ModelDescription run() {
    model_.type = shape_.type;
    model_.modules.resize(random_.between(1, 3));
    add_variables();
    for (int owner = 0; owner < std::ssize(model_.modules); ++owner) {
      for (int left = random_.between(2, 6); left > 0; --left) model_.modules[owner].commands.push_back(command(owner));
    }
    if (random_.one_in(2)) add_deadlocks();
    if (!shape_.wide && random_.one_in(3)) add_init_block();
    return model_;
  }

 private:
  void add_variables() {
    const int modules = static_cast<int>(model_.modules.size());
    const int count = shape_.wide ? kWideVariables + random_.between(0, 2) : modules + random_.between(0, 2);
    const int most_levels = shape_.wide ? 4 : std::max(4, static_cast<int>(std::cbrt(shape_.max_states)));
    for (int index = 0; index < count; ++index) {
      const int owner = index < modules ? index : random_.between(Variable::kGlobal, modules - 1);
      const int stride = shape_.wide && index < kWideVariables ? kWideStride - random_.between(0, 999) : 1;
      const int levels = random_.between(2, most_levels);
      const int low = random_.between(-2, 1);
      strides_.push_back(stride);
      model_.variables.push_back({fmt::format("v{}", index), owner, low, low + (levels - 1) * stride, low});
      model_.variables.back().initial = any_value(index);
    }
  }

  /// Random guards alone seldom all fail, and leave most models strongly connected.
  void add_deadlocks() {
    const auto first = comparison();
    const auto running = negation(both(first, guard()));
    for (auto& owner : model_.modules) {
      for (auto& entry : owner.commands) entry.guard = both(entry.guard, running);
    }
  }

  void add_init_block() {
    auto block = always();
    for (int index = 0; index < std::ssize(model_.variables); ++index) {
      const int initial = model_.variables[index].initial;
      const bool loose = shape_.several_initial_states && random_.one_in(2);
      block = both(block, loose ? compare(model_, index, "<=", std::less_equal(), initial)
                                : compare(model_, index, "=", std::equal_to(), initial));
    }
    model_.initial_states = block;
  }

  [[nodiscard]] int top_level(int index) const {
    return (model_.variables[index].high - model_.variables[index].low) / strides_[index];
  }

  int any_variable() { return random_.between(0, static_cast<int>(model_.variables.size()) - 1); }
  int any_value(int index) {
    return model_.variables[index].low + strides_[index] * random_.between(0, top_level(index));
  }

  [[nodiscard]] Term<int> level(int index) const {
    const int low = model_.variables[index].low;
    const int stride = strides_[index];
    const auto offset = fmt::format("({}-({}))", model_.variables[index].name, low);
    return {stride == 1 ? offset : fmt::format("floor({}/{})", offset, stride),
            [=](const State& state) { return (state[index] - low) / stride; }};
  }

  Predicate comparison() {
    const int index = any_variable();
    const int value = any_value(index);
    switch (random_.between(0, 3)) {
      case 0:
        return compare(model_, index, "=", std::equal_to(), value);
      case 1:
        return compare(model_, index, "!=", std::not_equal_to(), value);
      case 2:
        return compare(model_, index, "<=", std::less_equal(), value);
      default:
        return compare(model_, index, ">=", std::greater_equal(), value);
    }
  }

  Predicate guard() {
    auto first = comparison();
    if (random_.one_in(2)) return first;
    const auto second = comparison();
    return random_.one_in(3) ? either(first, negation(second)) : both(first, second);
  }

  Term<int> next_level(int index) {
    const int top = top_level(index);
    const auto current = level(index);
    switch (random_.between(0, 4)) {
      case 0:
        return constant(random_.between(0, top));
      case 1:
        return {fmt::format("max({}-1, 0)", current.text),
                [=](const State& state) { return std::max(current.evaluate(state) - 1, 0); }};
      case 2: {
        const auto other = level(any_variable());
        return {fmt::format("mod({}+1, {})", other.text, top + 1),
                [=](const State& state) { return (other.evaluate(state) + 1) % (top + 1); }};
      }
      default:
        return {fmt::format("min({}+1, {})", current.text, top),
                [=](const State& state) { return std::min(current.evaluate(state) + 1, top); }};
    }
  }

  Assignment assignment(int index) {
    const int low = model_.variables[index].low;
    const int stride = strides_[index];
    const auto next = next_level(index);
    return {index, {fmt::format("{}+{}*{}", low, stride, next.text), [=](const State& state) {
                      return low + stride * next.evaluate(state);
                    }}};
  }

  std::vector<Assignment> update(const std::vector<int>& writable) {
    std::vector<Assignment> assignments;
    if (random_.one_in(8)) return assignments;
    const int first = random_.pick(writable);
    const int second = random_.pick(writable);
    assignments.push_back(assignment(first));
    if (second != first && random_.one_in(2)) assignments.push_back(assignment(second));
    return assignments;
  }

  std::vector<Term<Rational>> constant_weights() {
    std::vector<int> shares(random_.between(1, 4));
    for (int& share : shares) share = random_.between(1, 3);
    const int total = std::accumulate(shares.begin(), shares.end(), 0);
    std::vector<Term<Rational>> weights(shares.size());
    std::ranges::transform(shares, weights.begin(), [&](int share) { return fraction(constant(share), total); });
    return weights;
  }

  std::vector<Term<Rational>> weights() {
    if (shape_.stiff && random_.one_in(2)) {
      const auto rare = fraction(constant(1), random_.pick(std::array{1'000, 1'000'000}));
      return {complement(rare), rare};
    }
    if (random_.one_in(4)) {
      // One of the two is zero at each end of the variable's range.
      const int index = any_variable();
      const auto varying = fraction(level(index), top_level(index));
      return {varying, complement(varying)};
    }
    return constant_weights();
  }

  GuardedCommand command(int owner) {
    GuardedCommand result{random_.one_in(3) ? random_.pick(std::array{"a", "b"}) : "", guard(), {}};
    std::vector<int> writable;
    for (int index = 0; index < std::ssize(model_.variables); ++index) {
      const int holder = model_.variables[index].owner;
      if (holder == owner || (holder == Variable::kGlobal && result.action.empty())) writable.push_back(index);
    }
    for (const auto& weight : weights()) result.branches.push_back({weight, update(writable)});
    if (random_.one_in(8)) {
      // A branch that is never taken may leave the range.
      const int index = random_.pick(writable);
      result.branches.push_back({fraction(constant(0), 1), {{index, constant(model_.variables[index].high + 1)}}});
    }
    return result;
  }

  Random& random_;
  ModelShape shape_;
  ModelDescription model_;
  std::vector<int> strides_;
};

}  // namespace

RandomModel random_model(Random& random, const ModelShape& shape) {
  while (true) {
    const auto description = Generator(random, shape).run();
    auto space = explore_oracle(description, shape.max_states);
    if (space && space->states.size() >= shape.min_states)
      return {to_prism(description), description, std::move(*space)};
  }
}

Predicate random_region(Random& random, const RandomModel& model) {
  const auto& member = random.pick(model.space.states);
  auto region = always();
  for (int left = random.between(2, 4); left > 0; --left) {
    const int index = random.between(0, static_cast<int>(member.size()) - 1);
    region = both(region, compare(model.description, index, "=", std::equal_to(), member[index]));
  }
  return region;
}

Predicate negation(const Predicate& predicate) {
  return {fmt::format("!({})", predicate.text), std::not_fn(predicate.evaluate)};
}

}  // namespace squall::test
