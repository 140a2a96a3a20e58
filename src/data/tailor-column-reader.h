/* Lists the answers to one item at a time. Dense answers take two bits more for each cell, where
 * TailorAnswersByItem would take five bytes. Threads may share a reader. */

#pragma once

#include "data/tailor-answers-by-item.h"

/* It owns every member, and has one of the last two. */
typedef struct
{
  TailorAnswers *answers;
  TailorAnswers *transposed;  /* Of dense answers. */
  TailorAnswersByItem *lists; /* Of compact ones. */
} TailorColumnReader;

/* The answers to an item. It starts as { 0 }, and may be read into again and again. */
typedef struct
{
  gsize n;
  const guint32 *persons; /* Rising. */
  const guint8 *points;

  /*< private >*/
  guint32 *own_persons;
  guint8 *own_points;
} TailorItemColumn;

TailorColumnReader *tailor_column_reader_new (const TailorAnswers *answers);
void tailor_column_reader_free (TailorColumnReader *self);

/* @column holds until it is read into again, and while @self lives. It serves one reader only. */
void
tailor_column_reader_read (const TailorColumnReader *self, gsize item, TailorItemColumn *column);
void tailor_item_column_clear (TailorItemColumn *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TailorColumnReader, tailor_column_reader_free)
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (TailorItemColumn, tailor_item_column_clear)
