#include "tests/support/lts_oracle.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <stdexcept>
#include <utility>

namespace squall::test {
namespace {

const std::vector<std::string> kLabels{"", "", "a", "b, (x)", "c"};

std::vector<std::pair<std::string, int>> steps_from(const Lts& lts, int state) {
  std::vector<std::pair<std::string, int>> steps;
  for (auto at = lts.transitions.lower_bound({state, "", 0}); at != lts.transitions.end() && std::get<0>(*at) == state;
       ++at) {
    steps.emplace_back(std::get<1>(*at), std::get<2>(*at));
  }
  return steps;
}

std::set<int> after_internal_steps(const Lts& lts, int state) {
  std::set<int> reached{state};
  for (std::vector<int> open{state}; !open.empty();) {
    const auto steps = steps_from(lts, open.back());
    open.pop_back();
    for (const auto& [label, target] : steps) {
      if (label.empty() && reached.insert(target).second) open.push_back(target);
    }
  }
  return reached;
}

class FormulaReader {
 public:
  explicit FormulaReader(const Lts& lts) : lts_(lts) {}

  std::set<int> read_line(std::string_view line) {
    const std::size_t equals = line.starts_with('F') ? line.find(" = ") : std::string_view::npos;
    rest_ = equals == std::string_view::npos ? line : line.substr(equals + 3);
    std::set<int> states = read();
    if (!rest_.empty()) throw std::runtime_error("text after the formula");
    return named_[std::string(line.substr(0, equals))] = states;
  }

 private:
  bool accept(std::string_view text) {
    if (!rest_.starts_with(text)) return false;
    rest_.remove_prefix(text.size());
    return true;
  }
  std::string up_to(std::size_t end) {
    return std::string(std::exchange(rest_, rest_.substr(std::min(end, rest_.size()))).substr(0, end));
  }

  std::set<int> where(const auto& holds) {
    std::set<int> states;
    for (int state = 0; state < lts_.states; ++state) {
      if (holds(state)) states.insert(state);
    }
    return states;
  }

  std::set<int> read() {
    if (accept("true")) return where([](int) { return true; });
    if (accept("!")) return where([inner = read()](int state) { return !inner.contains(state); });
    if (accept("(")) {
      std::set<int> all = read();
      while (accept(" && "))
        all = where([&, next = read()](int state) { return all.contains(state) && next.contains(state); });
      accept(")");
      return all;
    }
    if (!accept("<")) return named_.at(up_to(rest_.find_first_of(" )")));
    const std::string modality = up_to(rest_.find('>'));
    accept(">");
    const std::set<int> inner = read();
    const std::string label = modality.starts_with('"') ? modality.substr(1, modality.size() - 2) : "";
    return where([&](int state) {
      if (modality == "tau*")
        return std::ranges::any_of(after_internal_steps(lts_, state), [&](int next) { return inner.contains(next); });
      return (modality == "tau?" && inner.contains(state)) ||
             std::ranges::any_of(steps_from(lts_, state),
                                 [&](const auto& step) { return step.first == label && inner.contains(step.second); });
    });
  }

  const Lts& lts_;
  std::string_view rest_;
  std::map<std::string, std::set<int>> named_;
};

}  // namespace

Lts random_lts(Random& random, int most_states) {
  Lts lts{random.between(1, most_states), {}};
  const int labels = random.between(3, 5);
  const auto label = [&] { return kLabels[random.between(0, labels - 1)]; };
  for (int state = 1; state < lts.states; ++state)
    lts.transitions.emplace(random.between(std::max(0, state - 3), state - 1), label(), state);
  for (int extra = random.between(0, lts.states + 1); extra > 0; --extra) {
    lts.transitions.insert({random.between(0, lts.states - 1), label(), random.between(0, lts.states - 1)});
  }
  return lts;
}

std::string to_aut(const Lts& lts) {
  std::string text = fmt::format("des (0, {}, {})\n", lts.transitions.size(), lts.states);
  for (const auto& [source, label, target] : lts.transitions) {
    text += fmt::format("({}, {}, {})\n", source, label.empty() ? "i" : '"' + label + '"', target);
  }
  return text;
}

Network random_network(Random& random) {
  Network network;
  for (int count = random.between(2, 3); count > 0; --count) network.components.push_back(random_lts(random, 4));
  for (int count = random.between(2, 7); count > 0; --count) {
    std::set<int> firing;
    for (int tries = random.between(1, 3); tries > 0; --tries)
      firing.insert(random.between(0, static_cast<int>(network.components.size()) - 1));
    network.vectors.push_back({kLabels[random.between(2, 4)], {firing.begin(), firing.end()}});
  }
  return network;
}

std::string to_exp(const Network& network, const std::vector<std::string>& component_files) {
  std::vector<std::string> vectors;
  for (const auto& [label, firing] : network.vectors) {
    std::vector<std::string> entries(network.components.size(), "_");
    for (const int component : firing) entries[component] = '"' + label + '"';
    vectors.push_back(fmt::format("{} -> \"{}\"", fmt::join(entries, " * "), label));
  }
  return fmt::format("hide c in par using {} in \"{}\" end par end hide", fmt::join(vectors, ",\n"),
                     fmt::join(component_files, "\" || \""));
}

Lts compose(const Network& network, std::vector<int>& distances, std::vector<std::vector<int>>& parts) {
  auto vectors = network.vectors;
  for (int component = 0; component < std::ssize(network.components); ++component) vectors.push_back({"", {component}});
  parts = {std::vector<int>(network.components.size())};
  distances = {0};
  Lts lts;
  for (int state = 0; state < std::ssize(parts); ++state) {
    for (const auto& [label, firing] : vectors) {
      std::vector<std::vector<int>> targets{parts[state]};
      for (const int component : firing) {
        for (auto target : std::exchange(targets, {})) {
          for (const auto& [own, next] : steps_from(network.components[component], parts[state][component])) {
            target[component] = next;
            if (own == label) targets.push_back(target);
          }
        }
      }
      for (const auto& target : targets) {
        const auto number = static_cast<int>(std::ranges::find(parts, target) - parts.begin());
        if (number == std::ssize(parts)) {
          parts.push_back(target);
          distances.push_back(distances[state] + 1);
        }
        lts.transitions.emplace(state, label == "c" ? "" : label, number);
      }
    }
  }
  lts.states = static_cast<int>(parts.size());
  return lts;
}

std::vector<int> bisimulation_classes(const Lts& lts, bool branching) {
  std::vector related(lts.states, std::vector(lts.states, true));
  const auto simulates = [&](int s, int t) {
    const std::set<int> starts = branching ? after_internal_steps(lts, t) : std::set{t};
    return std::ranges::all_of(steps_from(lts, s), [&](const auto& step) {
      if (branching && step.first.empty() && related[step.second][t]) return true;
      return std::ranges::any_of(starts, [&](int start) {
        return related[s][start] && std::ranges::any_of(steps_from(lts, start), [&](const auto& answer) {
                 return answer.first == step.first && related[step.second][answer.second];
               });
      });
    });
  };
  for (bool changed = true; std::exchange(changed, false);) {
    for (int s = 0; s < lts.states; ++s) {
      for (int t = 0; t < lts.states; ++t) {
        if (!related[s][t] || simulates(s, t)) continue;
        related[s][t] = related[t][s] = false;
        changed = true;
      }
    }
  }
  std::vector<int> classes(lts.states);
  std::ranges::transform(related, classes.begin(), [](const auto& row) {
    return static_cast<int>(std::find(row.begin(), row.end(), true) - row.begin());
  });
  return classes;
}

Lts quotient_of(const Lts& lts, bool branching) {
  const std::vector<int> classes = bisimulation_classes(lts, branching);
  std::map<int, int> numbers;
  for (const int name : classes) numbers.emplace(name, static_cast<int>(numbers.size()));
  Lts quotient{static_cast<int>(numbers.size()), {}};
  for (const auto& [source, label, target] : lts.transitions) {
    if (branching && label.empty() && classes[source] == classes[target]) continue;
    quotient.transitions.emplace(numbers[classes[source]], label, numbers[classes[target]]);
  }
  return quotient;
}

Lts side_by_side(const Lts& first, const Lts& second) {
  Lts both{first.states + second.states, first.transitions};
  for (const auto& [source, label, target] : second.transitions)
    both.transitions.emplace(first.states + source, label, first.states + target);
  return both;
}

std::set<int> satisfying_states(const Lts& lts, const std::vector<std::string>& lines) {
  FormulaReader reader(lts);
  std::set<int> states;
  for (auto line = lines.rbegin(); line != lines.rend(); ++line) states = reader.read_line(*line);
  return states;
}

}  // namespace squall::test
