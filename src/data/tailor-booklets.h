/* The design of a test as its answers show it: who was offered which items, and which persons and
 * items are linked.
 *
 * A booklet is a set of items that many persons were offered. A person may have left out some of
 * its items. Where nearly everyone has other items, as in an adaptive test or a platform's log, the
 * design is scattered and has no booklets. */

#pragma once

#include "data/tailor-answers.h"

/* The booklet or linked set of a person or item without any answer. */
#define TAILOR_UNPLACED G_MAXUINT32

typedef enum
{
  TAILOR_DESIGN_COMPLETE,  /* Everyone was offered the same items: one booklet. */
  TAILOR_DESIGN_BOOKLETS,  /* Two or more. */
  TAILOR_DESIGN_SCATTERED, /* None. */
} TailorDesignKind;

typedef struct
{
  gsize n_persons;
  gsize n_items;
} TailorGroupSize;

/* Immutable. It owns every member. Booklets and sets are numbered in the order of their first
 * persons in the answers. */
typedef struct
{
  TailorDesignKind kind;
  gsize stride; /* Words in a row of bits, as in the answers. */

  gsize n_booklets;
  TailorGroupSize *booklet_sizes;
  guint64 *booklet_items;     /* A row of bits for each booklet. */
  guint32 *booklet_of_person; /* All TAILOR_UNPLACED in a scattered design. */

  /* Persons and items are in one linked set if a chain of answers joins them. Nothing in the
   * answers compares one set with another. */
  gsize n_linked_sets;
  TailorGroupSize *set_sizes;
  guint32 *set_of_person;
  guint32 *set_of_item;
} TailorBooklets;

/* The time is about linear in the words of @answers. */
TailorBooklets *tailor_booklets_find (const TailorAnswers *answers);
void tailor_booklets_free (TailorBooklets *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TailorBooklets, tailor_booklets_free)
