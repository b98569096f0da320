/*
 * The caps, the capsets and the process as they stand, which every new log must open with and a
 * shutdown must undo. The caller keeps these calls apart. Each change posts its events.
 */
#pragma once

#include <evlog/writer.h>

enum evl_status evl_registry_add_cap(uint16_t cap);
enum evl_status evl_registry_set_enabled(uint16_t cap, bool is_enabled);
enum evl_status evl_registry_create_capset(uint32_t id, enum evl_capset_type type);
enum evl_status evl_registry_delete_capset(uint32_t id);
enum evl_status evl_registry_set_member(uint32_t id, uint16_t cap, bool is_member);
enum evl_status evl_registry_announce(const struct evl_process *process);

/* Post all that stands, at the start of a log. */
void evl_registry_repeat(void);

/* Remove and delete everything. */
void evl_registry_clear(void);
