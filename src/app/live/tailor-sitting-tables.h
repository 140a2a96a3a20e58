/* A sitting's examinees or its questions, with what the teacher can do about the one selected. */

#pragma once

#include <adwaita.h>

#include "app/model/tailor-sitting-model.h"

#define TAILOR_TYPE_SITTING_TABLES (tailor_sitting_tables_get_type ())
G_DECLARE_FINAL_TYPE (TailorSittingTables, tailor_sitting_tables, TAILOR, SITTING_TABLES, GtkBox)

/* Shows the status of @model, which must have one, and keeps a reference to @model. */
void tailor_sitting_tables_show (TailorSittingTables *self,
                                 TailorSittingModel *model,
                                 gboolean of_questions);
