/* Compression, chosen by the end of a file's name: .gz, .zst, .xz or .bz2. */
#pragma once

#include <evlog/fields.h>

struct archive;

/* How many bytes at the end of the name ask for compression; 0 if none do. */
size_t packer_suffix_size(const char *path);

/* On failure these set errno. The descriptor stays the caller's. */
[[nodiscard]] struct archive *packer_open(const char *path, int fd);
[[nodiscard]] bool packer_write(struct archive *packer, struct evl_bytes bytes);
[[nodiscard]] bool packer_close(struct archive *packer);
