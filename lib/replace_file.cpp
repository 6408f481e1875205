#include <cerrno>
#include <fstream>
#include <random>
#include <squall/error.hpp>
#include <squall/replace_file.hpp>
#include <system_error>

namespace squall {

void replace_file(const std::filesystem::path& file, const std::function<void(std::ostream&)>& write) {
  namespace fs = std::filesystem;
  std::error_code error;
  const fs::file_status before = fs::status(file, error);
  // A device or a pipe cannot be replaced, and a link keeps pointing where it did.
  const bool in_place = fs::exists(before) && !fs::is_regular_file(before);
  const fs::path target = fs::is_regular_file(before) ? fs::canonical(file) : file;
  const fs::path draft = in_place ? target : fs::path(target) += "." + std::to_string(std::random_device()()) + ".part";
  try {
    std::ofstream out;
    out.exceptions(std::ios::failbit | std::ios::badbit);
    out.imbue(std::locale::classic());
    out.open(draft, std::ios::binary);
    if (fs::is_regular_file(before)) fs::permissions(draft, before.permissions());
    write(out);
    out.close();
    if (!in_place) fs::rename(draft, target);
  } catch (const std::system_error&) {
    const std::string reason = std::generic_category().message(errno);
    if (!in_place) fs::remove(draft, error);
    throw GaveUp("error: cannot write " + file.string() + ": " + reason);
  } catch (...) {
    if (!in_place) fs::remove(draft, error);
    throw;
  }
}

}  // namespace squall
