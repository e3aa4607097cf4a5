#pragma once

#include <stdexcept>
#include <string>
#include <string_view>

namespace tickwire {

/// A user's file or message is at fault. The text says where and why, from the outside in:
/// `scene.json: bodies[1] "ball": shape.sphere.radius: must be ...`.
class InputError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
  InputError(std::string_view place, std::string_view problem)
      : std::runtime_error(std::string(place).append(": ").append(problem)) {}
};

/// Runs `work`, and puts `place()` in front of any InputError. The text is only built on failure.
template <class Place, class Work>
decltype(auto) within(const Place& place, const Work& work) {
  try {
    return work();
  } catch (const InputError& error) {
    throw InputError(place(), error.what());
  }
}

/// A user's text in quotes, escaped and shortened, so that it is safe in a log or a terminal.
std::string quote(std::string_view text);

/// `bodies[1] "ball"`, or `bodies[1]` if it has no name.
std::string list_item(std::string_view list, std::size_t index, std::string_view name = {});

}  // namespace tickwire
