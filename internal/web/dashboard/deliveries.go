package dashboard

import (
	"github.com/paraph/paraph/internal/app/endpoints"
	"github.com/paraph/paraph/internal/lang"
	"github.com/paraph/paraph/internal/webhook"
)

type webhookPage struct {
	endpointRow
	Revealed string
	Log      []deliveryRow
	Paging   paging
}

type deliveryRow struct {
	*webhook.Delivery
	Event    lang.Text
	State    *badge
	MayRetry bool
}

var deliveryBadges = map[webhook.Status]*badge{
	webhook.Pending:   toned("active", lang.T("dashboard.delivery_badges.pending")),
	webhook.Delivered: toned("good", lang.T("dashboard.delivery_badges.delivered")),
	webhook.Failed:    toned("bad", lang.T("dashboard.status_badges.failed")),
}

func (q *request) webhookPage() (webhookPage, error) {
	e, log, err := q.Endpoints.Deliveries(q.ctx, q.by, q.id("id"), q.r.URL.Query().Get("cursor"), pageSize+1)
	if err != nil {
		return webhookPage{}, err
	}
	shown := webhookPage{endpointRow: q.endpointRow(e), Revealed: q.revealed()}
	log, shown.Paging = turn(q, q.webhookPath(), log, (*endpoints.Delivery).Cursor)
	for _, d := range log {
		mayRetry := d.LastFailure() != nil && q.Endpoints.MayRetry(q.by, e, d)
		shown.Log = append(shown.Log, deliveryRow{&d.Delivery, eventWords[d.EventType], deliveryBadges[d.Status()], mayRetry})
	}
	return shown, nil
}

func showWebhook(q *request) error {
	shown, err := q.webhookPage()
	if err != nil {
		return err
	}
	return q.show("webhook", shown)
}
