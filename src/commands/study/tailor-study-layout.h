/* Where each varied factor of a study goes in its figures: along the axis, to tell the lines apart,
 * or to tell apart the rows or the columns of panels. */

#pragma once

#include "commands/study/tailor-study-design.h"

/* In the order of tailor_study_layout_settings. */
typedef enum
{
  TAILOR_ROLE_AXIS,
  TAILOR_ROLE_SERIES,
  TAILOR_ROLE_COLUMNS,
  TAILOR_ROLE_ROWS,
  TAILOR_N_ROLES,
} TailorRole;

/* The cells, sorted into groups by their levels on the factors of one role. */
typedef struct
{
  guint64 factors;
  GPtrArray *labels; /* By group. */
  GArray *examples;  /* Of gsize: by group, its first cell. */
  guint *of_cell;
} TailorCellGroups;

/* Owns its groups, and borrows the design. */
typedef struct
{
  const TailorStudyDesign *design;
  TailorCellGroups roles[TAILOR_N_ROLES];
} TailorStudyLayout;

/* Fails with TAILOR_ERROR_USAGE if the design's settings give a role to a setting that is not
 * varied, or two roles to one. */
gboolean tailor_study_layout_check (const TailorStudyDesign *design, GError **error);

/* Follows the design's settings, and places the other factors itself. A figure whose axis shows
 * something else is laid out without @with_axis. */
void tailor_study_layout_init (TailorStudyLayout *self,
                               const TailorStudyDesign *design,
                               gboolean with_axis);
void tailor_study_layout_clear (TailorStudyLayout *self);

/* A cell to which no factor of a role applies is shown at every place on the axis, or in every
 * panel: a fixed test, say, beside each criterion of TAILOR. */
gboolean tailor_cell_groups_has (const TailorCellGroups *self, guint group, gsize cell);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (TailorStudyLayout, tailor_study_layout_clear)
