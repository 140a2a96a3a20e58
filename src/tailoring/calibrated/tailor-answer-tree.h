/* The first answers of a fold's test on one ability, worked out once for all its persons. Those who
 * have answered alike so far stand at one node, which has their posterior and their next item. A
 * person leaves the tree at its leaves, or when they are given another item. */

#pragma once

#include "tailoring/calibrated/tailor-fold-tables.h"

/* Nodes are numbered so that a wrong answer at n leads to 2n, and a right one to 2n + 1. */
#define TAILOR_OFF_TREE 0
#define TAILOR_ROOT 1

typedef struct
{
  TailorStanding standing; /* On the grid's scale. */
  float mass;              /* As in TailorUpdate. */
  gint32 item;             /* The next, or -1 at a leaf. */
} TailorAnswerNode;

/* It owns its arrays. All zeros are a valid start. */
typedef struct
{
  TailorAnswerNode *nodes;
  float *posteriors; /* A row on the grid for each node. */
  gsize room;
} TailorAnswerTree;

/* Returns the next item of a person in @fold who has given @n_answers, or -1. The @open items are
 * the others that have parameters, and @mean is that of the person's posterior. */
typedef gssize TailorNextItemFunc (gpointer user_data,
                                   gsize fold,
                                   gsize n_answers,
                                   const TailorOpenItems *open,
                                   float mean);

/* Grows the tree of @fold in @tables anew, as deep as pays for @n_persons and at most @max_depth.
 * With a depth of 0 it has the prior alone, and @next_item is (nullable). */
void tailor_answer_tree_grow (TailorAnswerTree *self,
                              const TailorFoldTables *tables,
                              gsize fold,
                              gsize n_persons,
                              gsize max_depth,
                              TailorNextItemFunc *next_item,
                              gpointer user_data);
void tailor_answer_tree_clear (TailorAnswerTree *self);

static inline float *
tailor_answer_tree_get_posterior (const TailorAnswerTree *self, gsize node)
{
  return self->posteriors + node * TAILOR_QUADRATURE_ROW;
}
