// CSV files of results for each state. Each replaces its file only once it is whole, and throws GaveUp if it cannot.
#pragma once

#include <filesystem>
#include <squall/squall.hpp>

namespace squall::cli {

void export_values(const std::filesystem::path& file, const CheckReport& report, const States& states);
void export_strategy(const std::filesystem::path& file, const CheckReport& report, const States& states);

}  // namespace squall::cli
