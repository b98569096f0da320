#include "viewer/page.h"

static const uint8_t SCRIPT[] = {
#embed "main.js"
};

static const uint8_t STYLE[] = {
#embed "main.css"
};

static char *hash_of(const uint8_t *bytes, size_t size)
{
    uint8_t digest[32];
    gsize digest_size = sizeof digest;
    g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA256);
    g_checksum_update(checksum, bytes, (gssize)size);
    g_checksum_get_digest(checksum, digest, &digest_size);
    return g_base64_encode(digest, digest_size);
}

static char *policy_with(const char *more)
{
    g_autofree char *script = hash_of(SCRIPT, sizeof SCRIPT);
    g_autofree char *style = hash_of(STYLE, sizeof STYLE);
    return g_strdup_printf("default-src 'none'; script-src 'sha256-%s'; style-src 'sha256-%s'; "
                           "img-src data:; base-uri 'none'; form-action 'none'%s",
                           script, style, more);
}

static void *make_served_policy(void *)
{
    return policy_with("; connect-src 'self'; frame-ancestors 'none'");
}

const char *served_page_policy(void)
{
    static GOnce once = G_ONCE_INIT;
    return g_once(&once, make_served_policy, nullptr);
}

static void put_page(struct output *out, const char *policy, struct evl_bytes data)
{
    put_string(out, "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n");
    if (policy)
        put_format(out, "<meta http-equiv=\"Content-Security-Policy\" content=\"%s\">\n", policy);
    put_string(out, "<meta name=\"viewport\" content=\"width=device-width\">\n"
                    "<title>evlog</title>\n<link rel=\"icon\" href=\"data:,\">\n<style>");
    put_bytes(out, (struct evl_bytes){STYLE, sizeof STYLE});
    put_string(out, "</style>\n<body><noscript>This page needs JavaScript.</noscript>\n");
    if (data.data) {
        put_string(out, "<script type=\"application/json\" id=\"report\">");
        put_bytes(out, data);
        put_string(out, "</script>\n");
    }
    put_string(out, "<script type=\"module\">");
    put_bytes(out, (struct evl_bytes){SCRIPT, sizeof SCRIPT});
    put_string(out, "</script>\n");
}

void put_served_page(struct output *out)
{
    put_page(out, nullptr, (struct evl_bytes){});
}

void put_offline_page(struct output *out, struct evl_bytes data)
{
    g_autofree char *policy = policy_with("");
    put_page(out, policy, data);
}
