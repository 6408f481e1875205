#include "parser/jani/json.hpp"

#include <algorithm>
#include <iterator>
#include <nlohmann/json.hpp>
#include <squall/error.hpp>
#include <utility>

#include "parser/diagnostics.hpp"

namespace squall::parser::jani {
namespace {

using Kind = Json::Kind;

constexpr std::size_t kLongestPath = 12;

/// Publishes how far the parser has read, which its events do not tell.
struct WatchedIterator : std::iterator_traits<const char*> {
  const char* at;
  std::size_t* bytes_read;

  using iterator_category = std::input_iterator_tag;
  const char& operator*() const { return *at; }
  WatchedIterator& operator++() {
    ++at;
    ++*bytes_read;
    return *this;
  }
  bool operator==(const WatchedIterator& other) const { return at == other.at; }
};

class TreeBuilder {
 public:
  explicit TreeBuilder(SourcePtr source) : source_(std::move(source)) {}

  std::deque<Json> build() && {
    const std::string& text = source_->text;
    nlohmann::json::sax_parse(WatchedIterator{{}, text.data(), &bytes_read_},
                              WatchedIterator{{}, text.data() + text.size(), &bytes_read_}, this);
    return std::move(values_);
  }

  bool null() { return add(Kind::Null, "null", 0); }
  bool boolean(bool value) { return add(Kind::Boolean, value ? "true" : "false", 0); }
  bool number_integer(std::int64_t value) { return add(Kind::Number, std::to_string(value), 1); }
  bool number_unsigned(std::uint64_t value) { return add(Kind::Number, std::to_string(value), 1); }
  bool number_float(double /*nearest*/, std::string written) {
    std::ranges::replace(written, ',', '.');  // The parser puts in the locale's decimal point.
    return add(Kind::Number, std::move(written), 1);
  }
  bool string(const std::string& text) { return add(Kind::String, text, 1); }
  static bool binary(const nlohmann::json::binary_t& /*bytes*/) { return false; }
  bool start_object(std::size_t /*size*/) { return open(Kind::Object); }
  bool start_array(std::size_t /*size*/) { return open(Kind::Array); }
  bool end_object() { return close(); }
  bool end_array() { return close(); }
  bool key(const std::string& name) {
    key_ = name;
    return true;
  }
  bool parse_error(std::size_t position, const std::string& /*token*/, const std::exception& error) {
    std::string_view reason = error.what();
    reason = reason.substr(0, reason.find("; last read"));
    const std::size_t dash = reason.find(" - ");
    reason.remove_prefix(dash == std::string_view::npos ? reason.find(' ') + 1 : dash + 3);
    parser::reject({source_, position - 1, 1}, "this is not valid JSON: " + std::string(reason));
  }

 private:
  /// `read_past` counts the bytes that the parser took after `text`: a quote, or whatever ends a number.
  bool add(Kind kind, std::string text, std::size_t read_past) {
    const Location where{source_, bytes_read_ - std::min(bytes_read_, text.size() + read_past), text.size()};
    if (values_.size() == kMaxExpressionSize) {
      parser::reject(where, "the file exceeds the limit of " + std::to_string(kMaxExpressionSize) + " values");
    }
    Json& value = values_.emplace_back(Json{.kind = kind, .text = std::move(text), .location = where});
    if (!open_.empty()) {
      Json& parent = *open_.back();
      value.parent = &parent;
      value.key = parent.kind == Kind::Array ? std::to_string(parent.children.size()) : key_;
      parent.children.push_back(&value);
    }
    return true;
  }

  bool open(Kind kind) {
    add(kind, "", 1);
    open_.push_back(&values_.back());
    if (std::ssize(open_) > kMaxDepth) parser::reject(values_.back().location, too_deep_message());
    return true;
  }

  bool close() {
    Location& where = open_.back()->location;
    where.length = bytes_read_ - where.offset;
    open_.pop_back();
    return true;
  }

  SourcePtr source_;
  std::size_t bytes_read_ = 0;
  std::deque<Json> values_;
  std::vector<Json*> open_;
  std::string key_;
};

const Json& require(const Json& value, Kind kind, const char* name) {
  if (value.kind != kind) value.reject(std::string("expected ") + name);
  return value;
}

std::string message_at(const Json& value, const std::string& message) {
  return describe(value.location, value.parent == nullptr ? message : value.path() + ": " + message);
}

}  // namespace

const Json* Json::find(std::string_view name) const {
  const Json* found = nullptr;
  for (const Json* member : require(*this, Kind::Object, "an object").children) {
    if (member->key != name) continue;
    if (found != nullptr) member->reject("this member is given twice");
    found = member;
  }
  return found;
}

const Json& Json::at(std::string_view name) const {
  const Json* member = find(name);
  if (member == nullptr) reject("the member \"" + std::string(name) + "\" is missing");
  return *member;
}

std::span<const Json* const> Json::list(std::string_view name) const {
  const Json* member = find(name);
  if (member == nullptr) return {};
  return require(*member, Kind::Array, "an array").children;
}

std::span<const Json* const> Json::filled_list(std::string_view name) const {
  const auto elements = list(name);
  if (elements.empty()) at(name).reject("expected at least one element");
  return elements;
}

bool Json::flag(std::string_view name) const {
  const Json* member = find(name);
  return member != nullptr && require(*member, Kind::Boolean, "true or false").text == "true";
}

const std::string& Json::string() const { return require(*this, Kind::String, "a string").text; }

std::string_view Json::op() const {
  const Json* member = kind == Kind::Object ? find("op") : nullptr;
  return member == nullptr ? std::string_view() : member->string();
}

std::string Json::path() const {
  std::vector<const Json*> steps;
  for (const Json* step = this; step->parent != nullptr; step = step->parent) steps.push_back(step);
  std::string result;
  for (std::size_t shown = 0; !steps.empty(); steps.pop_back(), ++shown) {
    if (shown == kLongestPath) return result + "...";
    const Json& step = *steps.back();
    result += step.parent->kind == Kind::Array ? "[" + step.key + "]" : (shown == 0 ? "" : ".") + step.key;
  }
  return result;
}

void Json::reject(const std::string& message) const { throw InvalidInput(message_at(*this, message)); }

void Json::refuse(const std::string& features) const {
  throw Unsupported(message_at(*this, unsupported_message(features)));
}

std::deque<Json> read_json(const SourcePtr& source) { return TreeBuilder(source).build(); }

}  // namespace squall::parser::jani
