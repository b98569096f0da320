/* The man pages, made from the same descriptions as --help. */
#pragma once

/* Write evlog.1, and evlog-COMMAND.1 for each command, into a folder that exists. */
void write_man_pages(const char *folder);
