#pragma once

#include "io/recognise/tailor-coding.h"

/* The most different codes that are shown or named. */
#define MAX_PREVIEW_CODES 60

/* One code of one item. An item's values lie together. */
typedef struct
{
  TailorCoding *item;
  const char *text;
  TailorCellValue cell;
  guint8 code;
  guint32 count;
  TailorMeaning meaning;
} Value;

typedef struct
{
  const TailorFrame *frame;
  TailorReading *reading;
  Value *values;
  Value *end;
} Decision;

static inline gboolean
is_open (const Value *value)
{
  return value->meaning == TAILOR_MEANING_UNKNOWN;
}

static inline void
add_text_once (GPtrArray *texts, const char *text)
{
  if (texts->len <= MAX_PREVIEW_CODES
      && !g_ptr_array_find_with_equal_func (texts, text, (GEqualFunc) tailor_cell_equal, NULL))
    g_ptr_array_add (texts, (char *) text);
}

/* Fills the preview's codes. */
void tailor_coding_show_codes (const Decision *self);
/* Both fail: because the open values as a whole are not 0 and 1, or because of one of them. */
gboolean tailor_coding_ask_about_coding (const Decision *self, GError **error);
gboolean tailor_coding_ask_about_value (const Decision *self, const Value *value, GError **error);
