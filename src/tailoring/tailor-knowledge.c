#include "tailoring/tailor-knowledge.h"

TailorKnowledge *
tailor_knowledge_new (TailorKnowledgeSource source, gsize n_folds)
{
  TailorKnowledge *self = g_atomic_rc_box_new0 (TailorKnowledge);

  self->source = source;
  self->n_folds = n_folds;
  self->unit = 1;
  self->banks = g_new0 (TailorBank *, n_folds);

  return self;
}

TailorKnowledge *
tailor_knowledge_ref (const TailorKnowledge *self)
{
  return g_atomic_rc_box_acquire ((TailorKnowledge *) self);
}

static void
knowledge_clear (gpointer data)
{
  TailorKnowledge *self = data;

  for (gsize fold = 0; fold < self->n_folds; fold++)
    g_clear_pointer (&self->banks[fold], tailor_bank_unref);
  g_free (self->banks);
  g_free (self->fold_of_person);
  g_free (self->forms);
}

void
tailor_knowledge_unref (TailorKnowledge *self)
{
  g_atomic_rc_box_release_full (self, knowledge_clear);
}
