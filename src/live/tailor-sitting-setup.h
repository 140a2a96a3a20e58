/* From the teacher's questions and settings to the record of a sitting. */

#pragma once

#include "core/tailor-note.h"
#include "io/sitting/tailor-sitting-record.h"

extern const TailorSettingGroup tailor_sitting_settings;

/* Each takes the @settings of tailor_sitting_declare_settings(), and adds what it assumes to
 * @notes. */

/* The record of a new sitting. It takes in the files that @settings name, and is sure to run. */
TailorSittingRecord *tailor_sitting_setup_new (const TailorQuestions *questions,
                                               const TailorSettings *settings,
                                               GPtrArray *notes,
                                               GError **error);
/* Readies a stored @record for being continued. Fails if it has ended, or if @questions (nullable)
 * or a method's setting that is given are not its own. Settings of the sitting that are given
 * replace its own. */
gboolean tailor_sitting_setup_continue (TailorSittingRecord *record,
                                        const TailorQuestions *questions,
                                        const TailorSettings *settings,
                                        GPtrArray *notes,
                                        GError **error);
