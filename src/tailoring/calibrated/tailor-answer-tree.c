#include "tailoring/calibrated/tailor-answer-tree.h"

/* A deeper tree would no longer fit the processor's cache. */
#define DEEPEST 12

static void
plant (TailorAnswerTree *self, gsize n_nodes)
{
  float *prior;

  if (n_nodes > self->room)
    {
      tailor_answer_tree_clear (self);
      self->nodes = g_new (TailorAnswerNode, n_nodes);
      self->posteriors = g_aligned_alloc (n_nodes, TAILOR_QUADRATURE_ROW * sizeof (float), 64);
      self->room = n_nodes;
    }
  for (gsize n = 0; n < n_nodes; n++)
    self->nodes[n] = (TailorAnswerNode){ .item = -1 };

  prior = tailor_answer_tree_get_posterior (self, TAILOR_ROOT);
  for (int q = 0; q < TAILOR_QUADRATURE_ROW; q++)
    {
      const float z = tailor_quadrature_point (q);

      prior[q] = q < TAILOR_QUADRATURE_POINTS ? expf (-z * z / 2) : 0;
      self->nodes[TAILOR_ROOT].mass += prior[q];
    }
}

/* Gives @node its two children. */
static void
branch (TailorAnswerTree *self, const TailorFold *fold, gsize node)
{
  TailorAnswerNode *children = &self->nodes[2 * node];
  TailorUpdate updates[2];
  TailorStanding standings[2];

  for (guint right = 0; right < 2; right++)
    {
      children[right].mass = self->nodes[node].mass;
      updates[right] = (TailorUpdate){
        tailor_answer_tree_get_posterior (self, node),
        tailor_fold_get_chances (fold, self->nodes[node].item, right),
        tailor_answer_tree_get_posterior (self, 2 * node + right),
        &children[right].mass,
      };
    }
  TAILOR_KERNEL_SELECT (tailor_update_posteriors, tailor_isa_get ()) (updates, 2, standings);
  for (guint right = 0; right < 2; right++)
    children[right].standing = standings[right];
}

/* With at most as many nodes as persons, the whole tree costs no more than one round. */
void
tailor_answer_tree_grow (TailorAnswerTree *self,
                         const TailorFoldTables *tables,
                         gsize fold,
                         gsize n_persons,
                         gsize max_depth,
                         TailorNextItemFunc *next_item,
                         gpointer user_data)
{
  const TailorFold *table = &tables->folds[fold];
  const gboolean can_branch =
      table->n_abilities == 1 && !table->has_thresholds && !tables->errorless;
  const gsize depth =
      can_branch ? MIN (MIN (max_depth, DEEPEST), g_bit_storage (n_persons / 2) - 1) : 0;
  guint64 words[TAILOR_MAX_ITEMS / 64 + 1];

  plant (self, (gsize) 2 << depth);
  for (gsize node = TAILOR_ROOT; node < (gsize) 1 << depth; node++)
    {
      if (node > TAILOR_ROOT && self->nodes[node / 2].item < 0)
        continue;

      memcpy (words, table->usable, tables->stride * sizeof *words);
      for (gsize above = node / 2; above >= TAILOR_ROOT; above /= 2)
        tailor_bits_clear (words, self->nodes[above].item);
      self->nodes[node].item = next_item (user_data, fold, g_bit_storage (node) - 1,
                                          &(TailorOpenItems){ words, NULL, tables->stride },
                                          self->nodes[node].standing.score);
      if (self->nodes[node].item >= 0)
        branch (self, table, node);
    }
}

void
tailor_answer_tree_clear (TailorAnswerTree *self)
{
  g_free (self->nodes);
  g_aligned_free (self->posteriors);
}
