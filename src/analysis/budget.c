#include "analysis/budget.h"

#include "support/units.h"

static bool parse_real(const char *text, const char *suffix, double *value)
{
    char *end;
    *value = g_ascii_strtod(text, &end);
    return (g_ascii_isdigit(*text) || *text == '.') && end > text && strcmp(end, suffix) == 0;
}

/* What the limit should have looked like, or null if it is fine. */
static const char *parse_limit(const char *text, struct budget *budget)
{
    if (g_str_has_suffix(text, "%")) {
        budget->is_percent = true;
        bool is_parsed = parse_real(text, "%", &budget->limit);
        budget->limit /= 100;
        bool has_unit =
            g_str_has_suffix(budget->figure, "_ns") || g_str_has_suffix(budget->figure, "_bytes");
        return is_parsed && (budget->is_change || !has_unit) ? nullptr : "a change, such as +5%";
    }
    uint64_t amount = 0;
    const char *expected = nullptr;
    if (g_str_has_suffix(budget->figure, "_ns"))
        expected = strcmp(text, "0") == 0 || parse_duration(text, &amount) ? nullptr
                                                                           : "a time, such as 10ms";
    else if (g_str_has_suffix(budget->figure, "_bytes"))
        expected = parse_bytes(text, &amount) ? nullptr : "a size, such as 512MiB";
    else
        return parse_real(text, "", &budget->limit)
                   ? nullptr
                   : "a plain number, unless the name ends in _ns or _bytes";
    budget->limit = (double)amount;
    return expected;
}

char *budget_parse(const char *text, struct budget *budget)
{
    *budget = (struct budget){.text = text};
    /* A span's name may have these signs in it, so the comparison is the last of them. */
    const char *sign = MAX(strrchr(text, '>'), strrchr(text, '<'));
    if (!sign || sign == text)
        return g_strdup("it needs a figure, one of > >= < <=, and a limit, all in quotes");
    budget->figure = g_strstrip(g_strndup(text, (size_t)(sign - text)));
    budget->fails_above = *sign == '>';
    budget->fails_below = *sign == '<';
    budget->fails_at = sign[1] == '=';

    g_autofree char *limit = g_strstrip(g_strdup(sign + 1 + budget->fails_at));
    budget->is_change = *limit == '+' || *limit == '-';
    const char *expected = parse_limit(limit + budget->is_change, budget);
    if (*limit == '-')
        budget->limit = -budget->limit;
    return expected ? g_strdup_printf("the limit on %s should be %s", budget->figure, expected)
                    : nullptr;
}

void budget_clear(struct budget *budget)
{
    g_free(budget->figure);
}

enum verdict budget_check(const struct budget *budget, const struct report *old,
                          const struct report *report, struct cell *before, struct cell *now)
{
    *before = (struct cell){.is_missing = true};
    if (!report_find(report, budget->figure, now) || cell_is_text(*now))
        return BUDGET_UNKNOWN_FIGURE;
    if (budget->is_change)
        *before = report_cell(old, budget->figure);
    if (now->is_missing || (budget->is_change && before->is_missing))
        return BUDGET_UNRECORDED;

    double limit = budget->limit;
    if (budget->is_change)
        limit = cell_number(*before) + (budget->is_percent ? limit * cell_number(*before) : limit);
    double value = cell_number(*now);
    bool fails = (budget->fails_above && value > limit) || (budget->fails_below && value < limit) ||
                 (budget->fails_at && value == limit);
    return fails ? BUDGET_BROKEN : BUDGET_KEPT;
}
