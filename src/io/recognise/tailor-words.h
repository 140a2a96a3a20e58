/* What cells and column names say, taken one by one. */

#pragma once

#include <glib.h>

typedef enum
{
  TAILOR_CELL_MISSING, /* Empty, NA and the like. */
  TAILOR_CELL_NUMBER,
  TAILOR_CELL_TRUTH,  /* TRUE, wrong and the like. */
  TAILOR_CELL_LETTER, /* Any other single character. */
  TAILOR_CELL_WORD,
  TAILOR_N_CELL_KINDS,
} TailorCellKind;

typedef struct
{
  TailorCellKind kind;
  double number; /* 1 or 0 for a truth; NAN for text. */
} TailorCellValue;

TailorCellValue tailor_cell_classify (const char *text);
/* The full marks that a cell such as "1.00 / 2" states, or NAN. */
double tailor_cell_parse_maximum (const char *text);
/* Whether two texts spell one value: 1 and 1.0, or a and A. */
gboolean tailor_cell_equal (const char *a, const char *b);
/* Whether @number is one that stands for a missing answer by custom: 9, 99, -9, -999 and so on. */
gboolean tailor_number_is_missing_code (double number);

static inline gboolean
tailor_cell_is_binary (TailorCellValue cell)
{
  return cell.number == 0 || cell.number == 1;
}

/* Each @list is lower-case words with a space between them. */

/* Whether @name is in @list, once case, spaces and punctuation are set aside. */
gboolean tailor_name_is (const char *name, const char *list);
/* Whether a word of @name is in @list. "examineeID2" has the words examinee and id. */
gboolean tailor_name_has (const char *name, const char *list);
/* Returns: (transfer full): what the names of a numbered series share: "q#" for Q1 and Q12b. */
char *tailor_name_dup_stem (const char *name);
/* How surely @name is that of the persons' ids, from 0 for not at all to 3. */
guint tailor_name_rank_as_id (const char *name);
/* Whether @name is that of a column of item names, or of a row or column of keys. */
gboolean tailor_name_is_item (const char *name);
gboolean tailor_name_is_key (const char *name);
/* Whether @name is that of no item even if it holds 0 and 1, as "female" is; of no item unless it
 * does, as "school" is; of a total or the like; or of the versions of a test. */
gboolean tailor_name_is_covariate (const char *name);
gboolean tailor_name_is_background (const char *name);
gboolean tailor_name_is_total (const char *name);
gboolean tailor_name_is_version (const char *name);
/* Whether @name is that of a sampling or replicate weight, which is a covariate too. */
gboolean tailor_name_is_weight (const char *name);
/* The number of points that a column's name says its item is worth, or NAN. */
double tailor_name_parse_maximum (const char *name);

/* What a column holds about a question. */
typedef enum
{
  TAILOR_PART_OTHER,
  TAILOR_PART_QUESTION, /* Its text. */
  TAILOR_PART_ANSWER,
  TAILOR_PART_SCORE,
  TAILOR_PART_KEY,
  TAILOR_PART_MAXIMUM,
  TAILOR_PART_DETAIL, /* A time, feedback and the like. */
} TailorColumnPart;

/* What the words of @name say, as "Auto Score" and "Right answer" do. */
TailorColumnPart tailor_name_get_part (const char *name);
