#include "select/pattern.h"

#include "support/message.h"

#include <glib.h>

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

struct pattern {
    pcre2_code *code;
    pcre2_match_data *match;
};

static const char *explain(int error, PCRE2_UCHAR *buffer, size_t size)
{
    pcre2_get_error_message(error, buffer, size);
    return (const char *)buffer;
}

struct pattern *pattern_new(const char *expression)
{
    int error;
    PCRE2_SIZE offset;
    PCRE2_UCHAR buffer[128];
    pcre2_code *code = pcre2_compile((PCRE2_SPTR)expression, PCRE2_ZERO_TERMINATED,
                                     PCRE2_MATCH_INVALID_UTF, &error, &offset, nullptr);
    if (!code)
        fail_usage("the regular expression '%s': %s, at character %zu\n"
                   "It is in the style of Perl. Put \\ before a literal ( [ or *.",
                   expression, explain(error, buffer, sizeof buffer), offset);
    pcre2_jit_compile(code, PCRE2_JIT_COMPLETE);
    struct pattern *pattern = g_new(struct pattern, 1);
    *pattern = (struct pattern){code, pcre2_match_data_create(1, nullptr)};
    return pattern;
}

void pattern_free(struct pattern *pattern)
{
    pcre2_match_data_free(pattern->match);
    pcre2_code_free(pattern->code);
    g_free(pattern);
}

bool pattern_matches(struct pattern *pattern, struct evl_bytes text)
{
    int result = pcre2_match(pattern->code, text.data, text.size, 0, 0, pattern->match, nullptr);
    PCRE2_UCHAR buffer[128];
    if (result < PCRE2_ERROR_NOMATCH)
        fail("the regular expression: %s\nTry a simpler expression.",
             explain(result, buffer, sizeof buffer));
    return result >= 0;
}
