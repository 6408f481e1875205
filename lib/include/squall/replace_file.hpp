#pragma once

#include <filesystem>
#include <functional>
#include <iosfwd>
#include <utility>
#include <vector>

namespace squall {

/// Files that are written beside their places, and take them only when all are whole. Throws GaveUp if writing fails.
class FileDrafts {
 public:
  FileDrafts() = default;
  FileDrafts(const FileDrafts&) = delete;
  FileDrafts& operator=(const FileDrafts&) = delete;
  /// Removes the drafts that were not committed.
  ~FileDrafts();

  void add(const std::filesystem::path& file, const std::function<void(std::ostream&)>& write);
  void commit();

 private:
  std::vector<std::pair<std::filesystem::path, std::filesystem::path>> drafts_;  ///< Each with its place.
};

inline void replace_file(const std::filesystem::path& file, const std::function<void(std::ostream&)>& write) {
  FileDrafts drafts;
  drafts.add(file, write);
  drafts.commit();
}

}  // namespace squall
