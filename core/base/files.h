#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <string>
#include <string_view>

namespace outspan {

namespace fs = std::filesystem;
using Path = fs::path;

// Receives a file's contents piece by piece.
using ByteSink = std::function<void(std::string_view)>;

// The whole file. Throws InputError if it cannot be read.
std::string read_file(const Path& path);

// Passes the file to `sink` in pieces, for files too large to hold.
void read_pieces(const Path& path, const ByteSink& sink);

// Replaces the file, making any folders above it. A reader, or a crash, sees the old contents or the new, never a part.
void write_file(const Path& path, std::string_view bytes);

// As write_file, for contents that `produce` hands over in pieces.
void write_pieces(const Path& path, const std::function<void(const ByteSink&)>& produce);

// Adds to the end of the file in one write.
void append_file(const Path& path, std::string_view bytes);

// Makes the folder and any above it.
void make_folder(const Path& path);

// Bytes in all the files below a folder; 0 if it does not exist.
std::uintmax_t folder_size(const Path& path);

// Throws an Error that names the path, the cause (an errno value) and the remedy.
[[noreturn]] void throw_write_error(const Path& path, int cause);

}  // namespace outspan
