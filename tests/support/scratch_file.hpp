#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace squall::test {

/// A file in a temporary folder of its own, which goes away with this object.
class ScratchFile {
 public:
  explicit ScratchFile(std::string_view name, std::string_view text = "");
  ScratchFile(const ScratchFile&) = delete;
  ScratchFile& operator=(const ScratchFile&) = delete;
  ~ScratchFile();

  [[nodiscard]] std::string path() const { return path_.string(); }
  [[nodiscard]] std::string read() const;

 private:
  std::filesystem::path path_;
};

}  // namespace squall::test
