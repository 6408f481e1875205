// A network of guarded commands, digested into the tables that the explorer walks. Every input language lowers to it.
#pragma once

#include <vector>

#include "kernels/executor/buffer.hpp"
#include "kernels/explore/bytecode.hpp"

namespace squall::kernels {

/// A word of a state leaves its top bit clear, so no state looks like an empty slot.
inline constexpr int kBitsPerWord = 63;
inline constexpr Id kMaxWords = 128;
inline constexpr Id kMaxParticipants = 256;
inline constexpr Id kCommandsPerBlock = 64;
/// How far the probabilities of a command may sum from 1.
inline constexpr double kSumTolerance = 1e-5;
/// Keeps quotients of weights clear of underflow.
inline constexpr double kSmallestWeight = 1e-200;

/// In an Lts, each branch is a transition with its move's action, and a deadlock gets no loop.
enum class Semantics : Id { Dtmc, Ctmc, Mdp, Lts };

/// One way to move: each of the groups fires a command. A lone group holds all commands that fire alone.
struct Synchronisation {
  Range<Id> groups;  ///< In `participants`.
  Id action;         ///< kNone to take the command's own.
};

/// Commands of which one is chosen. `heads[first_head + control]` is the first block that can hold an enabled one.
struct Group {
  Field control;
  Id first_head;
};

/// Up to 64 commands whose guards are tested together, a bit each.
struct CommandBlock {
  Word commands;    ///< A bit for each.
  Word unfinished;  ///< Those with a part of the guard that `tests` leaves out.
  Range<Id> tests;
  Id first_command;
  Id next;  ///< The group's next block, or kNone.
};

/// `allowed[first_allowed + field]` has the bits of the commands that this value of the field does not disable.
struct alignas(16) GuardTest {
  Field field;
  Id first_allowed;
};

struct alignas(16) Command {
  Range<Id> branches;
  Id guard;  ///< Code for the unfinished part.
  Id action : 31;
  Id suspect : 1;  ///< Its weights must be checked in each state.
};

struct alignas(16) Branch {
  Range<Id> assignments;  ///< Those that its patches do not make.
  Id weight_code;         ///< kNone if the weight is constant.
  Id command;
  double weight;
};

/// A branch turns a word into `(word & keep) + add`. That assigns constants, makes the steps that the guard keeps in
/// range, and clears the fields of its other assignments. No two branches of a move assign the same variable.
struct alignas(16) Patch {
  Word keep;
  Word add;
};

/// target = addend + (the code's value, or else the source field), which must lie in [0, span].
struct alignas(16) Assignment {
  Field target;
  Field source;
  std::int64_t addend;
  Id span;
  Id code;
  std::int64_t low;
  Id variable;
  Id stop;  ///< What a value outside the range becomes, or kNone if that is a fault.
};

template <template <class> class Array>
struct ProgramTables {
  Semantics semantics = Semantics::Mdp;
  Id words = 1;
  /// Code for the states that are not expanded and only loop, or kNone.
  Id stop_code = kNone;
  /// The first of the blocks that stand for the synchronisations, 64 each, as others do for commands. They rule out
  /// most of those that cannot fire.
  Id first_filter = kNone;
  Array<Synchronisation> synchronisations{};
  Array<Group> participants{};
  Array<Id> heads{};
  Array<CommandBlock> blocks{};
  Array<GuardTest> tests{};
  Array<Word> allowed{};
  Array<Command> commands{};
  Array<Branch> branches{};
  Array<Patch> patches{};  ///< `words` for each branch.
  Array<Assignment> assignments{};
  Array<Instruction> code{};

  /// The same tables in another kind of array.
  template <template <class> class Other, class Convert>
  [[nodiscard]] ProgramTables<Other> convert(const Convert& to) const {
    return {semantics,        words,        stop_code,   first_filter,    to(synchronisations),
            to(participants), to(heads),    to(blocks),  to(tests),       to(allowed),
            to(commands),     to(branches), to(patches), to(assignments), to(code)};
  }
};

template <class T>
using HostArray = std::vector<T>;
template <class T>
using ConstSpan = Span<const T>;
using ProgramView = ProgramTables<ConstSpan>;

struct Program : ProgramTables<HostArray> {
  std::vector<int> bits_in_word;
  std::vector<Word> initial_states;  ///< Distinct, `words` each.
  Id most_participants = 1;
  /// The largest relative error of a constant weight.
  double weight_error = 0;
};

/// Thrown when a model or an expression goes wrong in a reachable state.
struct StateFault {
  Fault fault;
  std::vector<Word> state;
};

}  // namespace squall::kernels
