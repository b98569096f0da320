#include "support/units.h"

#include <errno.h>
#include <glib.h>
#include <inttypes.h>
#include <stdio.h>

struct unit {
    const char *name;
    uint64_t size;
};

static constexpr uint64_t GIB = KIB * MIB;
static constexpr uint64_t TIB = KIB * GIB;

[[gnu::format(printf, 1, 2)]] static struct figure figure_of(const char *format, ...)
{
    struct figure figure;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(figure.text, sizeof figure.text, format, arguments);
    va_end(arguments);
    return figure;
}

struct figure format_count(uint64_t count)
{
    struct figure digits = figure_of("%" PRIu64, count);
    struct figure figure = {};
    size_t length = strlen(digits.text);
    size_t size = 0;
    for (size_t i = 0; i < length; i++) {
        if (i > 0 && (length - i) % 3 == 0)
            figure.text[size++] = ',';
        figure.text[size++] = digits.text[i];
    }
    return figure;
}

/* Three significant digits, in the largest of the ascending units that fits. */
static struct figure format_in_units(uint64_t amount, const struct unit *units, size_t count)
{
    size_t i = 0;
    while (i + 1 < count && share_of(amount, units[i + 1].size) >= 0.9995)
        i++;
    if (i == 0)
        return figure_of("%" PRIu64 " %s", amount, units[0].name);
    double value = share_of(amount, units[i].size);
    int decimals = (value < 99.95) + (value < 9.995);
    return figure_of("%.*f %s", decimals, value, units[i].name);
}

struct figure format_duration(uint64_t ns)
{
    static const struct unit units[] = {
        {"ns", 1}, {"µs", NS_PER_US}, {"ms", NS_PER_MS}, {"s", NS_PER_S}};
    return ns == 0 ? figure_of("0") : format_in_units(ns, units, COUNT_OF(units));
}

struct figure format_bytes(uint64_t bytes)
{
    static const struct unit units[] = {
        {"B", 1}, {"KiB", KIB}, {"MiB", MIB}, {"GiB", GIB}, {"TiB", TIB}};
    return format_in_units(bytes, units, COUNT_OF(units));
}

struct figure format_share(double share)
{
    return figure_of("%.1f%%", 100 * share);
}

struct figure format_moment(uint64_t time_ns)
{
    return figure_of("%" PRIu64 ".%06" PRIu64 "s", time_ns / NS_PER_S,
                     time_ns % NS_PER_S / NS_PER_US);
}

/* Take a decimal number and the first of the units that follows it. The arithmetic is exact. */
static bool take_quantity(const char **text, const struct unit *units, size_t count,
                          uint64_t *amount)
{
    const char *at = *text;
    uint64_t digits = 0;
    uint64_t divisor = 1;
    bool has_digit = false;
    for (bool in_fraction = false; g_ascii_isdigit(*at) || (*at == '.' && !in_fraction); at++) {
        if (*at == '.') {
            in_fraction = true;
            continue;
        }
        has_digit = true;
        if (ckd_mul(&digits, digits, 10) || ckd_add(&digits, digits, *at - '0') ||
            (in_fraction && ckd_mul(&divisor, divisor, 10)))
            return false;
    }
    at += strspn(at, " ");
    for (size_t i = 0; has_digit && i < count; i++) {
        size_t length = strlen(units[i].name);
        if (g_ascii_strncasecmp(at, units[i].name, length) == 0) {
            *text = at + length;
            return !ckd_add(amount, *amount,
                            __extension__(unsigned __int128) digits * units[i].size / divisor);
        }
    }
    return false;
}

bool parse_duration(const char *text, uint64_t *ns)
{
    static const struct unit units[] = {
        {"ns", 1},       {"us", NS_PER_US},      {"µs", NS_PER_US},    {"ms", NS_PER_MS},
        {"s", NS_PER_S}, {"min", 60 * NS_PER_S}, {"m", 60 * NS_PER_S}, {"h", 3600 * NS_PER_S},
    };
    *ns = 0;
    do {
        if (!take_quantity(&text, units, COUNT_OF(units), ns))
            return false;
    } while (*text != '\0');
    return true;
}

bool parse_bytes(const char *text, uint64_t *bytes)
{
    /* One letter is binary, as in GHC's -A64m. */
    static const struct unit units[] = {
        {"kib", KIB},
        {"mib", MIB},
        {"gib", GIB},
        {"tib", TIB},
        {"kb", 1'000},
        {"mb", 1'000'000},
        {"gb", 1'000'000'000},
        {"tb", 1'000'000'000'000},
        {"k", KIB},
        {"m", MIB},
        {"g", GIB},
        {"t", TIB},
        {"b", 1},
        {"", 1},
    };
    *bytes = 0;
    return take_quantity(&text, units, COUNT_OF(units), bytes) && *text == '\0';
}

/* Not by GLib: its parser can fail on good digits when two threads are the first to call it. */
static bool parse_digits(const char *text, const char *digits, int base, uint64_t *number)
{
    *number = 0;
    if (*text == '\0' || text[strspn(text, digits)] != '\0')
        return false;
    errno = 0;
    *number = strtoull(text, nullptr, base);
    return errno == 0;
}

bool parse_count(const char *text, uint64_t *count)
{
    return parse_digits(text, "0123456789", 10, count);
}

bool parse_hex(const char *text, uint64_t *number)
{
    return parse_digits(text, "0123456789abcdefABCDEF", 16, number);
}
