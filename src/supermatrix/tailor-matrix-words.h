/* What the parts of a supermatrix are called, and how it is summed up. Text is translated. */

#pragma once

#include "supermatrix/tailor-supermatrix.h"

/* What the stage shown is, in a sentence or two. */
const char *tailor_matrix_describe_stage (const TailorSupermatrix *matrix);
const char *tailor_matrix_get_block_symbol (const TailorSupermatrix *matrix, TailorBlock block);
const char *tailor_matrix_get_block_name (const TailorSupermatrix *matrix, TailorBlock block);
const char *tailor_matrix_get_mark_name (const TailorSupermatrix *matrix, TailorMark mark);

/* All (transfer full). */

/* Such as "A² counts". On route `items` the implications are not A²A, and are called S·N. */
char *tailor_stage_make_label (TailorStage stage, TailorRoute route);
char *tailor_matrix_format_score (const TailorSupermatrix *matrix, TailorElement element);
/* The stage and the round. */
char *tailor_matrix_make_title (const TailorSupermatrix *matrix);
/* How many pairs are observed, implied and open. */
char *tailor_matrix_make_sentence (const TailorSupermatrix *matrix);
