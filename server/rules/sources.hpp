#pragma once

#include <filesystem>
#include <map>
#include <string>

#include <lua.hpp>

namespace tickwire::rules {

struct SourceFile {
  std::string name;  // Relative to the script's folder.
  std::string text;

  bool operator==(const SourceFile&) const = default;
};

/// A script and what it requires, read beforehand so that a tick never waits for a disk.
struct Sources {
  SourceFile main;
  std::map<std::string, SourceFile, std::less<>> modules;  // By the name that `require` is given.

  bool operator==(const Sources&) const = default;
};

/// Throws an InputError that names the file.
Sources read_sources(const std::filesystem::path& script);

/// Throws an InputError that names the file and the line.
void check_syntax(const Sources& sources);

/// Pushes the file as a function, or raises an error.
void push_chunk(lua_State* lua, const SourceFile& file);

}  // namespace tickwire::rules
