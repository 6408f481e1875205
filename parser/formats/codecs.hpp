#pragma once

#include "parser/formats/formats.hpp"

// The reader and the writer of each format.
namespace squall::parser::formats {

ExplicitModel read_aut(const std::filesystem::path& file);
void write_aut(const std::filesystem::path& file, const ExplicitModel& model, const FileWriter& write_file);

}  // namespace squall::parser::formats
