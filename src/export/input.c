#include "export/input.h"

void input_warn(const struct input *input, const char *caveat)
{
    if (g_hash_table_add(input->warnings, g_strdup(caveat)))
        print_warning("%s: %s", input->log->name, caveat);
}

void input_warn_of_notes(const struct input *input, const struct report *report)
{
    for (guint i = 0; i < report->notes->len; i++)
        input_warn(input, report->notes->pdata[i]);
}
