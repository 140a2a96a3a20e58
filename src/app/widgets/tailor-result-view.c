#include "app/widgets/tailor-result-view.h"

#include <glib/gi18n.h>
#include <math.h>

#include "app/widgets/tailor-figure-view.h"
#include "app/widgets/tailor-note-list.h"
#include "app/widgets/tailor-pacer.h"
#include "app/widgets/tailor-scroll-body.h"
#include "app/widgets/tailor-style.h"
#include "app/widgets/tailor-table-order.h"
#include "app/widgets/tailor-table-view.h"
#include "app/widgets/tailor-tiles.h"
#include "plot/tailor-figure-highlight.h"
#include "report/tailor-report.h"

#define HEADLINE_WIDTH 94
#define PAGE_MARGIN 18

struct _TailorResultView
{
  AdwBin parent_instance;

  GtkLabel *sentence;
  GtkWidget *headlines;
  GtkWidget *figures;
  TailorNoteList *questions;
  TailorNoteList *notes;
  TailorTableView *table_view;
  GtkDropDown *table_chooser;

  TailorResultParts parts;
  const char *const *names; /* (nullable) */
  gboolean is_compact;
  TailorResult *result;    /* (nullable) */
  gboolean is_waiting;     /* Some of that is not shown yet. */
  TailorResultParts built; /* Of the costly parts, those that have their widgets. */
  GPtrArray *tables;       /* Those that the chooser offers. */
  char *chosen;            /* (nullable): the name of the one that the user chose. */
  gboolean updating;
  char *selected_table;
  gssize selected_row;
  char *highlighted; /* (nullable) */
};

enum
{
  POINT_ACTIVATED,
  ROW_SELECTED,
  ROW_ACTIVATED,
  N_SIGNALS,
};

static guint signals[N_SIGNALS];

G_DEFINE_FINAL_TYPE (TailorResultView, tailor_result_view, ADW_TYPE_BIN)

/* Gives @parent exactly @n children, keeping those that it has. Returns the first. */
static GtkWidget *
resize_children (TailorResultView *self,
                 GtkWidget *parent,
                 gsize n,
                 GtkWidget *(*make) (TailorResultView *) )
{
  gsize n_children = 0;

  for (GtkWidget *child = gtk_widget_get_first_child (parent); child != NULL;
       child = gtk_widget_get_next_sibling (child))
    n_children++;
  for (; n_children > n; n_children--)
    gtk_widget_unparent (gtk_widget_get_last_child (parent));
  for (; n_children < n; n_children++)
    gtk_widget_set_parent (make (self), parent);
  gtk_widget_set_visible (parent, n > 0);

  return gtk_widget_get_first_child (parent);
}

static GtkWidget *
make_label (const char *css_class)
{
  GtkWidget *label =
      g_object_new (GTK_TYPE_LABEL, "xalign", 0.0, "wrap", TRUE, "wrap-mode", PANGO_WRAP_WORD_CHAR,
                    "max-width-chars", 1, "hexpand", TRUE, NULL);

  gtk_widget_add_css_class (label, css_class);

  return label;
}

static GtkWidget *
make_headline (TailorResultView *self)
{
  GtkWidget *card = gtk_box_new (GTK_ORIENTATION_VERTICAL, 0), *value = make_label ("value");

  gtk_label_set_wrap (GTK_LABEL (value), FALSE);
  gtk_widget_set_css_classes (card, (const char *[]){ "card", "headline", NULL });
  gtk_widget_set_size_request (card, HEADLINE_WIDTH, -1);
  gtk_box_append (GTK_BOX (card), value);
  gtk_box_append (GTK_BOX (card), make_label ("name"));

  return card;
}

/* A figure that cannot be given is said in words. */
static void
show_value (GtkWidget *label, const TailorTable *values, gsize column)
{
  g_autofree char *text = tailor_table_format_cell (values, 0, column);
  const gboolean absent = isnan (tailor_table_get_number (values, 0, column));
  const gboolean worded = tailor_table_get_column (values, column)->wording != NULL;

  gtk_label_set_label (GTK_LABEL (label), absent && !worded ? _ ("Undefined") : text);
  tailor_widget_set_css_class (label, "absent", absent);
}

static void
show_headlines (TailorResultView *self, const TailorResult *result)
{
  gsize n = result != NULL ? result->n_headlines : 0;
  GtkWidget *card = resize_children (self, self->headlines, n, make_headline);

  for (gsize i = 0; i < n; i++, card = gtk_widget_get_next_sibling (card))
    {
      const TailorColumn *column = tailor_table_get_column (result->values, i);

      show_value (gtk_widget_get_first_child (card), result->values, i);
      gtk_label_set_label (GTK_LABEL (gtk_widget_get_last_child (card)), column->title);
      tailor_widget_set_hint (card, column->help);
    }
}

static void
point_activated_cb (TailorFigureView *view, int tag, guint index, TailorResultView *self)
{
  g_autoptr (TailorFigure) figure = tailor_figure_ref (tailor_figure_view_get_figure (view));

  g_signal_emit (self, signals[POINT_ACTIVATED], 0, figure, tag, index);
}

static GtkWidget *
make_figure (TailorResultView *self)
{
  GtkWidget *view = tailor_figure_view_new ();

  tailor_figure_view_set_compact (TAILOR_FIGURE_VIEW (view), self->is_compact);
  g_signal_connect (view, "point-activated", G_CALLBACK (point_activated_cb), self);

  return view;
}

static gboolean
is_wanted (TailorResultView *self, const char *name)
{
  return self->names == NULL || g_strv_contains (self->names, name);
}

static void
show_figures (TailorResultView *self, const TailorResult *result)
{
  g_autoptr (GPtrArray) figures = g_ptr_array_new ();
  GtkWidget *view;

  for (guint i = 0; result != NULL && i < result->figures->len; i++)
    if (is_wanted (self, tailor_figure_get_name (result->figures->pdata[i])))
      g_ptr_array_add (figures, result->figures->pdata[i]);

  view = resize_children (self, self->figures, figures->len, make_figure);
  for (guint i = 0; i < figures->len; i++, view = gtk_widget_get_next_sibling (view))
    {
      g_autoptr (TailorFigure) figure =
          self->highlighted != NULL ? tailor_figure_highlight (figures->pdata[i], self->highlighted)
                                    : tailor_figure_ref (figures->pdata[i]);

      tailor_figure_view_set_figure (TAILOR_FIGURE_VIEW (view), figure);
    }
}

static void
show_chosen_table (TailorResultView *self)
{
  guint index = gtk_drop_down_get_selected (self->table_chooser);
  const TailorTable *table = index < self->tables->len ? self->tables->pdata[index] : NULL;

  tailor_table_view_set_table (self->table_view, table);
  if (table != NULL && g_strcmp0 (tailor_table_get_name (table), self->selected_table) == 0)
    tailor_table_view_select (self->table_view, self->selected_row);
}

static void
table_chosen_cb (TailorResultView *self)
{
  guint index = gtk_drop_down_get_selected (self->table_chooser);

  if (self->updating || index >= self->tables->len)
    return;

  g_free (self->chosen);
  self->chosen = g_strdup (tailor_table_get_name (self->tables->pdata[index]));
  show_chosen_table (self);
}

/* Titles are replaced only where they differ, so that an open list stays open. */
static void
list_tables (TailorResultView *self)
{
  GtkStringList *titles = GTK_STRING_LIST (gtk_drop_down_get_model (self->table_chooser));
  guint n_before = g_list_model_get_n_items (G_LIST_MODEL (titles)), n = self->tables->len;
  guint chosen = 0;

  self->updating = TRUE;
  if (n_before > n)
    gtk_string_list_splice (titles, n, n_before - n, NULL);
  for (guint i = 0; i < n; i++)
    {
      const char *title = tailor_table_get_title (self->tables->pdata[i]);

      if (g_strcmp0 (gtk_string_list_get_string (titles, i), title) != 0)
        gtk_string_list_splice (titles, i, i < n_before, (const char *[]){ title, NULL });
      if (g_strcmp0 (tailor_table_get_name (self->tables->pdata[i]), self->chosen) == 0)
        chosen = i;
    }
  gtk_drop_down_set_selected (self->table_chooser, chosen);
  self->updating = FALSE;
}

static void
show_tables (TailorResultView *self, const TailorResult *result)
{
  TailorTable *values =
      result != NULL && self->names == NULL ? tailor_report_list_values (result) : NULL;

  g_ptr_array_set_size (self->tables, 0);
  for (guint i = 0; result != NULL && i < result->tables->len; i++)
    if (is_wanted (self, tailor_table_get_name (result->tables->pdata[i])))
      g_ptr_array_add (self->tables, tailor_table_ref (result->tables->pdata[i]));
  if (values != NULL)
    g_ptr_array_add (self->tables, values);

  list_tables (self);
  show_chosen_table (self);
  tailor_table_view_set_title_widget (
      self->table_view, self->tables->len > 1 ? GTK_WIDGET (self->table_chooser) : NULL);
  gtk_widget_set_visible (GTK_WIDGET (self->table_view), self->tables->len > 0);
}

static void
emit_row (TailorResultView *self, guint signal, guint row)
{
  g_autofree char *name =
      g_strdup (tailor_table_get_name (tailor_table_view_get_table (self->table_view)));

  tailor_result_view_select_row (self, name, row);
  g_signal_emit (self, signals[signal], 0, name, row);
}

static void
row_selected_cb (TailorResultView *self, guint row)
{
  emit_row (self, ROW_SELECTED, row);
}

static void
row_activated_cb (TailorResultView *self, guint row)
{
  emit_row (self, ROW_ACTIVATED, row);
}

static void
show_notes (TailorResultView *self, const TailorResult *result)
{
  tailor_note_list_show (self->notes, result, TAILOR_NOTES_WARNINGS | TAILOR_NOTES_PLAIN);
}

static void build_cb (GtkWidget *widget);

/* The costly parts of a first result come one at a time. With @builds, it is the turn of the next.
 */
static void
show_result (TailorResultView *self, gboolean builds)
{
  static const struct
  {
    TailorResultParts part;
    void (*show) (TailorResultView *self, const TailorResult *result);
  } costly[] = {
    { TAILOR_RESULT_FIGURES, show_figures },
    { TAILOR_RESULT_NOTES, show_notes },
    { TAILOR_RESULT_TABLES, show_tables },
  };
  const TailorResult *result = self->result;
  const TailorResultParts parts = result != NULL ? self->parts : 0;
  const gboolean speaks = (parts & TAILOR_RESULT_SENTENCE) && result->sentence != NULL;

  gtk_label_set_label (self->sentence, speaks ? result->sentence : "");
  gtk_widget_set_visible (GTK_WIDGET (self->sentence), speaks);
  tailor_note_list_show (self->questions, parts & TAILOR_RESULT_SENTENCE ? result : NULL,
                         TAILOR_NOTES_QUESTIONS);
  show_headlines (self, parts & TAILOR_RESULT_HEADLINES ? result : NULL);

  self->is_waiting = FALSE;
  for (gsize i = 0; i < G_N_ELEMENTS (costly); i++)
    {
      if (parts & costly[i].part & ~self->built)
        {
          self->built |= builds ? costly[i].part : 0;
          self->is_waiting |= !builds;
          builds = FALSE;
        }
      costly[i].show (self, parts & costly[i].part & self->built ? result : NULL);
    }
  if (self->is_waiting)
    tailor_pacer_add (GTK_WIDGET (self), build_cb);
}

static void
build_cb (GtkWidget *widget)
{
  show_result (TAILOR_RESULT_VIEW (widget), TRUE);
}

static void
tailor_result_view_map (GtkWidget *widget)
{
  TailorResultView *self = TAILOR_RESULT_VIEW (widget);

  GTK_WIDGET_CLASS (tailor_result_view_parent_class)->map (widget);

  if (self->is_waiting)
    tailor_result_view_set_result (self, self->result);
}

static void
tailor_result_view_dispose (GObject *object)
{
  TAILOR_RESULT_VIEW (object)->updating = TRUE;

  G_OBJECT_CLASS (tailor_result_view_parent_class)->dispose (object);
}

static void
tailor_result_view_finalize (GObject *object)
{
  TailorResultView *self = TAILOR_RESULT_VIEW (object);

  g_clear_pointer (&self->result, tailor_result_unref);
  g_ptr_array_unref (self->tables);
  g_free (self->chosen);
  g_free (self->selected_table);
  g_free (self->highlighted);

  G_OBJECT_CLASS (tailor_result_view_parent_class)->finalize (object);
}

static guint
add_row_signal (const char *name)
{
  return g_signal_new (name, TAILOR_TYPE_RESULT_VIEW, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                       G_TYPE_NONE, 2, G_TYPE_STRING, G_TYPE_UINT);
}

static void
tailor_result_view_class_init (TailorResultViewClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = tailor_result_view_dispose;
  G_OBJECT_CLASS (klass)->finalize = tailor_result_view_finalize;
  widget_class->map = tailor_result_view_map;
  signals[POINT_ACTIVATED] =
      g_signal_new ("point-activated", G_TYPE_FROM_CLASS (klass), G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                    NULL, G_TYPE_NONE, 3, G_TYPE_POINTER, G_TYPE_INT, G_TYPE_UINT);
  signals[ROW_SELECTED] = add_row_signal ("row-selected");
  signals[ROW_ACTIVATED] = add_row_signal ("row-activated");

  g_type_ensure (TAILOR_TYPE_NOTE_LIST);
  g_type_ensure (TAILOR_TYPE_TILES);
  g_type_ensure (TAILOR_TYPE_TABLE_VIEW);
  gtk_widget_class_set_template_from_resource (widget_class,
                                               TAILOR_RESOURCE_PATH "/tailor-result-view.ui");
  gtk_widget_class_bind_template_child (widget_class, TailorResultView, sentence);
  gtk_widget_class_bind_template_child (widget_class, TailorResultView, headlines);
  gtk_widget_class_bind_template_child (widget_class, TailorResultView, figures);
  gtk_widget_class_bind_template_child (widget_class, TailorResultView, questions);
  gtk_widget_class_bind_template_child (widget_class, TailorResultView, notes);
  gtk_widget_class_bind_template_child (widget_class, TailorResultView, table_view);
  gtk_widget_class_bind_template_child (widget_class, TailorResultView, table_chooser);
  gtk_widget_class_bind_template_callback (widget_class, table_chosen_cb);
  gtk_widget_class_bind_template_callback (widget_class, row_selected_cb);
  gtk_widget_class_bind_template_callback (widget_class, row_activated_cb);
}

static void
tailor_result_view_init (TailorResultView *self)
{
  self->parts = TAILOR_RESULT_ALL;
  self->tables = g_ptr_array_new_with_free_func ((GDestroyNotify) tailor_table_unref);
  gtk_widget_init_template (GTK_WIDGET (self));
  tailor_note_list_set_title (self->notes, _ ("Notes"));
  show_result (self, FALSE);
}

GtkWidget *
tailor_result_view_new (TailorResultParts parts)
{
  TailorResultView *self = g_object_new (TAILOR_TYPE_RESULT_VIEW, NULL);

  tailor_result_view_set_parts (self, parts);

  return GTK_WIDGET (self);
}

void
tailor_result_view_set_parts (TailorResultView *self, TailorResultParts parts)
{
  g_return_if_fail (TAILOR_IS_RESULT_VIEW (self));

  self->parts = parts;
}

void
tailor_result_view_choose (TailorResultView *self, const char *const *names)
{
  g_return_if_fail (TAILOR_IS_RESULT_VIEW (self));

  self->names = names;
}

void
tailor_result_view_make_compact (TailorResultView *self)
{
  self->is_compact = TRUE;
}

/* Out of sight it only takes note, or opening a project would rebuild every page at once. */
void
tailor_result_view_set_result (TailorResultView *self, const TailorResult *result)
{
  G_GNUC_UNUSED g_autoptr (TailorResult) before = self->result; /* It may be @result. */

  self->result = result != NULL ? tailor_result_ref (result) : NULL;
  if (result == NULL)
    self->built = 0;
  self->is_waiting = TRUE;
  if (gtk_widget_get_mapped (GTK_WIDGET (self)))
    show_result (self, FALSE);
}

void
tailor_result_view_highlight (TailorResultView *self, const char *label)
{
  if (g_strcmp0 (label, self->highlighted) == 0)
    return;

  g_free (self->highlighted);
  self->highlighted = g_strdup (label);
  tailor_result_view_set_result (self, self->result);
}

void
tailor_result_view_select_row (TailorResultView *self, const char *table, gssize row)
{
  g_return_if_fail (TAILOR_IS_RESULT_VIEW (self));

  if (g_strcmp0 (table, self->selected_table) != 0)
    {
      g_free (self->selected_table);
      self->selected_table = g_strdup (table);
      tailor_table_view_select (self->table_view, -1);
    }
  self->selected_row = row;
  show_chosen_table (self);
}

GtkWidget *
tailor_scrolled_page_new (GtkWidget *content)
{
  GtkWidget *viewport = g_object_new (
      GTK_TYPE_VIEWPORT, "vscroll-policy", GTK_SCROLL_NATURAL, "scroll-to-focus", TRUE, "child",
      g_object_new (TAILOR_TYPE_SCROLL_BODY, "child", content, NULL), NULL);

  g_object_set (content, "margin-start", PAGE_MARGIN, "margin-end", PAGE_MARGIN, "margin-top",
                PAGE_MARGIN, "margin-bottom", PAGE_MARGIN, NULL);

  return g_object_new (GTK_TYPE_SCROLLED_WINDOW, "hscrollbar-policy", GTK_POLICY_NEVER, "hexpand",
                       TRUE, "vexpand", TRUE, "child", viewport, NULL);
}
