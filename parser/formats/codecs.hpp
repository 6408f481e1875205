#pragma once

#include "parser/formats/formats.hpp"

// The reader and the writer of each format.
namespace squall::parser::formats {

ExplicitModel read_aut(const std::filesystem::path& file);
void write_aut(const std::filesystem::path& file, const ExplicitModel& model, const FileWriter& write_file);

ExplicitModel read_tra(const std::filesystem::path& file);
void write_tra(const std::filesystem::path& file, const ExplicitModel& model, const FileWriter& write_file);

ExplicitModel read_drn(const std::filesystem::path& file);
void write_drn(const std::filesystem::path& file, const ExplicitModel& model, const FileWriter& write_file);

ExplicitModel read_umb(const std::filesystem::path& file);
void write_umb(const std::filesystem::path& file, const ExplicitModel& model, const FileWriter& write_file);

void write_dot(const std::filesystem::path& file, const ExplicitModel& model, const FileWriter& write_file);

}  // namespace squall::parser::formats
