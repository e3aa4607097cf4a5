#pragma once

#include <istream>
#include <string>

#include "proto/recording.pb.h"

/// The bytes of a recording: a line of text, and then records, each with a length and a checksum.
namespace tickwire::recording {

/// Raise it when an older reader could not follow, as after a change to the packed codec. Every
/// earlier version must still be read.
inline constexpr int kVersion = 1;

/// The release that this program is, such as "0.2.0".
std::string this_release();

std::string first_line();
/// Throws InputError unless the stream starts with the first line of a version that can be read.
void skip_first_line(std::istream& file);

void append_record(std::string& out, const pb::Record& record);
/// Returns false if the file ends before the record does. Throws InputError if it is damaged.
bool read_record(std::istream& file, pb::Record& record);

}  // namespace tickwire::recording
