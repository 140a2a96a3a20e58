#include "app/widgets/tailor-offer-view.h"

#include <glib/gi18n.h>

#include "app/widgets/tailor-setting-row.h"

struct _TailorOfferView
{
  GtkBox parent_instance;

  TailorSettings *settings; /* What the fields edit, until Apply is pressed. */
  GPtrArray *rows;          /* Of TailorSettingRow (unowned), each named after its setting. */
};

G_DEFINE_FINAL_TYPE (TailorOfferView, tailor_offer_view, GTK_TYPE_BOX)

static void
apply_cb (TailorOfferView *self)
{
  g_auto (GVariantBuilder) values = G_VARIANT_BUILDER_INIT (G_VARIANT_TYPE ("a{ss}"));

  for (guint i = 0; i < self->rows->len; i++)
    {
      const char *name = gtk_widget_get_name (self->rows->pdata[i]);

      if (!tailor_setting_row_check (self->rows->pdata[i]))
        return;
      if (tailor_settings_is_given (self->settings, name))
        g_variant_builder_add (&values, "{ss}", name,
                               tailor_settings_get_text (self->settings, name));
    }

  gtk_widget_activate_action (GTK_WIDGET (self), "page.take-offer", "a{ss}", &values);
}

/* Enter in a field would otherwise press the window's Run, without these values. */
static void
activate_default_cb (GtkWidget *widget, const char *action, GVariant *parameter)
{
  apply_cb (TAILOR_OFFER_VIEW (widget));
}

static void
tailor_offer_view_finalize (GObject *object)
{
  TailorOfferView *self = TAILOR_OFFER_VIEW (object);

  g_ptr_array_unref (self->rows);
  tailor_settings_free (self->settings);

  G_OBJECT_CLASS (tailor_offer_view_parent_class)->finalize (object);
}

static void
tailor_offer_view_class_init (TailorOfferViewClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = tailor_offer_view_finalize;
  gtk_widget_class_install_action (GTK_WIDGET_CLASS (klass), "default.activate", NULL,
                                   activate_default_cb);
}

static void
tailor_offer_view_init (TailorOfferView *self)
{
  self->rows = g_ptr_array_new ();
}

gboolean
tailor_offers_apply_to (const TailorOffers *offers, const TailorSettings *settings)
{
  for (gsize i = 0; i < tailor_offers_get_length (offers); i++)
    if (tailor_settings_find (settings, tailor_offers_get (offers, i)->setting) != NULL)
      return TRUE;

  return FALSE;
}

/* Returns: (transfer full): such as “Groups: Equivalent”. */
static char *
describe_offer (const TailorSettingSpec *spec, const char *value)
{
  if (spec->kind == TAILOR_SETTING_FLAG && g_str_equal (value, "true"))
    return g_strdup (_ (spec->label));
  if (spec->kind == TAILOR_SETTING_FLAG)
    value = _ ("No");
  for (const TailorChoice *choice = spec->choices; choice != NULL && choice->name != NULL; choice++)
    if (g_str_equal (choice->name, value))
      return g_strdup_printf ("%s: %s", _ (spec->label), _ (choice->label));

  return g_strdup_printf ("%s: %s", _ (spec->label), value);
}

static GtkWidget *
new_offer_button (const TailorSettingSpec *spec, const char *value)
{
  g_autofree char *text = describe_offer (spec, value);
  GtkWidget *label =
      g_object_new (GTK_TYPE_LABEL, "label", text, "ellipsize", PANGO_ELLIPSIZE_END, NULL);
  GtkWidget *button =
      g_object_new (GTK_TYPE_BUTTON, "child", label, "tooltip-text", _ (spec->help), NULL);

  gtk_actionable_set_action_target_value (GTK_ACTIONABLE (button),
                                          g_variant_new_parsed ("{%s: %s}", spec->name, value));
  gtk_actionable_set_action_name (GTK_ACTIONABLE (button), "page.take-offer");

  return button;
}

/* Fields may have one label, as do the KR-20 of test Y and that of test X. */
static void
name_group (GtkListBoxRow *row, GtkListBoxRow *before, gpointer settings)
{
  for (gsize i = 0; i < tailor_settings_get_n_specs (settings); i++)
    {
      const TailorSettingGroup *group;
      const char *name = tailor_settings_get_spec (settings, i, &group)->name;

      if (gtk_list_box_row_get_header (row) == NULL
          && g_str_equal (name, gtk_widget_get_name (GTK_WIDGET (row))))
        gtk_list_box_row_set_header (
            row, g_object_new (GTK_TYPE_LABEL, "label", _ (group->title), "xalign", 0.0,
                               "margin-start", 12, "margin-top", 9, "css-classes",
                               (const char *[]){ "caption-heading", NULL }, NULL));
    }
}

static void
add_fields (TailorOfferView *self, GtkBox *buttons)
{
  GtkWidget *list = g_object_new (GTK_TYPE_LIST_BOX, "selection-mode", GTK_SELECTION_NONE, NULL);
  GtkWidget *apply = gtk_button_new_with_label (_ ("Apply"));

  gtk_widget_add_css_class (list, "boxed-list");
  for (guint i = 0; i < self->rows->len; i++)
    gtk_list_box_append (GTK_LIST_BOX (list), self->rows->pdata[i]);
  if (self->rows->len > 1)
    gtk_list_box_set_header_func (GTK_LIST_BOX (list), name_group, self->settings, NULL);
  gtk_box_prepend (GTK_BOX (self), list);

  gtk_widget_add_css_class (apply, "suggested-action");
  g_signal_connect_swapped (apply, "clicked", G_CALLBACK (apply_cb), self);
  gtk_box_prepend (buttons, apply);
}

GtkWidget *
tailor_offer_view_new (const TailorOffers *offers, const TailorSettings *settings)
{
  TailorOfferView *self;
  GtkBox *buttons;

  if (!tailor_offers_apply_to (offers, settings))
    return NULL;

  self = g_object_new (TAILOR_TYPE_OFFER_VIEW, "orientation", GTK_ORIENTATION_VERTICAL, "spacing",
                       9, NULL);
  self->settings = tailor_settings_copy (settings);
  buttons = GTK_BOX (gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 6));
  gtk_box_append (GTK_BOX (self), GTK_WIDGET (buttons));

  for (gsize i = 0; i < tailor_offers_get_length (offers); i++)
    {
      const TailorOffer *offer = tailor_offers_get (offers, i);
      const TailorSettingSpec *spec = tailor_settings_find (settings, offer->setting);

      if (spec == NULL)
        continue;
      if (offer->value != NULL)
        gtk_box_append (buttons, new_offer_button (spec, offer->value));
      else if (spec->kind == TAILOR_SETTING_FLAG)
        gtk_box_append (buttons, new_offer_button (spec, "true"));
      else
        g_ptr_array_add (self->rows, tailor_setting_row_new (self->settings, spec));
    }
  if (self->rows->len > 0)
    add_fields (self, buttons);

  return GTK_WIDGET (self);
}
