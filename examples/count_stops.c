/* Counts how often threads blocked on an MVar, and prints each marker: count_stops FILE */
#include <evlog/evlog.h>
#include <inttypes.h>
#include <stdio.h>

int main(int argc, char **argv)
{
    if (argc != 2) {
        fputs("usage: count_stops FILE\n", stderr);
        return 2;
    }
    struct evl_reader_options options = {.size = sizeof options, .time_order = true};
    evl_reader *reader = evl_reader_open_file(argv[1], &options);
    if (!reader)
        return 1;

    uint64_t blocked = 0;
    struct evl_event event;
    enum evl_status status;
    while ((status = evl_reader_next(reader, &event)) == EVL_OK) {
        if (event.id == EVL_STOP_THREAD)
            blocked += evl_decode_stop_thread(&event).status == EVL_STOP_MVAR;
        if (event.id == EVL_USER_MARKER) {
            struct evl_bytes text = evl_decode_user_marker(&event).text;
            printf("%" PRIu64 ": %.*s\n", event.time_ns, (int)text.size, (const char *)text.data);
        }
    }

    if (status == EVL_END)
        printf("%" PRIu64 " stops on an MVar%s\n", blocked,
               evl_reader_health(reader)->complete ? "" : ", in a log that is not complete");
    else
        fprintf(stderr, "%s: %s\n", argv[1], evl_reader_error(reader));
    evl_reader_close(reader);
    return status == EVL_END ? 0 : 1;
}
