/* Some of a result's notes, on a card. Warnings come first, and carry a sign. It hides itself while
 * it has none to show. */

#pragma once

#include <adwaita.h>

#include "jobs/tailor-result.h"

#define TAILOR_TYPE_NOTE_LIST (tailor_note_list_get_type ())
G_DECLARE_FINAL_TYPE (TailorNoteList, tailor_note_list, TAILOR, NOTE_LIST, GtkBox)

typedef enum
{
  /* Warnings that a setting of the result can answer. They come with its controls. */
  TAILOR_NOTES_QUESTIONS = 1 << 0,
  TAILOR_NOTES_WARNINGS = 1 << 1, /* The other warnings. */
  TAILOR_NOTES_PLAIN = 1 << 2,
} TailorNoteKinds;

/* @title (nullable) heads the card. */
void tailor_note_list_set_title (TailorNoteList *self, const char *title);
/* Shows the notes of @result (nullable) that are of @kinds. */
void
tailor_note_list_show (TailorNoteList *self, const TailorResult *result, TailorNoteKinds kinds);
