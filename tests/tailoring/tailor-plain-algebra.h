/* TAILOR's pass as plain matrix algebra, against which the kernels are checked. */

#pragma once

#include "tailoring/tailor/tailor-pass.h"

/* Matrices by rows. */
typedef struct
{
  int *item_counts;
  int *person_counts;
  int *wins;
  int *losses;
  int *person_scores;
  int *item_scores;
  TailorAnswers *relations;
} TailorPlainPass;

TailorPlainPass *tailor_plain_pass_new (const TailorAnswers *answers, TailorPassRule rule);
void tailor_plain_pass_free (TailorPlainPass *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TailorPlainPass, tailor_plain_pass_free)
