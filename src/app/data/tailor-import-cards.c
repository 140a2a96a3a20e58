#include "app/data/tailor-import-cards.h"

#include <glib/gi18n.h>

#include "app/widgets/tailor-style.h"
#include "core/tailor-table.h"

#define N_CHOICES 5

/* What a card's menu offers. A NULL label is not offered. */
typedef struct
{
  const char *action;
  const char *labels[N_CHOICES];
} Menu;

static const Menu wide_roles = { "import.role", { N_ ("Left Out"), N_ ("Id"), N_ ("Item") } };
static const Menu long_roles = { "import.role",
                                 { N_ ("Left Out"), N_ ("Person"), N_ ("Item"), N_ ("Answer") } };
static const Menu score_roles = { "import.role",
                                  { N_ ("Left Out"), N_ ("Score"), NULL, N_ ("Count") } };
static const Menu bank_roles = { NULL, { N_ ("Left Out"), N_ ("Item"), NULL, N_ ("Parameter") } };
static const Menu meanings = { "import.meaning",
                               { NULL, N_ ("Right"), N_ ("Wrong"), N_ ("Missing") } };

typedef struct
{
  GtkMenuButton *button;
  GtkLabel *title;
  GtkLabel *body;
  const Menu *menu;
  guint index;
} Card;

/* Menus are built when they open: sixty popovers would delay the dialog. */
static void
build_menu_cb (GtkMenuButton *button, gpointer user_data)
{
  const Card *card = user_data;
  g_autoptr (GMenu) menu = g_menu_new ();

  for (guint choice = 0; choice < N_CHOICES; choice++)
    if (card->menu->labels[choice] != NULL)
      {
        g_autoptr (GMenuItem) item = g_menu_item_new (_ (card->menu->labels[choice]), NULL);

        g_menu_item_set_action_and_target (item, card->menu->action, "(uu)", card->index, choice);
        g_menu_append_item (menu, item);
      }
  gtk_menu_button_set_menu_model (button, G_MENU_MODEL (menu));
}

static GtkLabel *
add_label (GtkWidget *box, const char *style)
{
  GtkWidget *label = g_object_new (GTK_TYPE_LABEL, "ellipsize", PANGO_ELLIPSIZE_MIDDLE,
                                   "max-width-chars", 18, NULL);

  gtk_widget_add_css_class (label, style);
  gtk_box_append (GTK_BOX (box), label);

  return GTK_LABEL (label);
}

static GtkWidget *
card_new (const char *style, gboolean button_first)
{
  GtkWidget *box = gtk_box_new (GTK_ORIENTATION_VERTICAL, 4);
  Card *card = g_new0 (Card, 1);

  card->title = add_label (box, "heading");
  card->body = add_label (box, "numeric");
  card->button = GTK_MENU_BUTTON (gtk_menu_button_new ());
  gtk_label_set_justify (card->body, GTK_JUSTIFY_CENTER);
  gtk_menu_button_set_create_popup_func (card->button, build_menu_cb, card, NULL);
  gtk_accessible_update_relation (GTK_ACCESSIBLE (card->button),
                                  GTK_ACCESSIBLE_RELATION_DESCRIBED_BY, card->title, NULL, -1);
  gtk_box_insert_child_after (GTK_BOX (box), GTK_WIDGET (card->button),
                              button_first ? NULL : GTK_WIDGET (card->body));
  gtk_widget_add_css_class (box, style);
  g_object_set_data_full (G_OBJECT (box), "card", card, g_free);

  return box;
}

static Card *
card_show (GtkWidget *box, const Menu *menu, guint index, const char *title, const char *body)
{
  Card *card = g_object_get_data (G_OBJECT (box), "card");

  card->menu = menu;
  card->index = index;
  gtk_label_set_text (card->title, title);
  gtk_label_set_text (card->body, body);
  gtk_widget_set_name (GTK_WIDGET (card->button), title);
  gtk_widget_set_sensitive (GTK_WIDGET (card->button), menu->action != NULL);

  return card;
}

/* A column that is left out of the answers is kept where it can be, so no menu offers that. */
static const char *
name_role (const Menu *menu, TailorRole role)
{
  if (role == TAILOR_ROLE_VARIABLE)
    return _ ("Variable");
  if (role == TAILOR_ROLE_ATTRIBUTE)
    return _ ("Attribute");

  return _ (menu->labels[role]);
}

static void
show_column (GtkWidget *box, const TailorPreview *preview, gsize index)
{
  const TailorPreviewColumn *column = &g_array_index (preview->columns, TailorPreviewColumn, index);
  const Menu *menu = preview->layout == TAILOR_LAYOUT_LONG     ? &long_roles
                     : preview->layout == TAILOR_LAYOUT_SCORES ? &score_roles
                     : preview->layout == TAILOR_LAYOUT_BANK   ? &bank_roles
                                                               : &wide_roles;
  g_autofree char *title =
      *column->name != '\0' ? g_strdup (column->name) : g_strdup_printf ("#%zu", index + 1);
  g_autoptr (GString) cells = g_string_new (NULL);
  const Card *card;

  for (gsize row = 0; row < TAILOR_PREVIEW_ROWS && column->cells[row] != NULL; row++)
    g_string_append_printf (cells, row > 0 ? "\n%s" : "%s", column->cells[row]);
  card = card_show (box, menu, index, title, cells->str);
  gtk_menu_button_set_label (card->button, name_role (menu, column->role));
  tailor_widget_set_hint (GTK_WIDGET (card->title), title);
  tailor_widget_set_css_class (box, "left-out", column->role == TAILOR_ROLE_LEFT_OUT);
  tailor_widget_set_css_class (
      box, "used", column->role == TAILOR_ROLE_ITEM || column->role == TAILOR_ROLE_VALUE);
}

void
tailor_import_cards_show_columns (GtkBox *box, const TailorPreview *preview, gsize first, gsize n)
{
  GtkWidget *card = gtk_widget_get_first_child (GTK_WIDGET (box));

  for (gsize c = first; c < first + n || card != NULL;
       c++, card = gtk_widget_get_next_sibling (card))
    {
      if (card == NULL)
        gtk_box_append (box, card = card_new ("import-column", TRUE));
      gtk_widget_set_visible (card, c < first + n);
      if (c < first + n)
        show_column (card, preview, c);
    }
}

static const char *
describe_meaning (TailorMeaning meaning)
{
  switch (meaning)
    {
    case TAILOR_MEANING_UNKNOWN:
      return _ ("Choose…");
    case TAILOR_MEANING_POINTS:
      return _ ("Points");
    case TAILOR_MEANING_BY_ITEM:
      return _ ("By Item");
    default:
      return _ (meanings.labels[meaning]);
    }
}

static void
show_code (GtkWidget *box, const TailorPreviewCode *code, guint index)
{
  g_autofree char *number = tailor_format_number (code->count, TAILOR_COLUMN_NUMBER, 0);
  g_autofree char *count = g_strdup_printf (ngettext ("%s cell", "%s cells", code->count), number);
  const Card *card =
      card_show (box, &meanings, index, *code->text != '\0' ? code->text : _ ("Empty"), count);

  gtk_menu_button_set_label (card->button, describe_meaning (code->meaning));
  gtk_widget_set_sensitive (GTK_WIDGET (card->button), *code->text != '\0');
  tailor_widget_set_css_class (box, "unknown", code->meaning == TAILOR_MEANING_UNKNOWN);
}

void
tailor_import_cards_show_codes (GtkFlowBox *box, const TailorPreview *preview)
{
  GtkFlowBoxChild *child;

  for (guint i = 0;
       (child = gtk_flow_box_get_child_at_index (box, i)) != NULL || i < preview->codes->len; i++)
    {
      if (child == NULL)
        {
          child = g_object_new (GTK_TYPE_FLOW_BOX_CHILD, "focusable", FALSE, "child",
                                card_new ("import-code", FALSE), NULL);
          gtk_flow_box_append (box, GTK_WIDGET (child));
        }
      gtk_widget_set_visible (GTK_WIDGET (child), i < preview->codes->len);
      if (i < preview->codes->len)
        show_code (gtk_flow_box_child_get_child (child),
                   &g_array_index (preview->codes, TailorPreviewCode, i), i);
    }
}
