// Labelled transition systems by the book. The internal label is empty, and state 0 is initial.
#pragma once

#include <set>
#include <string>
#include <tuple>
#include <vector>

#include "tests/support/random.hpp"

namespace squall::test {

struct Lts {
  int states = 1;
  std::set<std::tuple<int, std::string, int>> transitions;
};

Lts random_lts(Random& random, int most_states);
std::string to_aut(const Lts& lts);

/// Components, and for each label the components that fire it together. The label "c" is hidden.
struct Network {
  std::vector<Lts> components;
  std::vector<std::pair<std::string, std::vector<int>>> vectors;
};

Network random_network(Random& random);
std::string to_exp(const Network& network, const std::vector<std::string>& component_files);
/// The reachable part, with each state's distance from the start and its components' states.
Lts compose(const Network& network, std::vector<int>& distances, std::vector<std::vector<int>>& parts);

/// Each state's class, from the greatest fixed point of the transfer conditions on pairs.
std::vector<int> bisimulation_classes(const Lts& lts, bool branching);
Lts quotient_of(const Lts& lts, bool branching);
/// The states of `second` come after those of `first`.
Lts side_by_side(const Lts& first, const Lts& second);

/// The states where a formula holds, given as CompareReport::difference gives it.
std::set<int> satisfying_states(const Lts& lts, const std::vector<std::string>& lines);

}  // namespace squall::test
