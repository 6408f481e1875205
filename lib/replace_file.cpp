#include <cerrno>
#include <fstream>
#include <random>
#include <squall/error.hpp>
#include <squall/replace_file.hpp>
#include <system_error>

namespace squall {
namespace {

namespace fs = std::filesystem;

GaveUp cannot_write(const fs::path& file, std::error_code reason) {
  return GaveUp("error: cannot write " + file.string() + ": " + reason.message());
}

}  // namespace

FileDrafts::~FileDrafts() {
  std::error_code ignored;
  for (const auto& [draft, place] : drafts_) fs::remove(draft, ignored);
}

void FileDrafts::add(const fs::path& file, const std::function<void(std::ostream&)>& write) {
  try {
    const fs::file_status before = fs::status(file);
    // A device or a pipe cannot be replaced, and a link keeps pointing where it did.
    const bool in_place = fs::exists(before) && !fs::is_regular_file(before);
    const fs::path place = fs::is_regular_file(before) ? fs::canonical(file) : file;
    if (!in_place)
      drafts_.emplace_back(fs::path(place) += "." + std::to_string(std::random_device()()) + ".part", place);
    std::ofstream out;
    out.exceptions(std::ios::failbit | std::ios::badbit);
    out.imbue(std::locale::classic());
    out.open(in_place ? place : drafts_.back().first, std::ios::binary);
    if (fs::is_regular_file(before)) fs::permissions(drafts_.back().first, before.permissions());
    write(out);
    out.close();
  } catch (const std::system_error&) {
    throw cannot_write(file, {errno, std::generic_category()});
  }
}

void FileDrafts::commit() {
  for (; !drafts_.empty(); drafts_.pop_back()) {
    std::error_code error;
    fs::rename(drafts_.back().first, drafts_.back().second, error);
    if (error) throw cannot_write(drafts_.back().second, error);
  }
}

}  // namespace squall
