package dashboard

import (
	"slices"

	"github.com/paraph/paraph/internal/app/endpoints"
	"github.com/paraph/paraph/internal/document"
	"github.com/paraph/paraph/internal/lang"
	"github.com/paraph/paraph/internal/problem"
	"github.com/paraph/paraph/internal/webhook"
)

const webhooksPath = "/app/webhooks"

func (d *dashboard) webhookRoutes() {
	d.private("GET /app/webhooks", showWebhooks)
	d.private("POST /app/webhooks", registerWebhook)
	d.private("GET /app/webhooks/{id}", showWebhook)
	d.private("GET /app/webhooks/{id}/edit", askForWebhookChanges)
	d.private("POST /app/webhooks/{id}/edit", editWebhook)
	d.private("POST /app/webhooks/{id}/ping", ping)
	d.private("POST /app/webhooks/{id}/enable", switchWebhook(true, lang.T("dashboard.the_endpoint_is_enabled")))
	d.private("POST /app/webhooks/{id}/disable", switchWebhook(false, lang.T("dashboard.the_endpoint_is_disabled")))
	d.private("POST /app/webhooks/{id}/deliveries/{delivery}/retry", retryDelivery)
	d.private("GET /app/webhooks/{id}/rotate", askAboutWebhook(rotateQuestion))
	d.private("POST /app/webhooks/{id}/rotate", rotateSecret)
	d.private("GET /app/webhooks/{id}/delete", askAboutWebhook(deleteWebhookQuestion))
	d.private("POST /app/webhooks/{id}/delete", deleteWebhook)
}

var eventWords = map[document.EventType]lang.Text{
	document.DocumentSent:      lang.T("dashboard.event_words.document_sent"),
	document.DocumentFailed:    lang.T("dashboard.event_words.document_failed"),
	document.SignerActivated:   lang.T("dashboard.event_words.signer_activated"),
	document.SignerViewed:      lang.T("dashboard.event_words.signer_viewed"),
	document.SignerSigned:      lang.T("dashboard.event_words.signer_signed"),
	document.SignerDeclined:    lang.T("dashboard.event_words.signer_declined"),
	document.SignerForwarded:   lang.T("dashboard.event_words.signer_forwarded"),
	document.SignerExpired:     lang.T("dashboard.event_words.signer_expired"),
	document.DocumentCompleted: lang.T("dashboard.event_words.document_completed"),
	document.DocumentCancelled: lang.T("dashboard.event_words.document_cancelled"),
	webhook.Ping:               lang.T("dashboard.event_words.ping"),
}

type endpointRow struct {
	*webhook.Endpoint
	State      *badge
	EventWords []lang.Text
}

func (q *request) endpointRow(e *webhook.Endpoint) endpointRow {
	row := endpointRow{Endpoint: e, State: endpointState(e, q.by.Account())}
	for _, event := range e.Events {
		row.EventWords = append(row.EventWords, eventWords[event])
	}
	return row
}

// endpointForm registers an endpoint, or edits the one whose page is Back.
type endpointForm struct {
	URL, Back string
	Events    []option
}

func (q *request) endpointForm(url string, events []document.EventType) endpointForm {
	return endpointForm{URL: url, Back: q.webhookPath(), Events: options(webhook.EventTypes(), events, eventWords)}
}

// inFormWords rewords the refusal of an empty list of events, which names the API's member.
func inFormWords(refusal error, events []document.EventType) error {
	if len(events) == 0 && problem.Is(refusal, problem.ValidationError) {
		return problem.Invalid(lang.T("dashboard.choose_at_least_one_event"))
	}
	return refusal
}

type webhooksPage struct {
	Endpoints []endpointRow
	Full      bool
	endpointForm
}

func (q *request) webhooksPage(url string, events []document.EventType) (webhooksPage, error) {
	all, err := q.Endpoints.List(q.ctx, q.by)
	shown := webhooksPage{Full: len(all) >= webhook.MaxEndpoints, endpointForm: q.endpointForm(url, events)}
	for _, e := range all {
		shown.Endpoints = append(shown.Endpoints, q.endpointRow(e))
	}
	return shown, err
}

func showWebhooks(q *request) error {
	shown, err := q.webhooksPage("", webhook.EventTypes())
	if err != nil {
		return err
	}
	return q.show("webhooks", shown)
}

func registerWebhook(q *request) error {
	url, events := q.r.PostFormValue("url"), ticked[document.EventType](q, "events")
	e, refusal := q.Endpoints.Create(q.ctx, q.by, url, events)
	if refusal == nil {
		return q.reveal(webhooksPath+"/"+e.ID, e.Secret)
	}
	shown, err := q.webhooksPage(url, events)
	if err != nil {
		return err
	}
	return q.refuse(inFormWords(refusal, events), "webhooks", shown)
}

func askForWebhookChanges(q *request) error {
	e, err := q.Endpoints.Get(q.ctx, q.by, q.id("id"))
	if err != nil {
		return err
	}
	return q.show("webhook-edit", q.endpointForm(e.URL, e.Events))
}

func editWebhook(q *request) error {
	before, err := q.Endpoints.Get(q.ctx, q.by, q.id("id"))
	if err != nil {
		return err
	}
	url, events := q.r.PostFormValue("url"), ticked[document.EventType](q, "events")
	if url == before.URL && slices.Equal(slices.Sorted(slices.Values(events)), slices.Sorted(slices.Values(before.Events))) {
		return q.done(q.webhookPath(), lang.T("dashboard.endpoint.unchanged"))
	}
	if _, err := q.Endpoints.Update(q.ctx, q.by, before.ID, endpoints.Changes{URL: &url, Events: events}); err != nil {
		return q.refuse(inFormWords(err, events), "webhook-edit", q.endpointForm(url, events))
	}
	return q.done(q.webhookPath(), lang.T("dashboard.endpoint.saved"))
}

func (q *request) webhookPath() string { return webhooksPath + "/" + q.id("id") }

// backToWebhook ends a step on the endpoint's page, which says that it was done or why it was not.
func (q *request) backToWebhook(refusal error, notice lang.Text) error {
	if refusal == nil {
		return q.done(q.webhookPath(), notice)
	}
	shown, err := q.webhookPage()
	if err != nil {
		return err
	}
	return q.refuse(refusal, "webhook", shown)
}

func ping(q *request) error {
	_, err := q.Endpoints.Ping(q.ctx, q.by, q.id("id"))
	return q.backToWebhook(err, lang.T("dashboard.ping_on_its_way"))
}

func retryDelivery(q *request) error {
	_, err := q.Endpoints.Retry(q.ctx, q.by, q.id("id"), q.id("delivery"))
	return q.backToWebhook(err, lang.T("dashboard.another_attempt_on_its"))
}

func switchWebhook(enabled bool, notice lang.Text) func(*request) error {
	return func(q *request) error {
		_, err := q.Endpoints.Update(q.ctx, q.by, q.id("id"), endpoints.Changes{Enabled: &enabled})
		return q.backToWebhook(err, notice)
	}
}

var (
	rotateQuestion = question{
		Title: lang.T("dashboard.replace_the_secret_question"), Button: lang.T("dashboard.replace_the_secret"),
		Consequence: lang.T("dashboard.new_secret_signs_every"),
	}
	deleteWebhookQuestion = question{
		Title: lang.T("dashboard.delete_this_endpoint"), Button: lang.T("dashboard.delete"),
		Consequence: lang.T("dashboard.its_pending_retries_and"),
	}
)

func askAboutWebhook(about question) func(*request) error {
	return func(q *request) error {
		e, err := q.Endpoints.Get(q.ctx, q.by, q.id("id"))
		if err != nil {
			return err
		}
		asked := about
		asked.Subject, asked.Back = e.URL, q.webhookPath()
		return q.ask(asked)
	}
}

func rotateSecret(q *request) error {
	e, err := q.Endpoints.RotateSecret(q.ctx, q.by, q.id("id"))
	if err != nil {
		return err
	}
	return q.reveal(q.webhookPath(), e.Secret)
}

func deleteWebhook(q *request) error {
	if _, err := q.Endpoints.Delete(q.ctx, q.by, q.id("id")); err != nil {
		return err
	}
	return q.done(webhooksPath, lang.T("dashboard.the_endpoint_is_deleted"))
}
