#include "kernels/engine.hpp"

#include "kernels/analysis/answer.hpp"
#include "kernels/analysis/choice_values.hpp"
#include "kernels/analysis/decomposition.hpp"
#include "kernels/analysis/masked.hpp"
#include "kernels/explore/annotate.hpp"
#include "kernels/explore/build.hpp"
#include "kernels/explore/caller_space.hpp"
#include "kernels/explore/reweigh.hpp"
#include "kernels/graph/scc.hpp"
#include "kernels/graph/sets.hpp"
#include "kernels/minimise/minimise.hpp"

namespace squall::kernels::SQUALL_BACKEND {
namespace {

Buffer<char> gather_records(Executor& exec, const char* records, Index bytes, Span<const Id> states) {
  return tabulate<char>(exec, states.size * bytes,
                        [=] SQUALL_DEVICE(Index i) { return records[states[i / bytes] * bytes + i % bytes]; });
}

class BackendEngine final : public Engine {
 public:
  BackendEngine(Monitor& monitor, int threads) : exec_(monitor, threads) {}

  Memory& memory() override { return exec_; }
  void enter_stage(std::string_view stage) override { SQUALL_BACKEND::enter_stage(exec_, stage); }

  void set_threads(int threads) override { exec_.set_threads(threads); }

  Hunt count(const Program& program, const Outgrown& outgrown, Quarry quarry) override {
    return count_space(exec_, LoadedProgram(exec_, program), outgrown, quarry);
  }
  const StateSpace& build(const Program& program, const Outgrown& outgrown) override {
    program_ = std::make_unique<LoadedProgram>(exec_, program);
    space_ = build_space(exec_, *program_, outgrown);
    return space_;
  }

  bool reweigh(const Program& program) override {
    auto loaded = std::make_unique<LoadedProgram>(exec_, program);
    if (!SQUALL_BACKEND::reweigh(exec_, *loaded, space_)) return false;
    program_ = std::move(loaded);
    return true;
  }

  const StateSpace& load(const HostSpace& space) override {
    space_ = load_space(exec_, space);
    return space_;
  }
  const StateSpace& load(const CallerSpace& space) override {
    space_ = load_caller_space(exec_, space);
    return space_;
  }

  Buffer<Id> bisimulation(const Observations& observations) override {
    return bisimilar_blocks(exec_, observations, space_);
  }

  Buffer<Id> minimise(const Observations& observations) override {
    graph_.reset();
    return minimise_space(exec_, observations, space_);
  }

  Set satisfying(const std::vector<Instruction>& condition) override {
    return SQUALL_BACKEND::satisfying(exec_, space_, condition);
  }
  Rewards rewards(const RewardCode& code, bool by_state) override {
    return evaluate_rewards(exec_, *program_, space_, code, by_state);
  }

  Rewards rewards(std::span<const double> of_states, std::span<const double> of_choices, bool by_state) override {
    return load_caller_rewards(exec_, space_, of_states, of_choices, by_state);
  }

  Answer answer(const Question& question) override {
    Answer answer = question.mask != nullptr ? answer_masked(exec_, space_, question)
                                             : answer_question({exec_, graph(), space_.rates, question});
    if (question.with_choice_values)
      answer.choice_values = values_of_choices(exec_, space_, question, answer.values.view());
    return answer;
  }

  Buffer<Id> strong_components() override {
    return SQUALL_BACKEND::strong_components(exec_, graph(), full_set(exec_, space_.choices.states));
  }

  Buffer<Id> end_components() override {
    return SQUALL_BACKEND::end_components(exec_, graph(), full_set(exec_, space_.choices.states),
                                          Set::zeros(exec_, space_.choices.choices()))
        .component;
  }
  Decomposition decompose() override { return count_components(exec_, graph()); }

  std::vector<Id> members(const Set& set) override { return SQUALL_BACKEND::members(exec_, set).to_host(); }
  Set set_of(const std::vector<Id>& states) override {
    return SQUALL_BACKEND::set_of(exec_, Buffer(exec_, states), space_.choices.states);
  }
  void gather(void* to_host, const void* records, std::size_t bytes, const std::vector<Id>& states) override {
    if (states.empty()) return;
    if (states.size() == space_.choices.states) return exec_.download(to_host, records, states.size() * bytes);
    const Buffer<char> gathered =
        gather_records(exec_, static_cast<const char*>(records), bytes, Buffer(exec_, states).view());
    exec_.download(to_host, gathered.view().data, gathered.size());
  }

 private:
  const Graph& graph() {
    if (!graph_) {
      enter_stage("transpose");
      graph_ = std::make_unique<Graph>(exec_, space_.choices, space_.search_order.view());
    }
    return *graph_;
  }

  Executor exec_;
  std::unique_ptr<LoadedProgram> program_;
  StateSpace space_;
  std::unique_ptr<Graph> graph_;
};

}  // namespace

std::unique_ptr<Engine> make_engine(Monitor& monitor, int threads) {
  return std::make_unique<BackendEngine>(monitor, threads);
}

}  // namespace squall::kernels::SQUALL_BACKEND
