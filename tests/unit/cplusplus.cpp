// Reads plain.eventlog from C++, and checks that both ways to a field agree.
#include <evlog/evlog.h>

int main(int, char **argv)
{
    evl_reader *reader = evl_reader_open_file(argv[1], nullptr);
    evl_event event;
    int events = 0;
    int agreeing = 0;
    int runs = 0;
    for (; evl_reader_next(reader, &event) == EVL_OK; events++) {
        if (event.id != EVL_RUN_THREAD)
            continue;
        evl_value thread;
        runs++;
        if (evl_event_field(&event, "thread", &thread) &&
            thread.number == evl_decode_run_thread(&event).thread)
            agreeing++;
    }
    evl_reader_close(reader);
    return events == 2575 && runs > 0 && agreeing == runs ? 0 : 1;
}
