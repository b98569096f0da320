#include "read/header.h"

#include "read/quirks.h"

#include <inttypes.h>

enum { TAG_SIZE = 4 };

/* Reads a header's parts in turn. Once something is wrong, `status` stays so. */
struct parser {
    struct evl_payload rest;
    enum evl_status status;
};

static struct evl_bytes take(struct parser *parser, size_t size)
{
    if (parser->status == EVL_OK && size > EVL_MAX_HEADER_SIZE)
        parser->status = EVL_ERROR_FORMAT;
    if (parser->status == EVL_OK && size > parser->rest.left)
        parser->status = EVL_AGAIN;
    return evl_take_bytes(&parser->rest, parser->status == EVL_OK ? size : 0);
}

static uint64_t take_integer(struct parser *parser, size_t width)
{
    struct evl_bytes bytes = take(parser, width);
    return parser->status == EVL_OK ? evl_load(bytes.data, width) : 0;
}

static bool next_is(const struct parser *parser, const char tag[TAG_SIZE])
{
    return parser->status == EVL_OK && parser->rest.left >= TAG_SIZE &&
           memcmp(parser->rest.at, tag, TAG_SIZE) == 0;
}

static void expect(struct parser *parser, const char tag[TAG_SIZE])
{
    if (parser->status == EVL_OK && parser->rest.left >= TAG_SIZE && !next_is(parser, tag))
        parser->status = EVL_ERROR_FORMAT;
    take(parser, TAG_SIZE);
}

static struct evl_type take_type(struct parser *parser)
{
    struct evl_type type = {};
    expect(parser, "etb");
    type.wire_id = (uint16_t)take_integer(parser, sizeof(uint16_t));
    type.declared_size = (uint16_t)take_integer(parser, sizeof(uint16_t));
    type.description = take(parser, take_integer(parser, sizeof(uint32_t)));
    type.extension = take(parser, take_integer(parser, sizeof(uint32_t)));
    expect(parser, "ete");
    return type;
}

static struct parser parser_at_first_type(struct evl_bytes bytes)
{
    struct parser parser = {.rest = {.at = bytes.data, .left = bytes.size}};
    expect(&parser, "hdrb");
    expect(&parser, "hetb");
    return parser;
}

/* Every real header has a 10 or a 13 in its first records, as an id, a size or a length. */
static bool line_ends_were_converted(struct evl_bytes record)
{
    constexpr size_t numbers_end = TAG_SIZE + (2 * sizeof(uint16_t)) + sizeof(uint32_t) + 1;
    return memmem(record.data, min_u64(record.size, numbers_end), "\r\n", 2) != nullptr;
}

enum evl_status evl_header_measure(struct evl_bytes bytes, uint64_t offset, size_t *size,
                                   struct evl_error *error)
{
    struct parser parser = parser_at_first_type(bytes);
    size_t record_start = 0;
    while (next_is(&parser, "etb")) {
        record_start = bytes.size - parser.rest.left;
        take_type(&parser);
    }
    expect(&parser, "hete");
    expect(&parser, "hdre");
    expect(&parser, "datb");
    *size = bytes.size - parser.rest.left;

    if (parser.status == EVL_OK && *size <= EVL_MAX_HEADER_SIZE)
        return EVL_OK;
    if (parser.status != EVL_OK && line_ends_were_converted(bytes_after(bytes, record_start)))
        return evl_fail(error, EVL_ERROR_FORMAT,
                        "the header is damaged at byte %" PRIu64 ", probably by line-end "
                        "conversion (LF to CRLF); copy the original again, in binary mode",
                        offset + record_start);
    if (parser.status == EVL_ERROR_FORMAT)
        return evl_fail(error, EVL_ERROR_FORMAT,
                        "the header is damaged at byte %" PRIu64
                        ", so no event can be read; copy or record the log again",
                        offset + *size);
    if (bytes.size > EVL_MAX_HEADER_SIZE)
        return evl_fail(error, EVL_ERROR_FORMAT,
                        "the header is larger than the limit of %zu MiB; GHC's are about 3 KiB",
                        EVL_MAX_HEADER_SIZE / MIB);
    return EVL_AGAIN;
}

static bool read_types(struct evl_header *header)
{
    struct parser parser = parser_at_first_type((struct evl_bytes){header->bytes, header->size});
    size_t capacity = 0;
    while (next_is(&parser, "etb")) {
        struct evl_type *types =
            array_with_room(header->types, &capacity, header->type_count + 1, sizeof *types);
        if (!types)
            return false;
        struct evl_type type = take_type(&parser);
        header->types = types;
        header->types[header->type_count++] = type;
        header->position_count = max_u64(header->position_count, type.wire_id + 1U);
    }

    header->positions = calloc(header->position_count + 1, sizeof *header->positions);
    if (!header->positions)
        return false;
    for (size_t i = 0; i < header->type_count; i++)
        header->positions[header->types[i].wire_id] = (uint32_t)i + 1;
    return true;
}

static uint32_t stride_of(const struct evl_type *type)
{
    if (!type || type->id == EVL_BLOCK_MARKER || type->id == EVL_IPE)
        return EVL_STRIDE_UNUSUAL;
    if (type->size == EVL_VARIABLE_SIZE)
        return EVL_STRIDE_VARIABLE;
    return EVL_EVENT_HEAD_SIZE + type->size;
}

struct evl_header *evl_header_new(struct evl_bytes bytes)
{
    struct evl_header *header = calloc(1, sizeof *header + bytes.size);
    if (!header)
        return nullptr;
    header->size = bytes.size;
    memcpy(header->bytes, bytes.data, bytes.size);
    if (!read_types(header)) {
        evl_header_free(header);
        return nullptr;
    }
    for (size_t i = 0; i < header->type_count; i++)
        evl_interpret_type(&header->types[i], header);
    for (unsigned wire_id = 0; wire_id < EVL_QUICK_IDS; wire_id++) {
        header->quick_types[wire_id] = evl_header_type(header, wire_id);
        header->strides[wire_id] = stride_of(header->quick_types[wire_id]);
    }
    return header;
}

void evl_header_free(struct evl_header *header)
{
    free(header->types);
    free(header->positions);
    free(header);
}

bool evl_header_is_foreign(struct evl_bytes start, struct evl_error *error)
{
    static const struct {
        const char *mark;
        const char *explanation;
    } kinds[] = {
        {"version https://git-lfs", "this is a Git LFS pointer; fetch the log with: git lfs pull"},
        {"Time and Allocation Profiling",
         "this is a .prof report, not an eventlog; record one with: +RTS -p -l -RTS"},
        {"JOB \"", "this is a .hp heap profile, not an eventlog; read it with: evlog heap FILE"},
    };
    struct evl_bytes magic = {(const uint8_t *)EVL_HEADER_MAGIC, TAG_SIZE};
    if (bytes_start_with(start, magic) || bytes_start_with(magic, start))
        return false;

    const char *explanation = "this is not an eventlog, which starts with \"hdrb\"; "
                              "record one with: PROGRAM +RTS -l -RTS";
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        if (memmem(start.data, min_u64(start.size, KIB), kinds[i].mark, strlen(kinds[i].mark)))
            explanation = kinds[i].explanation;
    }
    evl_fail(error, EVL_ERROR_FORMAT, "%s", explanation);
    return true;
}
