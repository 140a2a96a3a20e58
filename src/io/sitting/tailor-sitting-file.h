/* The SQLite file of a live test. One thread uses an open file at a time. Any number of programs
 * may read it and apply the teacher's controls, while one serves it. */

#pragma once

#include "io/sitting/tailor-sitting-record.h"

typedef struct _TailorSittingFile TailorSittingFile;

/* Whether the file at @path (nullable) is a sitting, of whatever version. */
gboolean tailor_sitting_file_matches (const char *path);
/* Opens, reads and closes. @is_served is (out) (optional). */
TailorSittingRecord *
tailor_sitting_file_load (const char *path, gboolean *is_served, GError **error);

TailorSittingFile *tailor_sitting_file_open (const char *path, GError **error);
/* Opens the file for its one server, and makes an empty one where there is none. Fails while
 * another server has it. */
TailorSittingFile *tailor_sitting_file_claim (const char *path, GError **error);
/* Takes back whatever is not committed. */
void tailor_sitting_file_close (TailorSittingFile *self);

/* Everything below happens inside a transaction, which keeps other writers out. After a failure the
 * further steps do nothing, and committing reports it and takes all of them back. Once committing
 * succeeds, they are on the disk. */
void tailor_sitting_file_begin (TailorSittingFile *self);
gboolean tailor_sitting_file_commit (TailorSittingFile *self, GError **error);
void tailor_sitting_file_roll_back (TailorSittingFile *self);

/* Whether it holds nothing yet. */
gboolean tailor_sitting_file_is_blank (TailorSittingFile *self);
/* Whether another has written to it since it was last read through @self. */
gboolean tailor_sitting_file_has_changed (TailorSittingFile *self);
TailorSittingRecord *tailor_sitting_file_read (TailorSittingFile *self, GError **error);

/* Fills a blank file with a @record that nobody has joined. */
void tailor_sitting_file_create (TailorSittingFile *self, const TailorSittingRecord *record);
/* Each stores a part of @record. Its state is the members from time_limit to clock. */
void tailor_sitting_file_put_state (TailorSittingFile *self, const TailorSittingRecord *record);
void tailor_sitting_file_put_roster (TailorSittingFile *self, const TailorSittingRecord *record);
void tailor_sitting_file_put_item (TailorSittingFile *self,
                                   const TailorSittingRecord *record,
                                   gsize item);
void tailor_sitting_file_put_person (TailorSittingFile *self,
                                     const TailorSittingRecord *record,
                                     gsize person);
void tailor_sitting_file_add_answer (TailorSittingFile *self, const TailorSittingAnswer *answer);
/* Makes free room in the file for some thousands of answers, and so tests the disk. */
void tailor_sitting_file_make_room (TailorSittingFile *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TailorSittingFile, tailor_sitting_file_close)
