#include "commands/study/tailor-study-layout.h"

#include <glib/gi18n.h>

#include "core/tailor-names.h"

#define EVERY_GROUP G_MAXUINT

static guint64
get_varied (const TailorStudyDesign *design)
{
  return tailor_study_design_get_varied (design, TRUE)
         | tailor_study_design_get_varied (design, FALSE);
}

/* The set of the one varied factor that the settings name for @role; empty if they name none. */
static guint64
get_chosen (const TailorStudyDesign *design, TailorRole role)
{
  const char *name =
      tailor_settings_get_text (design->settings, tailor_study_layout_settings.specs[role].name);
  const gssize factor = name != NULL ? tailor_study_design_find_factor (design, name) : -1;

  return factor >= 0 ? TAILOR_FACTOR_BIT (factor) & get_varied (design) : 0;
}

static void
refuse_choice (const TailorStudyDesign *design, const char *setting, GError **error)
{
  g_autoptr (GPtrArray) names = g_ptr_array_new ();
  g_autofree char *list = NULL;

  for (guint64 left = get_varied (design); left != 0;)
    g_ptr_array_add (names, (gpointer) design->factors[tailor_bits_pop (&left)].spec->name);
  list = tailor_names_join (names);
  g_set_error (error, TAILOR_ERROR, TAILOR_ERROR_USAGE,
               _ ("The figures cannot be laid out by “%s”. Name a setting that this study varies, "
                  "and each once only. It varies: %s."),
               tailor_settings_get_text (design->settings, setting), names->len > 0 ? list : "–");
  tailor_error_offer (error, setting, NULL);
}

gboolean
tailor_study_layout_check (const TailorStudyDesign *design, GError **error)
{
  guint64 taken = 0;

  for (TailorRole role = 0; role < TAILOR_N_ROLES; role++)
    {
      const char *setting = tailor_study_layout_settings.specs[role].name;

      if (tailor_settings_get_text (design->settings, setting) != NULL
          && (get_chosen (design, role) & ~taken) == 0)
        {
          refuse_choice (design, setting, error);
          return FALSE;
        }
      taken |= get_chosen (design, role);
    }

  return TRUE;
}

static guint64
get_first (guint64 factors)
{
  return factors & -factors;
}

/* The last number among @factors that applies to every cell, which is the length where that is
 * varied. Without one, the first factor. */
static guint64
choose_axis (const TailorStudyDesign *design, guint64 factors)
{
  for (gsize f = design->n_factors; f-- > 0;)
    {
      gboolean usable = factors & TAILOR_FACTOR_BIT (f) && design->factors[f].is_number;

      for (gsize cell = 0; usable && cell < design->n_cells; cell++)
        usable = design->cells[cell].levels[f] >= 0;
      if (usable)
        return TAILOR_FACTOR_BIT (f);
    }

  return get_first (factors);
}

/* The factors that the user has not placed fill the roles that are free. The methods and their
 * settings share the series, and whatever is left over joins the rows. */
static void
assign_roles (const TailorStudyDesign *design, gboolean with_axis, guint64 *roles)
{
  const guint64 of_arms = tailor_study_design_get_varied (design, FALSE);
  guint64 left = get_varied (design);

  for (TailorRole role = 0; role < TAILOR_N_ROLES; role++)
    {
      roles[role] = role != TAILOR_ROLE_AXIS || with_axis ? get_chosen (design, role) & left : 0;
      left &= ~roles[role];
    }

  for (TailorRole role = 0; role < TAILOR_N_ROLES; role++)
    {
      if (role == TAILOR_ROLE_ROWS)
        roles[role] |= left;
      else if (roles[role] != 0)
        continue;
      else if (role == TAILOR_ROLE_AXIS)
        roles[role] = with_axis ? choose_axis (design, left) : 0;
      else
        roles[role] =
            role == TAILOR_ROLE_SERIES && left & of_arms ? left & of_arms : get_first (left);
      left &= ~roles[role];
    }
}

static void
group_cells (TailorCellGroups *self,
             const TailorStudyDesign *design,
             TailorRole role,
             guint64 factors)
{
  g_autoptr (GHashTable) places = g_hash_table_new (g_str_hash, g_str_equal);

  *self = (TailorCellGroups){ factors, g_ptr_array_new_with_free_func (g_free),
                              g_array_new (FALSE, FALSE, sizeof (gsize)),
                              g_new (guint, design->n_cells) };
  for (gsize cell = 0; cell < design->n_cells; cell++)
    {
      g_autofree char *label = tailor_study_design_describe (design, cell, factors);
      gpointer place = GUINT_TO_POINTER (EVERY_GROUP);

      if ((*label != '\0' || factors == 0 || role == TAILOR_ROLE_SERIES)
          && !g_hash_table_lookup_extended (places, label, NULL, &place))
        {
          place = GUINT_TO_POINTER (self->labels->len);
          g_hash_table_insert (places, label, place);
          g_ptr_array_add (self->labels, g_steal_pointer (&label));
          g_array_append_val (self->examples, cell);
        }
      self->of_cell[cell] = GPOINTER_TO_UINT (place);
    }
}

void
tailor_study_layout_init (TailorStudyLayout *self,
                          const TailorStudyDesign *design,
                          gboolean with_axis)
{
  guint64 roles[TAILOR_N_ROLES];

  self->design = design;
  assign_roles (design, with_axis, roles);
  for (TailorRole role = 0; role < TAILOR_N_ROLES; role++)
    group_cells (&self->roles[role], design, role, roles[role]);
}

void
tailor_study_layout_clear (TailorStudyLayout *self)
{
  for (TailorRole role = 0; role < TAILOR_N_ROLES; role++)
    {
      g_clear_pointer (&self->roles[role].labels, g_ptr_array_unref);
      g_clear_pointer (&self->roles[role].examples, g_array_unref);
      g_clear_pointer (&self->roles[role].of_cell, g_free);
    }
}

gboolean
tailor_cell_groups_has (const TailorCellGroups *self, guint group, gsize cell)
{
  return self->of_cell[cell] == group || self->of_cell[cell] == EVERY_GROUP;
}
