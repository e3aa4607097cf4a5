#include "stream/connection/outbox.hpp"

#include <algorithm>

namespace tickwire {

void Outbox::push(const SharedBytes& bytes, Slice slice) {
  if (!bytes) return;
  const std::string_view part =
      std::string_view(*bytes).substr(slice.start, slice.end - slice.start);
  if (part.empty()) return;
  size_ += part.size();
  // Neighbouring regions' parts often lie side by side.
  if (!chunks_.empty() && chunks_.back().owner == bytes) {
    if (std::string_view& last = chunks_.back().bytes; last.end() == part.begin()) {
      last = {last.begin(), part.end()};
      return;
    }
  }
  chunks_.push_back({bytes, part});
}

std::span<std::string_view> Outbox::peek(std::span<std::string_view> views) const {
  views = views.first(std::min(views.size(), chunks_.size() - next_));
  for (std::size_t i = 0; i < views.size(); ++i) views[i] = chunks_[next_ + i].bytes;
  if (!views.empty()) views.front().remove_prefix(offset_);
  return views;
}

void Outbox::consume(std::size_t bytes) {
  offset_ += bytes;
  while (next_ < chunks_.size() && offset_ >= chunks_[next_].bytes.size()) {
    offset_ -= chunks_[next_++].bytes.size();
  }
  if (next_ == chunks_.size()) {
    chunks_.clear();
    if (chunks_.capacity() > kMaxChunks) chunks_.shrink_to_fit();
    size_ = next_ = 0;
  }
}

}  // namespace tickwire
