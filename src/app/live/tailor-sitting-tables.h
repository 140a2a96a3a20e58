/* A sitting's examinees or its questions, with what the teacher can do about the one selected. */

#pragma once

#include <adwaita.h>

#include "app/model/tailor-proctor.h"

#define TAILOR_TYPE_SITTING_TABLES (tailor_sitting_tables_get_type ())
G_DECLARE_FINAL_TYPE (TailorSittingTables, tailor_sitting_tables, TAILOR, SITTING_TABLES, GtkBox)

/* Shows the status of @proctor, which must have one, and keeps a reference to @proctor. */
void tailor_sitting_tables_show (TailorSittingTables *self,
                                 TailorProctor *proctor,
                                 gboolean of_questions);
