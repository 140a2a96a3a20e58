/* Reading and checking the tables of a sitting's file. */

#pragma once

#include <sqlite3.h>

#include "io/sitting/tailor-sitting-record.h"

/* Reads @database inside a transaction. Returns NULL if it is damaged, or if SQLite failed: then
 * *@status (out) is not SQLITE_OK. */
TailorSittingRecord *tailor_sitting_tables_read (sqlite3 *database, int *status);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (sqlite3_stmt, sqlite3_finalize)
