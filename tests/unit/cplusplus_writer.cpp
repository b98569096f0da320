// Writes a log from C++, through the shared library, and looks for its message in the bytes.
#include <evlog/writer.h>

#include <string>

static std::string written;

static bool keep(void *data, size_t size)
{
    written.append(static_cast<const char *>(data), size);
    return true;
}

int main()
{
    const evl_sink sink{nullptr, keep, nullptr, nullptr};
    evl_trace_start_sink(&sink, nullptr);
    evl_cap_add(0);
    EVL_POST(user_msg, 0, evl_text("from C++"));
    EVL_POST(conc_mark_begin);
    return evl_trace_shutdown() == EVL_OK && written.contains("from C++") ? 0 : 1;
}
