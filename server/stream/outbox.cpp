#include "stream/outbox.hpp"

#include <algorithm>
#include <utility>

namespace tickwire {

void Outbox::push(SharedBytes bytes) {
  size_ += bytes->size();
  chunks_.push_back(std::move(bytes));
}

std::span<std::string_view> Outbox::peek(std::span<std::string_view> views) const {
  views = views.first(std::min(views.size(), chunks_.size() - next_));
  for (std::size_t i = 0; i < views.size(); ++i) views[i] = *chunks_[next_ + i];
  if (!views.empty()) views.front().remove_prefix(offset_);
  return views;
}

void Outbox::consume(std::size_t bytes) {
  offset_ += bytes;
  while (next_ < chunks_.size() && offset_ >= chunks_[next_]->size()) {
    offset_ -= chunks_[next_++]->size();
  }
  if (next_ == chunks_.size()) {
    chunks_.clear();
    size_ = next_ = 0;
  }
}

}  // namespace tickwire
