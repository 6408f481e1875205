#include "bench/stages.hpp"

#include <benchmark/benchmark.h>
#include <fmt/format.h>

#include <squall/state_space.hpp>

#include "bench/registration.hpp"

namespace squall::bench {
namespace {

/// Walkers on tracks of 8 places, who each stop for good at either end. In the MDP they may also swap two places, which
/// makes end components. That is 8^walkers states, in SCCs of every size.
std::string walkers_model(const std::string& type, int walkers) {
  std::string text = type + "\n";
  for (int i = 0; i < walkers; ++i) {
    text += fmt::format(
        "module walker{0}\n x{0} : [0..7] init 3;\n"
        " [] x{0}>0 & x{0}<7 -> {1}:(x{0}'=x{0}+1) + 1-{1}:(x{0}'=x{0}-1);\n {2}\nendmodule\n",
        i, 0.5 + 0.03125 * i, type == "mdp" ? fmt::format("[] x{0}=5 | x{0}=6 -> (x{0}'=11-x{0});", i) : "");
  }
  text += "label \"home\" = true";
  for (int i = 0; i < walkers; ++i)
    text += fmt::format(" & {}", i % 2 == 0 ? fmt::format("x{}=7", i) : fmt::format("mod(x{},7)=0", i));
  return text + ";\n";
}

Query going_home(const std::string& type) {
  return {.formulas = {type == "mdp" ? "Pmax=? [ F \"home\" ]" : "P=? [ F \"home\" ]"}};
}

void time_stages(benchmark::State& state, const std::string& type, int walkers, Device device) {
  const Model model = parse_model(walkers_model(type, walkers));
  const Query query = going_home(type);
  while (state.KeepRunning()) {
    const CheckReport report = check(model, query, {.device = device});
    if (const auto& error = report.results[0].error) return state.SkipWithError(error->what());
    for (const auto& [stage, seconds] : report.seconds) {
      state.counters[stage] = {state.counters[stage] + 1000 * seconds, benchmark::Counter::kAvgIterations};
    }
    state.counters["states"] = static_cast<double>(report.model.states);
  }
}

/// The state space is built once, outside the timing.
void time_repeated_query(benchmark::State& state, const Model& model, const Query& query, Device device) {
  const StateSpace space(model, {.device = device});
  while (state.KeepRunning()) {
    const CheckReport report = space.check(query);
    if (const auto& error = report.results[0].error) return state.SkipWithError(error->what());
  }
  state.counters["states"] = static_cast<double>(space.report().model.states);
}

}  // namespace

void register_repeated_query(const std::string& name, const std::function<Model()>& load, const Query& query,
                             Device device) {
  register_timed(fmt::format("repeat/{}/{}", device == Device::Gpu ? "gpu" : "cpu", name),
                 [=](benchmark::State& state) { time_repeated_query(state, load(), query, device); });
}

void register_stages(Device device) {
  const bool gpu = device == Device::Gpu;
  for (const std::string type : {"dtmc", "mdp"}) {
    register_repeated_query(
        type, [=] { return parse_model(walkers_model(type, 3)); }, going_home(type), device);
    for (const int walkers : {4, gpu ? 8 : 7}) {
      const std::string name = fmt::format("stages/{}/{}/{}", gpu ? "gpu" : "cpu", type, walkers);
      benchmark::RegisterBenchmark(name.c_str(), time_stages, type, walkers, device)
          ->UseRealTime()
          ->Unit(benchmark::kMillisecond);
    }
  }
}

}  // namespace squall::bench
