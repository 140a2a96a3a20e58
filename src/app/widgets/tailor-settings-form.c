#include "app/widgets/tailor-settings-form.h"

#include <glib/gi18n.h>

#include "app/widgets/tailor-setting-row.h"

struct _TailorSettingsForm
{
  GtkBox parent_instance;

  GPtrArray *rows; /* Of TailorSettingRow (unowned). Each has the name of its setting. */
  GStrv idle;      /* (nullable) */
};

static guint changed_signal;

G_DEFINE_FINAL_TYPE (TailorSettingsForm, tailor_settings_form, GTK_TYPE_BOX)

/* What a row lies in. Each is hidden while none of its rows applies. */
typedef enum
{
  HOLDER_GROUP,
  HOLDER_FOLD,
  N_HOLDERS,
} Holder;

static GtkWidget *
get_holder (GtkWidget *row, Holder holder)
{
  return gtk_widget_get_ancestor (row, holder == HOLDER_FOLD ? ADW_TYPE_EXPANDER_ROW
                                                             : ADW_TYPE_PREFERENCES_GROUP);
}

static void
row_changed_cb (TailorSettingsForm *self)
{
  tailor_settings_form_sync (self);
  g_signal_emit (self, changed_signal, 0);
}

/* Takes the specs of every group called @title out of @left, and makes one box of their rows. */
static void
add_group (TailorSettingsForm *self, TailorSettings *settings, const char *title, GArray *left)
{
  g_autofree char *markup = g_markup_escape_text (_ (title), -1);
  AdwPreferencesGroup *box = g_object_new (ADW_TYPE_PREFERENCES_GROUP, "title", markup, NULL);
  AdwExpanderRow *fold = NULL;

  for (guint i = 0; i < left->len;)
    {
      const TailorSettingGroup *group;
      const TailorSettingSpec *spec =
          tailor_settings_get_spec (settings, g_array_index (left, gsize, i), &group);
      GtkWidget *row;

      if (!g_str_equal (group->title, title))
        {
          i++;
          continue;
        }

      g_array_remove_index (left, i);
      row = GTK_WIDGET (tailor_setting_row_new (settings, spec));
      gtk_widget_set_name (row, spec->name);
      g_ptr_array_add (self->rows, row);
      g_signal_connect_swapped (row, "changed", G_CALLBACK (row_changed_cb), self);

      if (spec->advanced && fold == NULL)
        fold = g_object_new (ADW_TYPE_EXPANDER_ROW, "title", _ ("Advanced"), NULL);
      if (spec->advanced)
        adw_expander_row_add_row (fold, row);
      else
        adw_preferences_group_add (box, row);
    }

  if (fold != NULL)
    adw_preferences_group_add (box, GTK_WIDGET (fold));
  gtk_box_append (GTK_BOX (self), GTK_WIDGET (box));
}

static void
tailor_settings_form_finalize (GObject *object)
{
  g_ptr_array_unref (TAILOR_SETTINGS_FORM (object)->rows);
  g_strfreev (TAILOR_SETTINGS_FORM (object)->idle);

  G_OBJECT_CLASS (tailor_settings_form_parent_class)->finalize (object);
}

static void
tailor_settings_form_class_init (TailorSettingsFormClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = tailor_settings_form_finalize;
  changed_signal = g_signal_new ("changed", TAILOR_TYPE_SETTINGS_FORM, G_SIGNAL_RUN_LAST, 0, NULL,
                                 NULL, NULL, G_TYPE_NONE, 0);
}

static void
tailor_settings_form_init (TailorSettingsForm *self)
{
  self->rows = g_ptr_array_new ();
}

GtkWidget *
tailor_settings_form_new (TailorSettings *settings, const char *const *hidden)
{
  TailorSettingsForm *self = g_object_new (TAILOR_TYPE_SETTINGS_FORM, "orientation",
                                           GTK_ORIENTATION_VERTICAL, "spacing", 12, NULL);
  g_autoptr (GArray) left = g_array_new (FALSE, FALSE, sizeof (gsize));

  for (gsize i = 0; i < tailor_settings_get_n_specs (settings); i++)
    if (hidden == NULL
        || !g_strv_contains (hidden, tailor_settings_get_spec (settings, i, NULL)->name))
      g_array_append_val (left, i);

  while (left->len > 0)
    {
      const TailorSettingGroup *group;

      tailor_settings_get_spec (settings, g_array_index (left, gsize, 0), &group);
      add_group (self, settings, group->title, left);
    }
  tailor_settings_form_sync (self);

  return GTK_WIDGET (self);
}

void
tailor_settings_form_set_idle (TailorSettingsForm *self, GStrv idle)
{
  g_strfreev (self->idle);
  self->idle = idle;
  tailor_settings_form_sync (self);
}

void
tailor_settings_form_sync (TailorSettingsForm *self)
{
  g_autoptr (GHashTable) in_use = g_hash_table_new (NULL, NULL);

  for (guint i = 0; i < self->rows->len; i++)
    {
      GtkWidget *row = self->rows->pdata[i];

      tailor_setting_row_sync (TAILOR_SETTING_ROW (row));
      if (self->idle != NULL
          && g_strv_contains ((const char *const *) self->idle, gtk_widget_get_name (row)))
        gtk_widget_set_visible (row, FALSE);
      for (Holder h = 0; h < N_HOLDERS && gtk_widget_get_visible (row); h++)
        g_hash_table_add (in_use, get_holder (row, h));
    }

  for (guint i = 0; i < self->rows->len; i++)
    for (Holder h = 0; h < N_HOLDERS; h++)
      {
        GtkWidget *holder = get_holder (self->rows->pdata[i], h);

        if (holder != NULL)
          gtk_widget_set_visible (holder, g_hash_table_contains (in_use, holder));
      }
}

gboolean
tailor_settings_form_check (TailorSettingsForm *self)
{
  for (guint i = 0; i < self->rows->len; i++)
    {
      GtkWidget *row = self->rows->pdata[i];

      if (!gtk_widget_get_visible (row) || tailor_setting_row_check (TAILOR_SETTING_ROW (row)))
        continue;

      if (get_holder (row, HOLDER_FOLD) != NULL)
        adw_expander_row_set_expanded (ADW_EXPANDER_ROW (get_holder (row, HOLDER_FOLD)), TRUE);
      gtk_widget_child_focus (gtk_list_box_row_get_child (GTK_LIST_BOX_ROW (row)),
                              GTK_DIR_TAB_BACKWARD);
      return FALSE;
    }

  return TRUE;
}
