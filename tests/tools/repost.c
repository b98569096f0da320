/*
 * Posts the events of a log again, through the writer.
 *
 * usage: repost LOG OUT     With - as the OUT it prints the lines of +RTS -v.
 */
#include <evlog/writer.h>

int main(int argc, char **argv)
{
    if (argc != 3)
        return 2;
    struct evl_reader_options sorted = {.size = sizeof sorted, .time_order = true};
    evl_reader *reader = evl_reader_open_file(argv[1], &sorted);
    struct evl_trace_options options = {.size = sizeof options, .classes = "a"};
    enum evl_status started = strcmp(argv[2], "-") == 0 ? evl_trace_start_stderr(&options)
                                                        : evl_trace_start_file(argv[2], &options);
    struct evl_event event;
    while (started == EVL_OK && evl_reader_next(reader, &event) == EVL_OK) {
        struct evl_value values[EVL_MAX_FIELDS];
        evl_event_values(&event, values);
        if (event.id == EVL_CAP_CREATE)
            evl_cap_add((uint16_t)values[0].number);
        else
            evl_post_values(event.cap, event.id, values);
    }
    evl_reader_close(reader);
    return started == EVL_OK && evl_trace_stop() == EVL_OK ? 0 : 1;
}
