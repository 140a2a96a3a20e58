#include "app/data/tailor-import-offers.h"

#include <glib/gi18n.h>

#include "core/tailor-names.h"

#define MAX_VALUE_CHARACTERS 32

/* The usual values of settings that take any text. An offer of such a setting shows them all. */
static const struct
{
  const char *setting;
  const char *value;
  const char *label;
} usual_values[] = {
  { "encoding", "Windows-1252", N_ ("Western (Windows-1252)") },
  { "encoding", "Windows-1250", N_ ("Central European") },
  { "encoding", "Windows-1251", N_ ("Cyrillic") },
  { "encoding", "MACINTOSH", N_ ("Old Macintosh") },
  { "encoding", "GB18030", N_ ("Simplified Chinese") },
  { "encoding", "CP932", N_ ("Japanese") },
  { "bank-scaling", "1.7", N_ ("Normal (D = 1.7)") },
  { "bank-scaling", "1", N_ ("Logistic (D = 1)") },
};

/* Several notes may offer the same remedy, which gets one button. */
static void
add_button (GtkFlowBox *box, const char *label, const char *action, GVariant *target)
{
  g_autoptr (GVariant) held = g_variant_ref_sink (target);
  GtkFlowBoxChild *child;
  GtkWidget *button;

  for (int i = 0; (child = gtk_flow_box_get_child_at_index (box, i)) != NULL; i++)
    if (g_str_equal (gtk_button_get_label (GTK_BUTTON (gtk_flow_box_child_get_child (child))),
                     label))
      return;

  button = gtk_button_new_with_label (label);
  gtk_actionable_set_action_target_value (GTK_ACTIONABLE (button), held);
  gtk_actionable_set_action_name (GTK_ACTIONABLE (button), action);
  gtk_flow_box_append (
      box, g_object_new (GTK_TYPE_FLOW_BOX_CHILD, "focusable", FALSE, "child", button, NULL));
}

static void
add_value (GtkFlowBox *box, const char *label, const char *setting, const char *value)
{
  add_button (box, label, "import.set", g_variant_new ("(ss)", setting, value));
}

/* Returns whether @setting has any. */
static gboolean
add_usual_values (GtkFlowBox *box, const char *setting)
{
  gboolean found = FALSE;

  for (gsize i = 0; i < G_N_ELEMENTS (usual_values); i++)
    if (g_str_equal (usual_values[i].setting, setting))
      {
        add_value (box, _ (usual_values[i].label), setting, usual_values[i].value);
        found = TRUE;
      }

  return found;
}

/* Without a @value, every choice is offered but the default, which led to the question. */
static void
add_choices (GtkFlowBox *box, const TailorSettingSpec *spec, const char *value)
{
  for (const TailorChoice *choice = spec->choices; choice->name != NULL; choice++)
    if (value != NULL ? g_str_equal (choice->name, value)
                      : g_strcmp0 (choice->name, spec->fallback) != 0)
      add_value (box, _ (choice->label), spec->name, choice->name);
}

static void
add_offer (GtkFlowBox *box, const TailorSettingSpec *spec, const char *value)
{
  g_autofree char *abridged = NULL;
  g_autofree char *label = NULL;

  if (spec->kind == TAILOR_SETTING_FLAG)
    add_value (box, _ (spec->label), spec->name, "true");
  else if (spec->kind == TAILOR_SETTING_CHOICE)
    add_choices (box, spec, value);
  else if (spec->kind == TAILOR_SETTING_FILE)
    add_button (box,
                g_str_equal (spec->name, "key") ? _ ("Choose a Key File…")
                                                : _ ("Choose Another File…"),
                "import.choose-file", g_variant_new_string (spec->name));
  else if (!add_usual_values (box, spec->name) && value != NULL
           && g_utf8_validate (value, -1, NULL))
    {
      abridged = tailor_name_abridge (value, MAX_VALUE_CHARACTERS);
      /* Translators: a setting and its value, as in “Missing codes: 7,8”. */
      label = g_strdup_printf (C_ ("offer", "%s: %s"), _ (spec->label), abridged);
      add_value (box, label, spec->name, value);
    }
}

void
tailor_import_offers_show (GtkFlowBox *box,
                           const TailorOffers *offers,
                           const TailorSettings *settings)
{
  GtkFlowBoxChild *child;

  while ((child = gtk_flow_box_get_child_at_index (box, 0)) != NULL)
    gtk_flow_box_remove (box, GTK_WIDGET (child));

  for (gsize i = 0; i < tailor_offers_get_length (offers); i++)
    {
      const TailorOffer *offer = tailor_offers_get (offers, i);
      const TailorSettingSpec *spec = tailor_settings_find (settings, offer->setting);

      if (spec != NULL)
        add_offer (box, spec, offer->value);
    }
  gtk_widget_set_visible (GTK_WIDGET (box), gtk_flow_box_get_child_at_index (box, 0) != NULL);
}
