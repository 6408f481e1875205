// Quotients modulo bisimulation. Each function refines by hashed signatures and then checks, without hashes, that every
// state behaves as its block does. Equal signatures never hash apart, so a partition that passes is the coarsest.
#pragma once

#include <optional>

#include "kernels/graph/graph.hpp"
#include "kernels/minimise/observations.hpp"

namespace squall::kernels::SQUALL_BACKEND {

struct Quotient {
  Buffer<Id> block_of_state;  ///< Blocks are numbered in the order of their representatives.
  Buffer<Id> representatives;
  Choices choices;
  Buffer<Id> origin{};  ///< In a Markov model, the representative's choice behind each choice.
};

// Nothing if two hashes collided: then another seed will do.
std::optional<Quotient> lts_quotient(Executor& exec, const StateSpace& space, bool branching, Word seed);
std::optional<Quotient> markov_quotient(Executor& exec, const StateSpace& space, const Observations& observations,
                                        Word seed);

/// Numbers the classes of `block`, whose names are below its size. The lowest `eligible` state of each represents it,
/// or the lowest of all if that is empty.
Quotient number_blocks(Executor& exec, Buffer<Id> block, Span<const Flag> eligible = {});

}  // namespace squall::kernels::SQUALL_BACKEND
