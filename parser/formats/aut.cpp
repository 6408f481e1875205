#include "parser/formats/codecs.hpp"
#include "parser/formats/rows.hpp"
#include "parser/formats/scanner.hpp"
#include "parser/formats/text_writer.hpp"

namespace squall::parser::formats {
namespace {

bool names_silent_action(std::string_view label) { return label == "i" || label == "tau"; }

/// The label runs to the last comma of the line, so it needs no escapes.
std::string_view read_label(Scanner& in) {
  const std::size_t comma = in.rest_of_line().rfind(',');
  if (comma == std::string_view::npos || comma == 0) in.fail_expecting("a label, a comma and a state");
  const std::string_view label = trim(in.take(comma));
  if (label.front() != '"') return label;
  if (label.size() < 2 || label.back() != '"') in.fail(label, "the closing quote is missing");
  return label.substr(1, label.size() - 2);
}

/// mCRL2 allows "state probability state ..." where a state is entered.
void refuse_distribution(const Scanner& in) {
  if (is_digit(in.peek()) && in.rest_of_line().find('/') != std::string_view::npos) {
    in.refuse(in.here(), "probabilistic Aldebaran files");
  }
}

}  // namespace

ExplicitModel read_aut(const std::filesystem::path& file) {
  Scanner in(file);
  in.expect("des");
  in.expect("(");
  const std::string_view initial_text = in.here();
  const auto initial = in.integer<std::uint32_t>("the initial state");
  refuse_distribution(in);
  in.expect(",");
  const auto transitions = in.count("transitions");
  in.expect(",");
  const auto states = in.index_count("states");
  in.expect(")");
  in.expect_line_end();
  if (initial >= states.value) in.fail(initial_text, "the initial state must be below the number of states");

  ExplicitModel model;
  model.type = ModelType::Lts;
  model.states = static_cast<std::uint32_t>(states.value);
  model.initial_states = {initial};
  std::vector<std::uint32_t> sources;
  for (auto* column : {&sources, &model.targets, &model.actions}) column->reserve(transitions.value);
  ActionNumbers action_number(model.action_names);
  while (in.next_line()) {
    in.expect("(");
    sources.push_back(in.index(model.states, "state"));
    in.expect(",");
    const std::string_view label = read_label(in);
    model.actions.push_back(names_silent_action(label) ? kSilent : action_number(label));
    in.expect(",");
    model.targets.push_back(in.index(model.states, "state"));
    refuse_distribution(in);
    in.expect(")");
    in.expect_line_end();
  }
  in.require_count(transitions, sources.size(), "transitions");
  model.first_entry = sort_into_rows(sources, model.states, model.targets, model.actions);
  return model;
}

void write_aut(const std::filesystem::path& file, const ExplicitModel& model, const FileWriter& write_file) {
  if (model.initial_states.size() != 1) {
    reject_file(file, "this format has one initial state, and the model has " +
                          std::to_string(model.initial_states.size()) + "; .umb can hold them");
  }
  std::vector<std::string> labels;
  for (const std::string& name : model.action_names) {
    require_name_without(file, "action", name, "");
    labels.push_back(name.empty() ? "i" : '"' + name + '"');
  }
  // A visible action of such a name would come back hidden.
  for (const std::uint32_t action : model.actions) {
    if (names_silent_action(model.action_names[action])) reject_name(file, "action", model.action_names[action]);
  }
  write_text(file, write_file, [&](TextWriter& out) {
    out("des (", model.initial_states.front(), ", ", model.targets.size(), ", ", model.states, ")\n");
    for (std::uint32_t state = 0; state < model.states; ++state) {
      for (const auto entry : entries_of(model, state)) {
        out('(', state, ", ", labels[model.actions[entry]], ", ", model.targets[entry], ")\n");
      }
    }
  });
}

}  // namespace squall::parser::formats
