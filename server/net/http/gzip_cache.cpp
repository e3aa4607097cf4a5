#include "net/http/gzip_cache.hpp"

#include <algorithm>
#include <array>
#include <new>
#include <string_view>
#include <utility>

#include <zlib.h>

namespace tickwire {
namespace {

// A smaller file fits one packet as it is.
constexpr std::size_t kSmallestToCompress = 1 << 10;
// A copy that nobody has asked for in this long is likely of a file that is gone.
constexpr std::chrono::minutes kUnusedAfter{10};
// A copy that is larger than this share of its file is not worth its memory.
constexpr double kLargestShare = 0.9;

bool is_compressed_already(std::string_view type) {
  constexpr std::array kMedia{"image/", "audio/", "video/", "font/"};
  return type != "image/svg+xml" &&
         std::ranges::any_of(kMedia, [&](const char* kind) { return type.starts_with(kind); });
}

}  // namespace

bool GzipCache::reserve(const OpenFile& file, TimePoint now) {
  if (const auto found = entries_.find(file.path); found != entries_.end()) {
    found->second.used = now;
    if (found->second.version == file.version) return false;
    bytes_ -= found->second.bytes;
    entries_.erase(found);
  }
  if (file.size < kSmallestToCompress || file.size > capacity_ ||
      is_compressed_already(file.content_type)) {
    return false;
  }
  if (bytes_ + file.size > capacity_) drop_unused(now);
  if (bytes_ + file.size > capacity_) return false;
  entries_[file.path] = {file.version, file.size, now};
  bytes_ += file.size;
  return true;
}

void GzipCache::store(const OpenFile& file, Copy copy) {
  const auto found = entries_.find(file.path);
  if (found == entries_.end() || found->second.version != file.version) return;
  Entry& entry = found->second;
  bytes_ -= std::exchange(entry.bytes, std::max(copy ? copy->size() : 0, kSmallestToCompress));
  bytes_ += entry.bytes;
  entry.copy = std::move(copy);
}

GzipCache::Copy GzipCache::find(const OpenFile& file) const {
  const auto found = entries_.find(file.path);
  const bool is_current = found != entries_.end() && found->second.version == file.version;
  return is_current ? found->second.copy : nullptr;
}

void GzipCache::drop_unused(TimePoint now) {
  std::erase_if(entries_, [&](const auto& named) {
    const bool is_unused = now - named.second.used >= kUnusedAfter;
    if (is_unused) bytes_ -= named.second.bytes;
    return is_unused;
  });
}

GzipCache::Copy GzipCache::compress(OpenFile& file) {
  constexpr int kGzipWindow = MAX_WBITS + 16;  // The 16 asks for gzip's wrapping.
  std::string plain(file.size, '\0');
  if (!file.stream.read(plain.data(), std::ssize(plain))) return nullptr;
  std::string packed(static_cast<std::size_t>(kLargestShare * static_cast<double>(file.size)), 0);
  z_stream stream{.next_in = reinterpret_cast<Bytef*>(plain.data()),
                  .avail_in = static_cast<uInt>(plain.size()),
                  .next_out = reinterpret_cast<Bytef*>(packed.data()),
                  .avail_out = static_cast<uInt>(packed.size())};
  if (deflateInit2(&stream, Z_DEFAULT_COMPRESSION, Z_DEFLATED, kGzipWindow, MAX_MEM_LEVEL,
                   Z_DEFAULT_STRATEGY) != Z_OK) {
    throw std::bad_alloc();
  }
  const bool fits = deflate(&stream, Z_FINISH) == Z_STREAM_END;
  deflateEnd(&stream);
  return fits ? std::make_shared<const std::string>(packed.data(), stream.total_out) : nullptr;
}

}  // namespace tickwire
