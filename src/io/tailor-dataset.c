#include "io/tailor-dataset.h"

#include "core/tailor-variant.h"

#define VARIANT_TYPE "(usmaya{ss}" TAILOR_NOTES_TYPE "v)"

TailorDataset *
tailor_dataset_new (TailorDatasetKind kind, const char *name)
{
  TailorDataset *self = g_atomic_rc_box_new0 (TailorDataset);

  self->kind = kind;
  self->name = g_strdup (name);
  self->notes = tailor_notes_new ();
  self->import = tailor_settings_new ();
  tailor_settings_add_group (self->import, &tailor_import_settings);

  return self;
}

TailorDataset *
tailor_dataset_ref (const TailorDataset *self)
{
  return g_atomic_rc_box_acquire ((TailorDataset *) self);
}

static void
dataset_clear (gpointer data)
{
  TailorDataset *self = data;

  g_free (self->name);
  g_free (self->path);
  g_free (self->score_counts);
  g_clear_pointer (&self->import, tailor_settings_free);
  g_clear_pointer (&self->notes, g_ptr_array_unref);
  g_clear_pointer (&self->answers, tailor_answers_unref);
  g_clear_pointer (&self->bank, tailor_bank_unref);
}

void
tailor_dataset_unref (TailorDataset *self)
{
  g_atomic_rc_box_release_full (self, dataset_clear);
}

static GVariant *
content_to_variant (const TailorDataset *self)
{
  if (self->kind == TAILOR_DATASET_RESPONSES)
    return tailor_answers_to_variant (self->answers);
  if (self->kind == TAILOR_DATASET_BANK)
    return tailor_bank_to_variant (self->bank);

  return g_variant_new_fixed_array (G_VARIANT_TYPE_DOUBLE, self->score_counts, self->top_score + 1,
                                    sizeof (double));
}

GVariant *
tailor_dataset_to_variant (const TailorDataset *self)
{
  return g_variant_new ("(usm@ay@a{ss}@a*v)", self->kind, self->name,
                        self->path != NULL ? g_variant_new_bytestring (self->path) : NULL,
                        tailor_settings_to_variant (self->import),
                        tailor_notes_to_variant (self->notes), content_to_variant (self));
}

static gboolean
load_score_counts (TailorDataset *self, GVariant *content)
{
  const gsize n =
      g_variant_is_of_type (content, G_VARIANT_TYPE ("ad")) ? g_variant_n_children (content) : 0;

  if (n == 0 || n > TAILOR_MAX_ITEMS + 1)
    return FALSE;

  self->top_score = n - 1;
  self->score_counts = g_new (double, n);
  for (gsize score = 0; score < n; score++)
    {
      g_variant_get_child (content, score, "d", &self->score_counts[score]);
      if (!isfinite (self->score_counts[score]) || self->score_counts[score] < 0)
        return FALSE;
    }

  return TRUE;
}

static gboolean
load_content (TailorDataset *self, GVariant *content)
{
  switch (self->kind)
    {
    case TAILOR_DATASET_RESPONSES:
      self->answers = tailor_answers_new_from_variant (content, NULL);
      if (self->answers != NULL)
        tailor_answers_ensure_labels (self->answers);
      return self->answers != NULL;
    case TAILOR_DATASET_BANK:
      self->bank = tailor_bank_new_from_variant (content, NULL);
      return self->bank != NULL && self->bank->labels != NULL;
    case TAILOR_DATASET_SCORES:
      return load_score_counts (self, content);
    default:
      return FALSE;
    }
}

TailorDataset *
tailor_dataset_new_from_variant (GVariant *variant, GError **error)
{
  g_autoptr (TailorDataset) self = NULL;
  g_autoptr (GVariant) path = NULL;
  g_autoptr (GVariant) import = NULL;
  g_autoptr (GVariant) content = NULL;
  g_autoptr (GVariant) notes = NULL;
  const char *name;
  guint32 kind;

  if (!tailor_variant_check (variant, VARIANT_TYPE, error))
    return NULL;

  g_variant_get (variant, "(u&sm@ay@a{ss}@a*v)", &kind, &name, &path, &import, &notes, &content);
  self = tailor_dataset_new (kind, name);
  self->path = path != NULL ? g_variant_dup_bytestring (path, NULL) : NULL;
  tailor_notes_load_variant (self->notes, notes);
  if (!tailor_settings_load_variant (self->import, import, error))
    return NULL;

  return load_content (self, content) ? g_steal_pointer (&self) : tailor_variant_damaged (error);
}
