// The moves out of one state: the operational semantics of a Program.
#pragma once

#include "kernels/executor/executor.hpp"
#include "kernels/explore/program.hpp"

namespace squall::kernels::SQUALL_BACKEND {

/// A state of one or two words, held in registers.
template <Id Words>
struct SmallState {
  Word words[Words];
  SQUALL_HD Word operator[](Id word) const { return Words == 1 || word == 0 ? words[0] : words[Words - 1]; }
};

/// The explorer is compiled for states of one word, two words, and any number.
template <Id Words>
struct FixedShape {
  using Source = SmallState<Words>;
  static constexpr Id kWords = Words;
  static constexpr Id kParticipants = 32;
  SQUALL_DEVICE static constexpr Id words(Id /*of_program*/) { return Words; }
  SQUALL_DEVICE static Source load(const Word* state) {
    Source source;
    for (Id word = 0; word < Words; ++word) source.words[word] = state[word];
    return source;
  }
};

struct AnyShape {
  using Source = WordsAt;
  static constexpr Id kWords = kMaxWords;
  static constexpr Id kParticipants = kMaxParticipants;
  SQUALL_DEVICE static Id words(Id of_program) { return of_program; }
  SQUALL_DEVICE static Source load(const Word* state) { return {state}; }
};

template <class Call>
auto with_shape(const Program& program, const Call& call) {
  if (program.words > 2 || program.most_participants > FixedShape<1>::kParticipants) return call(AnyShape{});
  return program.words == 1 ? call(FixedShape<1>{}) : call(FixedShape<2>{});
}

/// What a thread learns about the model while it expands states.
struct Findings {
  Fault fault{};
  double weight_error = 0;     ///< The largest relative error of a computed weight.
  Id inexact_command = kNone;  ///< One whose probabilities miss 1, within the tolerance.
};

/// A participant's place among its enabled commands and their branches.
struct Participant {
  Word later;  ///< The block's enabled commands after this one.
  Id block;
  Id command;
  Id branch;
  double weight;  ///< The product of the branches' weights up to this participant.
};

template <class Shape>
class Successors {
 public:
  /// `room` has Shape::kParticipants elements. It is the caller's, so that the rest of this object fits registers.
  SQUALL_DEVICE Successors(const ProgramView& program, const Word* state, Participant* room, Findings& findings)
      : program_(program), source_(Shape::load(state)), participants_(room), findings_(findings) {}

  [[nodiscard]] SQUALL_DEVICE bool stopped(Fault& fault) const {
    return program_.stop_code != kNone && evaluate_condition(program_.code.data, program_.stop_code, source_, fault);
  }
  /// A condition that only saves work is false where it has a fault, which the property that owns it will report.
  [[nodiscard]] SQUALL_DEVICE bool stopped() const {
    Fault ignored;
    return stopped(ignored);
  }

  /// Calls `visit(action)` for each combination of enabled commands.
  template <class Visit>
  SQUALL_DEVICE SQUALL_INLINE void for_each_move(const Visit& visit) {
    for (Participant filter{kUntested, program_.first_filter, 0, 0, 0}; next_command(filter);) {
      const Synchronisation synchronisation = program_.synchronisations[filter.command];
      const Group* groups = program_.participants.data + synchronisation.groups.first;
      outer_ = synchronisation.groups.size() - 1;
      for (bool more = turn_commands(groups, true); more;) {
        bool any = false;
        for (Participant last = started(groups[outer_]); next_command(last); any = true) {
          last_number_ = last.command;
          last_ = program_.commands[last.command];
          visit(synchronisation.action != kNone ? synchronisation.action : last_.action);
        }
        more = any && turn_commands(groups, false);
      }
    }
  }

  /// Calls `visit(target, weight)` for each combination of the current move's branches whose weight is not zero.
  template <class Visit>
  SQUALL_DEVICE SQUALL_INLINE void for_each_branch(const Visit& visit) {
    Word target[Shape::kWords];
    for (Id word = 0; word < words(); ++word) target[word] = source_[word];
    for (bool fresh = true; turn_branches(target, fresh); fresh = false) {
      const double before = outer_ == 0 ? 1 : participants_[outer_ - 1].weight;
      for (const Id index : last_.branches) {
        const Branch branch = program_.branches[index];
        const double own = plain_weight(branch);
        if (!(own > 0)) continue;
        const double weight = before * own;
        check_size(branch.command, weight);
        apply(index, branch, target);
        visit(static_cast<const Word*>(target), weight);
        undo(index, target);
      }
    }
  }

  /// Calls `visit(command)` for each command of the current move.
  template <class Visit>
  SQUALL_DEVICE SQUALL_INLINE void for_each_command(const Visit& visit) const {
    for (Id i = 0; i <= outer_; ++i) visit(i < outer_ ? participants_[i].command : last_number_);
  }

  /// Checks the weights of the current move's commands.
  SQUALL_DEVICE void check_move() {
    if (outer_ == 0 && !last_.suspect) return;
    for_each_command([&](Id command) {
      if (program_.commands[command].suspect) check_weights(command, [](Id /*branch*/, double /*weight*/) {});
    });
  }

  /// Checks the weights of one command, and calls `visit(branch, weight)` for those that are positive.
  template <class Visit>
  SQUALL_DEVICE void check_weights(Id command, const Visit& visit) {
    Ball total{0, 0};
    for (const Id branch : program_.commands[command].branches) {
      const Ball weight = weight_of(program_.branches[branch]);
      if (!(weight.value >= 0 && weight.value < kInfinity)) {
        findings_.fault.raise(FaultKind::BadWeight, command, weight.value);
      } else if (weight.value > 0) {
        findings_.weight_error = greater(findings_.weight_error, weight.error / (weight.value - weight.error));
        visit(branch, weight.value);
      }
      total = total + weight;
    }
    if (program_.semantics == Semantics::Ctmc || program_.semantics == Semantics::Lts || same(total, {1, 0})) return;
    if (fabs(total.value - 1) > kSumTolerance + total.error) {
      findings_.fault.raise(FaultKind::BadSum, command, total.value);
    }
    findings_.inexact_command = lesser(findings_.inexact_command, command);
  }

  /// Checks a product of positive weights.
  SQUALL_DEVICE SQUALL_INLINE void check_size(Id command, double weight) {
    if (!(weight > kSmallestWeight && weight < 1 / kSmallestWeight)) {
      findings_.fault.raise(FaultKind::TinyWeight, command, weight);
    }
  }

  /// Makes one branch's assignments in `target`.
  SQUALL_DEVICE SQUALL_INLINE void take(Id branch, Word* target) { apply(branch, program_.branches[branch], target); }

  /// The sum of the weights of the current move's branches.
  [[nodiscard]] SQUALL_DEVICE Ball move_weight() const {
    Ball product{1, 0};
    for_each_command([&](Id command) {
      Ball total{0, 0};
      for (const Id branch : program_.commands[command].branches) total = total + weight_of(program_.branches[branch]);
      product = product * total;
    });
    return product;
  }

 private:
  [[nodiscard]] SQUALL_DEVICE Operand value_of(Id entry) const {
    return evaluate(program_.code.data, entry, source_, findings_.fault);
  }
  [[nodiscard]] SQUALL_DEVICE Id words() const { return Shape::words(program_.words); }
  [[nodiscard]] SQUALL_DEVICE SQUALL_INLINE bool holds(Id entry) const {
    return evaluate_condition(program_.code.data, entry, source_, findings_.fault);
  }

  static constexpr Word kUntested = ~Word{0};

  [[nodiscard]] SQUALL_DEVICE SQUALL_INLINE Participant started(const Group& group) const {
    return {kUntested, program_.heads[group.first_head + read(source_, group.control)], 0, 0, 0};
  }

  // The last participant turns fastest and lives in registers. These two are odometers over the others: each moves to
  // the first combination if `fresh`, and else to the next, and returns whether there is one.

  SQUALL_DEVICE SQUALL_INLINE bool turn_commands(const Group* groups, bool fresh) {
    if (outer_ == 0) return fresh;
    for (Id depth = fresh ? 0 : outer_ - 1; depth < outer_;) {
      if (fresh) participants_[depth] = started(groups[depth]);
      if (next_command(participants_[depth])) {
        ++depth;
        fresh = true;
      } else if (fresh || depth-- == 0) {
        return false;
      }
    }
    return true;
  }

  SQUALL_DEVICE SQUALL_INLINE bool turn_branches(Word* target, bool fresh) {
    if (outer_ == 0) return fresh;
    for (Id depth = fresh ? 0 : outer_ - 1; depth < outer_;) {
      Participant& participant = participants_[depth];
      const Range<Id> branches = program_.commands[participant.command].branches;
      if (!fresh) undo(participant.branch, target);
      double own = 0;
      Id index = fresh ? branches.first : participant.branch + 1;
      while (index < branches.last && !((own = plain_weight(program_.branches[index])) > 0)) ++index;
      fresh = index < branches.last;
      if (fresh) {
        apply(index, program_.branches[index], target);
        participant.branch = index;
        participant.weight = depth == 0 ? own : participants_[depth - 1].weight * own;
        ++depth;
      } else if (depth-- == 0) {
        return false;
      }
    }
    return true;
  }

  SQUALL_DEVICE SQUALL_INLINE bool next_command(Participant& participant) const {
    Word later = participant.later;
    for (Id index = participant.block; index != kNone; later = kUntested) {
      const CommandBlock& block = program_.blocks[index];
      if (later == kUntested) later = enabled_in(block);
      if (later != 0) {
        participant.block = index;
        participant.command = block.first_command + lowest_bit(later);
        participant.later = later & (later - 1);
        return true;
      }
      index = block.next;
    }
    return false;
  }

  [[nodiscard]] SQUALL_DEVICE SQUALL_INLINE Word enabled_in(const CommandBlock& block) const {
    Word enabled = block.commands;
    for (const Id index : block.tests) {
      const GuardTest test = program_.tests[index];
      enabled &= program_.allowed[test.first_allowed + read(source_, test.field)];
    }
    for (Word open = enabled & block.unfinished; open != 0; open &= open - 1) {
      const Id bit = lowest_bit(open);
      if (!holds(program_.commands[block.first_command + bit].guard)) enabled ^= Word{1} << bit;
    }
    return enabled;
  }

  [[nodiscard]] SQUALL_DEVICE Ball computed_weight(const Branch& branch) const {
    const Ball weight = value_of(branch.weight_code).real;
    return is_zero(weight) ? Ball{0, 0} : weight;
  }

  [[nodiscard]] SQUALL_DEVICE SQUALL_INLINE double plain_weight(const Branch& branch) const {
    return branch.weight_code == kNone ? branch.weight : computed_weight(branch).value;
  }

  /// The error of a constant weight is accounted for in Program::weight_error.
  [[nodiscard]] SQUALL_DEVICE Ball weight_of(const Branch& branch) const {
    return branch.weight_code == kNone ? rounded(branch.weight, 0) : computed_weight(branch);
  }

  SQUALL_DEVICE SQUALL_INLINE void apply(Id index, const Branch& branch, Word* target) {
    for (Id word = 0; word < words(); ++word) {
      const Patch patch = program_.patches[Index{index} * words() + word];
      target[word] = (target[word] & patch.keep) + patch.add;
    }
    for (const Id i : branch.assignments) {
      const Assignment& assignment = program_.assignments[i];
      const std::int64_t base =
          assignment.code == kNone ? read(source_, assignment.source) : value_of(assignment.code).integer;
      Word field = static_cast<Word>(base) + static_cast<Word>(assignment.addend);
      if (field > assignment.span && assignment.stop != kNone) {
        field = assignment.stop;
      } else if (field > assignment.span) {
        const auto value = static_cast<std::int64_t>(field + static_cast<Word>(assignment.low));
        findings_.fault.raise(FaultKind::OutOfRange, branch.command, static_cast<double>(value), assignment.variable);
        field = 0;
      }
      const Word bits = field << assignment.target.shift;
      if constexpr (Shape::kWords <= 2) {  // Fixed indices keep the words in registers.
        for (Id word = 0; word < Shape::kWords; ++word) target[word] |= word == assignment.target.word ? bits : 0;
      } else {
        target[assignment.target.word] |= bits;
      }
    }
  }

  SQUALL_DEVICE SQUALL_INLINE void undo(Id index, Word* target) const {
    for (Id word = 0; word < words(); ++word) {
      const Patch patch = program_.patches[Index{index} * words() + word];
      target[word] = ((target[word] - patch.add) & patch.keep) | (source_[word] & ~patch.keep);
    }
  }

  const ProgramView& program_;
  typename Shape::Source source_;
  Participant* participants_;
  Findings& findings_;
  Id outer_ = 0;  ///< How many participants come before the last.
  Id last_number_ = 0;
  Command last_{};
};

}  // namespace squall::kernels::SQUALL_BACKEND
