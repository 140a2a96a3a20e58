/* One run of one method, on simulated or real answers, as it stood at the playback's position. */

#include <glib/gi18n.h>

#include "app/model/tailor-refresher.h"
#include "app/page/tailor-page.h"
#include "app/run/tailor-run-frame.h"
#include "app/widgets/tailor-figure-view.h"
#include "app/widgets/tailor-result-view.h"
#include "app/widgets/tailor-scroll-body.h"
#include "app/widgets/tailor-table-view.h"
#include "app/widgets/tailor-tiles.h"
#include "commands/run/tailor-run-figures.h"

/* As style.css has it. */
#define PAGE_MARGIN 18

#define TAILOR_TYPE_RUN_PAGE (tailor_run_page_get_type ())
G_DECLARE_FINAL_TYPE (TailorRunPage, tailor_run_page, TAILOR, RUN_PAGE, TailorPage)

struct _TailorRunPage
{
  TailorPage parent_instance;

  GtkWidget *content;
  TailorResultView *sentence;
  TailorResultView *headlines;
  GtkWidget *offer;
  TailorFigureView *order;
  TailorFigureView *ranks;
  TailorFigureView *fill;
  TailorTableView *audit;
  GtkWidget *audit_header;
  GtkLabel *audit_title;
  TailorResultView *decisions;
  TailorResultView *details;

  TailorRefresher *frames;
  TailorCohort *cohort; /* (nullable): tells a new run from more of the same one. */
  gboolean numbers_outdated;
  gboolean is_revealed; /* Whether the joint order was brought into view since playing began. */
  gsize audited;
};

G_DEFINE_FINAL_TYPE (TailorRunPage, tailor_run_page, TAILOR_TYPE_PAGE)

static TailorSession *
get_session (TailorRunPage *self)
{
  return tailor_page_get_session (TAILOR_PAGE (self));
}

static const TailorRun *
get_run (TailorRunPage *self)
{
  const TailorResult *result = tailor_page_get_result (TAILOR_PAGE (self));

  return result != NULL ? tailor_result_get_run (result) : NULL;
}

/* The place of the selected person or item, if it is of @kind and in this run; else -1. */
static gssize
get_selected (TailorRunPage *self, TailorSelectionKind kind)
{
  return tailor_session_get_selected (get_session (self), kind, get_run (self)->cohort->answers);
}

static gpointer
prepare_frame (gpointer owner)
{
  TailorRunPage *self = owner;
  TailorRunFrameQuery *query;
  gsize n_persons;
  gssize item;

  if (get_run (self) == NULL || !gtk_widget_get_mapped (owner))
    return NULL;

  n_persons = get_run (self)->cohort->answers->n_persons;
  item = get_selected (self, TAILOR_SELECTION_ITEM);
  query = g_new (TailorRunFrameQuery, 1);
  *query = (TailorRunFrameQuery){
    .result = tailor_result_ref (tailor_page_get_result (owner)),
    .position = tailor_playback_get_position (tailor_session_get_playback (get_session (self))),
    .selected =
        item >= 0 ? (gssize) n_persons + item : get_selected (self, TAILOR_SELECTION_PERSON),
    .audited = self->audited < n_persons ? self->audited : 0,
    .with_numbers = self->numbers_outdated,
  };
  self->numbers_outdated = FALSE;

  return query;
}

static void
show_frame (gpointer owner, gpointer output)
{
  TailorRunPage *self = owner;
  g_autoptr (TailorRunFrame) frame = output;

  tailor_figure_view_set_figure (self->order, frame->order);
  tailor_figure_view_set_figure (self->ranks, frame->ranks);
  tailor_figure_view_set_figure (self->fill, frame->fill);
  if (frame->audit != NULL)
    {
      tailor_table_view_set_table (self->audit, frame->audit);
      gtk_label_set_text (self->audit_title, tailor_table_get_title (frame->audit));
      tailor_result_view_set_result (self->headlines, frame->headlines);
    }
}

/* In a low window a long sentence can push the joint order partly out of view. */
static void
reveal_order (TailorRunPage *self)
{
  GtkScrollable *viewport =
      GTK_SCROLLABLE (gtk_widget_get_ancestor (self->content, GTK_TYPE_VIEWPORT));
  graphene_rect_t bounds;

  if (!gtk_widget_compute_bounds (GTK_WIDGET (self->order), self->content, &bounds)
      || bounds.size.height == 0)
    return;

  gtk_adjustment_clamp_page (gtk_scrollable_get_vadjustment (viewport), bounds.origin.y,
                             bounds.origin.y + bounds.size.height + PAGE_MARGIN);
  self->is_revealed = TRUE;
}

static void
position_changed_cb (TailorRunPage *self)
{
  TailorPlayback *playback = tailor_session_get_playback (get_session (self));

  /* By the end of the first round the page has been laid out for the run. */
  if (!tailor_playback_is_playing (playback) || tailor_playback_get_position (playback) < 1)
    self->is_revealed = FALSE;
  else if (!self->is_revealed)
    reveal_order (self);
  tailor_refresher_request (self->frames);
}

static void
round_changed_cb (TailorRunPage *self)
{
  self->numbers_outdated = TRUE;
  tailor_refresher_request (self->frames);
}

static void
selection_changed_cb (TailorRunPage *self)
{
  gssize person;

  if (get_run (self) == NULL)
    return;

  person = get_selected (self, TAILOR_SELECTION_PERSON);
  if (person >= 0)
    {
      self->audited = person;
      tailor_result_view_select_row (self->details, "persons", person);
    }
  else
    tailor_result_view_select_row (self->details, "items",
                                   get_selected (self, TAILOR_SELECTION_ITEM));
  round_changed_cb (self);
}

static void
point_activated_cb (TailorRunPage *self, int tag, guint index)
{
  const TailorRun *run = get_run (self);
  const gssize member = tailor_run_figure_get_member (run, tag, index);

  if (member < 0)
    tailor_session_select (get_session (self), TAILOR_SELECTION_NONE, 0);
  else if (tag == TAILOR_RUN_TAG_PERSONS)
    tailor_session_select (get_session (self), TAILOR_SELECTION_PERSON, member);
  else
    tailor_session_select (get_session (self), TAILOR_SELECTION_ITEM,
                           member - run->cohort->answers->n_persons);
}

static void
row_selected_cb (TailorRunPage *self, const char *table, guint row)
{
  if (g_str_equal (table, "persons"))
    tailor_session_select (get_session (self), TAILOR_SELECTION_PERSON, row);
  else if (g_str_equal (table, "items"))
    tailor_session_select (get_session (self), TAILOR_SELECTION_ITEM, row);
}

static void
audit_next_cb (GtkWidget *widget, const char *action, GVariant *parameter)
{
  TailorRunPage *self = TAILOR_RUN_PAGE (widget);
  const gsize n = get_run (self)->cohort->answers->n_persons;

  tailor_session_select (get_session (self), TAILOR_SELECTION_PERSON,
                         (self->audited + n + g_variant_get_int32 (parameter)) % n);
}

/* Compares on the examinees of the run on show, whatever the sidebar says by now. */
static void
compare_cb (GtkWidget *widget, const char *action, GVariant *parameter)
{
  TailorPage *page = TAILOR_PAGE (widget);
  const TailorRequest *origin = tailor_analysis_get_origin (tailor_page_get_analysis (page));
  TailorRequest *request = tailor_request_new (tailor_job_find ("compare"));
  g_autoptr (GVariant) values =
      g_variant_ref_sink (tailor_settings_to_variant (tailor_page_get_result (page)->settings));

  /* Defaults too, since those of the two jobs differ. */
  tailor_settings_load_variant (request->settings, values, NULL);
  tailor_settings_put (request->settings, "method", NULL);
  if (origin != NULL && origin->inputs->len > 0)
    tailor_request_add_input (request, tailor_request_get_input (origin, 0));

  tailor_document_run_request (tailor_page_get_document (page), request);
}

static void
tailor_run_page_show_result (TailorPage *page, const TailorResult *result)
{
  TailorRunPage *self = TAILOR_RUN_PAGE (page);
  const TailorRun *run = get_run (self);

  if (run == NULL || run->cohort != self->cohort)
    {
      tailor_refresher_abandon (self->frames);
      g_clear_pointer (&self->cohort, tailor_cohort_unref);
      self->cohort = run != NULL ? tailor_cohort_ref (run->cohort) : NULL;
      self->audited = 0;
    }

  tailor_result_view_set_result (self->sentence, result);
  tailor_result_view_set_result (self->decisions, result);
  gtk_widget_set_visible (GTK_WIDGET (self->decisions),
                          result != NULL
                              && tailor_result_find_figure (result, "decisions") != NULL);
  tailor_result_view_set_result (self->details, result);
  /* Unless the run is known to beat a fixed test. */
  gtk_widget_set_visible (self->offer, result != NULL && !result->partial
                                           && tailor_result_get_value (result, "gained") != 1);
  selection_changed_cb (self);
}

static TailorFigure *
tailor_run_page_dup_figure (TailorPage *page)
{
  const TailorFigure *figure = tailor_figure_view_get_figure (TAILOR_RUN_PAGE (page)->order);

  return figure != NULL ? tailor_figure_ref (figure) : NULL;
}

static void
tailor_run_page_map (GtkWidget *widget)
{
  GTK_WIDGET_CLASS (tailor_run_page_parent_class)->map (widget);

  tailor_refresher_resume (TAILOR_RUN_PAGE (widget)->frames);
}

static void
tailor_run_page_constructed (GObject *object)
{
  TailorRunPage *self = TAILOR_RUN_PAGE (object);
  TailorPlayback *playback;

  G_OBJECT_CLASS (tailor_run_page_parent_class)->constructed (object);

  playback = tailor_session_get_playback (get_session (self));
  g_signal_connect_object (playback, "notify::position", G_CALLBACK (position_changed_cb), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (playback, "notify::round", G_CALLBACK (round_changed_cb), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (get_session (self), "notify::selection",
                           G_CALLBACK (selection_changed_cb), self, G_CONNECT_SWAPPED);
}

static void
tailor_run_page_dispose (GObject *object)
{
  TailorRunPage *self = TAILOR_RUN_PAGE (object);

  g_clear_pointer (&self->frames, tailor_refresher_free);
  g_clear_pointer (&self->cohort, tailor_cohort_unref);

  G_OBJECT_CLASS (tailor_run_page_parent_class)->dispose (object);
}

static void
describe_page (TailorPageClass *klass)
{
  klass->name = "run";
  klass->title = N_ ("Run");
  klass->icon_name = "tailor-run-symbolic";
  klass->summary = N_ ("Test everyone at once, a round at a time, and watch persons and items fall "
                       "into one order.");
  klass->help = N_ (
      "In each round, every person answers the item that suits them best so far. The joint order "
      "shows persons and items moving along one continuum: a person above an item is expected to "
      "pass it.\n\n"
      "Answers that follow from the order are implied, and need not be asked. The percent of fill "
      "counts the observed and implied answers together; its dashed base rate is what asking alone "
      "would give.\n\n"
      "Play, step or drag through the rounds with the bar at the bottom. Click a person to follow "
      "their path and see their audit trail.");
  klass->question = N_ ("What would a tailored test ask each person?");
  klass->group = TAILOR_PAGE_GROUP_TAILORING;
  klass->number = 1;
  klass->analysis = &tailor_run_analysis;
  klass->show_result = tailor_run_page_show_result;
  klass->dup_figure = tailor_run_page_dup_figure;
}

static void
tailor_run_page_class_init (TailorRunPageClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->constructed = tailor_run_page_constructed;
  G_OBJECT_CLASS (klass)->dispose = tailor_run_page_dispose;
  widget_class->map = tailor_run_page_map;
  describe_page (TAILOR_PAGE_CLASS (klass));

  g_type_ensure (TAILOR_TYPE_FIGURE_VIEW);
  g_type_ensure (TAILOR_TYPE_RESULT_VIEW);
  g_type_ensure (TAILOR_TYPE_TABLE_VIEW);
  g_type_ensure (TAILOR_TYPE_TILES);
  g_type_ensure (TAILOR_TYPE_SCROLL_BODY);
  gtk_widget_class_set_template_from_resource (widget_class,
                                               TAILOR_RESOURCE_PATH "/tailor-run-page.ui");
  gtk_widget_class_bind_template_child (widget_class, TailorRunPage, sentence);
  gtk_widget_class_bind_template_child (widget_class, TailorRunPage, headlines);
  gtk_widget_class_bind_template_child (widget_class, TailorRunPage, offer);
  gtk_widget_class_bind_template_child (widget_class, TailorRunPage, order);
  gtk_widget_class_bind_template_child (widget_class, TailorRunPage, ranks);
  gtk_widget_class_bind_template_child (widget_class, TailorRunPage, fill);
  gtk_widget_class_bind_template_child (widget_class, TailorRunPage, audit);
  gtk_widget_class_bind_template_child (widget_class, TailorRunPage, audit_title);
  gtk_widget_class_bind_template_child (widget_class, TailorRunPage, audit_header);
  gtk_widget_class_bind_template_child (widget_class, TailorRunPage, content);
  gtk_widget_class_bind_template_child (widget_class, TailorRunPage, decisions);
  gtk_widget_class_bind_template_child (widget_class, TailorRunPage, details);
  gtk_widget_class_bind_template_callback (widget_class, point_activated_cb);
  gtk_widget_class_bind_template_callback (widget_class, row_selected_cb);

  gtk_widget_class_install_action (widget_class, "run.audit-next", "i", audit_next_cb);
  gtk_widget_class_install_action (widget_class, "run.compare", NULL, compare_cb);
}

static void
tailor_run_page_init (TailorRunPage *self)
{
  static const char *const decisions[] = { "decisions", NULL };
  static const TailorRefresherClass frames = {
    .work = { tailor_run_frame_make, (GDestroyNotify) tailor_run_frame_query_free,
              (GDestroyNotify) tailor_run_frame_free },
    .prepare = prepare_frame,
    .deliver = show_frame,
  };

  gtk_widget_init_template (GTK_WIDGET (self));
  tailor_result_view_set_parts (self->sentence, TAILOR_RESULT_SENTENCE);
  tailor_result_view_set_parts (self->headlines, TAILOR_RESULT_HEADLINES);
  tailor_result_view_set_parts (self->details, TAILOR_RESULT_NOTES | TAILOR_RESULT_TABLES);
  tailor_result_view_set_parts (self->decisions, TAILOR_RESULT_FIGURES);
  tailor_result_view_choose (self->decisions, decisions);
  tailor_table_view_set_title_widget (self->audit, self->audit_header);
  self->frames = tailor_refresher_new (&frames, self);
}
