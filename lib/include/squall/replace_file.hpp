#pragma once

#include <filesystem>
#include <functional>
#include <iosfwd>

namespace squall {

/// Writes a file so that it either appears whole or stays as it was. Throws GaveUp if writing fails.
void replace_file(const std::filesystem::path& file, const std::function<void(std::ostream&)>& write);

}  // namespace squall
