/* Assembling forms. Whatever chooses a fixed set of items for an aim comes here. */

#pragma once

#include "assembly/tailor-task.h"
#include "core/tailor-context.h"

/* Owns its arrays. */
typedef struct
{
  gsize n_forms;
  GArray *forms[TAILOR_MAX_FORMS]; /* Of guint32: each form's items, in rising order. */
  double level;                    /* The lowest of any form. */
  double other_level; /* The same for the worst of the independent searches that found forms. */
  /* Where the aim has ceilings, no forms can have a higher level than this. Else it is NAN. */
  double bound;
  /* From tailor_assemble_shortest(): no fewer items reach a level of 1. Else it is NAN. */
  double shortest_bound;
} TailorAssembly;

/* The best forms that the search finds. If the rules cannot be met, it fails with
 * TAILOR_ERROR_UNSUPPORTED and names those that conflict. */
TailorAssembly *
tailor_assemble (const TailorAssemblyTask *task, TailorContext *context, GError **error);
/* The shortest forms that it finds with a level of 1 or more, or if there are none the best of any
 * length. The aim has ceilings, and @task no limits of its own on the length. */
TailorAssembly *
tailor_assemble_shortest (const TailorAssemblyTask *task, TailorContext *context, GError **error);
void tailor_assembly_free (TailorAssembly *self);

/* Fills @items with @length of the aim's items, each the best addition to those before it: the
 * start of the search, without rules. So every beginning of the list is a good form too. If
 * @context is cancelled, the list means nothing. */
void tailor_assemble_nested (const TailorAim *aim,
                             gsize length,
                             guint32 *items,
                             const TailorContext *context);

/* The length nearest to @usual that the rules of @task may allow. */
gsize tailor_assembly_fit_length (const TailorAssemblyTask *task, gsize usual);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TailorAssembly, tailor_assembly_free)
