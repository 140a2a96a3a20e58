/* What the parts of a supermatrix are called, and how it is summed up. Text is translated. */

#pragma once

#include "supermatrix/tailor-supermatrix.h"

/* One plain word, such as "Wins". */
const char *tailor_stage_get_name (TailorStage stage);
/* The paper's, such as "A²". On route `items` the implications are not A²A, and are called S·N. */
const char *tailor_stage_get_symbol (TailorStage stage, TailorRoute route);
/* What the stage shown is, in a sentence or two. */
const char *tailor_matrix_describe_stage (const TailorSupermatrix *matrix);
const char *tailor_matrix_get_block_symbol (const TailorSupermatrix *matrix, TailorBlock block);
const char *tailor_matrix_get_block_name (const TailorSupermatrix *matrix, TailorBlock block);
const char *tailor_matrix_get_mark_name (const TailorSupermatrix *matrix, TailorMark mark);

/* All (transfer full). */

char *tailor_matrix_format_score (const TailorSupermatrix *matrix, TailorElement element);
/* The stage and the round. */
char *tailor_matrix_make_title (const TailorSupermatrix *matrix);
/* How many pairs are observed, implied and open. */
char *tailor_matrix_make_sentence (const TailorSupermatrix *matrix);
