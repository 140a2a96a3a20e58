/* A table of results. Its columns are declared once; the window, the command line, project files
 * and every export follow from that. Fill it while you hold the only reference. */

#pragma once

#include "core/tailor-labels.h"
#include "core/tailor-settings.h"

typedef enum
{
  TAILOR_COLUMN_TEXT,
  TAILOR_COLUMN_NUMBER,  /* NAN is a value that cannot be given: null in JSON, empty in CSV. */
  TAILOR_COLUMN_PERCENT, /* A share from 0 to 1, shown to people as a percentage. */
  TAILOR_COLUMN_FLAG,    /* 1 or 0, shown to people as yes or no. */
} TailorColumnKind;

typedef struct
{
  const char *key;   /* In CSV and JSON. In JSON "a.b" is member b of an object a. */
  const char *title; /* Marked with N_(). */
  TailorColumnKind kind;
  guint digits;         /* Decimals shown to people; files get full precision. */
  const char *help;     /* (nullable): marked with N_(). */
  const char *list_key; /* (nullable): see TAILOR_JSON_LISTS. */
  /* (nullable): what people read in place of the keys that CSV and JSON hold. The empty name stands
   * for NAN. Ends with a NULL name. */
  const TailorChoice *wording;
} TailorColumn;

/* How a table appears in the command line's JSON. */
typedef enum
{
  TAILOR_JSON_OBJECTS, /* Under its name, an object for each row. */
  TAILOR_JSON_ARRAYS,  /* Under its name, an array for each row. */
  TAILOR_JSON_LISTS,   /* Each column that has a list_key, as one list under that key. */
  TAILOR_JSON_NONE,
} TailorJsonLayout;

/* How a rounded number is written. */
typedef enum
{
  TAILOR_NOTATION_LOCAL, /* With the decimal mark and the grouping of the user's locale. */
  TAILOR_NOTATION_PLAIN, /* With a decimal point and no grouping, for Markdown and LaTeX. */
} TailorNotation;

typedef struct _TailorTable TailorTable;

/* @title is translated already. @columns (nullable) ends with a NULL key. Strings are copied. */
TailorTable *tailor_table_new (const char *name,
                               const char *title,
                               TailorJsonLayout layout,
                               const TailorColumn *columns);
TailorTable *tailor_table_ref (const TailorTable *self);
void tailor_table_unref (TailorTable *self);

/* Translates the column's title, help and wording. Returns its index. */
gsize tailor_table_add_column (TailorTable *self, const TailorColumn *column);
/* Adds @n rows of NAN and empty text, and returns the index of the first. */
gsize tailor_table_add_rows (TailorTable *self, gsize n);
void tailor_table_set_number (TailorTable *self, gsize row, gsize column, double value);
void tailor_table_set_text (TailorTable *self, gsize row, gsize column, const char *text);
/* Fills a whole column. @labels is shared, not copied. */
void tailor_table_set_numbers (TailorTable *self, gsize column, const double *values);
void tailor_table_set_labels (TailorTable *self, gsize column, TailorLabels *labels);
/* Adds a column, and fills it. */
void tailor_table_add_numbers (TailorTable *self, const TailorColumn *column, const double *values);

const char *tailor_table_get_name (const TailorTable *self);
const char *tailor_table_get_title (const TailorTable *self);
TailorJsonLayout tailor_table_get_layout (const TailorTable *self);
gsize tailor_table_get_n_rows (const TailorTable *self);
gsize tailor_table_get_n_columns (const TailorTable *self);
/* Returns: (transfer none): with its text translated. */
const TailorColumn *tailor_table_get_column (const TailorTable *self, gsize column);
/* Returns -1 where no column has @key. */
gssize tailor_table_find_column (const TailorTable *self, const char *key);
double tailor_table_get_number (const TailorTable *self, gsize row, gsize column);
/* Returns: (transfer none): a number column's values, one for each row. */
const double *tailor_table_get_numbers (const TailorTable *self, gsize column);
const char *tailor_table_get_text (const TailorTable *self, gsize row, gsize column);

/* Returns: (transfer full): a cell as people read it: in its column's wording, or else rounded, in
 * their locale, and "–" for NAN. */
char *tailor_table_format (const TailorTable *self, gsize row, gsize column);
char *
tailor_table_format_in (const TailorTable *self, gsize row, gsize column, TailorNotation notation);
/* Returns: (transfer full): @value as a cell of that @kind would read. */
char *tailor_format_number (double value, TailorColumnKind kind, guint digits);

GVariant *tailor_table_to_variant (const TailorTable *self);
TailorTable *tailor_table_new_from_variant (GVariant *variant, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TailorTable, tailor_table_unref)
