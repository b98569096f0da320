#include "analysis/diagnosis/rule.h"

bool was_run_with(const struct case_file *file, const char *flag)
{
    bool in_rts_flags = false;
    struct evl_bytes argument;
    for (struct evl_bytes rest = file->process->arguments; evl_next_string(&rest, &argument);) {
        if (in_rts_flags && bytes_start_with(argument, bytes_of(flag)))
            return true;
        in_rts_flags = bytes_equal(argument, bytes_of("+RTS")) ||
                       (in_rts_flags && !bytes_equal(argument, bytes_of("-RTS")));
    }
    return false;
}

void culprit_offer(struct culprit *culprit, const struct thread *thread, uint64_t amount)
{
    if (amount <= culprit->amount)
        return;
    g_free(culprit->name);
    *culprit = (struct culprit){amount, thread_name(thread->id, thread->label)};
}

const char *culprit_name(const struct culprit *culprit, const struct case_file *file)
{
    return culprit->name ? report_format(file->report, "%s", culprit->name) : nullptr;
}
