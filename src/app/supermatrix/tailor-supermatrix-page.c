#include <glib/gi18n.h>

#include "app/supermatrix/tailor-supermatrix-page-private.h"
#include "supermatrix/tailor-lesson.h"

G_DEFINE_FINAL_TYPE (TailorSupermatrixPage, tailor_supermatrix_page, TAILOR_TYPE_PAGE)

static void
tailor_supermatrix_page_show_result (TailorPage *page, const TailorResult *result)
{
  TailorSupermatrixPage *self = TAILOR_SUPERMATRIX_PAGE (page);

  if (result != NULL || self->step == TAILOR_NO_LESSON)
    tailor_supermatrix_page_set_step (self, TAILOR_NO_LESSON);
}

static void
tailor_supermatrix_page_open_example (TailorPage *page)
{
  tailor_supermatrix_page_set_step (TAILOR_SUPERMATRIX_PAGE (page), 0);
}

static void
tailor_supermatrix_page_store_view (TailorPage *page, GVariantDict *view)
{
  TailorSupermatrixPage *self = TAILOR_SUPERMATRIX_PAGE (page);
  const TailorMatrixOptions options = tailor_supermatrix_page_get_options (self);

  g_variant_dict_insert (view, "stage", "u", options.stage);
  g_variant_dict_insert (view, "sort", "u", options.sort);
  g_variant_dict_insert (view, "changes", "b", options.changes);
  g_variant_dict_insert (view, "lesson-step", "i", self->step);
}

static void
tailor_supermatrix_page_restore_view (TailorPage *page, GVariantDict *view)
{
  TailorSupermatrixPage *self = TAILOR_SUPERMATRIX_PAGE (page);
  guint32 stage = TAILOR_STAGE_G;
  guint32 sort = 0;
  gboolean changes = TRUE;
  int step = TAILOR_NO_LESSON;

  g_variant_dict_lookup (view, "stage", "u", &stage);
  g_variant_dict_lookup (view, "sort", "u", &sort);
  g_variant_dict_lookup (view, "changes", "b", &changes);
  g_variant_dict_lookup (view, "lesson-step", "i", &step);
  tailor_supermatrix_page_set_step (self,
                                    CLAMP (step, TAILOR_NO_LESSON, TAILOR_N_LESSON_STEPS - 1));
  tailor_supermatrix_page_set_option (self, "sort",
                                      g_variant_new_int32 (MIN (sort, TAILOR_SORT_FILE)));
  tailor_supermatrix_page_set_option (self, "changes", g_variant_new_boolean (changes));
  if (self->step == TAILOR_NO_LESSON)
    tailor_supermatrix_page_set_stage (self, MIN (stage, TAILOR_N_STAGES - 1));
}

static void
tailor_supermatrix_page_constructed (GObject *object)
{
  TailorSupermatrixPage *self = TAILOR_SUPERMATRIX_PAGE (object);

  G_OBJECT_CLASS (tailor_supermatrix_page_parent_class)->constructed (object);

  tailor_supermatrix_page_follow_session (self);
  tailor_supermatrix_page_add_actions (self);
}

static void
tailor_supermatrix_page_dispose (GObject *object)
{
  TailorSupermatrixPage *self = TAILOR_SUPERMATRIX_PAGE (object);

  tailor_refresher_abandon (self->maker);
  g_clear_pointer (&self->source, tailor_matrix_source_unref);

  G_OBJECT_CLASS (tailor_supermatrix_page_parent_class)->dispose (object);
}

static void
tailor_supermatrix_page_finalize (GObject *object)
{
  TailorSupermatrixPage *self = TAILOR_SUPERMATRIX_PAGE (object);

  g_clear_pointer (&self->matrix, tailor_supermatrix_unref);
  g_clear_pointer (&self->explanation, tailor_explanation_free);
  tailor_refresher_free (self->maker);
  g_object_unref (self->actions);

  G_OBJECT_CLASS (tailor_supermatrix_page_parent_class)->finalize (object);
}

static void
bind_template (GtkWidgetClass *widget_class)
{
  g_type_ensure (TAILOR_TYPE_EXPLANATION_VIEW);
  g_type_ensure (TAILOR_TYPE_MATRIX_VIEW);
  gtk_widget_class_set_template_from_resource (widget_class,
                                               TAILOR_RESOURCE_PATH "/tailor-supermatrix-page.ui");
  gtk_widget_class_bind_template_child (widget_class, TailorSupermatrixPage, stack);
  gtk_widget_class_bind_template_child (widget_class, TailorSupermatrixPage, sentence);
  gtk_widget_class_bind_template_child (widget_class, TailorSupermatrixPage, stages);
  gtk_widget_class_bind_template_child (widget_class, TailorSupermatrixPage, search_entry);
  gtk_widget_class_bind_template_child (widget_class, TailorSupermatrixPage, view);
  gtk_widget_class_bind_template_child (widget_class, TailorSupermatrixPage, spinner);
  gtk_widget_class_bind_template_child (widget_class, TailorSupermatrixPage, lesson_card);
  gtk_widget_class_bind_template_child (widget_class, TailorSupermatrixPage, lesson_progress);
  gtk_widget_class_bind_template_child (widget_class, TailorSupermatrixPage, lesson_title);
  gtk_widget_class_bind_template_child (widget_class, TailorSupermatrixPage, lesson_text);
  gtk_widget_class_bind_template_child (widget_class, TailorSupermatrixPage, stage_card);
  gtk_widget_class_bind_template_child (widget_class, TailorSupermatrixPage, stage_title);
  gtk_widget_class_bind_template_child (widget_class, TailorSupermatrixPage, stage_text);
  gtk_widget_class_bind_template_child (widget_class, TailorSupermatrixPage, hint);
  gtk_widget_class_bind_template_child (widget_class, TailorSupermatrixPage, explanation_view);
  gtk_widget_class_bind_template_callback (widget_class, tailor_supermatrix_page_select);
  gtk_widget_class_bind_template_callback (widget_class, tailor_supermatrix_page_update_actions);
}

static void
tailor_supermatrix_page_class_init (TailorSupermatrixPageClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS (klass);
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);
  TailorPageClass *page_class = TAILOR_PAGE_CLASS (klass);

  object_class->constructed = tailor_supermatrix_page_constructed;
  object_class->dispose = tailor_supermatrix_page_dispose;
  object_class->finalize = tailor_supermatrix_page_finalize;

  page_class->name = "supermatrix";
  page_class->title = N_ ("Supermatrix");
  page_class->icon_name = "tailor-supermatrix-symbolic";
  page_class->summary = N_ ("See how answers become an order, and ask any cell why.");
  page_class->help = N_ (
      "Items and persons run along both sides of the supermatrix, and a 1 says that the row "
      "dominates the column. The buttons step through TAILOR’s algebra, from the answers in A to "
      "all relations in G.\n\n"
      "Solid squares were observed and hollow ones are implied. A solid diamond is an answer that "
      "the others contradict; a hollow one is an implication that is wrong. A folded corner marks "
      "what the round changed.\n\n"
      "Scroll to zoom, drag to pan, and click a cell to see why it is so. Dashed outlines then "
      "mark the cells that are its evidence.");
  page_class->group = TAILOR_PAGE_GROUP_TAILORING;
  page_class->number = 2;
  page_class->analysis = &tailor_run_analysis;
  page_class->has_own_empty_state = TRUE;
  page_class->show_result = tailor_supermatrix_page_show_result;
  page_class->open_example = tailor_supermatrix_page_open_example;
  page_class->dup_figure = tailor_supermatrix_page_dup_figure;
  page_class->store_view = tailor_supermatrix_page_store_view;
  page_class->restore_view = tailor_supermatrix_page_restore_view;

  bind_template (widget_class);
}

static void
tailor_supermatrix_page_init (TailorSupermatrixPage *self)
{
  self->step = TAILOR_NO_LESSON;
  gtk_widget_init_template (GTK_WIDGET (self));
}
