#include "tests/support/scratch_file.hpp"

#include <cerrno>
#include <cstdlib>
#include <fstream>
#include <sstream>
#include <system_error>

namespace squall::test {

ScratchFile::ScratchFile(std::string_view name, std::string_view text) {
  auto folder = (std::filesystem::temp_directory_path() / "squall-XXXXXX").string();
  if (mkdtemp(folder.data()) == nullptr) throw std::system_error(errno, std::generic_category(), folder);
  path_ = std::filesystem::path(folder) / name;
  std::ofstream(path_) << text;
}

ScratchFile::~ScratchFile() {
  std::error_code ignored;
  std::filesystem::remove_all(path_.parent_path(), ignored);
}

std::string ScratchFile::read() const {
  std::ostringstream text;
  text << std::ifstream(path_).rdbuf();
  return text.str();
}

}  // namespace squall::test
