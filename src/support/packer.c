#include "support/packer.h"

#include "support/limits.h"

#include <archive.h>
#include <archive_entry.h>
#include <errno.h>
#include <glib.h>

/* The levels are quick ones, since exports are large and repeat themselves a great deal. */
static const struct packing {
    const char *suffix;
    int (*add_filter)(struct archive *packer);
    const char *options;
} PACKINGS[] = {
    {".gz", archive_write_add_filter_gzip, "compression-level=2,!timestamp"},
    {".zst", archive_write_add_filter_zstd, "compression-level=1"},
    {".xz", archive_write_add_filter_xz, "compression-level=1"},
    {".bz2", archive_write_add_filter_bzip2, "compression-level=9"},
};

static const struct packing *packing_of(const char *path)
{
    for (size_t i = 0; i < COUNT_OF(PACKINGS); i++) {
        if (g_str_has_suffix(path, PACKINGS[i].suffix))
            return &PACKINGS[i];
    }
    return nullptr;
}

size_t packer_suffix_size(const char *path)
{
    const struct packing *packing = packing_of(path);
    return packing ? strlen(packing->suffix) : 0;
}

static bool check(struct archive *packer, bool has_succeeded)
{
    if (!has_succeeded)
        errno = archive_errno(packer) > 0 ? archive_errno(packer) : EIO;
    return has_succeeded;
}

struct archive *packer_open(const char *path, int fd)
{
    const struct packing *packing = packing_of(path);
    struct archive *packer = archive_write_new();
    struct archive_entry *entry = archive_entry_new();
    if (!packer || !entry)
        fail_for_memory();
    archive_entry_set_filetype(entry, AE_IFREG);
    /* Without blocks, nothing pads the end of the file. */
    bool is_open = check(packer, packing->add_filter(packer) == ARCHIVE_OK &&
                                     archive_write_set_format_raw(packer) == ARCHIVE_OK &&
                                     archive_write_set_options(packer, packing->options) == 0 &&
                                     archive_write_set_bytes_per_block(packer, 0) == ARCHIVE_OK &&
                                     archive_write_open_fd(packer, fd) == ARCHIVE_OK &&
                                     archive_write_header(packer, entry) == ARCHIVE_OK);
    archive_entry_free(entry);
    if (!is_open)
        archive_write_free(packer);
    return is_open ? packer : nullptr;
}

bool packer_write(struct archive *packer, struct evl_bytes bytes)
{
    return check(packer, archive_write_data(packer, bytes.data, bytes.size) == (ssize_t)bytes.size);
}

bool packer_close(struct archive *packer)
{
    bool is_closed = check(packer, archive_write_close(packer) == ARCHIVE_OK);
    archive_write_free(packer);
    return is_closed;
}
