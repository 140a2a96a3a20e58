/* How a file was understood, or how far: what the import dialog shows. All text is UTF-8. */

#pragma once

#include "core/tailor-settings.h"

#define TAILOR_PREVIEW_ROWS 6

typedef enum
{
  TAILOR_LAYOUT_AUTO,
  TAILOR_LAYOUT_WIDE,
  TAILOR_LAYOUT_LONG,
  TAILOR_LAYOUT_ITEMS_IN_ROWS,
  TAILOR_LAYOUT_SCORES,
  TAILOR_LAYOUT_BANK,
} TailorLayout;

typedef enum
{
  TAILOR_ROLE_LEFT_OUT,
  TAILOR_ROLE_ID,        /* In a score table the scores; in a bank the items' names. */
  TAILOR_ROLE_ITEM,      /* In a long file, the column that names the items. */
  TAILOR_ROLE_VALUE,     /* A long file's answers, a score table's counts, a bank's parameters. */
  TAILOR_ROLE_VARIABLE,  /* No part of the answers, but kept with the persons. */
  TAILOR_ROLE_ATTRIBUTE, /* The same with the items, in a long file. */
} TailorRole;

typedef enum
{
  TAILOR_MEANING_UNKNOWN,
  TAILOR_MEANING_RIGHT,
  TAILOR_MEANING_WRONG,
  TAILOR_MEANING_MISSING,
  TAILOR_MEANING_POINTS,  /* Of an item that keeps several. */
  TAILOR_MEANING_BY_ITEM, /* It depends on the item's key or maximum. */
} TailorMeaning;

typedef struct
{
  char *name;
  TailorRole role;
  char *cells[TAILOR_PREVIEW_ROWS]; /* NULL past the last row. */
} TailorPreviewColumn;

typedef struct
{
  char *text; /* "" for an empty cell. */
  gsize count;
  TailorMeaning meaning;
} TailorPreviewCode;

typedef struct
{
  GStrv sheets;         /* (nullable): a workbook's. */
  gsize sheet;          /* The one shown. */
  TailorLayout layout;  /* TAILOR_LAYOUT_AUTO if reading ended before it was known. */
  GArray *columns;      /* Of TailorPreviewColumn. */
  GArray *codes;        /* Of TailorPreviewCode: the items' values, the commonest first. */
  char *problem;        /* (nullable): why it could not be read, without the name of the file. */
  const char *question; /* (nullable): the setting that settles what was ambiguous. */
  gboolean doubtful;    /* It was read, but on a judgement that the user should see. */
} TailorPreview;

TailorPreview *tailor_preview_new (void);
void tailor_preview_free (TailorPreview *self);

/* The user's corrections. Each changes the import @settings so that the column or code at @index
 * gets this role or meaning, and the others keep theirs. */
void tailor_preview_choose_role (TailorPreview *self,
                                 gsize index,
                                 TailorRole role,
                                 TailorSettings *settings);
void tailor_preview_choose_meaning (TailorPreview *self,
                                    gsize index,
                                    TailorMeaning meaning,
                                    TailorSettings *settings);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TailorPreview, tailor_preview_free)
