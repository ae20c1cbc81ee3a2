package runtime

import (
	"net/http"

	"github.com/paraph/paraph/e2e/rig"
)

func (l *lab) batches() {
	l.real[templateID] = l.doc.SaveAsTemplate("Sale", "Buyer", "Seller").ID
	id := l.call("create-batch", http.StatusAccepted).Has("total", 1).Text("id")
	stored, err := l.Backend().Store.BatchForWork(l.t.Context(), id)
	rig.Must(l.t, err)
	l.real[batchID], l.real[batchTicket] = id, stored.Ticket()
	l.consume("batch")
	l.call("get-batch", http.StatusOK).Has("sent", 1, "rows.0.status", "sent")
	l.call("list-batches", http.StatusOK).Has("0.id", id)
	l.call("stop-batch", http.StatusOK).Has("status", "completed")
	l.content(l.call("get-batch-results", http.StatusOK), "text/csv", "first.buyer@example.com")
}
