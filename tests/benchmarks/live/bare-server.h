#pragma once

#include <glib.h>

/* Serves on loopback until it is killed, with its database at @path. It prints its address as
 * `serve --json` does. */
G_GNUC_NORETURN void bare_server_run (const char *path);
