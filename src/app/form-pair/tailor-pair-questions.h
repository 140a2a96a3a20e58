/* The questions that two files leave open: who took the tests, and whether the same label means the
 * same item. It shows the one that is due, and gives the answer to the pair. */

#pragma once

#include <adwaita.h>

#include "app/model/tailor-test-pair.h"

#define TAILOR_TYPE_PAIR_QUESTIONS (tailor_pair_questions_get_type ())
G_DECLARE_FINAL_TYPE (TailorPairQuestions, tailor_pair_questions, TAILOR, PAIR_QUESTIONS, AdwBin)

/* Keeps a reference to @pair. */
GtkWidget *tailor_pair_questions_new (TailorAnalysis *pair);
